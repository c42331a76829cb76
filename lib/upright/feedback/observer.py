"""An observer, which runs a copy of the plant and steers it by the outputs that it can measure.

    x̂' = A x̂ + B u + L (y − C x̂),    u = −K (x̂ − target)

For a discrete model the right side is the next x̂. With K from `lqr`, and L from `control.lqe` or
`control.dlqe`, this is the linear quadratic Gaussian controller.
"""

from collections.abc import Callable
from typing import Any

import control
import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller, Target, has
from upright.feedback.model_based import ModelBased
from upright.plants.plant import Plant


class Observer(ModelBased):
    """u = −K x̂, where the estimate x̂ sees only the `model`'s outputs, y = Cx.

    Its memory is x̂. That starts at zero, or at the target if the outputs are nearer to that. A
    discrete model must be simulated with its own period as the `sample_time`.
    The methods are written for a target of zero, and are given x̂ less the target, as they are x.

    >>> import upright as up
    >>> rod = up.Rod()
    >>> model = rod.linearize()
    >>> L, _, _ = control.lqe(model, np.eye(2), 1e-6 * np.eye(4))
    >>> lqg = up.Observer(model, up.lqr(model, 1, 1).K, L)
    >>> up.simulate(rod, lqg, rod.state(0.05), duration=3).fell_at is None
    True
    """

    _discrete = False

    def __init__(self, model: control.StateSpace, K: ArrayLike, L: ArrayLike) -> None:
        super().__init__(model, K)
        self.L = arguments.matrix("L", L, model.state_labels, model.output_labels)
        self._discrete = model.isdtime(strict=True)

    @property
    def _unused(self) -> tuple[Any, ...]:  # type: ignore[override]
        return (Observer.rates if self._discrete else Observer.update,)

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        fitted: Any = super().in_loop(plant, sample_time, target)
        return _Aimed(self, fitted._aim) if self._model is not None else self

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        self.require_fit(plant)
        return np.zeros_like(x)

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        return -self.K @ memory

    def _right_side(self, x: Array, estimate: Array, u: Array) -> Array:
        innovation = self.C @ (x - estimate)
        return np.asarray(self.A @ estimate + self.B @ u + self.L @ innovation)

    def rates(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        return 0 * memory if self._discrete else self._right_side(x, memory, u)

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        return self._right_side(x, memory, u) if self._discrete else memory


class _Aimed(Controller):
    """An observer with a target. The memory is x̂ itself, which must not jump when the target does.

    Taking the target off both x and x̂ takes A × target off the right side, so that is put back.
    """

    def __init__(self, observer: Observer, aim: Callable[[float], Array]) -> None:
        self.observer, self.aim = observer, aim
        idle = (name for name in ("rates", "update") if not has(observer, name))
        self._unused = tuple(getattr(_Aimed, name) for name in idle)

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        C, aim = self.observer.C, self.aim(0.0)
        nearer = np.linalg.norm(C @ x) < np.linalg.norm(C @ (x + aim))
        return _plus(self.observer.start(plant, x), nearer * aim)

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        return self.observer.command(t, x, _plus(memory, -self.aim(t)))

    def rates(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        aim = self.aim(t)
        rates = self.observer.rates(t, x, _plus(memory, -aim), u)
        return rates if self.observer._discrete else _plus(rates, self.observer.A @ aim)

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        aim = self.aim(t)
        after = self.observer.update(t, x, _plus(memory, -aim), u)
        return _plus(after, self.observer.A @ aim if self.observer._discrete else aim)


def _plus(memory: Any, change: Array) -> Array:
    """With the change added to x̂. A subclass may keep more than that, after it."""
    memory = np.ravel(memory)
    return np.concatenate([memory[: len(change)] + change[: len(memory)], memory[len(change) :]])
