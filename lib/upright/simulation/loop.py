"""The path from the plant's state back to the force on it.

    measure → sample and hold → delay → limit → add disturbances

The simulator integrates z, the plant's state followed by the controller's memory, from one
stop to the next. A stop is any moment at which the force may jump.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline

from upright.arguments import Array
from upright.feedback.controller import Controller, Gain
from upright.plants.plant import Plant
from upright.simulation.sensor import Sensor

INSTANT = 1e-11
"""Times that differ by less than this many seconds differ only by round-off."""


@dataclass
class Loop(ABC):
    """One run of a controller on a plant. Its subclasses differ in when the controller acts."""

    plant: Plant
    controller: Controller
    sensor: Sensor
    force_limit: float
    delay: float

    def __post_init__(self) -> None:
        self.size = len(self.plant.state_names)
        self.zero = [0.0] * len(self.plant.input_names)

    def start(self, state: Array) -> Array:
        """z at t = 0."""
        x = self.measured(0.0, state) - self.sensor.target(0.0)
        memory = _answer("start", None, self.controller.start, 0.0, self.plant, x)
        return np.concatenate([state, memory])

    def period(self) -> float:
        """The longest time that may pass between stops."""
        return math.inf

    def stops(self, duration: float) -> Array:
        """The stops that the loop itself needs."""
        return np.arange(1.0, math.ceil(duration / self.period()), dtype=float) * self.period()

    def arrive(self, t: float, z: Array) -> Array:
        """Do what is due at the stop at time t, and return z as it is afterwards."""
        return z

    def knots(self, begin: float, end: float) -> Array:
        """The times between two stops at which the loop needs to be told z."""
        return np.empty(0)

    def remember(self, knots: Array, z: Array) -> None:  # noqa: B027 (most need no history)
        """Be told z at the knots."""

    def measured(self, t: float, z: Array) -> Array:
        """The sensor's latest reading."""
        return np.array(self.sensor.view(z[: self.size].tolist()))

    def readings(self, zs: Array) -> Array:
        """The same, for each row."""
        return np.array(self.sensor.view(zs.T[: self.size])).T

    def command(self, t: float, z: Array) -> list[float]:
        """The controller's latest command, limited. (The limit and the delay commute.)"""
        x = self.measured(t, z) - self.sensor.target(t)
        u = _answer("command", len(self.zero), self.controller.command, t, t, x, z[self.size :])
        return self.limited(u)

    def limited(self, u: list[float]) -> list[float]:
        size = math.hypot(*u)
        return [part * self.force_limit / size for part in u] if size > self.force_limit else u

    @abstractmethod
    def force(self, t: float, z: Array) -> list[float]:
        """The control that reaches the plant."""

    def forces(self, times: Array, zs: Array, readings: Array) -> list[list[float]]:
        """The same, for each row."""
        return [self.force(t, z) for t, z in zip(times.tolist(), zs, strict=True)]

    def change(self, method: str, t: float, z: Array, u: list[float]) -> list[float]:
        """The controller's `rates` or `update` for its memory."""
        x, memory = self.measured(t, z) - self.sensor.target(t), z[self.size :]
        return _answer(method, memory.size, getattr(self.controller, method), t, t, x, memory, u)

    def memory_rates(self, t: float, z: Array) -> list[float]:
        return self.change("rates", t, z, self.command(t, z)) if z.size > self.size else []


class Immediate(Loop):
    """The controller acts at every instant, and is obeyed at once."""

    def force(self, t: float, z: Array) -> list[float]:
        return self.command(t, z)


class Proportional(Immediate):
    """The same for gains and a fixed target, whose answers need no checking."""

    controller: Gain

    def __post_init__(self) -> None:
        super().__post_init__()
        self.matrix, self.offset = -self.controller.K, self.controller.K @ self.sensor.target(0.0)

    def force(self, t: float, z: Array) -> list[float]:
        return self.limited((self.matrix.dot(self.sensor.view(z.tolist())) + self.offset).tolist())

    def forces(self, times: Array, zs: Array, readings: Array) -> list[list[float]]:
        return [self.limited(u) for u in (readings @ self.matrix.T + self.offset).tolist()]


class Stretch:
    """z between two stops, as a cubic spline through the knots."""

    def __init__(self, knots: Array, z: Array) -> None:
        self.knots: list[float] = knots.tolist()
        self.begin, self.cubics = self.knots[0], CubicSpline(knots, z).c

    def __call__(self, t: float) -> Array:
        # SciPy's own evaluation is made for many times at once, and is slow on one.
        i = bisect_right(self.knots, t, 1, len(self.knots) - 1) - 1
        since = t - self.knots[i]
        return np.asarray(np.dot((since**3, since**2, since, 1.0), self.cubics[:, i]))


class Delayed(Loop):
    """The controller acts at every instant, and is obeyed `delay` later.

    Stops are at most one delay apart, so the past that the force depends on is always known.
    """

    SPACING = 2.5e-4
    """Between knots, s: close enough for a cubic through them to be as good as the solver."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.past: deque[Stretch] = deque()
        self.started = False

    def period(self) -> float:
        return self.delay

    def arrive(self, t: float, z: Array) -> Array:
        self.started = t > self.delay - INSTANT
        while len(self.past) > 1 and self.past[1].begin < t - self.delay:
            self.past.popleft()
        return z

    def knots(self, begin: float, end: float) -> Array:
        count = min(8 + int((end - begin) / self.SPACING), 100_000)
        return np.linspace(begin, end, count if end - begin > INSTANT else 0)

    def remember(self, knots: Array, z: Array) -> None:
        if knots.size:
            self.past.append(Stretch(knots, z))

    def force(self, t: float, z: Array) -> list[float]:
        if not self.started:
            return self.zero
        then = max(t - self.delay, 0.0)
        piece = bisect_right(self.past, then, key=attrgetter("begin"))
        return self.command(then, self.past[max(piece - 1, 0)](then))


@dataclass
class Sampled(Loop):
    """The controller acts every `sample_time`, and each command is held until the next."""

    sample_time: float

    def start(self, state: Array) -> Array:
        self.taken = 0
        self.on_the_way: deque[tuple[float, list[float]]] = deque()
        self.latest = self.held = self.zero
        self.reading = self.sensor.sample(state)
        return super().start(state)

    def period(self) -> float:
        return self.sample_time

    def stops(self, duration: float) -> Array:
        samples = np.append(0.0, super().stops(duration))
        return np.append(samples, samples + self.delay)

    def arrive(self, t: float, z: Array) -> Array:
        due = self.taken * self.sample_time
        if t > due - INSTANT:
            if self.taken:
                self.reading = self.sensor.sample(z[: self.size])
            self.taken += 1
            self.latest = super().command(due, z)
            self.on_the_way.append((due + self.delay, self.latest))
            z = np.concatenate([z[: self.size], self.change("update", due, z, self.latest)])
        while self.on_the_way and t > self.on_the_way[0][0] - INSTANT:
            _, self.held = self.on_the_way.popleft()
        return z

    def measured(self, t: float, z: Array) -> Array:
        return self.reading

    def readings(self, zs: Array) -> Array:
        return np.tile(self.reading, (len(zs), 1))

    def command(self, t: float, z: Array) -> list[float]:
        return self.latest

    def force(self, t: float, z: Array) -> list[float]:
        return self.held


_MUTABLE = np.ndarray, list


def _answer(
    method: str, size: int | None, function: Callable[..., Any], t: float, *given: Any
) -> list[float]:
    """Call one of the controller's methods, on copies, and insist on `size` finite numbers."""
    try:
        answer = function(*[np.array(a) if isinstance(a, _MUTABLE) else a for a in given])
    except Exception as error:
        error.add_note(f"The controller raised this at t = {t:.6g} s.")
        raise
    try:
        numbers: list[float] = np.asarray(answer).ravel().tolist()
        if size in (None, len(numbers)) and math.isfinite(sum(map(float, numbers))):
            return numbers
    except (TypeError, ValueError):
        pass
    count = "" if size is None else f"{size} "
    raise ValueError(
        f"at t = {t:.6g} s the controller's {method} was {answer!r}, "
        f"but must be {count}finite real number{'' if size == 1 else 's'}"
    )
