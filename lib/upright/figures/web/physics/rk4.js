/** The classical Runge–Kutta step, with its working space allocated once. */
export class RK4 {
  /**
   * @param {number} size
   * @param {{rates: (t: number, state: Float64Array, out: Float64Array) => void}} system
   */
  constructor(size, system) {
    this.system = system;
    this.k = [0, 1, 2, 3].map(() => new Float64Array(size));
    this.trial = new Float64Array(size);
  }

  /** The rates at the start of a step. Call this first: they help to choose its length.
   * @param {number} t @param {Float64Array} state */
  begin(t, state) {
    this.system.rates(t, state, this.k[0]);
    return this.k[0];
  }

  /** Advance `state` in place. @param {number} t @param {Float64Array} state @param {number} h */
  finish(t, state, h) {
    const { k, trial } = this;
    for (let stage = 1; stage < 4; stage++) {
      const reach = stage < 3 ? h / 2 : h, slope = k[stage - 1];
      for (let i = 0; i < state.length; i++) trial[i] = state[i] + reach * slope[i];
      this.system.rates(t + reach, trial, k[stage]);
    }
    const a = k[0], b = k[1], c = k[2], d = k[3];
    for (let i = 0; i < state.length; i++) state[i] += (h / 6) * (a[i] + 2 * (b[i] + c[i]) + d[i]);
  }
}
