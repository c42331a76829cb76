"""Players of the game in Python: the autopilot, and a model of a person."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np
from scipy.signal import lfilter

from upright import arguments
from upright.game.record import Round
from upright.game.rules import RATE, TORQUE, TRACKING_TIME, pillar_of, tick
from upright.game.storm import MAX_DURATION, weather

ControlLaw: TypeAlias = Callable[[float, float], float]
"""From θ and θ' to a torque. It is called once a tick, in order."""


class _GamePlayer(ABC):
    delay: float
    automatic: ClassVar[bool]

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, arguments.number(name, value, at_least=0))

    @abstractmethod
    def _control_law(self, seed: int, ticks: int) -> ControlLaw:
        """The player's control law for one round, with its own memory."""

    def play(
        self,
        seed: int = 0,
        level: str = "normal",
        *,
        duration: float = MAX_DURATION,
        calm: bool = False,
    ) -> Round:
        """A round, until the pillar falls or `duration` is up. If `calm`, there is no weather."""
        pillar = pillar_of(level)
        wind = weather(seed, duration).sum(axis=0) * (not calm)
        choose = self._control_law(seed, len(wind))
        delay_line = deque([0.0] * round(min(self.delay, MAX_DURATION) * RATE))
        states, torques = [(0.0, 0.0)], []
        for push in wind.tolist():
            delay_line.append(choose(*states[-1]))
            torques.append(delay_line.popleft())
            states.append(tick(pillar, *states[-1], torques[-1] + push))
            if abs(states[-1][0]) >= math.pi / 2:
                break
        record = np.array(states), np.array(torques), wind[: len(torques)]
        return Round(pillar, int(seed), self.automatic, TORQUE, *record)


@dataclass(frozen=True)
class Autopilot(_GamePlayer):
    """The game's autopilot: `PID` with anti-windup, sampled at each tick and limited."""

    kp: float
    ki: float
    kd: float
    delay: float = 0.0
    """s. It is rounded to whole ticks."""

    automatic = True

    def _control_law(self, seed: int, ticks: int) -> ControlLaw:
        integral = 0.0
        share = -math.expm1(-1 / (RATE * TRACKING_TIME))

        def choose(theta: float, omega: float) -> float:
            nonlocal integral
            wanted = self.kp * theta + integral + self.kd * omega
            push = min(max(wanted, -TORQUE), TORQUE)
            if self.ki:  # I' = ki θ + (push − wanted)/T over a tick, with θ and the push held
                integral += (self.ki * theta * TRACKING_TIME + push - wanted) * share
            return -push

        return choose


@dataclass(frozen=True)
class SimulatedPlayer(_GamePlayer):
    """Wants the torque −(kp θ + kd θ') of `delay` ago, give or take a wandering error.

    It does whichever comes nearest to that: the left key, the right key, or neither. It pays no
    attention to the weather. It is a model of a person, and not a measurement of one.
    """

    kp: float
    """N m for each radian."""
    kd: float
    """N m for each rad/s."""
    delay: float
    """s. It is rounded to whole ticks."""
    noise: float = 50.0
    """The standard deviation of the error, N m."""
    noise_time: float = 0.1
    """How slowly the error wanders, s: the time constant of each of two filters in a row."""

    automatic = False

    def _control_law(self, seed: int, ticks: int) -> ControlLaw:
        a = math.exp(-1 / (RATE * self.noise_time)) if self.noise_time else 0.0
        gain = self.noise * math.sqrt((1 - a * a) ** 3 / (1 + a * a))
        white = np.random.default_rng(seed).standard_normal(ticks)
        errors = iter(lfilter([gain], [1, -2 * a, a * a], white).tolist())

        def choose(theta: float, omega: float) -> float:
            wanted = next(errors) - self.kp * theta - self.kd * omega
            return math.copysign(TORQUE, wanted) if abs(wanted) > TORQUE / 2 else 0.0

        return choose
