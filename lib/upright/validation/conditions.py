"""The conditions of a run: how long it may be, and its wind, target and noise."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function, nearby
from upright.engine.tracer import flattened, is_traced

MAX_ROWS = 1_000_000
"""The most instants that a run may record: about 300 MB for the rod."""

MAX_PERIODS = 200_000
"""The most samples, or lengths of the delay, that a run may last."""


def row_spacing(step: object, duration: object) -> float:
    spacing = arguments.number("step", step, above=0)
    _refuse_beyond(MAX_ROWS, arguments.number("duration", duration), "step", spacing)
    return spacing


def sample_time(given: object, duration: float, delay: float, *, noisy: bool) -> float | None:
    """The period of the samples, or None for a continuous loop."""
    if given is not None:
        period = arguments.number("sample_time", given, above=0)
        _refuse_beyond(MAX_PERIODS, duration, "sample_time", period)
        return period
    if noisy:
        raise arguments.refusal("sample_time", None, "given, since noise comes with each sample")
    if delay:
        _refuse_beyond(MAX_PERIODS, duration, "delay", delay)
    return None


def _refuse_beyond(limit: int, duration: float, name: str, period: float) -> None:
    if duration / period > limit:
        raise ValueError(
            f"duration = {duration:g} s is {duration / period:.3g} times {name} = {period:g} s, "
            f"and the limit is {limit:,} times. Shorten the duration or lengthen the {name}"
        )


def noise_sizes(name: str, given: Any, signals: Sequence[str]) -> Array:
    """One size for each signal, from a number for all, or from some by name."""
    given_each = [given] * len(signals) if np.isscalar(given) else given
    sizes = arguments.vector(name, given_each, signals)
    if (sizes < 0).any():
        raise arguments.refusal(name, given, "0 or more for every state")
    return sizes


def require_forces(inputs: Sequence[str], disturbance_caveat: str) -> None:
    """A plant has such a caveat if its inputs are commands, to which no force can be added."""
    if disturbance_caveat:
        raise ValueError(
            "wind and kicks are forces, which cannot be added to this plant's commands "
            f"({', '.join(inputs)}). {disturbance_caveat}"
        )


def wind(given: Any, inputs: Sequence[str], *, recorded: bool) -> Function | None:
    """The wind, if there is one, as a function of time."""
    return None if given is None else _of_time("wind", given, inputs, arguments.vector, recorded)


def target(
    given: Any, signals: Sequence[str], measured: Sequence[int], *, recorded: bool
) -> Function:
    """The target of each signal, as a function of time.

    A controller that measures only the signals at some places takes a target for those alone.
    """
    own = list(dict.fromkeys(signals[i] for i in measured))

    def read(name: str, values: Any, signals: Sequence[str]) -> Array:
        if own and not hasattr(values, "keys") and np.size(values) == len(own) != len(signals):
            values = dict(zip(own, np.ravel(values), strict=True))
        vector = arguments.vector(name, values, signals)
        if own and np.delete(vector, measured).any():
            accepted = f"for what the controller measures, which is {', '.join(own)}"
            raise arguments.refusal(name, values, accepted)
        return vector

    return _of_time("target", given, signals, read, recorded)


def _of_time(
    name: str, given: Any, parts: Sequence[str], read: Callable[..., Array], recorded: bool
) -> Function:
    """A constant or a function of time, whose values `read` checks and puts in order."""
    if not callable(given):
        constant = read(name, given, parts)
        return Function(f"the {name}", lambda t: constant, len(parts), 0.0, timed=True)

    def at(t: float) -> Array:
        values = given(t)
        if not is_traced(t):
            return read(f"{name} at t = {t:.6g} s", values, parts)
        # Tracers cannot be checked. So `read` is given 1, 2, 3, ... and shows where each belongs.
        named = isinstance(values, Mapping)
        entries = flattened(list(values.values()) if named else values)
        places = range(1, len(entries) + 1)
        order = read(name, dict(zip(values, places, strict=True)) if named else places, parts)
        choices = [0.0, *entries]
        return np.array([choices[int(place)] for place in order], dtype=object)

    return Function(f"the {name}", at, len(parts), 0.0, timed=True, recorded=recorded)


def require_measurable(
    names: Sequence[str], signals: Callable[[Array, Array], list[Any]], state: Array, force: Array
) -> None:
    """A measurement that depends on the force would close an algebraic loop."""
    state = nearby(state, 0.1)
    unpushed, pushed = signals(state, force), signals(state, nearby(force, 0.1))
    for name, a, b in zip(names, unpushed, pushed, strict=True):
        if not np.allclose(a, b, rtol=1e-12, atol=0):
            raise ValueError(
                f"{name} cannot be measured, since it depends on the force at that instant"
            )
