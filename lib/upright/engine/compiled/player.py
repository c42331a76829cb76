"""Playing a tape."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any, cast

import numpy as np

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled
from upright.engine.operations import OPERATIONS

OPCODES = {name: i for i, name in enumerate([*OPERATIONS, "multiply_add", "call"])}
Op = cast(Any, IntEnum)("Op", OPCODES, module=__name__)


@compiled
def play(code: Any, slots: Array, python: Callable[[int], int]) -> bool:
    """Each row of `code` is an operation, the slot for its result, and those of its operands.

    Sums, differences and products all come as a × b + c, since choosing between them would take
    longer than doing both. A call has, in place of its result, the number that `python` knows it
    by. False means that one has failed.
    """
    for i in range(len(code)):
        op, result = code[i, 0], code[i, 1]
        a, b, c = slots[code[i, 2]], slots[code[i, 3]], slots[code[i, 4]]
        if op == Op.multiply_add:
            slots[result] = a * b + c
        elif op == Op.divide:
            slots[result] = a / b
        elif op < Op.multiply_add:
            slots[result] = _other(op, a, b, c)
        elif a and not python(result):
            return False
    return True


@compiled
def _other(op: int, a: float, b: float, c: float) -> Any:
    if op == Op.sqrt:
        return math.sqrt(a)
    if op == Op.log:
        return math.log(a)
    if op == Op.sin:
        return math.sin(a)
    if op == Op.cos:
        return math.cos(a)
    if op == Op.tan:
        return math.tan(a)
    if op == Op.arcsin:
        return math.asin(a)
    if op == Op.arccos:
        return math.acos(a)
    if op == Op.arctan2:
        return math.atan2(a, b)
    if op == Op.power:
        return a**b
    if op == Op.exp:
        return math.exp(a)
    if op == Op.sinh:
        return math.sinh(a)
    if op == Op.cosh:
        return math.cosh(a)
    if op == Op.tanh:
        return math.tanh(a)
    if op == Op.absolute:
        return abs(a)
    if op == Op.minimum:
        return np.minimum(a, b)
    if op == Op.maximum:
        return np.maximum(a, b)
    if op == Op.remainder:
        return np.remainder(a, b)
    if op == Op.where:
        return b if a else c
    if op == Op.sign:
        return np.sign(a)
    if op == Op.floor:
        return np.floor(a)
    if op == Op.rint:
        return np.rint(a)
    if op == Op.less:
        return 1.0 if a < b else 0.0
    if op == Op.less_equal:
        return 1.0 if a <= b else 0.0
    if op == Op.equal:
        return 1.0 if a == b else 0.0
    return math.nan
