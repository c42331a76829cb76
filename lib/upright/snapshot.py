"""A copy of a notebook's variables, which its later cells cannot change.

A function looks up its global names when it is called. In a notebook that may be long after it
was written, when the reader has used `K` for something else, or has typed `K *= 2`. So the data
is copied, and each of the notebook's functions is made again with the copy for its globals.

The data is pickled and read back in memory. Unlike `copy.deepcopy`, pickle lets us put another
object in place of one that it meets, at any depth.
"""

import builtins
import io
import pickle
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

Namespace = dict[str, Any]


def snapshot(namespace: Namespace, names: Iterable[str]) -> Namespace:
    """A new namespace with a copy of these variables, and of those that their code reads.

    Modules, widgets, figures, what a closure holds and whatever cannot be pickled are shared. A
    variable that hides a builtin is left out.

    >>> notebook = {}
    >>> exec("gains = [1, 2]; total = lambda: sum(gains)", notebook)
    >>> copied = snapshot(notebook, ["total"])
    >>> exec("gains[0] = 100; sum = None", notebook)
    >>> copied["total"]()
    3
    """
    copier = _Copier(namespace)
    copier.fill_target(names)
    return copier.target


def frozen(function: Any) -> Any:
    """The function, with a snapshot of the variables that it reads for its globals."""
    copier = _Copier(_uncached(function).__globals__)
    result = copier.copy(function)
    copier.fill_target()
    return result


def global_names(code: CodeType) -> Iterator[str]:
    """Every global name that the code may read. The names of its attributes come too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


class _Copier:
    """Copies values from the namespace `source` for use in the namespace `target`."""

    def __init__(self, source: Namespace) -> None:
        self.source = source
        self.target: Namespace = {"__name__": "__main__"}
        self.wanted: list[str] = []
        self.substitutes: dict[int, Any] = {id(source): self.target}

    def fill_target(self, names: Iterable[str] = ()) -> None:
        """Copy these variables, and each that a copied function reads."""
        self.wanted.extend(names)
        variables = {}
        while self.wanted:
            name = self.wanted.pop()
            if name in variables or name not in self.source or hasattr(builtins, name):
                continue
            value = variables[name] = self.source[name]
            try:
                self.copy(value)  # a trial, which also finds the names that its functions read
            except Exception:  # a notebook may hold anything, such as an open file
                self.substitutes[id(value)] = value
        # All in one copy, so that a dict which is keyed by a plant is keyed by that plant's copy.
        self.target.update(self.copy(variables))

    def copy(self, value: Any) -> Any:
        class Pickler(pickle.Pickler):
            persistent_id = self._substitute_id

        class Unpickler(pickle.Unpickler):
            persistent_load = self.substitutes.__getitem__

        file = io.BytesIO()
        Pickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
        file.seek(0)
        return Unpickler(file).load()

    def _substitute_id(self, value: Any) -> int | None:
        """The key of what takes this value's place, or None if the value is to be pickled."""
        if id(value) not in self.substitutes:
            if self._is_notebook_function(value):
                self.substitutes[id(value)] = self._function(value)
            elif isinstance(value, type):
                self.substitutes[id(value)] = self._class(value)
            elif _is_shared(value):
                self.substitutes[id(value)] = value
            else:
                return None
        return id(value)

    def _is_notebook_function(self, value: object) -> bool:
        function = _uncached(value)
        return isinstance(function, FunctionType) and function.__globals__ is self.source

    def _function(self, original: Any) -> Any:
        """The same function, with `target` for its globals."""
        if not isinstance(original, FunctionType):
            return cache(self._function(original.__wrapped__))
        self.wanted.extend(global_names(original.__code__))
        new = FunctionType(original.__code__, self.target, closure=original.__closure__)
        for name in "__doc__", "__defaults__", "__kwdefaults__":
            setattr(new, name, self.copy(getattr(original, name)))
        return new

    def _class(self, original: type) -> type:
        """A class with methods written in the notebook gets a subclass that overrides them."""
        methods = {
            name: self._function(member)
            for name, member in vars(original).items()
            if self._is_notebook_function(member)
        }
        if methods:
            with suppress(Exception):  # not every class can have a subclass
                return type(original.__name__, (original,), methods | {"__module__": "__main__"})
        return original


def _uncached(value: Any) -> Any:
    """The function inside `functools.cache`. Anything else is returned as it is."""
    return value.__wrapped__ if hasattr(type(value), "cache_info") else value


def _is_shared(value: object) -> bool:
    """Whether it cannot change, or else is alive on the screen."""
    kind = type(value)
    is_expression = hasattr(kind, "is_Atom") and kind.__hash__ is not None  # SymPy's
    is_live = str(kind.__module__).startswith("matplotlib.") or hasattr(kind, "_repr_mimebundle_")
    is_code = isinstance(value, ModuleType | FunctionType)
    return is_expression or is_live or is_code or kind is MappingProxyType
