"""SymPy's results, typeset to fit the page: with dots, without (t), and with long sums broken."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.physics.vector import vlatex, vsstrrepr

from upright import arguments


def _latex(expression: Any) -> str:
    """LaTeX with sin θ for sin(θ), and mgd for dgm, whose d would look like a differential."""
    after_m = {"g": sp.Symbol("mg"), "d": sp.Symbol("mh")}
    renamed = {s: after_m[s.name] for s in expression.atoms(sp.Symbol) if s.name in after_m}
    latex = vlatex(expression.xreplace(renamed), symbol_names={s: n for n, s in after_m.items()})
    return re.sub(r"\{\\left\((\\[a-z]+) \\right\)\}", r"{\1}\\,", latex)


@dataclass(frozen=True)
class EquationDisplay:
    pairs: list[tuple[Any, Any]]
    terms: int

    def __repr__(self) -> str:
        return "\n".join(f"{vsstrrepr(left)} = {vsstrrepr(right)}" for left, right in self.pairs)

    def _repr_latex_(self) -> str:
        rows = r" \\[6pt] ".join(
            f"{left if isinstance(left, str) else _latex(left)} &= {self._break_lines(right)}"
            for left, right in self.pairs
        )
        return rf"$\displaystyle \begin{{aligned}} {rows} \end{{aligned}}$"

    def _break_lines(self, side: Any) -> str:
        terms = [_latex(term) for term in (side.as_ordered_terms() if side.is_Add else [side])]
        signed = terms[:1] + [term if term.startswith("-") else f"+ {term}" for term in terms[1:]]
        lines = (signed[i : i + self.terms] for i in range(0, len(signed), self.terms))
        return r" \\ &\quad {} ".join(" ".join(line) for line in lines)


def equations(given: dict[Any, Any] | Iterable[tuple[Any, Any]], terms: int = 3) -> EquationDisplay:
    """Lines of "left = right", from a dictionary or from pairs, with so many terms to a line.

    A left side that is a string is LaTeX.

    >>> from sympy.physics.mechanics import dynamicsymbols
    >>> x = dynamicsymbols("x")
    >>> equations({x.diff().diff(): -x})
    x'' = -x
    """
    pairs = given.items() if isinstance(given, dict) else given
    return EquationDisplay(
        [(left, sp.sympify(right, strict=True)) for left, right in pairs],
        int(arguments.number("terms", terms, at_least=1)),
    )
