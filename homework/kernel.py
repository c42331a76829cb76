"""The judge's side of the process in which a student's notebook runs. `runner.py` is the other.

Every reply is JSON. Numbers and systems are rebuilt here. A function or a controller stays in the
student's process, and is called through a proxy.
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
from homework.watch import ResourceLimits, Watchdog
from upright.engine.tape import Tape
from upright.engine.tracer import flattened, recorder_of, slot_of, tracers

MAX_REPLY = 200_000
STARTUP_SECONDS = 120
"""The seconds allowed for Python to start, which are not the student's."""


class KernelDied(BaseException):
    """The process is gone. A judge that catches errors must not take this for a wrong answer."""


class StudentError(Exception):
    """The student's code raised an error."""


class Kernel:
    """Runs the cells in order, going on after an error.

    A statement that loops, crashes or eats memory takes the process with it. Another is then
    started, and the cells are run again without that statement and the rest of its cell.
    """

    def __init__(self, cells: list[str], folder: Path, resources: ResourceLimits) -> None:
        self.cells, self.folder, self.resources = cells, folder, resources
        self.errors: dict[int, str] = {}
        self.safe_statements: dict[int, int] = {}
        """For each cell that killed the process, how many of its statements are safe to run."""
        self.process: Any = None
        self.cells_run = 0
        self.deadline = math.inf

    def run_to(self, end: int) -> None:
        """Run the cells before `end` that the present process has not run."""
        while not self.process or self.cells_run < end:
            if not self.process:
                self._start()
                continue
            i = self.cells_run
            self.statements = 0
            self.deadline = math.inf
            self.cells_run += 1
            try:
                if self.cells[i] and self.safe_statements.get(i) != 0:
                    self.ask("run", self.cells[i], self.safe_statements.get(i, math.inf))
            except StudentError as error:
                self.errors.setdefault(i, f"stopped with {error}")
            except KernelDied as why:
                self.errors[i] = str(why)
                self.safe_statements[i] = max(0, self.statements - 1)

    def answer(self, name: str) -> tuple[Any, str, Any] | None:
        """A variable's identity, its text and its value, or None if it is not set."""
        self.deadline = time.monotonic() + 30 + 2 * self.resources.seconds  # for all calls to it
        if (reply := self.ask("answer", name)) is None:
            return None
        handle, text, value = reply[0], str(reply[1]), self.from_json(reply[2])
        return (self.process.pid, handle), text, value

    def call(self, handle: int, method: str, *given: Any) -> Any:
        """Call a method of a student's object.

        If the arguments are tracers, the student's process records the method, and its tape is
        spliced into the one being recorded here.
        """
        entries = flattened(given)
        if recorder := recorder_of(entries):
            example = [np.zeros(len(each)) if np.ndim(each) else 0.0 for each in given]
            tape = Tape(*self.ask("record", handle, method, *example))
            inputs = [slot_of(entry, recorder) for entry in entries]
            return tracers(recorder, recorder.splice(tape, inputs))
        return self.from_json(self.ask("call", handle, method, *given))

    def from_json(self, value: Any) -> Any:
        """The inverse of `runner.to_json`."""
        if not isinstance(value, dict):
            return list(map(self.from_json, value)) if isinstance(value, list) else value
        ((kind, parts),) = value.items()
        parts = self.from_json(parts)
        if kind == "function":
            return RemoteFunction(self, *parts)
        if kind == "controller":
            return RemoteController(self, *parts)
        return CONSTRUCTORS[kind](*parts)

    def ask(self, *request: Any) -> Any:
        self.watchdog.allow(min(self.resources.seconds, self.deadline - time.monotonic()))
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
                raise KernelDied(
                    "gave too large an answer" if huge else self.watchdog.reason
                ) from None
            self.statements += kind == "statement"
        self.watchdog.allow()
        if kind != "done":
            raise StudentError(str(value)[:400])
        return value

    def _start(self) -> None:
        # A new folder, since the last process may have left a link where a file is to be written.
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        variables = workspace.prepare(folder)
        command = [sys.executable, str(folder / workspace.RUNNER)]
        self.process = subprocess.Popen(
            sandbox.confined(command, folder) if self.resources.confined else command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,  # so that it cannot write to the grader's terminal or log
            cwd=folder,
            env=variables,
            start_new_session=True,
        )
        self.watchdog = Watchdog(
            self.process.pid, self.resources.megabytes, STARTUP_SECONDS, folder
        )
        self.cells_run = self.statements = 0
        if not self.process.stdout.peek():
            complaint = self.process.stderr.read().decode(errors="replace").strip()
            raise KernelDied(complaint.rpartition("\n")[2] or self.watchdog.reason)
        self._reply()

    def close(self) -> None:
        if process := self.process:
            self.process = None
            self.watchdog.end()
            with contextlib.suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(process.pid, signal.SIGKILL)
            with contextlib.suppress(OSError), process:  # closes its pipes, and waits
                pass


@dataclass
class RemoteFunction:
    """A proxy for a student's function."""

    kernel: Kernel
    handle: int
    sample_time: float | None

    def __call__(self, *given: Any) -> Any:
        return self.kernel.call(self.handle, "__call__", *given)

    def __repr__(self) -> str:
        return "a function"


class RemoteController(up.Controller):
    """A proxy for a student's controller. The plant, sensors and memory stay with the judge."""

    def __init__(
        self,
        kernel: Kernel,
        handle: int,
        sample_time: float | None,
        full_state: bool,
        measured_names: list[str],
        methods: list[str],
    ) -> None:
        self.kernel, self.handle, self.sample_time = kernel, handle, sample_time
        self.full_state, self.measured_names = full_state, tuple(measured_names)
        self._idle_methods = tuple(
            getattr(RemoteController, m) for m in ("rates", "update") if m not in methods
        )

    def in_loop(self, *given: Any) -> Any:
        return self.kernel.call(self.handle, "in_loop", *given)

    def start(self, *given: Any) -> Any:
        return self.kernel.call(self.handle, "start", *given)

    def command(self, *given: Any) -> Any:
        return self.kernel.call(self.handle, "command", *given)

    def rates(self, *given: Any) -> Any:
        return self.kernel.call(self.handle, "rates", *given)

    def update(self, *given: Any) -> Any:
        return self.kernel.call(self.handle, "update", *given)

    def __repr__(self) -> str:
        return "a controller"


@dataclass(repr=False)
class UnsupportedAnswer:
    """An answer of a kind that no judge takes."""

    text: str

    def __repr__(self) -> str:
        return str(self.text)


def _formula(name: str, *parts: Any) -> Any:
    if name not in ("Add", "Mul", "Pow", *sp.functions.__all__):
        raise StudentError(f"a formula with {name} in it cannot be judged")
    # Whole numbers are made exact. `strict` refuses text, which SymPy would run as code.
    exact = (int(p) if isinstance(p, float) and p.is_integer() else p for p in parts)
    return getattr(sp, name)(*(sp.sympify(part, strict=True) for part in exact))


CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    "array": np.array,
    "complex": complex,
    "dict": dict,
    "set": set,
    "tf": lambda top, bottom, dt: control.tf(list(top), list(bottom), dt),
    "ss": lambda A, B, C, D, dt: control.ss(A, B, C, D, dt),
    "symbol": sp.Symbol,
    "formula": _formula,
    "other": UnsupportedAnswer,
}
