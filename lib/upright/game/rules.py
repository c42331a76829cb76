"""The rules of the game. web/physics/pillar.js plays by the same ones, to the last bit."""

import math

from upright import arguments
from upright.plants.pillar import Pillar

RATE = 60
"""Ticks of the game's clock in a second."""

TORQUE = 200.0
"""What a key gives, and the most that the autopilot can, N m."""

TRACKING_TIME = 0.5
"""The tracking time of the autopilot's anti-windup, s."""

LEVELS = {
    "easy": Pillar(length=12.0, mass=5.0, damping=60.0),
    "normal": Pillar(length=6.0, mass=10.0, damping=60.0),
    "hard": Pillar(length=3.0, mass=20.0, damping=60.0),
}
"""Gravity's torque is the same on all three. Only the inertia differs, and so the pace."""

_DIVISORS = [float(n * (n + 1)) for n in range(28, 0, -2)]


def pillar_of(level: object) -> Pillar:
    if not isinstance(level, str) or level not in LEVELS:
        raise arguments.refusal("level", level, f"one of {', '.join(map(repr, LEVELS))}")
    return LEVELS[level]


def _sine(x: float) -> float:
    """By its Taylor series. Libraries differ in the last bit, and the pillar magnifies that."""
    x -= math.tau * math.floor(x / math.tau + 0.5)
    total, square = 1.0, x * x
    for divisor in _DIVISORS:
        total = 1 - total * square / divisor
    return x * total


def tick(pillar: Pillar, theta: float, omega: float, torque: float) -> tuple[float, float]:
    """The state one tick later, by one step of RK4 with the torque held."""
    h, I, G, gamma = 1 / RATE, pillar.inertia, pillar.toppling, pillar.damping

    def acceleration(theta: float, omega: float) -> float:
        return (G * _sine(theta) - gamma * omega + torque) / I

    a1 = acceleration(theta, omega)
    w2 = omega + h / 2 * a1
    a2 = acceleration(theta + h / 2 * omega, w2)
    w3 = omega + h / 2 * a2
    a3 = acceleration(theta + h / 2 * w2, w3)
    w4 = omega + h * a3
    a4 = acceleration(theta + h * w3, w4)
    return theta + h / 6 * (omega + 2 * (w2 + w3) + w4), omega + h / 6 * (a1 + 2 * (a2 + a3) + a4)
