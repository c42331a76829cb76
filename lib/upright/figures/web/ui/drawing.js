/** A picture that matplotlib has drawn. */

import { element } from "./dom.js";

/** The image's pixels to one of the screen's. */
const DENSITY = 1.5;

/** Below this fraction of its size it would be illegible, so it scrolls sideways instead. */
const MIN_SCALE = 0.58;

/** @param {string} alt */
export function drawing(alt) {
  const image = element("img", { alt, hidden: "" });
  // Its box is that of the first picture, so that nothing moves under the pointer.
  const fit = () => {
    const { naturalWidth: width, naturalHeight: height } = image;
    Object.assign(image.style, { aspectRatio: `${width} / ${height}`, width: `clamp(${(MIN_SCALE * width) / DENSITY}px, 100%, ${width / DENSITY}px)` });
  };
  image.addEventListener("load", fit, { once: true });
  return {
    element: element("div", { class: "upright-drawing", tabindex: 0, role: "group", "aria-label": "picture" }, image),
    /** @param {string | undefined} png */
    show(png) {
      image.style.visibility = png ? "" : "hidden";
      if (png) Object.assign(image, { hidden: false, src: `data:image/png;base64,${png}` });
    },
  };
}
