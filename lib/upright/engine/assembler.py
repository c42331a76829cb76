"""From a recording to the code that the compiled player takes."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from upright.engine.callback import Call
from upright.engine.compiled.equations import Equation
from upright.engine.compiled.player import OPCODES
from upright.engine.function import split
from upright.engine.recorder import Recorder


class Assembler:
    """The equations of one recording share its slots, and its `calls` to Python."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.calls: list[Call] = []
        self._call_numbers: dict[int, int] = {}

    def equation(self, outputs: list[int], others: Iterable[int] = ()) -> Equation:
        """The code that fills these slots."""
        instructions = self.recorder.instructions
        needed = self.recorder.needed([*outputs, *others])
        zero, one, minus_one = map(self.recorder.constant, (0.0, 1.0, -1.0))
        uses = Counter([*outputs, *(each for slot in needed for each in instructions[slot][1:])])
        code: dict[int, tuple[int, ...]] = {}

        def fused(product: int, other: int) -> list[int] | None:
            """A product that is needed only in one sum is made there."""
            if instructions[product][0] == "multiply" and uses[product] == 1:
                return [*code.pop(product)[2:4], other]
            return None

        for slot in needed:
            name, *operands = instructions[slot]
            match name, *operands:
                case "add", a, b:
                    name, operands = "multiply_add", fused(b, a) or fused(a, b) or [a, one, b]
                case "subtract", a, b:
                    name, operands = "multiply_add", [b, minus_one, a]
                case "multiply", a, b:
                    name, operands = "multiply_add", [a, b, zero]
                case "negative", a:
                    name, operands = "multiply_add", [a, minus_one, zero]
            if name == "call":
                code[slot] = OPCODES[name], self._call_number(slot), operands[1], 0, 0
            elif name in OPCODES:
                code[slot] = (OPCODES[name], slot, *operands, 0, 0)[:5]
        rows = np.array(list(code.values()), np.uint32).reshape(-1, 5)
        return Equation(rows, np.array(outputs, np.uint32))

    def _call_number(self, slot: int) -> int:
        if slot not in self._call_numbers:
            _, which, _, *slots = self.recorder.instructions[slot]
            function = self.recorder.calls[which]
            self.calls.append(Call(function, split(np.array(slots), function.example), slot + 1))
            self._call_numbers[slot] = len(self.calls)
        return self._call_numbers[slot]
