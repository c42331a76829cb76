"""Whether a function is pure: its result depends on its arguments alone.

The integrator tries steps that it then rejects, and plays a recording in place of the function. So
a function that keeps a memory of its own would give a wrong run, with no sign of it.
"""

from collections.abc import Callable
from itertools import cycle, islice
from numbers import Real
from typing import Any

import numpy as np

from upright.arguments import Array
from upright.engine.function import Function, nearby
from upright.engine.tracer import flattened, is_traced

REPEATS = 200
"""How many times a recorded controller is called for real, to see that it does not count calls."""


class LoggedCommand:
    """A controller's `command`. Its first real call is logged, the second, the fourth and so on."""

    def __init__(self, command: Callable[[float, Array, Array], Any]) -> None:
        self._command, self._calls = command, 0
        self._log: list[tuple[tuple[float, Array, Array], Any]] = []

    def __call__(self, t: float, x: Array, memory: Array) -> Any:
        self._calls += not is_traced(t)
        if is_traced(t) or self._calls.bit_count() > 1:
            return self._command(t, x, memory)
        answer = self._command(t, x.copy(), memory.copy())
        self._log.append(((t, x, memory), np.array(flattened(answer), dtype=object)))
        return answer

    def require_pure(self, *, recorded: bool, samples: int) -> None:
        """Check that the controller is pure, by repeating the logged calls."""
        repeats = max(REPEATS, samples) if recorded else len(self._log)
        for (t, x, memory), first in islice(cycle(self._log), repeats):
            if not _alike(first, self._command(t, x.copy(), memory.copy())):
                raise ValueError(
                    f"the controller gave two answers for one state at t = {t:.6g} s, so it keeps "
                    "a memory of its own or draws random numbers. That works only in one run with "
                    "a sample_time, which calls it in order. An up.Controller's memory always works"
                )


def start_has_side_effects(
    start: Callable[[Array], object], answers: Callable[[Array], Any], x: Array
) -> bool:
    """Whether `start` leaves something in the controller itself that changes its other answers.

    Both functions take a measurement. The last call of `start` is with x.
    """

    def answers_after(first: Array) -> list[Any]:
        start(first)
        return flattened(answers(nearby(x, 0.1)))

    return not _alike(answers_after(nearby(x, 0.1)), answers_after(x))


def require_unchanged(rates: Function) -> None:
    """After a run, the plant's rates must still be those that were recorded."""
    if rates.tape and not rates.agrees_with(rates.tape):
        raise ValueError(
            "the plant's parameters were changed during the run, but are read only as it "
            "begins. Make what changes a state or an input, or end one run and start another"
        )


def _alike(first: Any, second: Any) -> bool:
    """An entry that is not a finite number is passed over, since it is refused elsewhere."""
    return not any(
        isinstance(a, Real) and abs(float(a) - b) > 1e-6 * abs(float(a)) + 1e-12
        for a, b in zip(flattened(first), flattened(second), strict=False)
    )
