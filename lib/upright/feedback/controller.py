"""What the simulator needs to know about a controller."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sized
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.feedback.lqr import Regulator
from upright.plants.plant import Plant
from upright.validation.models import require_wrapper

Target: TypeAlias = Callable[[float], Array]
"""What is subtracted from the measurements to make x, as a function of time."""


class Controller(ABC):
    """A controller with memory. (One without can be a gain matrix, or a function of t and x.)

    The memory is the controller's state: a row of numbers that the simulator keeps, so that one
    controller can serve many runs. `start` gives its first value. Then memory' = `rates`, or the
    memory after each sample is `update`, or both. In each method x is the measured state of the
    linear model, less the target, and u is the controller's own latest command, after the force
    limit.

    This one remembers the integral of the position:

    >>> import control, upright as up
    >>> class Integral(up.Controller):
    ...     def start(self, plant, x):
    ...         return [0.0]
    ...     def command(self, t, x, memory):
    ...         return -2 * x[0] - memory[0]
    ...     def rates(self, t, x, memory, u):
    ...         return [x[0]]
    >>> run = up.simulate(control.ss(0, 1, 1, 0), Integral(), duration=30.0, wind=3.0)
    >>> print(run.force[-1].round(6), run.memory[-1].round(6))
    [-3.] [3.]
    """

    full_state: bool = False
    """Whether x is the plant's own state instead, as is needed far from upright."""

    measured_names: tuple[str, ...] = ()
    """If given, x is these states or signals of the plant, and no others."""

    _idle_methods: tuple[Any, ...] = ()
    """A `rates` or an `update` that this class defines, but that does nothing in this object."""

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> "Controller":
        """The controller to run: itself, or a copy that knows this plant, period and target.

        It is called before each run, and raises a ValueError if it cannot work in that loop.
        """
        if uses(self, "update") and sample_time is None:
            accepted = "given for a controller that has an update"
            raise arguments.refusal("sample_time", None, accepted)
        return self

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        """The memory at t = 0, given the first measurement."""
        return ()

    @abstractmethod
    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        """The force to ask for: one number for each of the plant's inputs."""

    def rates(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        """The time derivative of the memory."""
        return np.zeros_like(memory)

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        """The memory after this sample. A controller that defines it needs a `sample_time`."""
        return memory


@dataclass(frozen=True)
class Gain(Controller):
    """u = −Kx."""

    K: Array

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        return np.dot(-self.K, x)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class FeedbackFunction(Controller):
    """u = function(t, x)."""

    function: Callable[[float, Array], ArrayLike]

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        return self.function(t, x)


def uses(controller: Controller, method: str) -> bool:
    """Whether it has a "start", "rates" or "update" of its own, which the simulator must call."""
    function = getattr(getattr(controller, method), "__func__", None)
    return function not in (getattr(Controller, method), *controller._idle_methods)


def as_controller(controller: object, plant: Plant) -> Controller:
    """A gain matrix, a function or None, wrapped as a `Controller` for this plant."""
    shape = len(plant.input_names), len(plant.linear_names)
    if isinstance(controller, Controller):
        return controller
    if controller is None:
        return Gain(np.zeros(shape))
    if isinstance(controller, type):
        raise arguments.refusal("controller", controller, f"an instance, {controller.__name__}()")
    require_wrapper(controller, plant.linear_names)
    if callable(controller):
        return FeedbackFunction(controller)
    if isinstance(controller, Regulator) or not isinstance(controller, Sized | Real):
        accepted = "a gain matrix (the K of lqr's K, S, poles), a function (t, x) -> u, or None"
        raise arguments.refusal("controller", controller, accepted)
    return Gain(arguments.matrix("controller", controller, plant.input_names, plant.linear_names))
