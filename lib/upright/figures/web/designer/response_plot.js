/**
 * The response in time, of the linear model and of the full plant. Or the linear loop's unit step,
 * from which the overshoot and the settling time are read.
 *
 * @typedef {import("../types.js").Range} Range
 * @typedef {import("./frame.js").Sheet} Sheet
 * @typedef {import("./types.js").Shown} Shown
 */

import { SETTLED, valueAt } from "../control/step.js";
import { extent } from "../draw/axes.js";
import { format, write } from "../draw/canvas.js";
import { boxes, Frame } from "./frame.js";

/** @param {{name: string, unit: string}} signal */
const labelOf = ({ name, unit }) => (unit ? `${name}, ${unit}` : name);

/** With a little room at each end. @param {Range} range @returns {Range} */
function padded([low, high]) {
  const span = high - low || Math.abs(high) || 1;
  return [low - span / 12, high + span / 12];
}

export class ResponsePlot {
  name = "Response";
  alt = "The output and the control against time, for the linear model and for the full plant.";
  option = { name: "unit step", on: false };
  /** @type {Record<"y" | "u", Range>} */
  limits = { y: [-1, 1], u: [-1, 1] };

  /** @param {Shown} shown */
  fit({ responses, problem }) {
    if (!responses) return;
    const traces = responses.runs.map((run) => responses.traces(run)), { stable, unstable } = responses.analysis;
    const rangeOf = (/** @type {"y" | "u"} */ name, /** @type {number[]} */ also) => {
      const whole = extent([[0], also, ...traces.map((trace) => trace[name])]);
      if (stable || !unstable) return whole;
      // What runs away is followed only until it is several times its early size.
      const early = extent([also, ...traces.map((trace) => trace[name].filter((_, i) => trace.time[i] <= responses.duration / 10))]);
      const most = 4 * Math.max(-early[0], early[1]) || Infinity;
      return /** @type {Range} */ ([Math.max(whole[0], -most), Math.min(whole[1], most)]);
    };
    const [low, high] = rangeOf("u", []), [floor, ceiling] = problem.input.bounds, most = Math.max(-low, high);
    // A limit is shown if the control comes anywhere near it, and what the linear model asks is cut off far beyond it.
    const beside = (/** @type {number} */ end, /** @type {number | null} */ bound) =>
      !bound || Math.abs(bound) > 4 * most ? end : bound * Math.min(Math.max(end / bound, 1), 2);
    this.limits = { y: padded(rangeOf("y", responses.target().y)), u: padded([beside(low, floor), beside(high, ceiling)]) };
  }

  /** @param {Sheet} sheet @param {Shown} shown */
  draw(sheet, shown) {
    if (this.option.on) drawStep(sheet, shown);
    else if (shown.responses) this.drawRuns(sheet, shown.responses);
    return [];
  }

  /** @param {Sheet} sheet @param {import("./responses.js").Responses} responses */
  drawRuns(sheet, responses) {
    const { problem, duration, full } = responses, [upper, lower] = boxes(sheet, 0.58, 0.42), target = responses.target();
    const output = new Frame(sheet, upper, [0, duration], this.limits.y), input = new Frame(sheet, lower, [0, duration], this.limits.u);
    const color = problem.output.unit === "°" ? "angle" : "position";
    output.grid();
    input.grid({ xName: "time, s" });
    if (problem.conditions.target) output.draw({ x: target.time, y: target.y, color: "guide", style: "dotted" });
    const bounds = problem.input.bounds.filter((bound) => bound !== null);
    input.draw({ type: "Rule", x: [], y: bounds, color: "ink", style: "dotted" });
    for (const run of responses.runs) {
      const { time, y, u } = responses.traces(run), style = full && run !== full ? "dashed" : "solid";
      // An unstable linear model would stripe the whole panel, so it is drawn only until it leaves.
      const leaves = run !== full && responses.analysis.unstable ? y.findIndex((value) => !output.holds(0, value)) : -1;
      const x = leaves < 0 ? time : time.subarray(0, leaves + 1);
      output.draw({ x, y, color, style, pale: style === "dashed" });
      input.draw({ x, y: u, color: "force", style, pale: style === "dashed" });
    }
    output.heading("left", [labelOf(problem.output), "ink"]);
    input.heading("left", [labelOf(problem.input), "ink"]);
    if (full) output.heading("right", ["╌ linear", color], [problem.model ? "━ full" : "━ limited", color]);
    const limit = bounds.length > 1 && bounds[0] === -bounds[1] ? `±${format(bounds[1])}` : bounds.map((bound) => format(bound)).join(" to ");
    if (limit) input.heading("right", [`┈ limit ${limit}`, "ink"]);
    const said = responses.done ? responses.trouble : "computing…";
    if (said) output.label(said, upper.right, upper.bottom, "ink", "right");
  }
}

/** @param {Sheet} sheet @param {Shown} shown */
function drawStep(sheet, { analysis: { L, step, stepInfo } }) {
  if (!step || !stepInfo) {
    const why = step ? "The step response returns to zero." : "The step response does not settle.";
    return write(sheet.ctx, why, sheet.width / 2, sheet.height / 2, sheet.colors.ink, "center");
  }
  const { final } = step, { overshoot, peakTime, settlingTime } = stepInfo, [box] = boxes(sheet, 1);
  const x = Array.from({ length: 601 }, (_, i) => (i * settlingTime) / 400), y = x.map((t) => (t < L.delay ? 0 : valueAt(step, t)));
  const frame = new Frame(sheet, box, [0, 1.5 * settlingTime], padded(extent([y, [0, 1]]))), top = final * (1 + overshoot / 100);
  frame.grid({ xName: "time, s" });
  frame.draw(
    { type: "Span", x: [null, null], y: [final * (1 - SETTLED), final * (1 + SETTLED)], color: "guide" },
    { type: "Rule", x: [settlingTime], y: [1], color: "guide", style: "dotted" },
    { x, y, color: "position" },
  );
  frame.heading("left", ["linear loop, unit step of the target", "ink"]);
  frame.label(`settles at ${format(settlingTime)} s`, frame.to.x(settlingTime), frame.to.y(final / 3), "ink", "center");
  if (!overshoot || !frame.holds(peakTime, top)) return;
  frame.draw({ type: "Points", marker: "dot", x: [peakTime], y: [top], color: "ink", size: 6 });
  frame.label(`overshoot ${format(overshoot)}%`, frame.to.x(peakTime) + 7, frame.to.y(top) - 7, "ink");
}
