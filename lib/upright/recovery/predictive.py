"""The `predictive` method of Bodor, Bencsik and Insperger (2018), whose equations are in brackets.

A simulated stick tracks the measured one. In each window we plan the motion that stays closest
to the measurements (`window.py`), apply the start of its force to the nonlinear stick, and plan
again. The coordinates q are the contact point and two angles, with
n = (sin α cos β, sin β, cos α cos β).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError

from upright import arguments
from upright.arguments import Array
from upright.plants.stick import Stick
from upright.recovery.track import UP, MethodResult, Track, normalize
from upright.recovery.window import Affine, Plan, Waves, solve


def equations(stick: Stick, q: Array, rate: Array, acceleration: Array) -> tuple[Array, ...]:
    """r and r'' of (2.1), the force of (2.6) and g_u of (2.7), for rows of q, q' and q''."""
    (sa, sb), (ca, cb) = np.sin(q.T[3:]), np.cos(q.T[3:])
    (da, db), (dda, ddb) = rate.T[3:], acceleration.T[3:]
    zero = 0 * sa
    n = np.array([sa * cb, sb, ca * cb])
    n_a, n_b = np.array([ca * cb, zero, -sa * cb]), np.array([-sa * sb, cb, -ca * sb])
    n_aa, n_ab = np.array([-sa * cb, zero, -ca * cb]), np.array([-ca * sb, zero, sa * sb])
    n_ddot = (n_a * dda + n_b * ddb + n_aa * da**2 + 2 * n_ab * da * db - n * db**2).T  # n''

    m, d = stick.mass, stick.length
    specific_force = acceleration[:, :3] + stick.gravity * UP
    r = np.hstack([q[:, :3] + d * n.T, d * n.T])
    r2 = np.hstack([acceleration[:, :3] + d * n_ddot, d * n_ddot])
    moment = m * stick.balance_point * (specific_force + stick.center_of_oscillation * n_ddot).T
    g_u = np.array([(n_a * moment).sum(axis=0), (n_b * moment).sum(axis=0)]).T
    return r, r2, m * (specific_force + stick.balance_point * n_ddot), g_u


def linearize(stick: Stick, about: Array, weights: Array) -> tuple[Affine, Affine]:
    """E of (3.8), without the measurements, and g_u of (3.1), about a row of (q, q', q'').

    A complex step gives the derivatives (3.2) to (3.4) exactly. Each ε includes the value at
    the point itself, which (3.5) leaves out.
    """
    r, r2, _, g_u = equations(stick, *np.hsplit(about + 1e-20j * np.eye(15), 3))

    def affine(values: Array) -> Affine:
        jacobian = values.imag.T * 1e20
        return Affine(
            jacobian[:, 10:], jacobian[:, 5:10], jacobian[:, :5], values[0].real - jacobian @ about
        )

    return affine(np.hstack([weights[0] * r, weights[1] * r2])), affine(g_u)  # (2.3)


@dataclass(frozen=True)
class Window:
    """One turn of the receding horizon, in the paper's figure 2."""

    frame: int
    """Where it starts."""
    plan: Plan
    state: Array
    """The re-simulated stick, in each frame of the step and in the first frame of the next."""
    force: Array


def windows(
    track: Track, weights: Array, waves: Waves, ahead: int, stride: int
) -> Iterator[Window]:
    """Section 3.3, with a horizon of `ahead` frames and a step of `stride` frames."""
    stick, h, last = track.stick, 1 / track.rate, len(track.points) - 1
    contact, n = track.fit_line(track.filled)
    measured = np.hstack([contact + stick.length * n, stick.length * n])  # r_m, by extrapolation
    D, (s0, s2) = waves.derivative(), weights
    time, state, acceleration = track.time, np.empty(0), np.zeros(5)

    for frame in range(0, last, stride):
        # Near the end of the record the horizon shortens, and the fit uses earlier frames.
        span = min(frame, last - ahead) + np.arange(ahead + 1)
        pseudoinverse = np.linalg.pinv(waves(time[span] - frame * h))
        P_r, K_1 = measured[span].T @ pseudoinverse, pseudoinverse.sum(axis=0)  # (3.6)
        P = np.vstack([s0 * P_r, s2 * P_r @ D @ D])  # (3.7)
        if not frame:
            tip, along = np.split(P_r @ waves(0.0), 2)
            tip_rate, along_rate = np.split(P_r @ (D @ waves(0.0)), 2)
            state = np.r_[tip - along, tip_rate - along_rate, *normalize(along, along_rate)]

        start = coordinates(state)
        E, g_u = linearize(stick, np.append(start, acceleration), weights)
        plan = solve(E, g_u, P, K_1, waves, start, (span[-1] - frame) * h)
        planned = plan.sample(h / 2, 2 * min(stride, last - frame) + 1)
        force = equations(stick, *planned)[2]  # (3.31)
        states = _resimulate(stick, state, force, h)
        yield Window(frame, plan, states, force[::2])
        state, acceleration = states[-1], planned[2, -1]


def estimate(
    track: Track,
    *,
    weights: tuple[float, float] = (500.0, 1.0),
    frequencies: tuple[float, ...] = (0.1, 8.0),
    horizon: float = 0.35,
    step: float = 0.02,
) -> MethodResult:
    """`weights` are s0 and s2, for metres and seconds, and `frequencies` are in rad/s.

    `horizon` and `step` are in seconds, and are rounded to whole frames.
    """
    s = arguments.vector("weights", weights, ("s0", "s2"))
    if not s.min() > 0:
        raise arguments.refusal("weights", weights, "two numbers above 0")
    alphas = arguments.array("frequencies", frequencies)
    if alphas.ndim != 1 or not 2 <= len(set(alphas)) == len(alphas) <= 10 or alphas.min() <= 0:
        raise arguments.refusal("frequencies", frequencies, "2 to 10 different numbers above 0")
    duration = track.time[-1]
    if not 2 * len(alphas) <= arguments.number("horizon", horizon) * track.rate < len(track.points):
        accepted = f"from {2 * len(alphas) / track.rate:.3g} s to the record's {duration:.3g} s"
        raise arguments.refusal("horizon", horizon, accepted)
    if arguments.number("step", step, above=0) > horizon:
        raise arguments.refusal("step", step, f"no longer than the horizon, {horizon:g} s")
    ahead = min(round(horizon * track.rate), len(track.points) - 1)
    stride = min(max(1, round(step * track.rate)), ahead)

    state, force = np.empty((len(track.points), 12)), np.empty((len(track.points), 3))
    reached = 0
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            for window in windows(track, s / s[1], Waves(alphas), ahead, stride):
                if not window.state[:, 8].min() > 0:
                    raise FloatingPointError
                reached = window.frame + len(window.state)
                state[window.frame : reached] = window.state
                force[window.frame : reached] = window.force
    except (FloatingPointError, LinAlgError):
        raise ValueError(
            f"the predictive method did not converge: its re-simulated stick fell after "
            f"{reached / track.rate:.2f} s. A long horizon or step, or a large s0/s2, can do this"
        ) from None
    settings = {"weights": tuple(s.tolist()), "frequencies": tuple(alphas.tolist())}
    return MethodResult(
        state, force, settings | {"horizon": ahead / track.rate, "step": stride / track.rate}
    )


def coordinates(state: Array) -> Array:
    """(q, q') for a state of the stick."""
    nx, ny, nz, wx, wy, wz = state[6:]
    level = np.hypot(nx, nz)
    angles = np.arctan2(nx, nz), np.arctan2(ny, level)
    return np.concatenate(
        [state[:3], angles, state[3:6], [(nz * wx - nx * wz) / level**2, wy / level]]
    )


def _resimulate(stick: Stick, state: Array, force: Array, h: float) -> Array:
    """The nonlinear equations (2.5), by RK4, with a force every half step."""

    def rates(state: Array, force: Array) -> Array:
        return np.array(stick.rates(state.tolist(), force.tolist()))

    states = [state]
    for begin, middle, end in zip(force[:-1:2], force[1::2], force[2::2], strict=True):
        k1 = rates(state, begin)
        k2 = rates(state + h / 2 * k1, middle)
        k3 = rates(state + h / 2 * k2, middle)
        k4 = rates(state + h * k3, end)
        state = state + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        states.append(state)
    return np.array(states)
