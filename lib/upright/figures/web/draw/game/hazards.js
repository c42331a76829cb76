/**
 * Gusts and birds. Each comes into view at the same time before it strikes, on a screen of any width.
 *
 * @typedef {import("./stage.js").Stage} Stage
 * @typedef {import("../../physics/storm.js").Hazard} Hazard
 */

import { RATE } from "../../physics/clock.js";
import { uniform } from "../../physics/kicks.js";
import { fill, stroke } from "../canvas.js";
import { discs } from "./land.js";

/** s. */
export const WARNING = 1.5;

/** @param {Stage} stage @param {Hazard} gust */
export function drawGust({ ctx, width, hinge, tall, time, colors }, { start, ticks, strength }) {
  const side = Math.sign(strength), speed = width / 2 / WARNING, span = (speed * ticks) / RATE;
  const front = hinge[0] + side * speed * (time - start / RATE);
  const count = Math.min(9, 3 + Math.round(2 * Math.abs(strength))), curl = 0.045 * tall;
  ctx.strokeStyle = colors.disturbance;
  ctx.lineWidth = 2.5;
  for (let i = 0; i < count; i++) {
    const row = (i + 0.5) / count, y = hinge[1] - tall * (0.2 + 0.8 * row) + 3 * Math.sin(5 * time + 2 * i);
    const x = front - side * (curl + span * (i % 2 ? 0.3 : 0.35 * Math.abs(row - 0.5)));
    ctx.beginPath();
    ctx.moveTo(x - side * span * (0.4 + 0.25 * uniform(start, i)), y);
    ctx.arc(x, y - curl, curl, Math.PI / 2, Math.PI / 2 - side * 4.6, side > 0);
    ctx.stroke();
  }
}

/** @param {Stage} stage @param {Hazard} bird @param {number} lean  of the pillar, now or when it was struck */
export function drawBird({ ctx, width, hinge, tall, thick, unit, time, colors }, { start, strength }, lean) {
  const since = time - start / RATE, side = Math.sign(strength);
  if (since < -WARNING || since > 1.5) return;
  const size = unit * 0.038 * Math.abs(strength) ** 0.4;
  const aim = hinge[0] + 0.72 * tall * Math.sin(lean) - side * (thick / 2 + 1.5 * size);
  const level = hinge[1] - 0.72 * tall * Math.cos(lean);
  let x, y, turn;
  if (since < 0) {
    const far = -since / WARNING;
    x = aim * (1 - far) + (hinge[0] - side * (width / 2 + size)) * far;
    y = level - 0.2 * tall * far * far + 0.3 * size * Math.sin(14 * since);
    turn = 0.2 * far;
  } else {
    // It tumbles back, recovers, and climbs away.
    x = aim - side * unit * 0.55 * since;
    y = level + unit * (0.5 * since - 0.75 * since ** 3);
    turn = -Math.min(since / 0.6, 1) * 2 * Math.PI;
    const feathers = [0, 1, 2, 3, 4, 5].map((i) => {
      const reach = 0.16 * unit * Math.sqrt(since), angle = i + 6 * uniform(start, 0);
      return [aim + side * size + reach * Math.cos(angle), level + reach * Math.sin(angle) + 40 * since * since, 2.5];
    });
    discs(ctx, feathers, colors.disturbance, Math.max(0, 1 - since));
  }
  ctx.save();
  ctx.translate(x, y);
  ctx.scale(side * size * (since > 0.6 ? -1 : 1), size);
  ctx.rotate(turn);
  const alpha = Math.min(1, 3 * (1.5 - since)), flap = Math.sin(22 * time);
  fill(ctx, [[1.1, -0.45], [1.75, -0.2], [1.1, 0]], "#f2b134", alpha);
  fill(ctx, [[-0.4, -0.3], [-1.7, -0.55], [-1.45, 0], [-1.6, 0.3], [-0.4, 0.45]], colors.disturbance, alpha);
  discs(ctx, [[0, 0.05, 0.7], [0.75, -0.25, 0.48]], colors.disturbance, alpha);
  fill(ctx, [[0.45, -0.05], [-0.1, -1.1 * flap - 0.2], [-0.9, -1.5 * flap - 0.2], [-0.5, 0.1]], "#7d2f63", alpha);
  discs(ctx, [[0.88, -0.35, 0.17]], "#ffffff", alpha);
  stroke(ctx, [[0.91, -0.35], [0.93, -0.35]], "#24292f", 0.17, alpha);
  ctx.restore();
}
