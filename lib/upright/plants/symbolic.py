"""A reader's SymPy expressions, checked and put in a form that can be differentiated and run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import brentq
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.physics.units import Quantity

from upright import arguments
from upright.arguments import name_of
from upright.engine.function import nearby


class Rewriter:
    """Puts plain symbols for the coordinates, their rates and the parameters.

    `symbols` has those for what may vary. `values` is then given the number for each parameter's.
    """

    def __init__(self, symbols: dict[Any, Any], parameters: Mapping[Any, Any]) -> None:
        if not isinstance(parameters, Mapping):
            raise arguments.refusal("parameters", parameters, "a dict, such as {m: 0.024}")
        self.symbols, self.values = symbols, dict[Any, Any]()
        self._by_name = {}
        for key, value in parameters.items():
            if isinstance(value, sp.Expr) and not value.is_number:  # in terms of others
                self._by_name[name_of(key)] = value
            else:
                self._by_name[name_of(key)] = symbol = sp.Dummy(name_of(key), real=True)
                number = value if isinstance(value, sp.Expr) else arguments.number(str(key), value)
                self.values[symbol] = sp.sympify(number)

    def __call__(self, name: str, given: Any) -> Any:
        if isinstance(given, sp.MatrixBase | sp.MatrixExpr) and given.shape == (1, 1):
            given = given[0, 0]  # as a quadratic form is
        if not isinstance(given, sp.Expr) or given.is_Matrix:
            try:
                return sp.Float(arguments.number(name, given), 17)
            except ValueError:
                raise arguments.refusal(name, given, "made of scalar SymPy expressions") from None
        result = given.doit().replace(sp.SingularityFunction, _macaulay)
        for _ in range(len(self._by_name) + 1):
            own = result.free_symbols - self.symbols.keys() - self.values.keys()
            result = result.xreplace({s: self._by_name.get(s.name, s) for s in own})
        self._require_no_constant_for_a_parameter(name, result)
        if units := ", ".join(sorted(map(str, result.atoms(Quantity)))):
            raise ValueError(f"{name} has the unit {units}. Give each parameter as a number, in SI")

        rates = result.atoms(sp.Derivative) - self.symbols.keys()
        if not rates:
            result = result.xreplace(self.symbols)
        unknown = rates or result.atoms(AppliedUndef) or result.free_symbols
        unknown -= {*self.symbols.values(), *self.values}
        if listed := ", ".join(sorted(map(str, unknown))):
            raise ValueError(
                f"in {name} there is no value for {listed}. Give each constant one in parameters. "
                "Only the coordinates and their rates may vary, and in forces the inputs too"
            )
        if result.xreplace(self.values).has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I):
            raise ValueError(f"with these parameters, {name} is not a finite real number")
        return result

    def _require_no_constant_for_a_parameter(self, name: str, expression: Any) -> None:
        """`sympify("E*A")` has Euler's number in it, and so would ignore a value for E."""
        constants = {str(each) for each in expression.atoms(sp.NumberSymbol, type(sp.I))}
        if any(power.is_number for power in expression.atoms(sp.exp)):
            constants.add("E")
        for letter in sorted(constants & self._by_name.keys()):
            if not expression.has(self._by_name[letter]):
                raise ValueError(
                    f"in {name}, {letter} is SymPy's own constant, and cannot be given a value. "
                    f'For a parameter of that name, write sp.Symbol("{letter}")'
                )


def _macaulay(x: Any, at: Any, power: Any) -> Any:
    return sp.SingularityFunction(x, at, power).rewrite(sp.Piecewise)


class _Floor(sp.Function):  # type: ignore[misc]
    """A floor whose derivative is zero. SymPy leaves that of its own unevaluated."""

    is_real = True

    def fdiff(self, argindex: int = 1) -> Any:
        return sp.S.Zero


def differentiable(expression: Any) -> Any:
    """With each staircase in a form that has a derivative between its steps."""
    expression = expression.replace(sp.Mod, lambda a, b: a - b * _Floor(a / b))
    expression = expression.replace(sp.frac, lambda a: a - _Floor(a))
    return expression.replace(sp.floor, _Floor).replace(sp.ceiling, lambda a: -_Floor(-a))


def compiled(variables: Sequence[Any], expression: Any, cse: Any = True) -> Callable[..., Any]:
    """A function of NumPy's arithmetic."""
    # An impulse at a corner has no weight, since `require_continuous` has found no jump there.
    own = {"_Floor": np.floor, "DiracDelta": lambda *_: 0.0}
    function: Callable[..., Any] = sp.lambdify(variables, expression, [own, "numpy"], cse=cse)
    return function


def require_computable(name: str, expression: Any) -> None:
    """SymPy knows many functions that NumPy does not."""
    for kind, count in {(type(f), len(f.args)) for f in expression.atoms(sp.Function)}:
        if kind is not sp.Piecewise:
            given = sp.symbols(f"a:{count}")
            try:
                compiled(given, kind(*given))(*[0.5] * count)
            except (NameError, NotImplementedError, RecursionError):
                raise ValueError(f"{name} has {kind}, for which NumPy has no function") from None


def require_continuous(lagrangian: Any, state: Sequence[Any]) -> None:
    """Where it jumps the force is an impulse, which the equations of motion would leave out."""
    for switch, boundary in _boundaries(lagrangian):
        energy, level = compiled([state], lagrangian), compiled([state], boundary)
        for i, variable in enumerate(state):
            if boundary.has(variable) and _jumps_along(energy, level, np.eye(len(state))[i]):
                raise ValueError(
                    f"the lagrangian jumps where its {switch} switches, which would take an "
                    "impulse. Make it continuous there, as k (x − a)² Heaviside(x − a) is"
                )


def _boundaries(expression: Any) -> Iterator[tuple[str, Any]]:
    """Each switch's name, and an expression that changes sign where it switches."""
    for step in expression.atoms(sp.Heaviside, sp.sign):
        yield type(step).__name__, step.args[0]
    for test in expression.atoms(Relational):
        yield "Piecewise", test.lhs - test.rhs
    for stair in expression.atoms(_Floor):
        yield "Mod or floor", sp.sin(sp.pi * stair.args[0])


def _jumps_along(energy: Any, level: Any, direction: Any) -> bool:
    """At the boundaries nearest to zero, on one line through an ordinary state."""
    origin = nearby(0 * direction, 0.1) * (1 - direction)

    def along(function: Any, distance: float) -> float:
        return float(function(origin + distance * direction))

    sizes = np.geomspace(1e-9, 1e6, 150)
    places = np.concatenate([-sizes[::-1], sizes])
    with np.errstate(all="ignore"):
        sides = np.sign([along(level, place) for place in places])
        changes = np.flatnonzero(sides[:-1] * sides[1:] < 0)
        for i in sorted(changes, key=lambda i: abs(places[i]))[:4]:
            root = brentq(lambda x: along(level, x), places[i], places[i + 1], xtol=1e-24)
            near, far = (
                abs(along(energy, root + gap) - along(energy, root - gap))
                for gap in abs(places[i]) * np.array([1e-9, 1e-5])
            )
            if near > far / 2 + 1e-12 * abs(along(energy, root)):
                return True
    return False
