"""What controllers that carry a model of the plant have in common."""

from copy import copy
from typing import Any

import control
import numpy as np

from upright import arguments
from upright.feedback.controller import Controller, Target, require_order, require_period
from upright.plants.linear import Linear
from upright.plants.plant import Plant, rates_of


class ModelBased(Controller):
    """Applies the gains K to a state that it works out with the help of a linear model.

    The model knows how the state moves, but not how the target does. So the target is put back
    into x for the model's sake, and taken off again for the gains.
    """

    _model: Any = None
    _target: Target | None = None
    _origin: Any = 0.0

    def __init__(self, model: control.StateSpace, K: object) -> None:
        if not isinstance(model, control.StateSpace):
            raise arguments.refusal("model", model, "a linear model, such as rod.linearize()")
        self._model = model
        self.A, self.B, self.C = (np.array(matrix) for matrix in (model.A, model.B, model.C))
        self.K = arguments.matrix("K", K, model.input_labels, model.state_labels)

    def _aim(self, t: float) -> Any:
        """The target, in the model's coordinates."""
        return self._target(t) - self._origin if self._target else 0.0

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        self.require_fit(plant)
        if self._model is not None:
            require_period(self._model, sample_time)
            require_order(self._model.state_labels, plant.linear_names)
        super().in_loop(plant, sample_time, target)
        if self._model is None:
            return self
        wired = copy(self)
        wired._target, first = target, target(0.0)
        if isinstance(plant, Linear):  # whose state is a departure already
            return wired
        if (about := getattr(self._model, "about", None)) is not None:
            wired._origin = about
        elif plant.linear_names == plant.state_names:
            # If the plant can rest at the target and the model cannot, it was made about there.
            drift = self.A @ first - self._model.isdtime(strict=True) * first
            rates = rates_of(plant, first)(first, np.zeros(self.B.shape[1]))
            wired._origin = first * (np.abs(rates).max() < 1e-3 * np.abs(drift).max())
        return wired

    def require_fit(self, plant: Plant) -> None:
        if (sizes := (len(plant.linear_names), len(plant.input_names))) != self.B.shape:
            raise ValueError(
                f"the controller's model has (states, inputs) = {self.B.shape}, "
                f"but the plant has {sizes}"
            )
