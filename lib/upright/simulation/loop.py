"""The path from the plant's state back to the force on it.

    measure → sample and hold → delay → limit → add disturbances

A limit gives the same result before a delay as after it, and here it is applied before.

Each method is a formula for one moment, `now`. The engine records these formulas, and integrates
`rates`. It cannot record an `if` on the state, so they use `np.where`. They read:

    now.state      the plant's state, and then the controller's memory if that has `rates`
    now.delayed    the same, a delay ago
    now.forcing    the sum of the kicks, and then whether the first command has had time to arrive
    now.cut        whether control has been cut, as it is after a fall
    now.held       what the latest sample left: any other memory, the reading, and the command
    now.arrived    the latest sampled command that is at least a delay old
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.engine.system import Moment
from upright.plants.plant import Plant, recorded_rates
from upright.simulation.law import ControlLaw
from upright.simulation.sensor import Sensor


class Loop(ABC):
    """What a continuous loop and a sampled one have in common. `example` is any state."""

    def __init__(
        self,
        plant: Plant,
        example: Array,
        sensor: Sensor,
        law: ControlLaw,
        delay: float,
        limit: float,
        wind: Function | None,
    ) -> None:
        self.sensor, self.law, self.delay, self.limit, self.wind = sensor, law, delay, limit, wind
        self.plant_rates, self.state_size = recorded_rates(plant, example), len(example)
        inputs = plant.input_names
        self.low, self.high = arguments.bounds("input_bounds", plant.input_bounds, inputs)
        self.no_control = self.limited(np.zeros(len(inputs)))
        """What acts before the first command arrives, and after control is cut."""

    @abstractmethod
    def reading(self, now: Moment) -> Array:
        """The sensor's latest reading."""

    @abstractmethod
    def latest_command(self, now: Moment) -> Array:
        """What the controller last asked for, limited."""

    @abstractmethod
    def arriving_command(self, now: Moment, closed: Any) -> Array:
        """The same, a delay ago. It need be right only while the loop is `closed`."""

    def limited(self, u: Array) -> Array:
        """u, shortened to the force limit, and then held within the plant's own bounds."""
        if self.limit < np.inf:
            size = np.linalg.norm(u)
            u = u * np.where(size > self.limit, self.limit / np.maximum(size, 1e-300), 1.0)
        bounded = np.isfinite([self.low, self.high]).any()
        return np.clip(u, self.low, self.high) if bounded else u

    def control(self, now: Moment) -> Array:
        has_arrived = now.forcing[-1]
        closed = has_arrived * (1 - now.cut)  # 1 from the first command until control is cut
        return np.where(closed, self.arriving_command(now, closed), self.no_control)

    def disturbance(self, now: Moment) -> Array:
        kicks: Array = now.forcing[:-1]
        return kicks + self.wind(now.time) if self.wind else kicks

    def force(self, now: Moment) -> Array:
        return self.control(now) + self.disturbance(now)

    def rates(self, now: Moment) -> Any:
        """The time derivative of `now.state`."""
        plant_rates = self.plant_rates(self.plant_state(now), self.force(now))
        if not self.law.rates:
            return plant_rates
        x, u = self.sensor.controller_input(now.time, self.reading(now)), self.latest_command(now)
        running = 1 - now.cut
        memory_rates = self.law.rates(now.time, x, self.memory(now), u, when=running)
        return np.concatenate([plant_rates, np.where(running, memory_rates, 0.0)])

    def plant_state(self, now: Moment) -> Any:
        return now.state[: self.state_size]

    def memory(self, now: Moment) -> Any:
        return now.state[self.state_size :] if self.law.rates else now.held[: self.law.memory_size]

    def initial_values(self, states: Array, memories: Array) -> tuple[Array, Array]:
        """`now.state` and `now.held` at t = 0, with a row for each start."""
        if self.law.rates:
            return np.hstack([states, memories]), np.empty((len(states), 0))
        return states, memories


class ContinuousLoop(Loop):
    """The controller acts at every instant, and is obeyed `delay` later."""

    def reading(self, now: Moment) -> Array:
        return self.sensor.read(self.plant_state(now))

    def latest_command(self, now: Moment) -> Array:
        if self.delay:
            return self._command(now, when=1 - now.cut)
        return self.control(now)

    def arriving_command(self, now: Moment, closed: Any) -> Array:
        if self.delay:
            then = now._replace(time=np.maximum(now.time - self.delay, 0.0), state=now.delayed)
            return self._command(then, when=closed)
        return self._command(now, when=closed)

    def _command(self, now: Moment, when: Any) -> Array:
        """A controller that is not recorded is called only `when` its command is wanted."""
        x = self.sensor.controller_input(now.time, self.reading(now))
        return self.limited(self.law.command(now.time, x, self.memory(now), when=when))


class SampledLoop(Loop):
    """The controller acts at each sample, and its command is held until the next."""

    def sample(self, now: Moment) -> Any:
        """The new `now.state` and `now.held`, and then the command that is sent to the plant."""
        state, memory = self.plant_state(now), self.memory(now)
        reading = self.sensor.read(state, now.noise)
        x = self.sensor.controller_input(now.time, reading)
        u = self.limited(self.law.command(now.time, x, memory))
        if self.law.update:
            memory = self.law.update(now.time, x, memory, u)
        held, sent = np.concatenate([reading, u]), u
        return np.concatenate([state, memory, held, sent])

    def reading(self, now: Moment) -> Any:
        before_the_command = now.held[: -len(self.no_control)]
        return before_the_command[-len(self.sensor.names) :]

    def latest_command(self, now: Moment) -> Any:
        return now.held[-len(self.no_control) :]

    def arriving_command(self, now: Moment, closed: Any) -> Any:
        return now.arrived

    def initial_values(self, states: Array, memories: Array) -> tuple[Array, Array]:
        states, held = super().initial_values(states, memories)
        reading_and_command = np.zeros((len(states), len(self.sensor.names) + len(self.no_control)))
        return states, np.hstack([held, reading_and_command])
