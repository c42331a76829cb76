"""The `filter` method: smooth the markers, differentiate twice, and apply Newton's law."""

from functools import lru_cache

import numpy as np
from scipy import signal
from scipy.interpolate import make_interp_spline

from upright import arguments
from upright.arguments import Array
from upright.recovery.track import UP, MethodResult, Track, normalize

_butter = lru_cache(signal.butter)  # designing a filter takes longer than running it


def lowpass(values: Array, cutoff: float, rate: float) -> Array:
    """A Butterworth filter of order 4, run forward and then backward so that it has no lag."""
    sections = _butter(4, cutoff, fs=rate, output="sos")
    padding = min(len(values) - 1, round(3 * rate / cutoff))
    return np.asarray(signal.sosfiltfilt(sections, values, axis=0, padlen=padding))


def best_cutoff(track: Track) -> float:
    """The cut-off with the least expected error in the centre's acceleration.

    Where the filter passes a share H, the error is (1 − H)² signal + H² noise, and the signal is
    the record's spectrum less the noise's.
    """
    weights = track.marker_weights(track.stick.balance_point)
    hertz, power = signal.periodogram(weights @ track.filled, track.rate, "hann", axis=0)
    noise = (3 - track.planar) * track.noise_at(track.stick.balance_point) ** 2 * 2 / track.rate
    cutoffs = np.geomspace(1.0, min(15.0, 0.4 * track.rate), 60)

    def error(cutoff: float) -> float:
        ratio = np.tan(np.pi * hertz / track.rate) / np.tan(np.pi * cutoff / track.rate)
        H = 1 / (1 + ratio**8)
        return float(hertz**4 @ ((H * H - 2 * H) * power.sum(axis=1) + 2 * H * noise))

    return float(min(cutoffs, key=error))


def estimate(track: Track, *, cutoff: float | None = None) -> MethodResult:
    """`cutoff` is in Hz. By default it is chosen from the record's spectrum."""
    stick = track.stick
    cutoff = best_cutoff(track) if cutoff is None else arguments.number("cutoff", cutoff)
    if not track.rate / 10_000 <= cutoff < track.rate / 2:
        accepted = f"from {track.rate / 10_000:g} Hz to below half the rate, {track.rate / 2:g} Hz"
        raise arguments.refusal("cutoff", cutoff, accepted)
    smooth = lowpass(track.filled, cutoff, track.rate)
    time = track.time
    c, n = (make_interp_spline(time, values, 5) for values in track.fit_line(smooth))
    force = stick.mass * (c(time, 2) + stick.balance_point * n(time, 2) + stick.gravity * UP)
    state = np.hstack([c(time), c(time, 1), *normalize(n(time), n(time, 1))])
    return MethodResult(state, force, {"cutoff": cutoff})
