"""python-control's systems, seen as plants."""

from dataclasses import replace
from typing import Any

import control
import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.numerics.realization import realization
from upright.pictures.picture import Motion, Picture
from upright.plants.plant import Numbers, Plant
from upright.validation.models import NoTime, require_plant


class NonlinearSystem(Plant):
    """A continuous `nlsys`. Its outputs are signals. It knows of no floor, so it never falls."""

    force_unit = ""

    def __init__(self, system: control.NonlinearIOSystem) -> None:
        require_plant(system)
        self.system = system

    @property
    def state_names(self) -> tuple[str, ...]:
        return tuple(self.system.state_labels)

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(self.system.input_labels)

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        # A plant may not depend on the time, so `NoTime` raises an error if it is used.
        return np.asarray(self.system.dynamics(NoTime(), state, force))

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        outputs = self.system.output(NoTime(), state, force)
        return dict(zip(self.system.output_labels, outputs, strict=False))


class LinearSystem(NonlinearSystem):
    """x' = Ax + Bu. As in python-control, it is a special case of a nonlinear system."""

    def __init__(self, system: control.StateSpace) -> None:
        super().__init__(system)
        self.origin: Plant | None = getattr(system, "origin", None)
        self.approximate = self.origin is not None
        self.force_unit = self.origin.force_unit if self.origin else ""
        self._AB = arguments.array("the plant's A and B", np.hstack([system.A, system.B]))

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        return np.asarray(self._AB.dot([*state, *force]))

    def checked(self, start: object) -> Array:
        """A state of the linear model, or of the plant it came from."""
        size = arguments.array("start", start).size
        if self.origin and size != len(self.state_names) and size == len(self.origin.state_names):
            return np.array(self.origin.linear_state(self.origin.checked(start)))
        return super().checked(start)

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        outputs = self.system.C @ state + self.system.D @ force
        named = dict(zip(self.system.output_labels, outputs, strict=True))
        named |= zip(self.state_names, state, strict=True)
        if "α" in named and "β" in named:
            named["tilt"] = np.hypot(named["α"], named["β"])
            named["azimuth"] = np.arctan2(named["β"], named["α"])
        return named

    def picture_of(self, run: Motion) -> Picture | None:
        if self.origin and self.origin.state_names == self.state_names:
            # Its picture may ask for its own signals.
            run = replace(run, plant=self.origin)  # type: ignore[type-var]
        return self.origin.picture_of(run) if self.origin else None


def as_plant(plant: object) -> Plant:
    """A `Plant` as it is, or one of python-control's systems wrapped as one."""
    if isinstance(plant, control.StateSpace | control.TransferFunction):
        return LinearSystem(realization("plant", plant))
    if isinstance(plant, control.NonlinearIOSystem):
        return NonlinearSystem(plant)
    if not isinstance(plant, Plant):
        accepted = "a plant such as Rod(), or python-control's ss, tf or nlsys"
        raise arguments.refusal("plant", plant, accepted)
    return plant
