// What has been typed stays until it has been taken, also through a reload.

import { forThisTab, recall } from "./storage.js";

/** @param {HTMLInputElement} field */
const keyOf = (field) => `typed.${field.form?.dataset.key}`;

/** @param {Element | EventTarget | null} field */
export function noteTyped(field) {
  // Neither a password nor a PIN.
  if (field instanceof HTMLInputElement && "keep" in field.dataset) forThisTab(keyOf(field), field.value);
}

/** @param {HTMLInputElement} field */
export function restoreTyped(field) {
  field.value = recall(keyOf(field)) || field.value;
}

/** @param {HTMLInputElement} field */
export function forgetTyped(field) {
  forThisTab(keyOf(field), "");
}

/** @param {string} line which the server has taken. More may have been typed after it */
export function chatWasSaid(line) {
  const field = document.getElementById("say");
  if (!(field instanceof HTMLInputElement && field.value.startsWith(line))) return;
  field.value = field.value.slice(line.length);
  noteTyped(field);
}
