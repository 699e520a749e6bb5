// The big screen's whole script. Televisions keep the browser that they were sold with, so it uses
// nothing newer than Chromium 53.
"use strict";

const SILENCE_MS = 10000; // the gateway sends something every 4 s
const RETRY_MS = 2000;
const KEY = "loba.screen";
const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));
/** @type {WebSocket} */
let socket;
let timer = 0;
let kept = load();
let typed = ""; // a remote control is slow, so this outlasts a new socket

/** @returns {unknown} */
function load() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) || localStorage.getItem(KEY) || "{}");
  } catch (unusable) {
    return {};
  }
}

/** @param {unknown} screen */
function save(screen) {
  kept = screen;
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, JSON.stringify(kept));
  } catch (unusable) {
    // It lasts until a reload.
  }
}

function connect() {
  socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/socket`);
  const opening = { tv: true, kept: { screen: kept }, link: `lang=${document.documentElement.lang}` };
  socket.onopen = () => socket.send(JSON.stringify(opening));
  socket.onmessage = (message) => show(JSON.parse(message.data));
  socket.onclose = reconnect;
  after(SILENCE_MS, reconnect);
}

function reconnect() {
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  offline.hidden = false;
  after(RETRY_MS, connect);
}

/**
 * @param {number} ms
 * @param {() => void} next
 */
function after(ms, next) {
  clearTimeout(timer);
  timer = setTimeout(next, ms);
}

/** @param {{regions?: Record<string, string>, flags?: {version: string}, keep?: {screen?: unknown}}} frame */
function show(frame) {
  after(SILENCE_MS, reconnect);
  offline.hidden = true;
  if (frame.keep && frame.keep.screen) save(frame.keep.screen);
  if (frame.flags && frame.flags.version !== document.documentElement.dataset.version) location.reload();
  if (!frame.regions) return;
  for (const name of Object.keys(frame.regions)) {
    /** @type {HTMLElement} */ (document.getElementById(name)).innerHTML = frame.regions[name];
  }
  // A notice takes room from the other regions.
  if ("notice" in frame.regions) fit("body");
  else for (const name of Object.keys(frame.regions)) fit(`#${name}`);
  const answer = document.querySelector("input");
  if (answer && "stage" in frame.regions) {
    answer.value = typed;
    answer.focus();
  }
}

/**
 * Nobody can scroll, and each make has its own fonts: what is too big is shrunk, outermost first.
 * @param {string} region
 */
function fit(region) {
  const found = document.querySelectorAll(`${region}.fit, ${region} .fit`);
  const boxes = /** @type {HTMLElement[]} */ (Array.from(found));
  for (const box of boxes) box.style.fontSize = "";
  for (const box of boxes) {
    let size = parseFloat(getComputedStyle(box).fontSize);
    while (size > 6 && (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1)) {
      size *= 0.95;
      box.style.fontSize = `${size}px`;
    }
  }
}

addEventListener("resize", () => fit("body"));
addEventListener("input", (event) => (typed = /** @type {HTMLInputElement} */ (event.target).value));
addEventListener("submit", (event) => {
  event.preventDefault();
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ do: "answer", text: typed }));
  typed = "";
});
connect();
