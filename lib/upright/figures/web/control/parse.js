/**
 * Reads a transfer function as it is written on paper. docs/designer.md has the grammar.
 *
 * @typedef {import("./transfer.js").Transfer} Transfer
 * @typedef {{text: string, at: number}} Token  the last is empty
 */

import { degree, size } from "./polynomial.js";
import { constant, inverse, parallel, relativeDegree, series } from "./transfer.js";

export const MAX_LENGTH = 400, MAX_ORDER = 12;

/** The sizes allowed to a pole or a zero that is not at the origin, to a delay, and to the gain. */
export const ROOT_SIZES = [1e-9, 1e9], DELAYS = [1e-6, 1e6], GAINS = [1e-60, 1e60];

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:[eE][-+−]?\d+)?|exp|\*\*|\S/gu;
const HEADING = /^\s*[A-Za-z]\s*(\(s\))?\s*=/;

/** @type {Record<string, string>} */
const SPELLINGS = { "−": "-", "–": "-", "×": "*", "·": "*", "**": "^", S: "s" };
/** @type {Record<string, string>} */
const BRACKETS = { "(": ")", "[": "]", "{": "}" };
const SUPERSCRIPTS = [..."⁰¹²³⁴⁵⁶⁷⁸⁹"];

/** What is wrong with a text, and which of its characters are at fault. */
export class ParseError extends Error {
  /** @param {string} message @param {number} from @param {number} to */
  constructor(message, from, to) {
    super(message);
    this.from = from;
    this.to = to;
  }
}

/** @param {Token} token @param {string} message */
const faultAt = ({ text, at }, message) => new ParseError(message, at, at + text.length);

/** @param {Token} token */
const isNumber = ({ text }) => /^\.?\d/.test(text);

class Parser {
  place = 0;

  /** @param {string} text @param {boolean} delays  whether one is allowed */
  constructor(text, delays) {
    const body = text.replace(HEADING, (heading) => " ".repeat(heading.length));
    /** @type {Token[]} */
    this.tokens = [...body.matchAll(TOKEN)].map((match) => ({ text: SPELLINGS[match[0]] ?? match[0], at: match.index }));
    this.tokens.push({ text: "", at: text.length });
    this.delays = delays;
  }

  get next() {
    return this.tokens[this.place];
  }

  /** Move past the next token, if it is one of these. @param {string[]} texts */
  take(...texts) {
    return texts.includes(this.next.text) ? this.tokens[this.place++] : null;
  }

  /** The result of the operation at a token, if it is within the limits. @param {Transfer} G @param {Token} token */
  checked(G, token) {
    if (Math.max(degree(G.zeros), degree(G.poles)) > MAX_ORDER) throw faultAt(token, `The order may be at most ${MAX_ORDER}.`);
    if (![G.gain, ...G.zeros.flat()].every(Number.isFinite)) throw faultAt(token, "This makes a number that is too large.");
    return G;
  }

  /** @returns {Transfer} */
  sum() {
    let G = this.product();
    while (["+", "-"].includes(this.next.text)) {
      const sign = this.next, term = this.product();
      if (term.delay !== G.delay) throw faultAt(sign, "A delay must multiply the whole, and not just one term.");
      G = this.checked(parallel(G, term), sign);
    }
    return G;
  }

  product() {
    let G = this.signed(), divided = false;
    for (;;) {
      const token = this.next, operator = this.take("*", "/");
      if (!operator && isNumber(token)) throw faultAt(token, "Put *, + or ^ before this number.");
      if (!operator && !["s", "e", "exp", ...Object.keys(BRACKETS)].includes(token.text)) return G;
      // People read 1/s(s+1) in both ways.
      if (!operator && divided) throw faultAt(token, "Is this above the line or below? Bracket the whole denominator, or put * here.");
      const factor = this.signed();
      divided = token.text === "/";
      if (divided && !factor.gain) throw faultAt(token, "This divides by zero.");
      G = this.checked(series(G, divided ? inverse(factor) : factor), token);
    }
  }

  /** @returns {Transfer} */
  signed() {
    const sign = this.take("+", "-");
    return sign ? series(constant(sign.text === "-" ? -1 : 1), this.signed()) : this.power();
  }

  power() {
    const base = this.atom(), token = this.next;
    if (this.take(...SUPERSCRIPTS)) return this.raised(base, constant(SUPERSCRIPTS.indexOf(token.text)), token);
    return this.take("^") ? this.raised(base, this.signed(), token) : base;
  }

  /** @param {Transfer} base @param {Transfer} exponent @param {Token} token */
  raised(base, exponent, token) {
    const isConstant = (/** @type {Transfer} */ G) => !G.zeros.length && !G.poles.length && !G.delay;
    const times = exponent.gain;
    if (!isConstant(exponent) || !Number.isInteger(times)) throw faultAt(token, "A power must be a whole number.");
    if (times < 0 && !base.gain) throw faultAt(token, "This divides by zero.");
    if (isConstant(base)) return this.checked(constant(base.gain ** times), token);
    if (Math.abs(times) > MAX_ORDER) throw faultAt(token, `The order may be at most ${MAX_ORDER}.`);
    const factors = new Array(Math.abs(times)).fill(times < 0 ? inverse(base) : base);
    return this.checked(factors.reduce(series, constant(1)), token);
  }

  /** @returns {Transfer} */
  atom() {
    const token = this.next;
    if (this.take("s")) return { ...constant(1), zeros: [[0, 0]] };
    if (this.take("e", "exp")) return this.delay(token);
    if (this.take(...Object.keys(BRACKETS))) {
      const inside = this.sum();
      if (this.take(BRACKETS[token.text])) return inside;
      throw this.next.text ? this.unexpected() : faultAt(token, "This bracket is never closed.");
    }
    if (!isNumber(token)) throw this.unexpected();
    this.place++;
    return this.checked(constant(Number(token.text.replace("−", "-"))), token);
  }

  /** @param {Token} token  e or exp @returns {Transfer} */
  delay(token) {
    const malformed = faultAt(token, "Write a delay as exp(-0.5s) or e^(-0.5s).");
    if (token.text === "e" && !this.take("^")) throw this.delays ? malformed : faultAt(token, "The only letter allowed is s.");
    if (!this.delays) throw faultAt(token, "A delay belongs to the plant, and not here.");
    if (!Object.hasOwn(BRACKETS, this.next.text)) throw malformed;
    const { gain, zeros, poles, delay } = this.atom();
    if (zeros.length !== 1 || size(zeros[0]) || poles.length || delay || gain > 0) throw malformed;
    return { ...constant(1), delay: -gain };
  }

  unexpected() {
    const token = this.next, { text } = token;
    if (!text) return faultAt(token, "A number, s or a bracket is wanted here.");
    if (text === ",") return faultAt(token, "Write decimals with a point, and thousands without a comma.");
    if (Object.values(BRACKETS).includes(text)) return faultAt(token, "This bracket closes nothing, or comes too soon.");
    return faultAt(token, /\p{L}/u.test(text) ? "The only letter allowed is s." : "This cannot stand here.");
  }
}

/** Why a transfer function is beyond the limits, or nothing if it is within them. @param {Transfer} G */
export function beyondLimits(G) {
  const outside = (/** @type {number} */ value, /** @type {number[]} */ [low, high]) => value !== 0 && !(low <= value && value <= high);
  if (Math.max(degree(G.zeros), degree(G.poles)) > MAX_ORDER) return `The order may be at most ${MAX_ORDER}.`;
  if (!G.gain) return "This is zero, which leaves no loop.";
  if (outside(Math.abs(G.gain), GAINS)) return "The gain must be between 1e-60 and 1e60 in size.";
  if ([...G.zeros, ...G.poles].some((root) => outside(size(root), ROOT_SIZES))) return "Each pole and zero must be 0, or between 1e-9 and 1e9 in size.";
  return outside(G.delay, DELAYS) ? "A delay must be between 1e-6 and 1e6 s." : "";
}

/** Any transfer function within the limits, proper or not. Throws a ParseError.
 * @param {string} text @param {{delays?: boolean}} [allowed] */
export function parseTransfer(text, { delays = false } = {}) {
  if (text.length > MAX_LENGTH) throw new ParseError(`It may be at most ${MAX_LENGTH} characters long.`, MAX_LENGTH, text.length);
  const parser = new Parser(text, delays), G = parser.sum();
  if (parser.next.text) throw parser.unexpected();
  const fault = beyondLimits(G);
  if (fault) throw new ParseError(fault, 0, text.length);
  return G;
}

/** A proper C(s). @param {string} text */
export function parseCompensator(text) {
  const C = parseTransfer(text), excess = -relativeDegree(C);
  if (excess <= 0) return C;
  const filter = `(0.01s+1)${excess > 1 ? `^${excess}` : ""}`;
  throw new ParseError(`This is improper: it has more zeros than poles. Divide it by a filter, such as ${filter}.`, 0, text.length);
}

/** A strictly proper P(s), which may have a delay. @param {string} text */
export function parsePlant(text) {
  const P = parseTransfer(text, { delays: true });
  if (relativeDegree(P) > 0) return P;
  throw new ParseError("A plant must be strictly proper: it needs more poles than zeros.", 0, text.length);
}
