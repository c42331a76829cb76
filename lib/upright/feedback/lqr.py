"""The linear quadratic regulator.

For x' = Ax + Bu, find the feedback u = −Kx that brings x to zero at the least cost

    J = ∫ (xᵀQx + uᵀRu) dt.

The gains are K = R⁻¹BᵀS, where S is the solution of the algebraic Riccati equation

    AᵀS + SA − SBR⁻¹BᵀS + Q = 0

that makes A − BK stable. For a discrete plant, x[k+1] = Ax[k] + Bu[k], the integral is a sum, and
K = (R + BᵀSB)⁻¹BᵀSA with S = Q + AᵀS(A − BK).
"""

from typing import NamedTuple

import control
import numpy as np
from numpy.typing import ArrayLike, NDArray

from upright.arguments import Array
from upright.numerics import riccati
from upright.validation.costs import input_weight, require_solution, state_weight
from upright.validation.models import state_space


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
    model = state_space(plant)
    A, B, discrete = model.A, model.B, model.isdtime(strict=True)
    Q, R = state_weight(Q, model.state_labels), input_weight(R, model.input_labels)
    require_solution(A, B, Q, model.state_labels, discrete)
    K, S = riccati.solve(A, B, Q, R, discrete)
    poles = np.sort(np.linalg.eigvals(A - B @ K).astype(complex))
    return Regulator(K, S, poles)
