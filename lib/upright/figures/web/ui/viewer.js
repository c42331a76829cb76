/** Shows an animation: scenes, traces and the controls of time. The player and the lab both use it. */

import { MARGIN } from "../draw/plot.js";
import { drawScene, scales } from "../draw/scene.js";
import { Chart } from "./chart.js";
import { button, element, say } from "./dom.js";
import { range } from "./range.js";
import { Viewport } from "./viewport.js";

/** How long the last frame stays before the animation starts again, s. */
const HOLD = 1.5;

/** @typedef {import("../types.js").Animation} Animation */

export class Viewer {
  /** The animation's time, s. */
  time = 0;
  /** Where the animation ends, and how much of it exists so far. */
  end = 0;
  ready = 0;
  /** When the last frame was drawn, if the clock was running. @type {number | null} */
  lastFrame = null;
  scale = { size: 1, force: 1 };

  /**
   * @param {import("./surface.js").Surface} surface @param {import("../types.js").Spec} spec
   * @param {Animation} animation  for its layout
   * @param {{reset?: () => void, kick?: (bearing: number) => void}} [actions]
   */
  constructor(surface, spec, animation, { reset, kick } = {}) {
    this.surface = surface;
    this.animation = animation;
    this.view = { ...spec.view };
    this.reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.playing = !this.reducedMotion;
    if (this.reducedMotion) this.time = animation.poster;

    const toggle = () => this.play(!this.playing);
    /** @param {number} right @param {number} down */
    const orbit = (right, down) => {
      this.view.yaw -= right / 110;
      this.view.pitch = Math.max(0.08, Math.min(1.5, this.view.pitch + down / 160));
      surface.wake();
    };
    this.viewports = animation.scenes.map(
      ({ title, bodies }) => new Viewport(`${title} ${spec.alt}`, { orbit, toggle, kick }, bodies.length > 0),
    );
    this.chart = new Chart(surface, `Traces against time of ${animation.panels.map((p) => p.y.label).join("; ")}.`);
    this.cursor = element("div", { class: "upright-cursor" });
    this.chart.element.append(this.cursor);

    this.toggle = button("Pause", toggle);
    this.toggle.className = "upright-toggle";
    this.scrub = range({ min: 0, step: 0.01, "aria-label": "time, s" }, (time) => {
      this.time = Math.min(time, this.end);
      this.play(false);
    });
    this.clock = element("span", { class: "upright-clock" });
    const speeds = [1, 0.25, 0.1].map((value) => element("option", { value }, `${value}×`));
    this.speed = element("select", { "aria-label": "speed" }, ...speeds);
    const again = button("Reset", () => {
      this.view = { ...spec.view };
      this.time = 0;
      this.speed.value = "1";
      reset?.();
      this.play(!this.reducedMotion);
    });
    this.status = element("p", { class: "upright-status", role: "status" });

    surface.root.dataset.scenes = String(animation.scenes.length);
    surface.root.append(
      element("div", { class: "upright-scenes" }, ...this.viewports.map((viewport) => viewport.canvas)),
      this.chart.element,
      element("div", { class: "upright-transport" }, this.toggle, this.scrub, this.clock, this.speed, again),
      this.status,
    );
    surface.painters.push((now) => this.paint(now));
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    this.surface.wake();
  }

  /** The length of the time axis. */
  get duration() {
    return this.animation.panels[0].x.limits?.[1] ?? 0;
  }

  /**
   * @param {Animation} animation
   * @param {{refit?: boolean, end?: number, ready?: number}} [options]  for an animation that ends
   *   before its time axis does, or that is still being computed
   */
  show(animation, { refit = false, end, ready } = {}) {
    this.animation = animation;
    this.end = end ?? this.duration;
    this.ready = ready ?? this.end;
    this.time = Math.min(this.time, this.ready + (this.ready < this.end ? 0 : HOLD / 2));
    this.scale = scales(animation);
    this.scrub.max = String(this.duration);
    this.chart.show(animation.panels, animation.columns, refit);
    this.surface.wake();
  }

  /** The instant on show. */
  get now() {
    return Math.min(this.time, this.ready);
  }

  /** @param {number} stamp */
  paint(stamp) {
    if (!Object.keys(this.animation.columns).length) return false;
    if (this.playing && this.lastFrame !== null) {
      const passed = Math.min((stamp - this.lastFrame) / 1000, 0.1);
      this.time += this.time < this.end ? passed * Number(this.speed.value) : passed;
      if (this.time > this.end + HOLD) this.time = 0;
    }
    this.lastFrame = this.playing && this.surface.visible ? stamp : null;

    const { animation, now } = this;
    const span = `(100% - ${MARGIN.left + MARGIN.right}px)`;
    this.chart.paint();
    this.viewports.forEach((viewport, i) => {
      const { colors } = this.surface;
      viewport.projection = drawScene(viewport.canvas, animation.scenes[i], animation.columns, now, this.view, this.scale, colors);
    });
    this.cursor.style.left = `calc(${MARGIN.left}px + ${span} * ${now / this.duration})`;
    this.scrub.valueAsNumber = now;
    say(this.clock, `${now.toFixed(this.duration > 5 ? 1 : 2)} s`);
    say(this.toggle, this.playing ? "Pause" : "Play");
    return this.playing;
  }
}
