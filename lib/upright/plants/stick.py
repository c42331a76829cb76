"""A stick that stands on a fingertip, which pushes it in any direction.

The state is the contact point c, its velocity, the unit vector n along the stick, and n'. That
makes five degrees of freedom: the finger applies no torque, so the stick never starts to spin.

    I n'' = −l (F − (n·F) n) − I |n'|² n,        c'' = F/m − (0, 0, g) − l n''

F is the finger's force, l the distance to the balance point, and I the inertia about that point.
"""

from dataclasses import dataclass, field, fields
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.plants.plant import Numbers, Plant
from upright.validation.states import require_attitude


@dataclass(frozen=True, init=False, repr=False)
class Stick(Plant):
    """The stick, under the force (Fx, Fy, Fz) of the finger. Holding it still takes Fz = mg.

    The defaults are the stick of Bodor, Bencsik and Insperger (2018). It is a uniform cylinder,
    unless you give its `balance_point` (m from the fingertip) and its `inertia` (kg m², about that
    point). Either one that is left out is the uniform cylinder's.

    >>> round(Stick(length=0.9, radius=0.0).center_of_oscillation, 6)
    0.6
    """

    length: float = 0.907
    """Fingertip to tip, m."""
    mass: float = 0.205
    """kg."""
    radius: float = 0.012
    """m."""
    gravity: float = 9.81
    """m/s²."""
    # Only what was given is kept, so that a uniform stick stays so under dataclasses.replace.
    _given: tuple[float | None, float | None] = field(
        default=(None, None), kw_only=True, repr=False
    )

    state_names = ("x", "y", "z", "x'", "y'", "z'", "nx", "ny", "nz", "nx'", "ny'", "nz'")
    input_names = ("Fx", "Fy", "Fz")

    # This keeps `_given`. The physics begins at `state`.
    def __init__(
        self,
        length: float = length,
        mass: float = mass,
        radius: float = radius,
        gravity: float = gravity,
        balance_point: float | None = None,
        inertia: float | None = None,
        *,
        _given: tuple[float | None, float | None] = (None, None),
    ) -> None:
        point, moment = _given
        if balance_point is not None:
            point = arguments.number("balance_point", balance_point, above=0)
        if inertia is not None:
            moment = arguments.number("inertia", inertia, above=0)
        given = point, moment
        vars(self).update(length=length, mass=mass, radius=radius, gravity=gravity, _given=given)
        self.__post_init__()

    def __post_init__(self) -> None:
        arguments.parameters(self, "length", "mass", "gravity", above=0)
        arguments.parameters(self, "radius", at_least=0)
        if self.radius > self.length / 2:
            raise arguments.refusal("radius", self.radius, "in metres, and at most half the length")
        l = self.balance_point
        if l >= self.length:
            accepted = f"in metres from the fingertip, and less than the length, {self.length:g}"
            raise arguments.refusal("balance_point", l, accepted)
        most = self.mass * (l * (self.length - l) + self.radius**2)  # all the mass at the two ends
        if any(self._given) and self.inertia > 1.000001 * most:
            accepted = f"in kg m² about the balance point, and for this stick at most {most:.3g}"
            raise arguments.refusal("inertia", self.inertia, accepted)

    def __repr__(self) -> str:
        names = [f.name for f in fields(self) if f.repr]
        names += compress(("balance_point", "inertia"), self._given)
        return f"{type(self).__name__}({', '.join(f'{k}={getattr(self, k)!r}' for k in names)})"

    @property
    def balance_point(self) -> float:
        """From the fingertip to the centre of mass, m."""
        return self._given[0] or self.length / 2

    @property
    def balance_point_is_given(self) -> bool:
        """If not, it is taken to be the middle."""
        return self._given[0] is not None

    @property
    def inertia(self) -> float:
        """The moment of inertia about a line across the stick through its balance point, kg m²."""
        return self._given[1] or self.mass * (3 * self.radius**2 + self.length**2) / 12

    @property
    def center_of_oscillation(self) -> float:
        """From the fingertip to the point that no push across the stick can accelerate, m."""
        l = self.balance_point
        return l + self.inertia / (self.mass * l)

    def state(
        self,
        tilt: float = 0.0,
        azimuth: float = 0.0,
        contact: ArrayLike = (0.0, 0.0, 0.0),
        **named: float,
    ) -> Array:
        """At rest, `tilt` from vertical, and leaning toward `azimuth` from the x axis."""
        theta, phi = arguments.angle("tilt", tilt), arguments.angle("azimuth", azimuth)
        n = np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)
        rest = np.zeros(3)
        state = np.concatenate([arguments.vector("contact", contact, "xyz"), rest, n, rest])
        return self._set_by_name(state, named)

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        _, _, _, vx, vy, vz, nx, ny, nz, wx, wy, wz = state
        Fx, Fy, Fz = force
        m, l = self.mass, self.balance_point
        # The part of the force across the stick turns it. Dividing by n·n stops any error in
        # the length of n from growing.
        turn = l / self.inertia
        # `along` is the multiple of n in n''.
        along = turn * (nx * Fx + ny * Fy + nz * Fz) - (wx * wx + wy * wy + wz * wz)
        along = along / (nx * nx + ny * ny + nz * nz)
        ax, ay, az = along * nx - turn * Fx, along * ny - turn * Fy, along * nz - turn * Fz
        contact = Fx / m - l * ax, Fy / m - l * ay, Fz / m - self.gravity - l * az
        return vx, vy, vz, *contact, wx, wy, wz, ax, ay, az

    def checked(self, start: object) -> Array:
        state = super().checked(start)
        require_attitude(state, "stick")
        return state

    def uprightness(self, state: Numbers) -> Any:
        return state[8]

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        nx, ny, nz = state[6:9]
        return {"tilt": np.arctan2(np.hypot(nx, ny), nz), "azimuth": np.arctan2(ny, nx)}
