/** The one door through which both hosts start a figure. */

import { element } from "../ui/dom.js";
import { Surface } from "../ui/surface.js";
import { designer } from "./designer.js";
import { explorer } from "./explorer.js";
import { game } from "./game.js";
import { lab } from "./lab.js";
import { player } from "./player.js";
import { sandbox } from "./sandbox.js";

/** @type {Record<string, (surface: Surface, spec: any, host: import("../types.js").Host) => void>} */
const KINDS = { designer, explorer, game, lab, player, sandbox };

/**
 * Put the figure in `parent`, in place of what is there. That comes back if the figure fails.
 * @param {Element} parent @param {import("../types.js").Spec} spec @param {import("../types.js").Host} host
 */
export function mount(parent, spec, host) {
  const root = element("div", { class: "upright-live", "data-kind": spec.kind });
  const still = [...parent.childNodes];
  /** @param {() => void} work */
  function attempt(work) {
    try {
      work();
    } catch (error) {
      parent.replaceChildren(...still, apology(error));
      throw error;
    }
  }
  const listen = (/** @type {() => void} */ listener) => host.listen(() => attempt(listener));
  KINDS[spec.kind](new Surface(root, spec, host.signal, attempt), spec, { ...host, listen });
  parent.replaceChildren(root);
}

/** @param {unknown} error */
export function apology(error) {
  return element("p", { role: "alert" }, `The live figure cannot run here: ${error instanceof Error ? error.message : error}.`);
}
