/**
 * A function that gives a column's value at `time`, by linear interpolation. Given a number in place
 * of a column's name it returns that number, and given undefined it returns zero.
 * @param {import("../types.js").Columns} columns @param {string} clock  the column of times
 * @param {number} time
 */
export function interpolator(columns, clock, time) {
  const times = columns[clock];
  let low = 0, high = times.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle;
  }
  const part = Math.max(0, Math.min(1, (time - times[low]) / (times[high] - times[low] || 1)));
  return (/** @type {string | number | undefined} */ name) =>
    typeof name === "string" ? columns[name][low] * (1 - part) + columns[name][high] * part : (name ?? 0);
}
