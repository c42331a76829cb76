"""A controller's methods, as functions that the engine can record or call."""

from copy import deepcopy
from itertools import cycle, islice
from numbers import Real
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function, nearby
from upright.engine.tracer import flattened, is_traced
from upright.feedback.controller import Controller, Gain, has
from upright.plants.plant import Plant

REPEATS = 200
"""How many times a recorded controller is called for real, to see that it does not count calls."""


class Law:
    """For runs whose first measurement is like `x`.

    `in_order` promises that `command` and `update` are called only for real, once for each
    sample. The controller may then keep a memory or a log of its own. Otherwise it must be pure.
    """

    def __init__(self, controller: Controller, plant: Plant, x: Array, *, in_order: bool) -> None:
        self.controller, self.plant = controller, plant
        self.first_memory = self.start(x)
        self.size = len(self.first_memory)
        self._must_be_pure = not in_order and type(controller) is not Gain
        self._calls, self._log = 0, list[tuple[tuple[float, Array, Array], Any]]()

        recorded = not in_order
        given, u = (0.0, x, self.first_memory), np.zeros(len(plant.input_names))
        command = self._logged if self._must_be_pure else controller.command
        self.command = Function(
            "the controller's command", command, len(u), *given, timed=True, recorded=recorded
        )
        self.rates = self.update = None
        if has(controller, "rates") and self.size:
            self.rates = Function(
                "the controller's rates", controller.rates, self.size, *given, u, timed=True
            )
        if has(controller, "update"):
            self.update = Function(
                "the controller's update", controller.update, self.size, *given, u,
                timed=True, recorded=recorded,
            )  # fmt: skip

    @property
    def is_feedback(self) -> bool:
        """Whether the command may depend on more than the time, which is its first input."""
        return self.command.tape is None or bool(self.command.tape.reads - {0})

    def start(self, x: Array) -> Array:
        """The memory at t = 0."""
        answer = self.controller.start(self.plant, x.copy())
        try:
            return arguments.array("the controller's start", answer).ravel()
        except ValueError:
            raise ValueError(
                f"at t = 0 s the controller's start was {answer!r}, but must be finite real numbers"
            ) from None

    def depends_on_start(self, x: Array) -> bool:
        """Whether `start` leaves something in the controller itself that changes its answers."""

        def answers_after(first: Array) -> list[Any]:
            self.start(first)
            given = 0.0, nearby(x, 0.1), self.first_memory, np.zeros(self.command.count)
            methods = [each for each in (self.rates, self.update) if each]
            found = [self.controller.command(*deepcopy(given[:3]))]
            return flattened(found + [each.python(*deepcopy(given)) for each in methods])

        has_start = has(self.controller, "start")
        return has_start and not all(map(_alike, answers_after(nearby(x, 0.1)), answers_after(x)))

    def _logged(self, t: float, x: Array, memory: Array) -> Any:
        """The command. The first real call is logged, then the second, the fourth, and so on."""
        self._calls += not is_traced(t)
        if is_traced(t) or self._calls.bit_count() > 1:
            return self.controller.command(t, x, memory)
        answer = self.controller.command(t, x.copy(), memory.copy())
        self._log.append(((t, x, memory), np.array(flattened(answer), dtype=object)))
        return answer

    def require_pure(self, samples: int) -> None:
        """Check that the controller is pure, by repeating some of its calls."""
        log = self._log.copy()
        repeats = max(REPEATS, samples) if self.command.tape else len(log)
        for (t, x, memory), first in islice(cycle(log), repeats):
            again = self.controller.command(t, x.copy(), memory.copy())
            if not all(map(_alike, first, flattened(again))):
                raise ValueError(
                    f"the controller gave two answers for one state at t = {t:.6g} s, so it keeps "
                    "a memory of its own or draws random numbers. That works only in one run with "
                    "a sample_time, which calls it in order. An up.Controller's memory always works"
                )


def _alike(a: Any, b: Any) -> bool:
    """What is not a finite number is refused elsewhere."""
    return not isinstance(a, Real) or not abs(float(a) - b) > 1e-6 * abs(float(a)) + 1e-12
