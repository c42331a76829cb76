"""Watching levels along each step's polynomial, for the first time that each comes down to zero."""

import math
from typing import Any, NamedTuple

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled, hot
from upright.engine.compiled.dense import interpolate
from upright.engine.compiled.equations import Equation, Machine, copy, evaluate
from upright.engine.system import SAME_INSTANT, Action

FAILED = -1
"""In place of an action, when a call to Python has failed."""


class Events(NamedTuple):
    """Each array has an entry for each event."""

    equation: Equation
    actions: Any
    initial: Array
    """What each level is taken to be before the start."""
    interval: float
    """The longest time between two looks."""
    times: Array
    """When each happened, or NaN."""
    levels: Array
    """At the latest look."""
    rates: Array
    """Between the latest two."""
    found: Array
    """At the look that is being taken."""


@compiled
def reset(events: Events) -> None:
    for i in range(len(events.times)):
        events.times[i], events.levels[i] = math.nan, events.initial[i]
        events.rates[i] = -math.inf  # so that the first look is a near one


@compiled
def at_breakpoint(machine: Machine, events: Events, t: float, state: Array) -> int:
    """A level may jump here. Give the action that is due."""
    if not _look(machine, events, t, state):
        return FAILED
    return _note(events, t)


@compiled
def in_step(
    machine: Machine, events: Events, t: float, end: float, state: Array
) -> tuple[int, float]:
    """Follow the latest step. Give the first action that ends it early and its time, or its end.

    `state` is left as it is then.
    """
    step = machine.history.count[0] - 1
    while t < end:
        ahead = t + _stride(events)
        ahead = end if ahead > end - 0.01 * (ahead - t) else ahead
        interpolate(machine.history, step, ahead, state)
        if not _look(machine, events, ahead, state):
            return FAILED, t
        if _any_down(events):
            ahead = _first_down(machine, events, t, ahead, state)
            if math.isnan(ahead):
                return FAILED, t
        for i in range(len(events.times)):
            events.rates[i] = (events.found[i] - events.levels[i]) / (ahead - t)
        t, action = ahead, _note(events, ahead)
        if action != Action.NOTE:
            return action, t
    return Action.NOTE.value, end


@hot
def _stride(events: Events) -> float:
    """Half the time that any level needs to reach zero, so that no dip is too brief to be seen."""
    stride = events.interval
    for i in range(len(events.times)):
        level, rate = events.levels[i], events.rates[i]
        if level > 0 > level + 2 * stride * rate and math.isnan(events.times[i]):
            stride = level / -rate / 2
    return max(stride, 1e-5 * events.interval)


@compiled
def _first_down(machine: Machine, events: Events, up: float, down: float, state: Array) -> float:
    """Bisect between a time when no level had come down and one when some had. End by looking."""
    step = machine.history.count[0] - 1
    while True:
        close = down - up <= SAME_INSTANT * max(down, events.interval)
        middle = down if close else (up + down) / 2
        interpolate(machine.history, step, middle, state)
        if not _look(machine, events, middle, state):
            return math.nan
        if close:
            return down
        if _any_down(events):
            down = middle
        else:
            up = middle


@hot
def _look(machine: Machine, events: Events, t: float, state: Array) -> bool:
    if not evaluate(machine, events.equation, t, state, events.found):
        return False
    for i in range(len(events.found)):
        if math.isnan(events.found[i]):  # as a square root is, beyond its zero
            events.found[i] = -1.0
    return True


@hot
def _is_down(events: Events, i: int) -> bool:
    """One that rests at zero, as a rocket on the pad does, may yet move away from it."""
    before, now = events.levels[i], events.found[i]
    return bool(now <= 0 <= before and now < before and math.isnan(events.times[i]))


@hot
def _any_down(events: Events) -> bool:
    down = False
    for i in range(len(events.times)):
        down |= _is_down(events, i)
    return down


@hot
def _note(events: Events, t: float) -> int:
    """Take the look as the latest, and give the action for whatever has come down."""
    action = Action.NOTE.value
    for i in range(len(events.times)):
        if _is_down(events, i):
            events.times[i] = t
            action = max(action, events.actions[i])
    copy(events.found, events.levels)
    return action
