"""Why a function cannot be recorded for the browser, and what to write instead."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType

from upright.engine.tracer import Unrecordable

ADVICE = (
    "Use NumPy's functions in place of math's, np.where(test, a, b) in place of if, np.minimum "
    "and np.maximum in place of min and max, and return a list in place of filling np.zeros. "
    "up.simulate and up.explore take it as it is"
)


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn a failure to record into a ValueError that shows the reader's own line."""
    try:
        yield
    except (Unrecordable, Exception) as error:
        line = _last_own_line(error.__traceback__)
        if not line and not isinstance(error, Unrecordable):
            raise
        # NumPy turns the error of filling an array of floats into one of its own.
        why = error if isinstance(error, Unrecordable) else "it needs an actual value"
        raise ValueError(
            f"{name} cannot be recorded, so a browser cannot run it: {why}.{line}\n{ADVICE}"
        ) from None


def _last_own_line(stack: TracebackType | None) -> str:
    lines = [""]
    for (frame, _), step in zip(traceback.walk_tb(stack), traceback.extract_tb(stack), strict=True):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("upright", "numpy", "scipy", "control", "contextlib"):
            lines.append(f" It stopped in {step.name}, at line {step.lineno}:\n\n    {step.line}\n")
    return lines[-1]
