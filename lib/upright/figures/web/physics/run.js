/**
 * A run of the rod from upright, under gains, a force limit, a delay and kicks. It is computed a
 * little at a time, so that a stiff loop never holds up the page, and it ends at a fall.
 *
 * @typedef {import("./kicks.js").Kick} Kick
 * @typedef {import("./rod.js").Rod & {force_limit: number | null, delay: number}} Settings
 */

import { History } from "./history.js";
import { RK4 } from "./rk4.js";
import { coefficients } from "./rod.js";

/** Rows per second. Kicks start and end on rows. */
export const RATE = 100;

const NAMES = ["time", "x", "y", "nx", "ny", "nz", "tilt", "fx", "fy", "force", "kx", "ky", "kick"];

export class Run {
  /** @type {number | null} */
  fellAt = null;
  /** @type {number | null} */
  liftedAt = null;
  /** The rows written so far. */
  rows = 0;
  time = 0;
  done = false;
  /** The row of the first kick. Until then nothing moves. */
  disturbed = Infinity;
  past = new History();
  seen = new Float64Array(8);
  control = new Float64Array(2);
  push = new Float64Array(2);

  /**
   * @param {import("./rod.js").Model} model @param {Settings} settings
   * @param {number[]} k  the gains of one axis @param {Kick[]} kicks @param {number} duration
   */
  constructor(model, settings, k, kicks, duration) {
    this.model = model;
    this.k = Float64Array.from(k);
    this.limit = settings.force_limit ?? Infinity;
    this.delay = settings.delay;
    this.last = Math.round(duration * RATE);
    this.state = Float64Array.from(model.start);
    this.states = new Float64Array((this.last + 1) * this.state.length);
    this.table = Object.fromEntries(NAMES.map((name) => [name, new Float64Array(this.last + 1)]));
    this.stepper = new RK4(this.state.length, this);

    // Steps per second. Prompt feedback on α' sets the fastest pole, and a step must be shorter
    // than that. Delayed feedback is already known, provided a step is shorter than the delay.
    const { D1, D2 } = coefficients(settings);
    const feedback = this.delay ? Math.max(1000, 1 / this.delay) : 2 * k[3] * D2;
    this.pace = Math.max(RATE, 12 * Math.sqrt(D1), feedback);
    this.leverage = -D2;
    for (const kick of kicks) this.schedule(kick);
    this.record();
  }

  /** The rows written so far, by name. */
  columns() {
    return NAMES.map((name) => /** @type {const} */ ([name, this.table[name].subarray(0, this.rows)]));
  }

  /** Add a kick, and go back to compute what follows it again. @param {Kick} kick */
  addKick(kick) {
    const row = this.schedule(kick), size = this.state.length;
    if (row >= this.rows || kick.at >= (this.fellAt ?? Infinity)) return;
    this.state.set(this.states.subarray(row * size, (row + 1) * size));
    this.time = row / RATE;
    this.rows = row;
    this.fellAt = null;
    if (this.liftedAt !== null && this.liftedAt >= this.time) this.liftedAt = null;
    this.past.rewind(this.time);
    this.record();
  }

  /** Compute until the end, or until `enough` says so. @param {() => boolean} enough */
  advance(enough) {
    for (let steps = 1; !this.done && (steps % 256 || !enough()); steps++) this.step();
  }

  /** @param {Kick} kick */
  schedule({ at, duration, force }) {
    const first = Math.round(at * RATE), end = Math.min(Math.round((at + duration) * RATE), this.last);
    for (let row = first; row < end; row++) {
      this.table.kx[row] += force[0];
      this.table.ky[row] += force[1];
    }
    this.disturbed = Math.min(this.disturbed, first);
    return first;
  }

  /** Put −Kx in `control`. @param {Float64Array} s */
  command(s) {
    const { k, seen: x, control } = this;
    this.model.linearState(s, x);
    control[0] = -(k[0] * x[0] + k[1] * x[1] + k[2] * x[4] + k[3] * x[5]);
    control[1] = -(k[0] * x[2] + k[1] * x[3] + k[2] * x[6] + k[3] * x[7]);
    return control;
  }

  /** Put the force that reaches the base in `control`. @param {number} t @param {Float64Array} s */
  act(t, s) {
    const { control } = this;
    if (this.delay) this.past.read(t - this.delay, control);
    else this.command(s);
    const size = Math.sqrt(control[0] ** 2 + control[1] ** 2);
    if (size > this.limit) {
      control[0] *= this.limit / size;
      control[1] *= this.limit / size;
    }
  }

  /** @param {number} t @param {Float64Array} s @param {Float64Array} out */
  rates(t, s, out) {
    this.act(t, s);
    this.model.rates(s, this.control[0] + this.push[0], this.control[1] + this.push[1], out);
  }

  /** The tilt, leaving the whole linear state in `seen`. */
  tilt() {
    this.model.linearState(this.state, this.seen);
    return Math.sqrt(this.seen[4] ** 2 + this.seen[6] ** 2);
  }

  step() {
    const { state, seen, control, push, stepper, time: t } = this;
    if (this.rows <= this.disturbed && !this.delay) {
      this.time = this.rows / RATE;
      this.record();
      return;
    }
    const rates = stepper.begin(t, state);
    if (this.liftedAt === null && this.model.normalForce(rates) < -1e-12) this.liftedAt = t;

    // Violent motion needs shorter steps still: none may turn the rod by more than about 3°.
    const force = Math.abs(control[0] + push[0]) + Math.abs(control[1] + push[1]);
    const turning = Math.abs(seen[5]) + Math.abs(seen[7]) + Math.sqrt(force * this.leverage);
    const next = this.rows / RATE;
    const count = Math.ceil((next - t) * Math.max(this.pace, 20 * turning) - 1e-6) || 1;
    const h = (next - t) / count;
    const before = Math.sqrt(seen[4] ** 2 + seen[6] ** 2);
    stepper.finish(t, state, h);
    this.time = count === 1 ? next : t + h;
    if (this.delay) this.past.add(t + h / 2, this.command(stepper.midway(state, h)));
    this.model.mend(state);
    if (this.delay) this.past.add(this.time, this.command(state));

    const tilt = this.tilt();
    if (tilt >= Math.PI / 2) this.fellAt = t + (h * (Math.PI / 2 - before)) / (tilt - before);
    if (count === 1 || this.fellAt !== null) this.record(tilt);
  }

  /** Write a row. @param {number} tilt  as `tilt()` has just given it */
  record(tilt = this.tilt()) {
    const { table, seen, control, push } = this;
    const row = this.rows++;
    this.states.set(this.state, row * this.state.length);
    this.act(this.time, this.state);
    const shown = Math.min(tilt, Math.PI / 2);
    const sideways = tilt ? Math.sin(shown) / tilt : 0;
    push[0] = table.kx[row];
    push[1] = table.ky[row];
    table.time[row] = this.fellAt ?? this.time;
    table.x[row] = seen[0];
    table.y[row] = seen[2];
    table.nx[row] = seen[4] * sideways;
    table.ny[row] = seen[6] * sideways;
    table.nz[row] = Math.cos(shown);
    table.tilt[row] = (shown * 180) / Math.PI;
    table.fx[row] = control[0];
    table.fy[row] = control[1];
    table.force[row] = Math.sqrt(control[0] ** 2 + control[1] ** 2);
    table.kick[row] = Math.sqrt(push[0] ** 2 + push[1] ** 2);
    this.done = row === this.last || this.fellAt !== null;
  }
}
