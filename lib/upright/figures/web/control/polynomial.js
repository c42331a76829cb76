/**
 * Real polynomials, as lists of coefficients with the highest power first.
 *
 * @typedef {number[]} Root  [real, imaginary]. One above the real axis stands for its conjugate too.
 */

import { eigenvalues } from "./eigenvalues.js";

/** What is left of a sum, as a part of its terms, when it is taken for round-off. */
const ROUND_OFF = 1e-13;

/** A root whose real part is less than this part of its size is on the imaginary axis. */
const ON_AXIS = 1e-8;

/** @param {Root} root */
export const size = (root) => Math.sqrt(root[0] * root[0] + root[1] * root[1]);

/** How many they are, when a pair counts as two. @param {Root[]} roots */
export const degree = (roots) => roots.reduce((sum, [, imaginary]) => sum + (imaginary ? 2 : 1), 0);

/** Both of each pair. @param {Root[]} roots @returns {number[][]} */
export const withConjugates = (roots) => roots.flatMap(([a, b]) => (b ? [[a, b], [a, -b]] : [[a, 0]]));

/** @param {number[]} p @param {number[]} q */
function multiply(p, q) {
  const product = new Array(p.length + q.length - 1).fill(0);
  p.forEach((a, i) => q.forEach((b, j) => (product[i + j] += a * b)));
  return product;
}

/** The sum, without leading zeros. @param {number[]} p @param {number[]} q */
export function add(p, q) {
  const length = Math.max(p.length, q.length), sum = [];
  for (let power = length; power > 0; power--) {
    const a = p[p.length - power] ?? 0, b = q[q.length - power] ?? 0;
    const coefficient = Math.abs(a + b) < ROUND_OFF * Math.abs(a) ? 0 : a + b;
    if (coefficient !== 0 || sum.length) sum.push(coefficient);
  }
  return sum;
}

/** @param {Root[]} roots @param {number} [leading] @returns {number[]} */
export function fromRoots(roots, leading = 1) {
  return roots.reduce((p, [a, b]) => multiply(p, b ? [1, -2 * a, a * a + b * b] : [1, -a]), [leading]);
}

/** The roots of s² + bs + c, where c is not zero. @param {number} b @param {number} c @returns {Root[]} */
export function quadraticRoots(b, c) {
  const [discriminant = 0] = add([(b * b) / 4], [-c]), spread = Math.sqrt(Math.abs(discriminant));
  if (discriminant < 0) return [[0 - b / 2, spread]];
  const larger = -b / 2 - (b < 0 ? -spread : spread);
  return [[c / larger, 0], [larger, 0]];
}

/** @param {number[]} p  whose first coefficient is not zero @returns {Root[]} */
export function rootsOf(p) {
  if (p.length < 2) return [];
  if (p.at(-1) === 0) return [[0, 0], ...rootsOf(p.slice(0, -1))];
  const monic = p.slice(1).map((coefficient) => coefficient / p[0]);
  if (monic.length === 1) return [[-monic[0], 0]];
  if (monic.length === 2) return quadraticRoots(monic[0], monic[1]);
  const companion = monic.map((_, i) => monic.map((coefficient, j) => (i ? +(j === i - 1) : -coefficient)));
  const upper = eigenvalues(companion).filter(([, imaginary]) => !(imaginary < 0));
  return upper.map(([a, b]) => [Math.abs(a) < ON_AXIS * b ? 0 : a, b]);
}
