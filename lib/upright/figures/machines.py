"""The rocket and the robot in a film: the columns, the traces and the flat scene of a run."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from upright.arguments import Array
from upright.figures.film import Body, Scene
from upright.figures.plot import Line
from upright.plants.robot import Robot
from upright.plants.rocket import Rocket
from upright.simulation.run import Run

Outline: TypeAlias = Sequence[tuple[float, float]]
Shot: TypeAlias = tuple[dict[str, Array], dict[str, list[Line]], Scene]

# Right halves, from the bottom up, in lengths of the rocket and heights of the hip.
HULL = [
    (0.05, 0), (0.06, 0.07), (0.17, 0), (0.2, 0), (0.06, 0.22), (0.06, 0.8), (0.04, 0.91), (0, 1),
]  # fmt: skip
FLAME = [(0.0, -0.7), (0.045, -0.3), (0.045, 0.0)]
LEGS = [(0.03, 0), (0.05, 0.46), (0.065, 0.48), (0.065, 0.54), (0.055, 0.56), (0.075, 1)]
TRUNK = [(0.07, -0.14), (0.12, -0.08), (0.13, 0.46), (0.035, 0.5), (0.035, 0.55), (0.09, 0.55),
         (0.09, 0.73)]  # fmt: skip
VISOR = [(0.01, 0.63), (0.11, 0.63), (0.11, 0.68), (0.01, 0.68)]
POINTER = [(0.04, -0.08), (0.0, 0.0)]


def _scaled(points: Outline, size: float) -> Outline:
    return [(round(size * a, 4), round(size * b, 4)) for a, b in points]


def _mirrored(half: Outline, size: float) -> Outline:
    return _scaled([*half, *((-a, b) for a, b in reversed(half))], size)


def _disc(radius: float) -> Outline:
    return _scaled([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 17)], radius)


def shot(i: int, title: str, run: Run) -> Shot:
    """Run i of a film, which is of a rocket or a robot."""
    if isinstance(run.plant, Rocket):
        return _rocket(i, title, run, run.plant)
    assert isinstance(run.plant, Robot)
    return _robot(i, title, run, run.plant)


def _rocket(i: int, title: str, run: Run, rocket: Rocket) -> Shot:
    d, theta, aim, time = rocket.length, run["θ"], run["θ"] + run["delta"], f"{i}.time"
    foot_x = run["x"] - d / 2 * np.sin(theta) - run["offset"] * np.cos(theta)
    foot_z = run["z"] + d / 2 * (1 - np.cos(theta)) + run["offset"] * np.sin(theta)
    throttle = run["thrust"] / rocket.thrust
    hidden = 0.7 * d * (1 - throttle)  # an outline is rigid, so the flame draws back into the hull
    columns = {
        "time": run.time, "x": run["x"], "z": run["z"], "foot_x": foot_x, "foot_z": foot_z,
        "theta": np.degrees(theta), "delta": np.degrees(run["delta"]), "throttle": 100 * throttle,
        "flame_x": foot_x + hidden * np.sin(theta), "flame_z": foot_z + hidden * np.cos(theta),
        "aim": np.degrees(np.where(throttle > 0, aim, theta)),
    }  # fmt: skip
    traces = {
        "position, m": [
            Line(time, f"{i}.x", "position", "x"),
            Line(time, f"{i}.z", "position", "height", pale=True),
        ],
        "lean and gimbal, °": [
            Line(time, f"{i}.theta", "angle", "lean θ"),
            Line(time, f"{i}.delta", "force", "gimbal δ"),
        ],
        "throttle, %": [Line(time, f"{i}.throttle", "force")],
    }
    left, right = min(run["x"].min(), 0) - 1.5 * d, max(run["x"].max(), 0) + 1.5 * d
    top = run["z"].max() + 1.8 * d
    bodies = [
        Body(_mirrored(FLAME, d), time, (f"{i}.flame_x", f"{i}.flame_z"), f"{i}.aim", "force"),
        Body(_mirrored([(0.5, -0.08), (0.5, 0)], d), time, color="position"),
        Body(_mirrored(HULL, d), time, (f"{i}.foot_x", f"{i}.foot_z"), f"{i}.theta"),
    ]
    if wind := float(run["wind"][0]):
        arrow = _mirrored([(0.025, -0.4), (0.025, 0.15), (0.1, 0.15), (0, 0.4)], d)
        at = (float(right - 0.6 * d), float(0.6 * top))
        bodies.insert(0, Body(arrow, time, at, 90 if wind > 0 else -90, "disturbance", "wind"))
    return columns, traces, Scene(title, [], False, bodies, (left, right, -1.2 * d, top))


def _robot(i: int, title: str, run: Run, robot: Robot) -> Shot:
    l, theta, time = robot.height, run["θ"], f"{i}.time"
    # In a fall the capture point would dwarf the foot, so their traces end once it is far away.
    far = np.abs(run["capture"]) > abs(run["capture"][0]) + l / 3
    near = np.minimum(np.arange(len(far)), far.argmax() if far.any() else len(far))
    columns = {
        "time": run.time, "theta": np.degrees(theta), "bend": np.degrees(run["bend"]),
        "hip_x": l * np.sin(theta), "hip_z": l * np.cos(theta),
        "trunk": np.degrees(theta + run["bend"]), "hip": run["hip_torque"],
        "pressure": run["pressure"], "capture": run["capture"],
        "near": run.time[near],
        "pressure_cm": 100 * run["pressure"][near], "capture_cm": 100 * run["capture"][near],
    }  # fmt: skip
    traces = {
        "lean and bend, °": [
            Line(time, f"{i}.theta", "angle", "lean θ"),
            Line(time, f"{i}.bend", "angle", "bend φ", pale=True),
        ],
        "ahead of ankle, cm": [
            Line(f"{i}.near", f"{i}.capture_cm", "disturbance", "capture point"),
            Line(f"{i}.near", f"{i}.pressure_cm", "force", "pressure"),
        ],
        "hip torque, N m": [Line(time, f"{i}.hip", "force")],
    }
    hip, a = (f"{i}.hip_x", f"{i}.hip_z"), robot.foot / 2
    bodies = [
        Body(_mirrored(LEGS, l), time, lean=f"{i}.theta", color="guide"),
        Body(_mirrored([(a, 0), (a, 0.03 * l), (0.03 * l, 0.07 * l)], 1), time, color="position"),
        Body(_mirrored(TRUNK, l), time, hip, f"{i}.trunk"),
        Body(_scaled(VISOR, l), time, hip, f"{i}.trunk", "ink"),
        Body(_disc(0.04 * l), time, hip, color="ink"),
        Body(_mirrored(POINTER, 1.5 * l), time, (f"{i}.capture", 0.0), color="disturbance"),
        Body(_mirrored(POINTER, l), time, (f"{i}.pressure", 0.0), color="force"),
    ]
    reach = np.append(columns["hip_x"], columns["hip_x"] + 0.75 * l * np.sin(theta + run["bend"]))
    left, right = min(reach.min() - 0.15 * l, -0.7 * l), max(reach.max() + 0.15 * l, 0.7 * l)
    return columns, traces, Scene(title, [], False, bodies, (left, right, -0.42 * l, 1.9 * l))
