/** The problem that a name from the menu, or a typed P(s), stands for. */

import { parsePlant } from "../control/parse.js";
import { realization } from "../control/transfer.js";

/** A typed plant is given a unit step. Throws a ParseError.
 * @param {import("./types.js").Problem[]} problems @param {string} text @returns {import("./types.js").Problem} */
export function problemOf(problems, text) {
  const listed = problems.find(({ name }) => name === text);
  if (listed) return listed;
  const P = parsePlant(text), linear = realization(P);
  return {
    name: "", P, compensator: "1", linear, model: null, measures: 0, drives: 0, falls: false, remark: "", specification: null,
    linear_start: linear.A.map(() => 0),
    conditions: { duration: null, delay: P.delay, target: { instructions: [["constant", 1]], outputs: [0] } },
    output: { name: "y", unit: "", factor: 1 },
    input: { name: "u", unit: "", bounds: [null, null] },
  };
}
