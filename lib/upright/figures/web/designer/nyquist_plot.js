/**
 * The Nyquist plot. Angles are true, but the magnitude is compressed, so that the unit circle keeps
 * its place and infinity is twice as far out. So the whole curve shows at any gain.
 */

import { crossings, nyquistCurve } from "../control/nyquist.js";
import { stroke, write } from "../draw/canvas.js";
import { boxes, equalScales, Frame, through } from "./frame.js";

/** The radius at which a magnitude is drawn, from its logarithm. @param {number} gain */
const compressed = (gain) => 2 / (1 + Math.exp(-0.8 * gain));

/** The most crossings that are labelled. */
const MAX_LABELS = 6;

/** Near the origin, and near −1, there is no room for arrows. @param {number[]} point */
const isCrowded = ([x, y]) => Math.min(Math.hypot(x, y), Math.hypot(x + 1, y)) < 0.3;

const ROUND = Array.from({ length: 73 }, (_, i) => (i * Math.PI) / 36);

/** @param {number} radius @param {number} angle */
const polar = (radius, angle) => [radius * Math.cos(angle), radius * Math.sin(angle)];

/** @param {number} count */
const signed = (count) => (count > 0 ? `+${count}` : String(count).replace("-", "−"));

export class NyquistPlot {
  name = "Nyquist";
  alt = "The Nyquist plot of the loop, with its encirclements of minus one counted.";
  option = { name: "true scale", on: false };

  fit() {}

  /** @param {import("./frame.js").Sheet} sheet @param {import("./types.js").Shown} shown */
  draw(sheet, { analysis, problem }) {
    const { ctx, width, height, colors } = sheet, close = this.option.on, radiusOf = close ? (/** @type {number} */ gain) => Math.exp(Math.min(gain, 4)) : compressed;
    const box = close ? { ...boxes(sheet, 1)[0], top: 6, bottom: height - 36 } : { left: 0, right: width, top: 0, bottom: height - 18 };
    const frame = new Frame(sheet, box, ...(close ? equalScales(box, [-3, 1], [-1.4, 1.4]) : equalScales(box, [-2.4, 2.2], [-2.08, 2.08]))), { to } = frame;
    const pixels = (/** @type {number[][]} */ points) => points.map(([x, y]) => [to.x(x), to.y(y)]);
    if (close) frame.grid({ xName: " " });
    else {
      for (const axis of [[[-2, 0], [2, 0]], [[0, -2], [0, 2]]]) stroke(ctx, pixels(axis), colors.guide, 1, 0.45);
      for (const [magnitude, text] of /** @type {const} */ ([[0.25, "¼"], [1, "1"], [4, "4"], [Infinity, "∞"]])) {
        const radius = compressed(Math.log(magnitude));
        stroke(ctx, pixels(ROUND.map((angle) => polar(radius, angle))), colors.guide, 1, 0.25);
        const [x, y] = polar(radius, Math.PI / 4);
        write(ctx, text, to.x(x) + 3, to.y(y) - 4, colors.guide);
      }
    }
    frame.draw({ ...through(ROUND.map((angle) => polar(1, angle))), color: "guide", style: "dotted" });
    const most = problem.specification?.peak_sensitivity;
    if (most) {
      const disc = ROUND.map((angle) => polar(1 / most, angle)).map(([x, y]) => polar(radiusOf(Math.log(Math.hypot(x - 1, y))), Math.atan2(y, x - 1)));
      frame.draw({ type: "Region", ...through(disc), color: "guide" });
    }

    const { points, whole } = nyquistCurve(analysis.L, analysis.swept);
    const curve = points.map(([gain, phase]) => polar(radiusOf(gain), phase)), mirror = curve.map(([x, y]) => [x, -y]).reverse();
    frame.draw({ ...through(mirror), color: "position", style: points.length < 1500 ? "dashed" : "solid", pale: true }, { ...through(curve), color: "position" });
    for (const half of [mirror, curve]) frame.arrows(half.map((point) => (isCrowded(point) ? [NaN, NaN] : point)), "position", 150);
    frame.draw({ type: "Points", marker: "dot", x: [-1], y: [0], color: "angle", size: 7 });
    frame.label("−1", to.x(-1) + 4, to.y(0) + 11, "angle");

    const counted = analysis.marginal ? [] : crossings(points).sort((a, b) => a.gain - b.gain);
    if (whole && counted.length <= MAX_LABELS) {
      counted.forEach(({ gain, count }, i) => {
        const x = -radiusOf(gain);
        if (!frame.holds(x, 0)) return;
        frame.draw({ type: "Points", marker: "dot", x: [x], y: [0], color: "ink", size: 5 });
        frame.label(`${count > 0 ? "↑" : "↓"}${Math.abs(count)}`, to.x(x) - 3, to.y(0) + (i % 2 ? 11 : -10), "ink", "right");
      });
    }
    if (!close) {
      frame.label("ω > 0 solid", box.right, box.top, "guide", "right");
      frame.label("|L| is", box.left, box.top, "guide");
      frame.label("compressed", box.left, box.top + 21, "guide");
    }
    const { encirclements, openUnstable, unstable, marginal } = analysis;
    const sum = `Z = P + N = ${openUnstable} ${encirclements < 0 ? "−" : "+"} ${Math.abs(encirclements)} = ${unstable} on the right`;
    write(ctx, marginal ? "A closed-loop pole is on the contour." : `N = ${signed(encirclements)}, so ${sum}`, width / 2, height - 8, colors.ink, "center");
    return [];
  }
}
