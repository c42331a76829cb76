"""The explorer: a Python function of a slider or two, as a live figure.

In Jupyter the function is called at each move of a slider. A published page has no kernel, so
for it the function is called beforehand, at every step of the sliders.
"""

import inspect
import itertools
import json
import math
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, TypeAlias

import traitlets

from upright import arguments
from upright.figures.drawing import Drawing, caught
from upright.figures.fitting import fitted
from upright.figures.live import Canvas, plain
from upright.figures.player import Player, animate
from upright.figures.plot import Panel, Plot
from upright.figures.slider_figure import SliderFigure, listed
from upright.figures.sliders import Slider, Steps, described
from upright.figures.still import still
from upright.figures.still.compose import captioned
from upright.holding import held
from upright.simulation.run import Run

MAX_FRAMES = 150
"""The most settings of the sliders that a published page may hold."""

Shown: TypeAlias = Plot | Player | Drawing


class _ExplorerCanvas(Canvas):
    frame = traitlets.Unicode().tag(sync=True)
    """As JSON. A dictionary would be searched, number by number, at both ends of the wire."""


class Explorer(SliderFigure):
    """What `explore` makes of a function. It can still be called as that function."""

    def __init__(self, function: Callable[..., Any], sliders: dict[str, Slider | Steps]) -> None:
        try:
            inspect.signature(function).bind(**sliders)
        except TypeError as error:
            raise ValueError(f"the sliders must match the function's arguments: {error}") from None
        super().__init__(sliders, {})
        self._function = held(function)
        self._latest: tuple[dict[str, Any], Shown] | None = None
        self._layout = _layout(self.shown)

    def __call__(self, *values: Any, **named: Any) -> Any:
        return self._function(*values, **named)

    @property
    def shown(self) -> Shown:
        """What the function gives where the sliders stand."""
        if self._latest is None or self._latest[0] != self._values:
            self._latest = self.values, self._at(self.values)
        return self._latest[1]

    def _at(self, values: dict[str, Any]) -> Shown:
        try:
            result = self._called(values)
            if self._latest is not None and _layout(result) != self._layout:
                raise ValueError(f"the function gave {self._layout}, and now {_layout(result)}")
        except Exception as error:
            error.add_note(f"The sliders were at {listed(values)}.")
            raise
        return result

    def _called(self, values: dict[str, Any]) -> Shown:
        first = self._latest is None
        if self._latest is not None and not isinstance(self._latest[1], Drawing):
            return _showable(self._function(**values))
        call = caught(lambda: self._function(**values))
        if isinstance(call.result, Plot | Player | Panel | Run):
            print(call.printed, end="")
        elif call.figures or call.printed.strip() or not first:
            return call.drawing()
        return _showable(call.result)

    def _frame_or_error(self) -> Any:
        try:
            return _frame(self.shown)
        except Exception as error:  # ipywidgets would put it in a log that nobody sees
            return {"error": _explained(error, self._function)}

    def _moved(self, change: Any) -> None:
        super()._moved(change)
        if self._box is not None:
            self._box.children[1].frame = json.dumps(self._frame_or_error(), separators=(",", ":"))

    def __repr__(self) -> str:
        return f"At {listed(self._values)}: {self.shown!r}".removesuffix(": ")

    @property
    def alt(self) -> str:
        said = " ".join((inspect.getdoc(self._function) or "").split())
        labels = "; ".join(slider.label for slider in self._described.values())
        return said or f"A figure with sliders for {labels}."

    def png(self) -> bytes:
        if isinstance(shown := self.shown, Drawing):
            return captioned(shown.png, shown.note) if shown.note or not shown.png else shown.png
        return still(shown if isinstance(shown, Plot) else shown.animation)

    def _captioned(self) -> bytes:
        shown = self.shown
        return captioned(shown.png if isinstance(shown, Drawing) else self.png(), repr(self))

    def content(self) -> dict[str, Any]:
        return self._slider_spec() | {"kind": "explorer", "first": _frame(self.shown)}

    def page_spec(self) -> Any:
        if (count := math.prod(s.count for s in self._described.values())) > MAX_FRAMES:
            raise ValueError(
                f"the sliders have {count:,} settings between them, and a published page holds "
                f"at most {MAX_FRAMES}. Give them longer steps"
            )
        steps = {
            name: replace(slider, value=self._values[name]).stepped()
            for name, slider in self._described.items()
        }
        settings = itertools.product(*(slider.options for slider in steps.values()))
        arrays: dict[tuple[Any, ...], int] = {}
        frames = [_frame(self._at(dict(zip(steps, each, strict=True)))) for each in settings]
        return self.spec() | {
            "sliders": plain([described(name, slider) for name, slider in steps.items()]),
            "values": plain({name: slider.value for name, slider in steps.items()}),
            "first": None,
            "frames": _shared(frames, arrays),
            "arrays": list(arrays),
        }

    def _canvas(self, **traits: Any) -> Canvas:
        return _ExplorerCanvas(**traits)

    def _arranged(self, canvas: Canvas, sliders: Any) -> list[Any]:
        return [sliders, canvas]  # above the note, whose length varies


def explore(**sliders: Slider | Steps | Sequence[Any]) -> Callable[[Callable[..., Any]], Explorer]:
    """Make a function into a live figure, with a slider for each of the arguments named.

    Each is a `Slider`, a `Steps` or a list of values. The function returns a `Plot`, a `Panel`,
    a `Run`, or what `animate` gives. Or it draws with matplotlib and prints, as it would for
    `interact`, which is slower. Its docstring describes the figure to a reader who cannot see it.
    End a cell with the function's name to show it. It keeps the notebook's names as they were
    when it was made.

    >>> import upright as up
    >>> @up.explore(length=up.Slider("length, m", 0.5, 4.0, step=0.5, value=1.0))
    ... def falling(length):
    ...     rod = up.Rod(length)
    ...     return up.simulate(rod, None, rod.state(tilt=0.1), duration=2.0)
    >>> falling.set(length=4.0)
    >>> falling
    At length = 4: Simulated run: 2 s, fell at 1.17 s.
    """
    if not sliders:
        raise ValueError("explore needs a slider, such as explore(length=[0.5, 1, 2])")
    full: dict[str, Slider | Steps] = {}
    for name, given in sliders.items():
        if not isinstance(given, Slider | Steps) and not hasattr(given, "__len__"):
            raise arguments.refusal(name, given, "a Slider, a Steps or a list of values")
        if isinstance(given, tuple) and _looks_like_a_range(given):
            warnings.warn(
                f"{name}={given} gives {len(given)} choices, not a range as it would to interact. "
                f'For a range, write up.Slider("{name}", low, high, step, value). For these '
                f"choices, write {list(given)}.",
                stacklevel=2,
            )
        full[name] = given if isinstance(given, Slider | Steps) else Steps(name, given)
    return lambda function: Explorer(function, full)


def _looks_like_a_range(given: tuple[Any, ...]) -> bool:
    return len(given) in (2, 3) and all(isinstance(x, Real) for x in given)


def _showable(result: object) -> Plot | Player:
    if isinstance(result, Plot | Player):
        return result
    if isinstance(result, Run):
        return animate(result)
    if isinstance(result, Panel):
        return Plot(result)
    accepted = "an up.Plot, an up.Panel or a Run, unless it draws a matplotlib figure"
    raise arguments.refusal("what the function returns", result, accepted)


def _picture(shown: Shown) -> Any:
    if isinstance(shown, Drawing):
        return shown.picture()
    return fitted(shown) if isinstance(shown, Plot) else fitted(shown.animation)


def _layout(shown: Shown) -> str:
    if isinstance(shown, Drawing):
        return "a matplotlib figure"
    if isinstance(shown, Plot):
        return f"a plot in {len(shown.columns)} column(s)"
    return f"an animation in {len(shown.animation.scenes)} scene(s)"


def _frame(shown: Shown) -> Any:
    return plain({"picture": _picture(shown), "note": repr(shown)})


def _explained(error: Exception, function: Callable[..., Any]) -> str:
    """The error, after the line of the reader's own cell that led to it."""
    cell = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [step for step in traceback.extract_tb(error.__traceback__) if step.filename == cell]
    lines = [f"Line {step.lineno}: {step.line}\n" for step in own[-1:]]
    return "".join([*lines, *traceback.format_exception_only(error)]).strip()


def _shared(value: Any, arrays: dict[tuple[Any, ...], int]) -> Any:
    """JSON, with each long row of numbers replaced by its place in `arrays`: frames share many."""
    if isinstance(value, dict):
        return {key: _shared(item, arrays) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) > 16 and not isinstance(value[0], dict | list):
        return {"array": arrays.setdefault(tuple(value), len(arrays))}
    return [_shared(item, arrays) for item in value]
