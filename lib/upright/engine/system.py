"""What the integrator solves: a differential equation, with samples, a delay and events.

    state' = rates(moment)                  between breakpoints
    state, held, sent = sample(moment)      at each multiple of the sample time

The breakpoints are the moments at which the rates may jump: samples, their arrivals, and the
changes of the forcing. No step crosses one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import numpy as np

from upright.arguments import Array

SAME_INSTANT = 2e-15
"""Two times that differ by less than this part of themselves differ only by round-off."""

PROPAGATIONS = 5
"""Each trip round a delay passes on a jump, one derivative smoother. So many trips are followed."""


class Moment(NamedTuple):
    """All that the equations may read. They are called once with tracers, to be recorded."""

    time: Any
    cut: Any
    """Whether an event has cut the loop."""
    state: Any
    delayed: Any
    """Without samples, the state as it was a delay ago."""
    forcing: Any
    """The present row of the forcing."""
    noise: Any
    """The latest sample's row of the noise."""
    held: Any
    """What the latest sample left."""
    arrived: Any
    """What was sent by the latest sample that is at least a delay old."""


class Action(IntEnum):
    """What follows from an event. Of those at one instant, the last in this list is taken."""

    NOTE = 0
    CUT = 1
    """`Moment.cut` becomes true, and there are no more samples."""
    CUT_AND_STOP = 2
    STOP = 3


class Event(NamedTuple):
    """The first time that a level comes down to zero. A level that is NaN is below zero."""

    action: Action
    from_start: bool = True
    """Whether it also counts if the level is below zero from the start."""


@dataclass(frozen=True)
class System:
    """Each equation is a function of a `Moment` that gives numbers."""

    rates: Callable[[Moment], Any]
    sample: Callable[[Moment], Any] | None
    levels: Callable[[Moment], Any]
    """One for each of the `events`."""
    row: Callable[[Moment], Any] | None
    """What is to be kept at each multiple of the `row_spacing`, and at the end."""
    events: Sequence[Event]

    duration: float
    row_spacing: float
    sample_time: float | None
    delay: float
    breakpoints: Array
    """Rising from zero."""
    forcing: Array
    """A row for each breakpoint, which holds until the next."""
    noise: Array
    """A row for each sample."""
    unsent: Array
    """`Moment.arrived`, until the first sample arrives."""

    gradual_in_state: bool
    """Whether it is known that no narrow feature of the state, such as a bump, is in the rates."""
    gradual_in_time: bool
    """The same for a brief one, such as a gust."""
    feedback: bool
    """Whether errors are corrected, until the loop is cut. If not, they must be smaller."""


def breakpoints(jumps: Sequence[float], delay: float, *, sampled: bool) -> Array:
    """The start, the `jumps` of the forcing, and the times at which a delay passes those on."""
    trips = np.arange(PROPAGATIONS + 1 if delay and not sampled else 1)
    return np.unique([*np.add.outer([0.0, *jumps], trips * delay).flat, delay])


class IntegrationError(Exception):
    """The integrator cannot get past this moment."""

    def __init__(
        self, why: Literal["overflow", "not finite", "too fast", "history"], moment: Moment
    ) -> None:
        """ "history" means that more steps fall within one delay than can be kept."""
        super().__init__(why, moment)
        self.why, self.moment = why, moment
