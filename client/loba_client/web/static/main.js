// The page has no rules and no texts: it shows the frames that the gateway sends, and reports taps.

import { alertPlayer, showClock } from "./alerts.js";
import { listenForDrags } from "./drag.js";
import { fitMelds } from "./fit.js";
import { followFlags, listenForBack } from "./habits.js";
import { dropKeysAhead, listenForKeys, pressKeysAhead } from "./keys.js";
import { Link } from "./link.js";
import { noteOfflineTexts, showOffline } from "./offline.js";
import { patchRegions } from "./patch.js";
import { download, fileOf, listenForSaving } from "./saving.js";
import { listenForTaps } from "./taps.js";
import { chatWasSaid } from "./typed.js";

const root = document.documentElement;
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const MOST_TOLD = 20;
let theme = "auto";
/** @type {string[]} */
let lit = [];
/** @type {string[]} */
let chosen = [];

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
    largeCards: String(!!flags.large_cards),
    chatting: !flags.chatting ? "" : ["table", "scores"].includes(flags.scene) ? "below" : "over",
  };
  const resized = root.dataset.largeCards !== wanted.largeCards;
  for (const [name, value] of Object.entries(wanted)) {
    if (root.dataset[name] !== value) root.dataset[name] = value;
  }
  if (resized) fitMelds();
  if (theme !== (theme = flags.theme ?? "auto")) applyTheme();
  noteOfflineTexts(flags);
  [lit, chosen] = [flags.lit ?? [], flags.chosen ?? []];
  followFlags(flags);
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
  const moved = frame.flags?.at_table && frame.flags.stamp !== root.dataset.stamp;
  if (frame.flags) applyFlags(frame.flags);
  if (frame.regions) patchRegions(frame.regions);
  if (moved) document.querySelector("main")?.scrollTo(0, 1e5); // zoomed in, the hand comes first
  for (const target of document.querySelectorAll("button.meld, #pile")) {
    target.toggleAttribute("data-lit", lit.includes(target.getAttribute("data-do") ?? ""));
  }
  for (const card of document.querySelectorAll(".hand .card")) {
    const pressed = String(chosen.includes(card.getAttribute("data-do") ?? ""));
    if (card.getAttribute("aria-pressed") !== pressed) card.setAttribute("aria-pressed", pressed);
  }
  if (dialog.hasChildNodes() !== dialog.open) dialog.open ? dialog.close() : dialog.showModal();
  if (frame.told) tellScreenReader(frame.told);
  if (frame.seconds !== undefined) showClock(frame.seconds);
  frame.said?.forEach(chatWasSaid);
  for (const [name, content] of Object.entries(frame.files ?? {})) download(fileOf(name, content));
  pressKeysAhead(link);
}

const link = new Link(show, (offline) => {
  showOffline(offline, link);
  dropKeysAhead();
});
const send = link.send.bind(link);
applyTheme();
darkSystem.addEventListener("change", applyTheme);
listenForTaps(send);
listenForDrags(send);
listenForKeys(link);
listenForBack(send);
listenForSaving();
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
