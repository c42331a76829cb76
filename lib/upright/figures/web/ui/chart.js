/** A plot on a canvas, whose axes hold still until its data has stopped changing. */

import { drawPlot, fitLimits } from "../draw/plot.js";
import { element } from "./dom.js";

/** How long the data must rest before the axes move to fit it, ms. */
const SETTLE = 450;

export class Chart {
  /** @type {import("../types.js").Panel[]} */
  panels = [];
  /** @type {import("../types.js").Columns} */
  columns = {};
  /** @type {import("../draw/plot.js").Limits[]} */
  limits = [];
  drawn = -1;
  timer = 0;

  /** @param {import("./surface.js").Surface} surface @param {string} alt */
  constructor(surface, alt) {
    this.surface = surface;
    this.canvas = element("canvas", { role: "img", "aria-label": alt });
    this.element = element("div", { class: "upright-chart" }, this.canvas);
  }

  /**
   * @param {import("../types.js").Panel[]} panels @param {import("../types.js").Columns} columns
   * @param {boolean} refit  whether the axes move at once
   */
  show(panels, columns, refit) {
    Object.assign(this, { panels, columns });
    this.element.style.setProperty("--upright-panels", String(panels.length));
    const fit = () => {
      const limits = fitLimits(this.panels, this.columns, refit ? [] : this.limits);
      if (JSON.stringify(limits) === JSON.stringify(this.limits)) return;
      this.limits = limits;
      this.drawn = -1;
      this.surface.wake();
    };
    clearTimeout(this.timer);
    this.drawn = -1;
    if (refit || this.limits.length !== panels.length) fit();
    else this.timer = setTimeout(fit, SETTLE);
  }

  paint() {
    if (this.drawn === this.surface.styleVersion || !this.panels.length) return;
    this.drawn = this.surface.styleVersion;
    const spans = drawPlot(this.canvas, this.panels, this.columns, this.limits, this.surface.colors);
    // For a cursor, which must cross the axes and not the words between them.
    const stripes = spans.map(([top, bottom]) => `transparent 0 ${top}px, currentcolor 0 ${bottom}px`);
    this.element.style.setProperty("--upright-axes", `linear-gradient(${stripes}, transparent 0)`);
  }
}
