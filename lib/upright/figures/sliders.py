"""One description of a slider, from which both ipywidgets and the page's own inputs are made."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import ipywidgets
import numpy as np

from upright import arguments


def _label_options(label: str) -> dict[str, Any]:
    layout = ipywidgets.Layout(width="auto", flex="1 1 340px", max_width="520px")
    style = {"description_width": f"max(min(150px, 15vw), {len(label)}ch)"}
    return {"description": label, "style": style, "layout": layout}


@dataclass(frozen=True)
class Slider:
    """A float in a range. For whole numbers, use `Steps`."""

    label: str
    """The quantity and its unit."""
    low: float
    high: float
    step: float
    """On a logarithmic slider, in powers of ten."""
    value: float
    log: bool = False

    def __post_init__(self) -> None:
        low = arguments.number("low", self.low, above=0 if self.log else None)
        arguments.number("high", self.high, above=low)
        arguments.number("step", self.step, above=0)
        object.__setattr__(self, "value", self.checked("value", self.value))

    @property
    def count(self) -> int:
        """How many places it can stop at."""
        travel = math.log10(self.high / self.low) if self.log else self.high - self.low
        return math.floor(travel / self.step + 1e-6) + 1

    def stepped(self) -> "Steps":
        """The same slider as a list of those places, standing at the nearest."""
        moves = (i * self.step for i in range(self.count))
        exact = (self.low * 10**move if self.log else self.low + move for move in moves)
        options = [float(f"{x:.3g}") if self.log else round(x, 12) + 0.0 for x in exact]
        return Steps(self.label, options, min(options, key=lambda x: abs(x - self.value)))

    def checked(self, name: str, value: object) -> float:
        result = arguments.number(name, value)
        if not self.low <= result <= self.high:
            raise arguments.refusal(name, value, f"between {self.low:g} and {self.high:g}")
        return result

    def widget(self) -> Any:
        kind, low, high = ipywidgets.FloatSlider, self.low, self.high
        if self.log:
            kind, low, high = ipywidgets.FloatLogSlider, math.log10(low), math.log10(high)
        decimals = (f"{x:.9f}".rstrip("0").partition(".")[2] for x in (self.low, self.step))
        shown = ".3r" if self.log else f".{max(map(len, decimals))}f"
        return kind(
            self.value,
            min=low,
            max=high,
            step=self.step,
            readout_format=shown,
            **_label_options(self.label),
        )


class _IntegerSlider(Slider):
    """A whole number in a range."""

    def stepped(self) -> "Steps":
        steps = super().stepped()
        return Steps(self.label, [round(option) for option in steps.options], round(steps.value))

    def checked(self, name: str, value: object) -> int:
        result = super().checked(name, value)
        if result != round(result):
            raise arguments.refusal(name, value, "a whole number")
        return round(result)

    def widget(self) -> Any:
        return ipywidgets.IntSlider(
            self.value, min=self.low, max=self.high, step=self.step, **_label_options(self.label)
        )


@dataclass(frozen=True)
class Steps:
    """One of a few values, in order. Infinity reads "none", as in no limit, and None selects it.

    With the options True and False, it is a checkbox.
    """

    label: str
    """The quantity and its unit."""
    options: Sequence[Any]
    """Numbers or words."""
    value: Any = None
    """By default infinity, if that is an option, and otherwise the first."""

    def __post_init__(self) -> None:
        def tidy(x: Any) -> Any:
            x = x.item() if isinstance(x, np.generic) else x
            return float(f"{x:.12g}") + 0.0 if isinstance(x, float) else x

        options = [tidy(option) for option in self.options]
        plain = all(isinstance(x, str | int | float) and x == x for x in options)
        if isinstance(self.options, str) or not plain or not 0 < len(set(options)) == len(options):
            raise arguments.refusal("options", self.options, "a list of different numbers or words")
        object.__setattr__(self, "options", options)
        first = self.value is None and math.inf not in options
        value = options[0] if first else self.checked("value", tidy(self.value))
        object.__setattr__(self, "value", value)

    @property
    def count(self) -> int:
        """How many places it can stop at."""
        return len(self.options)

    def stepped(self) -> "Steps":
        return self

    def checked(self, name: str, value: object) -> Any:
        value = math.inf if value is None and math.inf in self.options else value
        for option in self.options:
            if _is_bool(option) == _is_bool(value) and np.isscalar(value) and option == value:
                return option
        raise arguments.refusal(name, value, f"one of {', '.join(map(repr, self.options))}")

    @property
    def is_switch(self) -> bool:
        """Whether its options are True and False."""
        return self.count == 2 and all(map(_is_bool, self.options))

    @property
    def names(self) -> list[str]:
        """How each option reads."""
        return [_option_name(option) for option in self.options]

    def widget(self) -> Any:
        if self.is_switch:
            return ipywidgets.Checkbox(self.value, **_label_options(self.label))
        options = list(zip(self.names, self.options, strict=True))
        index = list(self.options).index(self.value)
        return ipywidgets.SelectionSlider(
            options=options, index=index, **_label_options(self.label)
        )


def _is_bool(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


def _option_name(option: Any) -> str:
    if isinstance(option, str | bool):
        return str(option)
    return "none" if option == math.inf else f"{option:.4g}"


def slider_for(name: str, given: Any, default: object = None) -> Slider | Steps:
    """The slider that an argument of `explore` stands for. `default` is the function's own."""
    if isinstance(given, Slider | Steps):
        return given
    if _is_bool(given):
        return Steps(name, [False, True], given)
    if not hasattr(given, "__len__"):
        accepted = "a Slider, a Steps, a list of values or a tuple (low, high, step)"
        raise arguments.refusal(name, given, accepted)
    numeric = isinstance(given, tuple) and all(map(_is_number, given))
    if numeric and len(given) in (2, 3):
        return _range_slider(name, given, default)
    steps = Steps(name, given)
    return replace(steps, value=default) if steps.is_switch and _is_bool(default) else steps


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not _is_bool(value)


def _range_slider(name: str, given: tuple[Any, ...], default: Any) -> Slider:
    """The slider that `interact` makes of (low, high) or (low, high, step)."""
    low, high = given[:2]
    whole = all(isinstance(each, Integral) for each in given)
    step = given[2] if len(given) == 3 else (1 if whole else 0.1)
    if not (-math.inf < low < high < math.inf and 0 < step < math.inf):
        accepted = "(low, high) or (low, high, step), with low < high and step > 0, or a list"
        raise arguments.refusal(name, given, accepted)
    if _is_number(default):
        value = min(max(default, low), high)
    else:
        span = high - low
        value = low + (span // 2 if isinstance(span, Integral) else span / 2)
        if len(given) == 3:
            value = low + int((value - low) / step) * step
    if whole:
        return _IntegerSlider(name, int(low), int(high), int(step), int(value))
    return Slider(name, float(low), float(high), float(step), value)


def described(name: str, slider: Slider | Steps) -> dict[str, Any]:
    """The slider as the browser takes it."""
    description = {"name": name, **vars(slider)}
    if isinstance(slider, Steps):
        description["names"] = slider.names
        if slider.is_switch:
            description["checkbox"] = True
    return description


def slider_box(widgets: Iterable[Any]) -> Any:
    """The widgets side by side, in as many rows as they need."""
    return ipywidgets.Box(list(widgets), layout=ipywidgets.Layout(flex_flow="row wrap"))
