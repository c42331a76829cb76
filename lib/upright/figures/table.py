"""A matrix, typeset with the names of its rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments

_LATEX = str.maketrans(
    {"α": r"\alpha ", "β": r"\beta ", "θ": r"\theta ", "\\": r"\backslash "}
    | {special: "\\" + special for special in "{}$%&#_"}
)


@dataclass(frozen=True)
class Table:
    """Cells of text: the first row and the first column are the names."""

    cells: list[list[str]]

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.cells, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in self.cells)

    def _repr_latex_(self) -> str:
        head, *body = (" & ".join(map(_typeset, row)) for row in self.cells)
        lines = r" \\ ".join(body)
        shape = "r|" + "r" * (len(self.cells[0]) - 1)
        return rf"$\displaystyle \begin{{array}}{{{shape}}} {head} \\ \hline {lines} \end{{array}}$"


def _typeset(cell: str) -> str:
    """In the book's notation: x' gets a dot, fx a subscript, and a zero is grey."""
    if cell == "0":
        return r"{\color{gray} 0}"
    name = cell.rstrip("'")
    symbol = f"f_{name[1]}" if name in ("fx", "fy") else name.translate(_LATEX)
    dots = len(cell) - len(name)
    return rf"\{'d' * dots}ot{{{symbol}}}" if 0 < dots < 3 else symbol + "'" * dots


def table(matrix: ArrayLike, rows: Sequence[str], columns: Sequence[str], digits: int = 6) -> Table:
    """`matrix` to so many significant digits. What is only round-off shows as 0.

    >>> table([[1.0, -1e-17], [2 / 3, 4.0]], ["a", "b"], ["x", "x'"], digits=3)
           x  x'
    a      1   0
    b  0.667   4
    """
    values = np.atleast_2d(arguments.array("matrix", matrix))
    if values.shape != (len(rows), len(columns)):
        raise ValueError(
            f"matrix must have shape {len(rows), len(columns)} to match the names of its rows "
            f"and columns, but has shape {values.shape}"
        )
    values[np.abs(values) <= 1e-12 * np.abs(values).max()] = 0.0
    body = [
        [name, *(f"{value:.{digits}g}" for value in row)]
        for name, row in zip(rows, values, strict=True)
    ]
    return Table([["", *columns], *body])
