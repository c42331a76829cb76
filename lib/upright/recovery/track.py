"""What every method is given, and what every method gives back. In both, z is up."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_smoothing_spline

from upright.arguments import Array
from upright.plants.stick import Stick

UP = np.array([0.0, 0.0, 1.0])

APART = 0.01
"""Two markers show the stick's direction if they are at least this far apart along it, m."""


@dataclass(frozen=True, eq=False)
class Track:
    """The markers on one stick. The first frame and the last are whole."""

    stick: Stick
    rate: float
    distances: Array
    """Of each marker from the fingertip, m."""
    points: Array
    """By frame, marker and axis, m. NaN in gaps."""
    planar: bool = False
    """Whether one camera saw the stick. Once z is up, y is the axis that it could not see."""
    clock: Array | None = None
    """The time of each frame since the first, s, if they are unevenly spaced."""
    noise: float = math.nan
    """The markers' jitter in each coordinate, before any filter, m."""
    cutoff: float = math.inf
    """The frequency above which the points have already been smoothed, Hz."""
    off_center: Array | None = None
    """From the centre of one camera's picture to the markers' mean place, m, if it is known."""

    @property
    def time(self) -> Array:
        return np.arange(len(self.points)) / self.rate if self.clock is None else self.clock

    @cached_property
    def seen(self) -> NDArray[np.bool_]:
        """By frame and marker."""
        return np.asarray(np.isfinite(self.points).all(axis=2))

    @cached_property
    def whole(self) -> NDArray[np.bool_]:
        """Whether each frame has the two markers that it takes to place the stick."""
        s, seen = self.distances, self.seen
        return np.asarray((seen @ (np.abs(s - s[:, None]) >= APART) & seen).any(axis=1))

    @cached_property
    def pair(self) -> tuple[int, int]:
        return best_pair(self.distances, self.seen)

    @cached_property
    def views(self) -> list[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
        """Each set of markers that some whole frames have, and those frames."""
        rows = np.ascontiguousarray(self.seen[self.whole])
        kinds = np.unique(rows.view(f"V{rows.shape[1]}")).view(bool).reshape(-1, rows.shape[1])
        return [(kind, (self.seen == kind).all(axis=1)) for kind in kinds]

    @cached_property
    def filled(self) -> Array:
        """The points. A lost one is placed by the others, or else by a line across the gap."""
        time, whole, points = self.time, self.whole, self.points.copy("C")
        for kind, frames in self.views:
            for lost in np.flatnonzero(~kind):
                shares = self.shares(self.distances[lost], kind)
                points[frames, lost] = shares @ points[frames][:, kind]
        for values in points.reshape(len(points), -1).T:
            values[~whole] = np.interp(time[~whole], time[whole], values[whole])
        return points

    @cached_property
    def even(self) -> "Track":
        """The same motion at evenly spaced instants, for what needs them."""
        if self.clock is None:
            return self
        time = np.linspace(0, self.clock[-1], round(self.clock[-1] * self.rate) + 1)
        # A curve through every point would magnify the noise. This one is smooth above rate / 2.
        stiffness = self.rate / (np.pi * self.rate) ** 4
        points = make_smoothing_spline(self.clock, self.filled, lam=stiffness)(time)
        nearest = np.interp(time, self.clock, np.arange(len(self.clock))).round().astype(int)
        points[~self.seen[nearest]] = np.nan
        points[np.abs(time - self.clock[nearest]) > 0.1] = np.nan  # the camera paused
        # Frames that come in bunches are worth less than as many even ones.
        noise = self.noise * math.sqrt(np.mean(np.minimum(np.diff(self.clock), 0.2) ** 2)) / time[1]
        return replace(self, rate=1 / time[1], points=points, clock=None, noise=noise)

    def noise_at(self, distance: float) -> float:
        """That of the point this far from the fingertip, in all but the worst tenth of frames."""
        frames = [frames.sum() for _, frames in self.views]
        gains = [np.linalg.norm(self.shares(distance, kind)) for kind, _ in self.views]
        return self.noise * float(np.quantile(np.repeat(gains, frames), 0.9))

    def shares(self, distance: float, among: NDArray[np.bool_] | slice = slice(None)) -> Array:
        """The weights of the markers that best give the point this far from the fingertip."""
        fit = np.linalg.pinv(np.vander(self.distances[among], 2, increasing=True))
        return np.asarray(fit[0] + distance * fit[1])

    def line(self, points: Array) -> tuple[Array, Array]:
        """c and n in each frame, by fitting c + s n to `points`. n is not held to unit length."""
        contact = self.shares(0.0) @ points
        return contact, self.shares(1.0) @ points - contact

    def misses(self, contact: Array, direction: Array) -> Array:
        """From where this motion puts each marker to where it was seen, m."""
        return self.points - contact[:, None] - self.distances[:, None] * direction[:, None]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A method's answer, with a row for each frame."""

    state: Array
    """As a `Stick` has it: c, c', n, n'."""
    force: Array
    settings: dict[str, object]
    covariance: Array | None = None
    """Of the force, 3 by 3 in each frame, if the method knows it."""
    strays: NDArray[np.bool_] | None = None
    """By frame and marker, the points that the method set aside."""


def best_pair(distances: Array, seen: NDArray[np.bool_]) -> tuple[int, int]:
    """The lower and the upper of the two markers that tell the most: far apart, and often seen."""

    def worth(pair: tuple[int, int]) -> float:
        return float(np.ptp(distances[list(pair)]) * seen[:, pair].all(axis=1).sum())

    return max(combinations(np.argsort(distances).tolist(), 2), key=worth)


def unit(vector: Array, rate: Array) -> tuple[Array, Array]:
    """Rows of vectors scaled to unit length, and the rate of change of the result."""
    size = np.sqrt((vector * vector).sum(axis=-1, keepdims=True))
    n = vector / size
    return n, (rate - n * (n * rate).sum(axis=-1, keepdims=True)) / size
