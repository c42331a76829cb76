"""The drawings of Part I."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from upright.arguments import Array
from upright.figures.diagrams.sketch import Sketch

Transform: TypeAlias = Callable[[ArrayLike], Array]
"""From a body's own coordinates, across and along it from its support, to the paper."""


def _transform(foot: ArrayLike, lean: float) -> Transform:
    turn = np.array([[np.cos(lean), -np.sin(lean)], [np.sin(lean), np.cos(lean)]])
    return lambda points: np.asarray(foot) + np.asarray(points, dtype=float) @ turn


def _outline(heights: ArrayLike, half_widths: ArrayLike) -> Array:
    side = np.column_stack([half_widths, heights])
    return np.vstack([side, side[::-1] * [-1, 1]])


def _bat(sketch: Sketch, body: Transform, ground: Transform) -> None:
    sketch.limb(ground([(-0.31, -0.115), (-0.13, -0.055)]), 15)
    sketch.limb(ground([(-0.12, -0.05), (0.03, -0.048)]), 13)
    sketch.limb(ground([(0.03, -0.048), (0.13, -0.038), (0.2, -0.005)]), 8)
    sketch.limb(ground([(-0.12, -0.03), (-0.085, 0.015), (-0.075, 0.05)]), 6)
    along = np.linspace(0.03, 1.0, 120)
    barrel = 0.016 + 0.034 / (1 + np.exp(-(along - 0.55) / 0.09))
    barrel *= np.sqrt(1 - np.clip((along - 0.965) / 0.035, 0, 1) ** 2)
    sketch.shape(body(_outline([0, 0.005, 0.022, *along], [0.02, 0.032, 0.032, *barrel])))


def _rocket(sketch: Sketch, body: Transform, ground: Transform) -> None:
    sketch.line(ground([(-0.3, -0.27), (0.3, -0.27)]), "guide", 2)
    flame = np.linspace(0, 1, 20)
    plume = _outline(-0.24 * flame, 0.04 * (1 + 2 * flame) * (1 - flame))
    sketch.shape(ground(plume), "angle", "paper", alpha=0.35)
    for side in -1, 1:
        sketch.line(body([(0.06 * side, 0.24), (0.17 * side, -0.02), (0.06 * side, 0.1)]))
        sketch.shape(
            body([(0.06 * side, 0.76), (0.11 * side, 0.72), (0.11 * side, 0.68), (0, 0.68)])
        )
    sketch.shape(body(_outline([0, 0.07], [0.045, 0.02])), "guide")
    nose = np.linspace(0, 1, 20)
    sketch.shape(body(_outline([0.07, *(0.8 + 0.2 * nose)], [0.062, *(0.062 * (1 - nose**2))])))
    sketch.line(body([(-0.062, 0.8), (0.062, 0.8)]))


def _robot(sketch: Sketch, body: Transform, ground: Transform) -> None:
    sketch.line(ground([(-0.3, -0.06), (0.3, -0.06)]), "guide", 2)
    sketch.shape(ground([(-0.06, -0.052), (-0.05, 0), (0.04, 0), (0.15, -0.035), (0.15, -0.052)]))
    sketch.limb(body([(0, 0.77), (0.15, 0.7), (0.26, 0.77)]), 5)
    sketch.limb(body([(0, 0.02), (0, 0.26)]), 8)
    sketch.limb(body([(0, 0.26), (0, 0.48)]), 11)
    sketch.limb(body([(0, 0.8), (0, 0.88)]), 5)
    sketch.shape(body(_outline([0.48, 0.6, 0.78, 0.82], [0.06, 0.058, 0.085, 0.06])))
    sketch.shape(body(_outline([0.86, 0.88, 0.98, 1.0], [0.045, 0.062, 0.062, 0.045])))
    sketch.line(body([(0.02, 0.945), (0.055, 0.945)]), "ink", 3)
    sketch.limb(body([(0, 0.76), (-0.14, 0.68), (-0.25, 0.73)]), 5)
    for joint in (0, 0.02), (0, 0.26), (0, 0.76):
        sketch.dot(body(joint), "guide", 5)


def three_problems() -> Figure:
    """A bat, a rocket and a robot, each with its weight and its support."""
    sketch = Sketch((-0.4, 2.36), (-0.45, 1.06), width=6.2)
    for i, (name, draw, height) in enumerate(
        [("bat", _bat, 0.66), ("rocket", _rocket, 0.5), ("robot", _robot, 0.56)]
    ):
        foot = (0.92 * i, 0.0)
        body, ground = _transform(foot, 0.24), _transform(foot, 0.0)
        draw(sketch, body, ground)
        center = body((0, height))
        sketch.arrow(center, center - [0, 0.32])
        sketch.center_of_mass(center)
        sketch.arrow(foot, ground((0, 0.36)), "guide")
        sketch.arrow(foot, ground((0.33, 0.0)), "force", 2.5)
        sketch.text(ground((0.03, -0.37)), name, size=15)
        if not i:
            sketch.text(center + np.array([0.04, -0.17]), "weight", ha="left")
            sketch.text((-0.04, 0.27), "support", "guide", ha="right")
            sketch.text((0.27, 0.09), "push", "force")
    return sketch.figure


def sliding_rod() -> Figure:
    """The rod on its base, with its four coordinates and its two forces."""
    sketch = Sketch((-1.08, 1.45), (-0.42, 1.17), width=5.2)
    sketch.floor((-0.75, 0.75), (-0.5, 0.75))
    foot, tip, up = np.zeros(3), np.array([0.66, 0.46, 0.95]), np.array([0.0, 0.0, 1.0])
    sketch.line([foot, tip * [1, 1, 0]], "guide", 4, alpha=0.35)
    sketch.guide([foot, 1.1 * up])
    sketch.guide([tip, tip * [1, 1, 0]])
    sketch.guide([(0, -0.5, 0), (0, 0, 0), (-0.75, 0, 0)])
    sketch.text(sketch.arc(foot, up, tip, 0.7), r"$\theta$", "angle", 15)
    sketch.text(sketch.arc(foot, (1, 0, 0), tip * [1, 1, 0], 0.5), r"$\varphi$", "angle", 15)
    for name, direction, offset in ("x", (0.72, 0, 0), -0.05), ("y", (0, 0.6, 0), -0.04):
        sketch.arrow(foot, direction, "force", 2.5)
        sketch.text(
            sketch.project(direction) + np.array([0.05, offset]), f"$f_{name}$", "force", 15
        )
    sketch.base(foot)
    sketch.line([foot, tip], "angle", 6)
    sketch.arrow(tip / 2, tip / 2 - 0.25 * up)
    sketch.center_of_mass(tip / 2)
    sketch.text(sketch.project(tip / 2) + np.array([0.11, -0.1]), "$mg$", size=15)
    sketch.text(
        sketch.project(tip) + np.array([0.06, -0.06]), "rod\nlength $d$\nmass $m$", ha="left"
    )
    sketch.text((-0.2, -0.29), "base at $(x, y)$, mass $M$", "position")
    return sketch.figure


def feedback_loop() -> Figure:
    """The controller and the rod, each feeding the other."""
    sketch = Sketch((0.0, 10.0), (0.2, 3.5))
    for left, name in (1.0, "controller"), (6.4, "rod"):
        sketch.shape([(left, 1.5), (left + 2.4, 1.5), (left + 2.4, 2.6), (left, 2.6)])
        sketch.text((left + 1.2, 2.05), name)
    sketch.arrow((3.4, 2.05), (5.05, 2.05), "force")
    sketch.text((4.15, 2.35), "force", "force")
    sketch.arrow((5.3, 3.3), (5.3, 2.3), "disturbance")
    sketch.text((5.5, 3.1), "kicks", "disturbance", ha="left")
    sketch.junction(5.3, 2.05)
    sketch.arrow((5.55, 2.05), (6.4, 2.05))
    sketch.line([(8.8, 2.05), (9.6, 2.05), (9.6, 0.9), (0.3, 0.9), (0.3, 2.05)], width=2)
    sketch.arrow((0.3, 2.05), (1.0, 2.05))
    sketch.text((5.0, 0.55), "state: positions, angles and their rates")
    return sketch.figure
