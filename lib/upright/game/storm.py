"""The weather of a round: a crosswind, gusts and birds, all growing stronger with time.

It is a function of the seed and the tick alone, made of plain arithmetic, so that
web/physics/storm.js gives the same numbers to the last bit.
"""

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.game.rules import RATE
from upright.simulation.kicks import hashed_uniform

SLOT = 3 * RATE
"""Each stretch of this many ticks, but the first, holds one gust or one bird."""

GUST, BIRD = 90, 6
"""How many ticks each lasts."""

MAX_DURATION = 600.0
"""The limit on a round, s. Long before it the wind alone is stronger than the motor."""


def weather(seed: int, duration: float) -> Array:
    """The torque on the pillar in each tick, N m, in three rows: crosswind, gusts and birds."""
    seed = arguments.seed(seed)
    if arguments.number("duration", duration, above=0) > MAX_DURATION:
        raise arguments.refusal("duration", duration, f"at most {MAX_DURATION:g} s")
    count = max(round(duration * RATE), 1)
    ticks = np.arange(count)
    swell, flutter = _value_noise(seed, 0, ticks / 240), _value_noise(seed, 1, ticks / 20)
    torques = np.zeros((3, count + SLOT))
    torques[0, :count] = (10 + 0.8 * (ticks / RATE)) * swell + 30 * flutter
    torques[0, :count] *= np.minimum(ticks / 240, 1)  # a moment's grace at the start
    for slot in range(1, -(-count // SLOT)):
        # Each pair of slots has one of each, in either order.
        bird = (hashed_uniform(seed, 8 * (slot // 2) + 2) < 0.5) == (slot % 2 == 0)
        when, side, size = (hashed_uniform(seed, 8 * slot + i) for i in (3, 4, 5))
        start = SLOT * slot + int(when * (SLOT - GUST))
        strength = (1 if side < 0.5 else -1) * (0.7 + 0.3 * size) * (1 + start / RATE / 30)
        if not bird:
            part = (np.arange(GUST) + 0.5) / GUST
            bump = 4 * part * (1 - part)
            torques[1, start : start + GUST] = 50 * strength * bump * bump
        else:
            torques[2, start : start + BIRD] = 220 * strength
    return torques[:, :count]


def _value_noise(seed: int, stream: int, place: Array) -> Array:
    """Value noise: a smooth curve through a random height between −1 and 1 at each whole number."""
    knot = place.astype(int)
    heights = np.array([2 * hashed_uniform(seed, 8 * i + stream) - 1 for i in range(knot[-1] + 2)])
    part = place - knot
    ease = part * part * (3 - 2 * part)
    return np.asarray(heights[knot] + (heights[knot + 1] - heights[knot]) * ease)
