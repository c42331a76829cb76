"""How this folder is compiled, and how the result is kept for the next process."""

import hashlib
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

HERE = Path(__file__).parent


def _jit(function: F, **options: Any) -> F:
    options |= {
        "error_model": "numpy",  # dividing by zero gives infinity
        "no_cfunc_wrapper": True,
        # Nothing here allocates an array. Counting references to those that are passed in would
        # take longer than the arithmetic does.
        "_nrt": False,
    }
    return cast(F, numba.njit(**options)(function))


def compiled(function: F) -> F:
    """A function that only other compiled functions call."""
    return _jit(function, no_cpython_wrapper=True)


def hot(function: F) -> F:
    """The same, for one whose arguments would take longer to pass than it takes to run."""
    return _jit(function, no_cpython_wrapper=True, forceinline=True)


def inlined(function: F) -> F:
    """The same, for a large function with one caller, which is then compiled once and not twice."""
    return _jit(function, inline="always")


def entry_point(function: F) -> F:
    """A function that Python calls. Threads may run it side by side, and it is cached on disk."""
    # Numba watches only the function's own file, but the cache holds all that it calls.
    files = sorted([*HERE.glob("*.py"), HERE.parent / "operations.py", HERE.parent / "system.py"])
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    function.__qualname__ += f"_{digest[:12]}"
    dispatcher: Any
    try:
        dispatcher = _jit(function, nogil=True, cache=True)
        _adopt(function.__qualname__, Path(dispatcher.stats.cache_path))
    except RuntimeError:  # there is no folder that it may write to
        dispatcher = _jit(function, nogil=True)
    first_call = threading.Lock()

    def call(*arguments: Any) -> Any:
        with first_call:
            if not dispatcher.signatures:
                _compile_lightly(dispatcher, arguments)
        return dispatcher(*arguments)

    return cast(F, call)


def _compile_lightly(dispatcher: Any, arguments: tuple[Any, ...]) -> None:
    """Our loops are short. Unrolled and vectorised, they both compile and run more slowly."""
    config: Any = numba.config
    usual = config.OPT, config.LOOP_VECTORIZE
    config.OPT, config.LOOP_VECTORIZE = type(config.OPT)(1), 0
    try:
        dispatcher.compile(tuple(map(numba.typeof, arguments)))
    finally:
        config.OPT, config.LOOP_VECTORIZE = usual


def _adopt(name: str, cache: Path) -> None:
    """Numba reads no cache that it cannot write to, as in a sandbox. So give its own a copy."""
    for file in sorted(HERE.glob(f"__pycache__/*.{name}-*.nb[ci]")):  # the code, then its index
        if not (cache / file.name).exists():
            part = cache / f"{os.getpid()}.part"
            part.write_bytes(file.read_bytes())
            part.replace(cache / file.name)
