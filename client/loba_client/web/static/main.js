// The page has no rules and no texts: it shows the frames that the gateway sends, and reports taps.

import { alertPlayer, showClock } from "./alerts.js";
import { listenForDrags } from "./drag.js";
import { listenForKeys } from "./keys.js";
import { Link } from "./link.js";
import { patchRegions } from "./patch.js";
import { listenForTaps } from "./taps.js";

const root = document.documentElement;
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const MOST_TOLD = 20;
let theme = "auto";
/** @type {string[]} */
let lit = [];

function applyTheme() {
  root.dataset.theme = theme === "auto" ? (darkSystem.matches ? "dark" : "light") : theme;
}

/** @param {import("./link.js").Flags} flags */
function applyFlags(flags) {
  if (flags.version !== root.dataset.version) location.reload();
  if (root.lang !== flags.language) root.lang = flags.language;
  if (document.title !== flags.title) document.title = flags.title;
  const wanted = {
    stamp: flags.stamp,
    scene: flags.scene,
    fourColours: String(!!flags.four_colours),
    chatting: String(!!flags.chatting),
  };
  for (const [name, value] of Object.entries(wanted)) {
    if (root.dataset[name] !== value) root.dataset[name] = value;
  }
  if (theme !== (theme = flags.theme ?? "auto")) applyTheme();
  lit = flags.lit ?? [];
  alertPlayer(!!flags.sound, !!flags.vibration);
}

/** @param {string[]} lines */
function tellScreenReader(lines) {
  const told = /** @type {HTMLElement} */ (document.getElementById("told"));
  for (const line of lines) told.appendChild(document.createElement("p")).textContent = line;
  while (told.children.length > MOST_TOLD) told.firstChild?.remove();
}

/** @param {import("./link.js").Frame} frame */
function show(frame) {
  if (frame.flags) applyFlags(frame.flags);
  if (frame.regions) patchRegions(frame.regions);
  for (const meld of document.querySelectorAll("button.meld")) {
    meld.toggleAttribute("data-lit", lit.includes(meld.getAttribute("data-do") ?? ""));
  }
  if (dialog.hasChildNodes() !== dialog.open) dialog.open ? dialog.close() : dialog.showModal();
  if (frame.told) tellScreenReader(frame.told);
  if (frame.seconds !== undefined) showClock(frame.seconds);
}

/** @param {boolean} offline */
function showOffline(offline) {
  root.dataset.offline = String(offline);
  document.getElementById("offline")?.toggleAttribute("hidden", !offline);
}

const link = new Link(show, showOffline);
const send = link.send.bind(link);
applyTheme();
darkSystem.addEventListener("change", applyTheme);
listenForTaps(send);
listenForDrags(send);
listenForKeys();
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  send({ do: "close" });
});
dialog.addEventListener("close", () => {
  if (dialog.hasChildNodes() && !dialog.open) send({ do: "close" });
});
dialog.addEventListener("click", (event) => {
  if (event.target === dialog) send({ do: "close" });
});
