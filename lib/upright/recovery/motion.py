"""`Recovery`, the result of `recover`, and the base class that it shares with `Trial`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from upright.arguments import Array
from upright.plants.stick import Stick


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StickMotion:
    """A stick's motion and the force on it, with a row for each frame."""

    stick: Stick
    force: Array
    """Of the finger on the stick, N."""
    state: Array
    """As a `Stick` has it: the contact point, its velocity, the direction, and its rate."""

    @property
    def contact(self) -> Array:
        """The fingertip, m."""
        return self.state[:, :3]

    @property
    def direction(self) -> Array:
        """The unit vector along the stick."""
        return self.state[:, 6:9]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Recovery(StickMotion):
    """The force and the motion that go with a recording.

    Each array has a row for each frame, in the recording's own axes. A row is NaN where nothing
    can be said, as before the markers come into view. From a planar recording, the force along z
    is NaN throughout.
    """

    time: Array
    """s."""
    force_sd: Array
    """The force's standard deviation, N: ±1.96 of these make a 95% band. NaN if unknown.
    It carries the markers' noise, the balance point's uncertainty and one camera's perspective."""
    rms: float
    """Equation 4.1 of Bodor et al.: how far the motion is from the measured one, m."""
    warnings: tuple[str, ...]
    """Sentences on gaps, and on whatever seems wrong with the recording or the fit."""
    vertical: Array
    """The unit vector that was taken to point up."""
    method: str
    settings: Mapping[str, Any]
    """The method's settings, whether given or chosen by it. For a record that was split, they are
    those of the longest piece."""
    doubts: tuple[str, ...] = ()
    """The warnings that are reasons not to trust the forces. The rest say what was done."""
    assumptions: tuple[str, ...] = ()
    """What had to be assumed because the markers cannot show it, as sentences for you to check."""
    misses: Mapping[str, Array] = field(default_factory=dict)
    """For each marker, how far it was seen from its place on the recovered stick, m."""
    noise: float = np.nan
    """The standard deviation of the markers' noise in each coordinate, m."""

    def __repr__(self) -> str:
        duration = self.time[-1] - self.time[0]
        summary = f"<Recovery: {duration:.4g} s by {self.method}, RMS {1000 * self.rms:.1f} mm>"
        return "\n".join([summary, *self.warnings, *self.assumptions])
