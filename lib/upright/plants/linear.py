"""python-control's systems, seen as plants."""

from dataclasses import replace
from typing import Any, NoReturn

import control
import numpy as np
from scipy import linalg, signal

from upright import arguments
from upright.arguments import Array
from upright.pictures.picture import Motion, Picture
from upright.plants.plant import Linearization, Numbers, Plant

__all__ = ["Linear", "Linearization", "as_plant", "realised"]


class System(Plant):
    """A continuous `nlsys`. Its outputs are signals. It knows of no floor, so it never falls."""

    force_unit = ""

    def __init__(self, system: control.NonlinearIOSystem) -> None:
        if system.isdtime(strict=True):
            raise ValueError(
                f"plant must be a continuous-time model, but has dt = {system.dt}. "
                "To try a discrete controller, pass the continuous plant and a sample_time"
            )
        if not system.nstates or not system.ninputs:
            raise ValueError(
                "plant must have states and inputs: name them with states= and inputs="
            )
        self.system = system

    @property
    def state_names(self) -> tuple[str, ...]:
        return tuple(self.system.state_labels)

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(self.system.input_labels)

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        return np.asarray(self.system.dynamics(_NoTime(), state, force))

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        outputs = self.system.output(_NoTime(), state, force)
        return dict(zip(self.system.output_labels, outputs, strict=False))


class _NoTime(np.lib.mixins.NDArrayOperatorsMixin):
    """What an `nlsys` is given for the time, so that it cannot use that unnoticed."""

    def refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError(
            "the plant's equations depend on the time, which a plant is not told. Give that part "
            "as a wind, or add a state whose rate is 1 to serve as a clock"
        )

    __array_ufunc__ = __array_function__ = __float__ = __int__ = __round__ = __bool__ = refuse


class Linear(System):
    """x' = Ax + Bu."""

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
        if self.origin and size == len(self.origin.state_names) != len(self.state_names):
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


def realised(name: str, system: Any) -> control.StateSpace:
    """A transfer function as a state-space system, with the same names. SciPy does each entry."""
    if isinstance(system, control.StateSpace):
        return system
    if not isinstance(system, control.TransferFunction):
        raise arguments.refusal(name, system, "a control.tf or a control.ss")
    As, Bs, Cs, D = [], [], [], np.zeros((system.noutputs, system.ninputs))
    for i, j in np.ndindex(D.shape):
        top, bottom = system.num[i][j], system.den[i][j]
        if len(top) > len(bottom):
            raise ValueError(
                f"{name} is improper, with more zeros than poles, and nothing can differentiate "
                "exactly. Add a filter pole, as in kd * s / (0.01 * s + 1)"
            )
        if len(bottom) == 1 or not top.any():
            D[i, j] = top[0] / bottom[0]
            continue
        A, B, C, direct = signal.tf2ss(top, bottom)
        # The states are the output and its free derivatives, so a start can be given in its terms.
        # Each is scaled by the quickest pole, or round-off in the last would swamp the first.
        responses = [(C @ np.linalg.matrix_power(A, k) @ B).item() for k in range(len(A))]
        scale = max(1.0, *np.abs(np.roots(bottom))) ** np.arange(len(A))
        As.append(np.flip(A) * scale / scale[:, None])
        Bs.append(np.outer(responses / scale, np.eye(system.ninputs)[j]))
        Cs.append(np.outer(np.eye(system.noutputs)[i], np.eye(len(A))[0]))
        D[i, j] = direct.item()
    A = linalg.block_diag(np.empty((0, 0)), *As)
    B, C = np.vstack([D[:0], *Bs]), np.hstack([D[:, :0], *Cs])
    poles = np.linalg.eigvals(A)
    growing = poles[(np.abs(poles) - 1 if system.isdtime(strict=True) else poles.real) > 1e-9]
    if len(As) > 1 and np.isclose(growing, growing[:, None], rtol=1e-4).sum() > len(growing):
        A, B, C = _minimal(A, B, C)  # or an entry's own copy of a pole would run away unseen
        somewhere = 1j * np.geomspace(0.1, 10, 5) * np.abs(growing).max()
        if not np.allclose(control.ss(A, B, C, D)(somewhere), system(somewhere), 1e-6, 1e-12):
            raise ValueError(f"the entries of {name} share unstable poles. Give it as a control.ss")
    states = [f"x[{i}]" for i in range(len(A))]
    if system.issiso() and states and not D.any():
        states[0] = system.output_labels[0]
    names = {"inputs": system.input_labels, "outputs": system.output_labels, "states": states}
    return control.ss(A, B, C, D, system.dt, **names)


def _minimal(A: Array, B: Array, C: Array) -> tuple[Array, Array, Array]:
    """The part that the inputs can move and then, by the transposes, that the outputs can see."""
    for _ in range(2):
        basis = linalg.orth(B)
        for _ in A:
            basis = linalg.orth(np.hstack([basis, A @ basis / np.abs(A).max()]), 1e-11)
        A, B, C = (basis.T @ A @ basis).T, (C @ basis).T, (basis.T @ B).T
    return A, B, C


def as_plant(plant: object) -> Plant:
    """A `Plant` as it is, or one of python-control's systems wrapped as one."""
    if isinstance(plant, control.StateSpace | control.TransferFunction):
        return Linear(realised("plant", plant))
    if isinstance(plant, control.NonlinearIOSystem):
        return System(plant)
    if not isinstance(plant, Plant):
        accepted = "a plant such as Rod(), or python-control's ss, tf or nlsys"
        raise arguments.refusal("plant", plant, accepted)
    return plant
