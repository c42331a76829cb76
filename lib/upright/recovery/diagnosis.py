"""Whether the markers move as this stick would on a fingertip, and if not, the likely cause.

On a fingertip, n × (p'' + g e_z) = 0 whatever the force, where p = c + L n. Each fault leaves an
imbalance of its own shape, so least squares can find the size of each.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.fft import dct
from scipy.interpolate import make_interp_spline
from scipy.ndimage import binary_opening, minimum_filter1d, uniform_filter1d

from upright.arguments import Array
from upright.recovery.lowpass import lowpass
from upright.recovery.noise import HAND_BANDWIDTH
from upright.recovery.track import UP, Track

SPACING, OFFSET, TILT = 0.003, 0.004, np.radians(0.15)
"""The least error worth a warning: between the markers (m), along the stick (m), and in the
vertical (rad)."""

BESIDE, IMBALANCE = 0.002, 0.02
"""The least error worth a warning: to the side of the stick's axis (m), and in an
imbalance of no known shape (m/s²)."""

CUTOFF = 2.0
"""Hz. Below this, even second derivatives stand well clear of the noise."""

SIGNIFICANT_CHI2 = 16.0
"""A χ² above this is significant."""

OFF_CENTER = 1.0
"""Where the picture's centre is not given, the bands hold for a stick this many of its lengths from
it, sideways or upward."""


@dataclass
class Diagnosis:
    offsets: Array
    """From the axis to each marker when the stick is upright, m."""
    variance: Array = field(default_factory=lambda: np.zeros(3))
    """What the remaining uncertainties add to the force's variance along each axis, N²."""
    doubts: list[str] = field(default_factory=list)
    """Sentences on what may have made the forces wrong."""
    notes: list[str] = field(default_factory=list)
    """Sentences on what has been allowed for."""

    def center_markers(self, track: Track) -> Track:
        """With the markers moved onto the axis."""
        if not self.offsets.any():
            return track
        n = track.fit_line(track.filled - self.offsets)[1]
        return replace(track, points=track.points - _rotate_offsets(self.offsets, n))


class LowBand:
    """The low frequencies of a track, tapered to zero at its ends and gaps, and their noise."""

    def __init__(self, track: Track) -> None:
        self.track, rate = track, track.rate
        self.c, self.n = track.fit_line(lowpass(track.filled, min(8.0, rate / 3), rate))
        gaps = binary_opening(~track.locatable, np.ones(int(0.04 * rate) + 1, bool))
        edge = 2 * round(0.1 * rate) + 1
        usable = minimum_filter1d(1.0 - gaps, 2 * edge + 1, mode="constant")
        self.taper = uniform_filter1d(usable, edge)
        L = track.stick.center_of_oscillation  # a lost marker counts as more noise
        self.jitter = track.noise_at(L) / np.linalg.norm(track.marker_weights(L))
        self.seconds = usable.sum() / rate
        self.hertz = np.arange(len(usable)) * rate / (2 * len(usable))

    def second_derivative(self, rows: Array) -> Array:
        return np.asarray(make_interp_spline(self.track.time, rows, 5)(self.track.time, 2))

    def spectrum(self, rows: Array, below: float = CUTOFF) -> Array:
        """The cosine transform, a row for each frequency `below`, scaled to the mean square."""
        tapered = rows.T * self.taper / np.linalg.norm(self.taper)
        return np.asarray(dct(tapered, norm="ortho").T[self.hertz < below])

    def noise_sd(self, weights: Array, acceleration_weights: Array) -> Array:
        """The noise in the spectrum of Σ weights × marker + acceleration_weights × marker''."""
        squares = (2 * np.pi * self.hertz[self.hertz < CUTOFF, None]) ** 2
        gains = np.linalg.norm(weights - squares * acceleration_weights, axis=1)
        return np.asarray(gains * self.jitter / np.sqrt(len(self.taper)))

    def regress(self, table: Array) -> tuple[Array, Array, float]:
        """Regress the first column on the rest, all in units of the noise.

        Returns the coefficients, their covariance, and the RMS residual, which is 1 for noise.
        """
        y, X = table[:, 0], table[:, 1:]
        inverse = np.linalg.pinv(X.T @ X)
        sizes = inverse @ X.T @ y
        share = self.seconds * self.track.rate / len(self.taper)
        misfit = float(np.linalg.norm(y - X @ sizes) / np.sqrt(len(y)))
        return sizes, max(misfit, 1.0) ** 2 * inverse / share, misfit


def diagnose(track: Track, axes: Array) -> Diagnosis:
    """The rows of `axes` are the track's axes in the camera's. The frames are evenly spaced."""
    diagnosis = Diagnosis(_offsets_from_line(track))
    band = LowBand(diagnosis.center_markers(track))
    if band.seconds < 1.5:
        diagnosis.doubts.append(
            "Too little of the record is unbroken to check the markers' places and the vertical."
        )
    else:
        _fit_faults(diagnosis, band, axes)
    if (beside := np.linalg.norm(diagnosis.offsets, axis=1).max()) > BESIDE:
        diagnosis.notes.append(
            f"The markers seem to sit beside the stick's axis, by some {1000 * beside:.0f} mm. "
            "That has been allowed for."
        )
    diagnosis.doubts = _check_spacing(diagnosis.center_markers(track)) or diagnosis.doubts
    if track.cutoff < np.inf:
        sentence = (
            f"The tracks seem to have been smoothed already, above about {track.cutoff:.0f} Hz."
        )
        if track.cutoff < 7:
            diagnosis.doubts.append(
                f"{sentence} That takes away some of the force, and the bands can only guess how "
                "much. Export them again, with no filter."
            )
        else:
            diagnosis.notes.append(
                f"{sentence} That has been allowed for, if the filter ran both ways."
            )
    return diagnosis


def _rotate_offsets(offsets: Array, direction: Array) -> Array:
    """Horizontal offsets, rotated with the stick as it leans without spin, by frame and offset."""
    n = direction / np.linalg.norm(direction, axis=1, keepdims=True)
    amounts = n @ offsets.T / (1 + n[:, 2:])
    return np.asarray(offsets - amounts[..., None] * (n + UP)[:, None])


def _median(rows: Array) -> Array:
    """The median over the frames that have a value, or zero if none has."""
    return np.asarray(np.nanmedian(np.where(np.isnan(rows).all(axis=0), 0.0, rows), axis=0))


def _offsets_from_line(track: Track) -> Array:
    """How far each marker is to the side of the line through the best two."""
    (a, b), s = track.pair, track.distances
    lower, upper = track.points[:, [a]], track.points[:, [b]]
    residuals = track.points - lower - ((s - s[a]) / (s[b] - s[a]))[:, None] * (upper - lower)
    median = _median(residuals) * [1, 1, 0]
    return np.asarray(median * (np.abs(median) > track.noise / 2))


def _check_spacing(track: Track) -> list[str]:
    """A doubt, if the markers are not as far apart as the distances given say."""
    (a, b), points = track.pair, track.points
    n = points[:, b] - points[:, a]
    along = ((points - points[:, [a]]) @ n[..., None])[..., 0] / np.linalg.norm(n, axis=1)[:, None]
    given = track.distances - track.distances[a]
    errors = _median(along - given)
    worst = np.abs(errors).argmax()
    if abs(errors[worst]) < max(SPACING, _median(np.abs(along - given - errors))[worst]):
        return []
    measured = abs(given[worst] + errors[worst])
    which = f" at {track.distances[a]:g} and {track.distances[worst]:g} m" * (len(given) > 2)
    return [
        f"The markers{which} are {1000 * measured:.0f} mm apart, but the distances "
        f"given differ by {1000 * abs(given[worst]):.0f} mm. A marker distance is probably wrong."
    ]


def _fit_faults(diagnosis: Diagnosis, band: LowBand, axes: Array) -> None:
    """Fit the faults to the imbalance.

    If every marker is really δ further up, that leaves δ n × n'', and if it is o to one side,
    n × o''. If up is really e_z + t, it leaves g t × n. If the markers' line is askew to the stick
    by k, it leaves k × (p'' + g e_z). The last two differ only as the hand rises and falls.
    """
    track, n = band.track, band.n
    sides = 1 if track.planar else 2  # the horizontal axes that were seen
    g, L = track.stick.gravity, track.stick.center_of_oscillation
    level = np.eye(3)[:sides]
    n_ddot = band.second_derivative(n)
    specific_force = band.second_derivative(band.c) + L * n_ddot + g * UP
    across = _rotate_offsets(level, n)
    tilted = g * np.cross(level, n[:, None])
    askew = np.cross(across, specific_force[:, None])
    pushes = np.hstack([specific_force[:, None], n_ddot[:, None], band.second_derivative(across)])
    moments = [np.cross(n[:, None], pushes), tilted, askew - tilted]
    # The fitted sizes are δ, and then these three groups, each with an entry for each axis.
    side, lean, skew = (slice(1 + i * sides, 1 + (i + 1) * sides) for i in range(3))
    table = band.spectrum(np.hstack(moments)[..., 2 - sides : 2]).swapaxes(1, 2)
    lean_weights = track.marker_weights(1.0) - track.marker_weights(0.0)
    noise = band.noise_sd(g * lean_weights, -track.marker_weights(L))
    sizes, covariance, misfit = band.regress(np.concatenate(table / noise[:, None, None]))
    offset = sizes[0]
    unexplained = np.linalg.norm(table[..., 0] - table[..., 1:] @ sizes) / np.sqrt(sides)
    sway = np.linalg.norm(band.spectrum(n[:, :sides] - n[:, :sides].mean(axis=0)), axis=0).max()

    if sway < 3 * np.linalg.norm(band.noise_sd(lean_weights, 0 * lean_weights)):
        diagnosis.doubts.append(
            "The stick hardly sways. It was probably held or fixed, and not being balanced."
        )
        return
    if (misfit > 3 and unexplained > 0.2 * g * sway) or abs(offset) > 0.25 * L:
        diagnosis.doubts.append(
            "The stick does not move as it would on a fingertip. It was probably not being "
            "balanced for all of the record, which can be cut with --start and --end, or in Python "
            "with recording.between. Or else its length, the order of its markers or the rate is "
            "wrong, or it spins with its markers beside its axis."
        )
        return
    size_variation = _check_perspective(diagnosis, band) if track.planar else 0.0
    if misfit > 2 and unexplained > IMBALANCE and not diagnosis.doubts:
        diagnosis.doubts.append(
            "The markers do not quite move as this stick would, and the bands do not allow for "
            "that. They may sit beside the axis of a stick that spins, or the stick may bend, or "
            "the cameras' calibration or clock may be poor."
        )
    jitter = np.linalg.norm(band.noise_sd(0 * lean_weights, lean_weights))
    clear = np.linalg.norm(table[..., 1]) > 10 * np.sqrt(sides) * jitter
    if clear and abs(offset) > max(OFFSET, size_variation * L, 4 * np.sqrt(covariance[0, 0])):
        diagnosis.doubts.append(
            f"The stick moves as if every marker were {1000 * abs(offset):.0f} mm "
            f"{'further from' if offset > 0 else 'nearer to'} the fingertip. A marker distance is "
            "probably wrong, or else the stick's length, balance point or inertia, or the rate."
        )
    k, pivot = np.zeros(sides), track.distances.mean()
    if _chi2(sizes[lean], covariance[lean, lean]) > SIGNIFICANT_CHI2:
        k = _split_lean(diagnosis, track, sizes[lean], sizes[skew], covariance[skew, skew], axes)
    # A sideways shift has so small an effect that only a long record with no other fault shows it.
    if (
        band.seconds > 8
        and not diagnosis.doubts
        and _chi2(sizes[side], covariance[side, side]) > SIGNIFICANT_CHI2
    ):
        diagnosis.offsets[:, :sides] += sizes[side]
        pivot = L
    diagnosis.offsets[:, :sides] += np.outer(track.distances - pivot, k)
    if np.abs(diagnosis.offsets).max() > BESIDE:  # a marker to one side rises as the stick leans
        quick = np.sum(band.spectrum(n_ddot[:, :sides], HAND_BANDWIDTH) ** 2, axis=0)
        diagnosis.variance[2] += track.stick.mass**2 * quick @ np.diag(covariance)[side]


def _chi2(values: Array, covariance: Array) -> float:
    return float(values @ np.linalg.pinv(covariance) @ values)


def _split_lean(
    diagnosis: Diagnosis, track: Track, lean: Array, skew: Array, covariance: Array, axes: Array
) -> Array:
    """Split the markers' steady lean into their skew and the camera's tilt. Return the skew."""
    stick, sides = track.stick, len(lean)
    no_skew, no_tilt = _chi2(skew, covariance), _chi2(lean - skew, covariance)
    small = np.linalg.norm(lean) < TILT
    both = min(no_skew, no_tilt) > SIGNIFICANT_CHI2 and np.linalg.norm(lean - skew) > TILT
    unsure = track.planar or (abs(no_skew - no_tilt) < SIGNIFICANT_CHI2 / 2 and not both)
    if track.planar or not both:  # perspective hides the hand's rise and fall from one camera
        skew = lean * (small or no_tilt < no_skew)
    tilt = lean - skew
    if skew.any():
        unsettled = np.minimum(lean**2, np.diag(covariance))
        diagnosis.variance[:sides] += (stick.mass * stick.gravity) ** 2 * unsettled
    if tilt.any() or (unsure and not small):
        tilt_or_lean = tilt if tilt.any() else lean
        up = ", ".join(f"{v:z.4f}" for v in (tilt_or_lean @ np.eye(3)[:sides] + UP) @ axes)
        cause = (
            "Either the markers sit beside the stick's axis, or the camera is tilted. If it is,"
            if unsure
            else "The camera is probably tilted:"
        )
        diagnosis.doubts.append(
            f"The stick balances about a line {np.degrees(np.linalg.norm(tilt_or_lean)):.1f}° "
            f"from the vertical. {cause} try --vertical={up.replace(' ', '')}, or in Python "
            f"vertical=({up})."
        )
    return skew


def _check_perspective(diagnosis: Diagnosis, band: LowBand) -> float:
    """Widen the bands for one camera's perspective, and doubt the forces if it is strong.

    The bands allow for what zooming cannot remove at the picture's centre, and for the part that
    grows with the stick's distance from there. Returns the relative variation in the stick's
    apparent size, or zero if that is not significant.
    """
    track, size = band.track, np.linalg.norm(band.n, axis=1)
    weights = track.marker_weights(1.0) - track.marker_weights(0.0)
    # A lean toward the camera shortens the stick too, about as much as one to the side lowers it.
    both = np.c_[size, band.n[:, 2] / size]
    change, leaning = np.linalg.norm(band.spectrum(both - both.mean(axis=0), 1.0), axis=0)
    significant = change > max(2.5 * leaning, 0.005)
    seen, from_leaning = (band.spectrum(band.second_derivative(both)) ** 2).sum(axis=0)
    seen -= np.sum(band.noise_sd(0 * weights, weights) ** 2) + (0 if significant else from_leaning)
    size_acceleration = np.sqrt(max(seen, 0))
    centered = size_acceleration * track.stick.length * np.array([0.25, 0, 0.5])
    # The size hides some of the fast changes in depth. So motion in depth is assumed to have the
    # same ratio of acceleration to slow sway as motion sideways.
    x = band.c[:, 0] + track.stick.balance_point * band.n[:, 0]
    sway = np.linalg.norm(band.spectrum(x - x.mean(), 1.0))
    depth_acceleration = change * np.linalg.norm(band.spectrum(band.second_derivative(x))) / sway
    if track.off_center is None:
        aside = depth_acceleration * OFF_CENTER * track.stick.length * np.array([1, 0, 1])
    else:  # about half is left by `correct_shift`, which also mistakes some lean for depth
        aside = np.hypot(depth_acceleration / 2, np.sqrt(from_leaning)) * track.off_center
    errors = track.stick.mass * np.hypot(centered, aside)
    diagnosis.variance += errors**2
    if significant:
        diagnosis.doubts.append(
            f"The stick's size in the picture varies by {change:.1%}, as it moves toward the "
            f"camera and away. This perspective could add errors of {1000 * errors[0]:.0f} mN "
            f"sideways and {1000 * errors[2]:.0f} mN upward, and the bands have been widened. Film "
            "from further away and zoom in, with the stick in the middle of the picture."
        )
    return float(change) if significant else 0.0
