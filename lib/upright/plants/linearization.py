"""The linear model x' = Ax + Bu of a plant state' = f(state, u), about any state and force.

A = ∂f/∂state and B = ∂f/∂u, if the linear model's state x is the plant's own. Otherwise it is some
x = h(state), with the Jacobian H. Then x' = H f, and A = (H ∂f/∂state + H') H⁻¹ and B = H ∂f/∂u.
Here H' is dH/dt along the motion. H⁻¹ is a right inverse, as x may be shorter than the state.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import control
import numpy as np

from upright.arguments import Array
from upright.engine.derivatives import differences, jacobian
from upright.engine.function import Function


class Linearization(control.StateSpace):  # type: ignore[misc]
    """A `StateSpace` that remembers where it came from."""

    origin: Any = None
    """The plant, if this is its model about zero. Its runs are then drawn as that plant."""
    about: Array | None = None
    """The operating point: the plant's linear state, from which this model's is measured."""

    def sample(self, *given: Any, **named: Any) -> "Linearization":
        sampled = Linearization(super().sample(*given, **named))
        sampled.about = self.about
        return sampled


@dataclass(frozen=True)
class Linearizer:
    """Gives the model at any number of points, from one recording of f and h."""

    f: Function
    h: Function | None
    h_inverse: Callable[[Array], Array] | None

    def at(self, state: Array, force: Array) -> tuple[Array, Array, Array]:
        """x', A and B. A column is NaN if the rates jump as its state or input changes."""
        rates = self.f(state, force)
        A, B = np.hsplit(jacobian(self.f, np.append(state, force)), [len(state)])
        if self.h is None:
            return rates, A, B

        dt = 1e-4 / max(1.0, np.abs(rates).max())
        before, H, after = (self._H(self.h, state + t * rates) for t in (-dt, 0, dt))
        H_rate = (after - before) / (2 * dt)
        H_inverse = self._H_inverse(self.h, state, H)
        # A column is undefined if its entry of x moves any state at which the rates jump.
        jumping_states = np.isnan(A).any(axis=0)
        jumps = (jumping_states @ np.abs(H_inverse)) > 1e-6
        A = (H @ np.nan_to_num(A) + H_rate) @ H_inverse
        return H @ rates, np.where(jumps, np.nan, A), H @ B

    # Only the rod gives h an inverse. When it is vertical, the formulas for h and its inverse are
    # 0/0, and near there the chain rule loses every digit. So they take finite differences.

    def _H(self, h: Function, state: Array) -> Array:
        if self.h_inverse:
            return differences(h, state, least=1e-6)
        return jacobian(h, state, period=2 * np.pi)

    def _H_inverse(self, h: Function, state: Array, H: Array) -> Array:
        if not self.h_inverse:
            return np.asarray(np.linalg.pinv(H))
        x = h(state)
        inverse = Function("the plant's state", self.h_inverse, len(state), x, recorded=False)
        return differences(inverse, x, least=1e-6)
