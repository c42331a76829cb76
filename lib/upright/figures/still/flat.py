"""A flat, side-on scene at one moment, drawn with matplotlib."""

import numpy as np
from matplotlib.axes import Axes

from upright.figures.animation import Animation
from upright.figures.style import COLORS
from upright.pictures.picture import Scene


def draw_flat(axes: Axes, scene: Scene, animation: Animation) -> None:
    def read(clock: str, value: str | float) -> float:
        if not isinstance(value, str):
            return value
        return float(
            np.interp(animation.poster, animation.columns[clock], animation.columns[value])
        )

    left, right, bottom, top = scene.window or (-1.0, 1.0, -1.0, 1.0)
    size = min(right - left, top - bottom)
    axes.fill_between([left, right], bottom, 0, color="#eef0f3", linewidth=0)
    axes.plot([left, right], [0, 0], color=COLORS["guide"], linewidth=1, zorder=1)
    for body in scene.bodies:
        at = np.array([read(body.clock, part) for part in body.at])
        lean = np.radians(read(body.clock, body.lean))
        turn = np.array([[np.cos(lean), -np.sin(lean)], [np.sin(lean), np.cos(lean)]])
        axes.fill(*(at + np.array(body.outline) @ turn).T, color=COLORS[body.color], zorder=2)
        axes.annotate(
            body.label, tuple(at), (0, -7), textcoords="offset points", ha="center", va="top"
        )

    arrows = [shape for shape in scene.shapes if shape.kind != "link"]
    columns = [animation.columns[name] for shape in arrows for name in shape.along]
    strongest = max((np.abs(column).max() for column in columns), default=0.0) or 1.0
    for shape in scene.shapes:
        at = np.array([read(shape.clock, part) for part in shape.at] or [0.0, 0.0])
        along = np.array([read(shape.clock, name) for name in shape.along])
        if shape.kind == "link":
            ends = np.transpose([at, at + shape.length * along])
            axes.plot(*ends, color=COLORS["angle"], linewidth=4, zorder=1.5)
            continue
        push = along / strongest
        if np.abs(push).max() < 0.05:
            continue
        color = COLORS["force" if shape.kind == "control" else "disturbance"]
        path = at + np.linspace(0, 0.35 * size, 30)[:, None] * push
        if len(push) == 1:
            sweep = np.linspace(0, 1.2 * push[0], 30)
            radius = size * (0.2 if shape.kind == "control" else 0.3)
            path = at + radius * np.column_stack([np.sin(sweep), np.cos(sweep)])
        axes.plot(*path[:-2].T, color=color, linewidth=2, zorder=3)
        style = {"arrowstyle": "-|>", "color": color, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", tuple(path[-1]), tuple(path[-2]), arrowprops=style)
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_title(scene.title)
    axes.set_axis_off()
