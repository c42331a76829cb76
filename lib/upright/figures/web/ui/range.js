/** A range input that a finger can scroll over. Left alone, it jumps to wherever it is first touched. */

import { element } from "./dom.js";

/** How far a finger moves before it has shown which way it is going, px. */
const SLOP = 8;

/** @param {Record<string, string | number>} attributes @param {(position: number) => void} onInput */
export function range(attributes, onInput) {
  const input = element("input", { type: "range", ...attributes });
  /** A touch that has not yet proved to be a drag. @type {{x: number, y: number, from: string, scrolls: boolean} | null} */
  let pendingTouch = null;
  /** Where that touch would have put the thumb. @type {number | null} */
  let pendingValue = null;
  const commit = () => {
    if (pendingValue !== null) onInput((input.valueAsNumber = pendingValue));
    pendingTouch = pendingValue = null;
  };

  input.addEventListener("input", () => {
    pendingValue = input.valueAsNumber;
    if (pendingTouch) input.value = pendingTouch.from;
    else commit();
  });
  input.addEventListener("pointerdown", ({ pointerType, clientX: x, clientY: y }) => {
    pendingTouch = pointerType === "touch" ? { x, y, from: input.value, scrolls: false } : null;
    pendingValue = null;
  });
  input.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!pendingTouch || pendingTouch.scrolls) return;
    const across = Math.abs(clientX - pendingTouch.x), down = Math.abs(clientY - pendingTouch.y);
    pendingTouch.scrolls = down > Math.max(SLOP, across);
    if (across > Math.max(SLOP, down)) commit();
  });
  input.addEventListener("pointerup", () => pendingTouch?.scrolls || commit());
  for (const end of ["touchend", "touchcancel"]) input.addEventListener(end, () => (pendingTouch = null));
  return input;
}
