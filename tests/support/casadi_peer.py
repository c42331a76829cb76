"""The smoother's problem, written for CasADi and solved by IPOPT with exact derivatives.

It is given the bandwidths that the smoother had to find for itself, and a better start, and
it makes no error bars. Its expressions are matrices: as scalars they take twenty times as long.
"""

import casadi
import numpy as np
from scipy import sparse
from scipy.interpolate import BSpline
from scipy.ndimage import gaussian_filter1d

from upright.recovery.smoother import KNOT_RATE, LAG, motion


def force(trial, bandwidths):
    stick, time, spacing = trial.stick, trial.recording.time, 1 / KNOT_RATE
    pieces = round(time[-1] / spacing)
    knots = np.arange(-7, pieces + 8) * spacing
    bumps, unknown = BSpline(knots, np.eye(pieces + 7), 7), casadi.MX.sym("w", pieces + 7, 3)

    def pose(at):
        p, a = (casadi.DM(sparse.csc_matrix(bumps(at, k))) @ unknown for k in (0, 2))
        a += casadi.repmat(casadi.DM([[0, 0, stick.gravity]]), len(at), 1)
        n = a / casadi.repmat(casadi.sqrt(casadi.sum2(a * a)), 1, 3)
        return p - stick.center_of_oscillation * n, n

    (c, n), seen = pose(time), trial.recording.markers
    cost = sum(casadi.sumsqr(c + s * n - seen[name]) for name, s in trial.markers.items())
    fourth = casadi.diff(pose(np.arange(2 * pieces + 1) * spacing / 2)[0], 4)
    rough = (fourth[1:, :] + fourth[:-1, :]) / 2 + 2 * LAG / spacing * casadi.diff(fourth)
    sideways, upward = trial.rate * spacing / (np.pi * np.array(bandwidths) * spacing) ** 8
    cost += sideways * casadi.sumsqr(rough[:, :2]) + upward * casadi.sumsqr(rough[:, 2])
    cost += sum(casadi.sumsqr(casadi.diff(end, 6)) for end in (unknown[:8, :], unknown[-8:, :]))

    options = {"print_time": False, "ipopt": {"print_level": 0, "sb": "yes", "tol": 1e-6}}
    solver = casadi.nlpsol("fit", "ipopt", {"x": casadi.vec(unknown), "f": cost}, options)
    # It starts from the smoothed track of the centre of oscillation, which halves its steps.
    (s1, s2), (lower, upper) = trial.markers.values(), seen.values()
    track = lower + (stick.center_of_oscillation - s1) / (s2 - s1) * (upper - lower)
    smoothed = gaussian_filter1d(track, 8, axis=0, mode="nearest")
    start = np.concatenate([np.interp(knots[4:-4], time, axis) for axis in smoothed.T])
    path = BSpline(knots, solver(x0=start)["x"].full().reshape(3, -1).T, 7)
    assert solver.stats()["success"]
    return motion(stick, *(path(time, k) for k in range(5)))[1]
