"""Each row's place in time, from a table's frame numbers, its times, or both."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from upright.arguments import Array, about
from upright.recordings.clock import fit_rate, frames_and_rate, rate_drifts, switched_frame_lengths
from upright.recordings.export import check_size
from upright.recordings.layout import Layout
from upright.recordings.units import SECONDS, TIME_UNITS

_CHOICES = ", ".join(TIME_UNITS)


@dataclass(frozen=True)
class Timing:
    frames: Array
    """Each row's frame number, counted from the first row."""
    rate: float | None
    start: float
    warnings: tuple[str, ...] = ()
    times: Array | None = None
    """The time of every frame, lost ones too, if the camera's rate varies."""


def find_timing(
    layout: Layout, columns: dict[int, Array], lines: Sequence[int], rate: float | None
) -> Timing:
    """Frame numbers take precedence over times, unless the rate varies. `rate` is the user's."""
    numbers, time = None, None
    if layout.frame is not None:
        numbers = increasing_column(layout, layout.frame, columns, lines)
        if (broken := np.flatnonzero(numbers % 1)).size:
            raise ValueError(f"line {lines[broken[0]]}: frame numbers must be whole numbers")
    if not layout.times:
        rate = agreed_rate(layout.rate, rate)
        if numbers is None:
            return Timing(np.arange(len(lines), dtype=float), rate, 0.0)
        frames, step = _steps(numbers)
        start = (numbers[0] - layout.first_frame) / rate if rate else 0.0
        message = f"The frame numbers rise by {step}, so the rows come at 1/{step} of the rate."
        return Timing(frames, rate and rate / step, start, (message,) * (step > 1))

    time = _seconds(layout, columns, lines, rate, strictly=numbers is None)
    if numbers is None:
        return _from_times(time, agreed_rate(layout.rate, rate))
    return _from_both(numbers, time, lines, layout.rate, rate)


def agreed_rate(stated: float | None, given: float | None) -> float | None:
    """The header's rate, or else the user's. They must not contradict each other."""
    if stated and given and not math.isclose(stated, given, rel_tol=2e-3):
        raise about("rate", f"`rate` is {given:g} Hz, but the header says {stated:g} Hz")
    return stated or given


def increasing_column(
    layout: Layout,
    column: int,
    columns: dict[int, Array],
    lines: Sequence[int],
    least: float = 1e-9,
) -> Array:
    """A column's values, each of which must exceed the one before by `least` or more."""
    values = np.where(np.abs(columns[column]) < 1e20, columns[column], np.nan)
    wrong = np.flatnonzero(np.isnan(values) | (np.diff(values, prepend=-np.inf) < least))
    if wrong.size:
        row = wrong[0]
        found = "missing" if np.isnan(values[row]) else f"{values[row]:g} after {values[row - 1]:g}"
        repeated_time = column != layout.frame and values[row] == values[row - 1]
        hint = ". If it is rounded, add a column of frame numbers" if repeated_time else ""
        raise ValueError(
            f"line {lines[row]}: {layout.header[column] or 'the frame'} must be a number that "
            f"rises from row to row, but is {found}{hint}"
        )
    return values


def _steps(numbers: Array) -> tuple[Array, int]:
    """Frames from the first, and how many of the camera's frames make one of them."""
    check_size(numbers[-1] - numbers[0], 1)
    step = int(np.gcd.reduce(np.diff(numbers).astype(int)))
    return (numbers - numbers[0]) / step, step


def _seconds(
    layout: Layout,
    columns: dict[int, Array],
    lines: Sequence[int],
    rate: float | None,
    strictly: bool,
) -> Array:
    first, *others = layout.times
    time = increasing_column(layout, first, columns, lines, 1e-9 if strictly else 0.0)
    for other in others:
        if (apart := np.flatnonzero(np.abs(columns[other] - time) > 1e-6)).size:
            raise ValueError(
                f"line {lines[apart[0]]}: the times in columns {first + 1} and {other + 1} "
                "differ. Line the tracks up, so that each row is one instant"
            )
    unit = _time_unit(layout, time, rate)
    if unit in SECONDS:
        return time * SECONDS[unit]
    if rate := agreed_rate(layout.rate, rate):
        return time / rate
    raise about("rate", "the times count frames, so give the rate of those with `rate`")


def _time_unit(layout: Layout, time: Array, rate: float | None) -> str:
    """The unit of time, from the header, the user, the format or the rate, in that order."""
    first, given = layout.times[0], layout.time_unit
    heading, stated = layout.header[first], layout.units.get(first)
    if stated in TIME_UNITS:
        if given not in (None, stated):
            raise about("time_unit", f"`time_unit` is {given}, but the header says {stated}")
        return stated
    if stated:
        raise ValueError(f"the unit of {heading} must be one of {_CHOICES}, but is {stated!r}")
    if given:
        return given
    steps = np.diff(time)
    if layout.rate or (layout.usually_seconds and np.median(steps) < 1):
        return "s"
    step = float(steps[steps <= 2.5 * np.median(steps)].mean())  # without the gaps
    if rate:
        for unit, seconds in {"frames": 1 / rate, **SECONDS}.items():
            if 0.8 < step * seconds * rate < 1.25:  # no two units of time are as close as this
                return unit
    raise about(
        "time_unit",
        f"{heading} rises by {step:.4g} from row to row, and the file does not say in what unit. "
        f"Give `time_unit` as one of {_CHOICES}",
    )


def _from_times(time: Array, given: float | None) -> Timing:
    check_size(np.ptp(time) / np.median(np.diff(time)), 1)
    frames, rate, varies = frames_and_rate(time, given)
    if not varies:
        return Timing(frames, rate, time[0])
    check_size(frames[-1], 1)
    return Timing(frames, rate, time[0], times=np.interp(np.arange(frames[-1] + 1), frames, time))


def _from_both(
    numbers: Array, time: Array, lines: Sequence[int], stated: float | None, given: float | None
) -> Timing:
    frames, step = _steps(numbers)
    elapsed = time - time[0]
    if not elapsed[-1]:
        raise ValueError("the time is the same in every row. Remove that column")
    drifting = not stated and rate_drifts(frames, time)
    if drifting and np.array_equal((found := _from_times(time, given)).frames, frames):
        return found
    measured = fit_rate(frames, elapsed)
    # Times may be rounded to hundredths, or to four figures, and a computer's clock jitters.
    slack = max(0.011, 1e-3 * elapsed[-1], 1.5 / measured)
    residuals = np.abs(elapsed - frames / measured)
    if residuals.max() > 2 * slack:
        if not stated and switched_frame_lengths(time) is not None:
            return _from_times(time, given)
        row = np.abs(np.diff(elapsed - frames / measured)).argmax() + 1
        raise ValueError(
            f"line {lines[row]}: the times do not keep pace with the frame numbers. Remove the "
            "frame numbers, unless you know that the camera kept one rate and the times are wrong"
        )
    # Frames that were numbered afresh after some were dropped leave a jump in the times.
    steps = np.diff(elapsed) * measured - np.diff(frames)
    if steps.max() > 0.75 and np.quantile(np.abs(steps), 0.9) < 0.4 and (np.diff(time) > 0).all():
        message = "The times skip where the frame numbers do not, and the times were believed."
        return replace(_from_times(time, agreed_rate(stated, given)), warnings=(message,))

    claimed = given or stated
    if claimed is None:
        return Timing(frames, measured, time[0])
    for rate in claimed / step, claimed:
        if abs(frames[-1] / rate - elapsed[-1]) <= slack:
            return Timing(frames, rate, time[0])
    if given and stated and math.isclose(given, stated):
        message = f"The times say {measured:.6g} Hz, and were set aside for the rate given."
        return Timing(frames, given, time[0], (message,))
    source = "`rate` is" if given else "the header says"
    advice = "" if given else ". Give the true one with `rate`"
    raise about("rate", f"{source} {claimed:g} Hz, but the times say {measured:.6g} Hz{advice}")
