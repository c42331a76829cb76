"""A recorded stick to watch, alone or beside the one that a recovery re-simulates."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from upright import arguments
from upright.figures.animation import MAX_FRAMES, TIME, Animation
from upright.figures.player import Player
from upright.figures.plot import Axis, Line, Panel
from upright.pictures.picture import Scene, Shape
from upright.plants.stick import Stick
from upright.recordings.recording import Recording
from upright.recovery import prepare
from upright.recovery.motion import Recovery

ABOUT = "An animation of a stick on a fingertip, with traces against time."


def watch(
    recording: Recording, stick: Stick, markers: Mapping[str, float], found: Recovery | None = None
) -> Player:
    """A live figure of the measured stick and, if `found` is given, the recovered one beside it.

    The grid is at the fingertip's mean height, and the arrow is the sideways part of the force.
    """
    track, kept = prepare.select(recording, stick, markers)
    if found is not None and not np.array_equal(getattr(found, "time", ()), recording.time):
        raise arguments.refusal("found", found, "what recover returned for this recording")
    axes = prepare.upright_axes(
        prepare.find_vertical(track, None if found is None else found.vertical)
    )
    contact, direction = track.fit_line(track.filled)
    origin, time = contact.mean(axis=0), track.time
    vectors = {"0.": contact - origin, "0.n": direction}
    if found is not None:
        vectors |= {"1.": found.contact[kept] - origin, "1.n": found.direction[kept]}
        vectors["1.f"] = found.force[kept]
    columns = {"0.time": time} | {
        name + axis: values
        for name, rows in vectors.items()
        for axis, values in zip("xyz", axes @ rows.T, strict=True)
    }

    def names(prefix: str, parts: str = "xyz") -> tuple[str, ...]:
        return tuple(prefix + axis for axis in parts)

    scenes, hand, lean = [], [], []
    for i, title in enumerate(["measured", "re-simulated"][: 1 if found is None else 2]):
        columns[f"{i}.lean"] = np.degrees(np.arctan2(columns[f"{i}.nx"], columns[f"{i}.nz"]))
        shapes = [Shape("rod", "0.time", names(f"{i}."), names(f"{i}.n"), stick.length)]
        if i:
            shapes.append(Shape("control", "0.time", names(f"{i}."), names(f"{i}.f", "xy")))
        scenes.append(Scene(title, shapes, hangs=False))
        look: dict[str, Any] = {"style": "dotted"} if i else {"pale": found is not None}
        hand.append(Line("0.time", f"{i}.x", "position", title if found else "", **look))
        lean.append(Line("0.time", f"{i}.lean", "angle", **look))
    traces = {"fingertip x, m": hand, "lean toward x, °": lean}
    if found is not None:
        traces["force along x, N"] = [Line("0.time", "1.fx", "force")]
    panels = [Panel(Axis(TIME, (0.0, time[-1])), name, lines) for name, lines in traces.items()]

    largest = int(np.argmax(np.abs(columns["0.lean"])))
    summary = (
        f"{time[-1]:.4g} s, with a lean toward x of up to {abs(columns['0.lean'][largest]):.0f}°."
    )
    if found is not None:
        summary += f" The two sticks differ by an RMS of {1000 * found.rms:.1f} mm."
    stride = math.ceil(len(time) / MAX_FRAMES)
    thinned = {name: values[::stride] for name, values in columns.items()}
    return Player(Animation(scenes, panels, thinned, float(time[largest])), summary, ABOUT)
