"""The operations that a tape may hold. Each has NumPy's name, and NumPy's meaning.

True is 1 and false is 0.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Operation(NamedTuple):
    function: Callable[..., Any]
    partials: Callable[..., tuple[Any, ...]]
    """Its derivative by each operand, given the result y and the operands. NaN at a switch."""
    gradual: bool
    """Whether a change in it is felt from afar. A switch, an exponential or a high power can be
    flat on both sides of a narrow feature, so that an integrator has no warning of it."""


def _unless(switching: Any, *partials: Any) -> tuple[Any, ...]:
    return tuple(np.where(switching, np.nan, partial) for partial in partials)


def _comparison(compare: np.ufunc) -> Operation:
    return Operation(lambda a, b: 1.0 * compare(a, b), lambda y, a, b: _unless(a == b, 0, 0), False)


OPERATIONS = {
    "add": Operation(np.add, lambda y, a, b: (1.0, 1.0), True),
    "subtract": Operation(np.subtract, lambda y, a, b: (1.0, -1.0), True),
    "multiply": Operation(np.multiply, lambda y, a, b: (b, a), True),
    "divide": Operation(np.divide, lambda y, a, b: (1 / b, -y / b), True),
    "negative": Operation(np.negative, lambda y, a: (-1.0,), True),
    "sqrt": Operation(np.sqrt, lambda y, a: (0.5 / y,), True),
    "log": Operation(np.log, lambda y, a: (1 / a,), True),
    "sin": Operation(np.sin, lambda y, a: (np.cos(a),), True),
    "cos": Operation(np.cos, lambda y, a: (-np.sin(a),), True),
    "tan": Operation(np.tan, lambda y, a: (1 + y * y,), True),
    "arcsin": Operation(np.arcsin, lambda y, a: (1 / np.cos(y),), True),
    "arccos": Operation(np.arccos, lambda y, a: (-1 / np.sin(y),), True),
    "arctan2": Operation(
        np.arctan2, lambda y, a, b: (b / (a * a + b * b), -a / (a * a + b * b)), True
    ),
    "power": Operation(np.power, lambda y, a, b: (b * a ** (b - 1), y * np.log(a)), False),
    "exp": Operation(np.exp, lambda y, a: (y,), False),
    "sinh": Operation(np.sinh, lambda y, a: (np.cosh(a),), False),
    "cosh": Operation(np.cosh, lambda y, a: (np.sinh(a),), False),
    "tanh": Operation(np.tanh, lambda y, a: (1 - y * y,), False),
    "absolute": Operation(np.absolute, lambda y, a: _unless(a == 0, np.sign(a)), False),
    "minimum": Operation(np.minimum, lambda y, a, b: _unless(a == b, a < b, a > b), False),
    "maximum": Operation(np.maximum, lambda y, a, b: _unless(a == b, a > b, a < b), False),
    "remainder": Operation(np.remainder, lambda y, a, b: _unless(y == 0, 1, -(a // b)), False),
    "where": Operation(np.where, lambda y, test, a, b: (np.nan, test != 0, test == 0), False),
    "sign": Operation(np.sign, lambda y, a: _unless(a == 0, 0), False),
    "floor": Operation(np.floor, lambda y, a: _unless(a == y, 0), False),
    "rint": Operation(np.rint, lambda y, a: _unless(abs(a - y) == 0.5, 0), False),
    "less": _comparison(np.less),
    "less_equal": _comparison(np.less_equal),
    "equal": _comparison(np.equal),
}
