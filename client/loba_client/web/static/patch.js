// Bring the page up to date by key, so that what is pressed, typed in or scrolled stays as it is.
// Cards fly from where they were to where they go.

import { fitMelds } from "./fit.js";
import { restoreTyped } from "./typed.js";

const FLIGHT = { duration: 220, easing: "cubic-bezier(.2, .7, .3, 1)" };
const IN_THE_AIR = { zIndex: [9, 9], pointerEvents: ["none", "none"] };
const SET_BY_SCRIPT = /^(inert|data-lit|aria-pressed)$/;
const UNSEEN_MS = 700;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const parser = document.createElement("template");
/** @type {Element[]} */
let added = [];
/** @type {Map<Element, DOMRect>} */
let before = new Map();

/** @param {Record<string, string>} regions */
export function patchRegions(regions) {
  added = [];
  before = new Map();
  const focused = document.activeElement;
  for (const [id, html] of Object.entries(regions)) {
    const region = document.getElementById(id);
    parser.innerHTML = html;
    if (region) patchChildren(region, parser.content);
  }
  // A card that was moved along the hand has lost it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
  for (const element of added) welcome(element);
  if ("felt" in regions) fitMelds();
  if (!stillness.matches && !document.hidden) fly();
}

/** @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return "#text";
  return `${node.tagName} ${node.getAttribute("data-key") ?? node.id}`;
}

/**
 * @param {Element} parent
 * @param {ParentNode} wanted
 */
function patchChildren(parent, wanted) {
  const old = [...parent.childNodes];
  const fresh = [...wanted.childNodes];
  const oldKeys = old.map(keyOf);
  const keys = fresh.map(keyOf);
  if (oldKeys.join() !== keys.join()) {
    for (const node of old) {
      if (node instanceof HTMLElement && "slides" in node.dataset) before.set(node, node.getBoundingClientRect());
    }
  }
  const kept = keys.map((key) => {
    const at = oldKeys.indexOf(key);
    if (at >= 0) oldKeys[at] = "";
    return old[at];
  });
  // Those that go, go first: moving a node that stays would take its focus away.
  old.forEach((node, at) => oldKeys[at] && node.remove());
  let next = parent.firstChild;
  fresh.forEach((node, at) => {
    const stays = kept[at];
    if (stays) patchNode(stays, node);
    else if (node instanceof Element) added.push(node);
    if (stays === next) next = next.nextSibling;
    else parent.insertBefore(stays ?? node, next);
  });
}

/**
 * @param {Node} node
 * @param {Node} wanted
 */
function patchNode(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (!(node instanceof Element && wanted instanceof Element)) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  if (node instanceof HTMLInputElement && node.defaultValue !== (wanted.getAttribute("value") ?? "")) {
    node.value = wanted.getAttribute("value") ?? "";
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && !SET_BY_SCRIPT.test(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  if (!node.hasAttribute("data-own")) patchChildren(node, wanted);
}

/** @param {Element} element */
function welcome(element) {
  // A tap that was meant for the screen before must not answer this one.
  for (const unseen of within(element, "[data-wait]")) {
    unseen.toggleAttribute("inert", true);
    setTimeout(() => unseen.removeAttribute("inert"), UNSEEN_MS);
  }
  for (const field of within(element, "[data-keep]")) restoreTyped(/** @type {HTMLInputElement} */ (field));
  for (const start of within(element, "a[data-start]")) /** @type {HTMLElement} */ (start).click();
  const [field] = within(element, "[data-focus]");
  if (field instanceof HTMLElement) field.focus();
}

/**
 * @param {Element} element
 * @param {string} selector
 */
function within(element, selector) {
  return element.matches(selector) ? [element] : [...element.querySelectorAll(selector)];
}

function fly() {
  // A whole table that comes at once, as after a reload, was not just played.
  const arrivals = added.filter((element) => !element.matches(".melds, .seats"));
  for (const card of arrivals.flatMap((element) => within(element, "[data-from]"))) {
    const source = document.getElementById(card.getAttribute("data-from") ?? "");
    if (source) before.set(card, source.getBoundingClientRect());
  }
  const flights = [...before].map(([card, from]) => ({ card, from, to: card.getBoundingClientRect() }));
  for (const { card, from, to } of flights) {
    const x = from.x + from.width / 2 - (to.x + to.width / 2);
    const y = from.y + from.height / 2 - (to.y + to.height / 2);
    // Only the face flies, so that its button can be tapped where it will land.
    const face = card.querySelector(".face") ?? card;
    if ((x || y) && from.width) face.animate({ translate: [`${x}px ${y}px`, "0 0"], ...IN_THE_AIR }, FLIGHT);
  }
}
