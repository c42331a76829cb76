"""Runs against SciPy, sweeps against runs, and the faults that an adaptive step invites."""

import math
import os
import signal
import subprocess
import sys
import threading
import traceback

import control
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

import upright as up
from support.students import drawn, plant_of

PUCK = plant_of(lambda x, f: (x[1], f[0]))


@pytest.mark.parametrize("seed", range(24))
def test_a_run_is_scipys(seed):
    plant, controller, law = drawn(seed)
    start = np.random.default_rng(seed).uniform(-0.8, 0.8, 2)
    run = up.simulate(plant, controller, start, 2, wind=0.2, step=0.1)

    def rates(t, x):
        return np.hstack(plant.rates(x, np.ravel(law(t, x)) + 0.2))

    true = solve_ivp(rates, (0, 2), start, "LSODA", run.time, rtol=1e-11, atol=1e-12)
    assert_allclose(run.state, true.y.T, rtol=0, atol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_a_sweep_is_its_runs(seed):
    plant, controller, _ = drawn(2 * seed + 1)
    noisy = {"sample_time": 0.02, "delay": 0.03, "noise": up.Noise(0.01, seed)}
    options = [{}, {"delay": 0.02}, noisy, {"target": lambda t: [0.2 * t, 0]}][seed % 4]
    starts, kicks = [[0.3, 0], [1.1, 9], [-0.5, 1]], [up.Kick(0.31, 0.1, 2)]
    found = up.sweep(plant, controller, starts, 1, kicks, 3, **options)
    runs = [up.simulate(plant, controller, start, 1, kicks, 3, **options) for start in starts]
    assert found.survived.tolist() == [run.ended is None for run in runs] == [True, False, True]
    assert_allclose(found.state, [run.state[-1] for run in runs], rtol=0, atol=1e-9)


BUMPS = {
    "if": lambda d: 1.0 if abs(d) < 0.5 else 0.0,
    "where": lambda d: np.where(abs(d) < 0.5, 1.0, 0.0),
    "table": lambda d: np.interp(d, [-1, 0, 1], [0, 1, 0]),
    "gaussian": lambda d: np.exp(-np.pi * d**2),
    "tanh": lambda d: (np.tanh(9 * d + 4.5) - np.tanh(9 * d - 4.5)) / 2,
    "a high power": lambda d: np.sinc(1 / 20) / (1 + (2 * d) ** 20),
}
"""Each has an area of 1."""


@pytest.mark.parametrize("bump", BUMPS)
@pytest.mark.parametrize("where", [2.0, 2.0037, 2.0111, 3.333])
def test_a_bump_of_ten_milliseconds_is_felt_whatever_the_rows(bump, where):
    car = plant_of(lambda x, f: (1.0, BUMPS[bump]((x[0] - where) / 0.0101) / 0.0101))
    assert up.simulate(car, None, duration=4, step=1)["v"][-1] == pytest.approx(1, abs=1e-6)
    assert up.sweep(car, None, [[0, 0]], 4).state[0, 1] == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("step", [0.01, 0.37])
@pytest.mark.parametrize("bump", ["if", "where", "gaussian"])
def test_so_is_a_gust_of_five(bump, step):
    for at in np.linspace(1.5, 1.51, 6):

        def gust(t, at=at):
            return BUMPS[bump]((t - at) / 0.0051) / 0.0051

        run = up.simulate(PUCK, None, duration=2, wind=gust, step=step)
        assert run["v"][-1] == pytest.approx(1, abs=1e-6)


def test_a_gust_that_shows_in_a_row_has_acted_however_brief():
    run = up.simulate(PUCK, None, duration=2, wind=lambda t: 1e5 * (abs(t - 1.23) < 5e-6))
    assert (run.disturbance.max(), run["v"][-1]) == pytest.approx((1e5, 1))


@pytest.mark.parametrize(
    "post", [lambda d, r: abs(d) - r, lambda d, r: d * d - r * r, lambda d, r: math.fabs(d) - r]
)
@pytest.mark.parametrize("radius", [0.05, 1e-4])
def test_no_puck_passes_through_a_post(post, radius):
    puck = plant_of(PUCK.rates, end_conditions=lambda _, x: {"hit": post(x[0] - 3, radius)})
    found = up.sweep(puck, None, np.outer(np.linspace(1, 30, 12), [0, 1]), 4)
    assert_allclose(found.state[:, 0], 3 - radius, atol=1e-9)


@pytest.mark.parametrize("size", [1e-12, 1e-9, 1e-6, 1e9])
def test_the_size_of_the_motion_does_not_matter(size):
    spring = control.ss([[0, 1], [-40, 0]], [[0], [1]], [[1, 0]], 0, states=["x", "v"])
    run = up.simulate(spring, [9, 0], [size, 0], 5)
    assert_allclose(run["x"] / size, np.cos(7 * run.time), atol=1e-6)
    starts, bounds = np.outer([6.99, 7.01], [0, size]), {"x": (-size, size)}
    assert up.survives(spring, [9, 0], starts, 1, bounds=bounds).tolist() == [True, False]


def test_a_huge_state_does_not_hide_the_error_in_a_small_one():
    orbiting = plant_of(lambda x, u: (0, x[2], -100 * x[1]), "r", "a", "b")
    run = up.simulate(orbiting, None, [1.5e11, 1e-6, 0])
    assert_allclose(run["a"] / 1e-6, np.cos(10 * run.time), atol=1e-5)


@pytest.mark.parametrize("period", [1e-7, 600, 86400])
def test_nor_does_that_of_the_time(period):
    room, times = control.ss(-1 / (6 * period), 1 / (6 * period), 1, 0), []

    def law(t, x):
        times.append(t)
        return 5 * math.sin(t / period / 5) - 2 * x[0]

    run = up.simulate(room, law, None, 300 * period, sample_time=period, step=period)
    assert_allclose(times, period * np.arange(300))
    x, a = [0.0], math.exp(-1 / 6)
    for k in range(300):
        x.append(a * x[-1] + (1 - a) * (5 * math.sin(k / 5) - 2 * x[-1]))
    assert_allclose(run.state[:, 0], x, atol=1e-6)


@pytest.mark.parametrize("apart", [0, 1e-16, 1e-13, 1e-10, 3e-8, 1e-5])
def test_breakpoints_may_be_any_distance_apart(apart):
    kicks = [up.Kick(0.3 + apart, 1e-5, 1e5), up.Kick(0.3, 0.1 + apart, 1.0)]
    run = up.simulate(PUCK, lambda t, x: 1, None, 1, kicks, sample_time=0.1, delay=0.1 - apart)
    assert run["v"][-1] == pytest.approx(2 + 2 * apart, abs=1e-9)


@pytest.mark.parametrize("form", [np.positive, float], ids=["recorded", "called"])
def test_a_stiff_oscillator_is_scipys(form):
    def van_der_pol(x, u):
        return x[1], 1e4 * ((1 - form(x[0]) ** 2) * x[1] - x[0]) + u[0]

    run = up.simulate(plant_of(van_der_pol), [0.1, 0], [2, 0], 0.7, step=0.05)
    true = solve_ivp(
        lambda t, x: van_der_pol(x, -0.1 * x), (0, 0.7), [2, 0], "Radau", run.time,
        rtol=1e-10, atol=1e-10,
    )  # fmt: skip
    assert_allclose(run.state, true.y.T, atol=1e-6)


def test_an_error_comes_out_as_it_was_raised():
    class Snapped(Exception):
        pass

    def rates(x, u):
        if x[0] > 1:
            raise Snapped("the cable")
        return x[1], 0

    for job in up.simulate, lambda plant, K, start: up.sweep(plant, K, [start]):
        with pytest.raises(Snapped, match="the cable") as caught:
            job(plant_of(rates), None, [0, 1])
        assert traceback.extract_tb(caught.tb)[-1].line == 'raise Snapped("the cable")'


@pytest.mark.skipif(os.name == "nt", reason="it sends itself a POSIX signal")
@pytest.mark.timeout(60)  # each job would take hours
@pytest.mark.parametrize("form", [np.positive, float], ids=["recorded", "called"])
@pytest.mark.parametrize("many", [False, True])
def test_ctrl_c_stops_a_long_job(form, many):
    spring = plant_of(lambda x, u: (x[1], -1e4 * form(x[0])))
    up.simulate(spring, None, duration=0.1)  # so that it is compiled
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    main = threading.main_thread().ident
    ctrl_c = threading.Timer(0.3, signal.pthread_kill, [main, signal.SIGINT])
    job = up.sweep if many else lambda p, K, starts, T: up.simulate(p, K, starts[0], T, step=1e3)
    try:
        ctrl_c.start()
        with pytest.raises(KeyboardInterrupt):
            job(spring, None, [[1, 0]] * 8, 1e5)
    finally:
        ctrl_c.cancel()
        signal.signal(signal.SIGINT, usual)


def test_another_process_compiles_nothing_even_with_a_cache_of_its_own(tmp_path):
    up.simulate(PUCK, None)
    program = (
        "import upright as up; from numba.core import event\n"
        "with event.install_recorder('numba:run_pass') as passes:\n"
        "    up.simulate(up.Rod(), None, None, 1, delay=0.1)\n"
        "    up.sweep(up.Pillar(), up.PID(1, 1), [[0, 0]], 1, sample_time=1)\n"
        "assert not passes.buffer"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
