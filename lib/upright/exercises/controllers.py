"""Recognise common mistakes in a controller: the wrong shape, or the wrong sign."""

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

SHAPE_ERROR = re.compile(
    "matmul|shape|dimension|broadcast|unpack|out of bounds|positional argument"
)
"""What Python and NumPy say when code expects other arguments than it gets."""


def controller_judge(
    plant: Plant, outcome: Callable[[Controller], Verdict], tried: str = ""
) -> Judge:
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
            if message := _shape_message(plant, answer, error):
                return Verdict(False, message)
            if not _is_a_refusal(error):  # a fault in the student's own code: show where
                raise
            verdict = Verdict(False, str(error).rstrip("."))
        if verdict or controller is None:
            return verdict
        if isinstance(controller, Gain) and _passes(outcome, Gain(-controller.K)):
            return Verdict(False, "right but for the sign: u = -Kx")
        if isinstance(controller, FeedbackFunction) and _passes(outcome, _negated(controller)):
            return Verdict(False, "right but for the sign of the force")
        return Verdict(False, f"{tried}, {verdict.detail}" if tried else verdict.detail)

    return judge


def _negated(rule: FeedbackFunction) -> FeedbackFunction:
    return FeedbackFunction(lambda t, x: np.negative(rule.function(t, x)))


def _passes(attempt: Callable[[Any], object], guess: Any) -> bool:
    """Whether a corrected answer would work. The student did not write it, so errors are hidden."""
    try:
        return bool(attempt(guess))
    except Exception:
        return False


def _shape_message(plant: Plant, answer: Any, error: Exception) -> str:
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
    if SHAPE_ERROR.search(str(error)) and not _is_a_refusal(error):
        message = str(error).split(", with gufunc")[0]
        return f"a controller {wanted}, but this one stopped with {type(error).__name__}: {message}"
    return ""


def _is_a_refusal(error: Exception) -> bool:
    """Whether the package raised it on purpose, in words meant for its user."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    ours = frame.f_globals.get("__name__", "").startswith("upright.")
    return ours and isinstance(error, ValueError | RuntimeError)
