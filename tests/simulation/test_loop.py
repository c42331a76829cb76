"""Sampling, delay, limit, noise, target and memory, on plants simple enough to solve by hand."""

import math

import control
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import upright as up
from support.rods import BECKMAN
from support.students import plant_of

INTEGRATOR = control.ss(0, 1, 1, 0, states=["x"], inputs=["u"])


@pytest.mark.parametrize("delay", [0.3, 1.0, 0.0137])
def test_delay_matches_the_exact_series(delay):
    # x' = −x(t − τ) from x = 1, with no force until τ.
    run = up.simulate(INTEGRATOR, [[1]], [1], duration=3, delay=delay)
    exact = [
        sum((k * delay - t) ** k / math.factorial(k) for k in range(min(int(t / delay), 40) + 1))
        for t in run.time
    ]
    assert_allclose(run["x"], exact, rtol=0, atol=1e-8)
    assert not run["u"][run.time < delay - 1e-9].any()


def test_the_delayed_force_is_the_limited_command_of_that_long_ago():
    rod = up.Rod()
    kicks = [up.Kick(0.503, 0.1, (8, 4))]
    run = up.simulate(rod, BECKMAN, rod.state(0.2, 1), 0.8, kicks, force_limit=6, delay=0.03)
    wanted = -run.linear_state[:-3] @ BECKMAN.T
    size = np.linalg.norm(wanted, axis=1, keepdims=True)
    assert size.max() > 6
    assert_allclose(run.force[3:], wanted * np.minimum(1, 6 / size), rtol=0, atol=1e-6)
    assert_allclose(run.disturbance[55], [8, 4])  # added after the limit


@pytest.mark.parametrize(
    ("name", "limit", "others"),
    [
        ("delay", 0.06615, {}),
        ("sample_time", 0.11385, {}),
        ("sample_time", 0.04415, {"one_late": True}),
    ],
)
def test_stability_ends_where_linear_theory_says(name, limit, others):
    def growth(value):
        options = {name: value} | ({"delay": value} if others else {})
        run = up.simulate(up.Rod().linearize(), BECKMAN, np.eye(8)[4], 12, **options)
        sway = np.abs(run["alpha'"])
        return sway[run.time > 11].max() / sway[(run.time > 6) & (run.time < 7)].max()

    assert growth(0.99 * limit) < 1 < growth(1.01 * limit)


def test_a_sample_is_held_and_arrives_late():
    run = up.simulate(INTEGRATOR, [[1]], [1], duration=1.0, sample_time=0.3, delay=0.1, step=0.1)
    # The samples at 0, 0.3, 0.6 and 0.9 s see x = 1, 0.8, 0.54 and 0.352.
    assert_allclose(-run["u"][:-1], [0, 1, 1, 1, 0.8, 0.8, 0.8, 0.54, 0.54, 0.54], atol=1e-9)
    assert run["x"][-1] == pytest.approx(1 - 0.3 * (1 + 0.8 + 0.54))


def test_sampling_matches_the_discrete_model():
    plant = up.Rod().linearize()
    run = up.simulate(plant, BECKMAN, np.ones(8), duration=2, sample_time=0.05)
    discrete = plant.sample(0.05)
    expected = np.linalg.matrix_power(discrete.A - discrete.B @ BECKMAN, 40) @ np.ones(8)
    assert_allclose(run.state[-1], expected, rtol=0, atol=1e-7)


def test_wind_and_a_moving_target():
    # x' = −2 (x − t) + 1 from 0 has the solution x = t.
    run = up.simulate(INTEGRATOR, [[2]], wind=1.0, target=lambda t: {"x": t})
    assert_allclose(run["x"], run.time, atol=1e-8)
    assert_allclose(run.disturbance, 1.0)


def test_the_base_goes_to_a_target_given_by_name():
    run = up.simulate(up.Rod(), BECKMAN, duration=20, target={"y": 0.5})
    assert_allclose(run.linear_state[-1], 0.5 * np.eye(8)[2], atol=1e-6)


def test_noise_is_seeded_and_is_what_the_controller_acts_on():
    def noisy(seed):
        noise = up.Noise({"alpha": 0.01}, seed)
        return up.simulate(up.Rod(), BECKMAN, duration=4, sample_time=0.01, noise=noise)

    run = noisy(1)
    error = (run.measured - run.linear_state)[:-1]
    assert_allclose(error.std(axis=0), 0.01 * np.eye(8)[4], rtol=0.15, atol=1e-9)
    assert_allclose(run.force, -run.measured @ BECKMAN.T, atol=1e-12)
    assert_array_equal(run.state, noisy(1).state)
    assert not np.allclose(run.state, noisy(2).state)


class Spring(up.Controller):
    """u = −∫x, which makes the integrator oscillate."""

    def start(self, plant, x):
        return [0.0]

    def command(self, t, x, memory):
        return -memory

    def rates(self, t, x, memory, u):
        return x


class Counter(up.Controller):
    """Asks for one more each sample than it was last allowed."""

    def start(self, plant, x):
        return 0

    def command(self, t, x, memory):
        return memory + 1

    def update(self, t, x, memory, u):
        return u


def test_memory_that_flows_and_can_be_run_twice():
    spring = Spring()
    for _ in range(2):
        run = up.simulate(INTEGRATOR, spring, [1])
        assert_allclose(run["x"], np.cos(run.time), atol=1e-8)
        assert_allclose(run.memory[:, 0], np.sin(run.time), atol=1e-8)


def test_memory_that_jumps_is_told_of_the_limit():
    run = up.simulate(INTEGRATOR, Counter(), duration=5, sample_time=1, force_limit=3, step=1)
    assert_allclose(run["u"], [1, 2, 3, 3, 3, 3])
    assert run.memory.max() == 3


def test_a_controller_can_ask_for_the_full_state():
    class Vertical(up.Controller):
        full_state = True

        def command(self, t, x, memory):
            return x[6], 0

    rod = up.Rod()
    run = up.simulate(rod, Vertical(), rod.state(np.pi), duration=0.5)
    assert run.fell_at is None  # it began below horizontal, so it has not come down to it
    assert_allclose(run["fx"], run["nz"])


def test_a_controller_that_scribbles_on_its_argument_does_no_harm():
    def careless(t, x):
        u = -x.copy()
        x[:] = 0
        return u

    assert up.simulate(INTEGRATOR, careless, [1], 1)["x"][-1] == pytest.approx(1 / math.e)


def test_an_encoder_rounds_after_the_noise():
    def measured(**options):
        noise = up.Noise({"x": 0.3}, seed=2, **options)
        return up.simulate(INTEGRATOR, None, [0.6], 1, sample_time=0.01, noise=noise).measured

    assert_allclose(measured(resolution={"x": 0.25}), np.round(4 * measured()) / 4)
    coarse = up.Noise(resolution=0.5)
    run = up.simulate(INTEGRATOR, [[1]], [0.72], 2, sample_time=0.1, noise=coarse)
    assert run["x"][-1] == pytest.approx(0.22)  # the first place that reads as zero
    with pytest.raises(ValueError, match="sample_time must be given"):
        up.simulate(INTEGRATOR, None, noise=coarse)


@pytest.mark.parametrize("target", [np.pi, -np.pi, 3 * np.pi])
@pytest.mark.parametrize("options", [{}, {"sample_time": 0.01}, {"delay": 0.01}])
def test_a_target_where_the_angle_wraps_is_reached_the_short_way(target, options):
    start, aim = [np.pi - 0.1, 0], {"theta": target}
    run = up.simulate(up.Pillar(), [[10, 2]], start, 5, target=aim, **options)
    assert_allclose(run.state[-1], [np.pi, 0], atol=1e-4)
    assert np.abs(run.force).max() < 1.2


def keeping_an_integral():
    kept = {"t": 0.0, "sum": 0.0}

    def controller(t, x):
        kept["sum"] += x[0] * (t - kept["t"])
        kept["t"] = t
        return -2 * x[0] - kept["sum"]

    return controller


def latching():
    tripped = []

    def controller(t, x):
        tripped.extend([True] * int(x[0] > 0.3))
        return -2.0 if tripped else 0.0

    return controller


def remembering():
    """It has no branch on the state, and for twenty calls it seems to be a constant."""
    past = []

    def controller(t, x):
        past.append(x[0])
        return -2 * past[-20] if len(past) >= 20 else 0.0

    return controller


def test_a_sampled_controller_is_called_once_for_each_sample_and_never_else():
    log = []

    class Logging(up.Controller):
        def command(self, t, x, memory):
            log.append(("command", t, x[0]))
            return 1.0

        def update(self, t, x, memory, u):
            log.append(("update", t, x[0]))
            return memory

    up.simulate(INTEGRATOR, Logging(), duration=1, sample_time=0.25, delay=0.0)
    times = 0, 0.25, 0.5, 0.75
    assert log == [(kind, t, pytest.approx(t)) for t in times for kind in ("command", "update")]


@pytest.mark.parametrize("make", [keeping_an_integral, latching, remembering])
def test_a_function_with_a_memory_of_its_own_needs_sampling_and_one_run(make):
    for options in {}, {"delay": 0.05}:
        with pytest.raises(ValueError, match="sample_time"):
            up.simulate(INTEGRATOR, make(), wind=1.0, **options)
    assert up.simulate(INTEGRATOR, make(), wind=1.0, sample_time=0.01).force[-1] < -0.99
    with pytest.raises(ValueError, match="a memory of its own"):
        up.sweep(INTEGRATOR, make(), [[0.0], [0.1]], wind=1.0, sample_time=0.01)


def test_rates_that_are_set_on_the_instance_flow_too():
    class Bare(up.Controller):
        start, command = Spring.start, Spring.command
        measures = ("something of its own",)

    spring = Bare()
    spring.rates = lambda t, x, memory, u: x
    assert up.simulate(INTEGRATOR, spring, [1])["x"][-1] == pytest.approx(math.cos(10))


def test_what_a_sampled_controller_keeps_reaches_the_target_and_the_wind_but_not_the_plant():
    kept = {"level": 1.0}

    def law(t, x):
        kept["level"] = 1.0 + (t > 1)
        return -9 * x[0]

    for name, expected in ("target", 2), ("wind", 2 / 9):
        kept["level"], reading = 1.0, {name: lambda t: kept["level"]}
        run = up.simulate(INTEGRATOR, law, None, 4, sample_time=0.05, **reading)
        assert run["x"][-1] == pytest.approx(expected)
    kept["level"], loaded = 1.0, plant_of(lambda x, u: u / kept["level"], "x")
    with pytest.raises(ValueError, match="parameters were changed during the run"):
        up.simulate(loaded, law, None, 4, sample_time=0.05)


@pytest.mark.parametrize("memory", [(), (0.0,)])
def test_a_sweep_starts_a_controller_afresh_for_each_run(memory):
    class Holding(up.Controller):
        def start(self, plant, x):
            self.place = x[0]
            return memory

        def command(self, t, x, memory):
            return self.place - x[0]

    assert_allclose(up.sweep(INTEGRATOR, Holding(), [[1], [3], [2]]).state[:, 0], [1, 3, 2])
