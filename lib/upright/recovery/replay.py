"""Two checks that recovered forces really do produce the recovered motion.

A plain replay from start to finish would show nothing, since a falling stick multiplies any error
by thousands every second. Both checks use the forces as reported, frame by frame, and Dormand and
Prince's fifth-order rule, which no method uses.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.integrate import RK45
from scipy.interpolate import CubicSpline

from upright import arguments
from upright.arguments import Array
from upright.feedback.lqr import lqr
from upright.plants.stick import Stick
from upright.recovery.motion import Recovery
from upright.recovery.prepare import true_runs, upright_axes

MARGIN = 0.5
"""The time left out at each end, where every method is least accurate, s."""


@dataclass(frozen=True, repr=False)
class Replay:
    drift: float
    """Restarted at intervals from the recovered state and driven by the recovered force alone,
    the furthest that either end of the stick gets from the recovered motion, m."""
    correction: float
    """Run from start to finish with feedback toward the recovered motion, the RMS force that the
    feedback has to add, N."""

    def __repr__(self) -> str:
        drift, correction = (float(f"{1000 * v:.2g}") for v in (self.drift, self.correction))
        return f"<Replay: drift {drift:g} mm, correction {correction:g} mN>"


def replay(found: Recovery, restart: float = 1.0) -> Replay:
    """Put the forces back into the nonlinear stick, restarting every `restart` seconds.

    Small numbers show that force and motion agree with each other. `found.rms` shows whether the
    motion agrees with the markers, and a recovery needs both.
    """
    if not isinstance(found, Recovery):
        raise arguments.refusal("found", found, "a Recovery, as recover returns")
    frame = float(np.median(np.diff(found.time)))
    if not frame <= arguments.number("restart", restart) <= 10:
        raise arguments.refusal("restart", restart, f"from one frame, {frame:.3g} s, to 10 s")
    both = np.nan_to_num(np.hstack([found.state, found.force]))  # a planar record has no Fz
    both = both.reshape(-1, 5, 3) @ upright_axes(found.vertical).T
    stick, K = found.stick, _gains(found.stick)
    drifts, corrections = [], []
    for begin, end in true_runs(np.isfinite(found.force[:, 0])):
        margin = min(round(MARGIN / frame), (end - begin) // 4)
        part = slice(begin + margin, end - margin)
        time, rows = found.time[part], both[part].reshape(-1, 15)
        corrections.append(_replay_errors(stick, time, rows, K, len(rows)) @ K.T)
        error = _replay_errors(stick, time, rows, 0 * K, round(restart / frame))
        ends = error[:, :3], error[:, :3] + stick.length * error[:, 6:9]
        drifts.append(np.linalg.norm(ends, axis=2).max())
    size = np.linalg.norm(np.vstack(corrections), axis=1)
    return Replay(float(max(drifts)), float(np.sqrt(np.mean(size**2))))


def _replay_errors(stick: Stick, time: Array, rows: Array, K: Array, restart: int) -> Array:
    """In each frame, the replayed state less the recovered one, under the feedback −K times that.

    Each of `rows` is a recovered state and force. `restart` is in frames.
    """
    path = CubicSpline(time, rows)
    stage_rates = np.zeros((len(RK45.C), 12))
    errors = []
    for k, frame in enumerate(np.diff(time).tolist()):
        steps_per_second = max(100.0, 30 / stick.length)  # a short stick moves faster
        steps = math.ceil(frame * steps_per_second - 1e-6)
        h = frame / steps
        if k % restart == 0:
            state = rows[k, :12]
        for step in range(steps):
            for i, wanted in enumerate(path(time[k] + (step + RK45.C) * h)):
                stage = state + h * RK45.A[i] @ stage_rates[:-1]
                force = wanted[12:] - K @ (stage - wanted[:12])
                stage_rates[i] = stick.rates(stage.tolist(), force.tolist())
            state = state + h * RK45.B @ stage_rates
        errors.append(state - rows[k + 1, :12])
    return np.array(errors)


def _gains(stick: Stick) -> Array:
    """LQR gains for the upright stick, with R = I/m², which weighs force as acceleration."""
    free = [0, 1, 2, 3, 4, 5, 6, 7, 9, 10]  # near upright, nz and its rate follow from the rest
    model = stick.linearize(force=[0, 0, stick.mass * stick.gravity])
    A, B = model.A[np.ix_(free, free)], model.B[free]
    K = np.zeros((3, 12))
    K[:, free] = lqr((A, B), np.eye(10), np.eye(3) / stick.mass**2).K
    return K
