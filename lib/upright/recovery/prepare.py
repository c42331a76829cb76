"""From a `Recording` to the `Track` of one stick: choose the markers, and find which way is up."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import median_filter

from upright import arguments
from upright.arguments import Array
from upright.plants.stick import Stick
from upright.recordings.recording import Recording
from upright.recovery.noise import measure_noise, white_noise_sd
from upright.recovery.track import MIN_SEPARATION, Track

RATES = 20.0, 2000.0
"""The slowest and the fastest camera, Hz."""

MIN_DURATION, LONGEST_GAP = 1.0, 1.0
"""The shortest usable record, and the longest gap that can be bridged, s."""

MAX_FRAMES = 1_000_000

MAX_JUMP = 0.05
"""A point this far from the median of the neighbouring frames is an outlier, m."""

AXES = {
    "x": (1, 0, 0),
    "y": (0, 1, 0),
    "z": (0, 0, 1),
    "-x": (-1, 0, 0),
    "-y": (0, -1, 0),
    "-z": (0, 0, -1),
}


def select(recording: Recording, stick: Stick, markers: Mapping[str, float]) -> tuple[Track, slice]:
    """The track of the named markers, without outliers, and the slice of frames that it spans."""
    for name, distance in markers.items():
        if not 0 <= distance <= 1.05 * stick.length:
            accepted = f"in metres, from 0 to the stick's length of {stick.length:g}"
            raise arguments.refusal(f"markers[{name!r}]", distance, accepted)
    distances = np.array(list(markers.values()), dtype=float)
    if np.ptp(distances) < MIN_SEPARATION:
        raise arguments.refusal("markers", dict(markers), f"at least {MIN_SEPARATION:g} m apart")
    if not RATES[0] <= recording.rate <= RATES[1]:
        accepted = "from {:g} to {:g} Hz".format(*RATES)
        raise arguments.refusal("the recording's rate", recording.rate, accepted)
    if len(recording.time) > MAX_FRAMES:
        raise ValueError(
            f"the recording has {len(recording.time):,} frames, and the limit is {MAX_FRAMES:,}. "
            "Take a part of it with recording.between(start, end)"
        )
    points = np.stack([recording.markers[name] for name in markers], axis=1)
    time = recording.time - recording.time[0]
    uneven = np.abs(time * recording.rate - np.arange(len(time))).max() > 1e-3
    given = Track(
        stick, recording.rate, distances, points, recording.planar, time if uneven else None
    )
    track, kept = _trim_ends(given)
    _check_spacing(track)

    window = max(5, 2 * round(0.05 * track.rate) + 1), 1, 1
    median = median_filter(track.filled, window, mode="mirror")
    jump = max(MAX_JUMP, 10 * white_noise_sd(track.time, track.points))
    jumped = np.linalg.norm(track.points - median, axis=2) > jump
    along = track.fit_line(track.filled)[1]
    swapped = along @ np.median(along, axis=0) < 0
    points[kept][jumped | swapped[:, None]] = np.nan
    track, kept = _trim_ends(replace(given, points=points))
    noise, cutoff = measure_noise(track)
    return replace(track, noise=noise, cutoff=cutoff), kept


def split_at_gaps(track: Track, kept: slice) -> list[slice]:
    """The recording's frames between the gaps that are too long to bridge."""
    locatable = np.flatnonzero(track.locatable)
    breaks = np.flatnonzero(np.diff(track.time[locatable]) > LONGEST_GAP + 1.001 / track.rate) + 1
    return [slice(run[0], run[-1] + 1) for run in np.split(kept.start + locatable, breaks)]


def true_runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The first index of each run of True, and the index after its end."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _trim_ends(track: Track) -> tuple[Track, slice]:
    locatable = np.flatnonzero(track.locatable)
    if len(locatable) < MIN_DURATION * track.rate:
        raise ValueError(
            f"two markers must be seen together for at least {MIN_DURATION:g} s, "
            f"but are for {len(locatable) / track.rate:.3g} s"
        )
    kept = slice(locatable[0], locatable[-1] + 1)
    times = None if track.times is None else track.times[kept] - track.times[kept.start]
    return replace(track, points=track.points[kept], times=times), kept


def _check_spacing(track: Track) -> None:
    a, b = track.pair
    measured = np.nanmedian(np.hypot.reduce(track.points[:, b] - track.points[:, a], axis=1))
    given = track.distances[b] - track.distances[a]
    if not 0.75 < measured / given < 1.25:
        hints = [
            unit for unit, n in [("cm", 100), ("mm", 1000)] if 0.75 < measured / given / n < 1.25
        ]
        advice = f'Read the file with units="{hints[0]}"' if hints else "Check their names"
        raise ValueError(
            f"the markers are {measured:.4g} m apart in the recording, but {given:.4g} m apart "
            f"by the distances given. {advice}"
        )


def find_vertical(track: Track, vertical: str | ArrayLike | None) -> Array:
    """The unit vector that points up, in the camera's axes."""
    along = np.median(track.fit_line(track.filled)[1], axis=0)
    if vertical is None:
        vertical = max(AXES, key=lambda name: along @ AXES[name])
    if isinstance(vertical, str) and vertical.lower() not in AXES:
        raise arguments.refusal("vertical", vertical, f"one of {list(AXES)}, a vector, or None")
    named = AXES[vertical.lower()] if isinstance(vertical, str) else vertical
    up = arguments.vector("vertical", named, "xyz")
    if track.planar and up[2]:
        raise arguments.refusal("vertical", vertical, "in the plane of x and y, as the tracks are")
    if not up @ along > 0.7 * np.linalg.norm(up) * np.linalg.norm(along):
        raise ValueError(
            f"the stick mostly points along {(along.round(2) + 0.0).tolist()}, over 45° from "
            f"vertical = {vertical!r}, so it is not being balanced. Check vertical, and which "
            "marker is the lower"
        )
    return np.asarray(up / np.linalg.norm(up))


def upright_axes(up: Array) -> Array:
    """The rows are right-handed axes, of which the third is `up`."""
    first = np.eye(3)[np.argmin(np.abs(up) > 0.7)]
    first = first - (first @ up) * up
    first /= np.linalg.norm(first)
    return np.array([first, np.cross(up, first), up])
