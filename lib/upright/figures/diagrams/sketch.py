"""A sheet for mechanical drawings, whose points may be in two dimensions or three."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from upright.arguments import Array
from upright.figures.style import COLORS

PointList: TypeAlias = ArrayLike | Sequence[Any]
"""Points, each an array or a tuple."""

INKS = COLORS | {"body": "#e3e7ec", "paper": "white"}


class Sketch:
    """A drawing of the region `x` by `y`, `width` inches wide."""

    def __init__(self, x: tuple[float, float], y: tuple[float, float], width: float = 5.6) -> None:
        self.figure = Figure((width, width * (y[1] - y[0]) / (x[1] - x[0])))
        self.figure.set_layout_engine("none")
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=x, ylim=y)
        self.axes.set_axis_off()
        self.layer = 0

    def project(self, points: PointList) -> Array:
        """Points on the paper. In three dimensions x runs to the right, y away, and z up."""
        given = np.asarray(points, dtype=float)
        if given.shape[-1] == 2:
            return given
        return np.asarray(given @ [[0.94, -0.17], [0.50, 0.36], [0.0, 1.0]])

    def _on_top(self) -> int:
        self.layer += 1
        return self.layer

    def line(self, points: PointList, ink: str = "ink", width: float = 1.2, **style: Any) -> None:
        self.axes.plot(
            *self.project(points).T, color=INKS[ink], linewidth=width, solid_capstyle="round",
            zorder=self._on_top(), **style,
        )  # fmt: skip

    def guide(self, points: PointList) -> None:
        """A construction line."""
        self.line(points, "guide", 0.9, linestyle=(0, (3, 3)))

    def shape(self, points: ArrayLike, ink: str = "body", edge: str = "ink", **style: Any) -> None:
        self.axes.fill(
            *self.project(points).T, facecolor=INKS[ink], edgecolor=INKS[edge], linewidth=1.1,
            zorder=self._on_top(), **style,
        )  # fmt: skip

    def limb(self, points: ArrayLike, width: float) -> None:
        """A thick line with an outline."""
        self.line(points, "ink", width + 2.2)
        self.line(points, "body", width)

    def arrow(self, tail: ArrayLike, head: ArrayLike, ink: str = "ink", width: float = 2) -> None:
        style = {"arrowstyle": "-|>", "color": INKS[ink], "linewidth": width}
        self.axes.annotate(
            "", tuple(self.project(head)), tuple(self.project(tail)), zorder=self._on_top(),
            arrowprops=style | {"shrinkA": 0, "shrinkB": 0, "mutation_scale": 8 + 3 * width},
        )  # fmt: skip

    def dot(self, point: ArrayLike, ink: str = "ink", size: float = 6) -> None:
        self.line([point], ink, marker="o", markersize=size)

    def center_of_mass(self, point: ArrayLike) -> None:
        self.dot(point, "ink", 9)
        self.dot(point, "paper", 6)
        self.dot(point, "ink", 2)

    def junction(self, x: float, y: float) -> None:
        """Where two signals of a block diagram are added."""
        self.dot((x, y), "ink", 20)
        self.dot((x, y), "paper", 17.5)
        self.text((x, y - 0.02), "+")

    def arc(self, center: ArrayLike, start: ArrayLike, end: ArrayLike, radius: float) -> Array:
        """Mark the angle between two directions, and return a place for its name."""
        a, b = (np.asarray(v, dtype=float) / np.linalg.norm(np.asarray(v)) for v in (start, end))
        between = np.linspace(a, b, 31)
        between /= np.linalg.norm(between, axis=1, keepdims=True)
        self.line(np.asarray(center) + radius * between, "angle", 1.5)
        return np.asarray(np.asarray(center) + 1.18 * radius * between[15])

    def text(
        self, point: ArrayLike, words: str, ink: str = "ink", size: float = 13, **style: Any
    ) -> None:
        x, y = self.project(point)
        # A thin outline, or the hairlines of italics vanish when the picture is scaled down.
        outline = [withStroke(linewidth=0.3, foreground=INKS[ink])]
        style = {"ha": "center", "va": "center", "path_effects": outline} | style
        self.axes.text(x, y, words, color=INKS[ink], size=size, zorder=self._on_top(), **style)

    def floor(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        """A grid on the plane z = 0, with the x and y axes along two of its edges."""
        for at in np.arange(x[0], x[1] + 0.01, 0.25):
            self.line([(at, y[0], 0), (at, y[1], 0)], "body", 0.9)
        for at in np.arange(y[0], y[1] + 0.01, 0.25):
            self.line([(x[0], at, 0), (x[1], at, 0)], "body", 0.9)
        corner = np.array([x[0], y[0], 0.0])
        for name, direction in zip("xyz", np.eye(3), strict=True):
            self.arrow(corner, corner + 0.4 * direction, "guide", 1)
            self.text(corner + 0.47 * direction, f"${name}$", "guide")

    def base(self, point: ArrayLike) -> None:
        """The sliding base, lying on the plane z = 0."""
        turn = np.linspace(0, 2 * np.pi, 40)
        rim = 0.075 * np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
        self.shape(np.asarray(point) + rim, "position", "position")
