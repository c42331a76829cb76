"""Proportional, integral and derivative control of the lean.

Each input pushes against the lean θ that it moves, with the strength

    kp θ + ki ∫θ dt + kd θ'

so positive gains oppose the lean on every plant. On the pillar the torque is minus this sum. On
the rod fx is plus this sum of α, and fy of β, since the base has to run toward the lean.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller, Target
from upright.plants.plant import Linearizer, Plant, is_angle, starting

LEANS = ("theta", "alpha", "beta")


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

    _plant: ClassVar[Any] = None
    _wiring: ClassVar[Any] = None

    def __post_init__(self) -> None:
        for name in "kp", "ki", "kd":
            object.__setattr__(self, name, arguments.number(name, getattr(self, name)))
        for name in "filter_time", "tracking_time":
            if getattr(self, name) is not None:
                object.__setattr__(self, name, arguments.number(name, getattr(self, name), above=0))

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        super().in_loop(plant, sample_time, target)
        return copy(self)._wired_to(plant)

    def _wired_to(self, plant: Plant) -> "PID":
        needs_rate = bool(self.kd and not self.filter_time)
        vars(self).update(_plant=plant, _wiring=wiring(plant, self.lean, needs_rate))
        return self

    def start(self, plant: Plant, x: Array) -> Array:
        if plant is not self._plant:  # it is part of a controller of someone's own
            self._wired_to(plant)
        lean = x[self._wiring[0]]
        return np.concatenate([np.zeros(len(lean)), lean])

    def command(self, t: float, x: Array, memory: Array) -> Array:
        integral, lean, rate, signs = self._read(x, memory)
        return signs * (self.kp * lean + integral + self.kd * rate)

    def rates(self, t: float, x: Array, memory: Array, u: Array) -> Array:
        _, lean, rate, signs = self._read(x, memory)
        integrating = self.ki * lean
        if self.tracking_time and self.ki:
            integrating -= signs * (self.command(t, x, memory) - u) / self.tracking_time
        return np.concatenate([integrating, rate if self.filter_time else 0 * rate])

    def _read(self, x: Array, memory: Array) -> tuple[Array, Array, Array, Array]:
        """For each input: the integral term, the lean, its rate, and the sign that opposes it."""
        integral, smoothed = memory.reshape(2, -1)
        leans, rates, signs = self._wiring
        rate = (x[leans] - smoothed) / self.filter_time if self.filter_time else x[rates]
        return integral, x[leans], rate, signs


def wiring(plant: Plant, lean: str | Sequence[str] | None, needs_rate: bool) -> NDArray[np.int_]:
    """For each input: where in x are the lean that it moves and its rate, and the opposing sign."""
    names, rest = plant.linear_names, starting(plant, None)
    if lean is None:
        leans = [i for i, name in enumerate(names) if arguments.spelled(name) in LEANS]
        if not leans:
            accepted = "a list with θ, α or β followed by its rate, unless PID is given a lean="
            raise arguments.refusal("the plant's states", names, accepted)
    else:
        leans = arguments.places("lean", lean if isinstance(lean, list | tuple) else [lean], names)

    # An input may have a dead band, so a push is tried as well as none.
    linearizer = Linearizer(plant, rest)
    models = [linearizer.at(rest, np.full(len(plant.input_names), push)) for push in (0.0, 1.0)]
    A, (still, pushed) = np.nan_to_num(models[0][1]), (np.nan_to_num(B) for *_, B in models)
    wires = []
    for name, *columns in zip(plant.input_names, still.T, pushed.T, strict=True):
        column = max(columns, key=lambda column: _first_effects(A, column, leans).any())
        effects = _first_effects(A, column, leans)
        chosen = leans[np.abs(effects).argmax()]
        if lean is None and effects.any():
            chosen = _falling(plant, name, chosen, A, column)
        rates = np.flatnonzero(np.isclose(A[chosen], np.eye(len(A))).all(axis=1))
        if needs_rate and not rates.size:
            accepted = f"given, since the rate of {names[chosen]} is not one of the plant's states"
            raise arguments.refusal("filter_time", None, accepted)
        sign = -np.sign(_first_effects(A, column, [chosen])[0]) * effects.any()
        if np.linalg.eigvals(A).real.max() < -1e-9:  # it cannot fall: go by where a push leaves it
            steady = np.linalg.solve(A, column)
            sign = (
                np.sign(steady[chosen]) if abs(steady[chosen]) > 1e-9 * abs(steady).max() else sign
            )
        wires.append([chosen, rates[0] if rates.size else 0, sign])
    if not any(sign for *_, sign in wires):
        raise ValueError(f"no input moves {' or '.join(names[i] for i in leans)}, so PID cannot")
    return np.array(wires, dtype=int).T


def _first_effects(A: Array, push: Array, places: list[int]) -> Array:
    """The lowest derivative of these states that an input changes, if it changes any."""
    for _ in A:
        if np.abs(push[places]).max() > 1e-7 * np.abs(push).max():
            return np.asarray(push[places] * (np.abs(push[places]) > 1e-7 * np.abs(push).max()))
        push = A @ push
    return np.zeros(len(places))


def _falling(plant: Plant, name: str, most: int, A: Array, push: Array) -> int:
    """Of the angles that an input moves, the one by which the plant falls, or else the `most`."""
    names = plant.linear_names
    angles = [i for i, each in enumerate(names) if is_angle(each)]
    moved = np.compress(_first_effects(A, push, angles) != 0, angles).tolist()
    if len(moved) > 1 and plant.has_uprightness and set(names) <= set(plant.state_names):
        level = plant.uprightness(plant.state())
        tipped = [i for i in moved if plant.uprightness(starting(plant, {names[i]: 0.3})) != level]
        if len(tipped) == 1:
            return int(tipped[0])
    if len(moved) > 1:
        raise ValueError(
            f"{name} moves {' and '.join(names[i] for i in moved)}, and PID cannot tell which is "
            f'the lean. Say which is meant, as in lean="{names[moved[-1]]}"'
        )
    return most
