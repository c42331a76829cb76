/** The page's own sliders, built from the same description as Jupyter's. */

import { format } from "../draw/canvas.js";
import { element, say } from "./dom.js";
import { range } from "./range.js";

/**
 * How a slider's position and its value follow from each other.
 *
 * @param {import("../types.js").Slider} slider
 * @returns {{min: number, max: number, step: number, value: (position: number) => unknown,
 *   position: (value: any) => number, text: (value: any) => string}}
 */
function scaleOf(slider) {
  if (slider.options) {
    const { options, names } = slider;
    return {
      min: 0,
      max: options.length - 1,
      step: 1,
      value: (position) => options[position],
      position: (value) => options.indexOf(value),
      text: (value) => names[options.indexOf(value)].replace(/^-/, "−"),
    };
  }
  const { low, high, step, log } = slider;
  if (!log) return { min: low, max: high, step, value: Number, position: Number, text: (value) => format(value, 4) };
  /** @param {number} value */
  const position = (value) => Math.round(Math.log10(value / low) / step);
  /** @param {number} place */
  const value = (place) => Math.max(low, Number((low * 10 ** (place * step)).toPrecision(3)));
  return { min: 0, max: position(high), step: 1, value, position, text: format };
}

/**
 * @param {import("../types.js").Slider} slider
 * @param {Pick<import("../types.js").Host, "get" | "set" | "listen">} host
 */
function checkbox({ name, label }, host) {
  const input = element("input", { type: "checkbox", name });
  input.addEventListener("change", () => host.set({ [name]: input.checked }));
  const follow = () => (input.checked = host.get(name));
  host.listen(follow);
  follow();
  return element("label", {}, element("span", {}, input, ` ${label}`));
}

/**
 * @param {import("../types.js").Slider[]} sliders
 * @param {Pick<import("../types.js").Host, "get" | "set" | "listen">} host
 */
export function nativeSliders(sliders, host) {
  const made = sliders.map((slider) => {
    if (slider.checkbox) return checkbox(slider, host);
    const { min, max, step, value, position, text } = scaleOf(slider);
    const input = range({ name: slider.name, "aria-label": slider.label, min, max, step }, (at) => host.set({ [slider.name]: value(at) }));
    const readout = element("span", { class: "upright-readout", "aria-hidden": "true" });
    /** @type {unknown} */
    let shown;
    const follow = () => {
      const now = host.get(slider.name);
      if (now === shown) return;
      shown = now;
      input.valueAsNumber = position(now);
      input.setAttribute("aria-valuetext", text(now));
      say(readout, text(now));
    };
    host.listen(follow);
    follow();
    return element("label", {}, element("span", {}, slider.label), readout, input);
  });
  return element("div", { class: "upright-sliders" }, ...made);
}
