"""A simulated person balances a stick before a simulated camera, so the true force is known.

The hand is a point mass, pushed sideways by a muscle that follows its command through two lags.
The command is delayed feedback on the lean and on the hand's position. The lean is misjudged by a
slowly wandering amount, which keeps the stick swaying, and the hand bobs a little.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.plants.plant import Numbers, Plant
from upright.plants.stick import Stick
from upright.recordings.recording import Recording
from upright.recovery.motion import StickMotion
from upright.simulation.simulate import simulate

HAND_MASS, LAG = 1.2, 0.02
"""kg, and s for each of the muscle's two lags."""

WARM_UP, LONGEST = 2.0, 600.0
"""How long the stick is balanced before the camera starts, and the longest trial, s."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Trial(StickMotion):
    """What the camera saw, and the truth behind it, with a row for each frame. z is up."""

    recording: Recording
    markers: dict[str, float]
    """Each marker's distance from the fingertip, m."""

    def error(self, force: ArrayLike) -> float:
        """The RMS length of the error in an estimate of the force, less 0.5 s at each end, N."""
        if np.shape(force) != self.force.shape:
            raise ValueError(f"force must have shape {self.force.shape}, but has {np.shape(force)}")
        edge = round(0.5 * self.recording.rate)
        errors = (np.asarray(force) - self.force)[edge:-edge]
        return float(np.sqrt(np.mean((errors**2).sum(axis=1))))

    def __repr__(self) -> str:
        tilt = np.degrees(np.arccos(self.direction[:, 2].min()))
        return f"<Trial: simulated, {self.recording.time[-1]:.4g} s, largest tilt {tilt:.1f}°>"


@dataclass(frozen=True)
class StickOnHand(Plant):
    """The stick on the hand. The inputs are two commands to the muscle, and a height to hold."""

    stick: Stick

    state_names = (*Stick.state_names, "ax", "ay", "az", "mx", "my", "mz")
    input_names = ("ux", "uy", "height")

    def state(self, **named: float) -> Array:
        return self._set_by_name(np.append(self.stick.state(), np.zeros(6)), named)

    def uprightness(self, state: Numbers) -> object:
        return state[8]

    def contact_force(self, state: Numbers) -> Numbers:
        """The force for which the hand and the foot of the stick accelerate alike.

        A unit force along the stick accelerates its foot by 1/m, and one across it by 1/m + l²/J.
        """
        m, l = self.stick.mass, self.stick.balance_point
        along = 1 / HAND_MASS + 1 / m
        across = along + l * l / self.stick.inertia
        (nx, ny, nz, wx, wy, wz), (mx, my, mz) = state[6:12], state[15:]
        ax, ay, az = (
            mx / HAND_MASS,
            my / HAND_MASS,
            mz / HAND_MASS + self.stick.gravity * (1 + m / HAND_MASS),
        )
        extra = (ax * nx + ay * ny + az * nz) * (1 / along - 1 / across)
        extra = extra - l * (wx * wx + wy * wy + wz * wz) / along
        return ax / across + extra * nx, ay / across + extra * ny, az / across + extra * nz

    def rates(self, state: Numbers, force: Numbers) -> Numbers:
        ux, uy, height = force
        lagging = ux, uy, 60 * (height - state[2]) - 12 * state[5], *state[12:]
        lags = [(lagging[i] - lagging[i + 3]) / LAG for i in range(6)]
        return *self.stick.rates(state[:12], self.contact_force(state)), *lags


def simulate_trial(
    duration: float = 15.0,
    *,
    seed: int = 0,
    sway: float = 0.025,
    delay: float = 0.1,
    noise: float = 0.0005,
) -> Trial:
    """A simulated recording of the default `Stick` at 120 Hz, with markers at 0.2 and 0.7 m.

    Args:
        sway: The standard deviation of the error in judging the lean, rad.
        delay: The reaction time, s. The hand drops the stick if it is over about 0.12.
        noise: The camera's standard deviation in each coordinate, m.
    """
    if not 2 <= arguments.number("duration", duration) <= LONGEST:
        raise arguments.refusal("duration", duration, f"from 2 to {LONGEST:g} s")
    sway = arguments.number("sway", sway, at_least=0)
    noise = arguments.number("noise", noise, at_least=0)
    stick, markers, rate = Stick(), {"lower": 0.2, "upper": 0.7}, 120.0
    person_rng, camera_rng = np.random.default_rng(arguments.seed(seed)).spawn(2)

    # The misjudgements along x and y, and the hand's height, are sums of random sinusoids.
    count = 60
    hertz = np.array([[1.5], [1.5], [0.6]]) * np.exp(person_rng.normal(0, 0.6, (3, count)))
    phases = person_rng.uniform(0, 2 * np.pi, (3, count))
    sizes = np.array([22 * sway, 22 * sway, 0.012]) * np.sqrt(2 / count)
    gains = np.zeros((3, 18))
    gains[0, [0, 3, 6, 9]] = gains[1, [1, 4, 7, 10]] = 1.0, 1.8, 22.0, 6.5

    def command(t: float, x: Array) -> Array:
        return np.asarray(gains @ x + sizes * np.sin(2 * np.pi * t * hertz + phases).sum(axis=1))

    held, frames = StickOnHand(stick), round((WARM_UP + duration) * rate)
    run = simulate(
        held, command, duration=frames / rate, delay=delay, step=1 / rate, stop_on_fall=True
    )
    if run.fell_at is not None:
        raise ValueError(f"the hand dropped the stick: lessen delay = {delay:g} or sway = {sway:g}")
    rows = run.state[round(WARM_UP * rate) :]
    state = rows[:, :12] + np.eye(12)[2]  # the hand is 1 m above the floor
    seen = {
        name: camera_rng.normal(state[:, :3] + distance * state[:, 6:9], noise)
        for name, distance in markers.items()
    }
    force = np.column_stack(list(held.contact_force(rows.T)))
    return Trial(
        recording=Recording(rate, seen), stick=stick, markers=markers, force=force, state=state
    )
