"""Dense output: each step leaves a polynomial, which gives the state at any time within it."""

from typing import Any, NamedTuple

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled, hot

TERMS = 5
"""The polynomials are of the fourth degree."""


class History(NamedTuple):
    """The latest steps, in a ring. Step k is at place k modulo its length."""

    spans: Array
    """For each place: the step's start t, and its length h."""
    polynomials: Array
    """For each place: a row of coefficients for each power of (time − t)/h."""
    count: Any
    """One number: how many steps have been taken."""


@hot
def interpolate(history: History, step: int, time: float, state: Array) -> None:
    place = step & (len(history.spans) - 1)  # the ring's length is a power of two
    part = (time - history.spans[place, 0]) / history.spans[place, 1]
    c = history.polynomials[place]
    for i in range(len(state)):
        state[i] = c[0, i] + part * (c[1, i] + part * (c[2, i] + part * (c[3, i] + part * c[4, i])))


@hot
def next_place(history: History) -> int:
    """Where the step that is being tried writes its coefficients."""
    return int(history.count[0] & (len(history.spans) - 1))


@hot
def keep(history: History, t: float, h: float) -> None:
    """Accept the step that has been tried."""
    place = next_place(history)
    history.spans[place, 0], history.spans[place, 1] = t, h
    history.count[0] += 1


@compiled
def step_at(history: History, time: float) -> int:
    """The latest step that began by this time, or else the oldest that is kept."""
    size, newest = len(history.spans), history.count[0] - 1
    oldest = max(newest - size + 2, 0)  # one place is for the step that is being tried
    # The time is usually recent. So look back by doubling strides, and then bisect.
    stride = 1
    while newest - stride > oldest and history.spans[(newest - stride) & (size - 1), 0] > time:
        stride *= 2
    low, high = max(newest - stride, oldest), newest
    while low < high:
        middle = (low + high + 1) // 2
        if history.spans[middle & (size - 1), 0] <= time:
            low = middle
        else:
            high = middle - 1
    return int(low)


@hot
def reaches(history: History, time: float) -> bool:
    """Whether the ring still holds the step in which this time falls."""
    size, count = len(history.spans), history.count[0]
    return bool(count < size or history.spans[(count + 1) & (size - 1), 0] <= time)
