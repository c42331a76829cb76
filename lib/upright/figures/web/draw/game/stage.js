/**
 * Draws one frame of the game.
 *
 * @typedef {object} Moment
 * @property {number} time  of the round, s. It runs on for a moment after the fall
 * @property {number} lean  between the last two ticks
 * @property {number} breeze  the crosswind and the gust, N m
 * @property {number} drift  how far they have blown the clouds, px
 * @property {boolean} dark
 * @property {boolean} reducedMotion  the reader's prefers-reduced-motion setting
 * @property {import("../../types.js").Colors} colors
 *
 * @typedef {Moment & {ctx: CanvasRenderingContext2D, width: number, height: number, ground: number,
 *   hinge: number[], unit: number, tall: number, thick: number}} Stage  with its lengths in px
 */

import { RATE } from "../../physics/clock.js";
import { toppling } from "../../physics/pillar.js";
import { hazards } from "../../physics/storm.js";
import { clearedContext } from "../canvas.js";
import { drawColumn, drawDial } from "./column.js";
import { drawBird, drawGust, WARNING } from "./hazards.js";
import { discs, drawBackdrop, drawWind } from "./land.js";

/**
 * @param {HTMLCanvasElement} canvas @param {HTMLCanvasElement} backdrop  which lies behind it
 * @param {import("../../physics/round.js").Round} round @param {Moment} moment
 */
export function drawStage(canvas, backdrop, round, moment) {
  const { ctx, width, height } = clearedContext(canvas), { pillar, ticks, fell } = round, { time } = moment;
  // The three pillars differ fourfold in length. Their pictures differ less, so that each is easy to see.
  const unit = Math.min(0.74 * height, height - 85, 0.62 * width), ground = height - 26;
  const tall = unit * (pillar.length / 12) ** 0.25, thick = 0.075 * unit * (pillar.mass / pillar.length) ** 0.3;
  const stage = { ...moment, ctx, width, height, ground, hinge: [width / 2, ground - 20], unit, tall, thick };
  const since = fell ? time - ticks / RATE : 0, limit = Math.asin(round.limit / toppling(pillar));
  const bounce = moment.reducedMotion ? 0 : 0.12 * Math.abs(Math.sin(9 * since)) * Math.max(0, 1 - since) ** 3;
  const lean = fell ? Math.sign(moment.lean) * (Math.PI / 2 - bounce) : moment.lean;
  ctx.lineCap = "round";

  drawBackdrop(backdrop, stage);
  drawWind(stage);
  drawDial(stage, lean, limit);
  const near = fell ? [] : hazards(round.seed, ticks);
  const next = near.find(({ start }) => start > ticks && start - ticks < WARNING * RATE);
  const gaze = next ? -Math.sign(next.strength) : Math.tanh(4 * lean);
  const face = { worry: Math.min(1, Math.abs(lean) / (0.7 * limit)), gaze, out: fell };
  drawColumn(stage, lean, face, fell ? 0 : (round.torque.at(-1) ?? 0) / round.limit);
  for (const hazard of near) {
    if (hazard.bird) drawBird(stage, hazard, round.theta[hazard.start] ?? lean);
    else drawGust(stage, hazard);
  }
  if (fell && since < 1) {
    const puffs = [0.3, 0.45, 0.6, 0.75, 0.9, 1].map((part, i) => {
      const grown = Math.sqrt(since) * part * unit;
      return [width / 2 + Math.sign(lean) * part * tall, ground - (i % 2 ? 0.14 : 0.06) * grown, 2 + 0.1 * grown];
    });
    discs(ctx, puffs, "#e8dcc8", 0.8 * (1 - since));
  }
}
