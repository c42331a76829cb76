"""A thin uniform rod, hinged to a base that slides over a level plane.

The attitude is the unit vector n along the rod, which, unlike spherical angles, has no
singularity upright or hanging. The state is x, y, x', y', n, n'. The model holds the base to
the plane, and lets the rod swing through it.

A controller sees eight numbers in another order: x, x', y, y', α, α', β, β'. If the rod is tilted
by θ toward the azimuth φ, then α = θ cos φ and β = θ sin φ are its leans toward x and y.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.pictures.picture import Picture, RunLike
from upright.pictures.rod import rod_picture
from upright.plants.linearization import Linearization
from upright.plants.planes import both_planes
from upright.plants.plant import Numbers, Plant, initial_state
from upright.validation.states import require_attitude, set_by_name


def rates(state: Numbers, force: Numbers, g: Any, m: Any, M: Any, d: Any) -> Numbers:
    """The equations of motion, for gravity g, a rod of mass m and length d, and a base of mass M.

    With the base at r = (x, y), l = d/2 and J = m d²/3, they are::

        (M + m) r'' + m l (nx'', ny'') = (fx, fy)
        J n'' + m l (x'', y'', g) = λ n

    where λ keeps n a unit vector. They are plain arithmetic, so SymPy's symbols may stand in.
    """
    _, _, vx, vy, nx, ny, nz, wx, wy, wz = state  # w is n', and below a is n''
    fx, fy = force
    l, J = d / 2, m * d * d / 3
    # Eliminating r'' leaves H in place of J, in the rows for nx and ny.
    share = m * l / (M + m)  # how far the base recoils for each unit that n moves sideways
    H = J - share * m * l  # the inertia against sideways motion of n, lessened by that recoil

    # What n'' would be if n were free to change its length ...
    ax, ay, az = -share * fx / H, -share * fy / H, -m * g * l / J
    # ... and λ, the push along the rod that keeps n·n'' = −|n'|², and so the length, as it is.
    stretch = nx * ax + ny * ay + nz * az + wx * wx + wy * wy + wz * wz
    px, py, pz = 1 / H * nx, 1 / H * ny, 1 / J * nz  # what a unit of that push adds to n''
    push = -stretch / (nx * px + ny * py + nz * pz)
    ax, ay, az = ax + push * px, ay + push * py, az + push * pz
    base = -share * ax + 1 / (M + m) * fx, -share * ay + 1 / (M + m) * fy
    return vx, vy, *base, wx, wy, wz, ax, ay, az


def coefficients(g: Any, m: Any, M: Any, d: Any) -> tuple[Any, Any, Any, Any]:
    """C1, C2, D1 and D2 in x'' = C1 α + C2 f and α'' = D1 α + D2 f."""
    S = m + 4 * M
    return -3 * m * g / S, 4 / S, 6 * g * (M + m) / (d * S), -6 / (d * S)


def _state_from(linear: Array) -> Array:
    """The state, from x, x', y, y', α, α', β, β'.

    With a = (α, β) and θ = |a|, n = (a sin θ/θ, cos θ). Its derivative uses θθ' = a·a'.
    """
    x, vx, y, vy = linear[:4]
    a, a_rate = linear[4::2], linear[5::2]
    theta = np.sqrt(a @ a + 1e-100)  # never quite zero, so that sin θ/θ is 1 there
    sinc = np.sin(theta) / theta
    sinc_rate = (np.cos(theta) - sinc) / theta**2 * (a @ a_rate)
    nx, ny = sinc * a
    wx, wy = sinc * a_rate + sinc_rate * a
    return np.array([x, y, vx, vy, nx, ny, np.cos(theta), wx, wy, -sinc * (a @ a_rate)])


@dataclass(frozen=True)
class Rod(Plant):
    """The rod and its base, pushed at the base by the horizontal force (fx, fy)."""

    length: float = 1.0
    """Base to tip, m."""
    mass: float = 1.0
    """Of the rod alone, kg."""
    base_mass: float = 0.0
    """Of the base, kg."""
    gravity: float = 9.81
    """m/s²."""
    friction: float = 0.0
    """Viscous drag on the base, N s/m."""

    state_names = ("x", "y", "x'", "y'", "nx", "ny", "nz", "nx'", "ny'", "nz'")
    linear_names = ("x", "x'", "y", "y'", "α", "α'", "β", "β'")
    input_names = ("fx", "fy")

    def __post_init__(self) -> None:
        arguments.parameters(self, "length", "mass", above=0)
        arguments.parameters(self, "base_mass", "gravity", "friction", at_least=0)

    def state(
        self,
        tilt: float = 0.0,
        azimuth: float = 0.0,
        tilt_rate: float = 0.0,
        azimuth_rate: float = 0.0,
        base: ArrayLike = (0.0, 0.0),
        base_velocity: ArrayLike = (0.0, 0.0),
        **named: float,
    ) -> Array:
        """The state with the rod `tilt` from vertical, leaning toward `azimuth` from the x axis.

        Or name the linear model's states, as in `rod.state(alpha=0.2, x_dot=1)`.
        """
        theta, phi = arguments.angle("tilt", tilt), arguments.angle("azimuth", azimuth)
        outward = np.array([np.cos(phi), np.sin(phi), 0.0])
        around = np.array([-np.sin(phi), np.cos(phi), 0.0])
        n = np.sin(theta) * outward + [0.0, 0.0, np.cos(theta)]
        state = np.concatenate([
            arguments.vector("base", base, "xy"),
            arguments.vector("base_velocity", base_velocity, ("x'", "y'")),
            n,
            arguments.number("tilt_rate", tilt_rate) * np.cross(around, n)
            + arguments.number("azimuth_rate", azimuth_rate) * np.sin(theta) * around,
        ])  # fmt: skip
        return self._set_by_name(state, named)

    def linearize(
        self, state: object = None, force: object = None, *, moving: bool = False
    ) -> Linearization:
        """The model with states x, x', y, y', α, α', β, β'. By default it is for small tilts."""
        if state is not None or force is not None or type(self).rates is not Rod.rates:
            nz = initial_state(self, state)[6]
            if nz < -0.999:
                accepted = "clear of hanging, where α and β jump. A Pillar or a Mechanism can hang"
                raise arguments.refusal("state", state, accepted)
            return super().linearize(state, force, moving=moving)
        C1, C2, D1, D2 = coefficients(self.gravity, self.mass, self.base_mass, self.length)
        b = self.friction  # which adds −b x' to the force
        A = [  # for x, x', α and α'
            [0, 1, 0, 0],
            [0, -b * C2, C1, 0],
            [0, 0, 0, 1],
            [0, -b * D2, D1, 0],
        ]
        B = [[0], [C2], [0], [D2]]
        return self._state_space(both_planes(A), both_planes(B), np.zeros(8), np.zeros(2))

    def _units(self) -> dict[str, str]:
        return super()._units() | {"x": "m", "y": "m"}

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        force = force[0] - self.friction * state[2], force[1] - self.friction * state[3]
        return rates(state, force, self.gravity, self.mass, self.base_mass, self.length)

    def linear_state(self, state: Numbers) -> Numbers:
        """x, x', y, y', α, α', β, β', where (α, β) = θ (cos φ, sin φ)."""
        x, y, vx, vy, nx, ny, nz, wx, wy, wz = state
        nx = nx + 1e-100  # a vertical rod has no azimuth: give it φ = 0
        sine = (nx * nx + ny * ny) ** 0.5
        theta, cos_phi, sin_phi = np.arctan2(sine, nz), nx / sine, ny / sine
        outward = nz * (cos_phi * wx + sin_phi * wy) - sine * wz  # θ'
        around = (cos_phi * wy - sin_phi * wx) * theta / sine  # θ φ'
        alpha_rate = outward * cos_phi - around * sin_phi
        beta_rate = outward * sin_phi + around * cos_phi
        return x, vx, y, vy, theta * cos_phi, alpha_rate, theta * sin_phi, beta_rate

    def checked(self, start: object) -> Array:
        try:
            state = super().checked(start)
        except ValueError as error:
            raise ValueError(f"{error}. rod.state(tilt=...) makes one") from None
        require_attitude(state, "rod")
        n, rate = state[4:7], state[7:]
        n /= np.sqrt(n.dot(n))
        rate -= n.dot(rate) * n
        return state

    def uprightness(self, state: Numbers) -> Any:
        return state[6]

    def normal_force(self, state: Numbers, force: Numbers) -> Any:
        rise = self.length / 2 * self.rates(state, force)[9]
        return (self.base_mass + self.mass) * self.gravity + self.mass * rise

    def energy(self, state: Numbers) -> Any:
        """Kinetic plus potential energy, J, with height measured from the plane."""
        _, _, vx, vy, _, _, nz, wx, wy, wz = state
        m, l = self.mass, self.length / 2
        base = self.base_mass * (vx**2 + vy**2) / 2
        center = m * ((vx + l * wx) ** 2 + (vy + l * wy) ** 2 + (l * wz) ** 2) / 2
        turning = m * self.length**2 / 12 * (wx**2 + wy**2 + wz**2) / 2
        return base + center + turning + m * self.gravity * l * nz

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        nx, ny, nz = state[4:7]
        return {
            "tilt": np.arctan2(np.hypot(nx, ny), nz),
            "azimuth": np.arctan2(ny, nx),
            "energy": self.energy(state),
            "normal_force": self.normal_force(state, force),
        }

    def picture_of(self, run: RunLike) -> Picture:
        return rod_picture(run, self.length)

    _state_from_linear = staticmethod(_state_from)

    def _set_by_name(self, state: Array, named: Mapping[str, Any]) -> Array:
        if arguments.are_among(named, self.state_names):
            return super()._set_by_name(state, named)
        linear = np.array(self.linear_state(state))
        return _state_from(set_by_name(linear, named, self.linear_names))

    def _wrapped_angles(self, example: Array) -> list[int]:
        return [4, 6]  # α and β
