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
from upright.recovery.noise import HAND
from upright.recovery.track import UP, Track

SPACING, OFFSET, TILT = 0.003, 0.004, np.radians(0.15)
"""The least error worth a warning: between the markers (m), along the stick (m), and in the
vertical (rad)."""

BESIDE, IMBALANCE = 0.002, 0.02
"""The same beside the stick (m), and for an imbalance of no known shape (m/s²)."""

CUTOFF = 2.0
"""Hz. Below this, even second derivatives stand well clear of the noise."""

CERTAIN = 16.0
"""A χ² that chance does not reach."""

OFF_CENTER = 1.0
"""Where the picture's centre is not given, the bands hold for a stick this many of its lengths from
it, sideways or upward."""


@dataclass
class Diagnosis:
    offsets: Array
    """From the axis to each marker when the stick is upright, m."""
    variance: Array = field(default_factory=lambda: np.zeros(3))
    """What cannot be settled adds this to the force's variance along each axis, N²."""
    doubts: list[str] = field(default_factory=list)
    """Sentences on what may have made the forces wrong."""
    notes: list[str] = field(default_factory=list)
    """Sentences on what has been allowed for."""

    def centered(self, track: Track) -> Track:
        """With the markers moved onto the axis."""
        if not self.offsets.any():
            return track
        n = track.line(track.filled - self.offsets)[1]
        return replace(track, points=track.points - _carried(self.offsets, n))


class Slow:
    """A track's slow motion, away from its ends and gaps, and what its noise does to that."""

    def __init__(self, track: Track) -> None:
        self.track, rate = track, track.rate
        self.c, self.n = track.line(lowpass(track.filled, min(8.0, rate / 3), rate))
        gaps = binary_opening(~track.whole, np.ones(int(0.04 * rate) + 1, bool))
        edge = 2 * round(0.1 * rate) + 1
        usable = minimum_filter1d(1.0 - gaps, 2 * edge + 1, mode="constant")
        self.taper = uniform_filter1d(usable, edge)
        L = track.stick.center_of_oscillation  # a lost marker counts as more noise
        self.jitter = track.noise_at(L) / np.linalg.norm(track.shares(L))
        self.seconds = usable.sum() / rate
        self.hertz = np.arange(len(usable)) * rate / (2 * len(usable))

    def second(self, rows: Array) -> Array:
        return np.asarray(make_interp_spline(self.track.time, rows, 5)(self.track.time, 2))

    def waves(self, rows: Array, below: float = CUTOFF) -> Array:
        """A row for each frequency. Their squares add up to the mean square of the slow part."""
        tapered = rows.T * self.taper / np.linalg.norm(self.taper)
        return np.asarray(dct(tapered, norm="ortho").T[self.hertz < below])

    def noise(self, shares: Array, quick_shares: Array) -> Array:
        """Its standard deviation in the waves of Σ shares × marker + quick_shares × marker''."""
        squares = (2 * np.pi * self.hertz[self.hertz < CUTOFF, None]) ** 2
        gains = np.linalg.norm(shares - squares * quick_shares, axis=1)
        return np.asarray(gains * self.jitter / np.sqrt(len(self.taper)))

    def regress(self, table: Array) -> tuple[Array, Array, float]:
        """The first column by the rest: sizes, their covariance, and the misfit, 1 for noise."""
        y, X = table[:, 0], table[:, 1:]
        inverse = np.linalg.pinv(X.T @ X)
        sizes, share = inverse @ X.T @ y, self.seconds * self.track.rate / len(self.taper)
        misfit = float(np.linalg.norm(y - X @ sizes) / np.sqrt(len(y)))
        return sizes, max(misfit, 1.0) ** 2 * inverse / share, misfit


def diagnose(track: Track, axes: Array) -> Diagnosis:
    """The rows of `axes` are the track's axes in the camera's. The frames are evenly spaced."""
    found = Diagnosis(_out_of_line(track))
    slow = Slow(found.centered(track))
    if slow.seconds < 1.5:
        found.doubts.append(
            "Too little of the record is unbroken to check the markers' places and the vertical."
        )
    else:
        _balance(found, slow, axes)
    if (beside := np.linalg.norm(found.offsets, axis=1).max()) > BESIDE:
        found.notes.append(
            f"The markers seem to sit beside the stick's axis, by some {1000 * beside:.0f} mm. "
            "That has been allowed for."
        )
    found.doubts = _spacing(found.centered(track)) or found.doubts
    if track.cutoff < np.inf:
        said = f"The tracks seem to have been smoothed already, above about {track.cutoff:.0f} Hz."
        if track.cutoff < 7:
            found.doubts.append(
                f"{said} That takes away some of the force, and the bands can only guess how much. "
                "Export them again, with no filter."
            )
        else:
            found.notes.append(f"{said} That has been allowed for, if the filter ran both ways.")
    return found


def _carried(offsets: Array, direction: Array) -> Array:
    """By frame and offset, where level vectors point once the stick has leaned without spinning."""
    n = direction / np.linalg.norm(direction, axis=1, keepdims=True)
    return np.asarray(offsets - (n @ offsets.T / (1 + n[:, 2:]))[..., None] * (n + UP)[:, None])


def _median(rows: Array) -> Array:
    """Over the frames that have a value, and zero if none has."""
    return np.asarray(np.nanmedian(np.where(np.isnan(rows).all(axis=0), 0.0, rows), axis=0))


def _out_of_line(track: Track) -> Array:
    """How far each marker is to the side of the line through the best two."""
    (a, b), s = track.pair, track.distances
    lower, upper = track.points[:, [a]], track.points[:, [b]]
    misses = track.points - lower - ((s - s[a]) / (s[b] - s[a]))[:, None] * (upper - lower)
    usual = _median(misses) * [1, 1, 0]
    return np.asarray(usual * (np.abs(usual) > track.noise / 2))


def _spacing(track: Track) -> list[str]:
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


def _balance(found: Diagnosis, slow: Slow, axes: Array) -> None:
    """Fit the faults to the imbalance.

    If every marker is really δ further up, that leaves δ n × n'', and if it is o to one side,
    n × o''. If up is really e_z + t, it leaves g t × n. If the markers' line is askew to the stick
    by k, it leaves k × (p'' + g e_z). The last two differ only as the hand rises and falls.
    """
    track, n, sides = slow.track, slow.n, 2 - slow.track.planar
    g, L, level = track.stick.gravity, track.stick.center_of_oscillation, np.eye(3)[:sides]
    turning = slow.second(n)
    felt = slow.second(slow.c) + L * turning + g * UP
    across = _carried(level, n)
    tilted, askew = g * np.cross(level, n[:, None]), np.cross(across, felt[:, None])
    pushes = np.hstack([felt[:, None], turning[:, None], slow.second(across)])
    moments = [np.cross(n[:, None], pushes), tilted, askew - tilted]
    side, lean, skew = (slice(1 + i * sides, 1 + (i + 1) * sides) for i in range(3))
    table = slow.waves(np.hstack(moments)[..., 2 - sides : 2]).swapaxes(1, 2)
    lean_shares = track.shares(1.0) - track.shares(0.0)
    noise = slow.noise(g * lean_shares, -track.shares(L))
    sizes, covariance, misfit = slow.regress(np.concatenate(table / noise[:, None, None]))
    offset = sizes[0]
    left = np.linalg.norm(table[..., 0] - table[..., 1:] @ sizes) / np.sqrt(sides)
    sway = np.linalg.norm(slow.waves(n[:, :sides] - n[:, :sides].mean(axis=0)), axis=0).max()

    if sway < 3 * np.linalg.norm(slow.noise(lean_shares, 0 * lean_shares)):
        found.doubts.append(
            "The stick hardly sways. It was probably held or fixed, and not being balanced."
        )
        return
    if (misfit > 3 and left > 0.2 * g * sway) or abs(offset) > 0.25 * L:
        found.doubts.append(
            "The stick does not move as it would on a fingertip. It was probably not being "
            "balanced for all of the record, which can be cut with --start and --end, or in Python "
            "with recording.between. Or else its length, the order of its markers or the rate is "
            "wrong, or it spins with its markers beside its axis."
        )
        return
    swell = _perspective(found, slow) if track.planar else 0.0
    if misfit > 2 and left > IMBALANCE and not found.doubts:
        found.doubts.append(
            "The markers do not quite move as this stick would, and the bands do not allow for "
            "that. They may sit beside the axis of a stick that spins, or the stick may bend, or "
            "the cameras' calibration or clock may be poor."
        )
    jitter = np.linalg.norm(slow.noise(0 * lean_shares, lean_shares))
    clear = np.linalg.norm(table[..., 1]) > 10 * np.sqrt(sides) * jitter
    if clear and abs(offset) > max(OFFSET, swell * L, 4 * np.sqrt(covariance[0, 0])):
        found.doubts.append(
            f"The stick moves as if every marker were {1000 * abs(offset):.0f} mm "
            f"{'further from' if offset > 0 else 'nearer to'} the fingertip. A marker distance is "
            "probably wrong, or else the stick's length, balance point or inertia, or the rate."
        )
    k, pivot = np.zeros(sides), track.distances.mean()
    if _chi2(sizes[lean], covariance[lean, lean]) > CERTAIN:
        k = _lean(found, track, sizes[lean], sizes[skew], covariance[skew, skew], axes)
    # A shift to one side leaves so faint a trace that it takes a long and faultless record.
    if (
        slow.seconds > 8
        and not found.doubts
        and _chi2(sizes[side], covariance[side, side]) > CERTAIN
    ):
        found.offsets[:, :sides] += sizes[side]
        pivot = L
    found.offsets[:, :sides] += np.outer(track.distances - pivot, k)
    if np.abs(found.offsets).max() > BESIDE:  # a marker to one side rises as the stick leans
        quick = np.sum(slow.waves(turning[:, :sides], HAND) ** 2, axis=0)
        found.variance[2] += track.stick.mass**2 * quick @ np.diag(covariance)[side]


def _chi2(values: Array, covariance: Array) -> float:
    return float(values @ np.linalg.pinv(covariance) @ values)


def _lean(
    found: Diagnosis, track: Track, lean: Array, skew: Array, covariance: Array, axes: Array
) -> Array:
    """How much of the markers' steady lean is their skew. The rest is the camera's tilt."""
    stick, sides = track.stick, len(lean)
    no_skew, no_tilt = _chi2(skew, covariance), _chi2(lean - skew, covariance)
    small = np.linalg.norm(lean) < TILT
    both = min(no_skew, no_tilt) > CERTAIN and np.linalg.norm(lean - skew) > TILT
    unsure = track.planar or (abs(no_skew - no_tilt) < CERTAIN / 2 and not both)
    if track.planar or not both:  # perspective hides the hand's rise and fall from one camera
        skew = lean * (small or no_tilt < no_skew)
    tilt = lean - skew
    if skew.any():
        unsettled = np.minimum(lean**2, np.diag(covariance))
        found.variance[:sides] += (stick.mass * stick.gravity) ** 2 * unsettled
    if tilt.any() or (unsure and not small):
        tilt_or_lean = tilt if tilt.any() else lean
        up = ", ".join(f"{v:z.4f}" for v in (tilt_or_lean @ np.eye(3)[:sides] + UP) @ axes)
        cause = (
            "Either the markers sit beside the stick's axis, or the camera is tilted. If it is,"
            if unsure
            else "The camera is probably tilted:"
        )
        found.doubts.append(
            f"The stick balances about a line {np.degrees(np.linalg.norm(tilt_or_lean)):.1f}° "
            f"from the vertical. {cause} try --vertical={up.replace(' ', '')}, or in Python "
            f"vertical=({up})."
        )
    return skew


def _perspective(found: Diagnosis, slow: Slow) -> float:
    """By what share the stick swells as it comes nearer to one camera, if it plainly does.

    The bands allow for what zooming cannot take out at the picture's centre, and for the part that
    grows with the stick's distance from there.
    """
    track, size = slow.track, np.linalg.norm(slow.n, axis=1)
    shares = track.shares(1.0) - track.shares(0.0)
    # A lean toward the camera shortens the stick too, about as much as one to the side lowers it.
    both = np.c_[size, slow.n[:, 2] / size]
    change, leaning = np.linalg.norm(slow.waves(both - both.mean(axis=0), 1.0), axis=0)
    plain = change > max(2.5 * leaning, 0.005)
    seen, harmless = (slow.waves(slow.second(both)) ** 2).sum(axis=0)
    seen -= np.sum(slow.noise(0 * shares, shares) ** 2) + (0 if plain else harmless)
    swelling = np.sqrt(max(seen, 0))
    centered = swelling * track.stick.length * np.array([0.25, 0, 0.5])
    # The size hides some of the quick changes in depth. But the stick is taken to come and go as it
    # moves sideways, so the two motions have the same ratio of acceleration to slow sway.
    x = slow.c[:, 0] + track.stick.balance_point * slow.n[:, 0]
    sway = np.linalg.norm(slow.waves(x - x.mean(), 1.0))
    coming = change * np.linalg.norm(slow.waves(slow.second(x))) / sway
    if track.off_center is None:
        aside = coming * OFF_CENTER * track.stick.length * np.array([1, 0, 1])
    else:  # about half is left by `perspective.aimed`, which also takes some lean for depth
        aside = np.hypot(coming / 2, np.sqrt(harmless)) * track.off_center
    errors = track.stick.mass * np.hypot(centered, aside)
    found.variance += errors**2
    if plain:
        found.doubts.append(
            f"The stick's size in the picture varies by {change:.1%}, as it moves toward the "
            f"camera and away. This perspective could add errors of {1000 * errors[0]:.0f} mN "
            f"sideways and {1000 * errors[2]:.0f} mN upward, and the bands have been widened. Film "
            "from further away and zoom in, with the stick in the middle of the picture."
        )
    return float(change * plain)
