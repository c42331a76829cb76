"""What the simulator needs to know about the thing being controlled."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from types import MappingProxyType
from typing import Any, TypeAlias

import control
import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.derivatives import jacobian
from upright.engine.function import Function, nearby
from upright.engine.tape import Tape
from upright.pictures.picture import Motion, Picture

Numbers: TypeAlias = Sequence[Any] | Array
"""One number for each state or input."""


class Linearization(control.StateSpace):  # type: ignore[misc]
    """A `StateSpace` that remembers where it came from."""

    origin: "Plant | None" = None
    """The plant, if this is its model about zero. Its runs are then drawn as that plant."""
    about: Array | None = None
    """The plant's linear state, from which this one's is measured."""

    def sample(self, *given: Any, **named: Any) -> "Linearization":
        sampled = Linearization(super().sample(*given, **named))
        sampled.about = self.about
        return sampled


class Plant(ABC):
    """A system of the form state' = rates(state, force).

    A plant of your own needs the two lists of names and `rates`. The rest have defaults. Its
    methods are given one state and one force, as arrays, and may use `math` and `if`. Those that
    keep to arithmetic and NumPy, with `np.where` for `if`, are recorded and run ten times as fast.

    >>> import upright as up
    >>> class Puck(up.Plant):
    ...     state_names, input_names = ("x", "x'"), ("f",)
    ...     def rates(self, state, force):
    ...         return state[1], force[0]
    >>> run = up.simulate(Puck(), lambda t, x: 2.0, {"x": 1.0}, duration=3.0)
    >>> print(run["x"][-1].round(6), Puck().linearize().B.T)
    10.0 [[0. 1.]]
    """

    force_unit = "N"

    approximate = False
    """Whether it is another plant's linear model, which figures draw dashed."""

    input_bounds: Mapping[str, tuple[float | None, float | None]] = MappingProxyType({})
    """(low, high) for some of the inputs. The simulator holds the control within them."""

    disturbance_caveat = ""
    """If the inputs are not forces, so that a kick or a wind is refused: what to do instead."""

    @property
    @abstractmethod
    def state_names(self) -> tuple[str, ...]:
        """The entries of the state, in order."""

    @property
    @abstractmethod
    def input_names(self) -> tuple[str, ...]:
        """The entries of the force, in order."""

    @abstractmethod
    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        """The time derivative of the state."""

    def acting_force(self, state: Numbers, force: Numbers) -> Numbers:
        """What a run records of the control, where `rates` has limits that vary with the state."""
        return force

    @property
    def linear_names(self) -> tuple[str, ...]:
        """The entries of the linear model's state, in order."""
        return self.state_names

    def linear_state(self, state: Numbers) -> Numbers:
        """The same state in the linear model's coordinates, which is what a controller sees."""
        return state

    def state(self, **named: float) -> Array:
        """A state, by name, with the rest zero. Write x_dot for x'."""
        return self._placed(np.zeros(len(self.state_names)), named)

    def _placed(self, state: Array, named: Mapping[str, Any]) -> Array:
        """`state`, with the named entries changed."""
        return placed(state, named, self.state_names)

    def checked(self, start: object) -> Array:
        """`start` as a state of this plant, or a ValueError that says why it is not one."""
        return arguments.vector("start", start, self.state_names)

    def linearize(
        self, state: object = None, force: object = None, *, moving: bool = False
    ) -> Linearization:
        """The model for small departures from a state and a force: by default at rest, with none.

        Its outputs are the states that are not rates. If the plant would not stay at that state
        there is a warning, unless you say that it is meant to be `moving`, as along a plan.
        """
        point = starting(self, state)
        push = arguments.vector("force", {} if force is None else force, self.input_names)
        rates, A, B = Linearizer(self, point).at(point, push)
        names = list(self.linear_names)
        if (jumps := np.isnan(np.hstack([A, B])).any(axis=0)).any():
            raise ValueError(
                f"the plant has no linear model here: its rates jump as "
                f"{[*names, *self.input_names][jumps.argmax()]} changes. For dry friction, write "
                "tanh(v / 0.01) in place of sign(v)"
            )
        drift = np.abs(rates) / (1e-5 * np.abs(np.hstack([A, B])).max(axis=1) + 1e-12)
        if drift.max() > 1 and not moving:
            i = int(np.where(drift > 1, np.abs(rates), 0).argmax())
            arguments.caution(
                f"this state and force are not an equilibrium: {names[i]} changes at "
                f"{rates[i]:.4g} per second, which the linear model leaves out. Give the force "
                "that holds it, or say moving=True"
            )
        return self._model(A, B, np.ravel(self.linear_state(point)), push)

    def _model(self, A: Array, B: Array, x: Array, force: Array) -> Linearization:
        names = list(self.linear_names)
        seen = [i for i, name in enumerate(names) if not name.endswith("'")] or [0]
        model = Linearization(
            A + 0.0, B + 0.0, np.eye(len(A))[seen], 0,
            states=names, inputs=list(self.input_names), outputs=[names[i] for i in seen],
        )  # fmt: skip
        model.about = x
        model.origin = None if np.abs([*x, *force]).max() > 1e-12 else self
        return model

    def _to_linear(self, view: Function, state: Array) -> Array:
        """The Jacobian of `linear_state`, which `view` is."""
        return jacobian(view, state, period=2 * np.pi)

    def _from_linear(self, state: Array, H: Array) -> Array:
        """The Jacobian of the state by the linear state, given that of the reverse."""
        return np.asarray(np.linalg.pinv(H))

    def _with_parameters(self, values: Mapping[str, Any]) -> "Plant":
        """A copy with these attributes changed, unchecked, since they may be tracers."""
        changed = copy(self)
        for name, value in values.items():
            object.__setattr__(changed, name, value)
        return changed

    def _wrapping(self, state: Array) -> list[int]:
        """The places in the linear state of angles from which whole turns are taken off."""
        if type(self).linear_state is Plant.linear_state:
            return []
        rest, names = nearby(state, 0.1), self.linear_names
        view = view_of(self, state)
        turns = {name: 2 * np.pi * np.equal(self.state_names, name) for name in self.state_names}
        return [
            i
            for i, name in enumerate(names)
            if name in turns and np.allclose(view(rest + turns[name]), view(rest))
        ]

    def uprightness(self, state: Numbers) -> Any:
        """The cosine of the tilt: the plant falls when this comes down to zero."""
        return 1.0

    @property
    def has_uprightness(self) -> bool:
        """Whether it has an `uprightness`, without which it can never be said to fall."""
        return type(self).uprightness is not Plant.uprightness

    def end_conditions(self, state: Numbers) -> dict[str, Any]:
        """Where the model stops holding, by name. A run ends when one comes down to zero."""
        return {}

    def normal_force(self, state: Numbers, force: Numbers) -> Any:
        """The ground's upward push, N: the plant lifts off when this comes down to zero."""
        return np.inf

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        """Quantities that a run offers by name, besides the states and inputs."""
        return {}

    def outcome(self, state: Array, time: float, fell: bool) -> str:
        """How a run ended, given its fall or else its last row. Empty for the usual summary."""
        return ""

    def picture_of(self, run: Motion) -> Picture | None:
        """What `animate` draws for a run. Without one, it plots each state and each input."""
        return None


def wrapped(angle: Any) -> Any:
    """The same direction, within half a turn of zero."""
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))


def is_angle(name: str) -> bool:
    """Whether a state's name is one that is customary for an angle."""
    customary = r"(var)?(alpha|beta|gamma|theta|phi|psi|angle|tilt|lean)_?\d*"
    return bool(re.fullmatch(customary, arguments.spelled(name)))


def placed(state: Array, named: Mapping[str, Any], names: Sequence[str]) -> Array:
    """`state`, whose entries have these `names`, with the named ones changed."""
    where = arguments.places("the name of a state", named, names)
    for i, value in zip(where, named.values(), strict=True):
        state[i] = (arguments.angle if is_angle(names[i]) else arguments.number)(names[i], value)
    return state


def starting(plant: Plant, start: object) -> Array:
    """A start as a state: None for rest, a state, or some of its entries by name."""
    if start is None or isinstance(start, Mapping):
        named = {arguments.name_of(key): value for key, value in (start or {}).items()}
        if all(arguments.place(key, plant.state_names) is not None for key in named):
            return plant.checked(plant._placed(np.array(plant.state(), dtype=float), named))
        return plant.checked(plant.state(**named))
    state = plant.checked(start)
    warn_of_degrees(plant.state_names, state)
    return state


def warn_of_degrees(names: Sequence[str], values: Array) -> None:
    for name, value in zip(names, values, strict=True):
        if is_angle(name):
            arguments.angle(name, value)


def rates_of(plant: Plant, state: Array) -> Function:
    """The plant's `rates`, for states like this one."""
    force = np.zeros(len(plant.input_names))
    return Function("the plant's rates", plant.rates, len(state), state, force)


def view_of(plant: Plant, state: Array) -> Function:
    """The plant's `linear_state`, for states like this one."""
    return Function("the plant's linear_state", plant.linear_state, len(plant.linear_names), state)


def tape_of(plant: Plant, method: str, parameters: Mapping[str, float]) -> Tape:
    """`rates`, or another method of a state and a force, as data.

    Its inputs are the state, the force and these parameters: attributes, or a `Mechanism`'s. If it
    cannot be recorded, `Unrecordable` is raised from the line that stopped it.
    """

    def varied(state: Array, force: Array, values: Array) -> Any:
        changed = plant._with_parameters(dict(zip(parameters, values, strict=True)))
        numbers = getattr(changed, method)(state, force)
        return list(numbers.values()) if isinstance(numbers, Mapping) else numbers

    example = starting(plant, None), np.zeros(len(plant.input_names)), [*parameters.values()]
    count = len(varied(*map(np.array, example)))
    return Function(f"the plant's {method}", varied, count, *example, recorded=False).record()


class Linearizer:
    """A plant's linear model at any state and force. The plant is recorded only once."""

    def __init__(self, plant: Plant, example: Array) -> None:
        self.plant, self.rates = plant, rates_of(plant, example)
        has_view = type(plant).linear_state is not Plant.linear_state
        self.view = view_of(plant, example) if has_view else None

    def at(self, state: Array, force: Array) -> tuple[Array, Array, Array]:
        """The rates of the linear state, and their Jacobians A and B. NaN marks a jump."""
        now = self.rates(state, force)
        A, B = np.hsplit(jacobian(self.rates, np.append(state, force)), [len(state)])
        if self.view is None:
            return now, A, B

        # The linear state changes at H(state) × rates, and H itself changes as the plant moves.
        moment = 1e-4 / max(1.0, np.abs(now).max())
        before, H, after = (
            self.plant._to_linear(self.view, state + time * now) for time in (-moment, 0, moment)
        )
        turning = (after - before) / (2 * moment)
        inverse, jumps = self.plant._from_linear(state, H), np.isnan(A).any(axis=0)
        A = (H @ np.nan_to_num(A) + turning) @ inverse
        return H @ now, np.where(jumps @ np.abs(inverse) > 1e-6, np.nan, A), H @ B
