import control
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import lsq_linear

import upright as up

ROD = up.Rod()
PLANE = up.one_plane(ROD.linearize())
TABLE = {"force_limit": 5, "sample_time": 0.05}


@pytest.mark.parametrize("steps", [1, 10, 200])
@pytest.mark.parametrize("limits", [(None, None), (50, {"x": (-2, 2), "alpha": (-1, 1)})])
def test_it_is_discrete_lqr_when_no_limit_binds(steps, limits):
    Q = np.diag([3.0, 1, 10, 0.5])
    K, _, _ = control.dlqr(control.c2d(PLANE, 0.05), Q, 0.2)
    mpc = up.MPC(PLANE, Q, 0.2, 0.05, steps, *limits)
    for x in np.random.default_rng(0).normal(size=(3, 4)) * 0.05:
        assert_allclose(mpc.plan(x).forces[0], -K @ x, atol=1e-6)


def test_a_limited_plan_is_that_of_bounded_least_squares():
    sampled, steps, x = control.c2d(PLANE, 0.05), 8, np.array([0, 0, 0.3, 0])
    root = np.linalg.cholesky(control.dlqr(sampled, np.eye(4), 1)[1]).T

    def residuals(u):
        states = control.forced_response(sampled, U=np.append(u, 0), X0=x).states.T
        return np.concatenate([states[:-1].ravel(), root @ states[-1], u])

    free = residuals(np.zeros(steps))
    slopes = np.transpose([residuals(u) - free for u in np.eye(steps)])
    expected = lsq_linear(slopes, -free, (-4, 4), method="bvls").x
    assert expected.max() == pytest.approx(4)
    assert_allclose(up.MPC(PLANE, 1, 1, 0.05, steps, 4).plan(x).forces[:, 0], expected, atol=1e-4)


@pytest.mark.parametrize("side", [1, -1])
def test_it_keeps_the_base_on_a_table_that_clipped_lqr_leaves(side):
    K = up.lqr(control.c2d(ROD.linearize(), 0.05), 1, 1).K
    mpc = up.MPC(ROD.linearize(), 1, 1, steps=30, bounds={"x": (-0.39, 0.39)}, **TABLE)
    start = ROD.state(side * np.radians(15))
    clipped, careful = (up.simulate(ROD, c, start, 3, **TABLE) for c in (K, mpc))
    assert abs(careful["x"]).max() < 0.4 < abs(clipped["x"]).max()
    assert careful["tilt"][-1] < 0.02


def test_there_is_still_a_command_off_the_table():
    mpc = up.MPC(PLANE, 1, 1, steps=30, bounds={"x": (-0.4, 0.4)}, **TABLE)
    states, forces = mpc.plan([0.6, 0, 0, 0])
    assert abs(forces).max() <= 5
    assert abs(states[-1, 0]) < 0.401


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"model": ROD}, "a continuous model"),
        ({"model": control.c2d(PLANE, 0.1)}, "continuous"),
        ({"steps": 1.5}, "whole number"),
        ({"steps": 10**9}, "1000"),
        ({"force_limit": -1}, "force_limit"),
        ({"bounds": {"z": (0, 1)}}, "some of x"),
        ({"bounds": {"x": (1, -1)}}, "rising"),
        ({"bounds": {"x": 1}}, "low, high"),
        ({"R": 0}, "R"),
    ],
)
def test_bad_input_is_refused(changed, said):
    with pytest.raises(ValueError, match=said):
        up.MPC(**{"model": PLANE, "Q": 1, "R": 1, "sample_time": 0.05, "steps": 5} | changed)


@pytest.mark.parametrize(
    ("plant", "sample_time", "said"),
    [(PLANE, None, "sample_time"), (PLANE, 0.02, "sample_time=0.05"), (ROD, 0.05, "4 states")],
)
def test_it_must_be_simulated_as_it_was_designed(plant, sample_time, said):
    with pytest.raises(ValueError, match=said):
        up.simulate(plant, up.MPC(PLANE, 1, 1, 0.05, 5), duration=0.2, sample_time=sample_time)


PUCK = control.ss([[0, 1], [0, 0]], [[0], [1]], [[1, 0]], 0, states=["x", "v"])


@pytest.mark.parametrize("unit", [1e-4, 1, 1e3, 1e6])
@pytest.mark.parametrize("high", [0.1, 1e10, np.inf, None])
def test_a_bound_is_kept_in_any_units_and_with_any_other_side(unit, high):
    bounds = {"v": (-0.1 * unit, high and high * unit)}
    plan = up.MPC(PUCK, 1, 1, 0.1, 40, 1e12, bounds).plan([3 * unit, 0])
    # It is far from home, so it goes to the greatest speed in one step, and stays there.
    assert_allclose(plan.states[1:30, 1] / unit, -0.1, rtol=1e-5)
