"""A step of the explicit Runge–Kutta pair of Dormand and Prince, of orders 5 and 4.

The coefficients, the dense output and the test for stiffness are those of Hairer's DOPRI5.
"""

import math

import numpy as np

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled
from upright.engine.compiled.dense import next_place
from upright.engine.compiled.equations import Equation, Machine, evaluate, finite
from upright.engine.compiled.tolerance import Tolerance, allowed

ERROR_ORDER = 5
"""The estimate of the error shrinks as this power of the step."""

AT_A_SWITCH = 100
"""Where the rates have a corner or a jump, the estimate may be this many times too small."""

STAGES = 7
C = np.array([0, 1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1])
A = np.array([
    [0, 0, 0, 0, 0, 0],
    [1 / 5, 0, 0, 0, 0, 0],
    [3 / 40, 9 / 40, 0, 0, 0, 0],
    [44 / 45, -56 / 15, 32 / 9, 0, 0, 0],
    [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729, 0, 0],
    [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656, 0],
    [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
])  # fmt: skip
"""The last stage is at the step's result, so its rates are the next step's first."""

E = np.array([71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40])
"""The weights of order 5, less those of order 4."""

D = np.array([
    -12715105075 / 11282082432, 0, 87487479700 / 32700410799, -10690763975 / 1880347072,
    701980252875 / 199316789632, -1453857185 / 822651844, 69997945 / 29380423,
])  # fmt: skip
"""The weights for the highest power in the dense output."""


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
) -> float:
    """From `state` at t to `after` at t + h. Give the error, as a multiple of what is allowed.

    k has a row for each stage, of which the first is given: the rates, and then a number that
    changes whenever a switch in them does.
    """
    size = len(state)
    for stage in range(1, STAGES):
        for i in range(size):
            slope = 0.0
            for j in range(stage):
                slope += A[stage, j] * k[j, i]
            after[i] = state[i] + h * slope
        if not (evaluate(machine, rates, t + C[stage] * h, after, k[stage]) and finite(k[stage])):
            return math.inf

    polynomial, worst = machine.history.polynomials[next_place(machine.history)], 0.0
    for i in range(size):
        error = highest = 0.0
        for j in range(STAGES):
            error += E[j] * h * k[j, i]
            highest += D[j] * h * k[j, i]
        worst = max(worst, abs(error) / allowed(tolerance, i, after[i]))

        # The cubic that has the right value and slope at both ends, plus highest × θ²(1 − θ)².
        rise, first, last = after[i] - state[i], h * k[0, i], h * k[-1, i]
        polynomial[0, i] = state[i]
        polynomial[1, i] = first
        polynomial[2, i] = 3 * rise - 2 * first - last + highest
        polynomial[3, i] = first + last - 2 * rise - 2 * highest
        polynomial[4, i] = highest

    for stage in range(1, STAGES):
        if k[stage, size] != k[0, size]:
            return AT_A_SWITCH * worst
    return worst


@compiled
def stiffness(k: Array, tolerance: Tolerance) -> float:
    """The step that was just taken, times the quickest rate of the motion about it.

    The last two stages are at one time, so they differ only as their states do.
    """
    in_rates = in_state = 0.0
    for i in range(len(tolerance.peaks)):
        apart = 0.0
        for j in range(STAGES - 1):
            apart += (A[-1, j] - A[-2, j]) * k[j, i]
        weight = 1 / allowed(tolerance, i, 0.0)
        in_rates = max(in_rates, weight * abs(k[-1, i] - k[-2, i]))
        in_state = max(in_state, weight * abs(apart))
    return in_rates / in_state
