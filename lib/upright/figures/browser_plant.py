"""A plant and the conditions of a run, as the browser's simulator takes them (web/physics)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.engine.derivatives import tangent
from upright.engine.function import Function
from upright.engine.tape import Tape
from upright.plants.plant import Plant, initial_state
from upright.plants.tapes import tape_of
from upright.simulation.experiment import Experiment
from upright.simulation.kicks import checked_kicks
from upright.validation.conditions import row_spacing
from upright.validation.recording import explained

MAX_STATES = 20
"""With more, the browser could not solve the Riccati equation while a slider moves."""


def browser_model(
    plant: Plant, parameters: Mapping[str, float], signals: Sequence[str] = ()
) -> dict[str, Any]:
    """The `Model` of plant.js. Its readings are the linear state, and then any other `signals`."""
    if len(plant.state_names) > MAX_STATES:
        raise ValueError(
            f"a live figure takes at most {MAX_STATES} states, but the plant has "
            f"{len(plant.state_names)}. Use up.explore, which computes in Python"
        )
    rest, no_force = initial_state(plant, None), np.zeros(len(plant.input_names))
    others = [name for name in signals if arguments.place(name, plant.linear_names) is None]

    def rates(plant: Plant, state: Array, force: Array) -> Any:
        return plant.rates(state, force)

    def reading(plant: Plant, state: Array, force: Array) -> Any:
        named = plant.signals(state.copy(), no_force.copy()) if others else {}
        named |= zip(plant.state_names, state, strict=True)
        values = list(named.values())
        measured = [values[i] for i in arguments.places("measures", others, list(named))]
        return [plant.linear_state(state), measured]

    def levels(plant: Plant, state: Array, force: Array) -> Any:
        push = plant.normal_force(state.copy(), force) + 1e-12  # without gravity it may be zero
        return [push, plant.uprightness(state.copy()), *plant.end_conditions(state).values()]

    def acting(plant: Plant, state: Array, force: Array) -> Any:
        return plant.acting_force(state, force)

    def bounds(plant: Plant, state: Array, force: Array) -> Any:
        edges = [[-np.inf] * len(force), [np.inf] * len(force)]
        for name, pair in plant.input_bounds.items():
            (j,) = arguments.places("input_bounds", [name], plant.input_names)
            for side, edge in zip(edges, pair, strict=True):
                side[j] = side[j] if edge is None else edge
        return edges

    def rates_and_linear_state(plant: Plant, state: Array, force: Array) -> Any:
        return [plant.rates(state.copy(), force), plant.linear_state(state)]

    def recorded(function: Any) -> Tape:
        return tape_of(plant, parameters, function, rest, no_force)

    tapes = {each.__name__: recorded(each) for each in (rates, reading, levels, acting, bounds)}
    count = len(rest) + len(no_force)
    tapes["tangent"] = tangent(recorded(rates_and_linear_state), len(parameters), count)
    return {
        "parameters": list(parameters),
        "inputs": plant.input_names,
        "readings": [*plant.linear_names, *others],
        "angles": plant._wrapped_angles(rest),
        "ends": list(plant.end_conditions(rest.copy())),
        "rest": rest.tolist(),
        "gradual": tapes["rates"].gradual,
        "tapes": tapes,
    }


def browser_conditions(
    plant: Plant,
    controller: object,
    start: object = None,
    duration: float = 10.0,
    kicks: Any = (),
    force_limit: float | None = None,
    sample_time: float | None = None,
    delay: float = 0.0,
    *,
    step: float = 0.01,
    **others: Any,
) -> dict[str, Any]:
    """The `Conditions` of loop.js, from the arguments of `simulate`, which are checked as it would.

    The controller matters only for what it measures. The `others` are wind, noise and target.
    """
    state, kicks = initial_state(plant, start), checked_kicks(kicks, plant)
    step = row_spacing(step, duration)
    given = duration, kicks, force_limit, sample_time, delay
    experiment = Experiment(plant, controller, state, *given, single_run=False, **others)
    loop, sensor = experiment.loop, experiment.loop.sensor
    noise = {"rows": experiment.noise.tolist(), "resolution": sensor.resolution.tolist()}
    return {
        "start": state.tolist(),
        "duration": float(duration),
        "step": step,
        "kicks": [vars(kick) | {"force": np.ravel(kick.force).tolist()} for kick in kicks],
        "force_limit": loop.limit,
        "sample_time": None if sample_time is None else float(sample_time),
        "delay": loop.delay,
        "wind": _tape(loop.wind),
        "target": _tape(sensor.target),
        "noise": noise if sensor.noisy else None,
    }


def _tape(function: Function | None) -> Tape | None:
    if function is None:
        return None
    with explained(function.name):
        return function.record()
