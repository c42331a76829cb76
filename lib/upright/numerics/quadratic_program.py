"""A sparse quadratic program, solved by Clarabel."""

from dataclasses import dataclass
from typing import Any

import clarabel
import numpy as np

from upright.arguments import Array


class NoSolution(Exception):
    """Its text is the solver's status."""


@dataclass(frozen=True)
class QuadraticProgram:
    """Minimise ½ zᵀPz + qᵀz, where Gz = h in the first rows of G, and Gz ≤ h in the rest.

    P and G are sparse, in columns, and P is its upper triangle.
    """

    P: Any
    q: Array
    G: Any
    equalities: int
    """How many rows of G are equations."""

    def solve(self, h: Array) -> Array:
        """The best z. It should be of order 1."""
        # A distant bound would swamp the solver's tolerances, so its row is scaled down.
        row_scale = np.maximum(1, h)
        row_scale[: self.equalities] = 1
        G = self.G.copy()
        G.data /= row_scale[G.indices]
        inequalities = len(h) - self.equalities
        cones = [clarabel.ZeroConeT(self.equalities), clarabel.NonnegativeConeT(inequalities)]
        settings = clarabel.DefaultSettings()
        settings.verbose = False
        settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
        found = clarabel.DefaultSolver(self.P, self.q, G, h / row_scale, cones, settings).solve()
        if str(found.status) not in ("Solved", "AlmostSolved"):
            raise NoSolution(found.status)
        return np.array(found.x)
