"""SymPy expressions as functions that NumPy can compute, and so the engine can record."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np
import sympy as sp


class Floor(sp.Function):  # type: ignore[misc]
    """A floor whose derivative is zero. SymPy leaves that of its own unevaluated."""

    is_real = True

    def fdiff(self, argindex: int = 1) -> Any:
        return sp.S.Zero


def differentiable(expression: Any) -> Any:
    """With each staircase in a form that has a derivative between its steps."""
    expression = expression.replace(sp.Mod, lambda a, b: a - b * Floor(a / b))
    expression = expression.replace(sp.frac, lambda a: a - Floor(a))
    return expression.replace(sp.floor, Floor).replace(sp.ceiling, lambda a: -Floor(-a))


def compiled(variables: Sequence[Any], expression: Any, cse: Any = True) -> Callable[..., Any]:
    """A function of NumPy's arithmetic."""
    # An impulse at a corner has no weight, since a Lagrangian that jumps is refused.
    own = {"Floor": np.floor, "DiracDelta": lambda *_: 0.0}
    function: Callable[..., Any] = sp.lambdify(variables, expression, [own, "numpy"], cse=cse)
    return function


def compiled_with_steps(
    variables: Sequence[Any], steps: list[tuple[Any, Any]], expression: Any
) -> Callable[..., Any]:
    """The same, for an expression in the symbols that these assignments define."""
    return compiled(variables, expression, lambda result: (steps, result))


def gaussian_elimination(M: Any, right: Any) -> tuple[list[tuple[Any, Any]], list[Any]]:
    """A list of assignments that solve M a = right, and the symbols in which they leave a.

    The solution as one formula would grow too fast with the size of M. M is symmetric and positive
    definite, so there is no need to pivot, and only its upper half is kept up to date.
    """
    steps, (augmented,) = sp.cse([M.row_join(right)], (sp.Dummy() for _ in count()))

    def assign(value: Any) -> Any:
        if value.is_Atom:
            return value
        symbol = sp.Dummy()
        steps.append((symbol, value))
        return symbol

    n = M.rows
    rows = [[assign(entry) for entry in row] for row in augmented.tolist()]
    for i in range(n):
        for j in range(i + 1, n):
            ratio = assign(rows[i][j] / rows[i][i])
            for k in range(j, n + 1):
                rows[j][k] = assign(rows[j][k] - ratio * rows[i][k])
    a: list[Any] = [None] * n
    for i in reversed(range(n)):
        known = sum(rows[i][k] * a[k] for k in range(i + 1, n))
        a[i] = assign((rows[i][n] - known) / rows[i][i])
    return steps, a
