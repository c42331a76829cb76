"""A student's notebook, running in a process of its own, as the judge sees it.

All that comes back is read as JSON. Numbers and systems are rebuilt here, while a function or a
controller stays there, and is called.
"""

import contextlib
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle
import control
import numpy as np
import sympy as sp

import upright as up
from homework import sandbox, workspace
from homework.watch import Allowance, Watch
from upright.engine.tape import Tape
from upright.engine.tracer import flattened, recorder_of, slot_of, tracers

MAX_REPLY = 200_000
STARTING = 120
"""The seconds allowed for Python to start, which are not the student's."""


class Stopped(BaseException):
    """The process is gone. A judge that catches errors must not take this for a wrong answer."""


class Raised(Exception):
    """The student's code raised an error."""


class Kernel:
    """Runs the cells in order, going on after an error.

    A statement that loops, crashes or eats memory takes the process with it. Another is then
    started, and the cells are run again without that statement and the rest of its cell.
    """

    def __init__(self, cells: list[str], folder: Path, allowance: Allowance) -> None:
        self.cells, self.folder, self.allowance = cells, folder, allowance
        self.errors: dict[int, str] = {}
        self.cut: dict[int, int] = {}
        self.process: Any = None
        self.done, self.until = 0, math.inf

    def run_to(self, end: int) -> None:
        while not self.process or self.done < end:
            if not self.process:
                self._start()
                continue
            i, self.statements, self.until = self.done, 0, math.inf
            self.done += 1
            try:
                if self.cells[i] and self.cut.get(i) != 0:
                    self.ask("run", self.cells[i], self.cut.get(i, math.inf))
            except Raised as error:
                self.errors.setdefault(i, f"stopped with {error}")
            except Stopped as why:
                self.errors[i], self.cut[i] = str(why), max(0, self.statements - 1)

    def answer(self, name: str) -> tuple[Any, str, Any] | None:
        """If the name is set: what tells its value from others, its text, and the value."""
        self.until = time.monotonic() + 30 + 2 * self.allowance.seconds  # for all calls to it
        if (reply := self.ask("answer", name)) is None:
            return None
        return (self.process.pid, reply[0]), str(reply[1]), self.rebuilt(reply[2])

    def call(self, which: int, method: str, *given: Any) -> Any:
        """Given tracers, it has the function recorded where it is, and takes over the tape."""
        entries = flattened(given)
        if recorder := recorder_of(entries):
            example = [np.zeros(len(each)) if np.ndim(each) else 0.0 for each in given]
            tape = Tape(*self.ask("record", which, method, *example))
            inputs = [slot_of(entry, recorder) for entry in entries]
            return tracers(recorder, recorder.splice(tape, inputs))
        return self.rebuilt(self.ask("call", which, method, *given))

    def rebuilt(self, value: Any) -> Any:
        """The inverse of `runner.plain`."""
        if not isinstance(value, dict):
            return list(map(self.rebuilt, value)) if isinstance(value, list) else value
        ((kind, parts),) = value.items()
        parts = self.rebuilt(parts)
        if kind == "function":
            return Function(self, *parts)
        if kind == "controller":
            return Remote(self, *parts)
        return MAKERS[kind](*parts)

    def ask(self, *request: Any) -> Any:
        self.watch.allow(min(self.allowance.seconds, self.until - time.monotonic()))
        with contextlib.suppress(OSError):  # if it is gone, the reply will show that
            self.process.stdin.write(cloudpickle.dumps(request))
            self.process.stdin.flush()
        return self._reply()

    def _reply(self) -> Any:
        kind = "statement"
        while kind == "statement":
            line = self.process.stdout.readline(MAX_REPLY)
            try:
                kind, value = json.loads(line)
            except (ValueError, TypeError, RecursionError):
                self.close()
                huge = len(line) == MAX_REPLY
                raise Stopped("gave too large an answer" if huge else self.watch.reason) from None
            self.statements += kind == "statement"
        self.watch.allow()
        if kind != "done":
            raise Raised(str(value)[:400])
        return value

    def _start(self) -> None:
        # A new folder, since the last process may have left a link where a file is to be written.
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        variables = workspace.prepare(folder)
        command = [sys.executable, str(folder / workspace.RUNNER)]
        self.process = subprocess.Popen(
            sandbox.confined(command, folder) if self.allowance.confined else command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,  # the grader's own would be a way out, to a terminal or a log
            cwd=folder,
            env=variables,
            start_new_session=True,
        )
        self.watch = Watch(self.process.pid, self.allowance.megabytes, STARTING, folder)
        self.done = self.statements = 0
        if not self.process.stdout.peek():
            complaint = self.process.stderr.read().decode(errors="replace").strip()
            raise Stopped(complaint.rpartition("\n")[2] or self.watch.reason)
        self._reply()

    def close(self) -> None:
        if process := self.process:
            self.process = None
            self.watch.end()
            with contextlib.suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(process.pid, signal.SIGKILL)
            with contextlib.suppress(OSError), process:  # closes its pipes, and waits
                pass


@dataclass
class Function:
    kernel: Kernel
    which: int
    sample_time: float | None

    def __call__(self, *given: Any) -> Any:
        return self.kernel.call(self.which, "__call__", *given)

    def __repr__(self) -> str:
        return "a function"


class Remote(up.Controller):
    """A student's controller. The plant, the sensors and the memory are all on this side."""

    def __init__(
        self,
        kernel: Kernel,
        which: int,
        sample_time: float | None,
        full_state: bool,
        measured_names: list[str],
        methods: list[str],
    ) -> None:
        self.kernel, self.which, self.sample_time = kernel, which, sample_time
        self.full_state, self.measured_names = full_state, tuple(measured_names)
        self._unused = tuple(getattr(Remote, m) for m in ("rates", "update") if m not in methods)

    def in_loop(self, *given: Any) -> Any:
        return self.kernel.call(self.which, "in_loop", *given)

    def start(self, *given: Any) -> Any:
        return self.kernel.call(self.which, "start", *given)

    def command(self, *given: Any) -> Any:
        return self.kernel.call(self.which, "command", *given)

    def rates(self, *given: Any) -> Any:
        return self.kernel.call(self.which, "rates", *given)

    def update(self, *given: Any) -> Any:
        return self.kernel.call(self.which, "update", *given)

    def __repr__(self) -> str:
        return "a controller"


@dataclass(repr=False)
class Other:
    """An answer of a kind that no judge takes."""

    text: str

    def __repr__(self) -> str:
        return str(self.text)


def _formula(name: str, *parts: Any) -> Any:
    if name not in ("Add", "Mul", "Pow", *sp.functions.__all__):
        raise Raised(f"a formula with {name} in it cannot be judged")
    # Exact whole numbers, but no text, which SymPy would run.
    exact = (int(p) if isinstance(p, float) and p.is_integer() else p for p in parts)
    return getattr(sp, name)(*(sp.sympify(part, strict=True) for part in exact))


MAKERS: dict[str, Callable[..., Any]] = {
    "array": np.array,
    "complex": complex,
    "dict": dict,
    "set": set,
    "tf": lambda top, bottom, dt: control.tf(list(top), list(bottom), dt),
    "ss": lambda A, B, C, D, dt: control.ss(A, B, C, D, dt),
    "symbol": sp.Symbol,
    "formula": _formula,
    "other": Other,
}
