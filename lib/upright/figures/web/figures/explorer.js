/**
 * The explorer: pictures that Python has computed. In Jupyter each arrives as a slider moves, and
 * on the page they are all in the spec.
 *
 * @typedef {{columns: import("../types.js").Panel[][]}} Plot
 * @typedef {{picture?: any, note?: string, error?: string}} Frame
 * @typedef {import("../types.js").Spec & {first: Frame | null, frames?: Frame[], arrays?: unknown[],
 *   values: import("../types.js").Values}} ExplorerSpec
 */

import { Chart } from "../ui/chart.js";
import { button, element, say } from "../ui/dom.js";
import { drawing } from "../ui/drawing.js";
import { Viewer } from "../ui/viewer.js";

/** A frame with its shared arrays put back. @param {any} value @param {unknown[]} arrays @returns {any} */
function whole(value, arrays) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => whole(item, arrays));
  if ("array" in value) return arrays[value.array];
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, whole(item, arrays)]));
}

/** @param {ExplorerSpec} spec @param {import("../types.js").Host} host @returns {Frame} */
function current({ first, frames, arrays = [], sliders = [] }, host) {
  if (!frames) return host.get("frame") ? JSON.parse(host.get("frame")) : (first ?? {});
  let index = 0;
  for (const { name, options = [] } of sliders) index = index * options.length + options.indexOf(host.get(name));
  return whole(frames[index], arrays);
}

/**
 * @param {import("../ui/surface.js").Surface} surface @param {ExplorerSpec} spec
 * @param {import("../types.js").Host} host
 */
export function explorer(surface, spec, host) {
  const { picture: layout } = spec.first ?? current(spec, host);
  const reset = () => host.set(spec.values);
  const dials = element("div", { class: "upright-dials" }, host.sliders ?? "");
  let status = element("p", { class: "upright-status", role: "status" });
  /** @type {(picture: any) => void} */
  let show;
  if (layout.type === "Animation") {
    const viewer = new Viewer(surface, spec, layout, { reset });
    status = viewer.status;
    show = (animation) => {
      if (viewer.playing) viewer.time = 0;
      viewer.show(animation);
    };
  } else if (layout.type === "Drawing") {
    const made = drawing(spec.alt);
    surface.root.append(made.element);
    status.classList.add("upright-printed");
    dials.append(button("Reset", reset));
    show = made.show;
  } else {
    const charts = /** @type {Plot} */ (layout).columns.map((panels, i) => {
      const axes = panels.map(({ x, y }) => `${y.label} against ${x.label}`).join("; ");
      return new Chart(surface, i ? `Beside it, ${axes}.` : spec.alt);
    });
    surface.root.append(element("div", { class: "upright-columns" }, ...charts.map((chart) => chart.element)));
    surface.painters.push(() => {
      for (const chart of charts) chart.paint();
      return false;
    });
    dials.append(button("Reset", reset));
    show = (/** @type {Plot} */ plot) => charts.forEach((chart, i) => chart.show(plot.columns[i], {}, false));
  }
  // The note comes last, since its length varies and a slider must not move under the pointer.
  surface.root.append(dials, status);

  /** @type {string | undefined} */
  let shown;
  const follow = () => {
    // In Jupyter a slider moves first, and its frame comes later.
    if (!spec.frames && host.get("frame") === shown) return;
    shown = host.get("frame");
    const frame = current(spec, host);
    if (frame.picture) show(frame.picture);
    const note = layout.type === "Drawing" ? frame.note : frame.note?.replace(/(^|[\s(])-(?=\d)/g, "$1−");
    say(status, frame.error ?? note ?? "");
    status.classList.toggle("upright-alarm", !frame.picture);
    surface.root.classList.toggle("upright-stale", !frame.picture);
    surface.wake();
  };
  host.listen(follow);
  follow();
}
