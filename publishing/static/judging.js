/** The verdicts of `upright.exercises`, word for word, from what `answers.py` says of a judge. */

import { read } from "./typed.js";

/**
 * @typedef {{name: string, value: number, unit: string, within: number, what: string, hints: [number, string][]}} NumberField
 * @typedef {{name: string, right: string, options: [string, string][]}} ChoiceField
 * @typedef {NumberField | ChoiceField} Field
 */

const UNANSWERED = "no answer was given";

/** As Python's format "g" has it, which rounds a tie to the even digit. @param {number} x @param {number} digits */
function formatG(x, digits) {
  const tie = new RegExp(String.raw`^(-?\d\.\d{${digits - 2}}[02468])50*(e.*)`).exec(x.toExponential(40));
  const [mantissa, exponent] = (tie ? tie[1] + tie[2] : x.toExponential(digits - 1)).split("e");
  if (Number(exponent) >= -4 && Number(exponent) < digits) return `${Number(`${mantissa}e${exponent}`)}`;
  return `${Number(mantissa)}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

/** What is wrong with a number, if anything. @param {NumberField} field @param {number} given */
function numberFault({ value, unit, within, what, hints }, given) {
  const near = (/** @type {number} */ other, share = within) =>
    Math.abs(given - other) <= Math.max(share * Math.abs(given), share * Math.abs(other), 1e-12);
  if (near(value)) return null;
  const size = `${what && `${what} of `}${formatG(given, 4)} ${unit}`.trim();
  const closeness = near(value, 5 * within) ? `, and must be right to ${formatG(100 * within, 6)}%` : "";
  return hints.find(([slip]) => near(slip))?.[1] ?? `${size} is too ${given > value ? "high" : "low"}${closeness}`;
}

/** @param {Field} field @param {string} text @returns {string | null} */
function fault(field, text) {
  if (!text.trim()) return UNANSWERED;
  if ("options" in field) return text === field.right ? null : (new Map(field.options).get(text) ?? UNANSWERED);
  const given = read(text, field.unit);
  return typeof given === "string" ? given : numberFault(field, given);
}

/** @param {Field[]} fields @param {string[]} texts What was typed or chosen, for each. */
export function verdict(fields, texts) {
  if (!texts.join("").trim()) return `Not yet: ${UNANSWERED}.`;
  for (const [i, field] of fields.entries()) {
    const detail = fault(field, texts[i]);
    if (detail !== null) return `Not yet: ${field.name && `for the ${field.name}, `}${detail}.`;
  }
  return "Correct.";
}
