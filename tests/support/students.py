"""Plants and laws as students write them, drawn at random. Each is stable, or soon falls."""

import math

import numpy as np

import upright as up

SPRINGS = {
    "linear": lambda x: x,
    "cubic": lambda x: x + x**3,
    "sine": lambda x: np.sin(x),
    "math": lambda x: math.sin(x),
    "clipped": lambda x: np.clip(x, -0.3, 0.3) + 0.1 * x,
    "if": lambda x: x if x > 0 else 3 * x,
    "where": lambda x: np.where(x > 0, x, 3 * x),
    "table": lambda x: np.interp(x, [-2, -0.2, 0.2, 2], [-3, -0.1, 0.1, 3]),
}
DRAGS = {
    "viscous": lambda v: v,
    "air": lambda v: v * abs(v) + 0.1 * v,
    "dry": lambda v: np.tanh(v / 0.1),
    "max": lambda v: max(v, 0.2 * v),
}
LAWS = {
    "gains": lambda K: K,
    "matmul": lambda K: lambda t, x: -K @ x,
    "unpacked": lambda K: lambda t, x: -K[0, 0] * x[0] - K[0, 1] * x[1] + 0.3 * np.sin(2 * t),
    "float": lambda K: lambda t, x: float(-K.dot(x)[0]),
    "saturated": lambda K: lambda t, x: np.clip(-K @ x, -1, 1),
    "min": lambda K: lambda t, x: min(1, max(-1, -K[0] @ x)),
}


def plant_of(rates, *names, **more):
    members = {"state_names": names or ("x", "v"), "input_names": ("f",), **more}
    return type("Mine", (up.Plant,), {"rates": lambda _, x, f: rates(x, f), **members})()


def drawn(seed):
    """A plant, a controller, and that controller as a function."""
    random = np.random.default_rng(seed)
    spring, drag, law = (
        list(kinds.values())[(seed + seed // 8) % len(kinds)] for kinds in (SPRINGS, DRAGS, LAWS)
    )
    k, c, K = random.uniform(2, 30), random.uniform(0.3, 2), random.uniform(0.5, 4, (1, 2))

    def rates(state, force):
        x, v = state
        return v, force[0] - k * spring(x) - c * drag(v)

    controller = law(K)
    plant = plant_of(rates, end_conditions=lambda _, state: {"stop": 1.2 - state[0]})
    return plant, controller, controller if callable(controller) else lambda t, x: -K @ x
