"""Estimates of the markers' noise, and of the force that smoothing has removed with it."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import next_fast_len, rfft, rfftfreq
from scipy.ndimage import median_filter

from upright.arguments import Array
from upright.recovery.lowpass import lowpass
from upright.recovery.track import MethodResult, Track

MIN_NOISE = 1e-5
"""The floor on an estimate of the noise, m."""

HAND_BANDWIDTH = 6.0
"""Hz. A hand does little above this, and the noise there would swamp it."""

PEAK_THRESHOLD = 7.0
"""A spectral peak counts as motion if it has this many times the noise's power."""


def measure_noise(track: Track) -> tuple[float, float]:
    """The noise in each coordinate, m, and the frequency above which it has been filtered away.

    Fourth differences of the tracks measure the noise, unless the tracks have been filtered. The
    distance between two markers should be constant, so its variation is noise at every frequency.
    If that is stronger at low frequencies than at high ones, the tracks have been filtered, and
    the low frequencies give the noise before the filter.
    """
    # To one camera the distance also changes slowly as the stick moves in depth.
    low, high = (4.0, 7.0) if track.planar else (1.0, 4.0)
    (a, b), time = track.pair, track.time
    spacing = np.linalg.norm(track.points[:, b] - track.points[:, a], axis=1) / np.sqrt(2)
    seen = np.isfinite(spacing)
    steady = median_filter(np.interp(time, time[seen], spacing[seen]), 5)
    spacing -= lowpass(steady, 0.6 * low, track.rate)
    spacing[np.abs(spacing) > 6 * np.nanmedian(np.abs(spacing))] = np.nan  # outliers
    hertz, power = _spectrum(spacing[:, None], track.rate)
    low_band_sd = float(np.sqrt(power[(hertz > low) & (hertz < high)].mean()))
    sampling_error = 2.5 / np.sqrt((high - low) * np.isfinite(spacing).sum() / track.rate)
    high_band_sd = white_noise_sd(time, track.points)
    if low_band_sd < (1.1 + sampling_error) * max(high_band_sd, white_noise_sd(time, spacing)):
        return high_band_sd, math.inf
    # The cut-off is that of an ideal filter that would leave the same noise power.
    return low_band_sd, float(low + power[hertz > low].sum() * hertz[1] / low_band_sd**2)


def smoothed_away_variance(track: Track, found: MethodResult) -> Array:
    """The variance, along each axis, of the force that has been smoothed away, N².

    The methods smooth away fast motion such as a tremor, which then shows in the residuals.
    An earlier filter is taken for a Gaussian one, which passes exp(−π/8 (f/cutoff)²).
    """
    l = track.stick.balance_point
    residuals = (
        track.marker_weights(l) @ track.filled - found.state[:, :3] - l * found.state[:, 6:9]
    )
    residuals[~track.locatable] = np.nan
    hertz, power = _spectrum(residuals, track.rate)
    peaks = np.where(power > PEAK_THRESHOLD * track.noise_at(l) ** 2, power, 0.0)
    force_power = _spectrum(found.force - found.force.mean(axis=0), track.rate)[1]
    by_method = peaks * (track.stick.mass * (2 * np.pi) ** 2) ** 2
    by_earlier_filter = force_power * (np.pi / 8 / track.cutoff**2) ** 2
    lost = by_method + by_earlier_filter
    return np.asarray((hertz**4 * (hertz < HAND_BANDWIDTH)) @ lost / len(hertz))


def _spectrum(rows: Array, rate: float) -> tuple[Array, Array]:
    """Frequencies, and the power at each, which for white noise is its variance. NaN is a gap."""
    size = next_fast_len(2 * len(rows))  # so that no wave falls between two frequencies
    power = np.abs(rfft(np.nan_to_num(rows), size, axis=0)) ** 2
    return rfftfreq(size, 1 / rate), power / np.maximum(np.isfinite(rows).sum(axis=0), 1)


def white_noise_sd(time: Array, values: Array) -> float:
    """The standard deviation of white noise, from divided differences of the fourth order."""
    near = sliding_window_view(time, 5)
    weights = 1 / np.prod([near - np.roll(near, by, axis=1) for by in range(1, 5)], axis=0)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    sizes = np.abs(np.einsum("fk,f...k->f...", weights, sliding_window_view(values, 5, axis=0)))
    sizes = sizes[sizes > 1e-12]
    median = float(np.median(sizes)) if sizes.size else 0.0
    return max(1.4826 * median, MIN_NOISE)  # the median absolute deviation, as a standard deviation
