"""A predictor, which acts on the state that its command will meet when it arrives.

With a delay τ, the commands of the last τ seconds are still on their way. The model says what
the present state and those commands will have become:

    x(t + τ) = exp(Aτ) x(t) + ∫ exp(Aσ) B u(t − σ) dσ, for σ from 0 to τ.
"""

import math

import control
import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import expm

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller, Target
from upright.feedback.model_based import ModelBased
from upright.plants.plant import Plant

MAX_WAITING = 1000
"""The most commands that may be on their way at once."""


class Predictor(ModelBased):
    """u = −K x(t + delay), by the `model`. Simulate it with the same `sample_time`.

    Its memory is the number of samples so far, and then the waiting commands, latest first.

    >>> import upright as up
    >>> rod = up.Rod()
    >>> K = up.lqr(rod.linearize(), 1, 1).K
    >>> late = {"delay": 0.15, "sample_time": 0.01}
    >>> ahead = up.Predictor(rod.linearize(), K, **late)
    >>> [up.simulate(rod, c, rod.state(0.02), 3, **late).fell_at is None for c in (K, ahead)]
    [False, True]
    """

    def __init__(
        self, model: control.StateSpace, K: ArrayLike, delay: float, sample_time: float
    ) -> None:
        if not isinstance(model, control.StateSpace) or model.isdtime(strict=True):
            raise arguments.refusal("model", model, "a continuous model, such as rod.linearize()")
        super().__init__(model, K)
        self.delay = arguments.number("delay", delay, at_least=0)
        self.sample_time = arguments.number("sample_time", sample_time, above=0)
        if self.delay > MAX_WAITING * self.sample_time:
            raise arguments.refusal("delay", delay, f"at most {MAX_WAITING} times the sample_time")
        states, inputs = self.B.shape
        # The exponential of this holds exp(Aσ), and beside it the effect of an input held for σ.
        both = np.block([[self.A, self.B], [np.zeros((inputs, states + inputs))]])
        waiting = math.ceil(self.delay / self.sample_time - 1e-9)
        ages = np.minimum(np.arange(waiting + 1) * self.sample_time, self.delay)
        flows = expm(ages[:, None, None] * both)[:, :states]
        self._ahead = np.hstack([flows[-1, :, :states], *np.diff(flows[:, :, states:], axis=0)])

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        fitted = super().in_loop(plant, sample_time, target)
        if not math.isclose(sample_time or 0, self.sample_time, rel_tol=1e-6):
            raise ValueError(
                f"this predictor must be simulated with sample_time={self.sample_time}"
            )
        return fitted

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        self.require_fit(plant)
        return np.zeros(1 + self._ahead.shape[1] - len(x))

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        aim = self._aim(t)
        return np.asarray(self.K @ (aim - self._ahead @ np.concatenate([x + aim, memory[1:]])))

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        return np.concatenate([memory[:1] + 1, u, memory[1:]])[: len(memory)]
