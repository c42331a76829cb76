"""What a check says."""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the answer is right, so that it can be asserted."""

    right: bool
    detail: str = ""
    """What happened, as a clause."""

    def __bool__(self) -> bool:
        return bool(self.right)

    def __repr__(self) -> str:
        word = "Correct" if self.right else "Not yet"
        return f"{word}: {self.detail}." if self.detail else f"{word}."


Judge: TypeAlias = Callable[[Any], Verdict]

UNANSWERED = Verdict(False, "no answer was given")


def is_blank(answer: Any) -> bool:
    """Whether the answer, or every part of it, is still `...` or None."""
    if isinstance(answer, tuple | list) and answer:
        return all(map(is_blank, answer))
    return answer is None or answer is Ellipsis


def wrong_kind(wanted: str, answer: Any) -> Verdict:
    """The verdict on an answer of the wrong kind."""
    shape = getattr(answer, "shape", ())
    given = f"has shape {shape}" if shape else f"is {' '.join(reprlib.repr(answer).split())}"
    return Verdict(False, f"{wanted}, but this {given}")


def combined(verdicts: Sequence[Verdict]) -> Verdict:
    """Right if they all are. Its detail joins those of the wrong ones, or of all if none is."""
    broken = [verdict for verdict in verdicts if not verdict]
    return Verdict(not broken, "; ".join(v.detail for v in broken or verdicts if v.detail))


@dataclass(frozen=True)
class Parts:
    """The judge that `parts` makes."""

    judges: Mapping[str, Judge]

    def __call__(self, answer: Any) -> Verdict:
        if is_blank(answer):
            return UNANSWERED
        names = list(self.judges)
        row = np.ravel(answer) if isinstance(answer, np.ndarray) else answer
        listed = np.iterable(row) and not (isinstance(row, str | set | dict) or callable(row))
        given = list(row) if listed else []
        if len(given) != len(names):
            return wrong_kind(f"the answer has {len(names)} parts: ({', '.join(names)})", answer)
        for (name, judge), part in zip(self.judges.items(), given, strict=True):
            if not (verdict := judge(part)):
                return Verdict(False, f"for the {name}, {verdict.detail}")
        return Verdict(True)


def parts(**judges: Judge) -> Judge:
    """A judge of an answer with several parts, given in order. It names the first wrong one.

    >>> from upright.exercises import number
    >>> parts(rise_time=number(0.2, "s"), overshoot=number(0.05, "m"))((0.2, 0.1))
    Not yet: for the overshoot, 0.1 m is too high.
    """
    return Parts({name.replace("_", " "): judge for name, judge in judges.items()})
