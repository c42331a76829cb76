"""Judging an answer in several parts, each of which earns its share of the points."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from upright.exercises import Judge, Verdict
from upright.exercises.verdict import UNANSWERED, is_blank, wrong_kind


@dataclass(frozen=True, repr=False)
class PartialVerdict(Verdict):
    """Not right, but it may earn some of the points."""

    share: float = 0
    unsure: bool = False
    """Whether the answer may have been misread, so that a person should review it."""


def share_of(verdict: Verdict) -> float:
    return verdict.share if isinstance(verdict, PartialVerdict) else float(bool(verdict))


def is_unsure(verdict: Verdict) -> bool:
    return isinstance(verdict, PartialVerdict) and verdict.unsure


def parts(**judges: Judge) -> Judge:
    """As `upright.exercises.parts`, but every part is judged, and they may come in a dict."""
    named = {name.replace("_", " "): judge for name, judge in judges.items()}
    return lambda answer: _judge_parts(answer, named)


def _judge_parts(answer: Any, judges: dict[str, Judge]) -> Verdict:
    names = list(judges)
    if isinstance(answer, np.ndarray):  # a set's own code may have put even a dict in one
        answer = answer.item() if answer.size == 1 else answer.ravel()
    if is_blank(answer):
        return UNANSWERED

    if isinstance(answer, Mapping):
        given, guessed = _by_key(answer, names)
    elif _is_ordered(answer) and len(values := list(answer)) == len(names):
        given, guessed = dict(zip(names, values, strict=True)), False
    else:
        wanted = f"the answer has {len(names)} parts, in order: ({', '.join(names)})"
        return PartialVerdict(False, wrong_kind(wanted, answer).detail, unsure=True)

    verdicts = {name: judge(given.get(name)) for name, judge in judges.items()}
    faults = [f"for the {name}, {each.detail}" for name, each in verdicts.items() if not each]
    if not faults:
        return Verdict(True)
    if guessed:
        faults.append("keys that name no part were taken in order")
    share = sum(map(share_of, verdicts.values())) / len(names)
    unsure = guessed or any(map(is_unsure, verdicts.values()))
    return PartialVerdict(False, "; ".join(faults), share, unsure)


def _is_ordered(answer: Any) -> bool:
    return np.iterable(answer) and not (isinstance(answer, str | set) or callable(answer))


def _by_key(answer: Mapping[Any, Any], names: list[str]) -> tuple[dict[str, Any], bool]:
    """Each part's value, and whether any was placed by its order because its key names none."""
    given, unnamed = {}, []
    for key, value in answer.items():
        name = _part_named(str(key), names)
        if name and name not in given:
            given[name] = value
        else:
            unnamed.append(value)
    left = [name for name in names if name not in given]
    return given | dict(zip(left, unnamed, strict=False)), bool(unnamed)


def _part_named(key: str, names: list[str]) -> str | None:
    """The part that a key names: exactly, as C_1 does C1, or else as the start of one word."""
    letters = _letters(key)
    spelt = [name for name in names if _letters(name) == letters]
    begun = [name for name in names if f" {letters}" in f" {name.casefold()}"]
    found = spelt or begun
    return found[0] if len(found) == 1 else None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
