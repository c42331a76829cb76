/**
 * Transfer functions, kept in factors so that nothing is ever cancelled.
 *
 * @typedef {import("./polynomial.js").Root} Root
 *
 * @typedef {object} Transfer  gain × Π(s − zero) / Π(s − pole) × exp(−delay × s)
 * @property {number} gain
 * @property {Root[]} zeros
 * @property {Root[]} poles
 * @property {number} delay
 */

import { add, degree, fromRoots, rootsOf, size } from "./polynomial.js";

/** @param {number} gain @returns {Transfer} */
export const constant = (gain) => ({ gain, zeros: [], poles: [], delay: 0 });

/** @param {Transfer} G */
export const relativeDegree = (G) => degree(G.poles) - degree(G.zeros);

/** @param {Transfer} G @returns {Transfer} */
export const inverse = (G) => ({ gain: 1 / G.gain, zeros: G.poles, poles: G.zeros, delay: -G.delay });

/** @param {Transfer} G @param {Transfer} H @returns {Transfer} */
export function series(G, H) {
  return { gain: G.gain * H.gain, zeros: [...G.zeros, ...H.zeros], poles: [...G.poles, ...H.poles], delay: G.delay + H.delay };
}

/** The roots that are left when each of the others has taken its equal away. @param {Root[]} roots @param {Root[]} others */
function without(roots, others) {
  const left = [...roots];
  for (const [a, b] of others) {
    const place = left.findIndex((root) => Math.hypot(root[0] - a, root[1] - b) <= 1e-12 * size(root));
    if (place >= 0) left.splice(place, 1);
  }
  return left;
}

/** G + H, over their least common denominator. They have the same delay.
 * @param {Transfer} G @param {Transfer} H @returns {Transfer} */
export function parallel(G, H) {
  const onlyG = without(G.poles, H.poles), onlyH = without(H.poles, G.poles);
  const top = add(fromRoots([...G.zeros, ...onlyH], G.gain), fromRoots([...H.zeros, ...onlyG], H.gain));
  return top.length ? { gain: top[0], zeros: rootsOf(top), poles: [...G.poles, ...onlyH], delay: G.delay } : constant(0);
}

/** The poles of each order's approximation of a delay of 1, once they have been found. @type {Root[][]} */
const padePoles = [];

/** G, with a Padé approximation in place of its delay. @param {Transfer} G @param {number} order @returns {Transfer} */
export function withPade(G, order) {
  if (!G.delay) return G;
  const bottom = [1];
  for (let k = 1; k <= order; k++) bottom.unshift((bottom[0] * (order - k + 1)) / (k * (2 * order - k + 1)));
  const poles = (padePoles[order] ??= rootsOf(bottom)).map(([a, b]) => [a / G.delay, b / G.delay]);
  return series({ ...G, delay: 0 }, { gain: (-1) ** order, zeros: poles.map(([a, b]) => [-a, b]), poles, delay: 0 });
}

/** The roots of the denominator plus the numerator. @param {Transfer} L  with no delay */
export const closedLoopPoles = (L) => rootsOf(add(fromRoots(L.poles), fromRoots(L.zeros, L.gain)));

/** The geometric mean of the sizes of the roots that are not at the origin, or else 1. @param {Root[]} roots */
export function typicalSize(roots) {
  const logs = roots.map(size).filter(Boolean).map(Math.log);
  return Math.exp(logs.reduce((sum, each) => sum + each / logs.length, 0));
}

/** The numerator and the denominator. @param {Transfer} G */
export const coefficients = (G) => [fromRoots(G.zeros, G.gain), fromRoots(G.poles)];

/** The observable canonical form, scaled so that its states are of like size. It leaves the delay out.
 * @param {Transfer} G  which is proper */
export function realization(G) {
  const [top, bottom] = coefficients(G), scale = typicalSize(G.poles);
  const [direct, ...b] = [...new Array(bottom.length - top.length).fill(0), ...top], a = bottom.slice(1);
  return {
    A: a.map((_, i) => a.map((_, j) => (j === 0 ? -a[i] / scale ** i : j === i + 1 ? scale : 0))),
    B: a.map((_, i) => [(b[i] - direct * a[i]) / scale ** i]),
    C: [a.map((_, j) => +(j === 0))],
    D: [[direct]],
  };
}
