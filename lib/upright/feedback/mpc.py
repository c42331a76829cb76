"""Model predictive control: at each sample, plan the cheapest future that keeps the limits.

    minimise    Σ (xₖᵀQxₖ + uₖᵀRuₖ) + x_NᵀS x_N,    for k from 0 to N − 1
    subject to  xₖ₊₁ = Axₖ + Buₖ,    |uₖ| ≤ force_limit,    low ≤ xₖ₊₁ ≤ high

S is the discrete regulator's cost to go, so the first force is that regulator's when no limit
binds. The states stay among the unknowns, because eliminating them multiplies the problem by
powers of an unstable A. The bounds on the states are soft: each has a slack variable, which is
the amount by which it is passed, and adds a penalty to the cost.
"""

import numbers
from collections.abc import Mapping
from typing import NamedTuple

import control
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller
from upright.feedback.lqr import lqr
from upright.numerics.quadratic_program import NoSolution, QuadraticProgram
from upright.plants.plant import Plant
from upright.validation.costs import input_weight, state_weight
from upright.validation.models import require_continuous, require_order, require_size

MAX_STEPS = 1000

PENALTY = 1e3
"""A slack s adds PENALTY · max|S| · |x| · s to the cost, where |x| is the size of the state."""


class Plan(NamedTuple):
    """What `MPC.plan` foresees."""

    states: Array
    """A row for now, and one for the end of each step."""
    forces: Array
    """A row for each step."""


class MPC(Controller):
    """Looks `steps` samples ahead in the continuous `model`. Simulate it with its `sample_time`.

    Q and R are as for `lqr`. `force_limit` holds for each input by itself, whereas that of
    `simulate` limits the length of their vector. `bounds` gives the least and the greatest value of
    some states, as measured from the target, with None or infinity for no bound. One that could be
    kept only at a ruinous cost, such as by dropping the rod, or not at all, is broken at a heavy
    penalty, so that there is still a command.

    >>> puck = control.ss([[0, 1], [0, 0]], [[0], [1]], [[1, 0]], 0, states=["x", "v"])
    >>> mpc = MPC(puck, 1, 1, sample_time=0.1, steps=50, bounds={"v": (-0.5, 0.5)})
    >>> print(mpc.plan([3, 0]).states[:, 1].min().round(4))
    -0.5
    """

    sample_time: float
    steps: int
    _names: list[str]
    _limit: float
    _A: Array
    _B: Array
    _h: Array
    _program: QuadraticProgram

    def __init__(
        self,
        model: control.StateSpace,
        Q: ArrayLike,
        R: ArrayLike,
        sample_time: float,
        steps: int,
        force_limit: float | None = None,
        bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
    ) -> None:
        require_continuous(model)
        if not isinstance(steps, numbers.Integral) or not 1 <= steps <= MAX_STEPS:
            raise arguments.refusal("steps", steps, f"a whole number from 1 to {MAX_STEPS}")
        self.sample_time = arguments.number("sample_time", sample_time, above=0)
        self.steps, self._names = int(steps), list(model.state_labels)
        self._limit = arguments.limit(force_limit)
        sampled = control.c2d(model, self.sample_time)
        self._A, self._B, S = sampled.A, sampled.B, lqr(sampled, Q, R).S
        Q, R = state_weight(Q, self._names), input_weight(R, model.input_labels)
        (n, m), N = self._B.shape, self.steps

        # The finite bounds on a state, as Ex ≤ e.
        low, high = arguments.bounds("bounds", {} if bounds is None else bounds, self._names)
        E, e = np.vstack([np.eye(n), -np.eye(n)]), np.concatenate([high, -low])
        E, e = E[np.isfinite(e)], e[np.isfinite(e)]

        # The solver minimises ½ zᵀPz + qᵀz, with Gz = h in the first rows and Gz ≤ h in the rest.
        # The unknowns z are x₁ … x_N, then u₀ … u_N−1, then the slacks. X, U and V pick those out.
        slacks = N * len(e)
        I = sparse.eye_array(N * (n + m) + slacks, format="csr")
        X, U, V = I[: N * n], I[N * n : N * (n + m)], I[N * (n + m) :]
        weights = [Q] * (N - 1) + [S] + [R] * N + [sparse.csc_array((slacks, slacks))]
        P = sparse.block_diag(weights) * (2 / (np.abs(S).max() or 1.0))
        q = np.concatenate([np.zeros(N * (n + m)), np.full(slacks, PENALTY)])

        # Each constraint is a left side and a right side. The first, the model, is an equation.
        each_step, step_before = sparse.eye_array(N), sparse.eye_array(N, k=-1)
        dynamics = X - sparse.kron(step_before, self._A) @ X - sparse.kron(each_step, self._B) @ U
        constraints = [
            (dynamics, np.zeros(N * n)),
            (sparse.kron(each_step, E) @ X - V, np.tile(e, N)),
            (-V, np.zeros(slacks)),
        ]
        if self._limit < np.inf:
            limits = np.full(N * m, self._limit)
            constraints += [(U, limits), (-U, limits)]
        G = sparse.vstack([left for left, _ in constraints], format="csc")
        G.eliminate_zeros()
        self._program = QuadraticProgram(sparse.triu(P, format="csc"), q, G, equalities=N * n)
        self._h = np.concatenate([right for _, right in constraints])

    def plan(self, x: ArrayLike) -> Plan:
        """The cheapest future from the state x."""
        now = arguments.vector("x", x, self._names)
        (n, m), N = self._B.shape, self.steps
        h = self._h.copy()
        h[:n] = self._A @ now  # x₁ − Bu₀ = Ax₀
        # It is solved in units of the state's own size, so that millimetres give what metres do.
        violation_at_zero = -h[N * n :].min(initial=0)
        unit = max(np.abs(now).max(), violation_at_zero) or 1.0
        try:
            z = unit * self._program.solve(h / unit)
        except NoSolution as status:
            raise ValueError(
                f"no plan was found from x = {now.round(3).tolist()}: the solver says "
                f"{status}. The force_limit may be too small to save this state"
            ) from None
        states, forces = z[: N * n].reshape(N, n), z[N * n : N * (n + m)].reshape(N, m)
        return Plan(np.vstack([now, states]), forces.clip(-self._limit, self._limit))

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        require_size(self._B, len(x), len(plant.input_names))
        require_order(self._names, plant.linear_names)
        return [0.0]  # the number of samples so far

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        if not np.isclose(t, memory[0] * self.sample_time, rtol=1e-6, atol=0):
            raise ValueError(f"this MPC must be simulated with sample_time={self.sample_time}")
        return np.asarray(self.plan(x).forces[0])

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        return memory + 1
