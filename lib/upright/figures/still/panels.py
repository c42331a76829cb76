"""A stack of panels, drawn with matplotlib as web/draw/plot.js draws it on a canvas."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import SubFigure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import LogLocator

from upright.arguments import Array
from upright.figures.plot import Line, Map, Mark, Panel, Points, Region, Rule, Span, Text
from upright.figures.style import COLORS

SHADE = 0.2


def draw_panels(figure: SubFigure, panels: Sequence[Panel], columns: Mapping[str, Array]) -> None:
    for i, panel in enumerate(panels):
        axes = figure.add_subplot(len(panels), 1, i + 1)
        for mark in panel.marks:
            _draw(axes, mark, *(columns[v] if isinstance(v, str) else v for v in (mark.x, mark.y)))
        for name, axis in ("x", panel.x), ("y", panel.y):
            if axis.log:
                axes.set(**{f"{name}scale": "log"})
                ticks = getattr(axes, f"{name}axis")
                if axis.limits and axis.limits[1] < 200 * axis.limits[0]:
                    ticks.set_major_locator(LogLocator(subs=(1, 2, 5)))
                ticks.set_major_formatter("{x:g}")
                ticks.set_minor_formatter("")
        axes.set(xlim=panel.x.limits or axes.get_xlim(), ylim=panel.y.limits or axes.get_ylim())
        for span in (mark for mark in panel.marks if isinstance(mark, Span)):
            x, y = np.clip(span.x, *axes.get_xlim()), np.clip(span.y, *axes.get_ylim())
            _draw(axes, Region((), (), span.color, span.label), x[[0, 1, 1, 0]], y[[0, 0, 1, 1]])
        if panel.equal:
            axes.set_aspect("equal")
        if i + 1 < len(panels) and panels[i + 1].x == panel.x:
            axes.tick_params(labelbottom=False)
        else:
            axes.set_xlabel(panel.x.label)
        _title_and_legend(axes, panel, figure.bbox.width / figure.dpi)


def _title_and_legend(axes: Axes, panel: Panel, inches: float) -> None:
    """The y axis's name and the key, on one line if they fit."""
    labels = [mark.label for mark in panel.marks if mark.label]
    room = (inches - 0.6) * 14  # in letters
    key = sum(len(label) + 6 for label in labels)
    across = len(labels) if key <= room else 2
    fits = key + len(panel.y.label) <= room * (0.6 if panel.equal else 1)
    rows = 0 if fits or not labels else math.ceil(len(labels) / across)
    axes.set_title(panel.y.label, loc="left", pad=6 + 14 * rows)
    if labels:
        axes.legend(
            loc="lower right", bbox_to_anchor=(1, 1), ncols=across, borderaxespad=0,
            handlelength=1.6, columnspacing=1.0, handletextpad=0.5,
        )  # fmt: skip


def _draw(axes: Axes, mark: Mark, x: Array, y: Array) -> None:
    color, label = COLORS[mark.color], mark.label
    match mark:
        case Line():
            alpha = 0.45 if mark.pale else 1.0
            axes.plot(x, y, color=color, label=label, ls=mark.style, lw=1.3, alpha=alpha)
        case Points():
            axes.plot(
                x, y, "x" if mark.marker == "cross" else "o", color=color, label=label,
                ms=0.7 * mark.size, mew=0 if mark.marker == "dot" else 1.4,
                mfc=color if mark.marker == "dot" else "none",
            )  # fmt: skip
        case Region():
            axes.fill(x, y, color=color, alpha=SHADE, lw=0, label=label)
        case Rule():
            lines = [(axes.axvline, at) for at in x] + [(axes.axhline, at) for at in y]
            for i, (draw, at) in enumerate(lines):
                draw(at, color=color, ls=mark.style, lw=1.4, label="" if i else label)
        case Text():
            axes.text(
                x[0], y[0], mark.text, color=color, ha=mark.align, va="center", clip_on=True,
                path_effects=[withStroke(linewidth=3, foreground="white")],
            )  # fmt: skip
        case Map():
            cells = np.ma.masked_equal(mark.shaded, False)
            axes.pcolormesh(x, y, cells, cmap=ListedColormap([color]), alpha=1.5 * SHADE)
            axes.fill([], [], color=color, alpha=1.5 * SHADE, lw=0, label=label)
