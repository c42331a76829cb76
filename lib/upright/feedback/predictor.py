"""A predictor, which acts on the state that its command will meet when it arrives.

With a delay τ, the commands of the last τ seconds are still on their way. The model says what
the present state and those commands will have become:

    x(t + τ) = exp(Aτ) x(t) + ∫ exp(Aσ) B u(t − σ) dσ, for σ from 0 to τ.
"""

import math
from itertools import pairwise

import control
import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import expm

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller, Target
from upright.feedback.model_based import ModelBased
from upright.plants.plant import Plant
from upright.validation.models import require_continuous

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
        require_continuous(model)
        super().__init__(model, K)
        self.delay = arguments.number("delay", delay, at_least=0)
        self.sample_time = arguments.number("sample_time", sample_time, above=0)
        if self.delay > MAX_WAITING * self.sample_time:
            raise arguments.refusal("delay", delay, f"at most {MAX_WAITING} times the sample_time")
        n, m = self.B.shape
        waiting = math.ceil(self.delay / self.sample_time - 1e-9)
        ages = np.minimum(np.arange(waiting + 1) * self.sample_time, self.delay)
        # The top rows of exp([[A, B], [0, 0]] σ) are exp(Aσ) and Γ(σ) = ∫ exp(As) B ds, up to σ.
        augmented = np.block([[self.A, self.B], [np.zeros((m, n + m))]])
        exponentials = [expm(age * augmented) for age in ages]
        self._transition = exponentials[-1][:n, :n]
        # A command that is held from one age to the next adds the difference of their Γ.
        gammas = [exponential[:n, n:] for exponential in exponentials]
        effects = [older - newer for newer, older in pairwise(gammas)]
        self._effects = np.hstack([np.empty((n, 0)), *effects])

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        fitted = super().in_loop(plant, sample_time, target)
        if not math.isclose(sample_time or 0, self.sample_time, rel_tol=1e-6):
            raise ValueError(
                f"this predictor must be simulated with sample_time={self.sample_time}"
            )
        return fitted

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        self.require_fit(plant)
        return np.zeros(1 + self._effects.shape[1])

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        target, waiting = self._model_target(t), memory[1:]
        prediction = self._transition @ (x + target) + self._effects @ waiting
        return np.asarray(-self.K @ (prediction - target))

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        samples, waiting = memory[:1], memory[1:]
        return np.concatenate([samples + 1, u, waiting])[: len(memory)]  # the oldest drops out
