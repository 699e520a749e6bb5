// What a phone does by itself: Back, and going to sleep.

const GUARD = "loba";
let holdsBack = false;
let atTable = false;
/** @type {Promise<WakeLockSentinel | void> | undefined} */
let awake;

/** @param {import("./link.js").Send} send */
export function listenForBack(send) {
  addEventListener("popstate", () => {
    if (location.hash || history.state === GUARD) return;
    if (!holdsBack) return history.back();
    history.pushState(GUARD, "");
    send({ do: "back" });
  });
  document.addEventListener("visibilitychange", () => {
    awake = undefined; // a hidden page loses its lock
    keepAwake();
  });
}

/** @param {import("./link.js").Flags} flags */
export function followFlags(flags) {
  [holdsBack, atTable] = [!!flags.holds_back, !!flags.at_table];
  if (holdsBack && history.state !== GUARD) history.pushState(GUARD, "");
  keepAwake();
}

/** Browsers offer the lock only over HTTPS, and on the server's own machine. */
function keepAwake() {
  if (atTable && !document.hidden) {
    awake ??= navigator.wakeLock?.request("screen").catch(() => {});
  } else {
    awake?.then((lock) => lock?.release());
    awake = undefined;
  }
}
