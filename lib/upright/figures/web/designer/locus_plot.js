/**
 * The root locus, on equal scales. The compensator's poles and zeros can be dragged, and so can the
 * closed-loop poles, which sets the gain.
 *
 * @typedef {import("./types.js").Handle} Handle
 * @typedef {import("../types.js").Range} Range
 */

import { rootLocus } from "../control/locus.js";
import { size, withConjugates } from "../control/polynomial.js";
import { closedLoopPoles, withPade } from "../control/transfer.js";
import { format } from "../draw/canvas.js";
import { GAIN, partsOf, withGain, withRoot } from "./edits.js";
import { boxes, equalScales, Frame, rootMarks, through } from "./frame.js";

/** The order of the approximation that stands for a delay. */
const PADE_ORDER = 4;

/** A root that is more than so many times the crossover frequency is left out of the first view. */
const REACH = 6;

/** A root that is dragged this near to the imaginary axis lands on it, px. */
const SNAP = 2;

export class LocusPlot {
  name = "Root locus";
  alt = "The root locus, with the poles and zeros of the plant and the compensator, and the closed-loop poles.";
  zoom = 1;
  /** @type {[Range, Range]} */
  window = [[-1, 1], [-1, 1]];
  /** @type {Record<string, () => void>} */
  actions = { "Zoom in": () => (this.zoom = Math.max(this.zoom / 2, 1e-6)), "Zoom out": () => (this.zoom = Math.min(this.zoom * 2, 1e6)) };

  /** @param {import("./types.js").Shown} shown */
  fit({ analysis: { P, L, poles, frequency } }) {
    const [slowest = 0] = P.poles.map(size).filter(Boolean).sort((a, b) => a - b);
    const reach = Math.max(REACH * frequency, slowest, ...P.poles.filter(([real]) => real > 0).map(size));
    const near = [...L.poles, ...L.zeros, ...poles.filter((pole) => size(pole) * L.delay < 3)].filter((root) => size(root) <= reach);
    const far = Math.max(...near.map(size), 0) || frequency, reals = near.map(([real]) => real);
    const high = 1.2 * Math.max(far / 4, ...near.map(([, imaginary]) => imaginary));
    this.window = [[Math.min(...reals, -far / 2) - far / 8, Math.max(...reals, far / 8) + far / 8], [-high, high]];
  }

  /** @param {import("./frame.js").Sheet} sheet @param {import("./types.js").Shown} shown @returns {Handle[]} */
  draw(sheet, { analysis, problem }) {
    const { P, C, L } = analysis, [box] = boxes(sheet, 1);
    const [across, up] = this.window.map(([low, high]) => /** @type {Range} */ ([low * this.zoom, high * this.zoom]));
    const frame = new Frame(sheet, box, ...equalScales(box, across, up)), { to, from } = frame;
    const radius = Math.hypot(Math.max(-frame.x[0], frame.x[1]), frame.y[1]);
    const rational = withPade(L, PADE_ORDER), locus = rootLocus(rational, radius);
    const closed = withConjugates(L.delay ? closedLoopPoles(rational) : analysis.poles);

    frame.grid({ xName: L.delay ? "real part, 1/s (delay by Padé)" : "real part, 1/s" });
    frame.draw({ type: "Region", ...through(forbidden(problem.specification, 2 * radius)), color: "guide" });
    for (const branch of locus.branches) {
      frame.draw({ ...through(branch), color: "position" });
      frame.arrows(branch, "position", 170);
    }
    for (const kind of /** @type {const} */ (["poles", "zeros"])) {
      frame.draw(rootMarks(kind, withConjugates(rational[kind].slice(L[kind].length)), "guide", 7));
      frame.draw(rootMarks(kind, withConjugates(P[kind]), "ink"), rootMarks(kind, withConjugates(C[kind]), "angle", 10));
    }
    frame.draw({ type: "Points", marker: "dot", ...through(closed), color: "force", size: 8 });
    const unseen = [...L.poles, ...L.zeros].filter(([a, b]) => !frame.holds(a, b));
    const hidden = closed.find(([a, b]) => a > 0 && !frame.holds(a, b));
    if (hidden) frame.label(`unstable pole out of view, at Re ${format(hidden[0])}`, box.right, box.bottom, "angle", "right");
    else if (unseen.length) frame.label(`${unseen.length} more out of view`, box.left, box.bottom, "guide");
    frame.heading("left", ["×○ plant", "ink"], ["×○ C(s)", "angle"], ["● closed loop", "force"]);

    /** @type {Handle[]} */
    const handles = [];
    for (const part of partsOf(C)) {
      if (part.kind === "gain") continue;
      for (const [a, b] of withConjugates([C[part.kind][part.index]]).filter(([a, b]) => frame.holds(a, b))) {
        /** @type {Handle["dragged"]} */
        const dragged = (x, y) => withRoot(C, part, [Math.abs(x - to.x(0)) < SNAP ? 0 : from.x(x), b && Math.max(Math.abs(from.y(y)), radius / 200)]);
        handles.push({ x: to.x(a), y: to.y(b), part, dragged });
      }
    }
    for (const pole of closed.filter(([a, b]) => frame.holds(a, b))) {
      handles.push({ x: to.x(pole[0]), y: to.y(pole[1]), part: GAIN, dragged: (x, y) => withGain(C, C.gain * gainToward(locus, pole, [from.x(x), from.y(y)])) });
    }
    return handles;
  }
}

/** The outline of where no closed-loop pole may be. @param {Record<string, any> | null} specification @param {number} far */
function forbidden(specification, far) {
  const decay = specification?.decay_rate ?? 0, angle = Math.acos(specification?.damping_ratio ?? 0);
  const corner = [-decay, decay ? Math.min(decay * Math.tan(angle), far) : 0];
  const upper = [corner, [Math.min(-decay, -far * Math.cos(angle)), Math.max(corner[1], far * Math.sin(angle))], [-far, far], [far, far]];
  return [...upper, ...upper.map(([x, y]) => [x, -y]).reverse()];
}

/** The gain at the point nearest to `wanted`, on the branch that a closed-loop pole is on or on its mirror image.
 * @param {import("../control/locus.js").Locus} locus @param {number[]} pole @param {number[]} wanted */
function gainToward({ gains, branches }, pole, wanted) {
  /** @param {number[][]} branch @param {number[]} point */
  function nearest(branch, [x, y]) {
    let best = { branch, distance: Infinity, gain: 1 };
    for (let i = 2; i < branch.length; i++) {
      const x0 = branch[i - 1][0], y0 = Math.abs(branch[i - 1][1]), dx = branch[i][0] - x0, dy = Math.abs(branch[i][1]) - y0;
      const part = Math.min(Math.max(((x - x0) * dx + (Math.abs(y) - y0) * dy) / (dx * dx + dy * dy), 0), 1);
      const distance = Math.hypot(x0 + part * dx - x, y0 + part * dy - Math.abs(y));
      if (distance < best.distance) best = { branch, distance, gain: gains[i - 1] + part * (gains[i] - gains[i - 1]) };
    }
    return best;
  }
  const { branch } = branches.map((each) => nearest(each, pole)).reduce((a, b) => (b.distance < a.distance ? b : a));
  // A branch comes to rest at its ends, where a pixel would stand for any gain at all.
  return Math.min(Math.max(nearest(branch, wanted).gain, 1e-2), 1e2);
}
