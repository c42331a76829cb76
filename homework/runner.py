"""The program in which a student's code runs. It imports nothing of the homework's.

It is sent requests as pickles, and replies with lines of JSON. The student's code can alter
anything here, but gains nothing: replies carry only answers, which another process judges.
"""

# ruff: noqa: E402
import gc

# Importing the libraries makes many objects and little garbage. At Python's usual threshold, a
# quarter of a notebook's time would go on searching them.
gc.set_threshold(100_000)

import json
import os
import pickle
import sys
from collections.abc import Mapping
from itertools import islice
from typing import Any

import control
import numpy as np
import sympy as sp
from IPython.core.interactiveshell import InteractiveShell
from sympy.core.function import AppliedUndef
from traitlets.config import Config

import upright as up
from upright.engine.function import record
from upright.feedback.controller import uses

objects: list[Any] = []
"""The objects that the judge refers to by a handle, which is an index into this list."""


def handle_of(value: Any) -> int:
    if not any(value is each for each in objects):
        objects.append(value)
    return next(i for i, each in enumerate(objects) if each is value)


def sample_time_of(controller: Any) -> float | None:
    """The sample time that a controller was designed for, if it says."""
    models = [getattr(controller, name, None) for name in ("system", "_model")]
    stated = [getattr(each, "dt", None) for each in (controller, *models)]
    times = [getattr(controller, "sample_time", None), *stated]
    return next((float(t) for t in times if isinstance(t, float) and t > 0), None)


def to_json(value: Any) -> Any:
    """A value as JSON. Anything but a number, text or a list is {its kind: its parts}."""
    if value is None or value is Ellipsis:
        return None
    if isinstance(value, bool | str | float):
        return value
    if isinstance(value, up.Regulator):
        return to_json(value.K)
    if isinstance(value, np.ndarray | sp.MatrixBase):
        return {"array": [to_json(value.tolist())]} if np.ndim(value) else to_json(value.tolist())
    if isinstance(value, up.Controller):
        methods = [name for name in ("rates", "update") if uses(value, name)]
        sees = bool(value.full_state), list(value.measured_names)
        return {"controller": [handle_of(value), sample_time_of(value), *sees, methods]}
    if isinstance(value, control.TransferFunction):
        return {"tf": to_json([value.num, value.den, value.dt])}
    if isinstance(value, control.StateSpace):
        return {"ss": to_json([value.A, value.B, value.C, value.D, value.dt])}
    if isinstance(value, sp.Expr) and value.free_symbols:
        return formula(value.doit())
    if isinstance(value, Mapping | set):
        kind, items = ("set", value) if isinstance(value, set) else ("dict", value.items())
        return {kind: [to_json(list(items))]}
    if callable(value) and not isinstance(value, type):
        return {"function": [handle_of(value), sample_time_of(value)]}
    if np.iterable(value):
        return [to_json(each) for each in islice(value, 10_000)]
    try:
        number = complex(value)
    except (TypeError, ValueError, OverflowError):
        return {"other": [to_text(value)]}
    return {"complex": [number.real, number.imag]} if number.imag else number.real


def formula(part: Any) -> Any:
    """A SymPy expression as a tree. Text would not do, since parsing runs it."""
    if part.is_number:
        return to_json(part)
    if isinstance(part, sp.Symbol | AppliedUndef):
        return {"symbol": [part.name]}
    if isinstance(part, sp.Derivative):
        return {"symbol": [f"{part.expr.name}_{'d' * part.derivative_count}ot"]}
    return {"formula": [part.func.__name__, *map(formula, part.args)]}


def to_text(value: Any) -> str:
    """The value as text, for the page of feedback."""
    if " at 0x" in repr(value):
        return f"your {getattr(value, '__name__', type(value).__name__)}"
    with np.printoptions(precision=5, suppress=True, legacy="1.25"):
        return str(value)[:600]


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def send(kind: str, value: Any = None) -> None:
        replies.write(json.dumps([kind, value]).encode() + b"\n")
        replies.flush()

    class Shell(InteractiveShell):
        left = float("inf")

        async def run_code(self, *given: Any, **named: Any) -> Any:
            """Announce each statement, so that one which never ends can be left out next time."""
            self.left -= 1
            if self.left < 0:
                return True
            send("statement")
            return await super().run_code(*given, **named)  # type: ignore[no-untyped-call]

        def ask_exit(self) -> None:
            raise SystemExit

        def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
            return None, "agg"

    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("xmode", "Minimal")

    def run(source: str, statements: float) -> None:
        shell.left = statements
        shell.run_cell(source, store_history=True).raise_error()  # type: ignore[no-untyped-call]
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def answer(name: str) -> Any:
        if name not in shell.user_ns:
            return None
        value = shell.user_ns[name]
        return [handle_of(value), to_text(value), to_json(value)]

    def call(handle: int, method: str, *given: Any) -> Any:
        return to_json(getattr(objects[handle], method)(*given))

    def tape(handle: int, method: str, *example: Any) -> Any:
        recorded = record(getattr(objects[handle], method), *example)
        if len(recorded.instructions) > 4000:
            raise ValueError("the tape is too long to send")
        return [recorded.instructions, recorded.outputs]

    jobs: dict[str, Any] = {"run": run, "answer": answer, "call": call, "record": tape}
    gc.freeze()
    send("done")
    while True:
        job, *given = pickle.load(requests)
        try:
            send("done", jobs[job](*given))
        except BaseException as error:
            send("error", f"{type(error).__name__}: {error}"[:400].removesuffix(": "))


if __name__ == "__main__":
    main()
