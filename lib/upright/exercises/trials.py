"""Judging an answer that is a controller, by running it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from upright.exercises.verdict import Judge, Verdict
from upright.feedback.controller import Gain, as_controller
from upright.feedback.lqr import Regulator
from upright.plants.plant import Plant
from upright.simulation.run import Run
from upright.simulation.simulate import simulate


@dataclass(frozen=True)
class Limit:
    """Something measured on a run, and the most that it may be."""

    name: str
    measure: Callable[[Run], float]
    most: float
    unit: str
    """With its space, if it takes one."""


def peak_force(most: float, unit: str = "N") -> Limit:
    return Limit("peak force", lambda r: np.linalg.norm(r.force, axis=1).max(), most, f" {unit}")


def peak_tilt(degrees: float) -> Limit:
    return Limit("peak tilt", lambda run: np.degrees(run["tilt"].max()), degrees, "°")


def home(within: float, after: float = 0.0, at: float = 0.0) -> Limit:
    """The rod's base stays this close to the point (`at`, 0), from a time onward."""
    place, when = f"x = {at:g} m" if at else "home", f" after {after:g} s" if after else ""
    return Limit(
        f"distance from {place}{when}",
        lambda run: np.hypot(run["x"] - at, run["y"])[run.time >= after - 1e-9].max(),
        within,
        " m",
    )


def trial(plant: Plant, *limits: Limit, **conditions: Any) -> Judge:
    """The plant must stay up, within the limits. The conditions are arguments of `simulate`."""

    def tried(controller: Any) -> Verdict:
        run = simulate(plant, controller, stop_on_fall=True, **conditions)
        if run.fell_at is not None:
            return Verdict(False, f"fell at {run.fell_at:.2g} s")
        measured = [(limit, limit.measure(run)) for limit in limits]
        broken = [
            f"{limit.name} is {value:.3g}{limit.unit}, limit {limit.most:g}{limit.unit}"
            for limit, value in measured
            if not value <= limit.most
        ]
        met = [f"{limit.name} {round(value, 3):.3g}{limit.unit}" for limit, value in measured]
        return Verdict(not broken, "; ".join(broken or met))

    def judge(answer: Any) -> Verdict:
        try:
            controller = as_controller(answer.K if isinstance(answer, Regulator) else answer, plant)
            verdict = tried(controller)
            if not verdict and isinstance(controller, Gain) and tried(-controller.K):
                return Verdict(False, "right but for the sign: u = -Kx")
        except ValueError as error:
            if hasattr(error, "__notes__"):  # the student's own code raised it: show where
                raise
            return Verdict(False, str(error))
        return verdict

    return judge
