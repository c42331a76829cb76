/** The linear model of a plant at rest, from the tape of its derivative. See plants/linearization.py. */

import { Program } from "../physics/tape.js";
import { Matrix, pseudoInverse } from "../vendor/ml-matrix.js";

/**
 * A and B, or null if the rates have no derivative there. At a corner it is the mean of both sides'.
 * @param {import("../physics/plant.js").Model} model @param {number[]} parameters
 */
export function linearize(model, parameters) {
  const n = model.rest.length, point = [...model.rest, ...model.inputs.map(() => 0)];
  // Given a point and a direction, it gives the derivatives of the rates and then of the linear state.
  const tangent = new Program(model.tapes.tangent, parameters, 2 * point.length);
  const columns = point.map((value, j) => {
    const [left, right] = [-1, 1].map((side) => {
      tangent.set(0, point.with(j, value + side * Math.max(1e-15 * Math.abs(value), 1e-30)));
      tangent.set(point.length, point.map((_, i) => +(i === j)));
      return tangent.evaluate();
    });
    return Array.from(left, (each, i) => (each + right[i]) / 2);
  });
  if (!columns.flat().every(Number.isFinite)) return null;
  const jacobian = new Matrix(columns).transpose();
  const byState = jacobian.subMatrix(0, n - 1, 0, n - 1), byForce = jacobian.subMatrix(0, n - 1, n, point.length - 1);
  const H = jacobian.subMatrix(n, jacobian.rows - 1, 0, n - 1);
  return { A: H.mmul(byState).mmul(pseudoInverse(H)).to2DArray(), B: H.mmul(byForce).to2DArray() };
}
