/**
 * The Bode plot of the loop, with its margins. The compensator's corners can be dragged sideways,
 * and the dot on the magnitude up and down.
 *
 * @typedef {import("./types.js").Handle} Handle
 * @typedef {import("../types.js").Range} Range
 */

import { logGain, phaseOf } from "../control/frequency.js";
import { DECIBELS, DEGREES } from "../control/margins.js";
import { size } from "../control/polynomial.js";
import { extent, logTicks, ticks } from "../draw/axes.js";
import { format, stroke } from "../draw/canvas.js";
import { GAIN, partsOf, sizeOf, withGain, withSize } from "./edits.js";
import { boxes, Frame, rootMarks } from "./frame.js";

/** The most that is shown of the magnitude, either side of 0 dB. */
const MOST_DECIBELS = 80;

export class BodePlot {
  name = "Bode";
  alt = "The Bode plot of the loop, with the gain and phase margins marked.";
  /** @type {Record<"decades" | "gain" | "phase", Range>} */
  limits = { decades: [-1, 1], gain: [-1, 1], phase: [-1, 1] };

  /** @param {import("./types.js").Shown} shown */
  fit({ analysis: { L, C, swept, frequency, gainMargins, phaseMargin } }) {
    const others = [...L.poles, ...L.zeros].map(size).filter((at) => at > frequency / 1e3 && at < frequency * 1e3);
    const marked = [...C.poles, ...C.zeros].map(size).concat(gainMargins.map((margin) => (margin && Math.abs(margin.value) < MOST_DECIBELS / 2 ? margin.at : 0)));
    const [low, high] = extent([[frequency / 5, frequency * 3, ...others, ...marked].filter(Boolean).map(Math.log10)]);
    /** @type {Range} */
    const decades = [Math.floor(2 * low - 0.8) / 2, Math.ceil(2 * high + 0.6) / 2];
    const seen = [...swept.omega.keys()].filter((i) => swept.omega[i] >= 10 ** decades[0] && swept.omega[i] <= 10 ** decades[1]);
    const [least, most] = extent([[-15, 15], seen.map((i) => DECIBELS * swept.gain[i])]);
    // A delay's phase falls without end, so it is followed for only so far.
    const line = phaseMargin ? DEGREES * phaseOf(L, phaseMargin.at) - phaseMargin.value : -180;
    const floor = L.delay ? line - 135 : -Infinity;
    const [lowest, highest] = extent([[line - 10, line + 10], seen.map((i) => Math.min(Math.max(DEGREES * swept.phase[i], floor), line + 900))]);
    this.limits = {
      decades,
      gain: [Math.max(10 * Math.floor(least / 10), Math.min(most, 0) - MOST_DECIBELS), Math.min(10 * Math.ceil(most / 10 + 0.3), Math.max(least, 0) + MOST_DECIBELS)],
      phase: [45 * Math.floor(lowest / 45), 45 * Math.ceil(highest / 45)],
    };
  }

  /** @param {import("./frame.js").Sheet} sheet @param {import("./types.js").Shown} shown @returns {Handle[]} */
  draw(sheet, { analysis: { L, C, swept, phaseMargin, gainMargins, stable } }) {
    const { limits } = this, { decades } = limits, [upper, lower] = boxes(sheet, 0.55, 0.45);
    const gain = new Frame(sheet, upper, decades, limits.gain), phase = new Frame(sheet, lower, decades, limits.phase);
    const xTicks = logTicks(decades, (upper.right - upper.left) / 44), x = swept.omega.map(Math.log10);
    const decibelsAt = (/** @type {number} */ at) => DECIBELS * logGain(L, 10 ** at);
    gain.grid({ xTicks, log: true, yTicks: ticks(limits.gain, (upper.bottom - upper.top) / 17) });
    phase.grid({ xTicks, log: true, xName: "frequency ω, rad/s", yTicks: angleTicks(limits.phase, (lower.bottom - lower.top) / 16) });
    const lines = angleTicks(limits.phase, 40).filter((angle) => Math.abs(angle % 360) === 180);
    phase.draw({ type: "Rule", x: [], y: lines, color: "guide", style: "dashed" });
    gain.draw({ x, y: swept.gain.map((value) => DECIBELS * value), color: "position" });
    phase.draw({ x, y: swept.phase.map((value) => DEGREES * value), color: "position" });
    gain.heading("left", ["|L|, dB", "ink"]);
    phase.heading("left", ["phase, °", "ink"]);

    const color = stable ? "force" : "angle";
    /** A bar from the curve to its line, and a rule through the other panel.
     * @param {Frame} frame @param {number} at @param {number} from @param {number} to @param {string} text */
    function margin(frame, at, from, to, text) {
      const across = frame.to.x(at), ends = [from, to].map(frame.to.y);
      for (const each of [gain, phase]) each.draw({ type: "Rule", x: [at], y: [], color, style: "dotted", pale: true });
      frame.clipped(() => stroke(sheet.ctx, ends.map((y) => [across, y]), sheet.colors[color], 3));
      // On the side of the line where the curve is not.
      frame.label(text, across, ends[0] + (to > from ? 10 : -9), color, "center");
    }
    for (const { at, value } of gainMargins.filter((each) => each !== undefined)) {
      const place = at ? Math.log10(at) : decades[0] + 0.03;
      if (gain.holds(place, 0)) margin(gain, place, 0, -value, `GM ${format(value)} dB`);
    }
    if (phaseMargin) {
      const { at, value } = phaseMargin, angle = DEGREES * phaseOf(L, at);
      margin(phase, Math.log10(at), angle - value, angle, `PM ${format(value)}°`);
    }

    /** @type {Handle[]} */
    const handles = [], inView = (/** @type {number} */ y) => Math.min(Math.max(y, limits.gain[0]), limits.gain[1]);
    for (const part of partsOf(C)) {
      const at = Math.log10(sizeOf(C, part)), y = inView(decibelsAt(at));
      if (part.kind === "gain" || !gain.holds(at, y)) continue;
      gain.draw(rootMarks(part.kind, [[at, y]], "angle", 10));
      handles.push({ x: gain.to.x(at), y: gain.to.y(y), part, dragged: (x) => withSize(C, part, 10 ** gain.from.x(x)) });
    }
    const grip = decades[0] + 0.07 * (decades[1] - decades[0]), level = inView(decibelsAt(grip));
    gain.draw({ type: "Points", marker: "dot", x: [grip], y: [level], color: "angle", size: 9 });
    handles.push({ x: gain.to.x(grip), y: gain.to.y(level), part: GAIN, dragged: (_, y) => withGain(C, C.gain * 10 ** ((gain.from.y(y) - level) / 20)) });
    return handles;
  }
}

/** Multiples of 45°, or of 90°, 180° and so on, no more than about `count`. @param {Range} range @param {number} count */
function angleTicks([low, high], count) {
  const step = 45 * 2 ** Math.max(0, Math.ceil(Math.log2((high - low) / 45 / count))), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}
