"""The pillar, from the side."""

import numpy as np

from upright.pictures.picture import Body, Picture, RunLike, Scene, Shape, Trace, disc, mirrored

SHAFT = [(0.032, 0.0), (0.027, 0.97), (0.065, 0.97), (0.065, 1.0)]


def pillar_bodies(
    length: float, clock: str, lean: str, x: float = 0.0, label: str = ""
) -> list[Body]:
    """A pillar whose hinge is on the ground at x."""
    return [
        Body(mirrored(SHAFT, length), clock, (x, 0.0), lean),
        Body(disc(0.05 * length), clock, (x, 0.0), color="position", label=label),
    ]


def pillar_picture(run: RunLike, L: float) -> Picture:
    lean = run.state[:, 0]  # with its whole turns, so that it has no jumps
    columns = {"theta": np.degrees(lean), "torque": run.force[:, 0], "kick": run.disturbance[:, 0]}
    shapes = [Shape("control", "time", (), ("torque",)), Shape("kick", "time", (), ("kick",))]
    side, low = L * max(0.5, 0.08 + np.abs(np.sin(lean)).max()), L * min(0, np.cos(lean).min())
    window = (-side, side, low - 0.12 * L, 1.12 * L)
    traces = {
        "lean θ, °": [Trace("theta", "angle")],
        "torque, N m": [
            Trace("kick", "disturbance", "disturbance"),
            Trace("torque", "force", "control"),
        ],
    }
    scene = Scene("", shapes, False, pillar_bodies(L, "time", "theta"), window)
    return Picture(scene, columns, traces, run["theta"])
