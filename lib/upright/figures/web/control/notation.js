/** Writes a transfer function as parse.js reads it. figures/designer/notation.py writes the same. */

import { fromRoots } from "./polynomial.js";

/** @param {number} value */
function number(value) {
  const rounded = Number(value.toPrecision(6)), size = Math.abs(rounded);
  return (size >= 1e6 || size < 1e-4 ? rounded.toExponential() : String(rounded)).replace("e+", "e");
}

/** @param {import("./polynomial.js").Root} root */
function factor(root) {
  const [, ...rest] = fromRoots([root]);
  const terms = rest.map((value, i) => (value ? `${value < 0 ? "-" : "+"}${number(Math.abs(value))}${i < rest.length - 1 ? "s" : ""}` : ""));
  return terms.join("") ? `(${root[1] ? "s^2" : "s"}${terms.join("")})` : "s";
}

/** With any power of s first. @param {import("./polynomial.js").Root[]} roots */
function factors(roots) {
  const all = roots.map(factor), distinct = [...new Set(all)].sort((a, b) => +(b === "s") - +(a === "s"));
  return distinct.map((text) => {
    const times = all.filter((each) => each === text).length;
    return times > 1 ? `${text}^${times}` : text;
  });
}

/** @param {import("./transfer.js").Transfer} G */
export function written({ gain, zeros, poles, delay }) {
  const above = [...factors(zeros), ...(delay ? [`exp(-${number(delay)}s)`] : [])].join(""), below = factors(poles);
  const top = (above ? number(gain).replace(/^(-?)1$/, "$1") : number(gain)) + above;
  return below.length ? `${top}/${below.length > 1 ? `(${below.join("")})` : below[0]}` : top;
}
