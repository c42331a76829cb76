"""Judging an answer that is a SymPy expression, by its values at some arbitrary points."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from upright.arguments import Array, spelled
from upright.exercises.verdict import UNANSWERED, Judge, Verdict, is_blank, wrong_kind

POSITIVE = {"g", "m", "M", "d", "l", "J", "Mt"}
SHORTHAND = {"l": "d/2", "J": "m*d**2/3", "Mt": "M + m"}
SYNONYMS = {"varphi": "phi", "φ": "phi", "fx": "f_x", "fy": "f_y"}

POINTS = 40
"""Enough that any three symbols are all but sure to take every combination of signs."""


@dataclass(frozen=True)
class Expression:
    """The judge that `expression` makes."""

    formula: Any
    slips: Mapping[Any, str]
    positives: set[str]

    def __call__(self, answer: Any) -> Verdict:
        positives = self.positives
        if is_blank(answer):
            return UNANSWERED
        if not isinstance(answer, sp.Expr) or answer.is_Matrix:
            return wrong_kind("one SymPy expression is wanted", answer)
        wanted = _normalize(self.formula, {})
        names = set(map(str, wanted.free_symbols))
        shorthand = {name: text for name, text in SHORTHAND.items() if name not in names}
        given = _normalize(answer, shorthand)

        def equal(other: Any, positives: set[str] = positives) -> bool:
            return _close(*_sample_values(given, other, positives))

        if equal(wanted):
            return Verdict(True)
        for slip, hint in self.slips.items():
            if equal(_normalize(slip, shorthand)):
                return Verdict(False, hint)
        signed = sorted(names - positives)
        for some in [[name] for name in signed] + [signed]:
            if equal(wanted, positives | set(some)):
                verb = "is" if len(some) == 1 else "are"
                return Verdict(False, f"it holds only when {' and '.join(some)} {verb} positive")
        return Verdict(False, _difference(given, wanted, positives))


def expression(
    formula: Any, slips: Mapping[Any, str] | None = None, *, positive: str = ""
) -> Judge:
    """A judge of a SymPy expression, which may be in any equivalent form.

    Symbols are matched by name, whatever their assumptions. A function of time counts as a
    symbol, and its derivatives as that name with _dot or _ddot. The book's l = d/2, J = md²/3
    and Mt = M + m are written out, unless the formula has a symbol of that name.

    Args:
        formula: The answer, as text or as a SymPy expression.
        slips: For each likely wrong formula, what it has overlooked.
        positive: The symbols that cannot be negative, besides g, m, M, d, l, J and Mt. The
            others are tried with both signs, wherever the formula is real.

    >>> k, m, x = sp.symbols("k m x")
    >>> check = expression("x*sqrt(k/m)", positive="k")
    >>> check(x * sp.sqrt(k) / sp.sqrt(m))
    Correct.
    >>> check(sp.sqrt(k * x**2 / m))
    Not yet: it holds only when x is positive.
    """
    positives = POSITIVE | {_canonical_name(name) for name in positive.replace(",", " ").split()}
    return Expression(formula, dict(slips or {}), positives)


def _difference(given: Any, wanted: Any, positives: set[str]) -> str:
    """How two expressions that are not equal differ."""
    given_values, wanted_values = _sample_values(given, wanted, positives)
    with np.errstate(all="ignore"):
        factor = np.sum(given_values * wanted_values).real / np.sum(wanted_values**2)
    if _close(given_values, -wanted_values):
        return "right but for the sign"
    if factor and _close(given_values, factor * wanted_values):
        if abs(factor - 1) < 1e-3:
            return "it is close, but the exact expression is wanted"
        return f"it is {factor:.4g} times what it should be"
    massless = {sp.Symbol("M"): 0}
    if _close(*_sample_values(given.subs(massless), wanted.subs(massless), positives)):
        return "it holds only when M = 0"
    for names, trouble in [
        (given.free_symbols - wanted.free_symbols, "it should not depend on"),
        (wanted.free_symbols - given.free_symbols, "it should depend on"),
    ]:
        if names:
            return f"{trouble} {', '.join(sorted(map(str, names)))}"
    if np.isclose(given_values, wanted_values, rtol=1e-6, atol=0).any():
        return "it holds for some values of its symbols, but not for all"
    return "it has the right symbols, but not the right value"


def _canonical_name(name: str) -> str:
    return SYNONYMS.get(name, spelled(name))


def _normalize(expression: Any, shorthand: Mapping[str, str]) -> Any:
    """The expression in plain symbols. Parsing runs text, so a student's must never come here."""
    if isinstance(expression, str):
        # SymPy has its own uses for N, I, gamma and others.
        words = set(re.findall(r"\b[^\W\d]\w*\b(?!\s*\()", expression)) - {"pi"}
        expression = sp.parse_expr(expression.replace("^", "**"), {w: sp.Symbol(w) for w in words})

    def symbol(name: str, order: int = 0) -> Any:
        name = _canonical_name(name) + (f"_{'d' * order}ot" if order else "")
        return _normalize(shorthand[name], {}) if name in shorthand else sp.Symbol(name)

    expression = sp.sympify(expression, strict=True).doit()
    rates = (
        rate for rate in expression.atoms(sp.Derivative) if isinstance(rate.expr, AppliedUndef)
    )
    return expression.xreplace(
        {part: symbol(part.name) for part in expression.atoms(sp.Symbol, AppliedUndef)}
        | {rate: symbol(rate.expr.name, int(rate.derivative_count)) for rate in rates}
    )


def _sample_values(given: Any, wanted: Any, positives: set[str]) -> tuple[Any, Array]:
    """The values of both at random points, kept where the second is real.

    The magnitudes are from 0.1 to 6, so that an angle is also tried beyond a right angle.
    """
    symbols = sorted(given.free_symbols | wanted.free_symbols, key=str)
    draws, shape = np.random.default_rng(0), (POINTS, len(symbols))
    signs = np.where([str(each) in positives for each in symbols], 1, draws.choice([-1, 1], shape))
    points = signs * np.exp(draws.uniform(np.log(0.1), np.log(6), shape))

    def value(expression: Any, point: Array) -> complex:
        try:
            return complex(
                expression.xreplace(dict(zip(symbols, map(sp.Float, point), strict=True)))
            )
        except (TypeError, ValueError, OverflowError):
            return np.nan

    given_values, wanted_values = (
        np.array([value(each, point) for point in points]) for each in (given, wanted)
    )
    real = np.isfinite(wanted_values) & (abs(wanted_values.imag) <= 1e-12 * abs(wanted_values))
    return given_values[real], wanted_values[real].real


def _close(given_values: Any, wanted_values: Array) -> bool:
    floor = 1e-12 * min(1.0, np.abs(wanted_values).max(initial=0) or 1.0)
    return bool(len(given_values)) and np.allclose(
        given_values, wanted_values, rtol=1e-6, atol=floor
    )
