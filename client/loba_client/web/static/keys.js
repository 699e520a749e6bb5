// The terminal's keys. Each presses the button that names it in `aria-keyshortcuts`.

const SENTENCE_PAUSE_MS = 700;
const STRAY_LETTERS = 2;

/** Keys that wait for the answer to an earlier one: `s 4 x` means the hand as it will be. @type {string[]} */
let ahead = [];
let strays = 0;

/** @param {import("./link.js").Link} link */
export function listenForKeys(link) {
  let lastKeyAt = 0;

  document.addEventListener("keydown", (event) => {
    const focused = document.activeElement;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (focused instanceof HTMLInputElement) {
      if (event.key === "Escape" && focused.id === "say") leaveChat(focused);
      return;
    }
    // Somebody who forgot to open the chat is typing a sentence, and not making moves.
    if (event.timeStamp - lastKeyAt > SENTENCE_PAUSE_MS) strays = 0;
    lastKeyAt = event.timeStamp;
    if (strays >= STRAY_LETTERS || document.querySelector("[data-wait][inert]")) return;

    const key = keyOf(event);
    const onAControl = focused instanceof HTMLButtonElement;
    if (key === "Tab" && (event.shiftKey || focused !== document.body)) return;
    if ((key === "Enter" || key === " ") && onAControl && !(key === "Enter" && focused.matches(".hand .card"))) return;
    if (key === "Escape" && scope() === document && onAControl) focused.blur();
    const button = buttonFor(key);
    if (event.repeat && !key.startsWith("Arrow")) return button ? event.preventDefault() : undefined;
    if (link.busy && atMyTurn() && key !== "t" && /^(.|Enter|Tab)$/.test(key)) {
      event.preventDefault();
      ahead.push(key);
    } else if (press(key)) {
      event.preventDefault();
    } else if (key.startsWith("Arrow")) {
      moveFocus(event, scope());
    }
  });
}

/** @param {import("./link.js").Link} link after each of its frames */
export function pressKeysAhead(link) {
  if (!link.busy && (!atMyTurn() || document.querySelector("#status.refusal"))) ahead = [];
  while (ahead.length && !link.busy && strays < STRAY_LETTERS) press(ahead.shift() ?? "");
  if (strays >= STRAY_LETTERS) ahead = [];
}

export function dropKeysAhead() {
  ahead = [];
}

const scope = () => document.querySelector("dialog[open]") ?? document;
const atMyTurn = () => !!document.querySelector('[data-scene="table"] #status:is(.mine, .refusal)');

/** @param {string} key */
function buttonFor(key) {
  return scope().querySelector(key === " " ? "button#stock" : `[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`);
}

/** @param {string} key */
function press(key) {
  const button = buttonFor(key);
  if (button instanceof HTMLElement) button.click();
  else if (/^\p{L}$/u.test(key)) strays += 1;
  if (button && key === "t") talk();
  return !!button;
}

/**
 * By its place on the keyboard where the layout gives no Latin letter, or needs Shift for digits.
 * @param {KeyboardEvent} event
 */
function keyOf(event) {
  const [, digit, letter] = /^(?:Digit(\d)|Key([A-Z]))$/.exec(event.code) ?? [];
  if (digit && !/[?<>]/.test(event.key)) return digit;
  if (event.key.length > 1) return event.key;
  return (letter && /[^ -~]/.test(event.key) ? letter : event.key).toLowerCase();
}

/** At once, or the first letters would be moves. */
function talk() {
  ahead = [];
  document.documentElement.dataset.chatting = "below";
  document.getElementById("say")?.focus();
}

/** @param {HTMLInputElement} field */
function leaveChat(field) {
  field.blur();
  /** @type {HTMLElement | null} */ (document.querySelector("#log [data-do=chat]"))?.click();
}

/**
 * @param {KeyboardEvent} event
 * @param {ParentNode} scope
 */
function moveFocus(event, scope) {
  const stops = [...scope.querySelectorAll(scope === document ? ".hand .card" : ".item, .setting .value")];
  const step = ["ArrowLeft", "ArrowUp"].includes(event.key) ? -1 : 1;
  const at = stops.findIndex((stop) => stop === document.activeElement);
  const next = stops.at(at < 0 ? Math.min(0, step) : (at + step) % stops.length);
  if (next instanceof HTMLElement) {
    event.preventDefault();
    next.focus();
  }
}
