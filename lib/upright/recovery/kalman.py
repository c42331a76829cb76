"""The `kalman` method: a Kalman filter on the linearized stick, then a backward pass.

The force is unknown, so the hand's motion is part of the state, and white noise drives its
fourth derivative. Along x and along y the state is c, c', c'', c''', n, n', with
L n'' = g n − c''. Upward it is the height of the centre of mass and its three derivatives.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import expm
from scipy.optimize import minimize_scalar

from upright import arguments
from upright.arguments import Array
from upright.recovery.track import MethodResult, Track

TUNING_FRAMES = 2000
"""The agitation (the strength of the process noise) is fitted to this many central frames."""


@dataclass(frozen=True)
class NoiseDrivenModel:
    """x' = Ax + noise on entry 3, and y = Cx + noise of unit size."""

    A: Array
    C: Array
    rate: float

    def discretize(self, agitation: float) -> tuple[Array, Array]:
        """The transition over one frame, and the covariance that it adds, by Van Loan's method."""
        size = len(self.A)
        drive = np.diag(np.eye(size)[3])
        both = expm(np.block([[-self.A, drive], [0 * self.A, self.A.T]]) / self.rate)
        F = both[size:, size:].T
        return F, agitation**2 * F @ both[:size, size:]

    def filter(self, y: Array, agitation: float) -> tuple[Array, Array, float]:
        """The Kalman filter's means and covariances, and −2 log likelihood.

        y is indexed by frame, output and axis. The outputs are applied one at a time.
        """
        F, Q = self.discretize(agitation)
        C, size = self.C, len(self.A)
        x = np.linalg.pinv(C * np.isfinite(y[0, :, :1])) @ np.nan_to_num(y[0])
        P = np.diag([1e-2, 1.0, 1e2, 1e4, 1e-2, 1.0][:size])  # far wider than any hand moves
        means, covariances = np.empty((len(y), *x.shape)), np.empty((len(y), size, size))
        cost = 0.0
        for k, frame in enumerate(y):
            for row, reading in zip(C, frame, strict=True):
                if reading[0] == reading[0]:  # not a gap
                    innovation = reading - row @ x
                    Ph = P @ row
                    variance = row @ Ph + 1
                    gain = Ph[:, None] / variance
                    x = x + gain * innovation
                    P = P - gain * Ph
                    cost += len(reading) * np.log(variance) + innovation @ innovation / variance
            means[k], covariances[k] = x, (P + P.T) / 2
            x, P = F @ x, F @ covariances[k] @ F.T + Q
        return means, covariances, cost

    def smooth(self, y: Array, agitation: float) -> tuple[Array, Array]:
        """The means and covariances given the whole record, by Rauch, Tung and Striebel's pass."""
        F, Q = self.discretize(agitation)
        x, P, _ = self.filter(y, agitation)
        predicted = F @ P @ F.T + Q
        gains = np.linalg.solve(predicted, F @ P).mT
        for k in reversed(range(len(y) - 1)):
            x[k] += gains[k] @ (x[k + 1] - F @ x[k])
            P[k] += gains[k] @ (P[k + 1] - predicted[k]) @ gains[k].T
        return x, P

    def fit_agitation(self, y: Array) -> float:
        """The agitation of maximum likelihood."""
        first = max(0, (len(y) - TUNING_FRAMES) // 2)
        middle = y[first : first + TUNING_FRAMES]
        best = minimize_scalar(
            lambda power: self.filter(middle, 10**power)[2],
            bounds=(-2, 4),
            options={"xatol": 0.05},
        )
        return float(10**best.x)


def estimate(track: Track, *, agitation: tuple[float, float] | None = None) -> MethodResult:
    """`agitation` is the strength of the white noise, sideways and upward, in m/s^3.5.

    By default it is estimated from the record, by maximum likelihood.
    """
    if agitation is not None:
        given = arguments.vector("agitation", agitation, ("sideways", "upward"))
        if not (given.min() >= 1e-3 and given.max() <= 1e6):
            raise arguments.refusal("agitation", agitation, "two numbers from 0.001 to 1e6")
        agitation = float(given[0]), float(given[1])
    stick, s = track.stick, track.distances
    m, g, l, L = stick.mass, stick.gravity, stick.balance_point, stick.center_of_oscillation
    A, e = np.eye(6, k=1), np.eye(6)
    A[3] = 0.0  # only noise drives c'''
    A[5] = (g * e[4] - e[2]) / L
    sideways = NoiseDrivenModel(A, (e[0] + np.outer(s, e[4])) / track.noise, track.rate)
    across = track.points[..., :2] / track.noise

    # Two markers fix the height of the centre of mass, at any tilt. Each set of them is a sensor.
    height = np.full((len(across), len(track.visibility_patterns), 1), np.nan)
    height_sds = []
    for i, (markers, frames) in enumerate(track.visibility_patterns):
        weights = track.marker_weights(l, markers)
        height_sds.append(track.noise * np.linalg.norm(weights))
        height[frames, i, 0] = track.points[frames][:, markers, 2] @ weights / height_sds[i]
    upward = NoiseDrivenModel(A[:4, :4], e[:1, :4] / np.c_[height_sds], track.rate)

    measured = across[..., :1] if track.planar else across
    agitation = agitation or (sideways.fit_agitation(measured), upward.fit_agitation(height))
    x, P = sideways.smooth(across, agitation[0])
    z, Pz = upward.smooth(height, agitation[1])
    lean, lean_rate = x[:, 4], x[:, 5]
    if not (lean**2).sum(axis=1).max() < 1:
        raise ValueError("the kalman method needs a stick that stays well above the horizontal")
    nz = np.sqrt(1 - (lean**2).sum(axis=1))
    wz = -(lean * lean_rate).sum(axis=1) / nz
    z = z[..., 0]
    contact = np.c_[x[:, 0], z[:, 0] - l * nz]
    velocity = np.c_[x[:, 1], z[:, 1] - l * wz]
    state = np.c_[contact, velocity, lean, nz, lean_rate, wz]
    force_row = m * (e[2] + l * A[5])  # gives the sideways force, m (c'' + l n''), from the state
    variances = np.c_[force_row @ P @ force_row, force_row @ P @ force_row, m**2 * Pz[:, 2, 2]]
    force = np.c_[force_row @ x, m * (z[:, 2] + g)]
    return MethodResult(state, force, {"agitation": agitation}, variances[..., None] * np.eye(3))
