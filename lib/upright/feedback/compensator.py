"""A compensator: any linear system, from the errors in some signals to some of the inputs."""

from collections.abc import Sequence
from copy import copy

import control
import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.feedback.controller import Controller, Target, require_period
from upright.plants.linear import realised
from upright.plants.plant import Plant


class Compensator(Controller):
    """u = C (target − y), as in `control.feedback(P * C)`. Its memory is the state of C.

    Args:
        system: C, as a `control.tf` or `control.ss`. A discrete one must be simulated with its own
            period as the `sample_time`.
        measures: The name of y, or a list of names: any of the plant's states or signals.
        drives: The input that it sets, or a list of them. The rest stay at zero. It may be left
            out if C sets them all. Or another `Compensator`, the inner loop of a cascade, to
            whose target this one's output is then added.

    A C of one input and one output, given lists, serves each pair in turn.

    >>> import upright as up
    >>> lead = up.Compensator(control.tf([90, 400], [1, 25]), measures="theta")
    >>> run = up.simulate(up.Pillar(), lead, {"theta": 0.2}, duration=5.0)
    >>> print(f"{run['theta'][-1]:z.4f}")
    0.0000
    """

    system: control.StateSpace
    """C, with any inner loops folded in."""
    measures: tuple[str, ...]
    drives: tuple[str, ...] | None

    def __init__(
        self,
        system: control.TransferFunction | control.StateSpace,
        measures: str | Sequence[str],
        drives: "str | Sequence[str] | Compensator | None" = None,
    ) -> None:
        C, self.measures = realised("system", system), _names("measures", measures)
        if C.issiso() and len(self.measures) > 1:
            C = control.append(*[C] * len(self.measures))
        if C.ninputs != len(self.measures):
            raise arguments.refusal(
                "measures", measures, f"{C.ninputs} names, one for each input of C"
            )
        self._aimed = len(self.measures)  # how many of its targets an outer loop would set
        if isinstance(drives, Compensator):
            C, self.measures = _cascade(C, self.measures, drives)
            drives = drives.drives
        self.drives = None if drives is None else _names("drives", drives)
        if self.drives and C.noutputs != len(self.drives):
            raise arguments.refusal(
                "drives", drives, f"{C.noutputs} names, one for each output of C"
            )
        self.system = C
        self.measured_names, self._discrete = self.measures, C.isdtime(strict=True)
        self._unused = (Compensator.rates if self._discrete else Compensator.update,)
        self._change = arguments.array("system", np.hstack([C.A, -C.B]))
        self._output = arguments.array("system", np.hstack([C.C, -C.D]))

    def in_loop(self, plant: Plant, sample_time: float | None, target: Target) -> "Compensator":
        require_period(self.system, sample_time)
        inputs = plant.input_names
        if self.drives is None and self.system.noutputs != len(inputs):
            raise arguments.refusal("drives", None, f"given, as some of {', '.join(inputs)}")
        wired, where = copy(self), arguments.places("drives", self.drives or inputs, inputs)
        wired._output = np.eye(len(inputs))[:, where] @ self._output
        return wired

    def start(self, plant: Plant, x: Array) -> ArrayLike:
        if len(x) != len(self.measures):
            accepted = f"just {', '.join(self.measures)}, as a wrapper's measured_names can say"
            raise arguments.refusal("x", x, accepted)
        return np.zeros(self.system.nstates)

    def command(self, t: float, x: Array, memory: Array) -> ArrayLike:
        return np.asarray(self._output.dot(np.concatenate([memory, x])))

    def rates(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        return 0 * memory if self._discrete else self._change.dot(np.concatenate([memory, x]))

    def update(self, t: float, x: Array, memory: Array, u: Array) -> ArrayLike:
        return self._change.dot(np.concatenate([memory, x])) if self._discrete else memory


def _names(name: str, given: object) -> tuple[str, ...]:
    names = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not names or not all(isinstance(each, str) for each in names):
        raise arguments.refusal(name, given, "a name, or a list of names")
    return tuple(arguments.spelled(each) for each in names)


def _cascade(
    outer: control.StateSpace, measures: tuple[str, ...], inner: Compensator
) -> tuple[control.StateSpace, tuple[str, ...]]:
    """One system for both loops, and what it measures: the outer loop's signals come first."""
    if outer.noutputs != inner._aimed:
        raise ValueError(
            f"the outer loop has {outer.noutputs} output(s), but the inner one has {inner._aimed} "
            "target(s) to set"
        )
    periods = [each.dt if each.nstates else None for each in (outer, inner.system)]
    try:
        control.common_timebase(*periods)
    except ValueError:
        raise ValueError(
            f"the loops must both be continuous or share one period, but have dt = {outer.dt} and "
            f"{inner.system.dt}. Use control.c2d"
        ) from None
    count = len(inner.measures)
    beside = control.append(outer, control.ss([], [], [], np.eye(count), None))
    errors = (
        control.ss([], [], [], np.c_[np.eye(count, outer.noutputs), np.eye(count)], None) * beside
    )
    return inner.system * errors, measures + inner.measures
