"""Grading a class's notebooks, several at a time, each in a judge's process of its own."""

import contextlib
import multiprocessing
import os
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from multiprocessing.connection import Connection
from typing import Any

import psutil
from tqdm import tqdm

from homework.kernel import STARTING, Stopped
from homework.marking import OtherNumbers, Outcome, marked
from homework.sets import Part
from homework.submissions import Work
from homework.watch import Allowance, Watch

OTHER_NUMBERS = "its numbers are not those that this secret gives for this Part and student"
CELLS = 20
"""A whole notebook may take as long as this many of its cells."""


def require_part(works: list[Work], title: str) -> None:
    """Set aside the notebooks of other Parts, and refuse if that leaves none."""
    named, others = re.compile(r"# Homework for (Part [IVX]+)\b"), set()
    wanted = found[1] if (found := named.match(f"# {title}")) else repr(title)
    met = False
    for work in works:
        said = named.search("\n".join(cell.source for cell in work.cells if not cell.runs))
        met |= bool(said and said[1] == wanted) or any(title in cell.source for cell in work.cells)
        if said and said[1] != wanted:
            others.add(said[1])
            work.fault = f"it is the homework for {said[1]}, not {wanted}"
    if others and not met:
        raise ValueError(f"these notebooks are for {' and '.join(sorted(others))}, not {wanted}")


def graded(
    works: list[Work], part: Part, secret: str, allowance: Allowance, jobs: int
) -> dict[Work, list[Outcome]]:
    """Each notebook's outcomes. None can stop the others, and one that fails gets a `fault`."""
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if forks else "spawn")
    context.set_forkserver_preload(["homework.preload"])
    marks, watches = {}, []

    def grade(work: Work) -> None:
        ours, theirs = context.Pipe(duplex=False)
        judge = context.Process(target=_judge, args=(theirs, work, part, secret, allowance))
        judge.start()
        theirs.close()
        watch = Watch(judge.pid, allowance.megabytes + 2000, STARTING + CELLS * allowance.seconds)
        watches.append(watch)
        try:
            result = ours.recv()
        except EOFError:
            result = f"the notebook as a whole {watch.reason}"
        watch.end()
        judge.join()
        if isinstance(result, OSError):  # such as a full disk, which is no student's fault
            raise result
        if isinstance(result, str):
            work.fault = result
        else:
            marks[work] = result

    ready = [work for work in works if work.student and not work.fault]
    pool = ThreadPoolExecutor(jobs)
    try:
        running = as_completed([pool.submit(grade, work) for work in ready])
        for each in tqdm(running, "Grading", len(ready), unit=" notebooks"):
            each.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for watch in watches:
            if not watch.over.is_set():
                watch.end()
    if not marks and any(work.fault == OTHER_NUMBERS for work in works):
        which = "this --secret" if secret else "no --secret"
        raise ValueError(
            f"no notebook has the numbers that are drawn with {which}. "
            "Give the secret with which the handouts were made"
        )
    return marks


def _judge(results: Connection, *task: Any) -> None:
    if sys.platform != "win32":
        os.setsid()  # so that a signal to the grader's whole group leaves this to clear up
    threading.Thread(target=_end_with_grader, daemon=True).start()
    try:
        results.send(marked(*task))
    except OtherNumbers:
        results.send(OTHER_NUMBERS)
    except Stopped as why:
        results.send(f"Python did not start: {why}")
    except OSError as error:
        results.send(error)
    except KeyboardInterrupt:
        return


def _end_with_grader() -> None:
    """End this judge and its notebook once the grader is gone, even if that was killed."""
    grader = multiprocessing.parent_process()
    assert grader
    grader.join()
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.kill()
    os._exit(1)
