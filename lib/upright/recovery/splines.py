"""A curve in space as a B-spline, and the banded algebra that fitting one needs.

The unknowns are the spline's coefficients: x, y and z for the first, then for the second, and so
on. Each instant depends on eight neighbouring coefficients, so the work is linear in the length.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import BSpline
from scipy.sparse import csr_array

from upright.arguments import Array

DEGREE = 7
WIDTH = DEGREE + 1

BATCH = 1000
"""Rows that are worked on together, few enough to stay in the processor's cache."""


@dataclass(frozen=True)
class Jacobian:
    """How a vector in each row depends on a few neighbouring coefficients."""

    blocks: Array
    """By row, coefficient, entry of the vector and axis of the coefficient."""
    first: NDArray[np.int_]
    """The index of each row's first coefficient. It never decreases from row to row."""

    def with_stencil(self, stencil: Array) -> "Jacobian":
        """The Jacobian of `apply_stencil(stencil, vectors)`."""
        count, width = len(self.first) - len(stencil) + 1, self.blocks.shape[1]
        shifts = [self.first[j : j + count] - self.first[:count] for j in range(len(stencil))]
        blocks = np.zeros((count, width + shifts[-1].max(), *self.blocks.shape[2:]))
        for j, shift in enumerate(shifts):
            for by in np.unique(shift):
                rows = np.flatnonzero(shift == by)
                blocks[rows, by : by + width] += stencil[j] * self.blocks[rows + j]
        return Jacobian(blocks, self.first[:count])

    def add_to(self, gradient: Array, band: Array, residuals: Array) -> None:
        """Add Jᵀr to the gradient, and JᵀJ to the band, which is stored as LAPACK's lower one."""
        size = 3 * self.blocks.shape[1]
        for begin in range(0, len(self.first), BATCH):
            part = slice(begin, begin + BATCH)
            # Rows with the same coefficients are stacked, and make one small dense product.
            stack, left = self.first[part] - self.first[begin], 3 * self.first[begin]
            place = np.arange(len(stack)) - np.searchsorted(stack, stack)
            rows = np.zeros((stack[-1] + 1, place.max() + 1, residuals.shape[1], size + 1))
            derivatives = rows[..., :size].reshape(*rows.shape[:3], -1, 3)  # a view
            derivatives[stack, place] = self.blocks[part].swapaxes(1, 2)
            rows[stack, place, :, size] = residuals[part]
            rows = rows.reshape(len(rows), -1, size + 1)
            products = rows.mT @ rows.copy()  # the copy avoids NumPy's slower path for AᵀA
            for j in range(size):
                columns = slice(left + j, left + j + 3 * len(rows), 3)
                # The last stack may reach past the last coefficient, with zeros.
                sums = products[: len(gradient[columns]), j, j:].T
                band[: size - j, columns] += sums[:-1]
                gradient[columns] += sums[-1]

    def covariance(self, inverse: Array) -> Array:
        """The covariance of each row's vector, given the band of the coefficients' covariance."""
        G = _as_matrices(self.blocks)
        i, j = np.indices((G.shape[2], G.shape[2]))
        result = np.empty((*G.shape[:2], G.shape[1]))
        for begin in range(0, len(G), BATCH):
            part = slice(begin, begin + BATCH)
            starts, stack = np.unique(self.first[part], return_inverse=True)
            local = inverse[abs(i - j), 3 * starts[:, None, None] + np.minimum(i, j)]
            result[part] = G[part] @ local[stack] @ G[part].mT
        return result


def _as_matrices(blocks: Array) -> Array:
    """The blocks as matrices, indexed by row, entry of the vector and unknown."""
    return blocks.transpose(0, 2, 1, 3).reshape(len(blocks), blocks.shape[2], -1)


def apply_stencil(stencil: Array, rows: Array) -> Array:
    """The stencil's weighted sum of each run of neighbouring rows."""
    return np.asarray(np.lib.stride_tricks.sliding_window_view(rows, len(stencil), 0) @ stencil)


class Basis:
    """The B-splines on `pieces` intervals of length `spacing`, at the given times."""

    def __init__(self, time: Array, spacing: float, pieces: int) -> None:
        self.size = pieces + DEGREE
        self.first = np.minimum((time / spacing + 1e-6).astype(int), pieces - 1)
        # Every piece is alike, so even frames have only a few different places within one.
        places, which = np.unique(time / spacing - self.first, return_inverse=True)
        element, along = BSpline.basis_element(np.arange(WIDTH + 1)), np.arange(DEGREE, -1, -1)
        self.values = [element(places[:, None] + along, k)[which] / spacing**k for k in range(5)]
        layout = (self.first[:, None] + np.arange(WIDTH)).ravel(), WIDTH * np.arange(len(time) + 1)
        self.matrices = [csr_array((v.ravel(), *layout), (len(v), self.size)) for v in self.values]

    def curve(self, coefficients: Array, derivative: int) -> Array:
        return np.asarray(self.matrices[derivative] @ coefficients)

    def jacobian(self, partials: dict[int, Array]) -> Jacobian:
        """The Jacobian of a vector at each time against the coefficients, by the chain rule.

        `partials[k]` is the vector's derivative with respect to the curve's k-th derivative. It is
        indexed first by time, and last by the axis of the curve.
        """
        values = np.stack([self.values[k] for k in partials], axis=2)
        stacked = np.stack(np.broadcast_arrays(*partials.values()), axis=1)
        blocks = values @ stacked.reshape(len(values), len(partials), -1)
        return Jacobian(blocks.reshape(len(values), WIDTH, -1, 3), self.first)


def inverse_band(factor: Array) -> Array:
    """The band of a matrix's inverse, from its lower Cholesky factor, by Takahashi's recurrence."""
    width, size = factor.shape
    result, known = np.zeros_like(factor), np.zeros((width, width))
    for i in reversed(range(size)):
        column = factor[1:, i] / factor[0, i]
        known[1:, 1:] = known[:-1, :-1]
        known[0, 1:] = known[1:, 0] = -known[1:, 1:] @ column
        known[0, 0] = factor[0, i] ** -2 - known[0, 1:] @ column
        result[:, i] = known[0]
    return result
