"""A run: from each breakpoint to the next, by steps whose length follows their error."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from upright.arguments import Array
from upright.engine.compiled import dense, dormand_prince, events, radau, rows, schedule
from upright.engine.compiled.compiler import compiled, entry_point, hot, inlined
from upright.engine.compiled.equations import CUT, POLL, Equation, Machine, copy, evaluate, finite
from upright.engine.compiled.tolerance import tolerance_after
from upright.engine.system import SAME_INSTANT, Action

SAFETY, LEAST_FACTOR, GREATEST_FACTOR = 0.9, 0.2, 5.0
"""A step's length is multiplied by SAFETY times what its error suggests, within these bounds."""

STIFF_STEPS, RADAU_COST = 25, 10
"""Radau takes over until the next breakpoint, after this many steps in a row that have outlasted
the quickest decay, and that are otherwise free to be this many times longer."""

MAX_EFFORT, REJECTION = 300_000, 50
"""Each step adds 1 to the effort, and a rejected one adds REJECTION. It drains by MAX_EFFORT
in a second, or in the whole of a briefer run. If it reaches MAX_EFFORT, the run is given up."""

LARGEST = 1e200


class Status(IntEnum):
    GOING = 0
    FINISHED = 1
    RATES_FAILED = 2
    """They are not finite, or a call to Python has failed in any equation."""
    SAMPLE_FAILED = 3
    TOO_FAST = 4
    TOO_LARGE = 5
    HISTORY_FULL = 6


class Settings(NamedTuple):
    tolerance: float
    tolerance_once_cut: float
    resolution: float
    """The time in which something might happen. It is the first step's length."""
    max_step: float
    grid: float
    """No step crosses a multiple of this."""


class Integrator(NamedTuple):
    machine: Machine
    rates: Equation
    settings: Settings
    schedule: schedule.Schedule
    events: events.Events
    rows: rows.Rows
    peaks: Array
    k: Array
    """A row for each stage: the rates, and then a number that changes when a switch does."""
    after: Array
    """The state at the end of the step that is being tried."""
    between: Array
    """Room for the state within a step."""
    radau: radau.Workspace


@entry_point
def run_each(
    integrator: Integrator, states: Array, held: Array, ends: Array, event_times: Array
) -> int:
    """Take each row of `states` to the end of its run, and note when that and its events were."""
    for i in range(len(states)):
        status, ends[i] = _run(integrator, states[i], held[i])
        if status != Status.FINISHED:
            return int(status.value)
        copy(integrator.events.times, event_times[i])
    return int(Status.FINISHED.value)


@inlined
def _run(integrator: Integrator, state: Array, held: Array) -> tuple[Status, float]:
    machine = integrator.machine
    machine.slots[CUT] = 0.0
    machine.history.count[0] = 0
    schedule.reset(integrator.schedule, held)
    events.reset(integrator.events)
    for i in range(len(state)):
        integrator.peaks[i] = 0.0

    t, h, status = 0.0, integrator.settings.resolution, Status.GOING
    while status == Status.GOING:
        if not schedule.arrive(machine, integrator.schedule, t, state):
            return Status.SAMPLE_FAILED, t
        status = _take(machine, events.at_breakpoint(machine, integrator.events, t, state))
        if status == Status.GOING:
            end = schedule.next_breakpoint(machine, integrator.schedule)
            status, t, h = _advance(integrator, t, end, h, state)
        if status == Status.GOING and t == integrator.schedule.duration:
            status = Status.FINISHED
    if status == Status.FINISHED and not rows.add(machine, integrator.rows, t, state):
        status = Status.RATES_FAILED
    return status, t


@inlined
def _advance(
    integrator: Integrator, t: float, end: float, proposed: float, state: Array
) -> tuple[Status, float, float]:
    """Step as far as `end`, or an event that cuts or stops the run. Give the time and next step."""
    machine, rates, settings = integrator.machine, integrator.rates, integrator.settings
    k, after = integrator.k, integrator.after
    if not (evaluate(machine, rates, t, state, k[0]) and finite(k[0])):
        return Status.RATES_FAILED, t, proposed
    relative = settings.tolerance_once_cut if machine.slots[CUT] else settings.tolerance
    longest = min(settings.max_step, settings.grid)
    if machine.delay and not machine.slots[CUT]:
        longest = min(longest, machine.delay)  # so that the past that a step reads is known
    stiff_steps, effort = 0, 0.0

    while t < end:
        tolerance = tolerance_after(state, relative, integrator.peaks)
        shortest = SAME_INSTANT * max(t, 1e-3 * settings.resolution)
        reached = _step_end(t, end, min(max(proposed, shortest), longest), settings.grid)
        h = reached - t
        if stiff_steps < STIFF_STEPS:
            order = dormand_prince.ERROR_ORDER
            error = dormand_prince.step(machine, rates, t, h, state, k, after, tolerance)
        else:
            order = radau.ERROR_ORDER
            error = radau.step(machine, rates, t, h, state, k, after, tolerance, integrator.radau)
        factor = min(max(SAFETY * error ** (-1 / order), LEAST_FACTOR), GREATEST_FACTOR)

        if effort > MAX_EFFORT:
            return Status.TOO_FAST, t, h
        if error > 1:
            if proposed > shortest:  # try again, shorter
                proposed, effort = h * factor, effort + REJECTION
                continue
            # This is as near to a jump as the clock can tell. Cross it, if that changes little.
            if error == math.inf:
                return Status.RATES_FAILED, t, h
            if not _is_slight(state, after):
                return Status.TOO_FAST, t, h

        # The step is accepted. One that was cut short to land on time is no reason to slow down.
        proposed = max(proposed, h * factor) if factor > 1 else h * factor
        effort = max(effort + 1 - MAX_EFFORT * h / min(integrator.schedule.duration, 1.0), 0.0)
        if stiff_steps < STIFF_STEPS:
            stiff = RADAU_COST * h < longest and dormand_prince.stiffness(k, tolerance) > 1
            stiff_steps = stiff_steps + 1 if stiff else 0
        dense.keep(machine.history, t, h)

        action, t = events.in_step(machine, integrator.events, t, reached, state)
        if action == events.FAILED or not rows.fill_until(
            machine, integrator.rows, t, integrator.between
        ):
            return Status.RATES_FAILED, t, h
        if action != Action.NOTE:
            return _take(machine, action), t, proposed
        copy(after, state)
        copy(k[-1], k[0])
        status = _check(machine, t, state)
        if status != Status.GOING:
            return status, t, h
    return Status.GOING, t, proposed


@compiled
def _step_end(t: float, end: float, longest: float, grid: float) -> float:
    """Divide what remains into equal steps, and give the end of the first."""
    gridline = (np.floor(t * (1 + 4 * SAME_INSTANT) / grid) + 1) * grid
    if not schedule.is_due(end, gridline):
        end = gridline
    remaining = end - t
    steps = np.ceil(remaining / longest - 1e-6)
    return end if steps <= 1 else t + remaining / steps


@compiled
def _is_slight(state: Array, after: Array) -> bool:
    slight = True
    for i in range(len(state)):
        slight &= abs(after[i] - state[i]) < 1e-6 * (1 + abs(state[i]))
    return slight


@compiled
def _take(machine: Machine, action: int) -> Status:
    if action == events.FAILED:
        return Status.RATES_FAILED
    if action == Action.CUT or action == Action.CUT_AND_STOP:
        machine.slots[CUT] = 1.0
    stops = action == Action.STOP or action == Action.CUT_AND_STOP
    return Status.FINISHED if stops else Status.GOING


@hot
def _check(machine: Machine, t: float, state: Array) -> Status:
    """Whether the run can go on after a step."""
    for i in range(len(state)):
        if abs(state[i]) > LARGEST:
            return Status.TOO_LARGE
    needs_history = machine.delay and not machine.slots[CUT]
    if needs_history and not dense.reaches(machine.history, t - machine.delay):
        return Status.HISTORY_FULL
    if machine.history.count[0] % 1024 == 0 and not machine.python(POLL):
        return Status.RATES_FAILED
    return Status.GOING
