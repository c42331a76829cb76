/**
 * The linear quadratic regulator. The Riccati equation AᵀS + SA − SGS + Q = 0, with G = BR⁻¹Bᵀ, is
 * solved by the sign function of its Hamiltonian matrix, and then refined by Newton's method.
 */

import { EigenvalueDecomposition, Matrix, solve } from "../vendor/ml-matrix.js";
import { balancing, eigenvalues } from "./eigenvalues.js";

/** The largest relative error that is allowed in the gains. */
const ACCURACY = 1e-4;

const SIGN_STEPS = 60, NEWTON_STEPS = 30;

/** @param {Matrix} a @param {Matrix} b @param {Matrix} c @param {Matrix} d */
function blocks(a, b, c, d) {
  const n = a.rows, whole = new Matrix(2 * n, 2 * n);
  return whole.setSubMatrix(a, 0, 0).setSubMatrix(b, 0, n).setSubMatrix(c, n, 0).setSubMatrix(d, n, n);
}

/**
 * Invert a matrix in place, by Gauss–Jordan elimination, and give the logarithm of its determinant's size.
 * A slider's move takes some thirty of these, and the library's are five times as slow.
 * @param {Float64Array[]} rows
 */
function invert(rows) {
  const size = rows.length, pivots = [];
  let logDeterminant = 0;
  for (let k = 0; k < size; k++) {
    let best = k;
    for (let i = k + 1; i < size; i++) if (Math.abs(rows[i][k]) > Math.abs(rows[best][k])) best = i;
    [rows[k], rows[best]] = [rows[best], rows[k]];
    pivots.push(best);
    const row = rows[k], pivot = row[k];
    logDeterminant += Math.log(Math.abs(pivot));
    row[k] = 1;
    for (let j = 0; j < size; j++) row[j] /= pivot;
    for (let i = 0; i < size; i++) {
      const other = rows[i], factor = other[k];
      if (i === k || !factor) continue;
      other[k] = 0;
      for (let j = 0; j < size; j++) other[j] -= factor * row[j];
    }
  }
  // Each exchange of rows is undone by one of columns.
  for (let k = size - 1; k >= 0; k--) {
    for (let i = 0; i < size; i++) {
      const row = rows[i], entry = row[k];
      row[k] = row[pivots[k]];
      row[pivots[k]] = entry;
    }
  }
  return logDeterminant;
}

/**
 * The matrix with the same eigenvectors, and each eigenvalue replaced by the sign of its real part.
 * It is the limit of Z ← (Z + Z⁻¹)/2, which is quicker if Z is first scaled to a determinant of 1.
 * @param {Matrix} matrix
 */
function sign(matrix) {
  const given = matrix.to2DArray(), scales = balancing(given), size = given.length;
  const Z = given.map((row, i) => Float64Array.from(row).map((entry, j) => (entry * scales[j]) / scales[i]));
  const inverse = Z.map((row) => row.slice());
  for (let step = 0, settled = false; step < SIGN_STEPS && !settled; step++) {
    Z.forEach((row, i) => inverse[i].set(row));
    const scale = Math.exp(invert(inverse) / size);
    if (!(scale > 0 && scale < Infinity)) return null;
    let change = 0, largest = 0;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) {
        const next = (Z[i][j] / scale + inverse[i][j] * scale) / 2;
        change = Math.max(change, Math.abs(next - Z[i][j]));
        largest = Math.max(largest, Math.abs(next));
        Z[i][j] = next;
      }
    }
    settled = change <= 1e-7 * largest;
  }
  return new Matrix(Z).divRowVector(scales).mulColumnVector(scales);
}

/** A first S, for which the columns of [I; S] span the Hamiltonian's stable subspace.
 * @param {Matrix} A @param {Matrix} G @param {Matrix} Q */
function riccati(A, G, Q) {
  const n = A.rows, Z = sign(blocks(A, Matrix.mul(G, -1), Matrix.mul(Q, -1), A.transpose().mul(-1)));
  if (!Z) return null;
  Z.add(Matrix.eye(2 * n));
  const left = Z.subMatrix(0, 2 * n - 1, 0, n - 1), right = Z.subMatrix(0, 2 * n - 1, n, 2 * n - 1);
  try {
    return solve(right, left).mul(-1);
  } catch {
    return null; // that subspace is not of this form
  }
}

/** The X for which FᵀX + XF + W = 0, if F is stable. @param {Matrix} F @param {Matrix} W */
function lyapunov(F, W) {
  const n = F.rows, Z = sign(blocks(F, new Matrix(n, n), W, F.transpose().mul(-1)));
  const X = Z?.subMatrix(n, 2 * n - 1, 0, n - 1);
  return X && X.add(X.transpose()).div(4);
}

/** K, or null if it cannot be found accurately. @param {Matrix} A @param {Matrix} B @param {Matrix} Q @param {number[]} r */
function gains(A, B, Q, r) {
  const gainsOf = (/** @type {Matrix} */ S) => B.transpose().mmul(S).divColumnVector(r);
  const S = riccati(A, B.mmul(B.transpose().divColumnVector(r)), Q);
  if (!S) return null;
  S.add(S.transpose()).div(2);

  let K = gainsOf(S), error = Infinity;
  for (let step = 0; step < NEWTON_STEPS && error > ACCURACY / 1000; step++) {
    const F = Matrix.sub(A, B.mmul(K)), SF = S.mmul(F);
    const residual = K.transpose().mulRowVector(r).mmul(K).add(Q).add(SF).add(SF.transpose());
    const correction = lyapunov(F, residual);
    if (!correction) return null;
    const next = gainsOf(S.add(correction));
    // Gain by gain, so that a large one does not hide the error in a small one.
    const sizes = Matrix.abs(next).add(1e-8 * next.norm() + 1e-300);
    error = Matrix.sub(next, K).div(sizes).norm();
    K = next;
  }
  return error <= ACCURACY ? K : null;
}

/**
 * The gains K and the closed loop's poles, for weights q and r on the diagonals of Q and R. It is
 * null if no gains stabilise the plant, or they cannot be found accurately.
 *
 * @param {{A: number[][], B: number[][]}} model @param {number[]} q @param {number[]} r
 * @returns {{K: number[][], poles: number[][]} | null}
 */
export function lqr(model, q, r) {
  const A = new Matrix(model.A), B = new Matrix(model.B), Q = Matrix.diag(q);
  // Where an input drives several states almost alike, the problem is better posed in a basis along B.
  const alongB = () => new EigenvalueDecomposition(B.mmul(B.transpose()), { assumeSymmetric: true }).eigenvectorMatrix;
  for (const basis of [() => Matrix.eye(A.rows), alongB]) {
    const T = basis(), back = T.transpose();
    const turnedA = back.mmul(A).mmul(T), turnedB = back.mmul(B);
    const K = gains(turnedA, turnedB, back.mmul(Q).mmul(T), r);
    if (!K) continue;
    const poles = eigenvalues(turnedA.sub(turnedB.mmul(K)).to2DArray()), roundOff = 1e-13 * Math.hypot(...poles[0]);
    if (poles.every(([real]) => real < -roundOff)) return { K: K.mmul(back).to2DArray(), poles };
  }
  return null;
}
