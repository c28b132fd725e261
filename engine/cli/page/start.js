// Runs the game's `main`, and gives the engine its page: see engine/src/system/web/page.rs.

/** A game that loses its graphics sooner than this after a restart would only lose them again. */
const STEADY_MS = 15_000;

/** Restarts the game when its page is visible. The game's `exit` has already run. */
function lostGraphics() {
  const isSteady = !history.state?.restarted || performance.now() > STEADY_MS;
  stop("The browser took the game's graphics away.", "", "Restart");
  // A restart would lose the files behind the links.
  if (!isSteady || element("downloads").childElementCount) return;
  history.replaceState({ ...history.state, restarted: true }, "");
  if (document.hidden) document.addEventListener("visibilitychange", restart);
  else restart();
}

/** Safari, and so every browser on iOS, forgets what a page stores while it is embedded in another site. */
function storageIsTemporary() {
  const isEmbedded = [...(location.ancestorOrigins ?? [])].some((origin) => origin !== location.origin);
  return isEmbedded && navigator.vendor.startsWith("Apple");
}

/** One canvas serves every label. `willReadFrequently` keeps it off the GPU, so that writing waits for nothing. */
const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/** @type {(text: string, size: number, width: number, height: number) => HTMLCanvasElement | undefined} */
const writeInMonospace = (text, size, width, height) => {
  if (!pen) return undefined;
  // Setting the size clears it.
  Object.assign(pen.canvas, { width, height });
  Object.assign(pen, { font: `${size}px ui-monospace, monospace`, fillStyle: "#fff", textBaseline: "middle" });
  text.trimEnd().split("\n").forEach((line, row, lines) => pen.fillText(line, 0, ((row + 0.5) * height) / lines.length, width));
  return pen.canvas;
};

async function start() {
  if (location.protocol === "file:") {
    return stop("This game runs only from a web server, and not from a file.", "Try: cargo pageflip web --serve", "");
  }
  const { script, wasm, assets } = await downloadGame();
  element("progress").remove();
  const replay = new URLSearchParams(location.search).get("ENGINE_REPLAY");
  if (replay && !assets.has(replay)) assets.set(replay, await askForFile("Choose a recording to replay, or drop it here."));

  let hasStarted = false;
  let printed = "";
  const pageflipPage = {
    asset: (/** @type {string} */ path) => assets.get(path),
    started: () => (hasStarted = true),
    printed: (/** @type {string} */ text) => (printed = text),
    hasStopped: () => hasStopped,
    stop,
    lostGraphics,
    offer,
    storageIsTemporary,
    writeInMonospace,
    audioContext,
    speakersAreStarting,
  };
  Object.assign(window, { pageflipPage });
  watchFocus();
  wakeSpeakersOnInput();
  await script.default({ module_or_path: wasm });
  if (!hasStarted) stop("The game could not start.", printed || "`main` returned before it opened a window.", "Try again");
}

// Reports the failures that Rust cannot, such as running out of memory.
addEventListener("error", ({ error, filename }) => {
  // Other scripts, such as a host's own, may fail without harm.
  const isOurs = error instanceof WebAssembly.RuntimeError || filename.includes(site.script) || filename.includes("wasm");
  if (isOurs) stop("The game has crashed.", `${error}`);
});
// The back button can bring a page back as it was left, with its game ended.
addEventListener("pageshow", ({ persisted }) => persisted && restart());
start().catch((error) => stop("The game could not start.", `${error}`, "Try again"));
