/** The autopilot's three terms: a trace of each, and a bar for its value now. */

import { RATE } from "../../physics/clock.js";
import { clearedContext, format, stroke, write } from "../canvas.js";

/** How many ticks the traces cover, and how many lie between their points. */
const SPAN = 8 * RATE, STRIDE = 6;

const INKS = /** @type {const} */ ([["p", "angle"], ["i", "position"], ["d", "ink"]]);

/**
 * @param {HTMLCanvasElement} canvas @param {import("../../physics/autopilot.js").Autopilot} pilot
 * @param {import("../../types.js").Colors} colors
 */
export function drawTerms(canvas, { terms, limit }, colors) {
  const { ctx, width, height } = clearedContext(canvas);
  const left = 38, right = width - 72, middle = height / 2 + 9, reach = height / 2 - 18;
  const y = (/** @type {number} */ torque) => middle - reach * Math.max(-1.1, Math.min(1.1, torque / limit));
  write(ctx, `torque in the last ${SPAN / RATE} s, N m`, left, 9, colors.ink);
  for (const torque of [-limit, 0, limit]) {
    write(ctx, format(torque), left - 5, y(torque), colors.ink, "right");
    ctx.fillStyle = `${colors.guide}70`;
    ctx.fillRect(left, Math.round(y(torque)), width - left, 1);
  }
  ctx.lineJoin = "bevel";
  INKS.forEach(([name, ink], i) => {
    const values = terms[name], last = values.length - 1, now = y(values[last] ?? 0), points = [[right, now]];
    for (let k = last - (last % STRIDE); k >= Math.max(0, last - SPAN); k -= STRIDE) {
      points.push([right - ((right - left) * (last - k)) / SPAN, y(values[k])]);
    }
    stroke(ctx, points, colors[ink], 1.5);
    write(ctx, name.toUpperCase(), right + 17 + 22 * i, 9, colors[ink], "center");
    ctx.fillRect(right + 8 + 22 * i, middle, 18, now - middle);
  });
}
