"""The sandbox: a pillar with no motor and no weather, to be tapped and watched."""

from dataclasses import replace
from typing import Any

import numpy as np

from upright.figures.animation import Animation, animation_of, without_idle_traces
from upright.figures.plot import Axis
from upright.figures.slider_figure import SliderFigure
from upright.figures.sliders import Slider
from upright.figures.still import still
from upright.game.rules import LEVELS
from upright.plants.pillar import Pillar
from upright.simulation.run import Run
from upright.simulation.simulate import simulate

NORMAL = LEVELS["normal"]

SLIDERS = {
    "gravity": Slider("gravity, m/s²", 0.0, 25.0, step=0.01, value=NORMAL.gravity),
    "damping": Slider("damping, N m s", 0.0, 400.0, step=5.0, value=NORMAL.damping),
    "length": Slider("length, m", 1.5, 12.0, step=0.1, value=NORMAL.length),
    "impulse": Slider("impulse, N m s", 0.01, 100.0, step=0.1, value=10.0, log=True),
}


class PillarSandbox(SliderFigure):
    """The game's 10 kg pillar, to be tapped. End a cell with it.

    The keywords are the sliders' first values: gravity, damping, length and impulse.

    >>> PillarSandbox(gravity=0.0)
    Pillar sandbox. After one tap from upright, it is still up 10 s later.
    """

    def __init__(self, **values: float) -> None:
        super().__init__(SLIDERS, values)

    @property
    def pillar(self) -> Pillar:
        """The pillar on the sliders."""
        return replace(NORMAL, **{k: v for k, v in self.values.items() if k != "impulse"})

    def run(self) -> Run:
        """The 10 s after one tap from upright, computed by `simulate`."""
        return simulate(self.pillar, None, [0.0, self.values["impulse"] / self.pillar.inertia])

    def __repr__(self) -> str:
        fell_at = self.run().fell_at
        fate = "still up 10 s" if fell_at is None else f"horizontal {fell_at:.2f} s"
        return f"Pillar sandbox. After one tap from upright, it is {fate} later."

    @property
    def alt(self) -> str:
        return "A pillar that is free to swing right round its hinge, with a trace of its lean."

    def png(self) -> bytes:
        return still(without_idle_traces(animation_of([self.run()], [""])))

    def content(self) -> dict[str, Any]:
        # The browser computes the columns. One turn of a pillar 1 m long lays out the animation.
        turn = simulate(Pillar(damping=0, gravity=0), None, [0.0, 2 * np.pi], duration=1.0)
        layout = animation_of([turn], [""])
        panel = replace(layout.panels[0], x=Axis("time, s, before now", (-10.0, 0.0)))
        return self._slider_spec() | {
            "kind": "sandbox",
            "mass": NORMAL.mass,
            "animation": Animation(layout.scenes, [panel], {}, 0.0),
        }
