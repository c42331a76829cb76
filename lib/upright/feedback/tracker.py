"""Time-varying LQR: follow a planned motion, with gains that suit each moment of it.

The error e = x − x*(t) from a plan x*, u* obeys e' = A(t) e + B(t) (u − u*) while it is small.
The cheapest correction is u = u* − K(t) e, where K = R⁻¹BᵀS, and S comes from

    −S' = Q + AᵀS + SA − SBR⁻¹BᵀS,

solved backward from S = 0 at the plan's end.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import solve_ivp
from scipy.interpolate import CubicSpline, make_interp_spline

from upright import arguments
from upright.arguments import Array
from upright.plants.plant import Plant, linearizer, wrapped
from upright.validation.costs import weights_by_time

OfTime = Callable[[float], Array]

FEWEST_INTERVALS = 100
"""A plan of fewer rows is filled in, since the plant and the gains change between them."""


class Tracker:
    """A controller (t, x) -> u that holds `plant` to a plan.

    `states` and `forces` have a row for each `time`. They should be smooth, and keep clear of the
    plant's limits. Its `linear_names` must be the first of its `state_names`, which rules out a
    `Rod`. `Q` and `R` are diagonals: one number, one row, or a row for each time. The gains fade
    to zero at the plan's end, and after it only the last force is left, so plan further than you
    mean to go.

    >>> import upright as up
    >>> pillar, time = up.Pillar(), np.linspace(0, 20, 21)
    >>> stand = Tracker(pillar, time, np.zeros((21, 2)), np.zeros((21, 1)), Q=1, R=1)
    >>> np.allclose(stand.gains(0), up.lqr(pillar.linearize(), 1, 1).K)
    True
    """

    def __init__(
        self,
        plant: Plant,
        time: ArrayLike,
        states: ArrayLike,
        forces: ArrayLike,
        Q: ArrayLike,
        R: ArrayLike,
    ) -> None:
        if not isinstance(plant, Plant) or not _sees_leading_states(plant):
            raise arguments.refusal("plant", plant, "a Plant whose linear state begins its state")
        time = arguments.times(time)
        states = arguments.rows("states", states, len(time), plant.state_names)
        forces = arguments.rows("forces", forces, len(time), plant.input_names)
        q, r = weights_by_time(Q, R, len(time), plant.linear_names, plant.input_names)
        self._names, self._span = plant.linear_names, (time[0], time[-1])
        self._angles = plant._wrapped_angles(states[0])
        x = np.array([np.ravel(plant.linear_state(state)) for state in states])
        for rows in states, x:
            rows[:, self._angles] = np.unwrap(rows[:, self._angles], axis=0)

        # Cubics, because a corner at every row would slow the simulator tenfold.
        self._plan = CubicSpline(time, np.hstack([x, forces]))
        # The grid cuts each interval of the plan into equal parts.
        parts = math.ceil(FEWEST_INTERVALS / (len(time) - 1))
        grid = np.interp(np.arange(parts * (len(time) - 1) + 1) / parts, range(len(time)), time)
        A, B = _models(plant, grid, CubicSpline(time, states), CubicSpline(time, forces))
        self._gains = _gains(grid, A, B, _straight_lines(time, q), _straight_lines(time, r))

    def _within(self, t: float) -> float:
        return float(min(max(t, self._span[0]), self._span[1]))

    def gains(self, t: float) -> Array:
        """K(t), with a row for each input."""
        return np.asarray(self._gains(self._within(t)))

    def __call__(self, t: float, x: Array) -> Array:
        n = len(self._names)
        if len(x) != n:
            raise arguments.refusal("x", x, f"the {n} entries {', '.join(self._names)}")
        planned, K = _cached_values(self._plan, self._gains, self._within(t))
        planned_x, planned_u = planned[:n], planned[n:]
        error = np.transpose(x) - planned_x  # transposed, in case x has several states as columns
        for i in self._angles:
            error[..., i] = wrapped(error[..., i])
        return np.asarray(planned_u - error @ K.T).T


def _models(plant: Plant, grid: Array, state: OfTime, force: OfTime) -> tuple[OfTime, OfTime]:
    """A(t) and B(t), from the linear model at each time of the grid."""
    model = linearizer(plant, state(grid[0]))
    _, A, B = zip(*(model.at(state(t), force(t)) for t in grid), strict=True)
    if np.isnan(A).any() or np.isnan(B).any():
        raise ValueError("the plant's rates jump on the plan, so it has no linear model there")
    return _straight_lines(grid, np.array(A)), _straight_lines(grid, np.array(B))


def _gains(grid: Array, A: OfTime, B: OfTime, q: OfTime, r: OfTime) -> CubicSpline:
    """K(t), from the Riccati equation. q and r are the diagonals of Q and R."""
    n = len(A(grid[0]))

    def riccati(t: float, entries: Array) -> Array:
        S, A_now, B_now = entries.reshape(n, n), A(t), B(t)
        rate = S @ (B_now / r(t)) @ B_now.T @ S - np.diag(q(t)) - A_now.T @ S - S @ A_now
        return np.ravel(rate)

    backward, spacing = (grid[-1], grid[0]), float(np.median(np.diff(grid)))
    found = solve_ivp(
        riccati, backward, np.zeros(n * n), "LSODA", max_step=spacing, rtol=1e-6, atol=1e-8
    )
    if not found.success or not np.isfinite(found.y).all():
        raise ValueError("the gains cannot be found: the inputs may be unable to hold the plan")
    # The spline goes through the solver's own steps, which are close wherever S changes quickly.
    times, solutions = found.t[::-1], found.y.T[::-1].reshape(-1, n, n)
    K = [(B(t) / r(t)).T @ S for t, S in zip(times, solutions, strict=True)]
    return CubicSpline(times, np.array(K))


def _straight_lines(time: Array, values: Array) -> OfTime:
    return make_interp_spline(time, values, k=1)


@lru_cache(maxsize=4096)
def _cached_values(plan: CubicSpline, gains: CubicSpline, t: float) -> tuple[Any, Any]:
    """Each start of a sweep asks for the same times."""
    return plan(t), gains(t)


def _sees_leading_states(plant: Plant) -> bool:
    return plant.state_names[: len(plant.linear_names)] == plant.linear_names
