// Downloads a site. Each file is named by its contents, so only index.html can be out of date.

/** @typedef {{name: string, length: number}} SiteFile */
/** A path, and where its bytes are: an index in `files`, a start and a length. @typedef {[string, number, number, number]} Piece */
/** The wasm is the first file. An asset of several pieces has them in order. @type {{script: string, files: SiteFile[], assets: Piece[]}} */
const site = JSON.parse(element("site").textContent ?? "");

/** A download that brings nothing for this long has stalled. */
const STALL_MS = 10_000;

/** Reloads the page if the server has a newer one. Resolves if it has not, or cannot say. */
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

/** @param {SiteFile} file @param {RequestCache} cache @param {AbortSignal} signal @param {(count: number) => void} arrived */
async function fetchWhole({ name, length }, cache, signal, arrived) {
  const response = await fetch(name, { cache, signal });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const [reader, bytes] = [response.body.getReader(), new Uint8Array(length)];
  let filled = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (filled + part.value.length <= length) bytes.set(part.value, filled);
    filled += part.value.length;
    arrived(part.value.length);
  }
  if (filled !== length) throw new Error(`it has ${filled} bytes, not ${length}`);
  return bytes;
}

/** One try at whatever `done` lacks. A stall is shown and waited out, since it may pass. @param {Uint8Array[]} done @param {number} tries */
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
  // The cache may hold the failure itself, and `import` remembers one by its address.
  const [cache, script] = tries ? /** @type {const} */ (["reload", `${site.script}?${tries}`]) : /** @type {const} */ (["force-cache", site.script]);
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

/** Goes on until it has the game's script, its wasm and its assets. */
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
      await new Promise((retry) => showNotice(`The game could not download ${cause}`, "Try again", () => retry(null)));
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
