"""The breakpoints: changes of the forcing, samples, and their arrivals."""

import math
from typing import Any, NamedTuple

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled, hot
from upright.engine.compiled.equations import CUT, Equation, Machine, copy, evaluate, finite
from upright.engine.system import SAME_INSTANT

CHANGES, SAMPLES, ARRIVALS = range(3)


class Schedule(NamedTuple):
    """The fields that a `System` has mean the same here."""

    duration: float
    breakpoints: Array
    forcing: Array
    sample: Equation
    sample_time: float
    """Zero for no samples."""
    delay: float
    noise: Array
    unsent: Array
    in_transit: Array
    """A ring, with a row for what each sample has sent."""
    sampled: Array
    """Room for a sample's numbers."""
    done: Any
    """How many CHANGES, SAMPLES and ARRIVALS there have been."""
    forcing_slots: Array
    noise_slots: Array
    held_slots: Array
    arrived_slots: Array


@compiled
def reset(schedule: Schedule, held: Array) -> None:
    schedule.done[CHANGES] = schedule.done[SAMPLES] = schedule.done[ARRIVALS] = 0
    copy(held, schedule.held_slots)
    copy(schedule.unsent, schedule.arrived_slots)


@hot
def next_breakpoint(machine: Machine, schedule: Schedule) -> float:
    """Or the end of the run, if that is no later."""
    time = schedule.duration
    for kind in CHANGES, SAMPLES, ARRIVALS:
        time = min(time, _next(machine, schedule, kind))
    return schedule.duration if is_due(schedule.duration, time) else time


@compiled
def arrive(machine: Machine, schedule: Schedule, t: float, state: Array) -> bool:
    """Do all that is due at time t. False means that a sample has failed."""
    done, in_transit = schedule.done, schedule.in_transit
    while is_due(_next(machine, schedule, CHANGES), t):
        copy(schedule.forcing[done[CHANGES]], schedule.forcing_slots)
        done[CHANGES] += 1

    sample_at = _next(machine, schedule, SAMPLES)
    if is_due(sample_at, t):
        copy(schedule.noise[done[SAMPLES]], schedule.noise_slots)
        numbers = schedule.sampled
        if not (evaluate(machine, schedule.sample, sample_at, state, numbers) and finite(numbers)):
            return False
        first_sent = len(state) + len(schedule.held_slots)
        copy(numbers[: len(state)], state)
        copy(numbers[len(state) : first_sent], schedule.held_slots)
        copy(numbers[first_sent:], in_transit[done[SAMPLES] % len(in_transit)])
        done[SAMPLES] += 1

    while is_due(_next(machine, schedule, ARRIVALS), t):
        copy(in_transit[done[ARRIVALS] % len(in_transit)], schedule.arrived_slots)
        done[ARRIVALS] += 1
    return True


@hot
def is_due(time: float, now: float) -> bool:
    return time <= now * (1 + SAME_INSTANT)


@hot
def _next(machine: Machine, schedule: Schedule, kind: int) -> Any:
    """When the next of this kind is."""
    count = schedule.done[kind]
    if kind == CHANGES:
        return schedule.breakpoints[count] if count < len(schedule.breakpoints) else math.inf
    if not schedule.sample_time or machine.slots[CUT]:
        return math.inf
    if kind == SAMPLES:
        return count * schedule.sample_time if count < len(schedule.noise) else math.inf
    sent = count < schedule.done[SAMPLES]
    return count * schedule.sample_time + schedule.delay if sent else math.inf
