"""Many starts at once: where does each end, and which does the controller save?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.engine.system import Action, Event, Moment
from upright.plants.plant import Plant, initial_state
from upright.plants.systems import as_plant
from upright.simulation.experiment import Experiment, end_levels
from upright.simulation.kicks import Kick, checked_kicks
from upright.validation.states import list_of_starts, warn_of_degrees

MAX_DURATION = 100_000

PROGRESS_DELAY = 3.0
"""How long a sweep runs before it shows its progress, s."""

OPTIONS = ("sample_time", "delay", "wind", "noise", "target")

Bounds = Mapping[str, tuple[float | None, float | None]]


@dataclass(frozen=True, eq=False)
class Sweep:
    """How each of many runs ended, with a row for each start."""

    state: Array
    """The plant's last state."""
    time: Array
    """When that was, s."""
    survived: NDArray[np.bool_]
    """Whether it lasted the whole time: it did not fall, leave its bounds or reach a named end."""


def sweep(
    plant: Any,
    controller: Any,
    starts: Iterable[Any],
    duration: float = 10.0,
    kicks: Iterable[Kick] = (),
    force_limit: float | None = None,
    *,
    bounds: Bounds | None = None,
    stop_on_fall: bool = True,
    **options: Any,
) -> Sweep:
    """Run any plant under any controller from each of `starts`, and keep only how each run ends.

    A run ends early at a fall, at one of the plant's own ends, or on leaving `bounds`, which are
    (low, high) for some of the states. One that starts below horizontal has fallen already. For a
    swing-up say `stop_on_fall=False`, and a fall is ignored. The `options` are `simulate`'s
    `sample_time`, `delay`, `wind`, `noise` and `target`.

    Each run is the one that `simulate` would make. A plant and a controller that keep to arithmetic
    and NumPy are recorded, and run on all cores. With `if` or `math` they are called in Python,
    which is ten times slower or more. A sweep that takes over three seconds shows its progress.

    >>> import upright as up
    >>> rocket = up.Rocket()
    >>> up.sweep(rocket, None, [rocket.state(z=z, fuel=0) for z in (4.905, 19.62)]).time.round(4)
    array([1., 2.])
    """
    plant = as_plant(plant)
    if unknown := options.keys() - OPTIONS:
        raise arguments.refusal("an option", min(unknown), f"one of {', '.join(OPTIONS)}")
    if arguments.number("duration", duration) > MAX_DURATION:
        raise arguments.refusal("duration", duration, f"at most {MAX_DURATION:,} s")
    states, kicks = _states(plant, starts), checked_kicks(kicks, plant)
    # The largest start is the one most likely to have been given in degrees by mistake.
    sizes = np.abs(states).sum(axis=1)
    example = states[sizes.argmax()] if len(states) else initial_state(plant, None)
    warn_of_degrees(plant.state_names, example)
    conditions = duration, kicks, force_limit
    experiment = Experiment(plant, controller, example, *conditions, single_run=False, **options)
    if len(states) > 1 and experiment.loop.law.start_has_side_effects():
        options |= {"bounds": bounds, "stop_on_fall": stop_on_fall}
        singly = [sweep(plant, controller, [state], *conditions, **options) for state in states]
        return Sweep(
            np.concatenate([each.state for each in singly]),
            np.concatenate([each.time for each in singly]),
            np.concatenate([each.survived for each in singly]),
        )

    # Every event stops the run: a fall unless that is ignored, an end, or leaving the bounds.
    _, fall_and_ends = end_levels(plant, example)
    margins = _margins(plant, example, bounds or {})
    ignored = 0 if stop_on_fall else 1  # how many levels to leave out; the first is the fall's
    events = [Event(Action.STOP)] * (fall_and_ends.count - ignored + margins.count)

    def levels(now: Moment) -> list[Any]:
        state = experiment.loop.plant_state(now)
        return [fall_and_ends(state)[ignored:], margins(state)]

    found = Sweep(np.empty_like(states), np.empty(len(states)), np.empty(len(states), dtype=bool))
    progress = tqdm(total=len(states), unit=" starts", delay=PROGRESS_DELAY)
    done = 0
    with experiment.solver(levels, events) as solver, progress:
        for endings in solver.run_each(states, experiment.initial_values):
            batch = slice(done, done + len(endings.time))
            found.state[batch] = endings.state[:, : states.shape[1]]
            found.time[batch] = endings.time
            found.survived[batch] = np.isnan(endings.event_times).all(axis=1)
            done = batch.stop
            progress.update(len(endings.time))
    return found


def survives(
    plant: Any,
    K: Any,
    starts: Iterable[Any],
    duration: float = 10.0,
    kicks: Iterable[Kick] = (),
    force_limit: float | None = None,
    *,
    bounds: Bounds | None = None,
    **options: Any,
) -> NDArray[np.bool_]:
    """For each of `starts`, whether the plant stays above horizontal, and within any `bounds`.

    K is a gain matrix or any other controller. The rest is as for `sweep`.

    >>> import upright as up
    >>> rod = up.Rod()
    >>> K = up.lqr(rod.linearize(), np.eye(8), np.eye(2)).K
    >>> starts = [rod.state(np.radians(tilt)) for tilt in (5, 30, 60, 62)]
    >>> up.survives(rod, K, starts)
    array([ True,  True,  True, False])
    >>> up.survives(rod, K, starts, bounds={"x": (-0.4, 0.4)})
    array([ True, False, False, False])
    """
    plant = as_plant(plant)
    ends = type(plant).end_conditions is not Plant.end_conditions
    if not (plant.has_uprightness or ends or bounds):
        accepted = 'one that can fall, with an uprightness, or else have bounds={"x": (-1, 1)}'
        raise arguments.refusal("plant", plant, accepted)
    return sweep(plant, K, starts, duration, kicks, force_limit, bounds=bounds, **options).survived


def _states(plant: Plant, starts: Any) -> Array:
    rows = list_of_starts(starts, plant.state_names)
    states = np.empty((len(rows), len(plant.state_names)))
    for i, row in enumerate(rows):
        states[i] = initial_state(plant, row) if isinstance(row, Mapping) else plant.checked(row)
    return states


def _margins(plant: Plant, example: Array, bounds: Bounds) -> Function:
    """How far a state is inside each of the bounds."""
    names = list(dict.fromkeys([*plant.state_names, *plant.linear_names]))
    low, high = arguments.bounds("bounds", bounds, names).tolist()
    edges = [
        (name, side, edge)
        for side, row in ((1, low), (-1, high))
        for name, edge in zip(names, row, strict=True)
        if np.isfinite(edge)
    ]

    def margins(state: Array) -> list[Any]:
        value = dict(zip(plant.linear_names, plant.linear_state(state.copy()), strict=True))
        value |= zip(plant.state_names, state, strict=True)
        return [side * (value[name] - edge) for name, side, edge in edges]

    return Function("the plant's linear_state", margins, len(edges), example)
