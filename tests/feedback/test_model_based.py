import control
import numpy as np
import pytest
from numpy.testing import assert_allclose

import upright as up
from support.rods import BECKMAN

MODEL = up.Rod().linearize()
PLANE = up.one_plane(MODEL)
K = BECKMAN[:1, [0, 1, 4, 5]]
START = [0.1, 0, 0.02, 0]


@pytest.mark.parametrize("delay", [0, 0.004, 0.02, 0.07, 0.23])
def test_a_predictors_command_answers_the_state_that_it_meets(delay):
    late = {"delay": delay, "sample_time": 0.02}
    run = up.simulate(PLANE, up.Predictor(PLANE, K, **late), START, 1, step=0.002, **late)
    arrivals = slice(round(delay / 0.002), -1, 10)
    assert_allclose(run.force[arrivals], -run.state[arrivals] @ K.T, atol=1e-8)


def test_a_predictor_remembers_its_commands_as_limited():
    late = {"delay": 0.1, "sample_time": 0.02}
    run = up.simulate(PLANE, up.Predictor(PLANE, K, **late), START, 1, force_limit=0.6, **late)
    wanted = -run.state[10:-1:2] @ K.T
    assert wanted.max() > 0.6
    assert_allclose(run.force[10:-1:2], wanted.clip(-0.6, 0.6), atol=1e-8)


@pytest.mark.parametrize("sample_time", [0.01, 0.04])
def test_a_predictor_refuses_another_clock(sample_time):
    with pytest.raises(ValueError, match=r"sample_time=0\.02"):
        up.simulate(PLANE, up.Predictor(PLANE, K, 0.1, 0.02), sample_time=sample_time)


def test_an_observers_error_decays_by_its_own_poles_even_under_a_limit():
    L = control.place(PLANE.A.T, PLANE.C.T, [-10, -12, -14, -16]).T
    run = up.simulate(PLANE, up.Observer(PLANE, K, L), START, 1, force_limit=1)
    alone = control.ss(PLANE.A - L @ PLANE.C, PLANE.B, np.eye(4), 0)
    expected = control.initial_response(alone, run.time, START).outputs.T
    assert np.abs(run.force).max() == pytest.approx(1)
    assert_allclose(run.state - run.memory, expected, atol=1e-7)


def test_an_observer_is_deaf_to_what_it_does_not_measure():
    lqg = up.Observer(PLANE, K, np.ones((4, 2)))
    run = up.simulate(PLANE, lqg, duration=0.1, sample_time=0.01, noise=up.Noise([0, 1, 0, 1]))
    assert not run.force.any()


def test_one_plane_and_both_planes_undo_each_other():
    for name in "ABC":
        assert (up.both_planes(getattr(PLANE, name)) == getattr(MODEL, name)).all()
    assert (up.both_planes(K) == BECKMAN).all()


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: up.Predictor(up.Rod(), K, 0.1, 0.01), "a continuous model"),
        (lambda: up.Predictor(control.c2d(PLANE, 0.01), K, 0.1, 0.01), "a continuous model"),
        (lambda: up.Predictor(MODEL, K, 0.1, 0.01), r"K must have shape \(2, 8\)"),
        (lambda: up.Predictor(PLANE, K, 1e9, 0.01), "at most 1000 times"),
        (lambda: up.Observer(PLANE, K, np.ones((2, 4))), r"L must have shape \(4, 2\)"),
        (lambda: up.simulate(up.Rod(), up.Observer(PLANE, K, np.ones((4, 2)))), "plant has"),
        (lambda: up.one_plane(PLANE), "rod.linearize"),
        (lambda: up.both_planes(BECKMAN), "1, 2 or 4"),
    ],
)
def test_a_mistake_is_named(mistake, said):
    with pytest.raises(ValueError, match=said):
        mistake()


PILLAR = up.Pillar()


def observing(model, poles=(-20, -25)):
    L = control.acker(model.A.T, model.C.T, poles).T  # flat, as for any one output
    return up.Observer(model, [[30, 5]], L)


@pytest.mark.parametrize(
    "target", [{"theta": 0.01}, lambda t: [0.01 * (t > 0.5), 0], lambda t: [0.01 * np.sin(t), 0]]
)
@pytest.mark.parametrize("by_hand", [False, True])
def test_an_observer_that_starts_right_follows_a_target_as_the_gains_do(target, by_hand):
    model = PILLAR.linearize()
    model = control.ss(model.A, model.B, model.C, 0) if by_hand else model
    seen, known = (
        up.simulate(PILLAR, c, duration=2, target=target) for c in (observing(model), [[30, 5]])
    )
    assert_allclose(seen.state, known.state, atol=1e-6)
    assert_allclose(seen.memory, seen.state, atol=1e-6)


def test_an_observer_that_starts_at_its_target_stays_there():
    L = control.place(PLANE.A.T, PLANE.C.T, [-10, -12, -14, -16]).T
    run = up.simulate(PLANE, up.Observer(PLANE, K, L), {"x": 1}, 1, target={"x": 1})
    assert np.abs(run.force).max() < 1e-9


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_observer_whose_model_is_of_the_hanging_pillar(by_hand):
    model = PILLAR.linearize([np.pi, 0])
    model = control.ss(model.A, model.B, model.C, 0) if by_hand else model
    run = up.simulate(PILLAR, observing(model), [np.pi - 0.1, 0], 4, target={"theta": np.pi})
    assert_allclose(run.state[-1], [np.pi, 0], atol=1e-5)


def test_a_predictor_foresees_the_state_and_not_the_target():
    model, late = PILLAR.linearize(), {"delay": 0.1, "sample_time": 0.02}
    ahead = up.Predictor(model, [[30, 5]], **late)
    run = up.simulate(model, ahead, duration=1, target={"theta": 0.2}, step=0.02, **late)
    assert_allclose(run["torque"][5:-1], (6 - run.state @ [30, 5])[5:-1], atol=1e-7)


def test_a_discrete_observer_is_its_difference_equation():
    sampled = control.c2d(PLANE, 0.02)
    L = control.dlqe(sampled, np.eye(1), 1e-4 * np.eye(2))[0]
    lqg = up.Observer(sampled, K, L)
    run = up.simulate(PLANE, lqg, START, 1, force_limit=1, sample_time=0.02, step=0.02)
    x, estimate = np.array(START), np.zeros(4)
    for row in run.state:
        assert_allclose(row, x, atol=1e-6)
        u = np.clip(-K @ estimate, -1, 1)
        estimate = sampled.A @ estimate + sampled.B @ u + L @ sampled.C @ (x - estimate)
        x = sampled.A @ x + sampled.B @ u
    for sample_time in None, 0.01:
        with pytest.raises(ValueError, match=r"period, 0\.02 s"):
            up.simulate(PLANE, lqg, sample_time=sample_time)


def test_a_model_about_hanging_is_its_own_plant():
    model, late = PILLAR.linearize([np.pi, 0]), {"delay": 0.1, "sample_time": 0.02}
    ahead = up.Predictor(model, [[30, 5]], **late)
    for controller, options in (observing(model), {}), (ahead, late):
        assert abs(up.simulate(model, controller, [0.1, 0], 4, **options).state[-1]).max() < 1e-6


def test_a_model_in_another_order_is_refused():
    model = control.ss([[0, 14.7], [1, 0]], [[3], [0]], [[0, 1]], 0, states=["θ'", "theta"])
    for controller in observing(model), up.MPC(model, 1, 1, 0.05, 5):
        with pytest.raises(ValueError, match="the model's order must be the plant's"):
            up.simulate(PILLAR, controller, sample_time=0.05)


def test_a_subclass_with_its_own_equations_still_reaches_its_target():
    class Clipped(up.Observer):
        calls = 0

        def command(self, t, x, memory):
            self.calls += 1
            return np.clip(-self.K @ memory, -20, 20)

    lqg = Clipped(PLANE, K, control.place(PLANE.A.T, PLANE.C.T, [-10, -12, -14, -16]).T)
    assert up.simulate(PLANE, lqg, target={"x": 0.2})["x"][-1] == pytest.approx(0.2, abs=1e-3)
    assert lqg.calls


@pytest.mark.parametrize("method", ["start", "command", "rates", "update"])
@pytest.mark.parametrize("period", [None, 0.01])
def test_an_override_that_changes_nothing_changes_nothing(method, period):
    model = PILLAR.linearize().sample(period) if period else PILLAR.linearize()
    plain = observing(model, (0.8, 0.7) if period else (-20, -25))
    if method == "update" and not period:
        method = "command"  # an update of its own would need samples
    own = {method: lambda self, *given: getattr(up.Observer, method)(self, *given)}
    same = type("Same", (up.Observer,), own)(model, plain.K, plain.L)
    options = {"duration": 1, "target": lambda t: [0.2 * (t > 0.3), 0], "sample_time": period}
    assert_allclose(*(up.simulate(PILLAR, c, **options).state for c in (same, plain)), atol=1e-9)
