"""Someone else's function of some numbers: recorded if it can be, and otherwise called."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from upright.arguments import Array
from upright.engine.recorder import Recorder
from upright.engine.tape import Tape
from upright.engine.tracer import Unrecordable, flattened, recorder_of, slot_of, tracers

BLOCK = 10_000
"""The most cases that a tape is played for at once, since each slot then holds an array."""


class Function:
    """`python` takes arguments like the `example`'s, floats and flat arrays, and gives `count`
    numbers. It is only ever called for one case, with arrays that are its own to change.

    Args:
        name: What errors call it, such as "the plant's rates".
        timed: Whether its first argument is the time. Its numbers must then be finite.
        recorded: Whether it may be called at all, except for real.
    """

    def __init__(
        self,
        name: str,
        python: Callable[..., Any],
        count: int,
        *example: Any,
        timed: bool = False,
        recorded: bool = True,
    ) -> None:
        self.name, self.python, self.count, self.example = name, python, count, example
        self.timed = timed
        self.tape: Tape | None = None
        if recorded:
            try:
                self.tape = self.record()
            except (Unrecordable, Exception):  # a fault of its own will show in a real call
                self.tape = None

    @property
    def gradual(self) -> bool:
        """Whether it is known that no narrow feature hides in it."""
        return self.tape is not None and self.tape.gradual

    def record(self) -> Tape:
        """Its tape, which has given the same answers as real calls have."""
        tape = record(self.python, *self.example)
        if not self.agrees_with(tape):
            raise Unrecordable("it keeps a memory, or draws random numbers")
        return tape

    def agrees_with(self, tape: Tape) -> bool:
        """At two points near the example."""
        point = np.array(flattened(self.example), dtype=float)
        cases = np.array([nearby(point, 1e-6), nearby(point, 1.0)])
        with np.errstate(all="ignore"):
            real = np.array([self.call(*split(case.copy(), self.example)) for case in cases])
            played = tape.play(cases.T).T.reshape(real.shape)
            alike = (abs(played - real) <= 1e-10 * abs(real)) | (played == real)
        return bool((alike | np.isnan(played) & np.isnan(real)).all())

    def call(self, *arguments: Any) -> Array:
        """A real call, with the answer checked."""
        try:
            answer = self.python(*arguments)
        except Exception as error:
            if self.timed:
                error.add_note(f"This was raised in {self.name}, at t = {arguments[0]:.6g} s.")
            raise
        numbers: Array | None
        try:
            numbers = np.array(answer, float).ravel()
        except (TypeError, ValueError):
            numbers = _from_ragged(answer)
        if numbers is not None and numbers.size == self.count:
            if math.isfinite(sum(numbers.tolist())):
                return numbers
            if not self.timed and not any(entry is None for entry in flattened(answer)):
                return numbers
        if self.timed:
            raise ValueError(
                f"at t = {arguments[0]:.6g} s {self.name} was {answer!r}, but must be "
                f"{self.count} finite real number{'' if self.count == 1 else 's'}"
            )
        raise ValueError(f"{self.name} must give {self.count} number(s), but gave {answer!r}")

    def __call__(self, *arguments: Any, when: Any = True) -> Any:
        """Its numbers for one case. Given tracers, it becomes part of their recording.

        Where `when` is false it need not be called, and its numbers mean nothing.
        """
        entries = [when, *flattened(arguments)]
        recorder = recorder_of(entries)
        if recorder is None:
            own = split(np.array(entries[1:], dtype=float), self.example)
            return self.call(*own) if when else np.zeros(self.count)
        slots = [slot_of(entry, recorder) for entry in entries]
        if self.tape is not None:
            return tracers(recorder, recorder.splice(self.tape, slots[1:]))
        if self not in recorder.calls:
            recorder.calls.append(self)
        call = recorder.note(("call", recorder.calls.index(self), *slots))
        return tracers(recorder, [recorder.note(("result", i, call)) for i in range(self.count)])

    def rows(self, *arguments: Array) -> Array:
        """A row of its numbers for each row of the arguments."""
        cases = np.column_stack(arguments).astype(float, copy=False)
        results = np.empty((len(cases), self.count))
        if self.tape is None:
            for i, case in enumerate(cases):
                results[i] = self.call(*split(case, self.example))
        else:
            for first in range(0, len(cases), BLOCK):
                block = slice(first, first + BLOCK)
                results[block] = self.tape.play(cases[block].T.copy()).T
        return results


def record(python: Callable[..., Any], *example: Any) -> Tape:
    """The tape of one call, with arguments like these. Its inputs are their entries, in order."""
    recorder = Recorder([float(entry) for entry in flattened(example)])
    try:
        answer = python(*split(tracers(recorder, range(len(recorder.example))), example))
        outputs = [slot_of(entry, recorder) for entry in flattened(answer)]
    finally:
        recorder.open = False
    if recorder.spoiled or recorder.calls:
        raise Unrecordable("part of it needs an actual value")
    return recorder.tape(outputs)


def split(entries: Any, example: Sequence[Any]) -> list[Any]:
    """One flat array, as arguments like the example's."""
    arguments, first = [], 0
    for each in example:
        if isinstance(each, float):
            arguments.append(entries.item(first))
            first += 1
        else:
            arguments.append(entries[first : first + len(each)])
            first += len(each)
    return arguments


def nearby(point: Array, distance: float) -> Array:
    """A point with nothing special about it, within a tenth of this one and `distance` more."""
    irregular = 0.6 + 0.4 * np.sin(np.arange(1.0, len(point) + 1) ** 2)
    return np.asarray(point + (0.1 * point + distance) * irregular)


def _from_ragged(answer: Any) -> Array | None:
    """An entry may itself be an array of one number."""
    try:
        return np.array(flattened(answer), float)
    except (TypeError, ValueError):
        return None
