"""A watchdog that limits the time, memory and disk of a process and all that it starts."""

import contextlib
import itertools
import math
import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

MAX_WRITTEN = 100_000_000
"""The bytes that a notebook's folder may hold."""


@dataclass(frozen=True)
class ResourceLimits:
    seconds: float = 60
    """For each cell."""
    megabytes: float = 2000
    confined: bool = True
    """Whether it runs in a sandbox."""


class Watchdog:
    """Ends the process once it passes its `deadline` or a limit, and keeps the `reason`."""

    def __init__(
        self, pid: int, megabytes: float, seconds: float, folder: Path | None = None
    ) -> None:
        self.folder = folder
        self.megabytes = megabytes
        self.finished = threading.Event()
        self.reason = "crashed"
        self.root: list[psutil.Process] = []
        with contextlib.suppress(psutil.NoSuchProcess):  # it may have finished already
            self.root = [psutil.Process(pid)]
        self.processes = set(self.root)
        self.allow(seconds)
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float = math.inf) -> None:
        self.deadline = time.monotonic() + seconds

    def end(self) -> None:
        self.finished.set()
        self._find_children()
        for each in self.processes:
            with contextlib.suppress(psutil.Error):
                each.kill()

    def _find_children(self) -> None:
        with contextlib.suppress(psutil.Error):
            self.processes = self.processes.union(*(p.children(recursive=True) for p in self.root))

    def _watch(self) -> None:
        for tick in itertools.count():
            if self.finished.wait(0.1):
                return
            thorough = tick % 10 == 0  # going through every process, or every file, takes longer
            if thorough:
                self._find_children()
            if time.monotonic() > self.deadline:
                self.reason = "ran out of time"
            elif sum(map(_megabytes, self.processes)) > self.megabytes:
                self.reason = f"used over {self.megabytes:g} MB of memory"
            elif thorough and self.folder and _bytes_in(self.folder) > MAX_WRITTEN:
                self.reason = f"wrote over {MAX_WRITTEN / 1e6:g} MB"
            else:
                continue
            self.end()


def _megabytes(process: psutil.Process) -> float:
    try:
        return float(process.memory_info().rss / 1e6)
    except psutil.Error:
        return 0


def _bytes_in(folder: Path) -> int:
    """bubblewrap keeps a notebook's files off the disk. Without it, they have to be measured."""
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):  # it may be gone by now
                size += Path(parent, name).lstat().st_size
    return size
