/**
 * The rod lab. Each move of a slider designs new gains and computes the whole run again.
 *
 * @typedef {import("../types.js").Spec & {animation: import("../types.js").Animation, duration: number,
 *   values: import("../types.js").Values, presets: Record<string, import("../types.js").Values>}} LabSpec
 */

import { design } from "../physics/gains.js";
import { kick, randomKicks } from "../physics/kicks.js";
import { FullModel, LinearModel } from "../physics/rod.js";
import { RATE, Run } from "../physics/run.js";
import { button, element, say } from "../ui/dom.js";
import { Viewer } from "../ui/viewer.js";
import { gainsPanel, statusText } from "./report.js";

/** How long each frame may compute, and how long the old picture may stand in for the new, ms. */
const FRAME_BUDGET = 10, MAX_STALE = 120;

/**
 * The design and the runs for these values: of the full model, and perhaps the linear one.
 * @param {any} values @param {number} duration
 */
export function experiment(values, duration) {
  const weights = [values.q_position, values.q_velocity, values.q_tilt, values.q_tilt_rate];
  const gains = design(values, weights, values.r);
  const kicks = randomKicks(values.kick_force, duration / 2, values.seed);
  for (const [at, bearing] of values.pokes) kicks.push(kick(at, bearing, values.kick_force));
  const models = [new FullModel(values), ...(values.linear ? [new LinearModel(values)] : [])];
  const runs = models.map((model) => new Run(model, values, gains?.k ?? [0, 0, 0, 0], kicks, duration));
  return { values, gains, runs, began: performance.now(), shown: false };
}

/**
 * @param {import("../ui/surface.js").Surface} surface @param {LabSpec} spec
 * @param {import("../types.js").Host} host
 */
export function lab(surface, spec, host) {
  const read = () => Object.fromEntries(Object.keys(spec.values).map((name) => [name, host.get(name)]));
  let current = experiment(read(), spec.duration);
  let refit = true;

  /** @param {import("../types.js").Values} values */
  function restartWith(values) {
    refit = true;
    viewer.time = 0;
    host.set({ pokes: [], ...values });
  }

  /** @param {number} bearing */
  function addKick(bearing) {
    if (viewer.now > viewer.end - 0.1) viewer.time = 0;
    const at = Math.ceil(viewer.now * RATE) / RATE;
    for (const run of current.runs) run.addKick(kick(at, bearing, current.values.kick_force));
    current.values.pokes = [...current.values.pokes, [at, bearing]];
    Object.assign(current, { began: performance.now(), shown: false });
    host.set({ pokes: [...host.get("pokes"), [at, bearing]] });
    viewer.play(true);
  }

  function show() {
    const { values, gains, runs, began } = current, [run] = runs;
    const columns = runs.flatMap((each, i) => each.columns().map(([name, data]) => [`${i}.${name}`, data]));
    const [scene] = spec.animation.scenes;
    const shapes = scene.shapes.map((shape) => ({ ...shape, length: values.length }));
    const animation = { ...spec.animation, scenes: [{ ...scene, shapes }], columns: Object.fromEntries(columns) };
    const ready = run.table.time[run.rows - 1];
    viewer.show(animation, { refit: refit || !run.done, ready, end: run.fellAt ?? spec.duration });
    const slowed = ready < (performance.now() - began) / 1000;
    say(viewer.status, statusText(run, gains, slowed));
    viewer.status.classList.toggle("upright-alarm", run.fellAt !== null || !gains);
    current.shown = runs.every((each) => each.done);
    refit &&= !current.shown;
  }

  // A run that needs a few frames is finished before the next is begun, or a dragged slider
  // would never see one. A run that needs longer is shown as it grows.
  surface.painters.push(() => {
    const overdue = () => performance.now() - current.began > MAX_STALE;
    const outdated = () => JSON.stringify(read()) !== JSON.stringify(current.values);
    if ((current.shown || overdue()) && outdated()) {
      current = experiment(read(), spec.duration);
      showDesign(current.gains);
      // Once the kicks are over the rod stands still, whatever the sliders say.
      if (viewer.playing && viewer.time > spec.duration / 2 - 1) viewer.time = 0;
    }
    if (current.shown) return false;
    const deadline = performance.now() + FRAME_BUDGET;
    for (const run of current.runs) run.advance(() => performance.now() > deadline);
    if (current.runs.every((run) => run.done) || overdue()) show();
    return !current.shown || outdated();
  });

  const viewer = new Viewer(surface, spec, { ...spec.animation, poster: 1.4 }, { kick: addKick, reset: () => restartWith(spec.values) });
  const overlay = element("input", { type: "checkbox" });
  overlay.addEventListener("change", () => host.set({ linear: overlay.checked }));
  const presets = element("select", { "aria-label": "preset" }, element("option", { value: "", hidden: "" }, "Presets"));
  presets.append(...Object.keys(spec.presets).map((name) => element("option", {}, name)));
  presets.addEventListener("change", () => restartWith(spec.presets[presets.value]));
  const tools = element(
    "div",
    { class: "upright-tools" },
    button("Kick", () => addKick(2 * Math.PI * Math.random())),
    button("New kicks", () => restartWith({ seed: (host.get("seed") + 1) % 2 ** 32 })),
    presets,
    element("label", {}, overlay, "linear model"),
    element("span", { class: "upright-hint" }, "Tap the floor to kick. Drag to turn."),
  );
  const { panel, showDesign } = gainsPanel();
  showDesign(current.gains);
  surface.root.append(element("div", { class: "upright-view" }, ...surface.root.children), tools, host.sliders ?? "", panel);

  const follow = () => {
    overlay.checked = host.get("linear");
    // Near enough, since Jupyter's sliders snap to their steps.
    const matches = (/** @type {string} */ name) =>
      Object.entries(spec.presets[name]).every(([key, value]) => Math.abs(host.get(key) - value) <= value / 40);
    presets.value = Object.keys(spec.presets).find(matches) ?? "";
    surface.wake();
  };
  host.listen(follow);
  follow();
}
