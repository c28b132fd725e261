// A browser lets sound start only from inside certain events, and those come before the game hears of them.

/** An effect waits this long for the speakers to come on. */
const STARTING_MS = 300;

/** @type {AudioContext | undefined} */
let speakers;
let askedAt = -Infinity;

/** Returns no context while Firefox forbids sound, because making one then logs a warning. */
function audioContext() {
  const isRefused = /** @type {any} */ (navigator).getAutoplayPolicy?.("audiocontext") === "disallowed";
  return (speakers ??= isRefused ? undefined : new AudioContext());
}

function wakeSpeakers() {
  if (!hasStopped && !document.hidden && audioContext()?.state !== "running") speakers?.resume();
}

/** Whether the speakers were woken a moment ago. It also wakes them, because a gamepad's press allows sound but fires no event. */
function speakersAreStarting() {
  if (navigator.userActivation.isActive) wakeSpeakers();
  return performance.now() - askedAt < STARTING_MS;
}

function wakeSpeakersOnInput() {
  const ask = () => {
    askedAt = performance.now();
    wakeSpeakers();
  };
  // iOS takes only `touchend` and `click`, and asks again after a phone call.
  for (const kind of ["keydown", "mousedown", "click", "touchend", "gamepadconnected"]) {
    addEventListener(kind, ask, { capture: true });
  }
  document.addEventListener("visibilitychange", () => speakers && (document.hidden ? speakers.suspend() : ask()));
}
