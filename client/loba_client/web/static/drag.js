// Drag a card, a pile or a proposed play. The gateway decides what a drop means.

import { stamp } from "./taps.js";

const START_PX = 12;
const SLIDE_PX = 40;

/**
 * @typedef {{source: HTMLElement, name: string, stamp: string, x: number, y: number,
 *   ghost?: HTMLElement, over?: Element | null, far?: boolean}} Drag
 */

/** @param {import("./link.js").Send} send */
export function listenForDrags(send) {
  /** @type {Drag | null} */
  let drag = null;
  let droppedAt = -Infinity;

  function end() {
    drag?.ghost?.remove();
    drag?.over?.classList.remove("over");
    drag?.source.classList.remove("dragged");
    drag = null;
  }

  document.addEventListener("pointerdown", (event) => {
    end();
    droppedAt = -Infinity;
    const source = event.target instanceof Element && event.target.closest("[data-drag]");
    if (source instanceof HTMLElement && event.isPrimary && event.button === 0) {
      drag = { source, name: source.dataset.do ?? "", stamp: stamp(), x: event.clientX, y: event.clientY };
    }
  });

  document.addEventListener("pointermove", (event) => {
    if (!drag || !event.isPrimary) return;
    const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
    if (!drag.ghost && Math.hypot(x, y) < START_PX) return;
    drag.far ||= Math.hypot(x, y) > SLIDE_PX;
    drag.ghost ??= ghostOf(drag.source);
    drag.ghost.style.translate = `${x}px ${y}px`;
    drag.over?.classList.remove("over");
    drag.over = targetOf(event);
    drag.over?.classList.add("over");
  });

  document.addEventListener("pointerup", (event) => {
    if (drag?.ghost) {
      const target = targetOf(event);
      droppedAt = event.timeStamp;
      // A thumb that slid a little, and stayed on its card, meant a tap.
      const tapped = !drag.far && drag.source.contains(document.elementFromPoint(event.clientX, event.clientY));
      const text = target?.getAttribute("data-drop") ?? "";
      send({ do: tapped ? drag.name : `drag ${drag.name}`, stamp: drag.stamp, text });
    }
    end();
  });

  document.addEventListener("pointercancel", end);
  // Despite `touch-action`, Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  document.addEventListener("touchmove", (event) => drag && event.cancelable && event.preventDefault(), { passive: false });
  // A mouse's drag ends in a click, which is no tap.
  document.addEventListener("click", (event) => event.timeStamp - droppedAt < 100 && event.detail && event.stopPropagation(), true);
}

/** @param {PointerEvent} event */
function targetOf(event) {
  return document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-drop]");
}

/** @param {HTMLElement} source */
function ghostOf(source) {
  const shown = source.querySelector(".face, .back") ?? source;
  const box = shown.getBoundingClientRect();
  const ghost = document.createElement("div");
  ghost.className = "ghost";
  ghost.inert = true;
  ghost.append(shown.cloneNode(true));
  ghost.style.cssText = `left: ${box.x}px; top: ${box.y}px; --w: ${box.width}px`;
  document.body.append(ghost);
  source.classList.add("dragged");
  return ghost;
}
