"""Several pillars in a row, each moved by a different game loop."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.figures.animation import TIME, Animation
from upright.figures.player import Player
from upright.figures.plot import Axis, Line, Panel
from upright.figures.still import still
from upright.pictures.picture import Body, Scene
from upright.pictures.pillar import pillar_bodies

INKS = ("angle", "disturbance", "position", "force", "guide", "ink")
SPACING = 0.62


class Race(Player):
    """What `race` returns."""

    def content(self) -> dict[str, Any]:
        return super().content() | {"wide": True}

    def png(self) -> bytes:
        return still(self.animation, wide=True)


def race(leans: Mapping[str, ArrayLike], duration: float) -> Race:
    """A live figure of up to six pillars, each of which stops when it is horizontal.

    Each is given by its name and its leans in radians, evenly spaced from 0 to `duration`.

    >>> race({"quick": [0.0, -2.0, -4.0], "slow": [0.0, 0.1]}, duration=2.0)
    quick falls left at 0.79 s; slow stays up.
    """
    duration = arguments.number("duration", duration, above=0)
    if not isinstance(leans, Mapping) or not 0 < len(leans) <= len(INKS):
        raise arguments.refusal("leans", leans, f"a dict of 1 to {len(INKS)} rows of leans")
    lines, fates, poster = [], [], duration
    columns: dict[str, Array] = {}
    bodies: list[Body] = []
    for i, (name, given) in enumerate(leans.items()):
        lean = np.degrees(arguments.array(f"the leans of {name}", given))
        if lean.ndim != 1 or len(lean) < 2 or abs(lean[0]) >= 90:
            raise arguments.refusal(
                f"the leans of {name}", given, "a row that starts above horizontal"
            )
        time, fate = np.linspace(0, duration, len(lean)), "stays up"
        if (down := np.flatnonzero(np.abs(lean) >= 90)).size:
            k, level = down[0], np.copysign(90, lean[down[0]])
            end = time[k - 1] + time[1] * (level - lean[k - 1]) / (lean[k] - lean[k - 1])
            time, lean = np.append(time[:k], end), np.append(lean[:k], level)
            fate = f"falls {'right' if level > 0 else 'left'} at {end:.2f} s"
            poster = min(poster, end)
        columns |= {f"{i}.time": time, f"{i}.theta": lean}
        shaft, hinge = pillar_bodies(1.0, f"{i}.time", f"{i}.theta", SPACING * i, str(name))
        bodies += [replace(shaft, color=INKS[i]), replace(hinge, color=INKS[i])]
        lines.append(Line(f"{i}.time", f"{i}.theta", INKS[i], str(name)))
        fates.append(f"{name} {fate}")
    scene = Scene("", (), False, bodies, (-1.05, SPACING * (len(leans) - 1) + 1.05, -0.28, 1.1))
    panel = Panel(Axis(TIME, (0.0, duration)), "lean θ, °", lines)
    about = "Pillars in a row, with a trace of the lean of each against time."
    return Race(Animation([scene], [panel], columns, 0.93 * poster), "; ".join(fates) + ".", about)
