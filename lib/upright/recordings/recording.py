"""Where each marker was, in each frame."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from upright import arguments
from upright.arguments import Array

MAX_FRAMES = 2_000_000
"""The longest recording: over two hours at 240 Hz."""


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """Marker positions in each frame, in the camera's own axes.

    >>> Recording(100.0, {"tip": np.zeros((201, 3))})
    <Recording: 2 s at 100 Hz of 'tip'>
    """

    rate: float
    """Frames per second, on average."""
    markers: Mapping[str, Array]
    """For each name, a row of x, y, z for each frame, m. A lost one is NaN, or masked."""
    _: KW_ONLY
    start: float = 0.0
    """The time of the first frame, s."""
    times: Array | None = None
    """The time of each frame, s, from a camera whose rate wanders. They overrule `start`."""
    warnings: tuple[str, ...] = ()
    """What was wrong with the file, or was assumed in reading it. `recover` passes these on."""
    units: str | None = "m"
    """Of the positions: "m", "px", or None if the file does not say. For those last two the
    numbers are the file's own, and `recover` takes the scale from the stick."""
    planar: bool = False
    """Whether one camera saw only x and y. Then z is zero, and the force along it is unknown."""
    picture_center: tuple[float, float] | None = None
    """The x and y of the centre of that camera's picture, in the same `units`, if it is known."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rate", arguments.number("rate", self.rate, above=0))
        object.__setattr__(self, "start", arguments.number("start", self.start))
        if self.units not in ("m", "px", None):
            raise arguments.refusal("units", self.units, '"m", "px" or None')
        if not isinstance(self.markers, Mapping) or not self.markers:
            raise arguments.refusal("markers", self.markers, "a dict from names to positions")
        tracks = {name: _track(name, rows) for name, rows in self.markers.items()}
        lengths = {name: len(rows) for name, rows in tracks.items()}
        if len(set(lengths.values())) > 1:
            raise arguments.refusal("the markers' numbers of frames", lengths, "all the same")
        if self.planar and any(np.nan_to_num(rows[:, 2]).any() for rows in tracks.values()):
            raise ValueError("every z must be zero in a planar recording")
        object.__setattr__(self, "markers", tracks)
        if self.picture_center is not None:
            if not self.planar:
                message = "`picture_center` is for one camera's view, but these tracks have a z"
                raise arguments.about("picture_center", message)
            center = arguments.vector("picture_center", self.picture_center, "xy")
            object.__setattr__(self, "picture_center", tuple(center.tolist()))
        if self.times is not None:
            times = arguments.array("times", self.times)
            frames = max(lengths.values())
            if times.shape != (frames,) or (np.diff(times) <= 0).any():
                raise arguments.refusal("times", times, "rising, with one for each frame")
            vars(self).update(times=times, start=float(times[0]))

    @property
    def time(self) -> Array:
        """The time of each frame, s."""
        even = self.start + np.arange(len(next(iter(self.markers.values())))) / self.rate
        return even if self.times is None else self.times

    def between(self, start: float | None = None, end: float | None = None) -> "Recording":
        """The frames from `start` to `end`, s, which keep their times."""
        first = -math.inf if start is None else arguments.number("start", start)
        last = math.inf if end is None else arguments.number("end", end)
        time, slack = self.time, 1e-3 / self.rate
        kept = (time >= first - slack) & (time <= last + slack)
        if not kept.any():
            accepted = f"in order, and overlap the recording's {time[0]:g} to {time[-1]:g} s"
            raise arguments.refusal("start and end", (start, end), accepted)
        markers = {name: rows[kept] for name, rows in self.markers.items()}
        times = None if self.times is None else time[kept]
        return replace(self, markers=markers, start=time[kept][0], times=times)

    def in_metres(self, scale: float) -> "Recording":
        """The recording in metres, given that its present unit is `scale` metres long."""
        markers = {name: scale * rows for name, rows in self.markers.items()}
        center = self.picture_center
        if center is not None:
            center = scale * center[0], scale * center[1]
        return replace(self, markers=markers, units="m", picture_center=center)

    def __repr__(self) -> str:
        names = ", ".join(map(repr, self.markers))
        names += {"m": "", "px": ", in pixels", None: ", in no stated unit"}[self.units]
        duration = self.time[-1] - self.start
        summary = f"<Recording: {duration:.4g} s at {self.rate:g} Hz of {names}>"
        return "\n".join([summary, *self.warnings])


def _track(name: object, rows: Array) -> Array:
    if not isinstance(name, str):
        raise arguments.refusal("a marker's name", name, "text")
    try:
        track = np.empty(0) if np.iscomplexobj(rows) else np.ma.array(rows, float).filled(np.nan)
    except (TypeError, ValueError):
        track = np.empty(0)
    if track.shape[1:] != (3,) or not 0 < len(track) <= MAX_FRAMES:
        raise ValueError(
            f"marker {name!r} must be real numbers in 1 to {MAX_FRAMES:,} rows of x, y and z"
        )
    return np.where(np.isfinite(track).all(axis=1, keepdims=True), track, np.nan)
