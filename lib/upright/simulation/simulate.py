"""The simulator: any plant under any controller."""

from collections.abc import Callable, Iterable
from typing import Any

import control
import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.engine.function import Function
from upright.engine.system import Action, Event, Moment
from upright.feedback.controller import Controller
from upright.plants.linear import as_plant
from upright.plants.plant import Plant, starting
from upright.simulation.experiment import Experiment, ends_of, refuse_beyond
from upright.simulation.kicks import Kick, checked_kicks
from upright.simulation.run import Run
from upright.simulation.sensor import Noise, Schedule, Values

MAX_ROWS = 1_000_000
"""The most instants that a run may record: about 300 MB for the rod."""

_AT_A_FALL = {
    (False, False): Action.NOTE,
    (True, False): Action.CUT,
    (True, True): Action.CUT_AND_STOP,
    (False, True): Action.STOP,
}
"""By cut_on_fall and stop_on_fall."""


def simulate(
    plant: Plant | control.InputOutputSystem,
    controller: Controller | Callable[[float, Array], ArrayLike] | ArrayLike | None,
    start: Values | None = None,
    duration: float = 10.0,
    kicks: Iterable[Kick] = (),
    force_limit: float | None = None,
    sample_time: float | None = None,
    delay: float = 0.0,
    *,
    cut_on_fall: bool = True,
    stop_on_fall: bool = False,
    wind: Schedule | None = None,
    noise: Noise | None = None,
    target: Schedule | None = None,
    step: float = 0.01,
) -> Run:
    """Run a plant under a controller for `duration` seconds.

    The order is: measure, sample and hold, delay, limit, add disturbances. The state is good to
    1e-6 while the loop is stable. An unstable motion magnifies the solver's error, as it does
    any other disturbance.

    Args:
        plant: One of ours, a `Plant` or `Mechanism` of your own, or one of python-control's
            continuous systems: an `ss`, a `tf` or an `nlsys`.
        controller: Gains K for u = −Kx, a pure function (t, x) -> u of the linear model's
            state, a `Controller` such as a `Compensator`, or None. A function that keeps a memory
            of its own needs a `sample_time`.
        start: The state at t = 0, or some of it by name: {"alpha": 0.2}. By default, at rest.
        kicks: Forces added to the control, each for its own short time.
        force_limit: The greatest magnitude of the control. The plant's `input_bounds` hold too.
        sample_time: The controller acts this often, and its command is held in between.
            By default it acts at every instant.
        delay: How late each command arrives. The control is zero until the first one does.
        cut_on_fall: Whether control ends when the rod comes down to horizontal.
        stop_on_fall: Whether the run ends there too. By default the rod swings on.
        wind: A force added to the control: a constant, or a function of time.
        noise: Added to each measurement, which it may also round. It needs a `sample_time`.
        target: Subtracted from each measurement: a state such as {"x": 1.0}, or a function of
            time that returns one. An angle that wraps goes to it the short way round.
        step: The time between recorded rows. However long it is, the solver sees a gust of 5 ms,
            and a bump that is crossed in 10 ms. In a run of over 1,000 s, both grow in proportion.
            For anything briefer, shorten the step or use a `Kick`.

    >>> import upright as up
    >>> rod = up.Rod()
    >>> run = up.simulate(rod, None, rod.state(tilt=0.1), duration=2.0)
    >>> round(run.fell_at, 2)
    0.59
    """
    plant = as_plant(plant)
    state, kicks = starting(plant, start), checked_kicks(kicks, plant)
    step = arguments.number("step", step, above=0)
    refuse_beyond(MAX_ROWS, arguments.number("duration", duration), "step", step)
    experiment = Experiment(
        plant, controller, state, duration, kicks, force_limit, sample_time, delay,
        wind=wind, noise=noise, target=target, step=step, once=True,
    )  # fmt: skip
    loop, inputs = experiment.loop, len(plant.input_names)
    end_names, ends = ends_of(plant, state)
    for name, level in zip(end_names, ends(state)[1:], strict=True):
        if not level >= 0:
            raise ValueError(f"start must be short of the run's end, but is beyond its {name}")
    support = Function("the plant's normal_force", plant.normal_force, 1, state, loop.idle)
    acting = Function("the plant's acting_force", plant.acting_force, inputs, state, loop.idle)

    def levels(now: Moment) -> list[Any]:
        push = support(loop.plant_state(now), loop.control(now) + loop.disturbance(now))
        return [push + 1e-12, ends(loop.plant_state(now))]  # without gravity it may be just zero

    def row(now: Moment) -> list[Any]:
        state = loop.plant_state(now)
        force = acting(state, loop.control(now))
        return [now.time, state, force, loop.disturbance(now), loop.reading(now), loop.memory(now)]

    lift_off = Event(Action.NOTE)
    fall = Event(_AT_A_FALL[bool(cut_on_fall), bool(stop_on_fall)], from_start=False)
    events = [lift_off, fall, *(Event(Action.STOP) for _ in end_names)]
    with experiment.solver(levels, events, row) as solver:
        rows, times = solver.run(*loop.packed(state[None], loop.law.first_memory[None]))

    widths = [1, len(state), inputs, inputs, len(loop.sensor.names)]
    time, states, force, disturbance, measured, memory = np.hsplit(rows, np.cumsum(widths))
    lifted_at, fell_at, *ended_at = (None if np.isnan(t) else float(t) for t in times)
    ended = next((name for name, t in zip(end_names, ended_at, strict=True) if t is not None), None)
    return Run(
        plant, time[:, 0], states, force, disturbance, measured, memory, fell_at, lifted_at, ended
    )
