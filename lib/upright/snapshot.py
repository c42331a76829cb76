"""A copy of a notebook's variables, which its later cells cannot change.

A function looks up its global names when it is called. In a notebook that may be long after it
was written, when the reader has used `K` for something else, or has typed `K *= 2`. So the data
is copied, and each of the notebook's functions is made again with the copy for its globals.
"""

import builtins
import copy
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

Namespace = dict[str, Any]


def snapshot(namespace: Namespace, names: Iterable[str]) -> Namespace:
    """A new namespace with a copy of these variables, and of those that their code reads.

    Modules, widgets, live figures and whatever cannot be copied are shared. A variable that hides
    a builtin is left out. Only a function or a class that is itself a variable is given the new
    namespace: one that is kept in a list, say, still reads the notebook's.

    >>> notebook = {}
    >>> exec("gains = [1, 2]; total = lambda: sum(gains)", notebook)
    >>> copied = snapshot(notebook, ["total"])
    >>> exec("gains[0] = 100; sum = None", notebook)
    >>> copied["total"]()
    3
    """
    result: Namespace = {"__name__": "__main__"}
    variables = {name: namespace[name] for name in _needed(namespace, names)}

    # Wherever deepcopy meets an object that is in its memo, it takes what the memo gives. So an
    # object with two names is copied once, and a dict that is keyed by a plant keeps its key.
    memo = {id(value): value for value in variables.values() if _is_shared(value)}
    for value in variables.values():
        if _is_defined_in(namespace, value):
            memo[id(value)] = _rebound(value, result)
        elif methods := _methods(namespace, value):
            overrides = {name: _rebound(method, result) for name, method in methods.items()}
            overrides["__module__"] = value.__module__
            with suppress(Exception):  # not every class can have a subclass
                memo[id(value)] = type(value.__name__, (value,), overrides)
    result.update({name: _copied(value, memo) for name, value in variables.items()})
    return result


def frozen(function: Any) -> Any:
    """The function, with a snapshot of the variables that it reads for its globals."""
    plain = _uncached(function)
    return _rebound(function, snapshot(plain.__globals__, global_names(plain.__code__)))


def global_names(code: CodeType) -> Iterator[str]:
    """Every global name that the code may read. The names of its attributes come too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


def _needed(namespace: Namespace, names: Iterable[str]) -> list[str]:
    """These names, and those that their functions and classes read, in the notebook's order."""
    found, waiting = set(), list(names)
    while waiting:
        name = waiting.pop()
        if name in found or name not in namespace or hasattr(builtins, name):
            continue
        found.add(name)
        value = namespace[name]
        if _methods(namespace, type(value)):
            waiting.append(type(value).__name__)
        functions = [value] if _is_defined_in(namespace, value) else []
        for function in [*functions, *_methods(namespace, value).values()]:
            waiting.extend(global_names(_uncached(function).__code__))
    return [name for name in list(namespace) if name in found]


def _rebound(function: Any, namespace: Namespace) -> Any:
    """The same function, with this namespace for its globals."""
    if not isinstance(function, FunctionType):
        return cache(_rebound(function.__wrapped__, namespace))
    new = FunctionType(function.__code__, namespace, closure=function.__closure__)
    new.__doc__ = function.__doc__
    new.__defaults__ = _copied(function.__defaults__, {})
    new.__kwdefaults__ = _copied(function.__kwdefaults__, {})
    return new


def _uncached(value: Any) -> Any:
    return value.__wrapped__ if hasattr(type(value), "cache_info") else value


def _is_defined_in(namespace: Namespace, value: object) -> bool:
    """Whether this is a function of the notebook's, with or without `functools.cache`."""
    function = _uncached(value)
    return isinstance(function, FunctionType) and function.__globals__ is namespace


def _methods(namespace: Namespace, value: object) -> Namespace:
    """The methods that the notebook has written for this class. Anything else has none."""
    members = vars(value) if isinstance(value, type) else {}
    return {name: member for name, member in members.items() if _is_defined_in(namespace, member)}


def _is_shared(value: object) -> bool:
    is_live = hasattr(type(value), "_repr_mimebundle_")
    return is_live or isinstance(value, ModuleType)


def _copied(value: Any, memo: dict[int, Any]) -> Any:
    try:
        return copy.deepcopy(value, memo)
    except Exception:  # a notebook may hold anything, such as an open file
        memo[id(value)] = value
        return value
