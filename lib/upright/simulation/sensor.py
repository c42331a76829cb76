"""What the controller is told: the state, plus noise, in whole counts, less the target."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function, nearby
from upright.engine.tracer import flattened, is_traced
from upright.feedback.controller import Controller
from upright.plants.plant import Plant, view_of, warn_of_degrees, wrapped

Values: TypeAlias = ArrayLike | Mapping[str, float]
"""A number for each of some signals: all of them in order, or some by name and the rest zero."""

Schedule: TypeAlias = Values | Callable[[float], Values]
"""Values that are constant, or a function of time."""


@dataclass(frozen=True)
class Noise:
    """Gaussian sensor noise, drawn afresh at each sample. A seed gives the same draws each run.

    Each size is given by name, such as {"x": 0.001, "alpha": 0.01}, or is one number for all.
    """

    sd: Values = 0.0
    """The standard deviation of each measured state."""
    seed: int = 0
    resolution: Values | None = None
    """One count of an encoder, such as 2π/2048. The noisy reading is rounded to whole counts."""


def scheduled(
    name: str, given: Any, parts: Sequence[str], read: Callable[..., Array] = arguments.vector
) -> Callable[[float], Array]:
    """`given` as a function from time to a checked vector. None means zero."""
    if not callable(given):
        constant = read(name, {} if given is None else given, parts)
        return lambda t: constant

    def at(t: float) -> Array:
        values = given(t)
        if not is_traced(t):
            return read(f"{name} at t = {t:.6g} s", values, parts)
        # Tracers cannot be checked. So the same reader is asked where their places would go.
        named = isinstance(values, Mapping)
        entries = flattened(list(values.values()) if named else values)
        places = range(1, len(entries) + 1)
        order = read(name, dict(zip(values, places, strict=True)) if named else places, parts)
        choices = [0.0, *entries]
        return np.array([choices[int(place)] for place in order], dtype=object)

    return at


class Sensor:
    """Measures a plant. A reading is the linear state, and any other signal that is wanted."""

    def __init__(
        self,
        plant: Plant,
        state: Array,
        controller: Controller,
        noise: Noise | None,
        target: Schedule | None,
        *,
        recorded: bool = True,
    ) -> None:
        """`recorded` says whether a target that is a function may be."""
        names = plant.state_names if controller.full_state else plant.linear_names
        measured = dict.fromkeys(controller.measured_names)
        others = [name for name in measured if arguments.place(name, names) is None]
        self.names = [*names, *others]
        self.picks = [
            arguments.places("measures", [m], self.names)[0] for m in controller.measured_names
        ]
        self._view = None if controller.full_state else view_of(plant, state)
        self._others = _signals(plant, state, others) if others else None

        read = partial(_target, picks=self.picks)
        self.target = scheduled("target", target, self.names, read)
        warn_of_degrees(self.names, self.target(0.0))
        self.aim = None
        if target is not None:
            count, recorded = len(self.names), recorded or not callable(target)
            self.aim = Function(
                "the target", self.target, count, 0.0, timed=True, recorded=recorded
            )
        self._turning = plant._wrapping(state) if self.aim and self._view else []

        if not isinstance(noise, Noise | None):
            raise arguments.refusal("noise", noise, "a Noise, or None")
        noise = noise or Noise()
        self._sd = self._sizes("noise.sd", noise.sd)
        resolution = 0 if noise.resolution is None else noise.resolution
        self._count = self._sizes("noise.resolution", resolution)
        self._seed = arguments.seed(noise.seed)
        self.exact = not (self._sd.any() or self._count.any())
        self.views = [each for each in (self._view, self._others) if each]

    def _sizes(self, name: str, given: Any) -> Array:
        sizes = arguments.vector(
            name, [given] * len(self.names) if np.isscalar(given) else given, self.names
        )
        if (sizes < 0).any():
            raise arguments.refusal(name, given, "0 or more for every state")
        return sizes

    def draws(self, samples: int) -> Array:
        """The noise, with a row for each sample."""
        if self.exact:
            return np.empty((samples, 0))
        return self._sd * np.random.default_rng(self._seed).normal(size=(samples, len(self._sd)))

    def read(self, state: Array, noise: Array | None = None) -> Array:
        """The reading, with this row of the `draws`, in whole counts."""
        reading = self._view(state) if self._view else state
        if self._others:
            reading = np.concatenate([reading, self._others(state)])
        if noise is not None and not self.exact:
            reading, counted = reading + noise, self._count > 0
            count = self._count[counted]
            reading[counted] = np.rint(reading[counted] / count) * count
        return reading

    def error(self, t: float, reading: Array) -> Array:
        """The controller's x."""
        x = reading - self.aim(t) if self.aim else reading.copy()
        for i in self._turning:  # the short way round
            x[i] = wrapped(x[i])
        return x[self.picks] if self.picks else x


def _target(name: str, given: Any, parts: Sequence[str], picks: list[int]) -> Array:
    """A controller that measures only some signals takes a target for those alone."""
    measured = list(dict.fromkeys(parts[i] for i in picks))
    if measured and not hasattr(given, "keys") and np.size(given) == len(measured) != len(parts):
        given = dict(zip(measured, np.ravel(given), strict=True))
    target = arguments.vector(name, given, parts)
    if measured and np.delete(target, picks).any():
        accepted = f"for what the controller measures, which is {', '.join(measured)}"
        raise arguments.refusal(name, given, accepted)
    return target


def _signals(plant: Plant, state: Array, names: Sequence[str]) -> Function:
    """These of the plant's own states and signals, as a function of its state."""
    none = np.zeros(len(plant.input_names))

    def signals(state: Array, force: Array = none) -> list[Any]:
        own = dict(zip(plant.state_names, state, strict=True))
        named = plant.signals(state, force.copy()) | own
        known = list(dict.fromkeys([*named, *plant.linear_names]))
        return [named[known[i]] for i in arguments.places("measures", names, known)]

    near = nearby(state, 0.1)
    for name, a, b in zip(names, signals(near), signals(near, nearby(none, 0.1)), strict=True):
        if not np.allclose(a, b, rtol=1e-12, atol=0):
            raise ValueError(
                f"{name} cannot be measured, since it depends on the force at that instant"
            )
    return Function("the plant's signals", signals, len(names), state)
