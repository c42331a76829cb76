"""The algebraic Riccati equation, solved by SciPy and then refined by Newton's method.

SciPy can return a poor answer to an ill-conditioned problem without saying so. Newton's last step
measures the error that is left, and an answer that is not accurate is refused.
"""

import threading
import warnings
from contextlib import suppress
from functools import cache

import numpy as np
from scipy import linalg
from threadpoolctl import ThreadpoolController

from upright.arguments import Array
from upright.numerics.modes import growth

ACCURACY = 1e-6
"""The largest relative error allowed in the gains on any one state. Gains under 1e-8 of the
largest are judged as if they were that large."""

NEWTON_STEPS = 30

_SOLVING = threading.Lock()
_thread_pools = cache(ThreadpoolController)


def solve(A: Array, B: Array, Q: Array, R: Array, discrete: bool) -> tuple[Array, Array]:
    """The gains K and the stabilising solution S."""
    # Where an input drives several states almost alike, the problem is better posed along B.
    for basis in np.eye(len(A)), np.linalg.qr(B, "complete").Q:
        # SciPy's warnings say too little. The answer is judged instead.
        with suppress(linalg.LinAlgError, ValueError), warnings.catch_warnings(action="ignore"):
            K, S, error = _solve_in_basis(A, B, Q, R, discrete, basis)
            closed_loop = A - B @ K
            error = max(error, _residual(closed_loop, S, Q, K.T @ R @ K, discrete))
            # With a pole within round-off of instability, Newton's step understates the error.
            round_off = 1e-14 * np.abs(closed_loop).max()
            stable = (growth(np.linalg.eigvals(closed_loop), discrete) < -round_off).all()
            if error <= ACCURACY and stable:
                return K, S
    raise ValueError(
        f"the gains cannot be found to a relative error of {ACCURACY:g}: the problem is too "
        "ill-conditioned. Bring the weights in Q and R closer together, or rescale the states"
    )


def _solve_in_basis(
    A: Array, B: Array, Q: Array, R: Array, discrete: bool, T: Array
) -> tuple[Array, Array, float]:
    """K, S and the relative error in K. The work is done in the orthonormal basis T."""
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
    for _ in range(NEWTON_STEPS):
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


def _residual(closed: Array, S: Array, Q: Array, effort: Array, discrete: bool) -> float:
    """The residual on the Riccati equation's diagonal, relative to the size of its terms.

    It shows an error that Newton's step misses, where one weight is tiny beside the others.
    """

    def diagonal(F: Array, S: Array, sign: int) -> Array:
        change = F.T @ S @ F + sign * S if discrete else 2 * F.T @ S
        return np.asarray((change + Q + effort).diagonal()[Q.diagonal() > 0])

    return float(np.abs(diagonal(closed, S, -1) / diagonal(abs(closed), abs(S), 1)).max(initial=0))
