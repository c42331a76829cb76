"""What can be wrong with a controller before its performance is: its shape, or its sign."""

import re
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from upright.exercises.verdict import UNANSWERED, Judge, Verdict, is_blank
from upright.feedback.controller import Controller, FeedbackFunction, Gain, as_controller
from upright.feedback.lqr import Regulator
from upright.plants.planes import one_plane
from upright.plants.plant import Plant
from upright.plants.rod import Rod
from upright.simulation.simulate import simulate

MISFIT = re.compile("matmul|shape|dimension|broadcast|unpack|out of bounds|positional argument")
"""What Python and NumPy say when code expects other arguments than it gets."""


def of_controller(plant: Plant, outcome: Callable[[Controller], Verdict], tried: str = "") -> Judge:
    """A judge that asks for the `outcome` of whatever can be a controller of this plant."""

    def judge(answer: Any) -> Verdict:
        if is_blank(answer):
            return UNANSWERED
        answer = answer.K if isinstance(answer, Regulator) else answer
        controller = None
        try:
            controller = as_controller(answer, plant)
            verdict = outcome(controller)
        except Exception as error:
            if misfit := _misfit(plant, answer, error):
                return Verdict(False, misfit)
            if not _is_a_refusal(error):  # a fault in the student's own code: show where
                raise
            verdict = Verdict(False, str(error).rstrip("."))
        if verdict or controller is None:
            return verdict
        if isinstance(controller, Gain) and _passes(outcome, Gain(-controller.K)):
            return Verdict(False, "right but for the sign: u = -Kx")
        if isinstance(controller, FeedbackFunction) and _passes(outcome, _reversed(controller)):
            return Verdict(False, "right but for the sign of the force")
        return Verdict(False, f"{tried and f'{tried}, '}{verdict.detail}")

    return judge


def _reversed(rule: FeedbackFunction) -> FeedbackFunction:
    return FeedbackFunction(lambda t, x: np.negative(rule.function(t, x)))


def _passes(attempt: Callable[[Any], object], guess: Any) -> bool:
    """Whether a guess at what was meant would work. It is our guess, so its errors are ours."""
    try:
        return bool(attempt(guess))
    except Exception:
        return False


def _misfit(plant: Plant, answer: Any, error: Exception) -> str:
    """If the error shows that the controller was made for something else, what is wanted."""
    states, inputs = plant.linear_names, plant.input_names
    wanted = f"is given t and ({', '.join(states)}), and must return ({', '.join(inputs)})"

    def starts_on(model: Any) -> bool:
        is_gains = not callable(answer) and not isinstance(answer, Controller)
        period = getattr(answer, "sample_time", None) or 1.0
        simulate(model, np.ravel(answer) if is_gains else answer, None, 0.001, sample_time=period)
        return True

    one = isinstance(plant, Rod) and _passes(starts_on, one_plane(plant.linearize()))
    if one and not _passes(starts_on, plant):
        return (
            f"this is for one plane, but the full rod has two. Its controller {wanted}. "
            "up.both_planes doubles one plane's gains, and rod.linearize() is the model of both"
        )
    if str(error).startswith("sample_time must be given"):
        return "this controller needs samples, but the exercise's loop acts at every instant"
    if MISFIT.search(str(error)) and not _is_a_refusal(error):
        said = str(error).split(", with gufunc")[0]
        return f"a controller {wanted}, but this one stopped with {type(error).__name__}: {said}"
    return ""


def _is_a_refusal(error: Exception) -> bool:
    """Whether the package raised it on purpose, in words meant for its user."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    ours = frame.f_globals.get("__name__", "").startswith("upright.")
    return ours and isinstance(error, ValueError | RuntimeError)
