"""A plant, a controller and the conditions of a run, checked and made ready for the engine."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.engine.system import Event, Moment, Stuck, System
from upright.feedback.controller import Gain, as_controller
from upright.plants.plant import Plant
from upright.simulation.faults import explained
from upright.simulation.kicks import Kick, edges, pushes
from upright.simulation.law import Law
from upright.simulation.loop import ContinuousLoop, Loop, SampledLoop
from upright.simulation.sensor import Noise, Schedule, Sensor, scheduled

if TYPE_CHECKING:
    from upright.engine.solve import Solver

MAX_PERIODS = 200_000
"""The most samples, or lengths of the delay, that a run may last."""

ECHOES = 5
"""Each trip round a delay passes on a jump, one derivative smoother. So many are breakpoints."""


class Experiment:
    """The arguments are `simulate`'s. `state` is a start, or one that is like the others."""

    def __init__(
        self,
        plant: Plant,
        controller: object,
        state: Array,
        duration: float,
        kicks: list[Kick],
        force_limit: float | None,
        sample_time: float | None = None,
        delay: float = 0.0,
        *,
        wind: Schedule | None = None,
        noise: Noise | None = None,
        target: Schedule | None = None,
        step: float = 0.01,
        once: bool,
    ) -> None:
        """`once` says that there will be only one run."""
        acting = as_controller(controller, plant)
        self.duration = arguments.number("duration", duration, above=0, at_least=1e-9)
        limit, delay = arguments.limit(force_limit), arguments.number("delay", delay, at_least=0)
        if plant.disturbance_caveat and (kicks or wind is not None):
            raise ValueError(
                "wind and kicks are forces, which cannot be added to this plant's commands "
                f"({', '.join(plant.input_names)}). {plant.disturbance_caveat}"
            )
        # Called in order, a controller may keep a memory, which the wind or the target may read.
        self.in_order = once and sample_time is not None and type(acting) is not Gain
        sensor = Sensor(plant, state, acting, noise, target, recorded=not self.in_order)
        if sample_time is not None:
            sample_time = arguments.number("sample_time", sample_time, above=0)
            refuse_beyond(MAX_PERIODS, self.duration, "sample_time", sample_time)
        elif sensor.exact:
            refuse_beyond(MAX_PERIODS, self.duration, "delay", delay or math.inf)
        else:
            raise arguments.refusal(
                "sample_time", None, "given, since noise comes with each sample"
            )

        self.sample_time, self.kicks, self.step = sample_time, kicks, step
        self.samples = math.ceil(self.duration / sample_time - 1e-9) if sample_time else 0
        self.noise = sensor.draws(max(self.samples, 1))
        acting = acting.in_loop(plant, sample_time, sensor.target)
        self.first_x = sensor.error(0.0, sensor.read(state, self.noise[0]))
        law = Law(acting, plant, self.first_x, in_order=self.in_order)
        blowing = _wind(wind, plant, recorded=not self.in_order)
        kind = SampledLoop if sample_time else ContinuousLoop
        self.loop: Loop = kind(plant, state, sensor, law, delay, limit, blowing)

    def begin(self, states: Array) -> tuple[Array, Array]:
        """For each of some starts: what the engine integrates, and what it holds."""
        law, sensor = self.loop.law, self.loop.sensor
        memories = np.empty((len(states), law.size))
        for i in range(len(states) if law.size else 0):
            memories[i] = law.start(sensor.error(0.0, sensor.read(states[i], self.noise[0])))
        return self.loop.packed(states, memories)

    @contextmanager
    def solver(
        self,
        levels: Callable[[Moment], Any],
        events: Sequence[Event],
        row: Callable[[Moment], Any] | None = None,
    ) -> Iterator["Solver"]:
        """Whatever goes wrong in its runs is put in the reader's terms."""
        from upright.engine.solve import Solver  # only now is Numba loaded

        loop = self.loop
        state, held = loop.packed(np.empty((1, loop.size)), np.empty((1, loop.law.size)))
        try:
            yield Solver(self._system(levels, events, row), state.size, held.size)
        except Stuck as stuck:
            loop.law.require_pure(self.samples)  # which may be the cause
            raise explained(stuck, loop) from None
        loop.law.require_pure(self.samples)
        if self.in_order and loop.motion.tape and not loop.motion.agrees_with(loop.motion.tape):
            raise ValueError(
                "the plant's parameters were changed during the run, but are read only as it "
                "begins. Make what changes a state or an input, or end one run and start another"
            )

    def _system(self, levels: Any, events: Sequence[Event], row: Any) -> System:
        loop, jumps = self.loop, np.array([0.0, *edges(self.kicks)])
        trips = np.arange(ECHOES + 1 if loop.delay and not self.sample_time else 1)
        breakpoints = np.unique([*np.add.outer(jumps, trips * loop.delay).flat, loop.delay])
        kicked = pushes(self.kicks, breakpoints, len(loop.idle))

        # What is at work between breakpoints. A function of the time may read the state too.
        of_state, of_time = [loop.motion], [loop.wind, loop.law.rates]
        if not self.sample_time:
            of_state += loop.sensor.views
            of_time.append(loop.law.command)
        if not self.sample_time or loop.law.rates:
            of_time.append(loop.sensor.aim)
        return System(
            rates=loop.rates,
            sample=loop.sample if isinstance(loop, SampledLoop) else None,
            levels=levels,
            row=row,
            events=events,
            duration=self.duration,
            row_spacing=self.step,
            sample_time=self.sample_time,
            delay=loop.delay,
            breakpoints=breakpoints,
            forcing=np.column_stack([kicked, breakpoints >= loop.delay]),
            noise=self.noise,
            unsent=loop.idle,
            gradual_in_state=all(function.gradual for function in of_state),
            gradual_in_time=all(function.gradual for function in of_time if function),
            feedback=loop.law.is_feedback,
        )


def _wind(wind: Schedule | None, plant: Plant, recorded: bool) -> Function | None:
    if wind is None:
        return None
    blowing = scheduled("wind", wind, plant.input_names)
    count, recorded = len(plant.input_names), recorded or not callable(wind)
    return Function("the wind", blowing, count, 0.0, timed=True, recorded=recorded)


def ends_of(plant: Plant, state: Array) -> tuple[list[str], Function]:
    """The names of the plant's end conditions, and their levels after its uprightness."""
    names = list(plant.end_conditions(state.copy()))

    def levels(state: Array) -> list[Any]:
        return [plant.uprightness(state.copy()), *plant.end_conditions(state).values()]

    return names, Function("the plant's uprightness and ends", levels, 1 + len(names), state)


def refuse_beyond(limit: int, duration: float, name: str, period: float) -> None:
    if duration / period > limit:
        raise ValueError(
            f"duration = {duration:g} s is {duration / period:.3g} times {name} = {period:g} s, "
            f"and the limit is {limit:,} times. Shorten the duration or lengthen the {name}"
        )
