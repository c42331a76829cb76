"""The report's pictures. No text from the user's file is drawn in them."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import chi

from upright.arguments import Array
from upright.figures.style import COLORS
from upright.recordings.recording import Recording
from upright.recovery.motion import Recovery
from upright.recovery.prepare import true_runs

BINS = 1500
"""A longer trace is drawn by its least and greatest value in each of this many bins."""

WIDTH = 7.2


def forces(recording: Recording, found: Recovery, part: slice = slice(None)) -> Figure:
    count, time = 3 - recording.planar, found.time[part]
    figure = Figure(figsize=(WIDTH, 0.5 + 1.5 * count))
    for i, ax in enumerate(_panels(figure, count, recording, part)):
        force, spread = found.force[part, i], 1.96 * found.force_sd[part, i]
        at, low, high = _envelope(time, force - spread, force + spread)
        ax.fill_between(at, low, high, color=COLORS["force"], alpha=0.3, linewidth=0)
        _trace(ax, time, force, COLORS["force"])
        ax.set_ylabel(f"$F_{'xyz'[i]}$, N")
    return figure


def fit(recording: Recording, markers: Mapping[str, float], found: Recovery) -> Figure:
    figure = Figure(figsize=(WIDTH, 2.0 + 1.2 * len(markers)))
    top, *rest = _panels(figure, 1 + len(markers), recording, slice(None))
    tilt = np.degrees(np.arccos(np.clip(found.direction @ found.vertical, -1, 1)))
    _trace(top, found.time, tilt, COLORS["angle"])
    top.set(ylabel="tilt, °", ylim=(0, None))
    noise_limit = 1000 * found.noise * chi.ppf(0.99, 3 - recording.planar)
    for ax, (name, distance) in zip(rest, markers.items(), strict=True):
        miss = 1000 * found.misses[name]
        _trace(ax, found.time, miss, COLORS["position"], 0.6)
        ax.axhline(noise_limit, color=COLORS["ink"], linestyle="--", linewidth=0.9)
        usual = np.quantile(np.nan_to_num(miss), 0.9)  # so that one stray does not set the scale
        ax.set(ylabel=f"miss at\n{distance:g} m, mm", ylim=(0, 2 * max(usual, noise_limit)))
    return figure


def _panels(figure: Figure, count: int, recording: Recording, part: slice) -> list[Axes]:
    """A column of axes against time, shaded where fewer than two markers were seen."""
    time, frame = recording.time[part], 1 / recording.rate
    lost = sum(np.isfinite(rows[part, 0]) for rows in recording.markers.values()) < 2
    gaps = [
        (time[a] - frame / 2, time[b - 1] - time[a] + frame) for a, b in true_runs(np.asarray(lost))
    ]
    panels = list(figure.subplots(count, sharex=True))
    for ax in panels:
        shade = {"color": COLORS["guide"], "alpha": 0.2, "linewidth": 0.3}
        ax.broken_barh(gaps, (0, 1), transform=ax.get_xaxis_transform(), **shade)
    panels[-1].set(xlabel="time, s", xlim=time[[0, -1]])
    figure.align_ylabels()
    return panels


def _trace(ax: Axes, time: Array, values: Array, color: str, width: float = 1.0) -> None:
    at, low, high = _envelope(time, values, values)
    ax.plot(np.repeat(at, 2), np.column_stack([low, high]).ravel(), color=color, linewidth=width)


def _envelope(time: Array, low: Array, high: Array) -> tuple[Array, Array, Array]:
    starts = np.arange(0, len(time), max(1, len(time) // BINS))
    return time[starts], np.fmin.reduceat(low, starts), np.fmax.reduceat(high, starts)
