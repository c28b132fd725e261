// What the page shows around and over the game. The tool joins these scripts into one, in index.html.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(`pageflip-${id}`));

/** Reloads only this document, even inside an iframe. */
const restart = () => location.reload();

/**
 * Covers the game with a sentence and a button. The sentence is for a player. A developer's words, such as a file's
 * name or an error's text, go in `cause`, which is folded away.
 * @param {string} text @param {string} label @param {() => void} act
 */
function showNotice(text, label, act, cause = "") {
  element("message").textContent = text;
  element("cause").textContent = cause;
  element("details").hidden = !cause;
  Object.assign(element("action"), { textContent: label, onclick: act, hidden: !label });
  element("notice").hidden = false;
}

function hideNotice() {
  element("notice").hidden = true;
}

// Enter presses the notice's button, unless a link or another control has the focus.
addEventListener("keydown", (event) => {
  const isShown = !element("notice").hidden && !element("action").hidden;
  const isForAnother = document.activeElement?.matches("a, button, summary");
  // The player may still be holding the Enter that ended the game.
  if (event.key === "Enter" && !event.repeat && isShown && !isForAnother) element("action").click();
}, { capture: true });

let hasStopped = false;

/** Shows why the game stopped. Only the first call counts, because later errors follow from the first. @param {string} text */
function stop(text, cause = "", label = "Play again") {
  if (hasStopped) return;
  hasStopped = true;
  console.log(`${text} ${cause}`.trim());
  // A damaged copy of the game's script in the cache would cause the same failure again.
  showNotice(text, label, cause ? () => refreshScript().then(restart) : restart, cause);
  if (document.fullscreenElement) document.exitFullscreen();
  if (document.pointerLockElement) document.exitPointerLock();
}

/** Tells the player when the game lacks the keyboard focus. It does not take the focus, because they may be typing elsewhere. */
function watchFocus() {
  const show = () => (element("unfocused").hidden = document.hasFocus());
  addEventListener("focus", show);
  addEventListener("blur", show);
  // The game prevents a touch's default action, so the touch does not bring the focus by itself.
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

// The game prevents each key's default action, so this makes Tab and Enter work on the links.
addEventListener("keydown", (event) => {
  const links = [...element("downloads").querySelectorAll("a")];
  const focused = links.findIndex((link) => link === document.activeElement);
  if (hasStopped || event.key === "Shift" || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" && focused >= 0) {
    event.preventDefault();
    event.stopImmediatePropagation();
    links[focused].click();
    return;
  }
  links[focused]?.blur();
  if (event.key === "Tab") links[focused + (event.shiftKey ? -1 : 1)]?.focus();
});

/** Asks the player for a file, chosen or dropped. The file is not uploaded. @param {string} text */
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
