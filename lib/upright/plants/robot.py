"""A robot with straight knees, seen from the side: a foot, legs, and a body on a hip.

    m l² θ'' = m g l sin θ + τₐ − τₕ,        I (θ'' + φ'') = τₕ

Those hold while the hip is free. By default it is `locked`, and the body turns with the legs:

    (m l² + I) θ'' = m g l sin θ + τₐ

The legs lean θ from upright and the body bends φ from the legs, both positive toward +x. All the
mass is in the body, with its centre at the hip, so that the body is a flywheel. The ankle is on
the ground, at the middle of the foot. The foot never slips, and the ankle gives no more torque
than leaves it flat, which is N times half its length when the ground pushes up with N.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.pictures.machines import robot_picture
from upright.pictures.picture import Motion, Picture
from upright.plants.plant import Numbers, Plant

STOP_RATE = 100.0
"""How fast the body would ring on the stiff, damped spring that ends the hip's travel, rad/s."""

STOP_DAMPING = 0.25
"""That spring's torque grows by this part for each rad/s at which it is pressed, s."""


@dataclass(frozen=True)
class Robot(Plant):
    """The robot. Its inputs are the ankle's and the hip's torques, obeyed as far as they can be.

    >>> import upright as up
    >>> robot = Robot()
    >>> [up.simulate(robot, [[2000, 600, 0, 0], [0] * 4], robot.state(push=push), 3).fell_at is None
    ...  for push in (20, 21)]
    [True, False]
    """

    height: float = 0.9
    """l, from the ankle to the hip, m."""
    mass: float = 60.0
    """kg."""
    inertia: float = 4.0
    """I, of the body about the hip, kg m²."""
    foot: float = 0.2
    """Heel to toe, m."""
    locked: bool = True
    """Whether the hip is rigid. If so, its input is ignored."""
    hip_torque: float = 100.0
    """The most that the hip's motor gives, N m."""
    hip_travel: float = float(np.radians(45))
    """How far the hip bends either way before it meets its stop."""
    gravity: float = 9.81
    """m/s²."""

    state_names = ("θ", "θ'", "φ", "φ'")
    input_names = ("ankle", "hip")
    force_unit = "N m"
    disturbance_caveat = "For a shove at the hip, start from robot.state(push=...)"

    def __post_init__(self) -> None:
        arguments.parameters(self, "height", "mass", "inertia", "gravity", above=0)
        arguments.parameters(self, "foot", "hip_torque", "hip_travel", at_least=0)
        if self.foot > self.height:
            raise arguments.refusal("foot", self.foot, f"at most the height, {self.height:g} m")
        if self.hip_travel > np.pi:
            raise arguments.refusal("hip_travel", self.hip_travel, "in radians, at most π")
        if not isinstance(self.locked, bool):
            raise arguments.refusal("locked", self.locked, "True or False")

    @property
    def _swinging(self) -> float:
        """The inertia that turns with the legs, about the ankle."""
        return self.mass * self.height**2 + self.locked * self.inertia

    @property
    def pole(self) -> float:
        """ω, the rate at which a small lean grows, 1/s."""
        return float(np.sqrt(self.mass * self.gravity * self.height / self._swinging))

    def state(self, tilt: float = 0.0, push: float = 0.0, **named: float) -> Array:
        """The state just after a level blow at the hip, of `push` N s, on a robot at rest."""
        theta = arguments.angle("tilt", tilt)
        rate = arguments.number("push", push) * self.height * np.cos(theta) / self._swinging
        return self._set_by_name(np.array([theta, rate, 0.0, 0.0 if self.locked else -rate]), named)

    def checked(self, start: object) -> Array:
        state = super().checked(start)
        if self.locked and state[3]:
            raise arguments.refusal("the φ' of start", state[3], "zero, since the hip is locked")
        return state

    @property
    def input_bounds(self) -> dict[str, tuple[float, float]]:  # type: ignore[override]
        return {"hip": (-self.hip_torque, self.hip_torque)}

    def acting_force(self, state: Numbers, force: Numbers) -> Numbers:
        return self._acting(state, force)[0], force[1] * (not self.locked)

    def capture_point(self, state: Numbers) -> Any:
        """l (θ + θ'/ω), m: where the ground must push to stop the linear model."""
        return self.height * (state[0] + state[1] / self.pole)

    def _acting(self, state: Numbers, force: Numbers) -> tuple[Any, Any, Any]:
        """The torques that really act at the ankle and the hip, and the ground's push N."""
        theta, omega, phi, phi_rate = state
        m, g, l, a = self.mass, self.gravity, self.height, self.foot / 2
        over = phi - np.clip(phi, -self.hip_travel, self.hip_travel)
        stop = self.inertia * STOP_RATE**2 * (over + abs(over) * phi_rate * STOP_DAMPING)
        hip = (np.clip(force[1], -self.hip_torque, self.hip_torque) - stop) * (not self.locked)

        # The hip is at the height z = l cos θ, so N = m (g + z''). That is idle − c τₐ, where idle
        # is N with no torque at the ankle. The foot stays flat while |τₐ| ≤ a N. Solve for τₐ.
        c = m * l * np.sin(theta) / self._swinging
        idle = m * (g - l * omega**2 * np.cos(theta)) - c * (m * g * l * np.sin(theta) - hip)
        most = a * np.maximum(idle, 0)
        ankle = np.clip(force[0], -most / (1 - a * c), most / (1 + a * c))
        return ankle, hip, idle - c * ankle

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        ankle, hip, _ = self._acting(state, force)
        toppling = self.mass * self.gravity * self.height * np.sin(state[0])
        lean = (toppling + ankle - hip) / self._swinging
        return state[1], lean, state[3], (hip / self.inertia - lean) * (not self.locked)

    def uprightness(self, state: Numbers) -> Any:
        return np.cos(state[0])

    def normal_force(self, state: Numbers, force: Numbers) -> Any:
        return self._acting(state, force)[2]

    def signals(self, state: Numbers, force: Numbers) -> dict[str, Any]:
        """The torques are those that really act. `pressure` is the centre of pressure, m."""
        ankle, hip, N = self._acting(state, force)
        return {
            "ankle_torque": ankle,
            "hip_torque": hip,
            "normal_force": N,
            "pressure": -ankle / np.maximum(N, 1e-12),
            "capture": self.capture_point(state),
            "bend": state[2],
        }

    def outcome(self, state: Array, time: float, fell: bool) -> str:
        lean = f"at {time:.4g} s it leans {abs(np.degrees(state[0])):.1f}°"
        return f"fell at {time:.2f} s" if fell else lean

    def picture_of(self, run: Motion) -> Picture:
        return robot_picture(run, self.height, self.foot)

    def _links(self, state: Array) -> list[Any]:
        legs, body = state[0], state[0] + state[2]
        hip = self.height * np.sin(legs), self.height * np.cos(legs)
        head = hip[0] + 0.7 * self.height * np.sin(body), hip[1] + 0.7 * self.height * np.cos(body)
        return [((0.0, 0.0), hip), (hip, head)]
