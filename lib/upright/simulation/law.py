"""A controller's methods, as functions that the engine can record or call."""

from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.feedback.controller import Controller, Gain, uses
from upright.plants.plant import Plant
from upright.validation.purity import LoggedCommand, start_has_side_effects


class ControlLaw:
    """A controller's `command`, `rates` and `update`. The last two are None if it has none.

    `x` is the first measurement. `stateful` says that the controller may keep Python variables of
    its own. Its `command` and `update` are then not recorded, but called once for each sample.
    Otherwise it must be pure: the same arguments must always give the same answer.
    """

    def __init__(self, controller: Controller, plant: Plant, x: Array, *, stateful: bool) -> None:
        self._controller, self._plant, self._x = controller, plant, x
        self.first_memory = self.start(x)
        self.memory_size = len(self.first_memory)
        self._logged = LoggedCommand(controller.command)
        must_be_checked = not stateful and type(controller) is not Gain
        t, memory, u = 0.0, self.first_memory, np.zeros(len(plant.input_names))

        def function(name: str, method: Any, count: int, *example: Any) -> Function:
            recorded = not stateful or name == "rates"
            title = f"the controller's {name}"
            return Function(title, method, count, *example, timed=True, recorded=recorded)

        command = self._logged if must_be_checked else controller.command
        self.command = function("command", command, len(u), t, x, memory)
        self.rates = self.update = None
        if uses(controller, "rates") and len(memory):
            self.rates = function("rates", controller.rates, len(memory), t, x, memory, u)
        if uses(controller, "update"):
            self.update = function("update", controller.update, len(memory), t, x, memory, u)

    def start(self, x: Array) -> Array:
        """The memory at t = 0."""
        answer = self._controller.start(self._plant, x.copy())
        try:
            return arguments.array("the controller's start", answer).ravel()
        except ValueError:
            raise ValueError(
                f"at t = 0 s the controller's start was {answer!r}, but must be finite real numbers"
            ) from None

    @property
    def is_feedback(self) -> bool:
        """Whether the command may depend on more than the time, which is its input number 0."""
        return self.command.tape is None or bool(self.command.tape.reads - {0})

    def require_pure(self, samples: int) -> None:
        self._logged.require_pure(recorded=self.command.tape is not None, samples=samples)

    def start_has_side_effects(self) -> bool:
        """Whether `start` changes the controller itself, so that runs cannot share it."""

        def answers(x: Array) -> list[Any]:
            memory, u = self.first_memory, np.zeros(self.command.count)
            methods = [each.python for each in (self.rates, self.update) if each]
            changes = [method(0.0, x.copy(), memory.copy(), u.copy()) for method in methods]
            return [self._controller.command(0.0, x, memory.copy()), *changes]

        has_start = uses(self._controller, "start")
        return has_start and start_has_side_effects(self.start, answers, self._x)
