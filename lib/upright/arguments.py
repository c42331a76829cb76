"""Checks for the public edge. A refusal names the argument, its value and what is accepted."""

import math
import numbers
import reprlib
import sys
import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]


def about(argument: str, message: str) -> ValueError:
    """An error that carries the argument it is about, for a caller that knows it by another name.

    The message begins with the argument, or has it in backticks, or leaves it out.
    """
    error = ValueError(message)
    error.argument = argument  # type: ignore[attr-defined]
    return error


def refusal(name: str, value: object, accepted: str) -> ValueError:
    """The error for an argument that is not what it should be."""
    shown = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return about(name, f"{name} must be {accepted}, but is {reprlib.repr(shown)}")


def caution(message: str) -> None:
    """Warn, from the line of the caller's own code that led here."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "upright":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def number(
    name: str, value: Any, *, above: float | None = None, at_least: float | None = None
) -> float:
    """`value` as a finite float within its bound."""
    try:
        result = math.nan if isinstance(value, str | bool | complex) else float(value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if above is not None and not above < result < math.inf:
        raise refusal(name, value, f"a finite number above {above:g}")
    if at_least is not None and not at_least <= result < math.inf:
        raise refusal(name, value, f"a finite number, {at_least:g} or more")
    if not math.isfinite(result):
        raise refusal(name, value, "a finite number")
    return result


def parameters(
    owner: Any, *names: str, above: float | None = None, at_least: float | None = None
) -> None:
    """Make these fields of a frozen dataclass finite floats within their bound."""
    for name in names:
        value = number(name, getattr(owner, name), above=above, at_least=at_least)
        object.__setattr__(owner, name, value)


def angle(name: str, value: Any) -> float:
    """`value` as radians. A round number of them past hanging was surely meant as degrees."""
    result = number(name, value)
    if abs(result) >= 4 and result == round(result, 2):
        caution(
            f"{name} = {result:g} is taken in radians, which is {math.degrees(result):.0f}°. "
            f"For {result:g}°, write np.radians({result:g})"
        )
    return result


def limit(value: object) -> float:
    """A force limit, with infinity for none."""
    none = value is None or (isinstance(value, float) and value == math.inf)
    return math.inf if none else number("force_limit", value, at_least=0)


def seed(value: object) -> int:
    """A seed that Python and the browser both read the same way."""
    if not (isinstance(value, numbers.Integral) and 0 <= int(value) < 2**32):
        raise refusal("seed", value, f"a whole number from 0 to {2**32 - 1}")
    return int(value)


def array(name: str, value: Any, *axes: Sequence[str]) -> Array:
    """A copy of `value` as finite floats.

    `axes` name the places along its last axes. What has labels of its own is read by them: a
    dict, whose missing entries are zero, or a pandas Series or DataFrame.
    """
    if axes and isinstance(value, Mapping):
        given = dict(zip(places(f"a key of {name}", value, axes[-1]), value.values(), strict=True))
        return array(name, [given.get(i, 0.0) for i in range(len(axes[-1]))])
    try:
        unreal = np.iscomplexobj(value) or np.ma.is_masked(value)
        result = None if unreal else np.array(value, dtype=float)
    except (TypeError, ValueError):
        result = None
    if result is None or not np.isfinite(result).all():
        if symbols := ", ".join(sorted(_symbols(value))):
            raise ValueError(f"{name} must be made of numbers, but still has the symbols {symbols}")
        raise refusal(name, value, "made of finite real numbers, in rows of equal length")
    if hasattr(value, "keys"):
        labels = value.keys(), getattr(value, "index", ())
        for axis, own, names in zip(range(-1, -1 - result.ndim, -1), labels, axes[::-1]):  # noqa: B905
            result = result.take(_order(name, own, names), axis)
    return result


def _symbols(value: Any) -> set[str]:
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return {symbol for part in value for symbol in _symbols(part)}
    return set(map(str, getattr(value, "free_symbols", ())))


def _order(name: str, labels: Any, names: Sequence[str]) -> list[int]:
    """Where each name is among the labels. Labels that contradict no name are taken in order."""
    given, wanted = [spelled(str(label)) for label in labels], [spelled(n) for n in names]
    if sorted(given) == sorted(wanted):
        return [given.index(each) for each in wanted]
    if any(label in wanted and wanted.index(label) != i for i, label in enumerate(given)):
        raise refusal(f"the labels of {name}", list(labels), ", ".join(names))
    return list(range(len(given)))


def vector(name: str, value: object, parts: Sequence[str]) -> Array:
    """`value` as one finite float for each of the named parts: a row, a column, or by name."""
    result = array(name, value, parts)
    if result.size != len(parts) or result.squeeze().ndim > 1:
        count = "one number" if len(parts) == 1 else f"{len(parts)} numbers"
        raise refusal(name, value, f"{count} ({', '.join(parts)})")
    return result.ravel()


def matrix(name: str, value: object, rows: Sequence[str], columns: Sequence[str]) -> Array:
    """`value` as a matrix with these rows and columns. A single row or column may be flat."""
    shape = len(rows), len(columns)
    column = shape[1] == 1 and (isinstance(value, Mapping) or np.ndim(array(name, value)) < 2)
    result = array(name, value, *([rows] if column else [rows, columns]))
    result = result.reshape((-1, 1) if column else (1, -1)) if result.ndim < 2 else result
    if result.shape != shape:
        raise ValueError(
            f"{name} must have shape {shape}, with a row for each of {', '.join(rows)} and a "
            f"column for each of {', '.join(columns)}, but has shape {result.shape}"
        )
    return result


def rows(name: str, value: object, count: int, columns: Sequence[str]) -> Array:
    """`value` as a row for each of `count` times. One row, or one number, serves them all."""
    given, width = array(name, value, columns), len(columns)
    if given.shape not in ((), (width,), (count, width)):
        raise ValueError(
            f"{name} must have shape ({width},), or ({count}, {width}) with a row for each time, "
            f"but has shape {given.shape}"
        )
    return np.broadcast_to(given, (count, width)).copy()


def times(value: object, *, from_zero: bool = False) -> Array:
    """`value` as two or more rising times."""
    time = array("time", value)
    rising = time.ndim == 1 and len(time) >= 2 and (np.diff(time) > 0).all()
    if not rising or (from_zero and time[0] != 0):
        accepted = "two or more moments, rising" + (" from zero" if from_zero else "")
        raise refusal("time", time, accepted)
    return time


def names(name: str, given: object) -> tuple[str, ...]:
    """One name or a list of them, each with its Greek spelled out."""
    listed = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not listed or not all(isinstance(each, str) for each in listed):
        raise refusal(name, given, "a name, or a list of names")
    return tuple(spelled(each) for each in listed)


def bounds(name: str, given: object, parts: Sequence[str]) -> Array:
    """A row of lows and a row of highs, from (low, high) by name. None or infinity is no bound."""
    if not isinstance(given, Mapping) or not are_among(given, parts):
        raise refusal(name, given, f"(low, high) for some of {', '.join(parts)}")
    result = np.outer([-np.inf, np.inf], np.ones(len(parts)))
    for i, (key, pair) in zip(places(name, given, parts), given.items(), strict=True):
        try:
            result[:, i] = [
                none if edge is None else float(edge)
                for edge, none in zip(pair, result[:, i], strict=True)
            ]
        except (TypeError, ValueError):
            raise refusal(f"the bounds of {key}", pair, "two numbers (low, high)") from None
        low, high = result[:, i]
        if not low <= high or low == np.inf or high == -np.inf:
            raise refusal(f"the bounds of {key}", pair, "rising")
    return result


def name_of(key: object) -> str:
    """A name, or that of a SymPy symbol or coordinate."""
    return str(getattr(key, "name", key))


def place(key: object, parts: Sequence[str]) -> int | None:
    """Where a name is among the parts. Since a keyword has no prime, x_dot will do for x'."""
    known, name = [spelled(part) for part in parts], spelled(name_of(key))
    return next((known.index(n) for n in (name, name.replace("_dot", "'")) if n in known), None)


def are_among(keys: Any, parts: Sequence[str]) -> bool:
    """Whether each of these names is one of the parts."""
    return all(place(key, parts) is not None for key in keys)


def places(name: str, keys: Any, parts: Sequence[str]) -> list[int]:
    """The same for several names, each of which must be there, and be given once."""
    found: list[int] = []
    for key in keys:
        if (i := place(key, parts)) is None or i in found:
            raise refusal(name, key, f"one of {', '.join(parts)}" if i is None else "given once")
        found.append(i)
    return found


class BySpelledName(dict[str, Array]):
    """A dict whose keys are spelled out, in which "α" finds "alpha" too."""

    def __missing__(self, name: str) -> Array:
        if spelled(name) == name:
            raise KeyError(name)
        return self[spelled(name)]


@lru_cache(1000)
def spelled(name: str) -> str:
    """A signal's name with its Greek spelled out, so that "α'" and "alpha'" are the same."""

    def letter(character: str) -> str:
        words = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split()
        if words[:1] != ["GREEK"]:
            return "'" if words == ["PRIME"] else character
        return words[-1].title() if "CAPITAL" in words else words[-1].lower()

    return "".join(map(letter, unicodedata.normalize("NFKC", name)))
