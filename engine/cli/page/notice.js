// What the page shows around and over the game. The tool joins these scripts into one, in index.html.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(`pageflip-${id}`));

/** A reload of this document alone, also inside an iframe. */
const restart = () => location.reload();

/** Covers the game with a sentence and a button. @param {string} text @param {string} label @param {() => void} act */
function showNotice(text, label, act) {
  element("message").textContent = text;
  Object.assign(element("action"), { textContent: label, onclick: act, hidden: !label });
  element("notice").hidden = false;
}

function hideNotice() {
  element("notice").hidden = true;
}

let hasStopped = false;

/** The first sentence stays, since it names the cause. @param {string} text */
function stop(text, label = "Play again") {
  if (hasStopped) return;
  hasStopped = true;
  console.log(text);
  showNotice(text, label, restart);
  if (document.fullscreenElement) document.exitFullscreen();
  if (document.pointerLockElement) document.exitPointerLock();
}

/** Tells the player when their keys go elsewhere. Taking them back would interrupt whoever is typing there. */
function watchFocus() {
  const show = () => (element("unfocused").hidden = document.hasFocus());
  addEventListener("focus", show);
  addEventListener("blur", show);
  // A touch that the game keeps from scrolling does not bring the keyboard by itself.
  element("container").addEventListener("pointerdown", () => focus());
  show();
}

/** Adds a link to a file that the game is writing. @param {string} name @param {() => Uint8Array<ArrayBuffer>} contents */
function offer(name, contents) {
  const link = Object.assign(document.createElement("a"), { textContent: `Download ${name}`, download: name, href: "#" });
  link.addEventListener("click", () => {
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([contents()]));
  });
  element("downloads").append(link);
}

/** The game keeps every key from the browser, so Tab and Enter are made to work on the links by hand. */
addEventListener("keydown", (event) => {
  const links = [...element("downloads").querySelectorAll("a")];
  const focused = links.findIndex((link) => link === document.activeElement);
  if (hasStopped || event.key === "Shift") return;
  if (event.key === "Enter" && focused >= 0) {
    event.preventDefault();
    event.stopImmediatePropagation();
    links[focused].click();
    return;
  }
  links[focused]?.blur();
  if (event.key === "Tab") links[focused + (event.shiftKey ? -1 : 1)]?.focus();
});

/** Asks the player for a file, chosen or dropped. It stays on their machine. @param {string} text */
async function askForFile(text) {
  const input = /** @type {HTMLInputElement} */ (element("recording"));
  showNotice(text, "", () => {});
  input.hidden = false;
  /** @type {File} */
  const file = await new Promise((resolve) => {
    const take = (/** @type {FileList | null | undefined} */ files) => files?.length && resolve(files[0]);
    input.onchange = () => take(input.files);
    element("notice").ondragover = (event) => event.preventDefault();
    element("notice").ondrop = (event) => {
      event.preventDefault();
      take(event.dataTransfer?.files);
    };
  });
  input.hidden = true;
  hideNotice();
  return new Uint8Array(await file.arrayBuffer());
}
