"""Kicks: short, steady pushes that the controller is not told about."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.plants.plant import Plant

MAX_KICKS = 100_000


@dataclass(frozen=True)
class Kick:
    """A force that is added to the control for at ≤ t < at + duration."""

    at: float
    """When it starts, s."""
    duration: float
    """How long it lasts, s."""
    force: tuple[float, ...] | float
    """One number for each of the plant's inputs: (fx, fy) in N on the rod's base."""

    def __post_init__(self) -> None:
        force = arguments.array("force", self.force)
        if force.squeeze().ndim > 1 or not force.size:
            raise arguments.refusal("force", self.force, "one number for each input")
        for name, value in [
            ("at", arguments.number("at", self.at, at_least=0)),
            ("duration", arguments.number("duration", self.duration, at_least=1e-9)),
            ("force", tuple(np.ravel(force).tolist()) if force.ndim else float(force)),
        ]:
            object.__setattr__(self, name, value)


def random_kicks(force: float = 12.0, until: float = 15.0, *, seed: int = 0) -> list[Kick]:
    """A kick of 0.1 s on the rod's base in each whole second before `until`.

    Each has a random moment, a random direction, and a size between half of `force` and all of
    it. A seed gives the same kicks on every machine, and in the rod lab.

    >>> kicks = random_kicks(12.0, until=15.0, seed=1)
    >>> len(kicks), kicks == random_kicks(12.0, until=15.0, seed=1)
    (15, True)
    """
    force, seed = arguments.number("force", force, at_least=0), arguments.seed(seed)
    if arguments.number("until", until, at_least=0) > MAX_KICKS:
        raise arguments.refusal("until", until, f"at most {MAX_KICKS:,} s")
    kicks = []
    for second in range(int(until)):
        when, way, size = (hashed_uniform(seed, 3 * second + i) for i in range(3))
        angle, strength = 2 * math.pi * way, force * (1 + size) / 2
        at = (100 * second + 20 + int(60 * when)) / 100  # 0.20 to 0.79 s into the second
        kicks.append(Kick(at, 0.1, (strength * math.cos(angle), strength * math.sin(angle))))
    return kicks


def checked_kicks(kicks: object, plant: Plant) -> list[Kick]:
    """The kicks as a list, if each has a force for each of the plant's inputs."""
    listed: list[Any] = list(kicks) if isinstance(kicks, Iterable) else [kicks]
    for kick in listed:
        if not isinstance(kick, Kick):
            raise arguments.refusal("each of kicks", kick, "a Kick(at, duration, force)")
        arguments.vector(f"the force of the kick at {kick.at:g} s", kick.force, plant.input_names)
    return listed


def edges(kicks: list[Kick]) -> list[float]:
    """The moments at which the kicks begin and end."""
    return [edge for kick in kicks for edge in (kick.at, kick.at + kick.duration)]


def total_force(kicks: list[Kick], breakpoints: Array, inputs: int) -> Array:
    """The sum of the kicks from each breakpoint to the next. Their edges are among those."""
    total = np.zeros((len(breakpoints), inputs))
    for kick in kicks:
        first, last = np.searchsorted(breakpoints, [kick.at, kick.at + kick.duration])
        total[first:last] += kick.force
    return total


def hashed_uniform(seed: int, index: int) -> float:
    """A number in [0, 1), hashed from its arguments. The browser's kicks.js has the same hash."""
    return _scramble(_scramble(seed + 1) + index) / 2**32


def _scramble(word: int) -> int:
    for multiplier in 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F:  # odd constants from public hashes
        word %= 2**32
        word = (word ^ word >> 15) * multiplier % 2**32
    return word ^ word >> 16
