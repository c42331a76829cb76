"""What the controller is told: the state, plus noise, rounded by the encoder, less the target."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.feedback.controller import Controller
from upright.plants.plant import Plant, recorded_linear_state, wrapped
from upright.validation import conditions
from upright.validation.states import warn_of_degrees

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


class Sensor:
    """Measures a plant for a controller. `example` is any state of the plant.

    A reading is the linear state, or the plant's own for a `full_state` controller. After that
    come any of the plant's other signals that the controller measures.
    """

    def __init__(
        self,
        plant: Plant,
        example: Array,
        controller: Controller,
        noise: Noise | None,
        target: Schedule | None,
        *,
        recorded: bool = True,
    ) -> None:
        """`recorded` says whether a target that is a function may be recorded."""
        states = plant.state_names if controller.full_state else plant.linear_names
        wanted = controller.measured_names
        others = [name for name in dict.fromkeys(wanted) if arguments.place(name, states) is None]
        self.names = [*states, *others]
        self.given = [arguments.places("measures", [name], self.names)[0] for name in wanted]
        """The places in a reading of what the controller is given. Empty if it is given all."""
        self.linear_state = None if controller.full_state else recorded_linear_state(plant, example)
        self.signals = _signals(plant, example, others) if others else None

        self.target, self._angles = None, []
        if target is not None:
            self.target = conditions.target(target, self.names, self.given, recorded=recorded)
            warn_of_degrees(self.names, self.target(0.0))
            self._angles = [] if controller.full_state else plant._wrapped_angles(example)

        if not isinstance(noise, Noise | None):
            raise arguments.refusal("noise", noise, "a Noise, or None")
        noise = noise or Noise()
        resolution = 0 if noise.resolution is None else noise.resolution
        self._sd = conditions.noise_sizes("noise.sd", noise.sd, self.names)
        self.resolution = conditions.noise_sizes("noise.resolution", resolution, self.names)
        self._seed = arguments.seed(noise.seed)
        self.noisy = bool(self._sd.any() or self.resolution.any())

    def draw_noise(self, samples: int) -> Array:
        """A row of noise for each sample."""
        if not self.noisy:
            return np.empty((samples, 0))
        return self._sd * np.random.default_rng(self._seed).normal(size=(samples, len(self._sd)))

    def read(self, state: Array, noise: Array | None = None) -> Array:
        """The reading, with one row of noise added, and then rounded to the resolution."""
        reading = self.linear_state(state) if self.linear_state else state
        if self.signals:
            reading = np.concatenate([reading, self.signals(state)])
        if noise is not None and self.noisy:
            reading = reading + noise
            for i in np.flatnonzero(self.resolution):
                reading[i] = np.rint(reading[i] / self.resolution[i]) * self.resolution[i]
        return reading

    def target_at(self, t: float) -> Array:
        return self.target(t) if self.target else np.zeros(len(self.names))

    def errors(self, t: float, reading: Array) -> Array:
        """The reading less the target, with each angle's taken the short way round."""
        errors = reading - self.target(t) if self.target else reading.copy()
        for i in self._angles:
            errors[i] = wrapped(errors[i])
        return errors

    def controller_input(self, t: float, reading: Array) -> Array:
        """What the controller is given: the errors in what it measures."""
        errors = self.errors(t, reading)
        return errors[self.given] if self.given else errors


def _signals(plant: Plant, example: Array, names: Sequence[str]) -> Function:
    """These of the plant's own states and signals, as a function of its state."""
    no_force = np.zeros(len(plant.input_names))

    def signals(state: Array, force: Array = no_force) -> list[Any]:
        states = dict(zip(plant.state_names, state, strict=True))
        named = plant.signals(state, force.copy()) | states
        known = list(dict.fromkeys([*named, *plant.linear_names]))
        return [named[known[i]] for i in arguments.places("measures", names, known)]

    conditions.require_measurable(names, signals, example, no_force)
    return Function("the plant's signals", signals, len(names), example)
