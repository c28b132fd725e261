// Downloads the game and all its assets, so that its loads need not wait, and then runs its `main`.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const progress = /** @type {HTMLProgressElement} */ (element("pageflip-progress"));
const message = element("pageflip-message");
/** @type {{title: string, files: [string, number][]}} The wasm comes first. */
const site = JSON.parse(element("pageflip-site").textContent ?? "");
// More at once makes a browser refuse requests.
const PARALLEL_DOWNLOADS = 8;

/** The first sentence stays, since it names the cause. @param {string} text */
function say(text) {
  if (message.hidden) message.textContent = text;
  message.hidden = false;
}

/** @param {string} path @param {number} length @returns {Promise<Uint8Array>} */
async function download(path, length) {
  const response = await fetch(`./${path.split("/").map(encodeURIComponent).join("/")}`, { cache: "no-cache" });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const [reader, bytes] = [response.body.getReader(), new Uint8Array(length)];
  let filled = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (filled + part.value.length <= length) bytes.set(part.value, filled);
    filled += part.value.length;
    progress.value += part.value.length;
  }
  if (filled !== length) throw new Error(`it has ${filled} bytes, not the ${length} that it was built with`);
  return bytes;
}

/** @template T @param {string} path @param {Promise<T>} loading @returns {Promise<T>} */
function named(path, loading) {
  return loading.catch((error) => {
    say(`The game could not download ${path}: ${error.message}`);
    throw error;
  });
}

async function start() {
  document.title = site.title;
  if (location.protocol === "file:") throw "a browser runs it only from a web server. Try: cargo pageflip web --serve";
  progress.max = site.files.reduce((sum, [, length]) => sum + length, 0);
  /** @type {Map<string, Uint8Array>} */
  const files = new Map();
  // `import` cannot be told to check its cache, and the script must be the one made with this wasm.
  const [waiting, script] = [site.files.values(), `./game.js?${site.files[0][1]}`];
  const work = async () => {
    for (const [path, length] of waiting) files.set(path, await named(path, download(path, length)));
  };
  const [game] = await Promise.all([named("game.js", import(script)), ...Array.from({ length: PARALLEL_DOWNLOADS }, work)]);
  const wasm = files.get(site.files[0][0]);
  files.delete(site.files[0][0]);
  Object.assign(window, { pageflipAssets: files });
  // In an iframe, the keys would go to the page around it.
  focus();
  await game.default({ module_or_path: wasm });
  if (!("started" in element("pageflip").dataset)) {
    say(`The game ended before it opened its window. ${message.dataset.suspect ?? ""}`);
  }
}

// What Rust cannot report itself, such as running out of memory.
addEventListener("error", ({ error, filename }) => {
  // Other scripts, such as a host's own, may fail without harm.
  if (error instanceof WebAssembly.RuntimeError || /game\.js|wasm/.test(filename)) say(`The game has crashed: ${error}`);
});
start()
  .catch((error) => say(`The game could not start: ${error}`))
  .finally(() => progress.remove());
