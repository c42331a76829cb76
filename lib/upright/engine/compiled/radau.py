"""A step of the implicit Radau IIA method, of order 5, for stiff motion.

It finds the cubic that starts at the state and obeys the equation at three times in the step.
That is, with Z for the changes in the state at those times,

    Z[s] = h Σ A[s, j] rates(t + C[j] h, state + Z[j]),

which Newton's method solves, with one Jacobian J for the whole step.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled, inlined
from upright.engine.compiled.dense import next_place
from upright.engine.compiled.equations import Equation, Machine, copy, evaluate, finite
from upright.engine.compiled.lu import factor, solve
from upright.engine.compiled.tolerance import Tolerance, allowed

ERROR_ORDER = 4
"""The estimate of the error shrinks as this power of the step."""

C = np.array([(4 - math.sqrt(6)) / 10, (4 + math.sqrt(6)) / 10, 1])
_POWERS = np.arange(1, 4)
CUBIC = np.linalg.inv(C[:, None] ** _POWERS)
"""The cubic's coefficients, from Z."""
A = np.linalg.inv((_POWERS * C[:, None] ** (_POWERS - 1)) @ CUBIC)

GAMMA = 0.25
"""About how much of h times the cubic's defect becomes an error in the state."""

MAX_ITERATIONS = 8


class Workspace(NamedTuple):
    J: Array
    Z: Array
    rates: Array
    """At each stage."""
    matrix: Array
    pivots: Any
    vector: Array


def workspace(size: int) -> Workspace:
    return Workspace(
        J=np.empty((size, size)),
        Z=np.empty((3, size)),
        rates=np.empty((3, size)),
        matrix=np.empty((3 * size, 3 * size)),
        pivots=np.empty(3 * size, dtype=np.int64),
        vector=np.empty(3 * size),
    )


@compiled
def step(
    machine: Machine,
    rates: Equation,
    t: float,
    h: float,
    state: Array,
    k: Array,
    after: Array,
    tolerance: Tolerance,
    work: Workspace,
) -> float:
    """As Dormand and Prince's. The first row of k is given, and the last is left for the next."""
    if not _jacobian(machine, rates, t, state, k[0], after, tolerance, work):
        return math.inf
    if not _newton(machine, rates, t, h, state, after, tolerance, work):
        return math.inf
    polynomial = machine.history.polynomials[next_place(machine.history)]
    for i in range(len(state)):
        polynomial[0, i], polynomial[4, i] = state[i], 0.0
        for power in range(3):
            polynomial[1 + power, i] = 0.0
            for j in range(3):
                polynomial[1 + power, i] += CUBIC[power, j] * work.Z[j, i]

    error = _error(machine, rates, t, h, polynomial, after, tolerance, work)
    for i in range(len(state)):
        after[i] = state[i] + work.Z[-1, i]
    return error if evaluate(machine, rates, t + h, after, k[-1]) and finite(k[-1]) else math.inf


@inlined
def _jacobian(
    machine: Machine,
    rates: Equation,
    t: float,
    state: Array,
    now: Array,
    trial: Array,
    tolerance: Tolerance,
    work: Workspace,
) -> bool:
    """By forward differences, from the rates `now`."""
    for j in range(len(state)):
        copy(state, trial)
        trial[j] += 1e-8 * allowed(tolerance, j, 0.0) / tolerance.relative
        if not evaluate(machine, rates, t, trial, work.rates[0]):
            return False
        for i in range(len(state)):
            work.J[i, j] = (work.rates[0, i] - now[i]) / (trial[j] - state[j])
    return True


@inlined
def _newton(
    machine: Machine,
    rates: Equation,
    t: float,
    h: float,
    state: Array,
    trial: Array,
    tolerance: Tolerance,
    work: Workspace,
) -> bool:
    """Find Z. False means that the iteration does not converge."""
    size, Z = len(state), work.Z
    for s in range(3):
        for i in range(size):
            Z[s, i] = 0.0
            for r in range(3):
                for j in range(size):
                    work.matrix[s * size + i, r * size + j] = -h * A[s, r] * work.J[i, j]
            work.matrix[s * size + i, s * size + i] += 1
    factor(work.matrix, work.pivots, 3 * size)

    for _ in range(MAX_ITERATIONS):
        for s in range(3):
            for i in range(size):
                trial[i] = state[i] + Z[s, i]
            if not (evaluate(machine, rates, t + C[s] * h, trial, work.rates[s])):
                return False
        for s in range(3):
            for i in range(size):
                work.vector[s * size + i] = -Z[s, i]
                for r in range(3):
                    work.vector[s * size + i] += h * A[s, r] * work.rates[r, i]
        solve(work.matrix, work.pivots, work.vector)
        if not finite(work.vector):
            return False
        change = 0.0
        for s in range(3):
            for i in range(size):
                Z[s, i] += work.vector[s * size + i]
                limit = allowed(tolerance, i, state[i] + Z[s, i])
                change = max(change, abs(work.vector[s * size + i]) / limit)
        if change < 0.1:
            return True
    return False


@inlined
def _error(
    machine: Machine,
    rates: Equation,
    t: float,
    h: float,
    c: Array,
    trial: Array,
    tolerance: Tolerance,
    work: Workspace,
) -> float:
    """From the defect, which is how badly the cubic c fails to obey the equation between stages.

    A motion that decays quickly forgets its defect, and dividing by I − γhJ allows for that.
    """
    size, worst = len(trial), 0.0
    for i in range(size):
        for j in range(size):
            work.matrix[i, j] = -GAMMA * h * work.J[i, j]
        work.matrix[i, i] += 1
    factor(work.matrix, work.pivots, size)

    defect = work.vector[:size]
    for part in 0.0, 0.4:
        for i in range(size):
            trial[i] = c[0, i] + part * (c[1, i] + part * (c[2, i] + part * c[3, i]))
        if not (evaluate(machine, rates, t + part * h, trial, defect) and finite(defect)):
            return math.inf
        for i in range(size):
            defect[i] = h * defect[i] - (c[1, i] + part * (2 * c[2, i] + part * 3 * c[3, i]))
        solve(work.matrix, work.pivots, defect)
        for i in range(size):
            limit = allowed(tolerance, i, c[0, i] + work.Z[-1, i])
            worst = max(worst, GAMMA * abs(defect[i]) / limit)
    return worst
