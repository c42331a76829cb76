"""The rod lab: the whole of Part I on sliders, simulated in the browser as they move."""

import math
from dataclasses import replace
from typing import Any

import traitlets

from upright import arguments
from upright.arguments import Array
from upright.feedback.lqr import lqr
from upright.figures.animation import animation_of
from upright.figures.live import Canvas
from upright.figures.slider_figure import SliderFigure
from upright.figures.sliders import Slider, Steps
from upright.figures.still import still
from upright.plants.rod import Rod
from upright.simulation.kicks import Kick, random_kicks
from upright.simulation.run import Run
from upright.simulation.simulate import simulate

DURATION = 30.0

LIMITS = (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30, 50, 100, math.inf)


def _weight(label: str) -> Slider:
    return Slider(label, 1e-3, 1e3, step=0.1, value=1.0, log=True)


SLIDERS: dict[str, Slider | Steps] = {
    "gravity": Slider("gravity, m/s²", 0.0, 25.0, step=0.01, value=9.81),
    "length": Slider("rod length, m", 0.1, 5.0, step=0.01, value=1.0),
    "mass": Slider("rod mass, kg", 10**-2.5, 10.0, step=0.05, value=1.0, log=True),
    "base_mass": Slider("base mass, kg", 0.0, 10.0, step=0.05, value=0.0),
    "q_position": _weight("Q: position"),
    "q_velocity": _weight("Q: velocity"),
    "q_tilt": _weight("Q: tilt"),
    "q_tilt_rate": _weight("Q: tilt rate"),
    "r": _weight("R: force"),
    "kick_force": Slider("kick force, N", 0.01, 100.0, step=0.02, value=12.0, log=True),
    "force_limit": Steps("force limit, N", LIMITS, math.inf),
    "delay": Slider("delay, s", 0.0, 0.25, step=0.001, value=0.0),
}

DEFAULTS: dict[str, Any] = {name: slider.value for name, slider in SLIDERS.items()}

PRESETS: dict[str, dict[str, float]] = {
    "Beckman's values": {},
    "The Moon": {"gravity": 1.62, "kick_force": 3.5},
    "A pencil": {"length": 0.18, "mass": 0.005, "q_tilt_rate": 0.01, "r": 1e3, "kick_force": 0.04},
    "A broom": {"length": 1.4, "mass": 0.6, "base_mass": 1.2, "kick_force": 30.0},
}
"""Each changes these values, and puts the rest back to Beckman's."""


class _LabCanvas(Canvas):
    seed = traitlets.Int().tag(sync=True)
    linear = traitlets.Bool().tag(sync=True)
    pokes = traitlets.Any([]).tag(sync=True)
    """The reader's own kicks, each a time and a direction."""


class RodLab(SliderFigure):
    """The rod under LQR, with 15 s of random kicks and 15 s to recover. End a cell with it.

    The keywords are the sliders' first values: gravity, length, mass, base_mass, q_position,
    q_velocity, q_tilt, q_tilt_rate, r, kick_force, force_limit and delay. `seed` chooses the
    kicks, and `linear` overlays the linear model.

    >>> lab = RodLab(length=2.0)
    >>> lab.set(delay=0.2)
    >>> lab.values["length"], lab.run().fell_at is None
    (2.0, False)
    """

    __slots__ = ("_others", "_shown")

    def __init__(self, *, seed: int = 0, linear: bool = False, **values: float | None) -> None:
        self._others: dict[str, Any] = {"seed": 0, "linear": False, "pokes": []}
        self._shown: Canvas | None = None
        super().__init__(SLIDERS, values | {"seed": seed, "linear": linear})

    @property
    def values(self) -> dict[str, Any]:
        """Where the sliders stand, with the seed and whether the linear model shows."""
        return super().values | {name: self._others[name] for name in ("seed", "linear")}

    def set(self, **values: Any) -> None:
        """Move sliders, by name. If one value is refused, none moves.

        A slider that is on the screen then settles on its nearest step.
        """
        if unknown := values.keys() - {*SLIDERS, "seed", "linear"}:
            accepted = f"one of {', '.join(SLIDERS)}, seed, linear"
            raise arguments.refusal("a setting", min(unknown), accepted)
        checks: dict[str, Any] = {"seed": arguments.seed, "linear": bool}
        others = {name: check(values.pop(name)) for name, check in checks.items() if name in values}
        super().set(**values)
        self._others |= others
        if self._shown is not None:
            for name, value in others.items():
                setattr(self._shown, name, value)

    @property
    def rod(self) -> Rod:
        """The rod on the sliders."""
        v = self.values
        return Rod(v["length"], v["mass"], v["base_mass"], v["gravity"])

    @property
    def gains(self) -> Array | None:
        """K, or None without gravity, where no controller exists."""
        v = self.values
        Q = 2 * [v["q_position"], v["q_velocity"]] + 2 * [v["q_tilt"], v["q_tilt_rate"]]
        return lqr(self.rod.linearize(), Q, v["r"]).K if v["gravity"] else None

    @property
    def kicks(self) -> list[Kick]:
        """The random kicks, and then the reader's own."""
        force = self.values["kick_force"]
        return random_kicks(force, DURATION / 2, seed=self._others["seed"]) + [
            Kick(at, 0.1, (force * math.cos(way), force * math.sin(way)))
            for at, way in self._others["pokes"]
        ]

    def run(self, *, linear: bool = False) -> Run:
        """The run that the lab shows, computed afresh by `simulate`. It ends at a fall."""
        v = self.values
        return simulate(
            self.rod.linearize() if linear else self.rod, self.gains, None, DURATION, self.kicks,
            force_limit=v["force_limit"], delay=v["delay"], stop_on_fall=True,
        )  # fmt: skip

    def __repr__(self) -> str:
        return f"Rod lab: {self.run()}."

    @property
    def alt(self) -> str:
        return (
            "A rod stands on a sliding base. Random kicks knock the base about for 15 s while a "
            "controller pushes back, and traces show the position, the tilt and the force."
        )

    def png(self) -> bytes:
        return still(animation_of([self.run()], [""]))

    def content(self) -> dict[str, Any]:
        # The browser computes the columns. A very short run of each model gives the layout.
        runs = [simulate(plant, None, duration=0.01) for plant in (Rod(), Rod().linearize())]
        layout = animation_of(runs, ["", "linear"])
        full, linear = layout.scenes
        shapes = [*full.shapes, replace(linear.shapes[0], kind="ghost")]
        panels = [replace(p, x=replace(p.x, limits=(0.0, DURATION))) for p in layout.panels]
        return self._slider_spec() | {
            "kind": "lab",
            "animation": replace(
                layout, scenes=[replace(full, shapes=shapes)], panels=panels, columns={}
            ),
            "duration": DURATION,
            "values": self._setting(),
            "presets": {name: DEFAULTS | changes for name, changes in PRESETS.items()},
        }

    def _setting(self) -> dict[str, Any]:
        return self._values | self._others

    def _canvas(self, **traits: Any) -> Canvas:
        self._shown = _LabCanvas(**traits, **self._others)
        self._shown.observe(self._follow, list(self._others))
        return self._shown

    def _follow(self, change: Any) -> None:
        self._others[change.name] = change.new
