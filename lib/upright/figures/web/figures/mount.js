/** The entry point by which the page and Jupyter start a figure. */

import { element } from "../ui/dom.js";
import { Surface } from "../ui/surface.js";

/**
 * Each kind is loaded when it is first shown, so that a page fetches only what it uses.
 * @type {Record<string, () => Promise<(surface: Surface, spec: any, host: import("../types.js").Host) => void>>}
 */
const KINDS = {
  designer: async () => (await import("./designer.js")).designer,
  explorer: async () => (await import("./explorer.js")).explorer,
  game: async () => (await import("./game.js")).game,
  lab: async () => (await import("./lab.js")).lab,
  player: async () => (await import("./player.js")).player,
  sandbox: async () => (await import("./sandbox.js")).sandbox,
};

/**
 * Put the figure in `parent`, in place of its children, which are restored if the figure throws.
 * @param {Element} parent @param {import("../types.js").Spec} spec @param {import("../types.js").Host} host
 */
export async function mount(parent, spec, host) {
  const start = await KINDS[spec.kind]();
  if (host.signal.aborted) return;
  const root = element("div", { class: "upright-live", "data-kind": spec.kind });
  const still = [...parent.childNodes];
  /** @param {() => void} work */
  function guard(work) {
    try {
      work();
    } catch (error) {
      parent.replaceChildren(...still, errorNotice(error));
      throw error;
    }
  }
  const listen = (/** @type {() => void} */ listener) => host.listen(() => guard(listener));
  start(new Surface(root, spec, host.signal, guard), spec, { ...host, listen });
  parent.replaceChildren(root);
}

/** @param {unknown} error */
export function errorNotice(error) {
  return element("p", { role: "alert" }, `The live figure cannot run here: ${error instanceof Error ? error.message : error}.`);
}
