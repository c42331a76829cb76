"""Time-varying LQR: follow a planned motion, with gains that suit each moment of it.

The error e = x − x*(t) from a plan x*, u* obeys e' = A(t) e + B(t) (u − u*) while it is small.
The cheapest correction is u = u* − K(t) e, where K = R⁻¹BᵀS, and S comes from

    −S' = Q + AᵀS + SA − SBR⁻¹BᵀS,

solved backward from S = 0 at the plan's end.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import solve_ivp
from scipy.interpolate import CubicSpline, make_interp_spline

from upright import arguments
from upright.arguments import Array
from upright.plants.plant import Linearizer, Plant, wrapped

FEWEST = 100
"""A plan of fewer rows is filled in, since the plant and the gains change between them."""


class Tracker:
    """A controller (t, x) -> u that holds `plant` to a plan. x may have a column for each case.

    `states` and `forces` have a row for each `time`. They should be smooth, and keep clear of the
    plant's limits. The plant's linear state must be the first entries of its state. `Q` and `R`
    are diagonals: one number, one row, or a row for each time. The gains fade to zero at the
    plan's end, and after it only the last force is left, so plan further than you mean to go.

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
        time = arguments.array("time", time)
        if time.ndim != 1 or len(time) < 2 or (np.diff(time) <= 0).any():
            raise arguments.refusal("time", time, "two or more moments, rising")
        n, size = len(plant.linear_names), len(plant.state_names)
        x = _rows("states", states, len(time), plant.state_names)
        u = _rows("forces", forces, len(time), plant.input_names)
        q, r = (
            _rows("Q", Q, len(time), plant.linear_names),
            _rows("R", R, len(time), plant.input_names),
        )
        if (q < 0).any():
            raise arguments.refusal("Q", Q, "zero or more in every entry")
        if (r <= 0).any():
            raise arguments.refusal("R", R, "above zero in every entry")

        self._turning = plant._wrapping(x[0])
        x[:, self._turning] = np.unwrap(x[:, self._turning], axis=0)
        # Cubics, because a corner at every row would slow the simulator tenfold.
        whole, prices = (
            CubicSpline(time, np.hstack([x, u])),
            make_interp_spline(time, np.hstack([q, r]), k=1),
        )
        between = math.ceil(FEWEST / (len(time) - 1))
        fine = np.interp(np.arange(between * (len(time) - 1) + 1) / between, range(len(time)), time)
        linearizer = Linearizer(plant, x[0])
        models = [np.hstack(linearizer.at(row[:size], row[size:])[1:]) for row in whole(fine)]
        if np.isnan(models).any():
            raise ValueError("the plant's rates jump on the plan, so it has no linear model there")
        model = make_interp_spline(fine, np.array(models), k=1)

        def gains(t: float, S: Array) -> Array:
            return np.asarray((model(t)[:, n:] / prices(t)[n:]).T @ S)

        def riccati(t: float, entries: Array) -> Array:
            (A, B), price, S = np.hsplit(model(t), [n]), prices(t), entries.reshape(n, n)
            return np.asarray(
                S @ (B / price[n:]) @ B.T @ S - np.diag(price[:n]) - A.T @ S - S @ A
            ).ravel()

        ends, stride = (time[-1], time[0]), float(np.median(np.diff(fine)))
        found = solve_ivp(
            riccati, ends, np.zeros(n * n), "LSODA", max_step=stride, rtol=1e-6, atol=1e-8
        )
        if not found.success or not np.isfinite(found.y).all():
            raise ValueError("the gains cannot be found: the inputs may be unable to hold the plan")
        self._span, self._seen = (time[0], time[-1]), plant.linear_names
        seen = np.array([np.ravel(plant.linear_state(row)) for row in x])
        seen[:, self._turning] = np.unwrap(seen[:, self._turning], axis=0)
        self._plan = CubicSpline(time, np.hstack([seen, u]))
        # Through the solver's own steps, which are close together wherever S changes quickly.
        steps = zip(found.t[::-1], found.y.T[::-1].reshape(-1, n, n), strict=True)
        self._gains = CubicSpline(found.t[::-1], np.array([gains(t, S) for t, S in steps]))

    def _within(self, t: float) -> float:
        return float(min(max(t, self._span[0]), self._span[1]))

    def gains(self, t: float) -> Array:
        """K(t), with a row for each input."""
        return np.asarray(self._gains(self._within(t)))

    def __call__(self, t: float, x: Array) -> Array:
        if len(x) != (n := len(self._seen)):
            raise arguments.refusal("x", x, f"the {n} entries {', '.join(self._seen)}")
        planned, K = _looked_up(self._plan, self._gains, self._within(t))
        error = np.transpose(x) - planned[:n]
        for i in self._turning:
            error[..., i] = wrapped(error[..., i])
        return np.asarray(planned[n:] - error @ K.T).T


@lru_cache(maxsize=4096)
def _looked_up(plan: CubicSpline, gains: CubicSpline, t: float) -> tuple[Any, Any]:
    """Each start of a sweep asks for the same times."""
    return plan(t), gains(t)


def _sees_leading_states(plant: Plant) -> bool:
    return plant.state_names[: len(plant.linear_names)] == plant.linear_names


def _rows(name: str, value: ArrayLike, count: int, names: Sequence[str]) -> Array:
    rows, width = arguments.array(name, value, names), len(names)
    if rows.shape not in ((), (width,), (count, width)):
        raise ValueError(
            f"{name} must have shape ({width},), or ({count}, {width}) with a row for each time, "
            f"but has shape {rows.shape}"
        )
    return np.broadcast_to(rows, (count, width)).copy()
