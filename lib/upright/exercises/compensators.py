"""Judging an answer that is a transfer function, first in its linear loop and then by a trial."""

from collections.abc import Callable
from typing import Any

import control
import numpy as np

from upright import arguments
from upright.exercises.trials import Limit
from upright.exercises.verdict import UNANSWERED, Judge, Verdict, combined, is_blank, wrong_kind
from upright.numerics.realization import realization


def instability_message(growth_rate: float) -> str:
    """The message for a loop whose rightmost pole has this real part. Empty if it is stable."""
    if growth_rate < -1e-6:
        return ""
    part = f"{round(growth_rate, 5):z.3g}"
    return f"the closed loop has a pole with a real part of {part}, and must be stable"


def compensator(
    plant: control.TransferFunction,
    *limits: Limit,
    then: Callable[[control.TransferFunction], Verdict] | None = None,
) -> Judge:
    """A judge of a compensator C for a linear plant. Their loop must be internally stable.

    Args:
        plant: Of one input and one output. Include a delay by `control.pade`.
        limits: Each measures C itself, as a `control.tf`.
        then: A last test of C, such as a `trial` of it in an `up.Compensator`.

    >>> s = control.tf("s")
    >>> check = compensator(1 / (s - 1), Limit("DC gain", lambda C: C.dcgain(), 5))
    >>> check(4 / (s / 10 + 1))
    Correct: DC gain 4.
    >>> check(4 * (s - 1) / (s + 1))
    Not yet: the closed loop has a pole with a real part of 1, and must be stable.
    """

    def growth_rate(C: control.TransferFunction) -> float:
        """The largest real part of the closed loop's poles, with no pole and zero cancelled."""
        numerator = np.polymul(plant.num[0][0], C.num[0][0])
        denominator = np.polymul(plant.den[0][0], C.den[0][0])
        return float(np.roots(np.polyadd(numerator, denominator)).real.max())

    def judge(answer: Any) -> Verdict:
        if is_blank(answer):
            return UNANSWERED
        given = control.tf(float(answer), 1) if isinstance(answer, int | float) else answer
        is_system = isinstance(given, control.TransferFunction | control.StateSpace)
        if not (is_system and given.issiso()):
            return wrong_kind("a continuous control.tf, of one input and output, is wanted", answer)
        if not given.isctime():
            return Verdict(False, "a continuous control.tf is wanted, but this is discrete")
        try:
            C = control.tf(given)
            arguments.array("its coefficients", np.append(C.num[0][0], C.den[0][0]))
            realization("the compensator", C)
        except ValueError as refusal:
            return Verdict(False, str(refusal))
        if message := instability_message(growth_rate(C)):
            fixes = {". The opposite sign would be": -C, ". C.minreal() would be": C.minreal()}
            fix = next(
                (words for words, G in fixes.items() if not instability_message(growth_rate(G))), ""
            )
            return Verdict(False, message + fix)
        verdicts = [limit.judged(C) for limit in limits]
        if then and all(verdicts):
            verdicts.append(then(C))
        return combined(verdicts)

    return judge
