"""A rigid rocket that flies in one vertical plane, on an engine that swivels at its foot.

    m x'' = T sin(θ + δ) + D                           D = c (w − x') |w − x'|
    m z'' = T cos(θ + δ) − m g                         J = m d²/12
    J θ'' = T (e cos δ − (d/2) sin δ) + D b cos θ      m' = −T/vₑ

x and z place the centre of mass, with z = 0 when the rocket stands on the ground. The lean θ,
and the thrust's angle δ from the hull, are positive toward +x. Fuel is spread evenly along the
hull. The model has no slosh, no lag in the engine, no drag against the descent, and no legs:
a flight is over at z = 0.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.pictures.machines import rocket_picture
from upright.pictures.picture import Motion, Picture
from upright.plants.plant import Numbers, Plant


@dataclass(frozen=True)
class Rocket(Plant):
    """The rocket. Its inputs are the throttle, from 0 to 1, and the gimbal angle δ.

    The engine obeys them as far as its limits allow, so with no controller it still burns at
    `least_throttle`. It stops when the fuel is gone. The state ends with two constants that a
    controller is not shown, the wind w and the offset e. A run ends at touchdown, which is also its
    `fell_at`.

    >>> import upright as up
    >>> rocket = Rocket()
    >>> up.simulate(rocket, None, rocket.state(z=20))
    <Run: down at 3.99 s, 0.0 m from the mark, sinking at 10.0 m/s and leaning 0.0°>
    """

    length: float = 10.0
    """d, m."""
    dry_mass: float = 1000.0
    """kg."""
    thrust: float = 20_000.0
    """At full throttle, N."""
    least_throttle: float = 0.4
    """The engine cannot be turned lower than this."""
    gimbal_limit: float = float(np.radians(6))
    """The most that the engine swivels either way."""
    exhaust_speed: float = 2500.0
    """vₑ, m/s."""
    drag: float = 6.0
    """c, the sideways force of the air at 1 m/s, kg/m."""
    drag_height: float = 1.0
    """b, how far up the hull from the centre of mass that force acts, m."""
    gravity: float = 9.81
    """m/s²."""

    state_names = ("x", "x'", "z", "z'", "θ", "θ'", "m", "wind", "offset")
    linear_names = state_names[:7]
    input_names = ("throttle", "gimbal")
    force_unit = ""
    disturbance_caveat = "For moving air, start from rocket.state(wind=...)"

    def __post_init__(self) -> None:
        arguments.parameters(self, "length", "dry_mass", "thrust", "exhaust_speed", above=0)
        arguments.parameters(self, "least_throttle", "gimbal_limit", "drag", "gravity", at_least=0)
        arguments.parameters(self, "drag_height")
        if self.least_throttle > 1:
            raise arguments.refusal("least_throttle", self.least_throttle, "from 0 to 1")
        if self.gimbal_limit > np.pi / 2:
            raise arguments.refusal("gimbal_limit", self.gimbal_limit, "in radians, at most π/2")

    @property
    def input_bounds(self) -> dict[str, tuple[float, float]]:  # type: ignore[override]
        most = self.gimbal_limit
        return {"throttle": (self.least_throttle, 1.0), "gimbal": (-most, most)}

    def state(  # type: ignore[override]
        self,
        x: float = 0.0,
        z: float = 50.0,
        velocity: tuple[float, float] = (0.0, 0.0),
        tilt: float = 0.0,
        tilt_rate: float = 0.0,
        fuel: float = 100.0,
        wind: float = 0.0,
        offset: float = 0.0,
        **named: float,
    ) -> Array:
        """A state. `wind` is the air's speed, and `offset` is how far the centre of mass lies from
        the hull's axis. Both are positive toward +x."""
        number = arguments.number
        vx, vz = arguments.vector("velocity", velocity, ("x'", "z'"))
        state = np.array([
            number("x", x), vx, number("z", z, above=0), vz,
            arguments.angle("tilt", tilt), number("tilt_rate", tilt_rate),
            self.dry_mass + number("fuel", fuel, at_least=0),
            number("wind", wind), number("offset", offset),
        ])  # fmt: skip
        return self._set_by_name(state, named)

    def checked(self, start: object) -> Array:
        state = super().checked(start)
        if state[6] < self.dry_mass * (1 - 1e-6):
            accepted = f"at least the dry mass, {self.dry_mass:g} kg, as rocket.state() makes"
            raise arguments.refusal("the m of start", state[6], accepted)
        return state

    def _engine(self, state: Numbers, force: Numbers) -> tuple[Any, Any]:
        """T and δ. The thrust fades over the last gram of fuel, so that the rates never jump."""
        fed = np.clip((state[6] - self.dry_mass) / 1e-3, 0, 1)
        throttle = np.clip(force[0], self.least_throttle, 1)
        delta = np.clip(force[1], -self.gimbal_limit, self.gimbal_limit)
        return self.thrust * throttle * fed, delta

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        _, vx, _, vz, theta, omega, m, w, e = state
        (T, delta), d = self._engine(state, force), self.length
        D = self.drag * (w - vx) * abs(w - vx)
        ax, az = (T * np.sin(theta + delta) + D) / m, T * np.cos(theta + delta) / m - self.gravity
        torque = T * (e * np.cos(delta) - d / 2 * np.sin(delta))
        torque = torque + D * self.drag_height * np.cos(theta)
        burn = -T / self.exhaust_speed
        return vx, ax, vz, az, omega, torque / (m * d * d / 12), burn, 0 * w, 0 * e  # two constants

    def linear_state(self, state: Numbers) -> Numbers:
        return state[:7]

    def uprightness(self, state: Numbers) -> Any:
        """The height, in place of the usual cosine: a rocket is down when it meets the ground."""
        return state[2]

    def end_conditions(self, state: Numbers) -> dict[str, Any]:
        return {"touchdown": state[2]}

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        """`thrust` and `delta` are what the engine really does."""
        T, delta = self._engine(state, force)
        return {"thrust": T, "delta": delta, "fuel": state[6] - self.dry_mass}

    def outcome(self, state: Array, time: float, fell: bool) -> str:
        x, _, z, vz, theta = state[:5]
        lean = f"leaning {abs(np.degrees(theta)):.1f}°"
        if not fell:
            return f"at {time:.4g} s it is {z:.1f} m up and {lean}"
        place = f"down at {time:.2f} s, {abs(x):.1f} m from the mark"
        return f"{place}, sinking at {-vz:.1f} m/s and {lean}"

    def picture_of(self, run: Motion) -> Picture:
        return rocket_picture(run, self.length, self.thrust)
