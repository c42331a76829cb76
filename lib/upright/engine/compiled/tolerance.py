"""The error that a step may make in each entry of the state."""

from typing import NamedTuple

from upright.arguments import Array
from upright.engine.compiled.compiler import hot

FLOOR = 1e-20
"""An error this small always passes. It is what round-off can make of a step from rest."""


class Tolerance(NamedTuple):
    """A part of the greatest size that the entry has had, so that the units do not matter."""

    relative: float
    absolute: float
    peaks: Array


@hot
def tolerance_after(state: Array, relative: float, peaks: Array) -> Tolerance:
    """Take note of the state's size. An entry that is only round-off from the others passes."""
    largest = 0.0
    for i in range(len(state)):
        peaks[i] = max(peaks[i], abs(state[i]))
        largest = max(largest, peaks[i])
    return Tolerance(relative, FLOOR + min(1e-16 * largest, 1e-14), peaks)


@hot
def allowed(tolerance: Tolerance, i: int, value: float) -> float:
    """In entry i, if the step ends at this value."""
    return float(tolerance.absolute + tolerance.relative * max(tolerance.peaks[i], abs(value)))
