"""Runs, turned into something to watch: scenes and traces, over named columns of numbers.

The player and the rod lab show the same kind of film. Python fills in the player's columns, and
the browser fills in the lab's. The columns of run i are named "i.time", "i.x" and so on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from upright.arguments import Array
from upright.figures.plot import Axis, Line, Panel, Style
from upright.plants.linear import Linear
from upright.plants.pillar import Pillar
from upright.plants.robot import Robot
from upright.plants.rocket import Rocket
from upright.plants.rod import Rod
from upright.simulation.run import Run

MAX_FRAMES = 6001
"""A longer run is thinned to this many instants, to keep the page light."""

TIME = "time, s"


@dataclass(frozen=True)
class Shape:
    """Something in a scene: it starts `at` a point and reaches `along` a vector.

    In a flat scene it is a control or a kick, and both are x and z. If `along` is one column, it
    is a clockwise torque about the point.
    """

    kind: Literal["rod", "ghost", "control", "kick"]
    clock: str
    """The column of times."""
    at: tuple[str, ...]
    """The columns of its x, y and z. A missing z is zero."""
    along: tuple[str, ...]
    length: float = 1.0
    """Of a rod, m."""
    label: str = ""
    """Of an arrow in 3D. By default, its kind."""


@dataclass(frozen=True)
class Body:
    """A rigid outline in a flat scene, which is moved to a point and turned about it."""

    outline: Sequence[tuple[float, float]]
    """Its corners as x and z, m, when it is upright at the origin."""
    clock: str
    """The column of times."""
    at: tuple[str | float, str | float] = (0.0, 0.0)
    """Its x and z, m: each a column or a constant."""
    lean: str | float = 0.0
    """Clockwise, in degrees: a column or a constant."""
    color: str = "angle"
    label: str = ""
    """Written under it."""


@dataclass(frozen=True)
class Scene:
    """In 3D, with a camera that follows the first shape, or, if it has bodies, flat and side-on."""

    title: str
    shapes: Sequence[Shape]
    hangs: bool
    """Whether to leave room below the floor."""
    bodies: Sequence[Body] = ()
    """Later ones are drawn over earlier ones."""
    window: tuple[float, float, float, float] | None = None
    """What a flat scene must show: left, right, bottom and top, m. The ground is at z = 0."""


@dataclass(frozen=True)
class Film:
    scenes: Sequence[Scene]
    panels: Sequence[Panel]
    columns: dict[str, Array]
    poster: float
    """The most telling moment, for the still picture, s."""


def film(runs: Sequence[Run], labels: Sequence[str]) -> Film:
    """A scene for each run that has a picture, and the traces of all the runs together."""
    columns: dict[str, Array] = {}
    traces: dict[str, list[Line]] = {}
    scenes: list[Scene] = []
    styles: list[Style] = ["solid"] * len(runs)
    for i, run in enumerate(runs):
        if isinstance(run.plant, Linear) and run.plant.origin:
            styles[i] = "dashed"
        if styles[i] in styles[:i]:
            styles[i] = "dotted"

    # Sizes are easier to read in three dimensions, but in one plane the signs tell the story.
    leans = {
        name for run in runs for name in "αβ" if name in run and np.abs(run[name]).max() > 1e-9
    }
    for i, (run, label, style) in enumerate(zip(runs, labels, styles, strict=True)):
        plant = run.plant.origin if isinstance(run.plant, Linear) else run.plant
        if isinstance(plant, Rod):
            trouble = "wind" if run.disturbance.any(axis=1).all() else "kick"
            own, lines = _rod_columns(run), _rod_traces(i, trouble, signed=leans == {"α"})
            scenes.append(
                Scene(label, _rod_shapes(i, plant, trouble), hangs=own["nz"].min() < -0.05)
            )
        elif isinstance(plant, Pillar):
            own, lines = _pillar_columns(run), _pillar_traces(i)
            scenes.append(_pillar_scene(i, label, plant, own["theta"]))
        elif isinstance(plant, Rocket | Robot):
            from upright.figures.machines import shot  # which is built from this file's Body

            own, lines, scene = shot(i, label, run)
            scenes.append(scene)
        else:
            own, lines = _plain_columns(run), _plain_traces(i, run)
        keep = np.unique(np.linspace(0, len(run.time) - 1, MAX_FRAMES).round().astype(int))
        columns |= {f"{i}.{name}": values[keep] for name, values in own.items()}
        for quantity, marks in lines.items():
            styled = [replace(mark, style=style, label="" if i else mark.label) for mark in marks]
            if len(runs) > 1 and quantity.startswith(("tilt", "lean", "state")):
                # Beside another quantity, the run's name alone would not say which this is.
                shared = quantity.startswith("lean and")
                styled[0] = replace(styled[0], label=f"θ, {label}" if shared else label)
            traces.setdefault(quantity, []).extend(styled)

    time = Axis(TIME, (0.0, max(run.time[-1] for run in runs)))
    panels = [Panel(time, Axis(quantity), marks) for quantity, marks in traces.items()]
    return Film(_at_one_scale(scenes), panels, columns, _poster(runs[0]))


def _at_one_scale(scenes: Sequence[Scene]) -> list[Scene]:
    windows = [scene.window for scene in scenes if scene.window]
    left, right, bottom, top = zip(*windows or [(0.0, 0.0, 0.0, 0.0)], strict=True)
    widest, hangs = (min(left), max(right), min(bottom), max(top)), any(s.hangs for s in scenes)
    return [replace(scene, hangs=hangs, window=scene.window and widest) for scene in scenes]


def without_idle_traces(whole: Film) -> Film:
    """The film, less each trace that is zero in every run, and any panel that this empties."""
    active = {name.partition(".")[2] for name, v in whole.columns.items() if np.abs(v).max() > 1e-9}
    panels = [
        replace(panel, marks=[m for m in panel.marks if str(m.y).partition(".")[2] in active])
        for panel in whole.panels
    ]
    return replace(whole, panels=[panel for panel in panels if panel.marks] or whole.panels)


def _poster(run: Run) -> float:
    if "azimuth" in run and "tilt" in run:
        lean = np.abs(run["tilt"] * np.cos(run["azimuth"]))  # along x, across the first view
    elif "theta" in run:
        lean = np.abs(run["theta"])
    else:
        return 0.0
    return float(run.time[np.argmax(np.minimum(lean, np.radians(45)))])


def _rod_columns(run: Run) -> dict[str, Array]:
    tilt, azimuth = run["tilt"], run["azimuth"]
    kx, ky = run.disturbance.T
    return {
        "time": run.time,
        **{name: run[name] for name in ("x", "y", "fx", "fy")},
        "nx": np.sin(tilt) * np.cos(azimuth),
        "ny": np.sin(tilt) * np.sin(azimuth),
        "nz": np.cos(tilt),
        "tilt": np.degrees(tilt),
        "alpha": np.degrees(run["alpha"]),
        "force": np.hypot(run["fx"], run["fy"]),
        "kx": kx,
        "ky": ky,
        "kick": np.hypot(kx, ky),
    }


def _rod_shapes(i: int, rod: Rod, trouble: str) -> list[Shape]:
    clock, base = f"{i}.time", (f"{i}.x", f"{i}.y")
    return [
        Shape("rod", clock, base, (f"{i}.nx", f"{i}.ny", f"{i}.nz"), rod.length),
        Shape("control", clock, base, (f"{i}.fx", f"{i}.fy")),
        Shape("kick", clock, base, (f"{i}.kx", f"{i}.ky"), label=trouble),
    ]


def _rod_traces(i: int, trouble: str, signed: bool) -> dict[str, list[Line]]:
    time = f"{i}.time"
    tilt, kick, force = ("alpha", "kx", "fx") if signed else ("tilt", "kick", "force")
    return {
        "base position, m": [
            Line(time, f"{i}.x", "position", "x"),
            Line(time, f"{i}.y", "position", "y", pale=True),
        ],
        "lean α, °" if signed else "tilt, °": [Line(time, f"{i}.{tilt}", "angle")],
        "force, N" if signed else "|force|, N": [
            Line(time, f"{i}.{kick}", "disturbance", trouble),
            Line(time, f"{i}.{force}", "force", "control"),
        ],
    }


def pillar_bodies(
    length: float, clock: str, lean: str, x: float = 0.0, label: str = ""
) -> list[Body]:
    """A pillar whose hinge is on the ground at x."""
    side = [(0.032, 0.0), (0.027, 0.97), (0.065, 0.97), (0.065, 1.0)]
    shaft = [*side, *((-across, up) for across, up in reversed(side))]
    hinge = [(0.05 * np.cos(a), 0.05 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 21)]

    def scaled(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
        return [(round(length * a, 6), round(length * b, 6)) for a, b in points]

    return [
        Body(scaled(shaft), clock, (x, 0.0), lean),
        Body(scaled(hinge), clock, (x, 0.0), color="position", label=label),
    ]


def _pillar_columns(run: Run) -> dict[str, Array]:
    return {
        "time": run.time,
        "theta": np.degrees(run.state[:, 0]),  # with its whole turns, so that it has no jumps
        "torque": run.force[:, 0],
        "kick": run.disturbance[:, 0],
    }


def _pillar_scene(i: int, title: str, pillar: Pillar, degrees: Array) -> Scene:
    clock, L, lean = f"{i}.time", pillar.length, np.radians(degrees)
    shapes = [
        Shape("control", clock, (), (f"{i}.torque",)),
        Shape("kick", clock, (), (f"{i}.kick",)),
    ]
    side, low = L * max(0.5, 0.08 + np.abs(np.sin(lean)).max()), L * min(0, np.cos(lean).min())
    window = (-side, side, low - 0.12 * L, 1.12 * L)
    return Scene(title, shapes, False, pillar_bodies(L, clock, f"{i}.theta"), window)


def _pillar_traces(i: int) -> dict[str, list[Line]]:
    time = f"{i}.time"
    return {
        "lean θ, °": [Line(time, f"{i}.theta", "angle")],
        "torque, N m": [
            Line(time, f"{i}.kick", "disturbance", "disturbance"),
            Line(time, f"{i}.torque", "force", "control"),
        ],
    }


def _plain_columns(run: Run) -> dict[str, Array]:
    states = {f"state{j}": values for j, values in enumerate(run.state.T)}
    return {"time": run.time, **states} | {f"input{j}": u for j, u in enumerate(run.force.T)}


def _plain_traces(i: int, run: Run) -> dict[str, list[Line]]:
    """For a plant that has no picture: a panel for each state and each input."""
    groups = ("state", run.plant.state_names, "position"), ("input", run.plant.input_names, "force")
    return {
        f"{group} {name}": [Line(f"{i}.time", f"{i}.{group}{j}", color)]
        for group, names, color in groups
        for j, name in enumerate(names)
    }
