"""The way back from compiled code, to the functions that could not be recorded."""

import ctypes
import threading
from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from upright.arguments import Array
from upright.engine.function import Function

_POINTER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)


class Call(NamedTuple):
    function: Function
    arguments: Sequence[int | Sequence[int]]
    """The slot or the slots of each."""
    first_result: int


class Callback:
    """`pointer(i)` makes the i-th call, counting from 1, and gives 0 if that failed.

    No exception can pass through compiled code, so it is kept, as `error`. A failure may be only
    that of a trial step which was too long, so the next call is made as usual. But once the run is
    `interrupted`, every call fails.
    """

    def __init__(self, calls: Sequence[Call], slots: Array, interrupted: threading.Event) -> None:
        self.error: BaseException | None = None
        server = self._serve(calls, slots, interrupted)
        next(server)
        self.pointer = _POINTER(server.send)

    def _serve(
        self, calls: Sequence[Call], slots: Array, interrupted: threading.Event
    ) -> Generator[int, int, None]:
        # A generator resumes inside its `try`. A function would be entered outside it, and ctypes
        # would then swallow a Ctrl-C that had come while compiled code was running.
        prepared = [
            (
                call.function.call,
                [each if isinstance(each, int) else np.array(each, int) for each in call.arguments],
                slots[call.first_result : call.first_result + call.function.count],
            )
            for call in calls
        ]
        succeeded = True
        while not interrupted.is_set():
            try:
                while True:
                    which = yield succeeded
                    if not which:
                        succeeded = not interrupted.is_set()
                        continue
                    function, places, results = prepared[which - 1]
                    results[:] = function(
                        *[slots.item(at) if type(at) is int else slots[at] for at in places]
                    )
                    self.error, succeeded = None, True
            except GeneratorExit:
                return
            except BaseException as error:
                self.error, succeeded = error, False
                if not isinstance(error, Exception):
                    interrupted.set()
        while True:
            yield False
