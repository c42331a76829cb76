/** When a figure draws, and in which colours. It rests when nothing changes or nobody can see it. */
export class Surface {
  visible = false;
  /** @type {import("../types.js").Colors} */
  colors = {};
  /** Goes up when the size or the theme changes, and all must be drawn again. */
  epoch = 0;
  /** Each draws a frame, and says whether it wants another. @type {((now: number) => boolean)[]} */
  painters = [];
  request = 0;

  /**
   * @param {HTMLElement} root @param {import("../types.js").Spec} spec @param {AbortSignal} signal
   * @param {(work: () => void) => void} attempt  does the work, and deals with its failure
   */
  constructor(root, spec, signal, attempt) {
    this.root = root;
    this.attempt = attempt;
    this.signal = signal;
    const restyle = () => {
      // Every host sets the colour of text, though each has its own way to say that it is dark.
      const dark = Number(getComputedStyle(root).color.match(/[\d.]+/g)?.[1]) > 128;
      this.colors = Object.fromEntries(Object.entries(spec.palette).map(([name, pair]) => [name, pair[+dark]]));
      root.style.setProperty("--upright-accent", this.colors.position);
      root.style.setProperty("--upright-alarm", this.colors.angle);
      root.classList.toggle("upright-dark", dark);
      this.epoch++;
      this.wake();
    };
    const sight = new IntersectionObserver((entries) => {
      this.visible = entries[entries.length - 1].isIntersecting;
      this.wake();
    });
    const size = new ResizeObserver(restyle);
    const theme = new MutationObserver(restyle);
    sight.observe(root);
    size.observe(root);
    for (const top of [document.documentElement, document.body]) theme.observe(top, { attributes: true });
    // JupyterLab announces a theme before its style sheet has loaded.
    document.addEventListener("load", restyle, { capture: true, signal });
    signal.addEventListener("abort", () => {
      for (const observer of [sight, size, theme]) observer.disconnect();
    });
    restyle();
  }

  /** Ask for a frame. */
  wake() {
    this.request ||= requestAnimationFrame((now) => {
      this.request = 0;
      // A hidden figure has no size to draw in. Measure it now: a ResizeObserver reports only after this frame.
      if (this.signal.aborted || !this.root.clientWidth) return;
      this.attempt(() => {
        const wanted = this.painters.map((paint) => paint(now));
        if (this.visible && wanted.includes(true)) this.wake();
      });
    });
  }
}
