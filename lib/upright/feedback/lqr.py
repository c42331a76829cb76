"""The linear quadratic regulator.

For x' = Ax + Bu, find the feedback u = −Kx that brings x to zero at the least cost

    J = ∫ (xᵀQx + uᵀRu) dt.

For a discrete plant, x[k+1] = Ax[k] + Bu[k], the integral is a sum. SciPy solves the Riccati
equation. It can return an answer to a problem that has none, so the problem is checked before
and the answer after.
"""

import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import control
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg
from threadpoolctl import ThreadpoolController

from upright import arguments
from upright.arguments import Array
from upright.feedback.modes import unreached

ACCURACY = 1e-6
"""The largest relative error in the gains on any one state that `lqr` will return. Those under
1e-8 of the largest gain are judged as if they were that large."""

_SOLVING = threading.Lock()
_thread_pools = cache(ThreadpoolController)


class Regulator(NamedTuple):
    """The result of `lqr`."""

    K: Array
    """The gains, in u = −Kx."""
    S: Array
    """The least cost from the state x is xᵀSx."""
    poles: NDArray[np.complex128]
    """The eigenvalues of A − BK, in order of their real parts."""


def lqr(
    plant: control.StateSpace | tuple[ArrayLike, ArrayLike], Q: ArrayLike, R: ArrayLike
) -> Regulator:
    """The gains K for which u = −Kx stabilises the plant and minimises ∫ (xᵀQx + uᵀRu) dt.

    `plant` is a `StateSpace`, continuous or discrete, or a continuous pair (A, B). Each weight
    is a matrix, a vector for its diagonal, or one number for the whole diagonal. A dict or a
    pandas Series gives the diagonal by name. A problem with no such gains raises a ValueError that
    says why.

    >>> K, S, poles = lqr(([[0, 1], [0, 0]], [0, 1]), Q=[1, 1], R=1)
    >>> K.round(4)
    array([[1.    , 1.7321]])
    """
    A, B, names, discrete = _model(plant)
    inputs = getattr(plant, "input_labels", [f"u[{i}]" for i in range(B.shape[1])])
    Q = _weight("Q", Q, names, "state", definite=False)
    R = _weight("R", R, inputs, "input", definite=True)
    _require_solution(A, B, Q, names, discrete)
    # Where an input drives several states almost alike, the problem is better posed along B.
    for basis in np.eye(len(A)), np.linalg.qr(B, "complete").Q:
        # Warnings say too little. The answer is judged instead.
        with suppress(linalg.LinAlgError, ValueError), warnings.catch_warnings(action="ignore"):
            K, S, error = _solve(A, B, Q, R, discrete, basis)
            closed = A - B @ K
            error = max(error, _misfit(closed, S, Q, K.T @ R @ K, discrete))
            poles = np.sort(np.linalg.eigvals(closed).astype(complex))
            # A pole within round-off of the edge also blinds Newton's method to its own error.
            round_off = 1e-14 * np.abs(closed).max()
            if error <= ACCURACY and (_growth(poles, discrete) < -round_off).all():
                return Regulator(K, S, poles)
    raise ValueError(
        f"the gains cannot be found to a relative error of {ACCURACY:g}: the problem is too "
        "ill-conditioned. Bring the weights in Q and R closer together, or rescale the states"
    )


def _solve(
    A: Array, B: Array, Q: Array, R: Array, discrete: bool, T: Array
) -> tuple[Array, Array, float]:
    """K and S, polished by Newton's method, whose last step measures the error that is left.

    The work is done in the orthonormal basis T.
    """
    A, B, Q = T.T @ A @ T, T.T @ B, T.T @ Q @ T

    def gains(S: Array) -> Array:
        left, right = (R + B.T @ S @ B, B.T @ S @ A) if discrete else (R, B.T @ S)
        return np.asarray(np.linalg.solve(left, right), dtype=float)

    riccati = linalg.solve_discrete_are if discrete else linalg.solve_continuous_are
    # Even a tiny problem would wake BLAS's threads, which then spin for 0.1 s on the cores that
    # the browser needs to draw the answer. The limit is the whole process's, hence the lock.
    with _SOLVING, _thread_pools().limit(limits=1):
        S = np.asarray(riccati(A, B, Q, R), dtype=float)
    K, error = gains(S), np.inf
    for _ in range(30):
        closed, cost = A - B @ K, Q + K.T @ R @ K
        if discrete:
            step = linalg.solve_discrete_lyapunov(closed.T, closed.T @ S @ closed - S + cost)
        else:
            step = linalg.solve_continuous_lyapunov(closed.T, -closed.T @ S - S @ closed - cost)
        S = S + (step + step.T) / 2
        K, before = gains(S), K
        # State by state, so that a large gain does not hide the error in a small one.
        size = np.abs(K @ T.T).max(axis=0) + 1e-8 * np.abs(K).max() + 1e-300
        error = float((np.abs((K - before) @ T.T) / size).max())
        if error < 1e-12:
            break
    return K @ T.T, T @ S @ T.T, error


def _misfit(closed: Array, S: Array, Q: Array, effort: Array, discrete: bool) -> float:
    """How badly the Riccati equation's diagonal fails, beside the size of its own terms.

    Newton's method cannot feel a weight that is tiny beside the others, and this can.
    """

    def diagonal(F: Array, S: Array, sign: int) -> Array:
        change = F.T @ S @ F + sign * S if discrete else 2 * F.T @ S
        return np.asarray((change + Q + effort).diagonal()[Q.diagonal() > 0])

    return float(np.abs(diagonal(closed, S, -1) / diagonal(abs(closed), abs(S), 1)).max(initial=0))


def _growth(poles: NDArray[np.complex128], discrete: bool) -> Array:
    """Negative for a motion that dies away, positive for one that grows."""
    return np.abs(poles) - 1 if discrete else poles.real


def _require_solution(A: Array, B: Array, Q: Array, names: Sequence[str], discrete: bool) -> None:
    def states(shape: Array) -> str:
        return ", ".join(n for n, part in zip(names, shape, strict=True) if part > shape.max() / 20)

    edge = 1e-9 * np.abs(np.linalg.eigvals(A)).max() + 1e-12 * np.abs(A).max()
    poles, shapes = unreached(A, B)
    if (stuck := _growth(poles, discrete) >= -edge).any():
        raise ValueError(
            "the plant is not stabilisable: no input can move one of its motions (a combination "
            f"of {states(shapes[stuck].max(axis=0))}), and that motion does not die away by itself"
        )
    poles, shapes = unreached(A.T, Q)
    if (unseen := np.abs(_growth(poles, discrete)) <= edge).any():
        raise ValueError(
            f"Q puts no cost on a motion of {states(shapes[unseen].max(axis=0))} that does not die "
            "away by itself, so that position would drift uncorrected. Give it a positive weight"
        )


def _model(plant: object) -> tuple[Array, Array, list[str], bool]:
    """A, B, the names of the states, and whether time is discrete."""
    if isinstance(plant, control.StateSpace):
        A, B, _, _ = _model((plant.A, plant.B))
        return A, B, plant.state_labels, plant.isdtime(strict=True)
    if not (isinstance(plant, tuple | list) and len(plant) == 2):
        accepted = "a linear model, such as rod.linearize(), or a pair (A, B)"
        raise arguments.refusal("plant", plant, accepted)
    A, B = np.atleast_2d(arguments.array("A", plant[0])), arguments.array("B", plant[1])
    if A.shape != (len(A), len(A)):
        raise ValueError(f"A must be square, but has shape {A.shape}")
    B = B.reshape(-1, 1) if B.ndim < 2 else B
    if B.ndim != 2 or len(B) != len(A) or not B.size:
        raise ValueError(f"B must have {len(A)} rows, one for each state, but has shape {B.shape}")
    return A, B, [f"x[{i}]" for i in range(len(A))], False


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
