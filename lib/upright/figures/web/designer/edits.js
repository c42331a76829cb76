/**
 * Changes to a compensator. What is changed is rounded, so that the text stays short and is exactly the design.
 *
 * @typedef {import("../control/transfer.js").Transfer} Transfer
 * @typedef {import("../control/polynomial.js").Root} Root
 * @typedef {import("./types.js").Part} Part
 * @typedef {{C: Transfer, selected: Part, note?: string}} Edit
 */

import { logGain } from "../control/frequency.js";
import { quadraticRoots, size } from "../control/polynomial.js";
import { relativeDegree } from "../control/transfer.js";

/** @type {Part} */
export const GAIN = { kind: "gain" };

/** @param {number} value */
const rounded = (value) => Number(value.toPrecision(3));

/** @param {Part} a @param {Part} b */
export const isSame = (a, b) => a.kind === b.kind && a.index === b.index;

/** @param {Transfer} C @returns {Part[]} */
export function partsOf(C) {
  const kinds = /** @type {const} */ (["zeros", "poles"]);
  return [GAIN, ...kinds.flatMap((kind) => C[kind].map((_, index) => ({ kind, index })))];
}

/** A pair is rounded in its polynomial, and stays a pair. @param {Root} root @returns {Root} */
function roundedRoot([a, b]) {
  if (!b) return [rounded(a) + 0, 0];
  const c = rounded(a * a + b * b), most = 1.98 * Math.sqrt(c);
  return quadraticRoots(rounded(Math.min(Math.max(-2 * a, -most), most)), c)[0];
}

/** @param {Transfer} C @param {number} gain @returns {Transfer} */
export const withGain = (C, gain) => ({ ...C, gain: rounded(gain) });

/** @param {Transfer} C @param {Part} part @param {Root} root @returns {Transfer} */
export function withRoot(C, { kind, index }, root) {
  return kind === "gain" ? C : { ...C, [kind]: C[kind].with(index, roundedRoot(root)) };
}

/** The size of the gain, or how far a root is from the origin. @param {Transfer} C @param {Part} part */
export const sizeOf = (C, { kind, index }) => (kind === "gain" ? Math.abs(C.gain) : size(C[kind][index]));

/** A root at the origin leaves it to the left. @param {Transfer} C @param {Part} part @param {number} wanted */
export function withSize(C, part, wanted) {
  if (part.kind === "gain") return withGain(C, Math.sign(C.gain) * wanted);
  const root = C[part.kind][part.index];
  return withRoot(C, part, size(root) ? root.map((each) => (each * wanted) / size(root)) : [-wanted, 0]);
}

/** @param {Root} pair */
export const dampingOf = (pair) => -pair[0] / size(pair);

/** @param {Transfer} C @param {Part} part  a pair @param {number} ratio */
export function withDamping(C, part, ratio) {
  const frequency = sizeOf(C, part), zeta = Math.min(Math.max(ratio, -0.99), 0.99);
  return withRoot(C, part, [-zeta * frequency, frequency * Math.sqrt(1 - zeta * zeta)]);
}

/** The gain with its other sign, or a root in the other half-plane. @param {Transfer} C @param {Part} part @returns {Transfer} */
export function flipped(C, { kind, index }) {
  if (kind === "gain") return { ...C, gain: -C.gain };
  const [a, b] = C[kind][index];
  return { ...C, [kind]: C[kind].with(index, [0 - a, b]) };
}

/** With the gain that makes it as large at a frequency as the old one was. @param {Transfer} C @param {Transfer} old @param {number} omega */
const matched = (C, old, omega) => withGain(C, C.gain * Math.exp(logGain(old, omega) - logGain(C, omega)));

/** What can be added, and where it goes, in multiples of the crossover frequency.
 * @type {Record<string, ["zeros" | "poles", Root]>} */
export const ADDITIONS = {
  pole: ["poles", [-5, 0]],
  zero: ["zeros", [-0.4, 0]],
  integrator: ["poles", [0, 0]],
  "pole pair": ["poles", [-3.5, 3.5]],
  "zero pair": ["zeros", [-0.35, 0.35]],
};

/** @param {Transfer} C @param {string} name  of one of the ADDITIONS @param {number} omega  the crossover frequency @returns {Edit} */
export function added(C, name, omega) {
  const [kind, place] = ADDITIONS[name], scaled = (/** @type {Root} */ root) => roundedRoot(root.map((each) => each * omega));
  const longer = { ...C, [kind]: [...C[kind], scaled(place)] }, lacking = -relativeDegree(longer);
  if (lacking > 0) longer.poles = [...C.poles, scaled(ADDITIONS[lacking > 1 ? "pole pair" : "pole"][1])];
  const note = lacking > 0 ? `A fast ${lacking > 1 ? "pair of poles" : "pole"} came with it, to keep C(s) proper.` : "";
  return { C: matched(longer, C, omega), selected: { kind, index: C[kind].length }, note };
}

/** @param {Transfer} C @param {Part} part @param {number} omega  the crossover frequency @returns {Edit} */
export function removed(C, part, omega) {
  if (part.kind === "gain") return { C, selected: part };
  const shorter = { ...C, [part.kind]: C[part.kind].toSpliced(part.index, 1) };
  if (relativeDegree(shorter) < 0) return { C, selected: part, note: "Remove a zero first, or C(s) would be improper." };
  return { C: matched(shorter, C, omega), selected: GAIN };
}
