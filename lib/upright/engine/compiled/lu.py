"""Linear equations, by Gaussian elimination with partial pivoting. LAPACK's would allocate."""

from typing import Any

from upright.arguments import Array
from upright.engine.compiled.compiler import compiled


@compiled
def factor(matrix: Array, pivots: Any, size: int) -> None:
    """Replace the top left `size` by `size` of the matrix with its factors L and U."""
    for k in range(size):
        pivots[k] = k
        for i in range(k + 1, size):
            if abs(matrix[i, k]) > abs(matrix[pivots[k], k]):
                pivots[k] = i
        for j in range(size):
            matrix[k, j], matrix[pivots[k], j] = matrix[pivots[k], j], matrix[k, j]
        for i in range(k + 1, size):
            if matrix[i, k]:
                ratio = matrix[i, k] = matrix[i, k] / matrix[k, k]
                for j in range(k + 1, size):
                    matrix[i, j] -= ratio * matrix[k, j]


@compiled
def solve(factors: Array, pivots: Any, vector: Array) -> None:
    """Replace the right-hand side with the solution."""
    size = len(vector)
    for i in range(size):
        vector[i], vector[pivots[i]] = vector[pivots[i]], vector[i]
        for j in range(i):
            vector[i] -= factors[i, j] * vector[j]
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            vector[i] -= factors[i, j] * vector[j]
        vector[i] /= factors[i, i]
