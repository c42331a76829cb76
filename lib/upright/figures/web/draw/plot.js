/**
 * Draws panels, one above another. The name of each y axis and the legend stand above it.
 * A logarithmic axis is a plain axis of the logarithm, so its limits are kept as logarithms too.
 *
 * @typedef {import("../types.js").Panel} Panel
 * @typedef {import("../types.js").Range} Range
 * @typedef {import("../types.js").Numbers} Numbers
 * @typedef {import("../types.js").Colors} Colors
 * @typedef {import("./marks.js").Filled} Filled
 * @typedef {import("./axes.js").Limits} Limits
 */

import { extent, fit, logTicks, scale, ticks, widened } from "./axes.js";
import { clearedContext, format, stroke, write } from "./canvas.js";
import { drawMark, swatch } from "./marks.js";

export const MARGIN = { left: 44, right: 12, head: 24, foot: 32 };

/** The height of a line of the legend. */
const LINE = 16;

/**
 * A panel's marks with their numbers looked up. One whose column is absent is left out.
 * @param {Panel} panel @param {import("../types.js").Columns} columns @returns {Filled[]}
 */
function filled(panel, columns) {
  /** @param {Numbers | string} data @param {import("../types.js").Axis} axis @returns {Numbers} */
  function numbers(data, axis) {
    const values = typeof data === "string" ? columns[data] : data;
    return axis.log && values ? Array.from(values, (v) => (v !== null && v > 0 ? Math.log10(v) : null)) : values;
  }
  const marks = panel.marks.map((mark) => ({ ...mark, x: numbers(mark.x, panel.x), y: numbers(mark.y, panel.y) }));
  return marks.filter(({ x, y }) => x && y);
}

/**
 * @param {Panel[]} panels @param {import("../types.js").Columns} columns @param {Limits[]} old
 * @returns {Limits[]}
 */
export function fitLimits(panels, columns, old) {
  return panels.map((panel, i) => {
    const marks = filled(panel, columns).filter((mark) => mark.type !== "Span" && mark.type !== "Text");
    /** @param {"x" | "y"} axis @returns {Range} */
    function range(axis) {
      const { limits, log } = panel[axis];
      if (limits) return log ? [Math.log10(limits[0]), Math.log10(limits[1])] : limits;
      return fit(extent(marks.map((mark) => mark[axis])), old[i]?.[axis]);
    }
    return { x: range("x"), y: range("y") };
  });
}

/**
 * @param {HTMLCanvasElement} canvas @param {Panel[]} panels
 * @param {import("../types.js").Columns} columns @param {Limits[]} limits @param {Colors} colors
 * @returns {Range[]} the top and the bottom of each panel's axes, px
 */
export function drawPlot(canvas, panels, columns, limits, colors) {
  const { ctx, width, height } = clearedContext(canvas);
  const left = MARGIN.left, right = width - MARGIN.right;
  const marks = panels.map((panel) => filled(panel, columns));
  const legends = panels.map((panel, i) => legendLines(ctx, marks[i], right, left + ctx.measureText(panel.y.label).width));
  const heads = legends.map((lines) => MARGIN.head + LINE * (lines.length - 1));
  const footed = panels.map((panel, i) => JSON.stringify(panel.x) !== JSON.stringify(panels[i + 1]?.x));
  const feet = footed.map((has) => (has ? MARGIN.foot : 4));
  const tall = (height - [...heads, ...feet].reduce((a, b) => a + b)) / panels.length;
  let top = 0;
  return panels.map((panel, i) => {
    write(ctx, panel.y.label, left, top + MARGIN.head - 10, colors.ink);
    legends[i].forEach((line, j) => drawLegend(ctx, line, right, top + MARGIN.head - 10 + j * LINE, colors));
    top += heads[i];
    const bottom = top + tall, range = panel.equal ? widened(limits[i], right - left, tall) : limits[i];
    const to = { x: scale(range.x, left, right), y: scale(range.y, bottom, top) };
    let below = Infinity;
    for (const [at, text] of labelled(range.y, tall / 20, panel.y.log)) {
      const y = to.y(at);
      stroke(ctx, [[left, y], [right, y]], colors.guide, 1, text === "0" ? 0.5 : 0.18);
      if (below - y >= 12) write(ctx, text, left - 5, (below = y), colors.ink, "right");
    }
    for (const [at, text] of labelled(range.x, (right - left) / 44, panel.x.log)) {
      const x = to.x(at), inside = Math.min(x, width - ctx.measureText(text).width / 2);
      stroke(ctx, [[x, top], [x, bottom]], colors.guide, 1, text === "0" && range.x[0] < 0 ? 0.5 : 0.18);
      if (footed[i]) write(ctx, text, inside, bottom + 11, colors.ink, "center");
    }
    if (footed[i]) write(ctx, panel.x.label, (left + right) / 2, bottom + 25, colors.ink, "center");

    ctx.save();
    ctx.beginPath();
    ctx.rect(left, top - 1, right - left, tall + 2);
    ctx.clip();
    for (const mark of marks[i]) drawMark(ctx, mark, to, colors[mark.color]);
    ctx.restore();
    top = bottom + feet[i];
    return [bottom - tall, bottom];
  });
}

/** @param {Range} range @param {number} count @param {boolean} [log] @returns {[number, string][]} */
function labelled(range, count, log) {
  return (log ? logTicks : ticks)(range, count).map((at) => [at, format(log ? 10 ** at : at, 6)]);
}

/** @param {CanvasRenderingContext2D} ctx @param {Filled[]} marks */
const legendWidth = (ctx, marks) => marks.reduce((sum, { label = "" }) => sum + ctx.measureText(label).width + 30, 0);

/**
 * The legend, beside the y axis's name if it fits there, and otherwise in lines below it.
 * @param {CanvasRenderingContext2D} ctx @param {Filled[]} marks @param {number} right @param {number} taken
 */
function legendLines(ctx, marks, right, taken) {
  const listed = marks.filter((mark) => mark.label);
  if (!listed.length || legendWidth(ctx, listed) <= right - taken) return [listed];
  /** @type {Filled[][]} */
  const lines = [[], []];
  for (const mark of listed) {
    const last = lines[lines.length - 1];
    if (last.length && legendWidth(ctx, [...last, mark]) > right) lines.push([mark]);
    else last.push(mark);
  }
  return lines;
}

/**
 * @param {CanvasRenderingContext2D} ctx @param {Filled[]} marks
 * @param {number} right @param {number} y @param {Colors} colors
 */
function drawLegend(ctx, marks, right, y, colors) {
  let left = right - legendWidth(ctx, marks) + 10;
  for (const mark of marks) {
    drawMark(ctx, swatch(mark, left, y), { x: Number, y: Number }, colors[mark.color]);
    write(ctx, mark.label ?? "", left + 20, y, colors.ink);
    left += legendWidth(ctx, [mark]);
  }
}
