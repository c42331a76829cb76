/** A scene's canvas, and the dragging, tapping and keys that turn the view or kick the base. */

import { element } from "./dom.js";

/** Each arrow key's direction on the canvas. @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Actions
 * @property {(right: number, down: number) => void} orbit  by so many pixels
 * @property {() => void} toggle  between playing and paused
 * @property {(bearing: number) => void} [kick]
 */

export class Viewport {
  /** As last drawn. @type {ReturnType<typeof import("../draw/scene.js").drawScene> | null} */
  projection = null;

  /** @param {string} alt @param {Actions} actions @param {boolean} flat  whether it cannot be turned */
  constructor(alt, { orbit, toggle, kick }, flat) {
    const keys = kick ? "Arrow keys kick the base, and with Shift turn the view." : "Arrow keys turn the view.";
    const canvas = element("canvas", { tabindex: 0, role: "img", "aria-label": `${alt} ${flat ? "" : keys} Space pauses.` });
    if (flat) canvas.style.cursor = "auto";
    this.canvas = canvas;

    /** @type {{x: number, y: number, travel: number} | null} */
    let drag = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      drag = { x: event.clientX, y: event.clientY, travel: 0 };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
      if (!drag) return;
      const travel = drag.travel + Math.hypot(x - drag.x, y - drag.y);
      if (travel > 6) orbit(x - drag.x, y - drag.y);
      drag = { x, y, travel };
    });
    canvas.addEventListener("pointerup", ({ clientX, clientY }) => {
      // By the box on the screen, which is magnified when the figure fills it.
      const { projection } = this, box = canvas.getBoundingClientRect(), scale = canvas.clientWidth / box.width;
      const offsetX = (clientX - box.left) * scale, offsetY = (clientY - box.top) * scale;
      if (drag && drag.travel <= 6 && projection) kick?.(projection.camera.bearing(offsetX - projection.base[0], offsetY - projection.base[1]));
    });
    canvas.addEventListener("lostpointercapture", () => (drag = null));
    // JupyterLab would otherwise move the focus to the cell.
    canvas.addEventListener("mousedown", (event) => event.stopPropagation());

    canvas.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if ((!arrow && event.key !== " ") || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (!arrow) toggle();
      else if (!kick || event.shiftKey) orbit(12 * arrow[0], 12 * arrow[1]);
      else if (this.projection && !event.repeat) kick(this.projection.camera.bearing(arrow[0], arrow[1]));
    });
  }
}
