"""States as a reader gives them: by name, in a list of starts, or by mistake in degrees."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array

MAX_STARTS = 1_000_000


def is_angle(name: str) -> bool:
    """Whether a state's name is one that is customary for an angle."""
    customary = r"(var)?(alpha|beta|gamma|theta|phi|psi|angle|tilt|lean)_?\d*"
    return bool(re.fullmatch(customary, arguments.spelled(name)))


def warn_of_degrees(names: Sequence[str], values: Array) -> None:
    for name, value in zip(names, values, strict=True):
        if is_angle(name):
            arguments.angle(name, value)


def set_by_name(state: Array, named: Mapping[str, Any], names: Sequence[str]) -> Array:
    """`state`, whose entries have these `names`, with the named ones changed."""
    places = arguments.places("the name of a state", named, names)
    for i, value in zip(places, named.values(), strict=True):
        check = arguments.angle if is_angle(names[i]) else arguments.number
        state[i] = check(names[i], value)
    return state


def require_attitude(state: Array, plant: str) -> None:
    """A state that ends with a direction n and its rate must have n·n = 1 and n·n' = 0."""
    n, rate = state[-6:-3], state[-3:]
    speed = max(1.0, *map(abs, rate.tolist()))
    if abs(n.dot(n) - 1) > 1e-4 or abs(n.dot(rate)) > 1e-4 * speed:
        accepted = f"a unit vector n and a rate n' at right angles to it, as {plant}.state() makes"
        raise arguments.refusal("the last six entries of start", state[-6:], accepted)


def list_of_starts(starts: Any, names: Sequence[str]) -> list[Any]:
    """The starts of a sweep, from any iterable of states or from a DataFrame."""
    if hasattr(starts, "columns"):
        starts = arguments.array("starts", starts, names)
    listed = np.iterable(starts) and not isinstance(starts, Mapping)
    rows = list(islice(starts, MAX_STARTS + 1)) if listed else []
    one_state = rows and np.isscalar(rows[0]) and len(names) > 1
    if not listed or one_state or len(rows) > MAX_STARTS:
        raise arguments.refusal("starts", starts, f"a list of at most {MAX_STARTS:,} states")
    return rows
