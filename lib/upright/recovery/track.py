"""The input of every recovery method, a `Track`, and its output, a `MethodResult`. z is up."""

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

MIN_SEPARATION = 0.01
"""Two markers show the stick's direction if they are at least this far apart along it, m."""


@dataclass(frozen=True, eq=False)
class Track:
    """The markers on one stick. The first frame and the last are `locatable`."""

    stick: Stick
    rate: float
    distances: Array
    """Of each marker from the fingertip, m."""
    points: Array
    """By frame, marker and axis, m. NaN in gaps."""
    planar: bool = False
    """Whether one camera saw the stick. Once z is up, y is the axis that it could not see."""
    times: Array | None = None
    """The time of each frame since the first, s, if they are unevenly spaced."""
    noise: float = math.nan
    """The standard deviation of the markers' noise in each coordinate, before any filter, m."""
    cutoff: float = math.inf
    """The frequency above which the points have already been smoothed, Hz."""
    off_center: Array | None = None
    """From the centre of one camera's picture to the markers' mean place, m, if it is known."""

    @property
    def time(self) -> Array:
        return np.arange(len(self.points)) / self.rate if self.times is None else self.times

    @cached_property
    def seen(self) -> NDArray[np.bool_]:
        """Whether each marker was seen, by frame and marker."""
        return np.asarray(np.isfinite(self.points).all(axis=2))

    @cached_property
    def locatable(self) -> NDArray[np.bool_]:
        """Whether each frame shows two markers far enough apart to locate the stick."""
        separated = np.abs(self.distances - self.distances[:, None]) >= MIN_SEPARATION
        has_partner = self.seen @ separated
        return np.asarray((self.seen & has_partner).any(axis=1))

    @cached_property
    def pair(self) -> tuple[int, int]:
        return best_pair(self.distances, self.seen)

    @cached_property
    def visibility_patterns(self) -> list[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
        """Each set of markers that is seen in some locatable frames, and those frames, as masks."""
        rows = np.ascontiguousarray(self.seen[self.locatable])
        as_bytes = rows.view(f"V{rows.shape[1]}")  # far quicker to sort than rows
        patterns = np.unique(as_bytes).view(bool).reshape(-1, rows.shape[1])
        return [(markers, (self.seen == markers).all(axis=1)) for markers in patterns]

    @cached_property
    def filled(self) -> Array:
        """The points, with a lost one inferred from the other markers, or else interpolated."""
        time, locatable, points = self.time, self.locatable, self.points.copy("C")
        for markers, frames in self.visibility_patterns:
            for lost in np.flatnonzero(~markers):
                weights = self.marker_weights(self.distances[lost], markers)
                points[frames, lost] = weights @ points[frames][:, markers]
        for values in points.reshape(len(points), -1).T:
            values[~locatable] = np.interp(time[~locatable], time[locatable], values[locatable])
        return points

    @cached_property
    def resampled(self) -> "Track":
        """The same motion at evenly spaced times."""
        if self.times is None:
            return self
        time = np.linspace(0, self.times[-1], round(self.times[-1] * self.rate) + 1)
        # A curve through every point would magnify the noise. This one is smooth above rate / 2.
        stiffness = self.rate / (np.pi * self.rate) ** 4
        points = make_smoothing_spline(self.times, self.filled, lam=stiffness)(time)
        nearest = np.interp(time, self.times, np.arange(len(self.times))).round().astype(int)
        points[~self.seen[nearest]] = np.nan
        points[np.abs(time - self.times[nearest]) > 0.1] = np.nan  # the camera paused
        # Unevenly spaced frames carry less information than as many even ones.
        rms_interval = math.sqrt(np.mean(np.minimum(np.diff(self.times), 0.2) ** 2))
        noise = self.noise * rms_interval / time[1]
        return replace(self, rate=1 / time[1], points=points, times=None, noise=noise)

    def noise_at(self, distance: float) -> float:
        """The noise in the point this far from the fingertip, m: its 90th percentile by frame."""
        frames = [frames.sum() for _, frames in self.visibility_patterns]
        gains = [
            np.linalg.norm(self.marker_weights(distance, markers))
            for markers, _ in self.visibility_patterns
        ]
        return self.noise * float(np.quantile(np.repeat(gains, frames), 0.9))

    def marker_weights(
        self, distance: float, markers: NDArray[np.bool_] | slice = slice(None)
    ) -> Array:
        """The least-squares weights that give, from the markers, the point at this distance."""
        fit = np.linalg.pinv(np.vander(self.distances[markers], 2, increasing=True))
        return np.asarray(fit[0] + distance * fit[1])

    def fit_line(self, points: Array) -> tuple[Array, Array]:
        """c and n in each frame, by fitting c + s n to `points`. n is not held to unit length."""
        contact = self.marker_weights(0.0) @ points
        return contact, self.marker_weights(1.0) @ points - contact

    def residuals(self, contact: Array, direction: Array) -> Array:
        """From where this motion puts each marker to where it was seen, m."""
        return self.points - contact[:, None] - self.distances[:, None] * direction[:, None]


@dataclass(frozen=True, eq=False)
class MethodResult:
    """The motion and the force that a method found, with a row for each frame."""

    state: Array
    """As a `Stick` has it: c, c', n, n'."""
    force: Array
    settings: dict[str, object]
    covariance: Array | None = None
    """Of the force, 3 by 3 in each frame, if the method knows it."""
    outliers: NDArray[np.bool_] | None = None
    """By frame and marker, the points that the method set aside."""


def best_pair(distances: Array, seen: NDArray[np.bool_]) -> tuple[int, int]:
    """The lower and the upper of the two markers that tell the most: far apart, and often seen."""

    def worth(pair: tuple[int, int]) -> float:
        return float(np.ptp(distances[list(pair)]) * seen[:, pair].all(axis=1).sum())

    return max(combinations(np.argsort(distances).tolist(), 2), key=worth)


def normalize(vector: Array, rate: Array) -> tuple[Array, Array]:
    """Rows of vectors scaled to unit length, and the rate of change of the result."""
    size = np.sqrt((vector * vector).sum(axis=-1, keepdims=True))
    n = vector / size
    return n, (rate - n * (n * rate).sum(axis=-1, keepdims=True)) / size
