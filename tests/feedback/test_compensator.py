import control
import numpy as np
import pytest
from numpy.testing import assert_allclose

import upright as up

s = control.tf("s")
PILLAR, ROD, SMALL = up.Pillar(), up.Rod(), 1e-3
P, LEAD = 1 / (s**2 / 3 + 0.1 * s - 4.905), (90 * s + 400) / (s + 25)
LEAN, BASE = -6 / (s**2 - 58.86), (4 * s**2 - 58.86) / (s**2 * (s**2 - 58.86))
"""The rod's α and x, from fx."""


def step(system, time):
    return SMALL * control.step_response(system, time).outputs


@pytest.mark.parametrize(
    "C", [LEAD, control.ss(LEAD), control.tf(20, 1), 15 + 16 / s + 2 * s / (0.001 * s + 1)]
)
@pytest.mark.parametrize("plant", [PILLAR, PILLAR.linearize()], ids=["full", "linear"])
def test_small_motions_are_those_of_feedback(plant, C):
    run = up.simulate(plant, up.Compensator(C, "θ"), duration=3, target={"theta": SMALL})
    assert_allclose(run["theta"], step(control.feedback(P * C), run.time), atol=2e-8)


@pytest.mark.parametrize("dt", [0.01, True])
def test_a_discrete_one_is_the_discrete_loop(dt):
    C = control.c2d(LEAD, 0.01, "tustin")
    given = up.Compensator(control.tf(C.num, C.den, dt), "theta")
    run = up.simulate(PILLAR, given, duration=2, sample_time=0.01, target=SMALL)
    expected = step(control.feedback(control.c2d(P, 0.01) * C), run.time)
    assert_allclose(run["theta"], expected, atol=1e-8)


def test_it_measures_an_output_that_is_no_state():
    plant = control.ss([[0, 1], [-2, -3]], [[0], [1]], [[4, 1]], 0, outputs=["y"])
    run = up.simulate(plant, up.Compensator(3 / s, "y"), target={"y": SMALL})
    expected = step(control.feedback((s + 4) / (s**2 + 3 * s + 2) * 3 / s), run.time)
    assert_allclose(run["y"], expected, atol=1e-9)


@pytest.mark.parametrize("planes", [1, 2])
def test_a_cascade_is_the_loop_round_the_loop(planes):
    inner, outer = -200 * (s + 8) / (s + 40), 0.05 * (s + 0.3) / (0.3 * s + 1)
    lean = up.Compensator(inner, ["alpha", "beta"][:planes], ["fx", "fy"][:planes])
    both = up.Compensator(outer, ["x", "y"][:planes], drives=lean)
    run = up.simulate(ROD, both, duration=3, target={"xy"[planes - 1]: SMALL})
    to_base = control.minreal(BASE * inner / (1 + LEAN * inner), 1e-5, verbose=False)
    expected = step(control.feedback(to_base * outer), run.time)
    assert np.ptp(expected) > SMALL / 2
    assert_allclose(run["xy"[planes - 1]], expected, atol=1e-7)


def test_a_matrix_of_transfer_functions_sums_its_entries():
    C = control.tf([[[15, 16], [2]]], [[[1, 0], [0.01, 1]]])
    run = up.simulate(PILLAR, up.Compensator(C, ["θ", "θ'"]), duration=3, wind=SMALL)
    law = 15 + 16 / s + 2 * s / (0.01 * s + 1)
    assert_allclose(run["theta"], step(control.feedback(P, law), run.time), atol=1e-9)


DISCRETE = up.Compensator(control.c2d(LEAD, 0.01), "theta")


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: up.Compensator(2 * s + 15, "theta"), "improper.*filter pole"),
        (lambda: up.Compensator([1, 2], "theta"), "control.tf or a control.ss"),
        (lambda: up.Compensator(LEAD, 0), "measures must be a name"),
        (lambda: up.Compensator(LEAD, "alpha", ["fx", "fy"]), "drives must be 1 names"),
        (lambda: up.Compensator(LEAD, "x", DISCRETE), "share one period"),
        (lambda: up.simulate(PILLAR, up.Compensator(LEAD, "alpha")), "measures must be one of"),
        (lambda: up.simulate(ROD, up.Compensator(LEAD, "alpha")), "drives must be given.*fx, fy"),
        (lambda: up.simulate(ROD, up.Compensator(LEAD, "alpha", "f")), "one of fx, fy"),
        (lambda: up.simulate(ROD, up.Compensator(LEAD, "normal_force", "fx")), "on the force"),
        (lambda: up.simulate(ROD, up.Compensator(LEAD, "α", "fx"), target={"x": 1}), "which is α"),
        (lambda: up.simulate(PILLAR, DISCRETE), r"period, 0\.01 s, but is None"),
        (lambda: up.simulate(PILLAR, DISCRETE, sample_time=0.02), r"period, 0\.01 s"),
        (lambda: up.simulate(PILLAR, LEAD), r"up\.Compensator"),
        (lambda: up.simulate(PILLAR, control.ss(LEAD)), r"up\.Compensator"),
    ],
)
def test_a_mistake_is_named(mistake, said):
    with pytest.raises(ValueError, match=said):
        mistake()


@pytest.mark.parametrize("periods", [(9 * 1e-3, 0.009), (True, 0.009), (0.009, True)])
def test_a_cascades_loops_share_a_period_however_it_was_worked_out(periods):
    outer, inner = (control.tf([1, 0], [1, -0.5], dt) for dt in periods)
    cascade = up.Compensator(outer, "x", drives=up.Compensator(inner, "alpha", "fx"))
    assert cascade.system.dt == pytest.approx(0.009)
    assert up.simulate(ROD, cascade, duration=0.1, sample_time=0.009).fell_at is None
