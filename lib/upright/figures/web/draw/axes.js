/**
 * Ranges and ticks.
 *
 * @typedef {import("../types.js").Range} Range
 * @typedef {{x: Range, y: Range}} Limits
 */

/** The least of 1, 2, 5, 10, 20, ... that is not below `size`. @param {number} size */
export function round125(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((m) => m * power >= size * (1 - 1e-9)) ?? 10);
}

/** @param {import("../types.js").Numbers[]} series @returns {Range} */
export function extent(series) {
  let low = Infinity, high = -Infinity;
  for (const values of series) {
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value === null) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : [0, 0];
}

/**
 * Round limits for data of this extent. The old ones stay while they still serve.
 * @param {Range} data @param {Range} [old] @returns {Range}
 */
export function fit([low, high], old) {
  if (old && old[0] <= low && high <= old[1] && high - low > (old[1] - old[0]) / 3) return old;
  if (high - low <= 1e-9 * Math.max(1e-3, Math.abs(high))) {
    const room = Math.max(1, Math.abs(high) / 10);
    [low, high] = [low < 0 || low > 1e-9 ? low - room : 0, high + room];
  }
  const step = round125((high - low) / 5);
  return [Math.floor(low / step + 1e-6) * step, Math.ceil(high / step - 1e-6) * step];
}

/**
 * Round values in the range, no more than about `count`, but at least two, to give the scale.
 * @param {Range} range @param {number} count
 */
export function ticks([low, high], count) {
  const multiples = (/** @type {number} */ step) => {
    const first = Math.ceil(low / step - 1e-6), last = Math.floor(high / step + 1e-6);
    return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
  };
  const step = round125((high - low) / Math.max(count, 2)), finer = round125(step / 2.5);
  return [step, 2 * finer, finer].map(multiples).find((values) => values.length > 1) ?? [];
}

/** The same for a range of logarithms: powers of ten, with 2 and 5 if there is room.
 * @param {Range} range @param {number} count */
export function logTicks([low, high], count) {
  if (high - low < 0.7) return ticks([10 ** low, 10 ** high], count).map(Math.log10);
  const stride = Math.ceil((high - low) / Math.max(count, 2)), first = Math.floor(low / stride);
  const within = high - low < 2.5 && count > 3.3 * (high - low) ? [1, 2, 5] : [1];
  const powers = Array.from({ length: Math.ceil((high - low) / stride) + 2 }, (_, i) => (first + i) * stride);
  return powers.flatMap((power) => within.map((m) => power + Math.log10(m))).filter((at) => at > low - 1e-9 && at < high + 1e-9);
}

/** The same limits, or wider ones, with one scale for both axes.
 * @param {Limits} limits @param {number} width @param {number} height @returns {Limits} */
export function widened({ x, y }, width, height) {
  const unit = Math.max((x[1] - x[0]) / width, (y[1] - y[0]) / height);
  /** @param {Range} range @param {number} pixels @returns {Range} */
  const about = ([low, high], pixels) => [(low + high - unit * pixels) / 2, (low + high + unit * pixels) / 2];
  return { x: about(x, width), y: about(y, height) };
}

/** @param {Range} range @param {number} from @param {number} to */
export function scale([low, high], from, to) {
  const slope = (to - from) / (high - low);
  // Clamped: a canvas drops a line to a very distant point, or is very slow to dash it.
  return (/** @type {number} */ value) => Math.max(-1e4, Math.min(1e4, from + (value - low) * slope));
}
