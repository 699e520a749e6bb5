// The WebSocket to the gateway. It comes back by itself, and never holds a tap back for later.

import { forThisTab, load, PARTS, recall, save, thisWindow } from "./storage.js";

/**
 * @typedef {{stamp: string, scene: string, title: string, language: string, version: string,
 *   theme?: string, four_colours?: boolean, sound?: boolean, vibration?: boolean,
 *   large_cards?: boolean, offline?: string, still_offline?: string,
 *   holds_back?: boolean, at_table?: boolean,
 *   chatting?: boolean, chosen?: string[], lit?: string[]}} Flags
 * @typedef {{regions?: Record<string, string>, flags?: Flags, keep?: Record<string, unknown>,
 *   told?: string[], seconds?: number, answered?: number, said?: string[],
 *   files?: Record<string, string>}} Frame
 * @typedef {{do?: string, stamp?: string, text?: string}} Tap
 * @typedef {(tap: Tap) => boolean} Send
 */

const SILENCE_MS = 10000; // the gateway sends something every 4 s
const ANSWER_MS = 2500;
const UNREADABLE = [1003, 1009]; // the codes with which the gateway closes on such a message
const AS_HOST = /^\/host/i.test(location.pathname);
const RETRY_MS = [0, 300, 1000, 2000];

export class Link {
  /**
   * @param {(frame: Frame) => void} onFrame
   * @param {(offline: boolean) => void} onOffline
   */
  constructor(onFrame, onOffline) {
    this.onFrame = onFrame;
    this.onOffline = onOffline;
    /** @type {WebSocket | null} */
    this.socket = null;
    this.failures = 0;
    this.timer = 0;
    this.drawn = false; // by this socket
    this.everOpen = false;
    this.window = thisWindow();
    this.unanswered = false;
    this.sent = this.answered = 0; // taps
    this.parts = [...PARTS];
    this.invitation = takeFragment() || recall("link");
    // A locked iPhone drops the socket, at times without a word.
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
    addEventListener("pageshow", (event) => event.persisted && this.retry());
    addEventListener("pagehide", () => this.drop());
    addEventListener("online", () => this.check());
    addEventListener("hashchange", () => {
      this.invitation = takeFragment();
      this.open();
    });
    this.open();
  }

  /** @type {Send} */
  send(tap) {
    if (this.socket?.readyState !== WebSocket.OPEN || !this.drawn) return false;
    this.socket.send(JSON.stringify(tap));
    this.sent += 1;
    // Further taps must not put off the finding that the link is dead.
    if (!this.unanswered) this.expectWithin(ANSWER_MS);
    this.unanswered = true;
    return true;
  }

  get busy() {
    return this.answered < this.sent;
  }

  check() {
    if (this.send({})) return;
    this.failures = 0;
    this.retry();
  }

  open() {
    this.drop();
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
    this.socket = socket;
    socket.onopen = () => {
      this.everOpen = true;
      socket.send(JSON.stringify({ kept: load(this.parts), link: this.invitation, host: AS_HOST, ...this.window }));
    };
    socket.onmessage = (message) => this.receive(JSON.parse(message.data));
    socket.onclose = ({ code }) => {
      // Damaged storage is given up, a part at a time.
      if (UNREADABLE.includes(code) && !this.drawn) this.parts.pop();
      this.retry();
    };
    this.expectWithin(2 * ANSWER_MS);
  }

  /** @param {Frame} frame */
  receive(frame) {
    this.expectWithin(SILENCE_MS);
    if (frame.flags) this.drawn = true;
    if (frame.flags && frame.flags.scene !== "entrance") this.window.returning = true;
    this.answered = frame.answered ?? this.answered;
    if (frame.keep) save(frame.keep);
    if (frame.flags && frame.flags.scene !== "entrance") this.invitation = forThisTab("link", "");
    if (frame.flags && this.failures) {
      this.failures = 0;
      this.onOffline(false);
    }
    this.onFrame(frame);
  }

  retry() {
    this.drop();
    this.onOffline(true);
    const pause = RETRY_MS[Math.min(this.failures++, RETRY_MS.length - 1)];
    this.timer = setTimeout(() => this.open(), pause);
  }

  drop() {
    clearTimeout(this.timer);
    this.drawn = false;
    this.sent = this.answered = 0;
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }

  /** @param {number} ms */
  expectWithin(ms) {
    this.unanswered = false;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), ms);
  }
}

/** It may hold a code, which must not stay in the address bar. */
function takeFragment() {
  const fragment = location.hash.slice(1, 1000);
  if (fragment) history.replaceState(null, "", location.pathname);
  return fragment && forThisTab("link", fragment);
}
