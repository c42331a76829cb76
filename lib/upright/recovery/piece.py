"""One unbroken piece of a record: diagnosed, fitted, and turned back to the camera's axes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline

from upright.arguments import Array
from upright.recordings.recording import Recording
from upright.recovery import kalman, lowpass, predictive, prepare, smoother
from upright.recovery.diagnosis import OFF_CENTER, diagnose
from upright.recovery.motion import Recovery
from upright.recovery.noise import missed
from upright.recovery.perspective import aimed, steadied
from upright.recovery.track import Estimate, Track

METHODS: dict[str, Callable[..., Estimate]] = {
    "smoother": smoother.estimate,
    "predictive": predictive.estimate,
    "kalman": kalman.estimate,
    "filter": lowpass.estimate,
}

MOST_STRAYS = 0.1
"""The share of a marker's frames that may be set aside without a doubt."""

BALANCE_POINT_GUESSED = 0.04
"""The standard deviation of a balance point that was not given, as a share of the stick's length.
A foot or a cap with a tenth of the mass moves it by 0.05."""

BALANCE_POINT_MEASURED = 0.002
"""That of one that was given, as found on the edge of a ruler, m."""


def fitted(
    recording: Recording,
    markers: Mapping[str, float],
    seen: Track,
    kept: slice,
    method: str,
    vertical: str | ArrayLike | None,
    settings: dict[str, Any],
    balance_point_sd: float | None,
) -> Recovery:
    """`seen` and `kept` are the recording's track and its frames, from `prepare.select`."""
    if len(prepare.pieces(seen, kept)) > 1:
        raise ValueError("the markers stray from the stick for too long")
    stick, up = seen.stick, prepare.upward(seen, vertical)
    axes, origin = prepare.rotation(up), seen.filled.mean(axis=(0, 1))
    track = replace(seen, points=(seen.points - origin) @ axes.T)
    if recording.picture_center is not None:
        off_center = origin - [*recording.picture_center, 0.0]
        track = aimed(replace(track, off_center=off_center @ axes.T))

    checked = diagnose(track.even, axes)
    turned, track = track, steadied(checked.centered(track))
    try:
        found = _estimate(track, method, settings)
    except ValueError as error:
        causes = [*checked.doubts, *upside_down(up, vertical)]
        if not causes:
            raise
        raise ValueError(" ".join([f"{error}.", *causes])) from None
    good = track.seen if found.strays is None else track.seen & ~found.strays
    used = replace(track, points=np.where(good[..., None], track.points, np.nan))
    if checked.doubts and (good != track.seen).any():  # the strays may be all that was wrong
        rest = replace(turned, points=np.where(good[..., None], turned.points, np.nan))
        checked.doubts = diagnose(rest.even, axes).doubts
    doubts = [*checked.doubts, *upside_down(up, vertical)]

    def whole(values: NDArray[Any]) -> Array:
        rows = np.full((len(recording.time), *values.shape[1:]), np.nan)
        rows[kept] = values
        return rows

    state = found.state.reshape(-1, 4, 3) @ axes
    state[:, 0] += origin
    variance = np.full_like(found.force, np.nan)
    if found.covariance is not None:
        covariance = found.covariance + np.diag(checked.variance + missed(used, found))
        covariance += _from_balance_point(track, found, balance_point_sd)
        variance = np.einsum("ia,fij,ja->fa", axes, covariance, axes)
    force = found.force @ axes
    if track.planar:
        force[:, 2] = variance[:, 2] = np.nan
    rms, least = _rms(used, found)
    if rms > max(5 * least, 0.005) and not doubts:
        doubts.append(
            f"The recovered motion is {1000 * rms:.0f} mm from the measured one, where noise "
            f"accounts for {1000 * least:.1f} mm. The method has not followed the stick, and its "
            "forces should not be trusted."
        )
    gaps = [*_gaps(recording, used, kept, method)]
    misses = np.linalg.norm(track.misses(found.state[:, :3], found.state[:, 6:9]), axis=2)
    return Recovery(
        time=recording.time,
        force=whole(force),
        force_sd=whole(np.sqrt(variance)),
        state=whole(state.reshape(-1, 12)),
        rms=rms,
        noise=track.noise,
        warnings=(*recording.warnings, *doubts, *checked.notes, *(said for said, _ in gaps)),
        doubts=(*doubts, *(said for said, harmful in gaps if harmful)),
        assumptions=tuple(_assumptions(track, balance_point_sd)),
        misses=dict(zip(markers, whole(misses).T, strict=True)),
        stick=stick,
        vertical=up,
        method=method,
        settings=found.settings,
    )


def _estimate(track: Track, method: str, settings: dict[str, Any]) -> Estimate:
    """The smoother takes frames as they come. The other methods need them evenly spaced."""
    if method == "smoother" or track.even is track:
        return METHODS[method](track, **settings)
    found = METHODS[method](track.even, **settings)

    def back(rows: Array) -> Array:
        return np.asarray(CubicSpline(track.even.time, rows)(track.time))

    covariance = None if found.covariance is None else np.abs(back(found.covariance))
    return Estimate(back(found.state), back(found.force), found.settings, covariance)


def upside_down(up: Array, vertical: str | ArrayLike | None) -> Iterator[str]:
    if vertical is None and up.sum() < 0:
        yield (
            f"The stick points along -{'xyz'[up.argmin()]}, which was taken to be up. If it is "
            "not, the markers' distances are the wrong way round."
        )


def _from_balance_point(track: Track, found: Estimate, sd: float | None) -> Array:
    """The covariance that an uncertain balance point l adds to the force in each frame.

    The markers show c and n whatever l is, and F = m (c'' + l n'' + g e_z), so dF/dl = m n''.
    """
    stick = track.stick
    if sd is None:
        guessed = BALANCE_POINT_GUESSED * stick.length
        sd = BALANCE_POINT_MEASURED if stick.balance_point_is_given else guessed
    errors = stick.mass * sd * CubicSpline(track.time, found.state[:, 9:])(track.time, 1)
    return np.asarray(errors[:, :, None] * errors[:, None, :])


def _assumptions(track: Track, balance_point_sd: float | None) -> Iterator[str]:
    stick = track.stick
    if balance_point_sd is None and not stick.balance_point_is_given:
        reach = 1.96 * BALANCE_POINT_GUESSED * stick.length
        yield f"No balance point was given. It is taken to be halfway, within {100 * reach:.0f} cm."
    if track.cutoff < np.inf:
        yield (
            "The earlier filter is taken to have run both ways, with no lag. If it ran forward "
            "only, every force is late, and can be far outside its band. If you are not sure, "
            "export the tracks again with no filter."
        )
    if track.planar and track.off_center is None:
        yield (
            f"The stick is taken to be within {OFF_CENTER * stick.length:.1f} m of the middle of "
            "the picture. For a smaller error and narrower bands, say where that is, with "
            "--picture-center, or in Python with picture_center."
        )


def _rms(track: Track, found: Estimate) -> tuple[float, float]:
    """Equation 4.1, over the whole frames, and what noise alone gives."""

    def squares(misses: Array) -> Array:
        c, n = track.line(misses)
        along = track.stick.length * n
        return np.asarray(((c + along) ** 2 + along**2).sum(axis=1))  # E_r, by (2.1) and (2.2)

    placed = replace(track, points=track.filled)
    misses = placed.misses(found.state[:, :3], found.state[:, 6:9])[track.whole]
    tip = track.stick.length
    noise = track.noise_at(tip) / np.linalg.norm(track.shares(tip))  # more, if a marker was lost
    each_alone = noise * np.eye(len(track.distances))[..., None] * np.ones(3)
    return float(np.sqrt(squares(misses).mean())), float(np.sqrt(squares(each_alone).sum()))


def _gaps(
    recording: Recording, used: Track, kept: slice, method: str
) -> Iterator[tuple[str, bool]]:
    """Sentences on the points that were not used, and whether each is a reason for doubt."""
    time = recording.time[kept]
    if len(time) < len(recording.time):
        yield (
            f"Forces are only from {time[0]:.2f} to {time[-1]:.2f} s, with markers in view.",
            False,
        )
    for (name, rows), unused in zip(recording.markers.items(), ~used.seen.T, strict=True):
        lost = np.isnan(rows[kept, 0])
        for flags, fault in (
            (unused & lost, "is missing"),
            (unused & ~lost, "strays from the stick"),
        ):
            if runs := prepare.stretches(flags):
                begin, end = max(runs, key=lambda run: run[1] - run[0])
                blind = [b - a for a, b in prepare.stretches(flags & ~used.whole)]
                crude = bool(blind) and method in ("filter", "predictive")
                how = "Bridged" + " by straight lines" * crude if blind else "The others suffice"
                many = (flags & ~lost).sum() > MOST_STRAYS * (~lost).sum()
                if many:
                    how = (
                        "That is too many for chance. Check the tracking, and the times: if the "
                        "camera's rate changed, the file needs each frame's own time"
                    )
                yield (
                    f"Marker {name!r} {fault} in {flags.sum()} of the frames, at most "
                    f"{end - begin} in a row (at {time[begin]:.2f} s). {how}.",
                    bool(many) or (crude and max(blind) > 0.04 * used.rate),
                )
