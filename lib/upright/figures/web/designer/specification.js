/**
 * Judges a design by each part of a specification.
 *
 * @typedef {{name: string, wanted: string, found: string, met: boolean | null}} Verdict  null if it cannot be judged yet
 */

import { logGain, peak, sensitivity } from "../control/frequency.js";
import { size } from "../control/polynomial.js";
import { format } from "../draw/canvas.js";

/** @param {string} text @param {string} unit */
const withUnit = (text, unit) => (/^[°%]|^$/.test(unit) ? text + unit : `${text} ${unit}`);

/** @param {string} above @param {string} below */
const per = (above, below) => (above && below ? `${above}/${below.includes(" ") ? `(${below})` : below}` : "");

/** @param {import("./types.js").Shown} shown @returns {Verdict[]} */
export function judged({ problem, analysis, responses }) {
  const { specification: asked, output, input } = problem, { P, C, L, stable, poles, swept, stepInfo } = analysis;
  if (!asked) return [];
  /** @type {Verdict[]} */
  const verdicts = [{ name: "closed loop", wanted: "", found: stable ? "stable" : "not stable", met: stable }];

  /** @param {string} name @param {"≤" | "≥"} sense @param {number | null} bound @param {string} unit @param {() => number | undefined} measure */
  function require(name, sense, bound, unit, measure) {
    if (bound === null) return;
    const value = stable ? measure() : undefined, wanted = `${sense} ${withUnit(format(bound, 4), unit)}`;
    if (value === undefined) return void verdicts.push({ name, wanted, found: "—", met: stable ? false : null });
    const slack = 1e-9 * (bound || 1), met = sense === "≤" ? value <= bound + slack : value >= bound - slack;
    // A near miss must not look like the bound itself.
    const digits = !met && format(value) === format(bound) ? 6 : 3;
    verdicts.push({ name, wanted, found: value === Infinity ? "∞" : format(value < 1e-12 ? 0 : value, digits), met });
  }

  require("phase margin", "≥", asked.phase_margin, "°", () => Math.abs(analysis.phaseMargin?.value ?? Infinity));
  require("gain margin, each way", "≥", asked.gain_margin, "dB", () => Math.abs(analysis.gainMargin?.value ?? Infinity));
  require("crossover", "≥", asked.crossover, "rad/s", () => analysis.phaseMargin?.at);
  require("peak sensitivity", "≤", asked.peak_sensitivity, "", () => analysis.peakSensitivity);
  require("overshoot", "≤", asked.overshoot, "%", () => stepInfo?.overshoot);
  require("settling time", "≤", asked.settling_time, "s", () => stepInfo?.settlingTime);
  require("steady-state error", "≤", asked.steady_state_error, "%", () => 100 * sensitivity(L, 0));
  require("least damping ratio", "≥", asked.damping_ratio, "", () => Math.min(...poles.map((pole) => -pole[0] / size(pole))));
  require("slowest decay rate", "≥", asked.decay_rate, "1/s", () => Math.min(...poles.map(([real]) => -real)));
  if (asked.disturbance_gain) {
    const [most, upTo] = asked.disturbance_gain, unit = per(output.unit, input.unit), factor = unit ? output.factor : 1;
    const gain = (/** @type {number} */ omega) => Math.exp(logGain(P, omega)) * sensitivity(L, omega);
    require(`|PS| up to ${format(upTo)} rad/s`, "≤", factor * most, unit, () => factor * peak(gain, swept.omega, Math.min(swept.omega[0], upTo), upTo).value);
  }
  if (asked.noise_gain) {
    const [most, from] = asked.noise_gain, unit = per(input.unit, output.unit.replace("°", "rad"));
    require(`|C| above ${format(from)} rad/s`, "≤", most, unit, () => Math.exp(peak((omega) => logGain(C, omega), swept.omega, from).value));
  }
  if (problem.falls) {
    const outcome = responses?.analysis === analysis && responses.done ? responses.trouble : null;
    verdicts.push({ name: "full plant", wanted: "", found: outcome === null ? "…" : outcome || "stays up", met: outcome === null ? null : !outcome });
  }
  return verdicts;
}
