/** Jupyter: the figure is an anywidget, beside real ipywidgets sliders. */

import { mount } from "../figures/mount.js";
import { element } from "../ui/dom.js";
import { suppressShortcuts } from "./keys.js";
import { saveAsStill } from "./saving.js";

/**
 * @typedef {{connect: (slot: Function) => void, disconnect: (slot: Function) => void}} Signal
 *
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(content: unknown) => void} send
 * @property {(event: string, listener: (content: any) => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 * @property {boolean} [comm_live]
 * @property {{get_model: (id: string) => Promise<Model>, context?: import("./saving.js").Context,
 *   kernel?: {statusChanged?: Signal, disposed?: Signal}}} widget_manager  the last two in JupyterLab
 */

/** In a new kernel the figure's own cell raises a NameError. With no kernel, plain Run All stops after one cell. */
const DISCONNECTED =
  "The kernel has stopped or restarted, and Python no longer follows this figure. " +
  "Run the notebook from the top: in JupyterLab, choose Kernel → Restart Kernel and Run All Cells.";

/** The sliders' models, or null if the cell was run again and has already closed them.
 * @param {Model} model @returns {Promise<Record<string, Model> | null>} */
function slidersOf(model) {
  const named = Object.entries(model.get("sliders")).map(async ([name, id]) => [name, await model.widget_manager.get_model(id)]);
  return Promise.all(named).then(Object.fromEntries, () => null);
}

/**
 * Each value is read from its slider, not from a linked copy. A slider snaps to its steps, and a
 * link does not pass that on.
 *
 * @param {Model} model @param {Record<string, Model>} sliders @param {AbortSignal} signal
 * @returns {import("../types.js").Host}
 */
function hostOf(model, sliders, signal) {
  /** @type {import("../types.js").Spec} */
  const spec = model.get("spec");
  const options = Object.fromEntries((spec.sliders ?? []).map((slider) => [slider.name, slider.options]));
  /** @param {string} name @returns {[Model, string]} */
  const home = (name) => (name in sliders ? [sliders[name], options[name] ? "index" : "value"] : [model, name]);
  return {
    get(name) {
      const [owner, key] = home(name);
      return options[name] ? options[name][owner.get(key)] : owner.get(key);
    },
    set(values) {
      for (const [name, value] of Object.entries(values)) {
        const [owner, key] = home(name);
        owner.set(key, options[name]?.indexOf(value) ?? value);
        if (!model.get("disconnected")) owner.save_changes();
      }
    },
    listen(listener) {
      for (const owner of [model, ...Object.values(sliders)]) {
        owner.on("change", listener);
        signal.addEventListener("abort", () => owner.off("change", listener));
      }
    },
    sliders: null,
    signal,
  };
}

/** Set "disconnected" when the kernel goes. @param {Model} model @param {Model[]} sliders @param {AbortSignal} signal */
function watchKernel(model, sliders, signal) {
  const markDisconnected = () => {
    model.set("disconnected", true);
    // The other figures compute in the browser, and so go on working.
    if (model.get("spec").kind === "explorer") for (const slider of sliders) slider.set("disabled", true);
  };
  /** @param {unknown} _ @param {string} status */
  const check = (_, status) => /restarting|dead/.test(status) && markDisconnected();
  const { statusChanged, disposed } = model.widget_manager.kernel ?? {};
  statusChanged?.connect(check);
  disposed?.connect(markDisconnected);
  // The signals above are JupyterLab's. Every front end fires this on a restart, but none on a shutdown.
  sliders[0]?.on("comm_live_update", () => sliders[0].comm_live || markDisconnected());
  signal.addEventListener("abort", () => {
    statusChanged?.disconnect(check);
    disposed?.disconnect(markDisconnected);
  });
}

/** Once for each figure, even one that is never scrolled to. @param {Model} model @param {AbortSignal} signal */
export async function initialize(model, signal) {
  const sliders = await slidersOf(model), { context } = model.widget_manager;
  if (!sliders || signal.aborted) return;
  watchKernel(model, Object.values(sliders), signal);
  if (context?.model?.cells) saveAsStill(context, model, hostOf(model, sliders, signal));
}

/** @param {{model: Model, el: HTMLElement}} widget */
export async function render({ model, el }) {
  const spec = model.get("spec"), sliders = await slidersOf(model), lifetime = new AbortController();
  if (!sliders) return;
  const host = hostOf(model, sliders, lifetime.signal);
  el.classList.add("upright-figure");
  suppressShortcuts(el, lifetime.signal);
  await mount(el, spec, host);

  const notice = element("p", { class: "upright-status upright-alarm upright-orphaned", role: "alert" }, DISCONNECTED);
  const showNotice = () => model.get("disconnected") && spec.kind !== "player" && !notice.isConnected && el.firstElementChild?.prepend(notice);
  host.listen(showNotice);
  showNotice();
  return () => lifetime.abort();
}
