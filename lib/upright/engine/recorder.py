"""A tape in the making."""

import math
from collections.abc import Sequence
from typing import Any

from upright.engine.operations import OPERATIONS
from upright.engine.tape import Instruction, Tape


class Recorder:
    """Notes instructions, each only once, and gives the slot of each one's result.

    Besides a tape's instructions it takes ("call", which, slot, ...), which runs one of `calls`
    if its first slot is true, with the rest as arguments. ("result", i, slot) is then the i-th
    number that the call in that slot gave.
    """

    def __init__(self, example: Sequence[float]) -> None:
        self.example = example
        """A value for each input."""
        self.instructions: list[Instruction] = []
        self.calls: list[Any] = []
        self.open, self.spoiled = True, False
        self._slots: dict[Instruction, int] = {}
        for i in range(len(example)):
            self.note(("input", i))
        self._zero, self._one = self.constant(0.0), self.constant(1.0)

    def note(self, instruction: Instruction) -> int:
        slot = self._slots.setdefault(instruction, len(self.instructions))
        if slot == len(self.instructions):
            self.instructions.append(instruction)
        return slot

    def constant(self, value: float) -> int:
        return self.note(("constant", value if math.isfinite(value) else repr(value)))

    def operation(self, name: str, *operands: int) -> int:
        """The same, but that zeros and ones cost nothing. Matrices are full of them."""
        zero, one = self._zero, self._one
        if min(operands) <= one:  # no other constant comes before these two
            if name == "add" and zero in operands:
                return operands[operands[0] == zero]
            if name == "multiply" and zero in operands:
                return zero
            if name == "multiply" and one in operands:
                return operands[operands[0] == one]
            if (name, operands[-1]) in (("subtract", zero), ("divide", one)):
                return operands[0]
        return self.note((name, *operands))

    def splice(self, tape: Tape, inputs: Sequence[int]) -> list[int]:
        """Note another tape's instructions, with these slots as its inputs. Give its outputs."""
        slots: list[int] = []
        for name, *operands in tape.instructions:
            if name == "input":
                slots.append(inputs[operands[0]])
            elif name == "constant":
                slots.append(self.constant(float(operands[0])))
            else:
                slots.append(self.note((name, *[slots[i] for i in operands])))
        return [slots[i] for i in tape.outputs]

    def switches(self, outputs: Sequence[int]) -> int:
        """The slot of a number that changes when any switch does on which these outputs depend."""
        total = self._zero
        for slot in self.needed(outputs):
            match self.instructions[slot]:
                case "minimum" | "maximum", a, b:
                    side = self.note(("less", a, b))
                case "absolute", a:
                    side = self.note(("less", a, self._zero))
                case "sign" | "floor" | "rint" | "less" | "less_equal" | "equal", *_:
                    side = slot
                case _:
                    continue
            # Each has a weight of its own, so that two changes do not cancel.
            weighted = self.operation("multiply", total, self.constant(1.5))
            total = self.operation("add", weighted, side)
        return total

    def is_gradual(self, outputs: Sequence[int]) -> bool:
        """Whether it is known that no narrow feature hides in these."""
        names = {self.instructions[slot][0] for slot in self.needed(outputs)}
        return "call" not in names and all(OPERATIONS[n].gradual for n in names - _WITH_DATA)

    def needed(self, outputs: Sequence[int]) -> list[int]:
        """The slots on which these depend, in order."""
        needed = set(outputs)
        for slot in range(max(outputs, default=-1), -1, -1):
            if slot in needed:
                instruction = self.instructions[slot]
                needed.update(instruction[2 if instruction[0] in _WITH_DATA else 1 :])
        return sorted(needed)

    def tape(self, outputs: Sequence[int]) -> Tape:
        """Only what these outputs need, which must not include a call."""
        renumbered = {slot: i for i, slot in enumerate(self.needed(outputs))}
        instructions = []
        for slot in renumbered:
            name, *operands = self.instructions[slot]
            if name not in _WITH_DATA:
                operands = [renumbered[each] for each in operands]
            instructions.append((name, *operands))
        return Tape(instructions, [renumbered[slot] for slot in outputs])


_WITH_DATA = frozenset(["input", "constant", "call", "result"])
"""The instructions whose first operand is not a slot."""
