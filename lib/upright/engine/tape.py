"""A function as a list of instructions, which is called a tape in automatic differentiation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from upright.arguments import Array
from upright.engine.operations import OPERATIONS

Instruction: TypeAlias = tuple[Any, ...]
"""("input", which), ("constant", number), or an operation's name and the slots of its operands."""


@dataclass(frozen=True)
class Tape:
    """Each instruction leaves one number, in the slot that has the instruction's own index.

    `dataclasses.asdict` makes it JSON. A constant that is not finite is kept as text, for that.

    >>> tape = Tape([("input", 0), ("constant", 3.0), ("sin", 0), ("multiply", 1, 2)], [3])
    >>> tape.play(np.array([[0.0, np.pi / 2]]))
    array([[0., 3.]])
    """

    instructions: Sequence[Instruction]
    outputs: Sequence[int]
    """The slots that hold the function's results."""

    @property
    def gradual(self) -> bool:
        """Whether no narrow feature can hide in it."""
        names = {name for name, *_ in self.instructions} & OPERATIONS.keys()
        return all(OPERATIONS[name].gradual for name in names)

    @property
    def reads(self) -> set[int]:
        """The inputs on which it depends."""
        return {operands[0] for name, *operands in self.instructions if name == "input"}

    def slots(self, inputs: Array) -> list[Any]:
        """What each instruction leaves. `inputs` has a column for each case."""
        slots: list[Any] = []
        with np.errstate(all="ignore"):  # the branch of a `where` that is not taken may be NaN
            for name, *operands in self.instructions:
                if name == "input":
                    slots.append(inputs[operands[0]])
                elif name == "constant":
                    slots.append(np.float64(operands[0]))
                else:
                    slots.append(OPERATIONS[name].function(*[slots[i] for i in operands]))
        return slots

    def play(self, inputs: Array) -> Array:
        """A column of results for each column of `inputs`."""
        slots, results = self.slots(inputs), np.empty((len(self.outputs), inputs.shape[1]))
        for row, slot in enumerate(self.outputs):
            results[row] = slots[slot]
        return results
