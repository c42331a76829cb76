"""The weights of a quadratic cost, and whether any regulator can minimise it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.numerics.modes import growth, uncontrollable_modes


def state_weight(Q: Any, states: Sequence[str]) -> Array:
    """Q as a positive semidefinite matrix."""
    return _weight("Q", Q, states, "state", definite=False)


def input_weight(R: Any, inputs: Sequence[str]) -> Array:
    """R as a positive definite matrix."""
    return _weight("R", R, inputs, "input", definite=True)


def _weight(name: str, value: Any, names: Sequence[str], each: str, *, definite: bool) -> Array:
    given, size = arguments.array(name, value, names, names), len(names)
    if given.shape not in [(), (size,), (size, size)]:
        raise ValueError(
            f"{name} must be a {size}×{size} matrix, a weight for each {each}, or one number, "
            f"but has shape {given.shape}"
        )
    W = given if given.ndim == 2 else given * np.eye(size)
    # Scaled to a unit diagonal, so that a small weight is not lost beside a large one.
    scale = np.sqrt(np.abs(W.diagonal()) + 1e-16 * np.abs(W).max() + 1e-300)
    unit = W / scale / scale[:, None]
    if np.abs(unit - unit.T).max() > 1e-8:
        raise arguments.refusal(name, value, "symmetric")
    least = np.linalg.eigvalsh(unit)[0]
    if definite and least <= 1e-14:
        raise arguments.refusal(name, value, "positive definite, so that every force has a cost")
    if least < -1e-10:
        raise arguments.refusal(name, value, "positive semidefinite, so that no cost is negative")
    return (W + W.T) / 2


def weights_by_time(
    Q: Any, R: Any, times: int, states: Sequence[str], inputs: Sequence[str]
) -> tuple[Array, Array]:
    """The diagonals of Q and R, with a row for each time."""
    q, r = arguments.rows("Q", Q, times, states), arguments.rows("R", R, times, inputs)
    if (q < 0).any():
        raise arguments.refusal("Q", Q, "zero or more in every entry")
    if (r <= 0).any():
        raise arguments.refusal("R", R, "above zero in every entry")
    return q, r


def require_solution(A: Array, B: Array, Q: Array, names: Sequence[str], discrete: bool) -> None:
    """Refuse a plant that is not stabilisable, and a cost that lets a marginal mode drift."""

    def states(shape: Array) -> str:
        return ", ".join(n for n, part in zip(names, shape, strict=True) if part > shape.max() / 20)

    edge = 1e-9 * np.abs(np.linalg.eigvals(A)).max() + 1e-12 * np.abs(A).max()
    poles, shapes = uncontrollable_modes(A, B)
    if (stuck := growth(poles, discrete) >= -edge).any():
        raise ValueError(
            "the plant is not stabilisable: no input can move one of its motions (a combination "
            f"of {states(shapes[stuck].max(axis=0))}), and that motion does not die away by itself"
        )
    poles, shapes = uncontrollable_modes(A.T, Q)
    if (unseen := np.abs(growth(poles, discrete)) <= edge).any():
        raise ValueError(
            f"Q puts no cost on a motion of {states(shapes[unseen].max(axis=0))} that does not die "
            "away by itself, so that position would drift uncorrected. Give it a positive weight"
        )
