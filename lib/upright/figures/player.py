"""The player: any run, to watch, scrub and turn about."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from upright import arguments
from upright.figures.animation import Animation, animation_of, without_idle_traces
from upright.figures.fitting import fitted
from upright.figures.live import LiveFigure
from upright.figures.still import still
from upright.simulation.run import Run


@dataclass(frozen=True, repr=False)
class Player(LiveFigure):
    """An animation, with its key numbers in words."""

    animation: Animation
    summary: str
    about: str = "An animation, with traces of the motion and the force against time."

    def __repr__(self) -> str:
        return self.summary

    @property
    def alt(self) -> str:
        return f"{self.about} {self.summary}"

    def content(self) -> dict[str, Any]:
        return {"kind": "player", "animation": fitted(self.animation), "summary": self.summary}

    def png(self) -> bytes:
        return still(self.animation)


def animate(run: Run, other: Run | None = None, *, labels: Sequence[str] | None = None) -> Player:
    """A live figure of one run, or of two side by side. End a cell with it to see it.

    It shows the plant's own picture: the rod in 3D, the pillar, the rocket and the robot from the
    side, and a `Mechanism` by its links. A plant that has none gets its traces alone.

    >>> import upright as up
    >>> rod = up.Rod()
    >>> up.animate(up.simulate(rod, None, rod.state(tilt=0.1), duration=2.0), labels=["Let go"])
    Let go: 2 s, fell at 0.59 s.
    """
    runs = [run] if other is None else [run, other]
    for given in runs:
        if not isinstance(given, Run):
            raise arguments.refusal("run", given, "a Run, as simulate returns")
    if labels is None:
        labels = [""] if other is None else ["First", "Second"]
    if isinstance(labels, str) or len(labels) != len(runs):
        raise arguments.refusal("labels", labels, f"a list of {len(runs)}, one for each run")
    labels = [str(label) for label in labels]
    sentences = (f"{label or 'Simulated run'}: {r}." for label, r in zip(labels, runs, strict=True))
    return Player(without_idle_traces(animation_of(runs, labels)), "\n".join(sentences))
