/** The entry point by which the page and Jupyter start a figure. */

import { element } from "../ui/dom.js";
import { Surface } from "../ui/surface.js";
import { explorer } from "./explorer.js";
import { game } from "./game.js";
import { lab } from "./lab.js";
import { player } from "./player.js";
import { sandbox } from "./sandbox.js";

/** @type {Record<string, (surface: Surface, spec: any, host: import("../types.js").Host) => void>} */
const KINDS = { explorer, game, lab, player, sandbox };

/**
 * Put the figure in `parent`, in place of its children, which are restored if the figure throws.
 * @param {Element} parent @param {import("../types.js").Spec} spec @param {import("../types.js").Host} host
 */
export function mount(parent, spec, host) {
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
  KINDS[spec.kind](new Surface(root, spec, host.signal, guard), spec, { ...host, listen });
  parent.replaceChildren(root);
}

/** @param {unknown} error */
export function errorNotice(error) {
  return element("p", { role: "alert" }, `The live figure cannot run here: ${error instanceof Error ? error.message : error}.`);
}
