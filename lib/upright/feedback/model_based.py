"""What controllers that carry a model of the plant have in common."""

from copy import copy
from typing import Any

import control
import numpy as np

from upright import arguments
from upright.feedback.controller import Controller, Target
from upright.plants.plant import Plant, recorded_rates
from upright.plants.systems import LinearSystem
from upright.validation.models import require_order, require_period, require_size


class ModelBased(Controller):
    """Applies the gains K to a state that it works out with the help of a linear model.

    A controller is given x = state − target. The model's state is state − operating point, which
    is x + r, where r = target − operating point is `_model_target(t)`.
    """

    _target: Target | None = None
    _operating_point: Any = 0.0

    def __init__(self, model: control.StateSpace, K: object) -> None:
        if not isinstance(model, control.StateSpace):
            raise arguments.refusal("model", model, "a linear model, such as rod.linearize()")
        self._model = model
        self.A, self.B, self.C = (np.array(matrix) for matrix in (model.A, model.B, model.C))
        self.K = arguments.matrix("K", K, model.input_labels, model.state_labels)

    def _model_target(self, t: float) -> Any:
        """The target, as measured from the operating point."""
        return self._target(t) - self._operating_point if self._target else 0.0

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        self.require_fit(plant)
        require_period(self._model, sample_time)
        require_order(self._model.state_labels, plant.linear_names)
        super().in_loop(plant, sample_time, target)
        wired = copy(self)
        wired._target, wired._operating_point = target, self._find_operating_point(plant, target)
        return wired

    def _find_operating_point(self, plant: Plant, target: Target) -> Any:
        if isinstance(plant, LinearSystem):  # its state is measured from there already
            return 0.0
        if (about := getattr(self._model, "about", None)) is not None:
            return about
        if plant.linear_names != plant.state_names:
            return 0.0
        # A model that was written by hand does not say. If the plant can rest at the target, and a
        # model about zero could not, then it is a model about the target.
        x = target(0.0)
        model_drift = self.A @ x - x if self._model.isdtime(strict=True) else self.A @ x
        plant_drift = recorded_rates(plant, x)(x, np.zeros(len(plant.input_names)))
        return x if np.abs(plant_drift).max() < 1e-3 * np.abs(model_drift).max() else 0.0

    def require_fit(self, plant: Plant) -> None:
        require_size(self.B, len(plant.linear_names), len(plant.input_names))
