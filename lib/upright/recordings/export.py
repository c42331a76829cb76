"""A file's contents as it states them, in its own units, and perhaps without a rate or a unit."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from upright.arguments import Array, about
from upright.recordings.recording import MAX_FRAMES, Recording
from upright.recordings.units import METRES, SQUARES

MAX_POINTS = 20_000_000
"""Frames times markers."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Export:
    format: str
    tracks: dict[str, Array]
    """For each marker, a row of x, y and perhaps z for each frame. NaN in gaps."""
    rate: float | None
    start: float
    times: Array | None = None
    unit: str | None
    """The unit of length, if the file states one."""
    usual_unit: str | None = None
    """The format's usual unit, for a file that states none."""
    unit_of: str = "each position"
    """What the unit was stated for, to name it in a message."""
    warnings: tuple[str, ...] = ()

    @property
    def frames(self) -> int:
        return len(next(iter(self.tracks.values())))

    @property
    def planar(self) -> bool:
        return bool(next(iter(self.tracks.values())).shape[1] == 2)

    def recording(
        self, units: str | float | None, picture_center: tuple[float, float] | None = None
    ) -> Recording:
        """In metres, if the file or `units` says how long its unit is."""
        if self.rate is None:
            raise about("rate", "the file has no times, so give the rate of its frames with `rate`")
        if units is None and self.unit not in (None, *METRES):
            advice = "as the metres in one of those, or as px to take the scale from the stick"
            raise about("units", f"{self.unit_of} is in {self.unit!r}. Give `units` {advice}")
        units = units or self.usual_unit
        scale = METRES.get(units) if isinstance(units, str) else units
        if self.unit in METRES:
            if units is not None and scale != METRES[self.unit]:
                stated = f"the header gives {self.unit_of} in {self.unit}"
                raise about("units", f"`units` is {units!r}, but {stated}")
            scale = METRES[self.unit]
        elif self.unit not in (None, SQUARES) and units in METRES:
            raise about("units", f"`units` is {units!r}, but {self.unit_of} is in {self.unit!r}")
        depth = (0, 0), (0, int(self.planar))
        recording = Recording(
            self.rate,
            {name: np.pad(rows, depth) for name, rows in self.tracks.items()},
            start=self.start,
            times=self.times,
            warnings=self.warnings,
            units="px" if units == "px" else None,
            planar=self.planar,
            picture_center=picture_center,
        )
        return recording.in_metres(scale) if scale else recording


def check_size(frames: float, markers: int) -> None:
    if not frames <= MAX_FRAMES:
        raise ValueError(f"the file spans more than the limit of {MAX_FRAMES:,} frames")
    if frames * markers > MAX_POINTS:
        raise ValueError(
            f"{markers:,} markers in {frames:,.0f} frames are over the limit of {MAX_POINTS:,} "
            "points. Export only the stick's markers"
        )


def unique_names(names: Iterable[str]) -> list[str]:
    """Make the names unique, by adding its position to each that is repeated or empty.

    >>> unique_names(["tip", "foot", "tip", ""])
    ['tip #1', 'foot', 'tip #3', '#4']
    """
    names = list(names)
    while True:
        counts = Counter(names)
        if len(counts) == len(names) and "" not in counts:
            return names
        names = [n if n and counts[n] == 1 else f"{n} #{i}".strip() for i, n in enumerate(names, 1)]


def mark_gaps(track: Array, origin_is_real: bool = True) -> Array:
    """The track, with NaN in each row where the marker was lost.

    Some systems write zeros for a lost marker, or a huge number. With `origin_is_real`, a marker
    that is at the origin in every frame is taken to be really there.
    """
    lost = np.asarray(~(np.abs(track) < 1e12).all(axis=1))
    zero = (track == 0).all(axis=1)
    if not (origin_is_real and (lost | zero).all()):
        lost |= zero
    return np.where(lost[:, None], math.nan, track)
