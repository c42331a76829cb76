"""Playing a tape."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled
from upright.engine.operations import OPERATIONS

OPCODES = {name: i for i, name in enumerate([*OPERATIONS, "call"])}
Op: Any = IntEnum("Op", OPCODES)  # type: ignore[misc]


@compiled
def play(code: Any, slots: Array, python: Callable[[int], int]) -> bool:
    """Each row of `code` is an operation, the slot for its result, and those of its operands.

    A call has in place of its result the number that `python` knows it by. False means that one
    has failed.
    """
    for i in range(len(code)):
        op, a, b = code[i, 0], slots[code[i, 2]], slots[code[i, 3]]
        if op == Op.multiply:
            y = a * b
        elif op == Op.add:
            y = a + b
        elif op == Op.subtract:
            y = a - b
        elif op == Op.divide:
            y = a / b
        elif op == Op.negative:
            y = -a
        elif op == Op.sqrt:
            y = math.sqrt(a)
        elif op == Op.log:
            y = math.log(a)
        elif op == Op.sin:
            y = math.sin(a)
        elif op == Op.cos:
            y = math.cos(a)
        elif op == Op.tan:
            y = math.tan(a)
        elif op == Op.arcsin:
            y = math.asin(a)
        elif op == Op.arccos:
            y = math.acos(a)
        elif op == Op.arctan2:
            y = math.atan2(a, b)
        elif op == Op.power:
            y = a**b
        elif op == Op.exp:
            y = math.exp(a)
        elif op == Op.sinh:
            y = math.sinh(a)
        elif op == Op.cosh:
            y = math.cosh(a)
        elif op == Op.tanh:
            y = math.tanh(a)
        elif op == Op.absolute:
            y = abs(a)
        elif op == Op.minimum:
            y = np.minimum(a, b)
        elif op == Op.maximum:
            y = np.maximum(a, b)
        elif op == Op.remainder:
            y = np.remainder(a, b)
        elif op == Op.where:
            y = b if a else slots[code[i, 4]]
        elif op == Op.sign:
            y = np.sign(a)
        elif op == Op.floor:
            y = np.floor(a)
        elif op == Op.rint:
            y = np.rint(a)
        elif op == Op.less:
            y = 1.0 if a < b else 0.0
        elif op == Op.less_equal:
            y = 1.0 if a <= b else 0.0
        elif op == Op.equal:
            y = 1.0 if a == b else 0.0
        elif a and not python(code[i, 1]):
            return False
        else:
            continue
        slots[code[i, 1]] = y
    return True
