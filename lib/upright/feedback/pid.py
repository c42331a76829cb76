"""Proportional, integral and derivative control of the lean.

Each input pushes against the lean θ that it moves, with the strength

    kp θ + ki ∫θ dt + kd θ'

so positive gains oppose the lean on every plant. On the pillar the torque is minus this sum. On
the rod fx is plus this sum of α, and fy of β, since the base has to run toward the lean.

With a `tracking_time` T, the integral term I is kept from winding up by back-calculation:

    I' = ki θ − (the part of that strength which the force limit cuts off) / T
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller, Target
from upright.feedback.wiring import Wiring, find_wiring
from upright.plants.plant import Plant


@dataclass(frozen=True)
class PID(Controller):
    """PID control of the lean of any plant whose state holds that lean and its rate.

    The first columns of `run.memory` are the integral terms ki ∫θ dt, one for each input.

    >>> import upright as up
    >>> run = up.simulate(up.Pillar(), up.PID(kp=15.0, ki=16.0, kd=2.0), wind=1.0, duration=15.0)
    >>> print(f"{run['theta'][-1]:z.4f} rad, {run.memory[-1, 0]:.4f} N m")
    0.0000 rad, 1.0000 N m
    """

    kp: float = 0.0
    """The push for each radian of lean."""
    ki: float = 0.0
    """The push for each radian second of lean."""
    kd: float = 0.0
    """The push for each radian per second."""
    filter_time: float | None = None
    """If given, the rate is not measured, but found from the lean through s/(1 + filter_time s).
    Under sampling, keep it several times the `sample_time`."""
    tracking_time: float | None = None
    """If given, the cure for windup: whatever the force limit cuts off the command drains from
    the integral term, with this time constant."""
    lean: str | Sequence[str] | None = None
    """The state to act on, or one for each input. By default it is the θ, α or β that the input
    moves. If that could be more than one, and the plant does not say which falls, give it."""

    # These are not fields. `_connect` sets them.
    _plant: ClassVar[Plant | None] = None
    _wiring: ClassVar[Wiring]
    _sample_time: ClassVar[float | None] = None

    def __post_init__(self) -> None:
        arguments.parameters(self, "kp", "ki", "kd")
        for name in "filter_time", "tracking_time":
            if getattr(self, name) is not None:
                arguments.parameters(self, name, above=0)

    # The memory is each input's integral term, and then each input's lean after a low-pass filter.

    def start(self, plant: Plant, x: Array) -> Array:
        if plant is not self._plant:  # `in_loop` was not called, as inside another controller
            self._connect(plant, None)
        lean = x[self._wiring.lean_index]
        return np.concatenate([np.zeros(len(lean)), lean])

    def command(self, t: float, x: Array, memory: Array) -> Array:
        integral, filtered = memory.reshape(2, -1)
        lean, rate = x[self._wiring.lean_index], self._rate(x, filtered)
        return self._wiring.signs * (self.kp * lean + integral + self.kd * rate)

    def rates(self, t: float, x: Array, memory: Array, u: Array) -> Array:
        _, filtered = memory.reshape(2, -1)
        integral_rate = self.ki * x[self._wiring.lean_index]
        if self.tracking_time and self.ki and not self._sample_time:
            integral_rate -= self._cut_off(t, x, memory, u) / self.tracking_time
        filtered_rate = self._rate(x, filtered) if self.filter_time else 0 * filtered
        return np.concatenate([integral_rate, filtered_rate])

    def update(self, t: float, x: Array, memory: Array, u: Array) -> Array:
        """What is cut off is known only at a sample, so a whole period's drain is taken then."""
        if not (self.tracking_time and self.ki and self._sample_time):
            return memory
        integral, filtered = memory.reshape(2, -1)
        drained = 1 - np.exp(-self._sample_time / self.tracking_time)
        return np.concatenate([integral - drained * self._cut_off(t, x, memory, u), filtered])

    def _rate(self, x: Array, filtered: Array) -> Array:
        """θ', from the filter if there is one, and otherwise as it is measured."""
        if self.filter_time:
            return (x[self._wiring.lean_index] - filtered) / self.filter_time
        return x[self._wiring.rate_index]

    def _cut_off(self, t: float, x: Array, memory: Array, u: Array) -> Array:
        return self._wiring.signs * (self.command(t, x, memory) - u)

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        super().in_loop(plant, sample_time, target)
        connected = copy(self)
        connected._connect(plant, sample_time)
        return connected

    def _connect(self, plant: Plant, sample_time: float | None) -> None:
        """The gains are frozen. What is learned about the loop is kept beside them."""
        wiring = find_wiring(plant, self.lean, needs_rate=bool(self.kd and not self.filter_time))
        vars(self).update(_plant=plant, _wiring=wiring, _sample_time=sample_time)

    @property
    def _idle_methods(self) -> tuple[Any, ...]:  # type: ignore[override]
        return () if self.tracking_time and self._sample_time else (PID.update,)
