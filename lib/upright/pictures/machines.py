"""The rocket and the robot, from the side."""

import numpy as np

from upright.pictures.picture import Body, Motion, Picture, Scene, Trace, disc, mirrored, scaled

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


def rocket_picture(run: Motion, d: float, full_thrust: float) -> Picture:
    theta, aim = run["θ"], run["θ"] + run["delta"]
    foot_x = run["x"] - d / 2 * np.sin(theta) - run["offset"] * np.cos(theta)
    foot_z = run["z"] + d / 2 * (1 - np.cos(theta)) + run["offset"] * np.sin(theta)
    throttle = run["thrust"] / full_thrust
    hidden = 0.7 * d * (1 - throttle)  # an outline is rigid, so the flame slides into the hull
    columns = {
        "x": run["x"], "z": run["z"], "foot_x": foot_x, "foot_z": foot_z,
        "theta": np.degrees(theta), "delta": np.degrees(run["delta"]), "throttle": 100 * throttle,
        "flame_x": foot_x + hidden * np.sin(theta), "flame_z": foot_z + hidden * np.cos(theta),
        "aim": np.degrees(np.where(throttle > 0, aim, theta)),
    }  # fmt: skip
    traces = {
        "position, m": [
            Trace("x", "position", "x"),
            Trace("z", "position", "height", pale=True),
        ],
        "lean and gimbal, °": [
            Trace("theta", "angle", "lean θ", short="θ"),
            Trace("delta", "force", "gimbal δ"),
        ],
        "throttle, %": [Trace("throttle", "force")],
    }
    left, right = min(run["x"].min(), 0) - 1.5 * d, max(run["x"].max(), 0) + 1.5 * d
    top = run["z"].max() + 1.8 * d
    bodies = [
        Body(mirrored(FLAME, d), "time", ("flame_x", "flame_z"), "aim", "force"),
        Body(mirrored([(0.5, -0.08), (0.5, 0)], d), "time", color="position"),
        Body(mirrored(HULL, d), "time", ("foot_x", "foot_z"), "theta"),
    ]
    if wind := float(run["wind"][0]):
        arrow = mirrored([(0.025, -0.4), (0.025, 0.15), (0.1, 0.15), (0, 0.4)], d)
        at = (float(right - 0.6 * d), float(0.6 * top))
        bodies.insert(0, Body(arrow, "time", at, 90 if wind > 0 else -90, "disturbance", "wind"))
    return Picture(
        Scene("", [], False, bodies, (left, right, -1.2 * d, top)), columns, traces, theta
    )


def robot_picture(run: Motion, l: float, foot: float) -> Picture:
    theta = run["θ"]
    # In a fall the capture point would dwarf the foot, so their traces end once it is far away.
    far = np.abs(run["capture"]) > abs(run["capture"][0]) + l / 3
    near = np.minimum(np.arange(len(far)), far.argmax() if far.any() else len(far))
    columns = {
        "theta": np.degrees(theta), "bend": np.degrees(run["bend"]),
        "hip_x": l * np.sin(theta), "hip_z": l * np.cos(theta),
        "trunk": np.degrees(theta + run["bend"]), "hip": run["hip_torque"],
        "pressure": run["pressure"], "capture": run["capture"],
        "near": run.time[near],
        "pressure_cm": 100 * run["pressure"][near], "capture_cm": 100 * run["capture"][near],
    }  # fmt: skip
    traces = {
        "lean and bend, °": [
            Trace("theta", "angle", "lean θ", short="θ"),
            Trace("bend", "angle", "bend φ", pale=True),
        ],
        "ahead of ankle, cm": [
            Trace("capture_cm", "disturbance", "capture point", clock="near"),
            Trace("pressure_cm", "force", "pressure", clock="near"),
        ],
        "hip torque, N m": [Trace("hip", "force")],
    }
    hip, a = ("hip_x", "hip_z"), foot / 2
    bodies = [
        Body(mirrored(LEGS, l), "time", lean="theta", color="guide"),
        Body(mirrored([(a, 0), (a, 0.03 * l), (0.03 * l, 0.07 * l)], 1), "time", color="position"),
        Body(mirrored(TRUNK, l), "time", hip, "trunk"),
        Body(scaled(VISOR, l), "time", hip, "trunk", "ink"),
        Body(disc(0.04 * l), "time", hip, color="ink"),
        Body(mirrored(POINTER, 1.5 * l), "time", ("capture", 0.0), color="disturbance"),
        Body(mirrored(POINTER, l), "time", ("pressure", 0.0), color="force"),
    ]
    reach = np.append(columns["hip_x"], columns["hip_x"] + 0.75 * l * np.sin(theta + run["bend"]))
    left, right = min(reach.min() - 0.15 * l, -0.7 * l), max(reach.max() + 0.15 * l, 0.7 * l)
    scene = Scene("", [], False, bodies, (left, right, -0.42 * l, 1.9 * l))
    return Picture(scene, columns, traces, theta)
