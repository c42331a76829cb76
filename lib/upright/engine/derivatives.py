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
    exact = _forward_mode(function.tape, point)
    if np.isfinite(exact).all():
        return exact
    # A switch stands exactly here, or a formula is 0/0. Only a step to each side can tell.
    return np.where(np.isfinite(exact), exact, differences(function, point, period=period))


def _forward_mode(tape: Tape, point: Array) -> Array:
    """Carry each slot's gradient along with its value, by the chain rule."""
    values, units = tape.slots(point), np.eye(len(point))
    gradients: list[Array] = []
    with np.errstate(all="ignore"):
        for value, (name, *operands) in zip(values, tape.instructions, strict=True):
            gradient = units[operands[0]] if name == "input" else np.zeros(len(point))
            if name in OPERATIONS:
                partials = OPERATIONS[name].partials(value, *[values[i] for i in operands])
                for partial, i in zip(partials, operands, strict=True):
                    # An operand that stays still has no effect, even at a switch.
                    gradient += np.where(gradients[i] == 0, 0.0, partial * gradients[i])
            gradients.append(gradient)
    return np.array([gradients[slot] for slot in tape.outputs])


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
        # Round-off has stopped mattering where two steps agree. If none do, the longest is the
        # least noisy, unless the slope vanishes with the step, as that of v |v| does.
        agreed = np.abs(np.diff(slopes, axis=0)) < 1e-7 * np.abs(slopes[1:])
        longest = np.where(np.abs(slopes[-2]) < np.abs(slopes[-1]) / 5, 0.0, slopes[-1])
        first_agreed = slopes[agreed.argmax(axis=0) + 1, range(function.count)]
        stays = np.abs(rises[-2]) > np.abs(rises[-1]) / 2  # as the step shrinks
        jumps = stays & ~agreed.any(axis=0) & (np.abs(slopes[-1]) > 1e-3)
        return np.select([jumps, agreed.any(axis=0)], [np.nan, first_agreed], longest)

    with np.errstate(all="ignore"):
        return np.column_stack([column(i) for i in range(len(point))])


def _rise(above: Array, below: Array, period: float | None) -> Array:
    rise = above - below
    return rise - period * np.rint(rise / period) if period else rise
