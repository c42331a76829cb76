"""What a run holds, what happens at a fall, and what is refused."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import expm

import upright as up
from support.rods import BECKMAN

ROD = up.Rod()


@pytest.mark.parametrize(
    ("duration", "rows"), [(1.0, 101), (1 + 1e-13, 101), (0.07, 8), (0.075, 9), (1e-4, 2)]
)
def test_the_last_row_is_at_the_duration(duration, rows):
    run = up.simulate(ROD, BECKMAN, ROD.state(0.1), duration, [up.Kick(0.03, 5, (1, 0))])
    assert (run.time[0], run.time[-1]) == (0, duration)
    assert np.diff(run.time).min() > 1e-5
    assert run.state.shape == (rows, 10)
    assert run.linear_state.shape == (rows, 8)
    assert run.force.shape == run.disturbance.shape == (rows, 2)


@pytest.mark.parametrize("plant", [ROD, ROD.linearize()])
def test_signals_by_name(plant):
    run = up.simulate(plant, None, ROD.state(0.5, np.pi / 3, base=(1, 2)), 0.1)
    expected = {"x": 1, "y": 2, "alpha": 0.25, "α": 0.25, "beta'": 0, "tilt": 0.5, "fx": 0}
    assert {name: run[name][0] for name in expected} == pytest.approx(expected)
    with pytest.raises(ValueError, match=r"'tilt'.*but is 'tlit'"):
        run["tlit"]


def test_overlapping_kicks_add():
    kicks = [up.Kick(0.1, 0.2, (1, 0)), up.Kick(0.2, 0.2, (0, 2))]
    run = up.simulate(ROD, BECKMAN, duration=0.5, kicks=iter(kicks), step=0.1)
    assert_allclose(run.disturbance, [(0, 0), (1, 0), (1, 2), (0, 2), (0, 0), (0, 0)])


@pytest.mark.parametrize("options", [{}, {"delay": 0.03}, {"sample_time": 0.02, "delay": 0.01}])
def test_at_a_fall_control_stops_and_the_rod_swings_on(options):
    def fall(**more):
        return up.simulate(ROD, BECKMAN, ROD.state(1.0), 1.0, force_limit=3, **options, **more)

    cut, uncut, stopped = fall(), fall(cut_on_fall=False), fall(stop_on_fall=True)
    assert cut.fell_at == pytest.approx(uncut.fell_at) == stopped.time[-1]
    assert stopped["tilt"][-1] == pytest.approx(np.pi / 2)
    after = cut.time > cut.fell_at
    assert not cut.force[after].any()
    assert np.ptp(cut["energy"][after]) < 1e-7
    assert cut["tilt"].max() > 3
    assert uncut.force[after].any(axis=1).all()


def test_lift_off_is_when_the_support_reaches_zero():
    run = up.simulate(ROD, BECKMAN, ROD.state(np.radians(55)), 1)
    assert run["normal_force"][run.time < run.lifted_at].min() > 0
    until = up.simulate(ROD, BECKMAN, ROD.state(np.radians(55)), run.lifted_at)
    assert until["normal_force"][-1] == pytest.approx(0, abs=1e-6)
    assert up.simulate(up.Rod(gravity=0), None).lifted_at is None


@pytest.mark.parametrize("options", [{}, {"delay": 0.1}, {"sample_time": 0.1}])
@pytest.mark.parametrize("answer", [(np.nan, 0), (np.inf, 0), 1.0, (1, 2, 3), None, "up", (1j, 0)])
def test_a_bad_command_is_reported_with_its_time(answer, options):
    with pytest.raises(
        ValueError, match=r"at t = 0\.5\d* s the controller's command was.*2 finite"
    ):
        up.simulate(ROD, lambda t, x: answer if t >= 0.5 else (0, 0), **options)


def test_a_controllers_own_error_comes_through_with_its_time():
    with pytest.raises(ZeroDivisionError) as caught:
        up.simulate(ROD, lambda t, x: (1 / int(t < 2), 0), ROD.state(np.pi))
    assert "at t = 2" in caught.value.__notes__[0]


def test_endless_switching_is_reported_and_sampling_cures_it():
    def relay(t, x):
        return -5 * np.sign(BECKMAN @ x)

    with pytest.raises(ValueError, match=r"at t = 0\.\d+ s.*switches without end.*sample_time"):
        up.simulate(ROD, relay, ROD.state(0.1), 30)
    assert up.simulate(ROD, relay, ROD.state(0.1), 2, sample_time=0.005).fell_at is None


def test_a_controller_may_run_a_simulation_of_its_own():
    def foresee(t, x):
        return -BECKMAN @ up.simulate(model, None, x, 0.01).state[-1]

    model = ROD.linearize()
    ahead = BECKMAN @ expm(0.01 * model.A)
    run, expected = (
        up.simulate(ROD, c, ROD.state(0.1), 0.1, sample_time=0.01) for c in (foresee, ahead)
    )
    assert_allclose(run.state, expected.state, atol=1e-8)


def test_overflow_is_reported():
    with pytest.raises(ValueError, match=r"at t = 6\d.*unstable"):
        up.simulate(ROD.linearize(), None, ROD.state(0.1), 200)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"duration": 1e9}, "limit is 1,000,000"),
        ({"step": 1e-300}, "limit is 1,000,000"),
        ({"sample_time": 1e-9}, "limit is 200,000.*sample_time"),
        ({"delay": 1e-9}, "limit is 200,000.*delay"),
        ({"duration": 0}, "^duration must be a finite number above 0, but is 0"),
        ({"delay": -1}, "^delay must"),
        ({"sample_time": 0}, "^sample_time must"),
        ({"force_limit": -1}, "^force_limit must"),
        ({"force_limit": np.nan}, "^force_limit must"),
        ({"start": np.zeros(8)}, r"^start must be 10 numbers.*rod\.state"),
        ({"start": np.zeros(10)}, "start must be a unit vector"),
        ({"controller": BECKMAN.T}, r"^controller must have shape \(2, 8\).*\(8, 2\)"),
        ({"controller": up.lqr(ROD.linearize(), 1, 1)}, "the K of lqr's"),
        ({"plant": "rod"}, "^plant must"),
        ({"plant": ROD.linearize().sample(0.1)}, "continuous-time.*sample_time"),
        ({"kicks": [(1, 0.1, (1, 0))]}, "^each of kicks must be a Kick"),
        ({"kicks": [up.Kick(1, 0.1, 5)]}, r"kick at 1 s must be 2 numbers \(fx, fy\)"),
        ({"noise": up.Noise({"x": 0.1})}, "^sample_time must be given"),
        ({"target": {"z": 1}}, "^a key of target must be one of x, "),
        ({"wind": lambda t: 1}, "^wind at t = 0 s must be 2 numbers"),
    ],
)
def test_bad_arguments_are_named(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        up.simulate(**{"plant": ROD, "controller": BECKMAN} | options)


def test_importing_loads_no_widgets_and_no_compiler():
    program = "import sys, upright; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "upright.simulation.simulate" in loaded
    assert not {"ipywidgets", "anywidget", "sphinx", "sympy", "numba"} & set(loaded)


@pytest.mark.parametrize(
    ("friction", "said"),
    [(lambda v: 3 * np.sign(v), "own rates jump"), (lambda v: np.sqrt(v + 1) - 1, "not finite")],
)
@pytest.mark.parametrize("controller", [None, [[1, 0]], lambda t, x: 0.1])
def test_trouble_in_the_plant_is_not_blamed_on_the_controller(friction, said, controller):
    class Sticky(up.Plant):
        state_names, input_names = ("phi", "phi'"), ("volts",)

        def rates(self, s, u):
            return s[1], u[0] - 20 * np.sin(s[0]) - friction(s[1])

    with pytest.raises(ValueError, match=said) as caught:
        up.simulate(Sticky(), controller, [0.5, 0], 4)
    assert "sample_time" not in str(caught.value)
