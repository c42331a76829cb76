"""The drawings of Part V."""

import numpy as np
from matplotlib.figure import Figure

from upright.arguments import Array
from upright.figures.diagrams.sketch import Sketch


def _finger(sketch: Sketch, tip: Array) -> None:
    """A hand from the left, with the end of one finger under `tip`."""
    parts = [
        ([(-0.52, -0.15), (-0.33, -0.11)], 19),
        ([(-0.31, -0.1), (-0.22, -0.09)], 27),
        ([(-0.21, -0.056), (-0.09, -0.036), (0.014, -0.024)], 8),
        ([(-0.2, -0.085), (-0.135, -0.09)], 8),
        ([(-0.2, -0.125), (-0.15, -0.128)], 8),
        ([(-0.29, -0.07), (-0.24, -0.005), (-0.21, 0.03)], 9),
    ]
    for ink, outline in ("ink", 2.2), ("body", 0.0):
        for points, width in parts:
            sketch.line(tip + np.array(points), ink, width + outline)


def marked_stick() -> Figure:
    """The stick on a fingertip, with its markers, its weight and the finger's force."""
    sketch = Sketch((-0.72, 1.1), (-0.26, 1.06), width=5.2)
    n, across, foot = np.array([0.31, 0.95]), np.array([0.95, -0.31]), np.zeros(2)
    _finger(sketch, foot)
    sketch.guide([(0, 0), (0, 0.95)])
    sketch.line([0.01 * n, n], "angle", 6)
    for distance, name in (0.22, "lower marker, $s_1$"), (0.77, "upper marker, $s_2$"):
        sketch.dot(distance * n, "ink", 12)
        sketch.dot(distance * n, "paper", 9)
        sketch.text(distance * n + (0.06, 0.0), name, ha="left")
    sketch.arrow(n / 2, n / 2 - (0, 0.16))
    sketch.center_of_mass(n / 2)
    sketch.text(n / 2 + (0.05, -0.08), "$mg$", size=15, ha="left")
    sketch.arrow(foot, (-0.13, 0.42), "force", 2.5)
    sketch.text((-0.17, 0.34), r"$\mathbf{F}$", "force", 15, ha="right")
    sketch.dot(foot, "position", 8)
    sketch.text((0.07, -0.01), r"fingertip, $\mathbf{c}$", "position", ha="left")
    sketch.text(n + np.array([0.05, 0.0]), r"tip, $\mathbf{c} + d\,\mathbf{n}$", ha="left")
    sketch.arrow(0.58 * n - 0.07 * across, 0.8 * n - 0.07 * across, "angle", 1.5)
    sketch.text(0.74 * n - 0.13 * across, r"$\mathbf{n}$", "angle", 15)
    return sketch.figure


def center_of_oscillation() -> Figure:
    """A push across the stick turns it about one point, and a push along it moves every point."""
    sketch = Sketch((-0.62, 1.95), (-0.42, 1.22))
    n, across = np.array([0.2, 0.98]), np.array([0.98, -0.2])
    for i, name in enumerate(["pushed across", "pushed along"]):
        foot = np.array([1.25 * i, 0.0])
        places = np.linspace(0, 1, 7)
        moves = np.outer(0.42 * (1 - 1.5 * places), across)
        if i:
            places, moves = places[::2], np.tile(0.2 * n, (4, 1))
        starts = foot + np.outer(places, n) + 0.07 * i * across
        if not i:
            sketch.guide(starts + moves)
        for start, move in zip(starts, moves, strict=True):
            if np.hypot(*move) > 0.01:
                sketch.arrow(start, start + move, "guide", 1.2)
        sketch.line([foot, foot + n], "angle", 6)
        sketch.arrow(foot - (0.26 * n if i else 0.4 * across), foot, "force", 2.5)
        sketch.center_of_mass(foot + n / 2)
        sketch.dot(foot + 2 / 3 * n, "position", 11)
        sketch.text(foot + 2 / 3 * n - (0.07, 0.01), r"$\mathbf{p}$", "position", 16, ha="right")
        sketch.text(foot + np.array([0.05, -0.35]), name)
    return sketch.figure


def delayed_loop() -> Figure:
    """The loop through a person, with the misjudgement that keeps the stick moving."""
    sketch = Sketch((0.0, 10.0), (0.1, 3.7))
    for left, name in (1.7, "delay"), (4.15, "control\nlaw"), (6.9, "hand and\nstick"):
        width = 2.0 if left > 6 else 1.75
        sketch.shape([(left, 1.45), (left + width, 1.45), (left + width, 2.65), (left, 2.65)])
        sketch.text((left + width / 2, 2.05), name)
    sketch.arrow((3.45, 2.05), (4.15, 2.05))
    sketch.arrow((5.9, 2.05), (6.9, 2.05), "force")
    sketch.text((6.4, 2.95), "force", "force")
    sketch.line([(8.9, 2.05), (9.6, 2.05), (9.6, 0.85), (0.8, 0.85)], "angle", 2)
    sketch.arrow((0.8, 0.85), (0.8, 1.8), "angle")
    sketch.arrow((0.8, 3.4), (0.8, 2.3), "disturbance")
    sketch.text((1.0, 3.25), "misjudgement", "disturbance", ha="left")
    sketch.junction(0.8, 2.05)
    sketch.arrow((1.05, 2.05), (1.7, 2.05))
    sketch.text((5.0, 0.48), "lean", "angle")
    return sketch.figure
