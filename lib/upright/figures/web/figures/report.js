/** The rod lab's status line, and its table of gains and poles. */

import { extent } from "../draw/axes.js";
import { format } from "../draw/canvas.js";
import { element, say } from "../ui/dom.js";

/** @typedef {ReturnType<typeof import("../physics/gains.js").design>} Design */

/**
 * @param {import("../physics/run.js").Run} run @param {Design} design
 * @param {boolean} slowed  whether the computing has fallen behind the clock
 */
export function statusText(run, design, slowed) {
  const sentences = [];
  if (!design) {
    sentences.push(
      "Without gravity no controller exists: a push only turns the rod about a point two thirds of the way up, " +
        "and it takes gravity to move that point.",
    );
  }
  if (run.fellAt !== null) {
    sentences.push(`The rod ${design ? "falls" : "is level"} at ${run.fellAt.toFixed(2)} s.`);
  } else if (!run.done) {
    const reason = run.delay || !design ? "" : `: its fastest pole is at ${format(design.poles[0][0], 2)} per second`;
    sentences.push(slowed ? `Slowed down. This loop is too stiff to follow in real time${reason}.` : "Computing.");
  } else if (design) {
    const [tilt, force] = [run.table.tilt, run.table.force].map((values) => format(extent([values])[1]));
    sentences.push(`The rod stays up. Its largest tilt is ${tilt}°, and the largest control ${force} N.`);
  }
  if (design && run.liftedAt !== null) {
    sentences.push(`A base that only rested on the floor would lift off at ${run.liftedAt.toFixed(2)} s.`);
  }
  return sentences.join(" ");
}

/** The gain matrix and the poles, with a function that shows those of a design. */
export function gainsPanel() {
  const names = ["K", "x", "x′", "y", "y′", "α", "α′", "β", "β′"];
  const [fx, fy] = [0, 1].map(() => names.slice(1).map(() => element("td", {}, "0")));
  const table = element(
    "table",
    { "aria-label": "The gains K" },
    element("tr", {}, ...names.map((name) => element("th", { scope: "col" }, name))),
    element("tr", {}, element("th", { scope: "row" }, "fx"), ...fx),
    element("tr", {}, element("th", { scope: "row" }, "fy"), ...fy),
  );
  const lead = element("span"), poles = element("b");
  const panel = element(
    "div",
    { class: "upright-numbers", tabindex: 0, role: "group", "aria-label": "gains and poles" },
    table,
    element("p", {}, lead, poles),
  );

  /** @param {Design} design */
  function showDesign(design) {
    table.style.display = design ? "" : "none";
    design?.k.forEach((gain, i) => {
      const column = [0, 1, 4, 5][i];
      for (const cell of [fx[column], fy[column + 2]]) say(cell, format(gain));
    });
    const upper = design?.poles.filter(([, im]) => im >= 0) ?? [];
    say(lead, design ? "Poles of each axis, per second, without limit or delay: " : "No gains and no closed-loop poles.");
    say(poles, upper.map(([re, im]) => format(re) + (im ? `\u00a0±\u00a0${format(im)}i` : "")).join(", "));
  }
  return { panel, showDesign };
}
