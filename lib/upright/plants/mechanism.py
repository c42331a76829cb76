"""A plant from its Lagrangian L(q, q') and a generalized force Q for each coordinate.

    M(q) q'' = Q + ∂L/∂q − (∂²L/∂q'∂q) q',        M = ∂²L/∂q'²

SymPy finds the two sides. Their elimination is then written out as straight-line arithmetic,
since the solution as one formula grows too fast with the number of links.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.functions.elementary.trigonometric import TrigonometricFunction

from upright import arguments
from upright.arguments import Array, name_of
from upright.engine.function import nearby
from upright.pictures.links import links_picture
from upright.pictures.picture import Motion, Picture
from upright.plants.plant import Numbers, Plant, wrapped
from upright.plants.symbolic import (
    Rewriter,
    compiled,
    differentiable,
    require_computable,
    require_continuous,
)


class Mechanism(Plant):
    """A plant made from a SymPy Lagrangian. Its state is each coordinate and then its rate.

    Args:
        lagrangian: Kinetic less potential energy. It may have corners, but no jump.
        coordinates: Functions of time, as `dynamicsymbols` makes.
        inputs: The symbols for what the controller sets.
        forces: A generalized force for each coordinate, with motors and friction.
        parameters: A value for each of the other symbols, in SI units.
        upright: It has fallen when this comes down to zero.
        links: What to draw: a pair of points for each link, all (x, z) or all (x, y, z).
        input_bounds: (low, high) for some of the inputs.
        wraps: The coordinates that a controller should see less their whole turns.

    >>> import sympy as sp, upright as up
    >>> from sympy.physics.mechanics import dynamicsymbols
    >>> theta, torque = dynamicsymbols("theta"), sp.Symbol("torque")
    >>> pendulum = up.Mechanism(
    ...     theta.diff() ** 2 / 2 - 9.81 * sp.cos(theta), [theta], [torque],
    ...     forces=[torque - 0.1 * theta.diff()], upright=sp.cos(theta),
    ...     links=[((0, 0), (sp.sin(theta), sp.cos(theta)))],
    ... )
    >>> K = up.lqr(pendulum.linearize(), 1, 1).K
    >>> [up.simulate(pendulum, k, {"theta": 0.3}).fell_at is None for k in (K, None)]
    [True, False]
    """

    state_names: tuple[str, ...] = ()
    input_names: tuple[str, ...] = ()
    force_unit = ""

    def __init__(
        self,
        lagrangian: Any,
        coordinates: Sequence[Any],
        inputs: Sequence[Any],
        forces: Sequence[Any] | Mapping[Any, Any],
        parameters: Mapping[Any, Any] | None = None,
        upright: Any = None,
        links: Sequence[Any] | None = None,
        *,
        input_bounds: Mapping[Any, tuple[float | None, float | None]] | None = None,
        wraps: Sequence[Any] = (),
    ) -> None:
        coordinates, inputs = _listed(coordinates), _listed(inputs)
        if isinstance(forces, Mapping):
            where = arguments.places("a key of forces", forces, list(map(name_of, coordinates)))
            by_place = dict(zip(where, forces.values(), strict=True))
            forces = [by_place.get(i, 0) for i in range(len(coordinates))]
        forces = _listed(forces)
        if not coordinates or not all(isinstance(c, AppliedUndef) for c in coordinates):
            accepted = 'functions of time, as dynamicsymbols("theta alpha") makes'
            raise arguments.refusal("coordinates", coordinates, accepted)
        if not inputs or not all(isinstance(i, sp.Symbol | AppliedUndef) for i in inputs):
            raise arguments.refusal("inputs", inputs, "one or more symbols")
        names = [c.name for c in coordinates]
        self.state_names = tuple(name + prime for name in names for prime in ("", "'"))
        self.input_names = tuple(i.name for i in inputs)
        if len({*names, *self.input_names}) < len(names) + len(inputs):
            raise arguments.refusal("coordinates and inputs", coordinates + inputs, "all different")
        if len(forces) != len(names):
            raise arguments.refusal("forces", forces, f"one for each of {', '.join(names)}")
        self.input_bounds = {name_of(key): pair for key, pair in (input_bounds or {}).items()}
        arguments.bounds("input_bounds", self.input_bounds, self.input_names)
        self._wraps = arguments.places("each of wraps", _listed(wraps), self.state_names)

        state = [sp.Dummy(real=True) for _ in self.state_names]
        u = [sp.Dummy(real=True) for _ in inputs]
        rates = [c.diff(c.args[0]) for c in coordinates]
        own = dict(zip(coordinates + rates, state[::2] + state[1::2], strict=True))
        plain = Rewriter(own, parameters or {})
        L = differentiable(plain("lagrangian", lagrangian))
        level = plain("upright", 1 if upright is None else upright)
        points = sp.Tuple(*(plain("links", part) for part in _points(links)))
        plain.symbols |= zip(inputs, u, strict=True)
        Q = sp.Matrix([plain("forces", force) for force in forces])
        for name, part in ("lagrangian", L), ("upright", level), ("links", points), ("forces", Q):
            require_computable(name, part)
        require_continuous(L.xreplace(plain.values), state)

        self._symbolic = _Symbolic(state, u, plain.values, L, Q, level, points)
        self._mass = compiled([state], sp.hessian(L.xreplace(plain.values), state[1::2]).tolist())
        self._require_mass(nearby(np.zeros(len(state)), 0.1), "")
        self._equations, self._varied = self._symbolic.equations(()), list[Any]()
        self._falls, self._links = upright is not None, len(links or ())
        turns = sp.Tuple(L, level, points).atoms(TrigonometricFunction)
        self._is_angle = [any(turn.has(each) for turn in turns) for each in state[::2]]

    def _with_parameters(self, values: Mapping[str, Any]) -> Plant:
        changed = copy(self)
        changed._equations = self._symbolic.equations(tuple(values))
        changed._varied = list(values.values())
        return changed

    def _require_mass(self, state: Array, where: str) -> None:
        M = np.array(self._mass(state), dtype=float)
        scale = np.sqrt(np.abs(M.diagonal())) + 1e-150
        weights, motions = np.linalg.eigh(np.nan_to_num(M / scale / scale[:, None]))
        if weights[0] < 1e-11:
            light = np.compress(np.abs(motions[:, 0]) > 0.05, self.state_names[::2])
            fault = "singular" if weights[0] > -1e-11 else "not positive definite"
            raise ValueError(
                f"the mass matrix is {fault}{where}: a motion of {' and '.join(light)} has no "
                "positive kinetic energy. The Lagrangian is kinetic less potential energy, and "
                "each coordinate must move some mass in a way of its own"
            )

    def checked(self, start: object) -> Array:
        state = super().checked(start)
        self._require_mass(state, " at this state")
        return state

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        return list(self._equations.rates(state, force, self._varied))

    def linear_state(self, state: Numbers) -> Numbers:
        seen = list(state)
        for i in self._wraps:
            seen[i] = wrapped(seen[i])
        return seen

    @property
    def has_uprightness(self) -> bool:
        return self._falls

    def uprightness(self, state: Numbers) -> Any:
        return self._equations.level(state, self._varied)

    def energy(self, state: Numbers) -> Any:
        """Kinetic plus potential energy."""
        return self._equations.energy(state, self._varied)

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        return {"energy": self.energy(state)}

    def picture_of(self, run: Motion) -> Picture | None:
        if not self._links:
            return None
        points = self._equations.points(run.state.T, self._varied)
        _, *points = np.broadcast_arrays(run.time, *points)
        own = list(zip(self.state_names[::2], run.state.T[::2], self._is_angle, strict=True))
        return links_picture(
            np.reshape(points, (self._links, 2, -1, len(run.time))).astype(float),
            angles={name: values for name, values, angle in own if angle},
            distances={name: values for name, values, angle in own if not angle},
            inputs=dict(zip(self.input_names, run.force.T, strict=True)),
        )


class _Equations(NamedTuple):
    """Each takes the state, `rates` the force too, and last the parameters that are varied."""

    rates: Callable[..., Any]
    energy: Callable[..., Any]
    level: Callable[..., Any]
    points: Callable[..., Any]


@dataclass(frozen=True)
class _Symbolic:
    """A mechanism in plain symbols."""

    state: list[Any]
    inputs: list[Any]
    values: dict[Any, Any]
    L: Any
    Q: Any
    level: Any
    points: Any
    _derived: dict[tuple[str, ...], _Equations] = field(default_factory=dict)

    def equations(self, varied: tuple[str, ...]) -> _Equations:
        """With the named parameters left as arguments, and numbers put for the rest."""
        if varied not in self._derived:
            symbols = list(self.values)
            places = arguments.places("a parameter", varied, [each.name for each in symbols])
            self._derived[varied] = self._derive([symbols[i] for i in places])
        return self._derived[varied]

    def _derive(self, varied: list[Any]) -> _Equations:
        numbers = {symbol: value for symbol, value in self.values.items() if symbol not in varied}
        L, Q, level, points = (
            each.xreplace(numbers) for each in (self.L, self.Q, self.level, self.points)
        )
        q, v = self.state[::2], self.state[1::2]
        momenta = sp.Matrix([L.diff(rate) for rate in v])
        M = momenta.jacobian(v)
        right = Q + sp.Matrix([L.diff(each) for each in q]) - momenta.jacobian(q) * sp.Matrix(v)
        steps, accelerations = _eliminated(M, right)
        derivative = [part for pair in zip(v, accelerations, strict=True) for part in pair]
        given = [self.state, varied]
        return _Equations(
            rates=compiled([self.state, self.inputs, varied], derivative, lambda e: (steps, e)),
            energy=compiled(given, momenta.dot(sp.Matrix(v)) - L),
            level=compiled(given, level),
            points=compiled(given, list(points)),
        )


def _listed(given: Any) -> list[Any]:
    """One expression, a list or a SymPy matrix, as a list."""
    several = np.iterable(given) or isinstance(given, sp.MatrixBase)
    return list(given) if several and not isinstance(given, str) else [given]


def _points(links: Sequence[Any] | None) -> list[Any]:
    """The coordinates of the ends of the links, in one row."""
    ends = [[_listed(end) for end in _listed(link)] for link in links or ()]
    if {(len(link), len(end)) for link in ends for end in link} not in (set(), {(2, 2)}, {(2, 3)}):
        raise arguments.refusal("links", links, "pairs of points, all (x, z) or all (x, y, z)")
    return [part for link in ends for end in link for part in end]


def _eliminated(M: Any, right: Any) -> tuple[list[tuple[Any, Any]], list[Any]]:
    """Assignments that solve M a = right, and a. M is positive definite, so needs no pivots."""
    steps, (both,) = sp.cse([M.row_join(right)], (sp.Dummy() for _ in iter(int, 1)))

    def named(value: Any) -> Any:
        if not value.is_Atom:
            steps.append((sp.Dummy(), value))
        return value if value.is_Atom else steps[-1][0]

    rows, n = [[named(entry) for entry in row] for row in both.tolist()], M.rows
    for i in range(n):
        for j in range(i + 1, n):
            ratio = named(rows[i][j] / rows[i][i])  # by symmetry, only the upper half is kept up
            rows[j][j:] = [
                named(a - ratio * b) for a, b in zip(rows[j][j:], rows[i][j:], strict=True)
            ]
    a: list[Any] = []
    for i in reversed(range(n)):
        known = sum(m * each for m, each in zip(rows[i][i + 1 : n], a, strict=True))
        a.insert(0, named((rows[i][n] - known) / rows[i][i]))
    return steps, a
