// Report taps and typed lines, each with the stamp of what was on the screen when it began.

import { forgetTyped, noteTyped } from "./typed.js";

const DOUBLE_TAP_MS = 350;
const RESEND_MS = 2000;

/** The line of chat that is on its way. A second Enter must not send it again. */
let sending = { line: "", at: 0 };

export const stamp = () => document.documentElement.dataset.stamp ?? "";

/** @param {import("./link.js").Send} send */
export function listenForTaps(send) {
  let pressedOn = "";
  let last = { x: 0, y: 0, at: 0, stamp: "" };

  document.addEventListener("pointerdown", () => (pressedOn = stamp()), true);

  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("button[data-do]");
    if (!(button instanceof HTMLElement)) return;
    const pointed = event.detail > 0;
    const now = { x: event.clientX, y: event.clientY, at: performance.now(), stamp: pointed ? pressedOn : stamp() };
    // The second half of a double tap must not land on what the first half brought up.
    const near = Math.hypot(now.x - last.x, now.y - last.y) < 12;
    if (pointed && near && now.at - last.at < DOUBLE_TAP_MS && now.stamp !== last.stamp) return;
    last = now;
    if (pointed) button.blur(); // so that Enter and Tab go on being the table's keys
    send({ do: button.dataset.do, stamp: now.stamp, text: button.dataset.text });
  });

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const field = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    const chatting = form.dataset.do === "say";
    if (!field.value.trim() && !field.placeholder) return; // as the second half of a double tap
    if (chatting && !field.value.trim()) return field.blur();
    if (chatting && field.value === sending.line && event.timeStamp - sending.at < RESEND_MS) return;
    if (!send({ do: form.dataset.do, stamp: stamp(), text: field.value })) return;
    if (chatting) sending = { line: field.value, at: event.timeStamp };
    else forgetTyped(field);
  });

  document.addEventListener("input", ({ target }) => {
    sending.at = -Infinity;
    noteTyped(target);
  });

  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.dataset.to) {
      fetch(target.dataset.to, { method: "PUT", body: target.files?.[0] }).finally(() => (target.value = ""));
    }
    if (target instanceof HTMLSelectElement) send({ do: target.value, stamp: stamp() });
    if (target instanceof HTMLInputElement && target.dataset.do) {
      send({ do: target.dataset.do, stamp: stamp(), text: target.value });
    }
  });
}
