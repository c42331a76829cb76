"""An animation's scene at one moment, drawn with matplotlib."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from upright.arguments import Array
from upright.figures.animation import Animation
from upright.figures.still.flat import draw_flat
from upright.figures.style import COLORS
from upright.pictures.picture import Scene

YAW, PITCH = 0.45, 0.36
"""Where the camera starts, here and on the canvas."""


def draw_scene(axes: Axes, scene: Scene, animation: Animation, size: float) -> None:
    if scene.bodies:
        draw_flat(axes, scene, animation)
        return

    def track(clock: str, names: Sequence[str], times: Array | float) -> Array:
        parts = [
            np.interp(times, animation.columns[clock], animation.columns[name]) for name in names
        ]
        return np.stack([*parts, 0 * parts[0]][:3], axis=-1)

    center = track(scene.shapes[0].clock, scene.shapes[0].at, animation.poster) * [1, 1, 0]
    right = np.array([np.cos(YAW), np.sin(YAW), 0.0])
    up = np.sin(PITCH) * np.array([-np.sin(YAW), np.cos(YAW), 0.0]) + [0.0, 0.0, np.cos(PITCH)]

    def project(points: ArrayLike) -> Array:
        return np.asarray([right, up] @ ((np.array(points) - center) / size).T)

    for offset in np.linspace(-0.75, 0.75, 7):
        half = np.sqrt(0.8**2 - offset**2)
        for ends in (
            [(offset, -half, 0), (offset, half, 0)],
            [(-half, offset, 0), (half, offset, 0)],
        ):
            axes.plot(*project(center + size * np.array(ends)), color="#d5dae0", linewidth=0.8)
    arrows = [shape for shape in scene.shapes if shape.kind in ("control", "kick")]
    sizes = [np.abs(animation.columns[name]).max() for shape in arrows for name in shape.along]
    strongest = max(sizes, default=0.0)
    for shape in scene.shapes:
        recently = np.linspace(animation.poster - 1.2, animation.poster, 60)
        feet, along = (track(shape.clock, names, recently) for names in (shape.at, shape.along))
        foot = feet[-1]
        if shape not in arrows:
            tips, joint = feet + shape.length * along, 7 if shape.kind == "link" else 11
            axes.plot(
                *project([foot, tips[-1]] * np.array([1, 1, 0])), color="#b9bfc7", linewidth=4
            )
            axes.plot(*project(tips), color=COLORS["angle"], linewidth=1, alpha=0.45)
            axes.plot(*project([foot, tips[-1]]), color=COLORS["angle"], linewidth=5, zorder=4)
            axes.plot(*project([foot]), "o", color=COLORS["position"], markersize=joint, zorder=5)
        elif np.abs(along[-1]).max() > strongest / 20:
            color = COLORS["force" if shape.kind == "control" else "disturbance"]
            head = project(foot + 0.6 * size * along[-1] / strongest)
            style = {"arrowstyle": "-|>", "color": color, "linewidth": 2, "shrinkA": 0}
            axes.annotate("", tuple(head), tuple(project(foot)), arrowprops=style)
    axes.set(xlim=(-0.9, 0.9), ylim=(-1.05 if scene.hangs else -0.35, 1.1), aspect="equal")
    axes.set_title(scene.title)
    axes.set_axis_off()
