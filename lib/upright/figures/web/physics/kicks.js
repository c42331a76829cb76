/**
 * The same kicks as simulation/kicks.py draws from the same seed.
 *
 * @typedef {{at: number, duration: number, force: number[]}} Kick
 */

/** @param {number} word */
function scramble(word) {
  for (const multiplier of [0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f]) {
    word = Math.imul(word ^ (word >>> 15), multiplier);
  }
  return (word ^ (word >>> 16)) >>> 0;
}

/** A number in [0, 1), hashed from its arguments. @param {number} seed @param {number} index */
export const uniform = (seed, index) => scramble(scramble(seed + 1) + index) / 2 ** 32;

/**
 * It is along as many of cos b, sin b, cos 2b, sin 2b, ... as there are inputs, where b is the bearing.
 * @param {number} at @param {number} bearing @param {number} size @param {number} inputs @returns {Kick}
 */
export function kick(at, bearing, size, inputs) {
  const direction = Array.from({ length: inputs }, (_, j) => (j % 2 ? Math.sin : Math.cos)((1 + (j >> 1)) * bearing));
  const length = Math.hypot(...direction);
  return { at, duration: 0.1, force: direction.map((part) => (size * part) / length) };
}

/** @param {number} force @param {number} until @param {number} seed @param {number} inputs */
export function randomKicks(force, until, seed, inputs) {
  return Array.from({ length: Math.floor(until) }, (_, second) => {
    const [when, way, size] = [0, 1, 2].map((i) => uniform(seed, 3 * second + i));
    const at = (100 * second + 20 + Math.floor(60 * when)) / 100;
    return kick(at, 2 * Math.PI * way, (force * (1 + size)) / 2, inputs);
  });
}
