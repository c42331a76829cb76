"""Corrections for the perspective of one level camera, as the stick moves in depth. z is up.

A point that is further away than usual by the share w of the camera's distance is drawn toward the
picture's centre by that share. The stick's size in the picture shows w.
"""

from dataclasses import replace

import numpy as np
from scipy.fft import dct, idct
from scipy.ndimage import median_filter

from upright.arguments import Array
from upright.recovery.lowpass import lowpass
from upright.recovery.track import Track

DEPTH_CUTOFF = 1.2
"""Hz. Faster changes in the stick's apparent size are mostly noise."""

MIN_NOISE_RATIO = 0.02
"""As a share of the depth's power. It keeps the depth finite where a lean and a shift cancel."""


def correct_shift(track: Track) -> Track:
    """Remove the shift toward the picture's centre, if it is known where that centre is.

    Let w be the depth of the centre of oscillation, L from the fingertip. The stick then leans away
    by w''/g, so the marker at s has the depth w + (s − L) w''/g. Seen from h below, that lean also
    shortens the stick by h w''/g. These are solved for w at each frequency, as in a Wiener filter.
    """
    if track.off_center is None:
        return track
    even, stick = track.resampled, track.stick
    size = _apparent_size(even)
    shrinking = np.mean(size) / size - 1
    hertz = np.arange(len(size)) * even.rate / (2 * len(size))
    lean = -((2 * np.pi * hertz) ** 2) / stick.gravity
    arms = track.distances - stick.center_of_oscillation
    gain = 1 + (arms.mean() + track.off_center[2]) * lean
    # A lean toward the camera also shortens the stick, about as much as one to the side lowers it.
    n = even.fit_line(even.filled)[1]
    leaning = 2 * np.std(n[:, 2] / np.linalg.norm(n, axis=1))
    noise = MIN_NOISE_RATIO + (leaning / max(np.std(shrinking), 1e-6)) ** 2
    spectrum = dct(shrinking) * gain / (gain**2 + noise + (hertz / DEPTH_CUTOFF) ** 8)
    depths = [np.interp(track.time, even.time, idct(spectrum * (1 + arm * lean))) for arm in arms]
    return replace(track, points=track.points + np.transpose(depths)[..., None] * track.off_center)


def correct_zoom(track: Track) -> Track:
    """One camera's view, zoomed in each frame so that the stick keeps its size."""
    if not track.planar:
        return track
    middle = track.filled.mean(axis=(0, 1))
    zoom = lowpass(_apparent_size(track), 4.0, track.rate)[:, None, None]
    return replace(track, points=middle + (track.points - middle) / zoom)


def _apparent_size(track: Track) -> Array:
    """The stick's apparent length in each frame, as a fraction of its true length."""
    return np.asarray(median_filter(np.linalg.norm(track.fit_line(track.filled)[1], axis=1), 3))
