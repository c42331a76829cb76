/** Eigenvalues, as [real, imaginary] in order of their real parts. */

import { EigenvalueDecomposition } from "../vendor/ml-matrix.js";

/**
 * The diagonal D for which D⁻¹AD has rows and columns of like size, by Osborne's iteration.
 * Without that, round-off from the large entries swamps the small eigenvalues.
 * @param {number[][]} A
 */
export function balancing(A) {
  const scales = A.map(() => 1);
  for (let sweep = 0, changed = true; changed && sweep < 100; sweep++) {
    changed = false;
    for (let i = 0; i < A.length; i++) {
      let row = 0, column = 0;
      for (let j = 0; j < A.length; j++) {
        if (j === i) continue;
        row += (Math.abs(A[i][j]) * scales[j]) / scales[i];
        column += (Math.abs(A[j][i]) * scales[i]) / scales[j];
      }
      const power = row && column ? Math.trunc(Math.log2(row / column) / 2) : 0; // of two, which is exact
      scales[i] *= 2 ** power;
      changed ||= power !== 0;
    }
  }
  return scales;
}

/** @param {number[][]} A @returns {number[][]} */
export function eigenvalues(A) {
  if (!A.length) return [];
  // The library's iteration would never end.
  if (!A.flat().every(Number.isFinite)) return A.map(() => [NaN, NaN]);
  const scales = balancing(A);
  const balanced = A.map((row, i) => row.map((entry, j) => (entry * scales[j]) / scales[i]));
  const { realEigenvalues, imaginaryEigenvalues } = new EigenvalueDecomposition(balanced);
  return realEigenvalues.map((real, i) => [real, imaginaryEigenvalues[i]]).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
