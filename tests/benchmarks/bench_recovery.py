"""Time and memory of the force recovery. docs/recovery.md gives the method and the results."""

import time
import timeit
import tracemalloc
from functools import partial

import numpy as np

import upright as up
from support.trials import SETUPS, reference

METHODS = "smoother", "predictive", "kalman", "filter"


def seconds(work, runs=1):
    """Processor time for one run, as the mean of `runs`."""
    return timeit.timeit(work, timer=time.thread_time, number=runs) / runs


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def test_fifteen_seconds():
    slowest = {}
    for method in METHODS:
        trials = [reference(name) for name in SETUPS]
        slowest[method] = max(seconds(partial(t.recover, method), runs=3) for t in trials[:3])
        results = [(trial, trial.recover(method)) for trial in trials]
        errors = " / ".join(f"{trial.error(found):.1f}" for trial, found in results)
        rms = " / ".join(f"{1000 * found.rms:.2f}" for _, found in results[:3])
        bands = " / ".join(f"{trial.coverage(found):.1%}" for trial, found in results)
        print(f"\n{method}: {slowest[method]:.2f} s; error {errors} mN; RMS {rms} mm; {bands}")
        print(up.replay(results[0][1]))
    print("best filter:", " / ".join(f"{trial.best_filter():.1f}" for trial in trials))
    assert slowest["smoother"] <= 1
    assert slowest["predictive"] <= 3


def test_against_casadi_and_ipopt():
    from support import casadi_peer  # which only `run.py bench` installs

    trial = reference("t1")
    found = trial.recover()
    peer = partial(casadi_peer.force, trial, found.settings["bandwidths"])
    gap = np.abs(peer() - found.force)[60:-60].max()
    ours, theirs = np.median([(seconds(trial.recover), seconds(peer)) for _ in range(9)], axis=0)
    print(f"\nrecover: {ours:.2f} s; CasADi with IPOPT {theirs:.2f} s; {gap:.0e} N apart")
    assert gap < 1e-5
    assert theirs / ours >= 4


def test_ten_times_the_length():
    trial = up.simulate_trial(150.0)
    short, long = (
        partial(up.recover, trial.recording.between(0, end), trial.stick, trial.markers)
        for end in (15, 150)
    )
    # In turns, so that a change in the machine's pace falls on both alike.
    times = np.mean([(seconds(short, runs=10), seconds(long)) for _ in range(4)], axis=0)
    memory = megabytes(short), megabytes(long)
    print("\n15 s and 150 s take {:.2f} and {:.2f} s, {:.0f} and {:.0f} MB".format(*times, *memory))
    assert trial.error(long().force) <= 0.015
    assert times[1] <= 12 * times[0]
    assert memory[1] <= 12 * memory[0]
