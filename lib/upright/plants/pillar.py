"""A thin uniform pillar that turns in one plane about a fixed hinge at its foot.

    I θ'' = G sin θ − γ θ' + τ,    I = m L²/3,    G = m g L/2

The lean θ is measured from upright, and a positive torque τ increases it. Nothing stops the
pillar at horizontal: it swings on through, and hangs at θ = π.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.pictures.picture import Picture, RunLike
from upright.pictures.pillar import pillar_picture
from upright.plants.plant import Numbers, Plant, wrapped


@dataclass(frozen=True)
class Pillar(Plant):
    """The pillar, turned by a torque at its hinge. Kicks and wind are torques too.

    >>> pillar = Pillar(length=6.0, mass=10.0)
    >>> print(pillar.inertia, round(pillar.toppling, 1))
    120.0 294.3
    """

    length: float = 1.0
    """Hinge to tip, m."""
    mass: float = 1.0
    """kg."""
    damping: float = 0.1
    """γ, the drag torque for each rad/s, N m s."""
    gravity: float = 9.81
    """m/s²."""

    state_names = ("θ", "θ'")
    input_names = ("torque",)
    force_unit = "N m"

    def __post_init__(self) -> None:
        # These raise a ValueError for a parameter that is not a number within its bound.
        arguments.parameters(self, "length", "mass", above=0)
        arguments.parameters(self, "damping", "gravity", at_least=0)

    @property
    def inertia(self) -> float:
        """I, about the hinge, kg m²."""
        return self.mass * self.length * self.length / 3

    @property
    def toppling(self) -> float:
        """G, gravity's torque on the pillar when it is horizontal, N m."""
        return self.mass * self.gravity * self.length / 2

    def state(self, tilt: float = 0.0, tilt_rate: float = 0.0, **named: float) -> Array:
        """The state with θ = `tilt` and θ' = `tilt_rate`, or with its entries by name."""
        given = [arguments.angle("tilt", tilt), arguments.number("tilt_rate", tilt_rate)]
        return self._set_by_name(np.array(given), named)

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        """θ' and θ''. The only entry of `force` is the torque τ."""
        theta, omega = state
        torque = self.toppling * np.sin(theta) - self.damping * omega + force[0]
        return omega, torque / self.inertia

    def linear_state(self, state: Numbers) -> Numbers:
        """θ, θ', with whole turns taken off θ: a pillar that has gone round is upright again."""
        theta, omega = state
        return wrapped(theta), omega

    def uprightness(self, state: Numbers) -> Any:
        return np.cos(state[0])

    def energy(self, state: Numbers) -> Any:
        """Kinetic plus potential energy, J, with height measured from the hinge."""
        theta, omega = state
        return self.inertia * omega**2 / 2 + self.toppling * np.cos(theta)

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        """`tilt` is the size of θ, and has no sign. For feedback, measure `theta`."""
        return {"tilt": np.abs(self.linear_state(state)[0]), "energy": self.energy(state)}

    def picture_of(self, run: RunLike) -> Picture:
        return pillar_picture(run, self.length)

    def _links(self, state: Array) -> list[Any]:
        return [((0.0, 0.0), (self.length * np.sin(state[0]), self.length * np.cos(state[0])))]
