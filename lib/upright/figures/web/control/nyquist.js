/** The Nyquist curve in polar form, from a small positive s, round any pole at the origin, and up the axis. */

import { logGain, phaseOf } from "./frequency.js";
import { turns } from "./margins.js";

/** The most that the curve turns between two points, in radians, and the most points. */
const STRIDE = 0.07, MAX_POINTS = 3000;

/** Beyond this ln |L|, the curve is as good as at infinity or at the origin. */
const FAR = 14;

/**
 * Each point is ln |L| and the phase. It is not `whole` if a delay winds it round more often than can be drawn.
 * @param {import("./transfer.js").Transfer} L @param {import("./frequency.js").Sweep} sweep
 */
export function nyquistCurve(L, { gain, phase }) {
  const bounded = (/** @type {number} */ value) => Math.min(Math.max(value, -FAR), FAR);
  const points = [[bounded(logGain(L, 0)), phaseOf(L, 0)]];
  const last = gain.findLastIndex((value) => value > (L.delay ? -4.5 : -FAR)) + 1;
  for (let i = 0; i <= last && i < gain.length; i++) {
    const [fromGain, fromPhase] = points[points.length - 1];
    const toGain = !i && fromGain === FAR ? FAR : bounded(gain[i]), parts = Math.ceil(Math.abs(phase[i] - fromPhase) / STRIDE) || 1;
    if (points.length + parts > MAX_POINTS) return { points, whole: !gain.slice(i).some((value) => value > 0) };
    for (let j = 1; j <= parts; j++) points.push([fromGain + ((toGain - fromGain) * j) / parts, fromPhase + ((phase[i] - fromPhase) * j) / parts]);
  }
  return { points, whole: true };
}

/**
 * Where the curve and its mirror image cross the real axis to the left of −1. Each has its ln |L|,
 * and what it adds to the clockwise encirclements.
 * @param {number[][]} points
 */
export function crossings(points) {
  const found = [], [[firstGain, firstPhase]] = points;
  // A curve that starts on that axis makes one crossing there, together with its mirror image.
  const start = firstPhase ? points.findIndex(([, phase]) => Math.abs(phase - firstPhase) > 1e-12) : 0;
  if (start > 0 && firstGain > 0) found.push({ gain: firstGain, count: points[start][1] < firstPhase ? 1 : -1 });
  for (let i = Math.max(start, 0) + 1; i < points.length; i++) {
    const [fromGain, from] = points[i - 1], [toGain, to] = points[i], count = 2 * (turns(from) - turns(to));
    const line = 2 * Math.PI * turns(Math.max(from, to)) - Math.PI, gain = fromGain + ((toGain - fromGain) * (line - from)) / (to - from);
    if (count && gain > 0) found.push({ gain, count });
  }
  return found;
}
