"""How a PID is connected to a plant: which lean each input moves, and which way to push.

Both are read from the plant's linear model at rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upright import arguments
from upright.arguments import Array
from upright.plants.plant import Plant, initial_state, linearizer
from upright.validation.states import is_angle

LEANS = ("theta", "alpha", "beta")


class Wiring(NamedTuple):
    """Each has an entry for each of the plant's inputs."""

    lean_index: NDArray[np.int_]
    """The place of its lean in x."""
    rate_index: NDArray[np.int_]
    """The place of that lean's rate."""
    signs: NDArray[np.int_]
    """The sign of the push that opposes a positive lean, or 0 if the input moves none."""


def find_wiring(plant: Plant, lean: str | Sequence[str] | None, *, needs_rate: bool) -> Wiring:
    names, rest = plant.linear_names, initial_state(plant, None)
    choices = _candidates(names, lean, len(plant.input_names))
    # An input may have a dead band, so B is found under a push as well as under none.
    model, no_force = linearizer(plant, rest), np.zeros(len(plant.input_names))
    _, A, B = map(np.nan_to_num, model.at(rest, no_force))
    _, _, B_pushed = map(np.nan_to_num, model.at(rest, no_force + 1))

    wires = []
    for j, (name, leans) in enumerate(zip(plant.input_names, choices, strict=True)):
        b = B[:, j] if _first_effects(A, B[:, j], leans).any() else B_pushed[:, j]
        effects = _first_effects(A, b, leans)
        chosen = leans[np.abs(effects).argmax()]
        if lean is None and effects.any():
            chosen = _falling_angle(plant, name, A, b, default=chosen)
        # Its rate is the state k for which its row of A says lean' = x[k].
        rates = np.flatnonzero(np.isclose(A[chosen], np.eye(len(A))).all(axis=1))
        if needs_rate and not rates.size:
            accepted = f"given, since the rate of {names[chosen]} is not one of the plant's states"
            raise arguments.refusal("filter_time", None, accepted)
        if isinstance(lean, list | tuple) and len(lean) > 1 and not effects.any():
            raise ValueError(f"{name} does not move {names[chosen]}, which is its lean in the list")
        sign = _opposing_sign(A, b, chosen) if effects.any() else 0
        wires.append([chosen, rates[0] if rates.size else 0, sign])
    wiring = Wiring(*np.array(wires, dtype=int).T)
    if not wiring.signs.any():
        raise ValueError(
            f"no input moves {' or '.join(names[i] for i in choices[0])}, so PID cannot"
        )
    return wiring


def _candidates(
    names: Sequence[str], lean: str | Sequence[str] | None, inputs: int
) -> list[list[int]]:
    """For each input, the places of the states that may be its lean."""
    if lean is not None:
        given = list(lean) if isinstance(lean, list | tuple) else [lean]
        if len(given) not in (1, inputs):
            raise arguments.refusal("lean", lean, f"one name, or one for each of {inputs} inputs")
        return [arguments.places("lean", [each], names) for each in given] * (inputs // len(given))
    leans = [i for i, name in enumerate(names) if arguments.spelled(name) in LEANS]
    if not leans:
        accepted = "a list with θ, α or β followed by its rate, unless PID is given a lean="
        raise arguments.refusal("the plant's states", names, accepted)
    return [leans] * inputs


def _first_effects(A: Array, b: Array, places: list[int]) -> Array:
    """The lowest derivative of these states that an input reaches, for a unit of that input.

    It is their part of the first of b, Ab, A²b, ... in which that part is not zero.
    """
    for _ in range(len(A)):
        moved = np.abs(b[places]) > 1e-7 * np.abs(b).max()
        if moved.any():
            return np.asarray(b[places] * moved)
        b = A @ b
    return np.zeros(len(places))


def _opposing_sign(A: Array, b: Array, lean: int) -> float:
    """Against the input's first effect or, if the plant is stable, against its lasting effect."""
    if np.linalg.eigvals(A).real.max() < -1e-9:
        steady_state = -np.linalg.solve(A, b)
        if abs(steady_state[lean]) > 1e-9 * abs(steady_state).max():
            return -float(np.sign(steady_state[lean]))
    return -float(np.sign(_first_effects(A, b, [lean])[0]))


def _falling_angle(plant: Plant, name: str, A: Array, b: Array, default: int) -> int:
    """If an input moves several angles, the one on which the plant's `uprightness` depends."""
    names = plant.linear_names
    angles = [i for i, each in enumerate(names) if is_angle(each)]
    moved = np.compress(_first_effects(A, b, angles) != 0, angles).tolist()
    if len(moved) < 2:
        return default
    if plant.has_uprightness and set(names) <= set(plant.state_names):
        upright = plant.uprightness(plant.state())
        tipped = {i: plant.uprightness(initial_state(plant, {names[i]: 0.3})) for i in moved}
        falling = [i for i in moved if tipped[i] != upright]
        if len(falling) == 1:
            return int(falling[0])
    raise ValueError(
        f"{name} moves {' and '.join(names[i] for i in moved)}, and PID cannot tell which is "
        f'the lean. Say which is meant, as in lean="{names[moved[-1]]}"'
    )
