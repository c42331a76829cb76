"""The path from the plant's state back to the force on it.

    measure → sample and hold → delay → limit → add disturbances

Each method is a formula for one moment, `now`. The engine records these formulas, and integrates
them. What it calls the state is the plant's state, followed by the controller's memory if that
flows.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.engine.system import Moment
from upright.plants.plant import Plant, rates_of
from upright.simulation.law import Law
from upright.simulation.sensor import Sensor


class Loop(ABC):
    """What a continuous loop and a sampled one have in common.

    `now.forcing` holds the sum of the kicks, and then whether the first command has had time to
    arrive.
    """

    def __init__(
        self,
        plant: Plant,
        state: Array,
        sensor: Sensor,
        law: Law,
        delay: float,
        limit: float,
        wind: Function | None,
    ) -> None:
        self.sensor, self.law, self.delay, self.limit, self.wind = sensor, law, delay, limit, wind
        self.motion, self.size = rates_of(plant, state), len(state)
        inputs = plant.input_names
        self.low, self.high = arguments.bounds("input_bounds", plant.input_bounds, inputs)
        self.idle = self.limited(np.zeros(len(inputs)))
        """The control before the first command arrives, and after it is cut."""

    @abstractmethod
    def reading(self, now: Moment) -> Array:
        """The sensor's latest."""

    @abstractmethod
    def latest_command(self, now: Moment) -> Array:
        """What the controller last asked for, limited. The limit and the delay commute."""

    @abstractmethod
    def arriving_command(self, now: Moment, live: Any) -> Array:
        """The same, a delay ago. It matters only while the loop is `live`."""

    def limited(self, u: Array) -> Array:
        if self.limit < np.inf:
            size = np.linalg.norm(u)
            u = u * np.where(size > self.limit, self.limit / np.maximum(size, 1e-300), 1.0)
        bounded = np.isfinite([self.low, self.high]).any()
        return np.clip(u, self.low, self.high) if bounded else u

    def control(self, now: Moment) -> Array:
        live = now.forcing[-1] * (1 - now.cut)
        return np.where(live, self.arriving_command(now, live), self.idle)

    def disturbance(self, now: Moment) -> Array:
        kicks: Array = now.forcing[:-1]
        return kicks + self.wind(now.time) if self.wind else kicks

    def plant_state(self, now: Moment) -> Any:
        return now.state[: self.size]

    def memory(self, now: Moment) -> Any:
        return now.state[self.size :] if self.law.rates else now.held[: self.law.size]

    def rates(self, now: Moment) -> Any:
        moving = self.motion(self.plant_state(now), self.control(now) + self.disturbance(now))
        if not self.law.rates:
            return moving
        x, closed = self.sensor.error(now.time, self.reading(now)), 1 - now.cut
        u = self.latest_command(now)
        flowing = self.law.rates(now.time, x, self.memory(now), u, when=closed)
        return np.concatenate([moving, np.where(closed, flowing, 0.0)])

    def packed(self, states: Array, memories: Array) -> tuple[Array, Array]:
        """What the engine integrates and what it holds, with a row for each start."""
        if self.law.rates:
            return np.hstack([states, memories]), memories[:, :0]
        return states, memories


class ContinuousLoop(Loop):
    """The controller acts at every instant, and is obeyed `delay` later."""

    def reading(self, now: Moment) -> Array:
        return self.sensor.read(self.plant_state(now))

    def latest_command(self, now: Moment) -> Array:
        if self.delay:
            return self._command(now, 1 - now.cut)
        return self.control(now)

    def arriving_command(self, now: Moment, live: Any) -> Array:
        if self.delay:
            now = now._replace(time=np.maximum(now.time - self.delay, 0.0), state=now.delayed)
        return self._command(now, live)

    def _command(self, now: Moment, wanted: Any) -> Array:
        x = self.sensor.error(now.time, self.reading(now))
        return self.limited(self.law.command(now.time, x, self.memory(now), when=wanted))


class SampledLoop(Loop):
    """The controller acts at each sample, and its command is held until the next.

    `now.held` has the memory, unless that flows, then the reading, and then the command.
    """

    def sample(self, now: Moment) -> Any:
        """The state, what is held, and what is sent to the plant."""
        state, memory = self.plant_state(now), self.memory(now)
        reading = self.sensor.read(state, now.noise)
        x = self.sensor.error(now.time, reading)
        u = self.limited(self.law.command(now.time, x, memory))
        if self.law.update:
            memory = self.law.update(now.time, x, memory, u)
        return np.concatenate([state, memory, reading, u, u])

    def reading(self, now: Moment) -> Any:
        return now.held[-len(self.sensor.names) - len(self.idle) : -len(self.idle)]

    def latest_command(self, now: Moment) -> Any:
        return now.held[-len(self.idle) :]

    def arriving_command(self, now: Moment, live: Any) -> Any:
        return now.arrived

    def packed(self, states: Array, memories: Array) -> tuple[Array, Array]:
        states, held = super().packed(states, memories)
        unsampled = np.zeros((len(states), len(self.sensor.names) + len(self.idle)))
        return states, np.hstack([held, unsampled])
