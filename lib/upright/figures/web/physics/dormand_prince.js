/** The Runge–Kutta pair of Dormand and Prince, of orders 5 and 4, as in engine/compiled/dormand_prince.py. */

const STAGES = 7;
const C = [0, 1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1];
const A = [
  [],
  [1 / 5],
  [3 / 40, 9 / 40],
  [44 / 45, -56 / 15, 32 / 9],
  [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
  [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
  [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
].map((row) => Float64Array.from(row));

/** The weights of order 5 less those of order 4, and those for the dense output's highest power. */
const E = [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40];
const D = [
  -12715105075 / 11282082432, 0, 87487479700 / 32700410799, -10690763975 / 1880347072,
  701980252875 / 199316789632, -1453857185 / 822651844, 69997945 / 29380423,
];

/** An entry counts as at least this part of the largest, or round-off in it would stop the run. */
const FLOOR = 1e-6;

export class DormandPrince {
  /** @param {Float64Array} state  which it advances in place
   * @param {{rates: (t: number, state: Float64Array, out: Float64Array) => void}} system
   * @param {number} tolerance  the error allowed in a step, as a part of the greatest size that each entry has had */
  constructor(state, system, tolerance) {
    this.tolerance = tolerance;
    this.state = state;
    this.system = system;
    this.k = C.map(() => new Float64Array(state.length));
    this.after = new Float64Array(state.length);
    this.peaks = state.map(Math.abs);
    /** The greatest of the peaks and of the latest attempt's result. */
    this.largest = 0;
  }

  /** Call this first, and again wherever the rates may have jumped. @param {number} t */
  restart(t) {
    this.system.rates(t, this.state, this.k[0]);
  }

  /** Try a step. Give its error, as a multiple of what is allowed. @param {number} t @param {number} h */
  attempt(t, h) {
    const { state, k, after, peaks } = this, size = state.length;
    for (let stage = 1; stage < STAGES; stage++) {
      for (let i = 0; i < size; i++) after[i] = state[i];
      for (let j = 0; j < stage; j++) {
        const weight = h * A[stage][j], rates = k[j];
        for (let i = 0; i < size; i++) after[i] += weight * rates[i];
      }
      this.system.rates(t + C[stage] * h, after, k[stage]);
    }
    let largest = 0, worst = 0;
    for (let i = 0; i < size; i++) largest = Math.max(largest, peaks[i], Math.abs(after[i]));
    for (let i = 0; i < size; i++) {
      let error = 0;
      for (let j = 0; j < STAGES; j++) error += E[j] * h * k[j][i];
      const scale = Math.max(peaks[i], Math.abs(after[i]), FLOOR * largest, 1e-30);
      worst = Math.max(worst, Math.abs(error) / (this.tolerance * scale));
    }
    this.largest = largest;
    return Number.isNaN(worst) ? Infinity : worst;
  }

  /** Take the step that was tried. @param {number} t @param {number} h @param {import("./history.js").History} history */
  accept(t, h, history) {
    const { state, k, after, peaks } = this;
    let place = history.add(t, h);
    for (let i = 0; i < state.length; i++) {
      // The cubic that has the right value and rate at both ends, plus highest × s²(1 − s)².
      let highest = 0;
      for (let j = 0; j < STAGES; j++) highest += D[j] * h * k[j][i];
      const rise = after[i] - state[i], first = h * k[0][i], last = h * k[STAGES - 1][i];
      history.steps[place++] = state[i];
      history.steps[place++] = first;
      history.steps[place++] = 3 * rise - 2 * first - last + highest;
      history.steps[place++] = first + last - 2 * rise - 2 * highest;
      history.steps[place++] = highest;
      state[i] = after[i];
      k[0][i] = k[STAGES - 1][i]; // the last stage is at the step's result
      peaks[i] = Math.max(peaks[i], Math.abs(state[i]));
    }
  }
}
