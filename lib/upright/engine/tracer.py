"""Tracers: numbers that note each operation done to them, in place of doing it.

A function that is called with tracers either finishes, and then its tape is the function, or it
needs an actual value, as `if` and `math.sin` do. Wherever a tracer might not do as a float
would, it gives up, and the function is called in Python.
"""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from operator import mul
from typing import Any, NoReturn

import numpy as np

from upright.engine.operations import OPERATIONS
from upright.engine.recorder import Recorder


class Unrecordable(BaseException):
    """A function needs an actual value. A reader's `except Exception` must not catch this."""


class Tracer(np.lib.mixins.NDArrayOperatorsMixin):
    """One number of a recording.

    A function may keep one, as in a log. Once the recording is over, it acts as the number that
    it stood for in the recorder's example.
    """

    __slots__ = ("boolean", "recorder", "slot")

    def __init__(self, recorder: Recorder, slot: int, boolean: bool = False) -> None:
        self.recorder, self.slot, self.boolean = recorder, slot, boolean

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance(x, float)` takes the branch that it would take for a number."""
        return np.float64

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, _: Any, given: Any, named: Any) -> Any:
        return _function(function, given, named)

    def __getattr__(self, name: str) -> Any:
        """For an array of objects, NumPy's sine is each entry's method `sin`, and so on."""
        if name in _UFUNCS:
            return partial(_UFUNCS[name], self)
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.value(), name)

    def value(self) -> np.float64:
        if self.recorder.open:
            self.give_up("it needs an actual value")
        example = np.array(self.recorder.example)[:, None]
        return np.float64(self.recorder.tape([self.slot]).play(example)[0, 0])

    def give_up(self, why: str) -> NoReturn:
        self.recorder.spoiled = True  # in case a bare `except` swallows what is raised
        raise Unrecordable(why)


_SINGLE = frozenset([Tracer, float, int, np.float64])


def _by_value(name: str) -> Callable[..., Any]:
    return lambda tracer, *others: getattr(tracer.value(), name)(*others)


def _operator(name: str, reflected: bool) -> Callable[[Tracer, Any], Any]:
    """Between ordinary numbers it is noted at once, which is three times quicker than by NumPy."""
    ufunc = getattr(np, name)

    def operator(tracer: Tracer, other: Any) -> Any:
        recorder, kind = tracer.recorder, type(other)
        if recorder.open and not tracer.boolean and kind in _SINGLE:
            own, others = tracer.slot, slot_of(other, recorder)
            slots = (others, own) if reflected else (own, others)
            return Tracer(recorder, recorder.operation(name, *slots))
        return ufunc(other, tracer) if reflected else ufunc(tracer, other)

    return operator


_OPERATORS = {"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide"}
for _short, _name in _OPERATORS.items():
    setattr(Tracer, f"__{_short}__", _operator(_name, reflected=False))
    setattr(Tracer, f"__r{_short}__", _operator(_name, reflected=True))
for _name in "bool", "float", "int", "round", "hash", "repr", "str", "format", "reduce_ex":
    setattr(Tracer, f"__{_name}__", _by_value(f"__{_name}__"))


class Tracers(np.ndarray):
    """An array of tracers and plain numbers."""

    __array_priority__ = 1.0  # so that K.dot(x) is one of these too

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, _: Any, given: Any, named: Any) -> Any:
        return _function(function, given, named)


def tracers(recorder: Recorder, slots: Iterable[int]) -> Tracers:
    return np.fromiter((Tracer(recorder, slot) for slot in slots), object).view(Tracers)


def recorder_of(numbers: Iterable[Any]) -> Recorder | None:
    """The recording that any of these numbers is part of."""
    for number in numbers:
        if type(number) is Tracer and number.recorder.open:
            return number.recorder
    return None


def is_traced(number: Any) -> bool:
    return type(number) is Tracer


def slot_of(number: Any, recorder: Recorder) -> int:
    if type(number) is Tracer and number.recorder is recorder:
        return number.slot
    if isinstance(number, (str, np.complexfloating)):  # which float() would take
        raise TypeError(f"{number!r} is not a real number")
    return recorder.constant(float(number) + 0.0)


def flattened(numbers: Any) -> list[Any]:
    """The entries of a number, an array, or a list of either."""
    if isinstance(numbers, np.ndarray):
        return list(numbers.flat)
    if isinstance(numbers, list | tuple):
        return [entry for part in numbers for entry in flattened(part)]
    return [numbers]


def _apply(name: str, *operands: Any, boolean: bool = False) -> Any:
    recorder = recorder_of(operands)
    if recorder is None:
        result = OPERATIONS[name].function(*map(float, operands))
        return bool(result) if boolean else float(result)
    slots = [slot_of(operand, recorder) for operand in operands]
    return Tracer(recorder, recorder.operation(name, *slots), boolean)


def _is_boolean(number: Any) -> bool:
    return number.boolean if type(number) is Tracer else isinstance(number, bool | np.bool_)


def _arithmetic(name: str, a: Any, b: Any) -> Any:
    if type(a) is Tracer and a.boolean and _is_boolean(b):
        a.give_up("Python and NumPy add truth values differently")
    return _apply(name, a, b)


def _power(a: Any, b: Any) -> Any:
    if type(b) is not Tracer and b in (1, 2, 3, 4):
        return reduce(mul, [a] * int(b))
    if type(b) is not Tracer and b in (-1, -2, -3, -4):
        return 1 / _power(a, -b)
    if type(b) is not Tracer and b == 0.5:
        return _apply("sqrt", a)
    return _apply("power", a, b)


def _choice(name: str, *operands: Any) -> Any:
    """An operation that gives a truth value if its last two operands are truth values."""
    return _apply(name, *operands, boolean=all(map(_is_boolean, operands[-2:])))


def _comparison(name: str, a: Any, b: Any) -> Any:
    return _apply(name, a, b, boolean=True)


def _true(a: Any) -> Any:
    return a if _is_boolean(a) else _UFUNCS["not_equal"](a, 0)


def _bitwise(name: str, a: Any, b: Any) -> Any:
    if not (_is_boolean(a) and _is_boolean(b)):
        raise Unrecordable("it works on the bits of a number")
    return _choice(name, a, b)


_UFUNCS: dict[str, Callable[..., Any]] = {name: partial(_apply, name) for name in OPERATIONS}
_UFUNCS |= {name: partial(_arithmetic, name) for name in ("add", "subtract")}
_UFUNCS |= {name: partial(_choice, name) for name in ("multiply", "minimum", "maximum", "where")}
_UFUNCS |= {name: partial(_comparison, name) for name in ("less", "less_equal", "equal")}
_UFUNCS |= {
    "power": _power,
    "square": lambda a: a * a,
    "positive": lambda a: a,
    "conjugate": lambda a: a,
    "fabs": lambda a: _apply("absolute", a),
    "hypot": lambda a, b: _apply("sqrt", a * a + b * b),
    "arctan": lambda a: _apply("arctan2", a, 1.0),
    "ceil": lambda a: -_apply("floor", -a),
    "floor_divide": lambda a, b: _apply("rint", (a - a % b) / b),
    "radians": lambda a: a * (np.pi / 180),
    "deg2rad": lambda a: a * (np.pi / 180),
    "degrees": lambda a: a * (180 / np.pi),
    "rad2deg": lambda a: a * (180 / np.pi),
    "clip": lambda a, low, high: _apply("minimum", _apply("maximum", a, low), high),
    "heaviside": lambda a, at_zero: _apply("where", a == 0, at_zero, a > 0),
    "greater": lambda a, b: _comparison("less", b, a),
    "greater_equal": lambda a, b: _comparison("less_equal", b, a),
    "not_equal": lambda a, b: _comparison("equal", _comparison("equal", a, b), 0),
    "logical_not": lambda a: _comparison("equal", a, 0),
    "logical_and": lambda a, b: _choice("minimum", _true(a), _true(b)),
    "logical_or": lambda a, b: _choice("maximum", _true(a), _true(b)),
    "bitwise_and": partial(_bitwise, "minimum"),
    "bitwise_or": partial(_bitwise, "maximum"),
}
"""NumPy's functions of single numbers, in terms of a tape's operations."""


def _plain(given: Any) -> Any:
    """With tracers in ordinary arrays of objects, on which NumPy does its own work."""
    if type(given) is Tracer:
        return np.fromiter([given], object).reshape(())
    if type(given) in (list, tuple):
        return type(given)(part if type(part) is Tracer else _plain(part) for part in given)
    return given.view(np.ndarray) if type(given) is Tracers else given


def _traced(result: Any) -> Any:
    if type(result) is np.ndarray and result.dtype == object:
        return result.view(Tracers) if result.ndim else result.item()
    return result


def _elementwise(name: str, *inputs: Any) -> Any:
    return _traced(np.frompyfunc(_UFUNCS[name], len(inputs), 1)(*map(_plain, inputs)))


def _ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name, (out,) = ufunc.__name__, options.pop("out", [None])
    if name == "matmul":
        result = _traced(np.matmul(*map(_plain, inputs)))
    elif name not in _UFUNCS:
        raise Unrecordable(f"a tape has no np.{name}")
    elif method == "__call__" and not options:
        several = any(type(each) not in _SINGLE for each in inputs)
        result = _elementwise(name, *inputs) if several else _UFUNCS[name](*inputs)
    else:  # such as the `reduce` of a sum or a maximum
        on_objects = np.frompyfunc(_UFUNCS[name], ufunc.nin, 1)
        result = _traced(getattr(on_objects, method)(*map(_plain, inputs), **options))
    if isinstance(out, np.ndarray):  # as in x += y
        out[...] = result
        return out
    return result


def _interp(x: Any, corners: Any, heights: Any) -> Any:
    """As a sum of ramps."""
    widths = np.diff(corners)
    if len(corners) > 50 or not (widths > 0).all():
        raise Unrecordable("its table is too long, or does not rise")
    ramps = zip(corners, widths, np.diff(heights) / widths, strict=False)
    return heights[0] + sum(slope * np.clip(x - at, 0, width) for at, width, slope in ramps)


def _select(tests: Any, choices: Any, default: Any = 0) -> Any:
    for test, choice in zip(tests[::-1], choices[::-1], strict=True):
        default = np.where(test, choice, default)
    return default


def _clip(a: Any, low: Any = None, high: Any = None) -> Any:
    a = a if low is None else np.maximum(a, low)
    return a if high is None else np.minimum(a, high)


_REWRITTEN: dict[Any, Callable[..., Any]] = {
    np.where: lambda test, a, b: _elementwise("where", test, a, b),
    np.clip: _clip,
    np.interp: _interp,
    np.select: _select,
    np.round: lambda a: np.rint(a),
    np.mean: lambda a: np.sum(a) / np.size(a),
    np.max: lambda a, axis=None: np.maximum.reduce(a, axis),
    np.min: lambda a, axis=None: np.minimum.reduce(a, axis),
}

_AS_THEY_ARE = {
    *(np.shape, np.ndim, np.size, np.copy, np.zeros_like, np.ones_like, np.empty_like),
    *(np.ravel, np.reshape, np.squeeze, np.transpose, np.atleast_1d, np.atleast_2d, np.roll),
    *(np.concatenate, np.append, np.stack, np.hstack, np.vstack, np.column_stack, np.diag),
    *(np.sum, np.diff, np.dot, np.outer, np.cross, np.polyval, np.linalg.norm),
}
"""Those that only arrange, add and multiply, and so treat objects as they treat floats."""


def _function(function: Any, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
    if function in _REWRITTEN:
        return _REWRITTEN[function](*given, **named)
    if function in _AS_THEY_ARE:
        return _traced(function(*map(_plain, given), **named))
    raise Unrecordable(f"a tape has no np.{function.__name__}")
