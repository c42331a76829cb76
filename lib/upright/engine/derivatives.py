"""The Jacobian of a function: exact from its tape, and otherwise by differences.

At a corner it is the mean of the two slopes. At a jump it is NaN.
"""

import numpy as np

from upright.arguments import Array
from upright.engine.function import Function, split
from upright.engine.operations import OPERATIONS
from upright.engine.tape import Tape


def jacobian(function: Function, point: Array, *, period: float | None = None) -> Array:
    """A row for each of the function's numbers, and a column for each entry of its arguments.

    A jump by a whole `period` does not count as one.
    """
    if function.tape is None:
        return differences(function, point, period=period)
    return _forward_mode(function.tape, point, period)


def _forward_mode(tape: Tape, point: Array, period: float | None) -> Array:
    """Carry each slot's derivative along with its value, by the chain rule.

    For each input this is done a hair to either side of the point, so that a switch which stands
    exactly there is seen both ways.
    """
    hair = 1e-12 * np.abs(point) + 1e-100
    directions = np.hstack([np.eye(len(point))] * 2)
    values = tape.slots(point[:, None] + np.hstack([np.diag(hair), -np.diag(hair)]))
    still = np.zeros(2 * len(point))
    slopes, switched = list[Array](), np.zeros(len(point), dtype=bool)
    with np.errstate(all="ignore"):
        for value, (name, *operands) in zip(values, tape.instructions, strict=True):
            slope = directions[operands[0]] if name == "input" else still
            if name in OPERATIONS and (partials := OPERATIONS[name].partials):
                factors = partials(value, *[values[i] for i in operands])
                for factor, i in zip(factors, operands, strict=True):
                    if slopes[i] is not still:  # and what has no effect has none even if it is NaN
                        matters = (factor != 0) & (slopes[i] != 0)
                        slope = slope + np.where(matters, factor * slopes[i], 0.0)
            if name in OPERATIONS and not OPERATIONS[name].gradual:
                above, below = np.split(value + still, 2)
                switched |= np.abs(above - below) > 1e-6 * np.abs(above)
            slopes.append(slope)

        above, below = np.hsplit(np.array([values[i] + still for i in tape.outputs]), 2)
        right, left = np.hsplit(np.array([slopes[i] for i in tape.outputs]), 2)
        explained = 1e3 * hair * (np.abs(right) + np.abs(left)) + 1e-12 * np.abs(above) + 1e-60
        jumps = switched & (np.abs(_rise(above, below, period)) > explained)
        mean = (right + left) / 2
    mean[np.abs(mean) < 1e-60] = 0.0  # what the hair alone has made
    return np.where(jumps | ~(np.abs(mean) < 1e40), np.nan, mean)


def differences(
    function: Function, point: Array, *, period: float | None = None, least: float = 1e-18
) -> Array:
    """Central differences, with the `least` step or the least that round-off allows."""

    def at(entries: Array) -> Array:
        try:
            return function.call(*split(entries, function.example))
        except (ArithmeticError, ValueError):  # a step may leave a small plant's domain
            return np.full(function.count, np.nan)

    def column(i: int) -> Array:
        size = abs(point[i])
        steps = np.exp(np.arange(np.log(max(least, 1e-10 * size)), np.log(2e-5 * max(size, 1)), 2))
        rises, runs = [], []
        for step in steps:
            above, below = point.copy(), point.copy()
            above[i], below[i] = point[i] + step, point[i] - step
            runs.append([above[i] - below[i]])
            rises.append(_rise(at(above), at(below), period))
        slopes = np.divide(rises, runs)
        # Round-off has stopped mattering where two steps agree. If none do, the slope is zero
        # or nearly so, and the longest is the least noisy.
        agreed = np.abs(np.diff(slopes, axis=0)) < 1e-7 * np.abs(slopes[1:])
        chosen = np.where(agreed.any(axis=0), agreed.argmax(axis=0) + 1, -1)
        jumps = (np.abs(rises[0]) > np.abs(rises[-1]) / 2) & (np.abs(slopes[-1]) > 1e-3)
        return np.where(jumps, np.nan, slopes[chosen, range(function.count)])

    with np.errstate(all="ignore"):
        return np.column_stack([column(i) for i in range(len(point))])


def _rise(above: Array, below: Array, period: float | None) -> Array:
    rise = above - below
    return rise - period * np.rint(rise / period) if period else rise
