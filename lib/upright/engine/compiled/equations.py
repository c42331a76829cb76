"""A system's equations, as the integrator evaluates them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from upright.arguments import Array
from upright.engine.compiled.compiler import hot
from upright.engine.compiled.dense import History, interpolate, step_at
from upright.engine.compiled.player import play

TIME, CUT, STATE = 0, 1, 2
"""The slots begin with the entries of a `Moment`. The delayed state follows the state."""

POLL = 0
"""The call that does nothing, but fails once the run has been interrupted."""


class Equation(NamedTuple):
    code: Any
    outputs: Any
    """The slots in which the code leaves its numbers."""


class Machine(NamedTuple):
    """What all the equations of one run share."""

    slots: Array
    python: Callable[[int], int]
    history: History
    delay: float
    """Zero if no equation reads the delayed state."""


@hot
def evaluate(machine: Machine, equation: Equation, t: float, state: Array, out: Array) -> bool:
    """Put the equation's numbers in `out`. False means that a call to Python has failed."""
    slots, size = machine.slots, len(state)
    slots[TIME] = t
    copy(state, slots[STATE:])
    if machine.delay:
        delayed, then = slots[STATE + size : STATE + 2 * size], max(t - machine.delay, 0.0)
        if machine.history.count[0]:
            interpolate(machine.history, step_at(machine.history, then), then, delayed)
        else:
            copy(state, delayed)
    if not play(equation.code, slots, machine.python):
        return False
    for i in range(len(out)):
        out[i] = slots[equation.outputs[i]]
    return True


@hot
def finite(numbers: Array) -> bool:
    total = 0.0
    for i in range(len(numbers)):
        total += numbers[i]
    return math.isfinite(total)


@hot
def copy(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]
