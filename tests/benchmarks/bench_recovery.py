"""Accuracy, time and memory of the force recovery. docs/recovery.md gives the results."""

import time
import timeit
import tracemalloc
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.ndimage import uniform_filter1d

import upright as up
from support.conditions import butterworth, filmed, hidden, measured, take, tilted, weighted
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
        results = [(trial, trial.recover(method, balance_point_sd=0)) for trial in trials]
        errors = " / ".join(f"{trial.error(found):.1f}" for trial, found in results)
        rms = " / ".join(f"{1000 * found.rms:.2f}" for _, found in results[:3])
        bands = " / ".join(f"{trial.coverage(found):.1%}" for trial, found in results)
        print(f"\n{method}: {slowest[method]:.2f} s; error {errors} mN; RMS {rms} mm; {bands}")
        print(up.replay(results[0][1]))
    print("best filter:", " / ".join(f"{trial.best_filter():.1f}" for trial in trials))
    assert slowest["smoother"] <= 1
    assert slowest["predictive"] <= 3


def phone(trial, distance, **aim):
    return filmed(take(trial, rate=30, noise=0.001), distance, **aim)


OPPOSITE = [(0.01, 0), (-0.01, 0)]
CONDITIONS = {  # how the recording is made, and the most that its median error may be, mN
    "clean": (take, 12),
    "clean, balance point not given": (lambda t: replace(take(t), stick=up.Stick()), 12),
    "markers 1 cm to opposite sides": (partial(take, offsets=OPPOSITE), 12),
    "markers 2 cm to the same side": (partial(take, offsets=(0.02, 0)), 12),
    "opposite sides, and the stick spins at 6°/s": (partial(take, offsets=OPPOSITE, spin=0.1), 30),
    "camera tilted by 0.5°": (lambda t: tilted(take(t), 0.5), 30),
    "filtered at 10 Hz": (lambda t: butterworth(take(t), 10), 12),
    "filtered at 6 Hz": (lambda t: butterworth(take(t), 6), 12),
    "mean of 7 frames": (lambda t: take(t).changed(partial(uniform_filter1d, size=7, axis=0)), 12),
    "balance point at 0.41 m, given": (lambda t: take(weighted(t, 0.41)), 12),
    "the same, not given": (lambda t: replace(take(weighted(t, 0.41)), stick=up.Stick()), 40),
    "third marker lost for 10 s": (lambda t: hidden(take(t, (0.2, 0.7, 0.9)), "m2", 2, 12), 12),
    "30 Hz": (partial(take, rate=30), 15),
    "30 Hz, wandering by 5%": (partial(take, rate=30, wander=0.05), 15),
    "phone at 8 m": (partial(phone, distance=8), 20),
    "phone at 4 m": (partial(phone, distance=4), 20),
    "phone at 2 m": (partial(phone, distance=2), 25),
    "phone at 4 m, aimed 0.3 m aside and below": (partial(phone, distance=4, aim=(0.3, 1.15)), 30),
    "0.3 m aside and below, centre given": (
        partial(phone, distance=4, aim=(0.3, 1.15), told=True),
        22,
    ),
    "phone at 4 m, aimed 0.8 m aside": (partial(phone, distance=4, aim=(0.8, 1.45)), 50),
    "0.8 m aside, centre given": (partial(phone, distance=4, aim=(0.8, 1.45), told=True), 30),
    "phone at 4 m, aimed 0.6 m below": (partial(phone, distance=4, aim=(0, 0.85)), 40),
    "0.6 m below, centre given": (partial(phone, distance=4, aim=(0, 0.85), told=True), 35),
}


def test_conditions():
    """The table of docs/recovery.md. No constant was chosen on these seeds."""
    trials = [measured(up.simulate_trial(seed=seed)) for seed in range(1000, 1050)]
    print()
    for name, (record, within) in CONDITIONS.items():
        rows = []
        for recorded in map(record, trials):
            found = recorded.recover()
            band = 1960 * np.nanmedian(found.force_sd[:, 0])
            rows.append([*recorded.score(found), band, bool(found.doubts), bool(found.warnings)])
        error, cover, band, doubted, warned = np.transpose(rows)
        print(
            f"| {name} | {np.median(error):.1f}, {error.max():.1f} | {np.median(band):.0f} "
            f"| {100 * np.median(cover):.0f}%, {100 * cover.min():.0f}% | {doubted.sum():.0f} |"
        )
        assert np.median(error) < within
        assert name != "clean" or not warned.any()
        assert np.mean((cover > 0.9) | (doubted > 0)) >= 0.9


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
