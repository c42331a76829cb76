/** The player: an animation that Python has computed. */

import { Viewer } from "../ui/viewer.js";

/**
 * @param {import("../ui/surface.js").Surface} surface
 * @param {import("../types.js").Spec & {animation: import("../types.js").Animation, summary: string, wide?: boolean}} spec
 */
export function player(surface, spec) {
  const viewer = new Viewer(surface, spec, spec.animation);
  if (spec.wide) surface.root.dataset.scenes = "wide";
  viewer.show(spec.animation);
  viewer.status.textContent = spec.summary;
}
