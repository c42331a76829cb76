/**
 * The game's pillar, with its dial, its motor and its face.
 *
 * @typedef {import("./stage.js").Stage} Stage
 */

import { fill, stroke } from "../canvas.js";
import { arc, arrow } from "../flat.js";
import { discs } from "./land.js";

const STONE = "#fff6e6", SHADE = "#ecd3b0", LINE = "#5b4636";

/** The leans that the motor can lift it from, and those that it cannot.
 * @param {Stage} stage @param {number} lean @param {number} limit */
export function drawDial({ ctx, hinge, tall, colors }, lean, limit) {
  const radius = tall + 14;
  stroke(ctx, arc(hinge, radius, -limit, limit), colors.ink, 1.5, 0.3);
  stroke(ctx, [[hinge[0], hinge[1] - radius - 6], [hinge[0], hinge[1] - radius + 6]], colors.ink, 2, 0.55);
  for (const side of [-1, 1]) {
    const near = Math.max(0, Math.min(1, (side * lean) / limit));
    stroke(ctx, arc(hinge, radius, side * limit, side * 1.15), colors.angle, 4 + 3 * near, 0.45 + 0.55 * near);
  }
}

/**
 * @param {Stage} stage @param {number} lean
 * @param {{worry: number, gaze: number, out: boolean}} face  from 0 to 1; from −1 to 1; whether it has fallen
 * @param {number} push  the motor's torque, as a share of the most
 */
export function drawColumn({ ctx, hinge, ground, tall, thick, time, colors }, lean, { worry, gaze, out }, push) {
  const [x, y] = hinge, half = thick / 2, head = Math.max(1.6 * half, 17), neck = -tall + 1.7 * head;
  stroke(ctx, [[x, ground + 6], [x + tall * Math.sin(lean), ground + 6]], "#000000", 7, 0.16);
  /** @param {number[][]} corners @param {string} color */
  const block = (corners, color) => {
    fill(ctx, corners, color);
    stroke(ctx, [...corners, corners[0]], LINE, 1.5);
  };
  block([[x - 40, ground + 3], [x - 14, y - 4], [x + 14, y - 4], [x + 40, ground + 3]], "#b9b4ad");

  ctx.save();
  ctx.translate(x, y);
  ctx.rotate(lean);
  block([[-half, 0], [-0.85 * half, neck], [0.85 * half, neck], [half, 0]], STONE);
  for (const flute of [-0.5, 0, 0.5]) stroke(ctx, [[flute * half, -16], [0.85 * flute * half, neck + 12]], SHADE, half / 4.5);
  /** @param {number} wide @param {number} top @param {number} high @param {string} color */
  const slab = (wide, top, high, color) => {
    ctx.beginPath();
    ctx.roundRect(-wide, top, 2 * wide, high, Math.min(7, high / 2));
    Object.assign(ctx, { fillStyle: color, strokeStyle: LINE, lineWidth: 1.5 });
    ctx.fill();
    ctx.stroke();
  };
  slab(head, -tall + 3, 1.7 * head - 3, STONE);
  slab(1.2 * head, -tall, 7, colors.angle);
  slab(1.25 * half, neck - 1, 6, colors.angle);

  ctx.translate(0, -tall + 0.85 * head);
  ctx.scale(head, head);
  for (const eye of [-0.42, 0.42]) {
    if (out) {
      for (const s of [-0.15, 0.15]) stroke(ctx, [[eye - 0.15, -s], [eye + 0.15, s]], LINE, 0.09);
    } else if (worry < 0.3 && time % 3.7 > 3.58) {
      stroke(ctx, [[eye - 0.17, 0], [eye + 0.17, 0]], LINE, 0.09);
    } else {
      discs(ctx, [[eye, 0, 0.26 + 0.07 * worry]], LINE);
      discs(ctx, [[eye, 0, 0.21 + 0.07 * worry]], "#ffffff");
      discs(ctx, [[eye + 0.1 * gaze, 0, 0.13 - 0.03 * worry]], "#24292f");
    }
  }
  const smile = 0.16 - 0.4 * worry;
  if (worry > 0.7 && !out) discs(ctx, [[0, 0.55, 0.17]], LINE);
  else stroke(ctx, [-1, -0.5, 0, 0.5, 1].map((a) => [0.26 * a, 0.5 + smile * (0.6 - a * a)]), LINE, 0.09);
  ctx.restore();

  discs(ctx, [[x, y, Math.max(11, half + 2)]], LINE);
  discs(ctx, [[x, y, Math.max(11, half + 2) - 1.5]], Math.abs(push) > 0.5 ? colors.force : colors.position);
  discs(ctx, [[x, y, 3.5]], STONE);
  if (Math.abs(push) > 0.05) arrow(ctx, arc(hinge, 0.3 * tall + 8, lean - 0.35 * push, lean + 0.6 * push), colors.force, 6);
}
