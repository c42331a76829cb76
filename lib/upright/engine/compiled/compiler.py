"""How this folder is compiled, and how the result is kept for the next process."""

import hashlib
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from unittest import mock

import numba

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {
    "error_model": "numpy",  # dividing by zero gives infinity
    "no_cfunc_wrapper": True,
    # Nothing here allocates an array. Counting references to those that are passed in would take
    # longer than the arithmetic does.
    "_nrt": False,
}


def compiled(function: F) -> F:
    """A function that only other compiled functions call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def hot(function: F) -> F:
    """The same, for one whose arguments would take longer to pass than it takes to run."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """The same, for a large function with one caller, which is then compiled once and not twice."""
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))


def entry_point(function: F) -> F:
    """A function that Python calls. Threads may run it side by side, and it is cached on disk."""
    # Numba watches only the function's own file, but the cache holds all that it calls.
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), here.parent / "operations.py", here.parent / "system.py"])
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    function.__qualname__ += f"_{digest[:12]}"
    try:
        dispatcher = numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
        _adopt(here / "__pycache__", Path(dispatcher.stats.cache_path), function.__qualname__)
    except RuntimeError:  # there is no folder that it may write to
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    first_call = threading.Lock()

    def call(*arguments: Any) -> Any:
        with first_call:
            if not dispatcher.signatures:
                # Our loops are short. Unrolled and vectorised, they run and compile more slowly.
                with mock.patch.multiple(
                    numba.config, LOOP_VECTORIZE=0, OPT=type(numba.config.OPT)(1)
                ):
                    dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return dispatcher(*arguments)

    return cast(F, call)


def _adopt(installed: Path, cache: Path, name: str) -> None:
    """Numba reads no cache that it cannot write to. In a sandbox, give it a copy of the install's."""
    for file in sorted(installed.glob(f"*.{name}-*.nb[ci]")):  # the code, and then its index
        if not (cache / file.name).exists():
            part = cache / f"{os.getpid()}.part"
            part.write_bytes(file.read_bytes())
            part.replace(cache / file.name)
