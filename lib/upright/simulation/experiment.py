"""A plant, a controller and the conditions of a run, checked and made ready for the engine."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.engine.system import Event, IntegrationError, Moment, System, breakpoints
from upright.feedback.controller import Gain, as_controller
from upright.plants.plant import Plant
from upright.simulation.kicks import Kick, edges, total_force
from upright.simulation.law import ControlLaw
from upright.simulation.loop import ContinuousLoop, Loop, SampledLoop
from upright.simulation.sensor import Noise, Schedule, Sensor
from upright.validation import conditions
from upright.validation.failures import explanation
from upright.validation.purity import require_unchanged

if TYPE_CHECKING:
    from upright.engine.solve import Solver


class Experiment:
    """Builds the loop from `simulate`'s arguments. `example` is the start, or one of a sweep's."""

    def __init__(
        self,
        plant: Plant,
        controller: object,
        example: Array,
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
        single_run: bool,
    ) -> None:
        controller = as_controller(controller, plant)
        duration = arguments.number("duration", duration, above=0, at_least=1e-9)
        limit = arguments.limit(force_limit)
        delay = arguments.number("delay", delay, at_least=0)
        if kicks or wind is not None:
            conditions.require_forces(plant.input_names, plant.disturbance_caveat)
        # In one sampled run a controller is called once for each sample, so it may keep variables
        # of its own. It is then not recorded, nor are the wind and target, which may read those.
        stateful = single_run and sample_time is not None and type(controller) is not Gain

        sensor = Sensor(plant, example, controller, noise, target, recorded=not stateful)
        sample_time = conditions.sample_time(sample_time, duration, delay, noisy=sensor.noisy)
        self._samples = math.ceil(duration / sample_time - 1e-9) if sample_time else 0
        self.noise = sensor.draw_noise(max(self._samples, 1))
        controller = controller.in_loop(plant, sample_time, sensor.target_at)
        first_x = sensor.controller_input(0.0, sensor.read(example, self.noise[0]))
        law = ControlLaw(controller, plant, first_x, stateful=stateful)
        wind_at = conditions.wind(wind, plant.input_names, recorded=not stateful)
        kind = SampledLoop if sample_time else ContinuousLoop
        self.loop: Loop = kind(plant, example, sensor, law, delay, limit, wind_at)
        self._duration, self._sample_time, self._step = duration, sample_time, step
        self._kicks, self._stateful = kicks, stateful

    def initial_values(self, states: Array) -> tuple[Array, Array]:
        """The loop's, for each of some starts. The controller is started afresh for each."""
        law, sensor = self.loop.law, self.loop.sensor
        memories = np.empty((len(states), law.memory_size))
        if law.memory_size:
            for i, state in enumerate(states):
                memories[i] = law.start(
                    sensor.controller_input(0.0, sensor.read(state, self.noise[0]))
                )
        return self.loop.initial_values(states, memories)

    @contextmanager
    def solver(
        self,
        levels: Callable[[Moment], Any],
        events: Sequence[Event],
        row: Callable[[Moment], Any] | None = None,
    ) -> Iterator["Solver"]:
        """The engine, ready to run. Each event happens when its level comes down to zero.

        `row` is what to keep at each step. Afterwards the controller is checked to have been pure.
        """
        from upright.engine.solve import Solver  # only now is Numba loaded

        loop, law = self.loop, self.loop.law
        # Only the sizes of these are wanted.
        state, held = loop.initial_values(np.empty((1, loop.state_size)), law.first_memory[None])
        try:
            yield Solver(self._system(levels, events, row), state.size, held.size)
        except IntegrationError as error:
            law.require_pure(self._samples)  # since an impure one may be the cause
            raise explanation(error, loop.rates, loop.force) from None
        law.require_pure(self._samples)
        if self._stateful:
            require_unchanged(loop.plant_rates)

    def _system(self, levels: Any, events: Sequence[Event], row: Any) -> System:
        loop, sensor, law = self.loop, self.loop.sensor, self.loop.law
        times = breakpoints(edges(self._kicks), loop.delay, sampled=bool(self._sample_time))
        kicks = total_force(self._kicks, times, len(loop.no_control))

        # The functions that act between samples: those of the state alone, and those that are also
        # given the time. The engine takes shorter steps if one could hide a brief pulse.
        of_state: list[Function | None] = [loop.plant_rates]
        of_time = [loop.wind, law.rates]
        if not self._sample_time:
            of_state += [sensor.linear_state, sensor.signals]
            of_time += [law.command, sensor.target]
        elif law.rates:
            of_time += [sensor.target]
        return System(
            rates=loop.rates,
            sample=loop.sample if isinstance(loop, SampledLoop) else None,
            levels=levels,
            row=row,
            events=events,
            duration=self._duration,
            row_spacing=self._step,
            sample_time=self._sample_time,
            delay=loop.delay,
            breakpoints=times,
            forcing=np.column_stack([kicks, times >= loop.delay]),
            noise=self.noise,
            unsent=loop.no_control,
            gradual_in_state=all(function.gradual for function in of_state if function),
            gradual_in_time=all(function.gradual for function in of_time if function),
            feedback=law.is_feedback,
        )


def end_levels(plant: Plant, example: Array) -> tuple[list[str], Function]:
    """The names of the plant's ends, and a function that gives its uprightness and their levels."""
    names = list(plant.end_conditions(example.copy()))

    def levels(state: Array) -> list[Any]:
        return [plant.uprightness(state.copy()), *plant.end_conditions(state).values()]

    return names, Function("the plant's uprightness and ends", levels, 1 + len(names), example)
