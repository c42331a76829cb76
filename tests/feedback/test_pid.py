import control
import numpy as np
import pytest
from numpy.testing import assert_allclose

import upright as up

PILLAR, ROD = up.Pillar(), up.Rod()

# For kp = 15 and kd = 2: the root of 15 θ − 4.905 sin θ = 1, and the ki at which the roots of
# the cubic reach the imaginary axis. Both were found with SciPy and NumPy alone.
LEAN_IN_WIND, GREATEST_KI = 0.09898044959384186, 63.5985


def test_pd_leans_in_a_steady_wind_and_the_integral_stands_it_up():
    pd, pid = (
        up.simulate(PILLAR, up.PID(15, ki, 2), wind=1.0, duration=20.0)
        for ki in (0, GREATEST_KI / 4)
    )
    assert pd["theta"][-1] == pytest.approx(LEAN_IN_WIND, abs=1e-7)
    assert (pid["theta"][-1], pid.memory[-1, 0]) == pytest.approx((0, 1), abs=1e-7)


@pytest.mark.parametrize(("factor", "grows"), [(0.97, False), (1.03, True)])
def test_it_is_stable_up_to_rouths_limit(factor, grows):
    run = up.simulate(PILLAR, up.PID(15, factor * GREATEST_KI, 2), [1e-3, 0], duration=20.0)
    assert (run["tilt"][1500:].max() > run["tilt"][500:1000].max()) == grows


@pytest.mark.parametrize("filter_time", [None, 0.05])
def test_it_is_the_textbook_transfer_function(filter_time):
    s = control.tf("s")
    law = 15 + 10 / s + 2 * s / (1 + (filter_time or 0) * s)
    loop = control.feedback(1 / (s**2 / 3 + 0.1 * s - 4.905), law)
    pid = up.PID(15, 10, 2, filter_time=filter_time)
    run = up.simulate(PILLAR.linearize(), pid, wind=1.0, duration=5.0)
    assert_allclose(run["theta"], control.step_response(loop, run.time).outputs, atol=1e-6)


def test_the_filter_starts_without_a_jolt():
    run = up.simulate(PILLAR, up.PID(15, 0, 2, filter_time=0.01), [0.1, 0], duration=0.1)
    assert run.force[0, 0] == pytest.approx(-1.5)


@pytest.mark.parametrize("plant", [ROD, ROD.linearize()], ids=["full", "linear"])
def test_on_the_rod_each_force_pushes_toward_its_own_lean(plant):
    run = up.simulate(plant, up.PID(25, 40, 2), ROD.state(0.1, 2.0), duration=8.0, step=0.001)
    for force, lean in ("fx", "alpha"), ("fy", "beta"):
        integral = np.trapezoid(run[lean][:301], run.time[:301])
        law = 25 * run[lean][300] + 40 * integral + 2 * run[lean + "'"][300]
        assert run[force][300] == pytest.approx(law, abs=1e-4)
    assert run["tilt"][-1] < 1e-6


def test_it_finds_the_lean_and_the_sign_of_any_plant():
    class Backward(up.Plant):
        state_names, input_names = ("z", "theta", "theta'"), ("lift", "twist")

        def rates(self, state, force):
            return force[0], state[2], 4 * state[1] - force[1]

    run = up.simulate(Backward(), up.PID(10, 5, 4), [0, 0.1, 0], duration=20.0)
    assert run.force[0].tolist() == [0, 1]
    assert abs(run["theta"][-1]) < 1e-6


def test_a_target_is_reached():
    run = up.simulate(PILLAR, up.PID(15, 16, 2), target={"theta": 0.3}, duration=15.0)
    assert run["theta"][-1] == pytest.approx(0.3, abs=1e-6)


def test_tracking_cures_windup_and_otherwise_changes_nothing():
    def tried(limit, **options):
        return up.simulate(PILLAR, up.PID(15, 30, 2, **options), [0.6, 0], force_limit=limit)

    assert tried(2.8).fell_at
    assert not tried(2.8, tracking_time=0.1).fell_at
    assert_allclose(tried(None).state, tried(None, tracking_time=0.1).state, atol=1e-9)


def test_tracking_leaves_no_offset_when_there_is_no_integral():
    run = up.simulate(PILLAR, up.PID(15, 0, 2, tracking_time=0.1), [0.5, 0], force_limit=3)
    assert abs(run["theta"][-1]) < 1e-6


@pytest.mark.parametrize(
    ("name", "value"), [("kp", np.nan), ("ki", "1"), ("filter_time", 0), ("tracking_time", -1)]
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        up.PID(**{name: value})


def test_a_plant_with_no_lean_is_refused():
    with pytest.raises(ValueError, match="θ, α or β followed by its rate"):
        up.simulate(control.ss(0, 1, 1, 0), up.PID(1))


class Rotary(up.Plant):
    """Its arm is theta, and its pendulum the other angle."""

    state_names, input_names = ("theta", "alpha", "theta'", "alpha'"), ("volts",)

    def rates(self, s, u):
        return s[2], s[3], 50 * u[0] - 50 * s[1], 170 * s[1] - 49 * u[0]


@pytest.mark.parametrize("other", ["alpha", "phi"])
def test_two_angles_that_one_input_moves_are_not_guessed_between(other):
    named = type("Named", (Rotary,), {"state_names": ("theta", other, "theta'", other + "'")})
    with pytest.raises(ValueError, match=f"moves theta and {other}.*lean="):
        up.simulate(named(), up.PID(30, 0, 2), {other: 0.05}, 0.1)
    falling = type("Falling", (named,), {"uprightness": lambda _, s: np.cos(s[1])})
    for plant, lean in (named(), other), (falling(), None):
        run = up.simulate(plant, up.PID(30, 0, 2, lean=lean), {other: 0.05}, 1)
        assert run.force[0, 0] == pytest.approx(1.5)
        assert abs(run[other][-1]) < 1e-6


def test_a_named_lean_is_held_only_by_the_inputs_that_move_it():
    run = up.simulate(ROD, up.PID(25, 0, 2, lean="β"), ROD.state(alpha=0.01, beta=0.02), 0.01)
    assert_allclose(run.force[0], [0, 0.5])


@pytest.mark.parametrize(
    "acting", [lambda s, u: -s[2], lambda s, u: -(u - np.clip(u, -0.1, 0.1))], ids=["lag", "dead"]
)
def test_the_sign_is_found_behind_a_lag_or_a_dead_band(acting):
    class Slow(up.Plant):
        state_names, input_names = ("angle", "speed", "current"), ("volts",)

        def rates(self, s, u):
            return s[1], acting(s, u[0]), 100 * (u[0] - s[2])

    assert up.simulate(Slow(), up.PID(10, 0, 3, lean="angle"), [0.1, 0, 0], 0.1).force[0] == 1


def test_a_stable_plant_that_first_goes_the_wrong_way_reaches_its_target():
    plant = control.tf([-1, 2], [1, 3, 2], outputs="y")
    run = up.simulate(plant, up.PID(0.2, 0.3, lean="y"), duration=40, target={"y": 1})
    assert run["y"][-1] == pytest.approx(1, abs=1e-5)


def test_it_may_be_part_of_a_controller_of_ones_own():
    pid = up.PID(15, 16, 2)

    class Around(up.Controller):
        start, command, rates = pid.start, pid.command, pid.rates

    own, plain = (up.simulate(PILLAR, c, [0.2, 0], 1) for c in (Around(), up.PID(15, 16, 2)))
    assert_allclose(own.state, plain.state)


@pytest.mark.parametrize("sample_time", [None, 0.01])
@pytest.mark.parametrize("filter_time", [None, 0.05])
def test_the_cure_for_windup_does_nothing_below_the_limit(sample_time, filter_time):
    plain, cured = (
        up.simulate(
            up.Pillar(), up.PID(15, 16, 2, filter_time, time), [0.2, 0], 3, (), 50, sample_time
        )
        for time in (None, 0.05)
    )
    assert_allclose(cured.state, plain.state, atol=1e-6)


def test_a_list_of_leans_has_one_for_each_input_in_order():
    A = [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
    B = [[0, 0], [1, 0.5], [0, 0], [0.2, 0.4]]  # each input moves a more than it does b
    plant = control.ss(A, B, np.eye(4), 0, states=["a", "a'", "b", "b'"])
    run = up.simulate(plant, up.PID(20, 0, 10, lean=["a", "b"]), [0.1, 0, 0.2, 0], 10)
    assert run.force[0] == pytest.approx([-2, -4])
    assert np.abs(run.state[-1]).max() < 1e-3
    with pytest.raises(ValueError, match="fx does not move β"):
        up.simulate(up.Rod(), up.PID(20, lean=["beta", "alpha"]))
    with pytest.raises(ValueError, match="one for each of 1 inputs"):
        up.simulate(up.Pillar(), up.PID(20, lean=["theta", "theta'"]))
