"""An observer, which runs a copy of the plant and steers it by the outputs that it can measure.

    x̂' = A x̂ + B u + L (y − C x̂),    u = −K (x̂ − target)

For a discrete model the right side is the next x̂. With K from `lqr`, and L from `control.lqe` or
`control.dlqe`, this is the linear quadratic Gaussian controller.
"""

from typing import Any

import control
import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller, Target, uses
from upright.feedback.model_based import ModelBased
from upright.plants.plant import Plant


class Observer(ModelBased):
    """u = −K x̂, where the estimate x̂ sees only the `model`'s outputs, y = Cx.

    Its memory is x̂. That starts at zero, or at the target if the outputs are nearer to that. A
    discrete model must be simulated with its own period as the `sample_time`.

    A subclass can write its methods as if the target were zero. It is taken off both x and the
    memory before they are called.

    >>> import upright as up
    >>> rod = up.Rod()
    >>> model = rod.linearize()
    >>> L, _, _ = control.lqe(model, np.eye(2), 1e-6 * np.eye(4))
    >>> lqg = up.Observer(model, up.lqr(model, 1, 1).K, L)
    >>> up.simulate(rod, lqg, rod.state(0.05), duration=3).fell_at is None
    True
    """

    def __init__(self, model: control.StateSpace, K: ArrayLike, L: ArrayLike) -> None:
        super().__init__(model, K)
        self.L = arguments.matrix("L", L, model.state_labels, model.output_labels)
        self._discrete = model.isdtime(strict=True)
        self._idle_methods = (Observer.rates if self._discrete else Observer.update,)

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> Controller:
        wired: Any = super().in_loop(plant, sample_time, target)
        return _WithTarget(self, wired._model_target)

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


class _WithTarget(Controller):
    """Runs an observer, whose methods are written for a target of zero, with the target r(t).

    The memory is x̂ itself, which must not jump when r does. The observer is given x̂ − r and x − r.
    The innovation is then as it should be, and A(x̂ − r) lacks only Ar, which is added here.
    """

    def __init__(self, observer: Observer, r: Target) -> None:
        self.observer, self.r = observer, r
        idle = (name for name in ("rates", "update") if not uses(observer, name))
        self._idle_methods = tuple(getattr(_WithTarget, name) for name in idle)

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        C, r = self.observer.C, self.r(0.0)
        nearer_the_target = np.linalg.norm(C @ x) < np.linalg.norm(C @ (x + r))
        return _shifted(self.observer.start(plant, x), r if nearer_the_target else 0 * r)

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        return self.observer.command(t, x, _shifted(memory, -self.r(t)))

    def rates(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        r = self.r(t)
        rates = self.observer.rates(t, x, _shifted(memory, -r), u)
        return rates if self.observer._discrete else _shifted(rates, self.observer.A @ r)

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        r = self.r(t)
        after = self.observer.update(t, x, _shifted(memory, -r), u)
        return _shifted(after, self.observer.A @ r if self.observer._discrete else r)


def _shifted(memory: Any, change: Array) -> Array:
    """The memory, with the change added to x̂. A subclass may keep more than x̂, after it."""
    memory = np.ravel(memory)
    estimate, rest = memory[: len(change)], memory[len(change) :]
    return np.concatenate([estimate + change[: len(estimate)], rest])
