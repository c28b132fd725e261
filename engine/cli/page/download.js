// Downloads a site. Each file is named by its contents, so only index.html can be out of date.

/** @typedef {{name: string, length: number, crc: number}} SiteFile */
/** A path, and where its bytes are: an index in `files`, a start and a length. @typedef {[string, number, number, number]} Piece */
/** The wasm is the first file. An asset of several pieces has them in order. @type {{script: string, files: SiteFile[], assets: Piece[]}} */
const site = JSON.parse(element("site").textContent ?? "");

/** A download that brings nothing for this long has stalled. */
const STALL_MS = 10_000;

/** Reloads the page if the server has a newer one. Resolves if there is none, or if the server does not answer. */
async function leaveIfStale() {
  try {
    const answer = await fetch(location.href, { cache: "no-cache", signal: AbortSignal.timeout(STALL_MS) });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    const latest = page.getElementById("pageflip-site")?.textContent;
    // A server whose copies disagree must not make the page reload for ever.
    if (!latest || latest === element("site").textContent || latest === history.state?.reloadedFor) return;
    history.replaceState({ ...history.state, reloadedFor: latest }, "");
  } catch {
    return;
  }
  restart();
  await new Promise(() => {});
}

function cameFromCache() {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return !entry?.transferSize;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

/** Continues a CRC-32 over more bytes. `crypto.subtle` cannot do this, and a page on plain http lacks it. @param {number} crc @param {Uint8Array} bytes */
function crc32(crc, bytes) {
  let state = ~crc;
  for (let index = 0; index < bytes.length; index++) state = (state >>> 8) ^ CRC_TABLE[(state ^ bytes[index]) & 0xff];
  return ~state >>> 0;
}

/** Replaces the cache's copy of the game's script. The script has no checksum, because some hosts minify scripts. */
async function refreshScript() {
  const refreshed = fetch(site.script, { cache: "reload", signal: AbortSignal.timeout(STALL_MS) });
  await refreshed.then((answer) => answer.blob()).catch(() => {});
}

/** @param {SiteFile} file @param {RequestCache} cache @param {AbortSignal} signal @param {(count: number) => void} arrived */
async function fetchWhole({ name, length, crc }, cache, signal, arrived) {
  const response = await fetch(name, { cache, signal });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const [reader, bytes] = [response.body.getReader(), new Uint8Array(length)];
  let filled = 0;
  let crcSoFar = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (filled + part.value.length <= length) bytes.set(part.value, filled);
    filled += part.value.length;
    crcSoFar = crc32(crcSoFar, part.value);
    arrived(part.value.length);
  }
  if (filled !== length) throw new Error(`it has ${filled} bytes, not ${length}`);
  if (crcSoFar !== crc) throw new Error("it is damaged: its checksum is wrong");
  return bytes;
}

/** Tries once to download the files that `done` lacks. It shows a stall but keeps waiting, because a stall may pass. @param {Uint8Array[]} done @param {number} tries */
async function fetchRest(done, tries) {
  const [progress, attempt] = [/** @type {HTMLProgressElement} */ (element("progress")), new AbortController()];
  progress.max = site.files.reduce((sum, file) => sum + file.length, 0);
  progress.value = done.reduce((sum, bytes) => sum + bytes.length, 0);
  const givenUp = new Promise((resolve) => attempt.signal.addEventListener("abort", () => resolve(null)));
  let timer = 0;
  const arrived = (/** @type {number} */ count) => {
    progress.value += count;
    hideNotice();
    clearTimeout(timer);
    timer = setTimeout(() => showNotice("The download has stalled.", "Try again", () => attempt.abort()), STALL_MS);
  };
  /** @template T @param {string} name @param {Promise<T>} loading */
  const named = (name, loading) => loading.catch((error) => Promise.reject(`${name}: ${error.message}`));
  arrived(0);
  // A later try avoids the cache, which may hold the damaged file. `import` also remembers a failure, so it needs a new address.
  const cache = tries ? "reload" : "force-cache";
  const script = tries ? `${site.script}?${Date.now()}` : site.script;
  if (tries) refreshScript();
  const files = site.files.map(async (file, index) => {
    done[index] ??= await named(file.name, fetchWhole(file, cache, attempt.signal, arrived));
  });
  try {
    const loaded = await Promise.race([givenUp, Promise.all([named(site.script, import(`./${script}`)), ...files])]);
    return loaded?.[0];
  } finally {
    clearTimeout(timer);
    attempt.abort();
  }
}

/** Keeps trying until it has the game's script, its wasm and its assets. */
async function downloadGame() {
  if (cameFromCache()) await leaveIfStale();
  /** @type {Uint8Array[]} */
  const files = [];
  for (let tries = 0; ; tries++) {
    try {
      const script = await fetchRest(files, tries);
      hideNotice();
      if (script) return { script, wasm: files[0], assets: unpack(files) };
    } catch (cause) {
      await leaveIfStale();
      // The first try may have failed only because of the cache, so the second needs no click.
      if (tries === 0) continue;
      const text = "The game could not be downloaded. Check your connection.";
      await new Promise((retry) => showNotice(text, "Try again", () => retry(null), `${cause}`));
    }
  }
}

/** @param {Uint8Array[]} files */
function unpack(files) {
  /** @type {Map<string, Uint8Array>} */
  const assets = new Map();
  for (const [path, file, start, length] of site.assets) {
    const [before, piece] = [assets.get(path), files[file].subarray(start, start + length)];
    const whole = before ? new Uint8Array(before.length + length) : piece;
    if (before) {
      whole.set(before);
      whole.set(piece, before.length);
    }
    assets.set(path, whole);
  }
  return assets;
}
