"""Fit one unbroken piece of a record, and report the result in the camera's axes."""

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
from upright.recovery.noise import smoothed_away_variance
from upright.recovery.perspective import correct_shift, correct_zoom
from upright.recovery.track import MethodResult, Track

METHODS: dict[str, Callable[..., MethodResult]] = {
    "smoother": smoother.estimate,
    "predictive": predictive.estimate,
    "kalman": kalman.estimate,
    "filter": lowpass.estimate,
}

MAX_OUTLIER_FRACTION = 0.1
"""If more than this fraction of a marker's points are outliers, the result is doubted."""

BALANCE_POINT_GUESSED = 0.04
"""The standard deviation of a balance point that was not given, as a share of the stick's length.
A foot or a cap with a tenth of the mass moves it by 0.05."""

BALANCE_POINT_MEASURED = 0.002
"""The standard deviation of a balance point that was measured on the edge of a ruler, m."""


def fit_piece(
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
    if len(prepare.split_at_gaps(seen, kept)) > 1:
        raise ValueError("the markers stray from the stick for too long")
    stick, up = seen.stick, prepare.find_vertical(seen, vertical)
    axes, origin = prepare.upright_axes(up), seen.filled.mean(axis=(0, 1))
    track = replace(seen, points=(seen.points - origin) @ axes.T)
    if recording.picture_center is not None:
        off_center = origin - [*recording.picture_center, 0.0]
        track = correct_shift(replace(track, off_center=off_center @ axes.T))

    diagnosis = diagnose(track.resampled, axes)
    uncorrected = track
    track = correct_zoom(diagnosis.center_markers(track))
    try:
        found = _run_method(track, method, settings)
    except ValueError as error:
        causes = [*diagnosis.doubts, *warn_if_upside_down(up, vertical)]
        if not causes:
            raise
        raise ValueError(" ".join([f"{error}.", *causes])) from None
    good = track.seen if found.outliers is None else track.seen & ~found.outliers
    used = replace(track, points=np.where(good[..., None], track.points, np.nan))
    if diagnosis.doubts and (good != track.seen).any():  # outliers may be the only fault
        rest = replace(uncorrected, points=np.where(good[..., None], uncorrected.points, np.nan))
        diagnosis.doubts = diagnose(rest.resampled, axes).doubts
    doubts = [*diagnosis.doubts, *warn_if_upside_down(up, vertical)]

    def padded(values: NDArray[Any]) -> Array:
        """With a row for every frame of the recording, NaN outside the piece."""
        rows = np.full((len(recording.time), *values.shape[1:]), np.nan)
        rows[kept] = values
        return rows

    state = found.state.reshape(-1, 4, 3) @ axes
    state[:, 0] += origin
    variance = np.full_like(found.force, np.nan)
    if found.covariance is not None:
        covariance = found.covariance + np.diag(
            diagnosis.variance + smoothed_away_variance(used, found)
        )
        covariance += _balance_point_covariance(track, found, balance_point_sd)
        variance = np.einsum("ia,fij,ja->fa", axes, covariance, axes)
    force = found.force @ axes
    if track.planar:
        force[:, 2] = variance[:, 2] = np.nan
    rms, noise_rms = _rms(used, found)
    if rms > max(5 * noise_rms, 0.005) and not doubts:
        doubts.append(
            f"The recovered motion is {1000 * rms:.0f} mm from the measured one, where noise "
            f"accounts for {1000 * noise_rms:.1f} mm. The method has not followed the stick, and "
            "its forces should not be trusted."
        )
    gaps = [*_gap_warnings(recording, used, kept, method)]
    misses = np.linalg.norm(track.residuals(found.state[:, :3], found.state[:, 6:9]), axis=2)
    return Recovery(
        time=recording.time,
        force=padded(force),
        force_sd=padded(np.sqrt(variance)),
        state=padded(state.reshape(-1, 12)),
        rms=rms,
        noise=track.noise,
        warnings=(
            *recording.warnings,
            *doubts,
            *diagnosis.notes,
            *(warning for warning, _ in gaps),
        ),
        doubts=(*doubts, *(warning for warning, harmful in gaps if harmful)),
        assumptions=tuple(_assumptions(track, balance_point_sd)),
        misses=dict(zip(markers, padded(misses).T, strict=True)),
        stick=stick,
        vertical=up,
        method=method,
        settings=found.settings,
    )


def _run_method(track: Track, method: str, settings: dict[str, Any]) -> MethodResult:
    """Run a method. Only the smoother accepts uneven frames, so the others get them resampled."""
    if method == "smoother" or track.resampled is track:
        return METHODS[method](track, **settings)
    found = METHODS[method](track.resampled, **settings)

    def at_frame_times(rows: Array) -> Array:
        return np.asarray(CubicSpline(track.resampled.time, rows)(track.time))

    covariance = None if found.covariance is None else np.abs(at_frame_times(found.covariance))
    return MethodResult(
        at_frame_times(found.state), at_frame_times(found.force), found.settings, covariance
    )


def warn_if_upside_down(up: Array, vertical: str | ArrayLike | None) -> Iterator[str]:
    if vertical is None and up.sum() < 0:
        yield (
            f"The stick points along -{'xyz'[up.argmin()]}, which was taken to be up. If it is "
            "not, the markers' distances are the wrong way round."
        )


def _balance_point_covariance(track: Track, found: MethodResult, sd: float | None) -> Array:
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


def _rms(track: Track, found: MethodResult) -> tuple[float, float]:
    """The RMS error of Bodor et al., (4.1), and the value that noise alone would give it, m."""

    def squares(residuals: Array) -> Array:
        c, n = track.fit_line(residuals)
        along = track.stick.length * n
        return np.asarray(((c + along) ** 2 + along**2).sum(axis=1))  # E_r, by (2.1) and (2.2)

    placed = replace(track, points=track.filled)
    residuals = placed.residuals(found.state[:, :3], found.state[:, 6:9])[track.locatable]
    tip = track.stick.length
    noise = track.noise_at(tip) / np.linalg.norm(
        track.marker_weights(tip)
    )  # more, if a marker was lost
    each_alone = noise * np.eye(len(track.distances))[..., None] * np.ones(3)
    return float(np.sqrt(squares(residuals).mean())), float(np.sqrt(squares(each_alone).sum()))


def _gap_warnings(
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
            if runs := prepare.true_runs(flags):
                begin, end = max(runs, key=lambda run: run[1] - run[0])
                bridged_lengths = [b - a for a, b in prepare.true_runs(flags & ~used.locatable)]
                linearly = bool(bridged_lengths) and method in ("filter", "predictive")
                if not bridged_lengths:
                    how = "The others suffice"
                else:
                    how = "Bridged by straight lines" if linearly else "Bridged"
                many = (flags & ~lost).sum() > MAX_OUTLIER_FRACTION * (~lost).sum()
                if many:
                    how = (
                        "That is too many for chance. Check the tracking, and the times: if the "
                        "camera's rate changed, the file needs each frame's own time"
                    )
                yield (
                    f"Marker {name!r} {fault} in {flags.sum()} of the frames, at most "
                    f"{end - begin} in a row (at {time[begin]:.2f} s). {how}.",
                    bool(many) or (linearly and max(bridged_lengths) > 0.04 * used.rate),
                )
