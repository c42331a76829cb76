import math
import os
import subprocess
import sys

import control
import numpy as np
import pytest

import upright as up
from support.rods import BECKMAN, REFERENCE, random_rod, random_state

ROD = up.Rod()


@pytest.mark.parametrize(
    "case", REFERENCE["limits"], ids=lambda c: f"{c['kind']} {c['force_limit']}"
)
def test_the_edge_is_the_references(case):
    def saved(size):
        if case["kind"] == "tilt_deg":
            start, kicks = ROD.state(np.radians(size), 1.0), []
        else:
            start, kicks = ROD.state(), [up.Kick(0.3, 0.1, (0.6 * size, -0.8 * size))]
        return up.survives(ROD, BECKMAN, [start], 10, kicks, case["force_limit"]).item()

    assert [saved(case["recovers"] * part) for part in (0.9999, 1.0001)] == [True, False]


@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_simulate(seed):
    random = np.random.default_rng(seed)
    rod = random_rod(random)
    K = up.lqr(rod.linearize(), 1, 1).K
    starts = [random_state(rod, random, tilt=1.1, speed=1.0) for _ in range(20)]
    conditions = 3, up.random_kicks(3.0, 2, seed=seed), (rod.mass + rod.base_mass) * rod.gravity
    runs = [up.simulate(rod, K, start, *conditions, stop_on_fall=True) for start in starts]
    expected = [run.fell_at is None for run in runs]
    assert 0 < sum(expected) < 20
    assert up.survives(rod, K, starts, *conditions).tolist() == expected


def test_stiff_gains_are_still_judged_rightly():
    pencil = up.Rod(0.18, 0.005)
    K = up.lqr(pencil.linearize(), 1, 1).K
    assert np.abs(np.linalg.eigvals(pencil.linearize().A - pencil.linearize().B @ K)).max() > 5000
    starts = [pencil.state(0.1), pencil.state(1.5, tilt_rate=50)]
    assert up.survives(pencil, K, starts, 1).tolist() == [True, False]


def test_a_start_below_horizontal_has_fallen_and_no_starts_give_no_answers():
    assert up.survives(ROD, None, [ROD.state(), ROD.state(3)]).tolist() == [True, False]
    assert up.survives(ROD, BECKMAN, []).shape == (0,)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"plant": ROD.linearize()}, "one that can fall"),
        ({"K": lambda t, x: (0, np.nan)}, "2 finite"),
        ({"bounds": {"track": (0, 1)}}, "some of x"),
        ({"step": 0.1}, "an option must be"),
        ({"starts": ROD.state()}, "a list of at most"),
        ({"starts": np.zeros((2, 8))}, r"rod\.state"),
        ({"duration": 0}, "duration"),
        ({"force_limit": -1}, "force_limit"),
    ],
)
def test_bad_arguments_are_refused(change, said):
    with pytest.raises(ValueError, match=said):
        up.survives(**{"plant": ROD, "K": BECKMAN, "starts": [ROD.state()]} | change)


def test_a_long_sweep_shows_its_progress():
    script = (
        "import upright as up; from upright.simulation import sweep; sweep.PROGRESS_DELAY = 0\n"
        "up.survives(up.Rod(), None, [up.Rod().state()] * 3)"
    )
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert b"0/3" in done.stderr


PILLAR = up.Pillar()
STARTS = [[lean, rate] for lean in (-0.7, 0.1, 0.4, 1.2) for rate in (-2, 0.5)]


def by_columns(t, x):
    return -15 * x[0] - 2 * x[1]


@pytest.mark.parametrize(
    ("controller", "options"),
    [
        (by_columns, {}),
        (by_columns, {"sample_time": 0.03}),
        (by_columns, {"sample_time": 0.03, "target": lambda t: [0.1 * t, 0]}),
        (lambda t, x: -20 * math.tanh(x[0]) - 2 * x[1], {"sample_time": 0.03}),
        (lambda t, x: by_columns(t, x) / (1 + np.linalg.norm(x)), {"sample_time": 0.03}),
        ([[15, 2]], {"sample_time": 0.03, "delay": 0.01}),
        ([[15, 2]], {"target": {"theta": 0.2}}),
        ([[15, 2]], {"wind": 0.5}),
        (up.PID(15, 5, 2), {}),
    ],
)
def test_any_controller_ends_where_simulate_does(controller, options):
    conditions = 1.5, [up.Kick(0.31, 0.1, 1)], 3
    found = up.sweep(PILLAR, controller, STARTS, *conditions, **options)
    runs = [
        up.simulate(PILLAR, controller, s, *conditions, stop_on_fall=True, **options)
        for s in STARTS
    ]
    assert 0 < found.survived.sum() < len(STARTS)
    assert found.survived.tolist() == [run.fell_at is None for run in runs]
    np.testing.assert_allclose(found.state, [run.state[-1] for run in runs], atol=1e-9)
    np.testing.assert_allclose(found.time, [run.time[-1] for run in runs], atol=1e-9)


@pytest.mark.parametrize("unit", [1e-3, 1, 1e3])
@pytest.mark.parametrize("controller", [[[1, 0]], lambda t, x: -x[0]])
def test_leaving_the_track_for_a_moment_is_failure(unit, controller):
    puck = control.ss([[0, 1], [0, 0]], [[0], [1]], [[1, 0]], 0, states=["x", "v"])
    starts = unit * np.array([[0, 0.3998], [0, 0.4002], [0, -0.4002], [0.5, 0]])  # x = v sin t
    saved = up.survives(puck, controller, starts, 3, bounds={"x": (None, 0.4 * unit)})
    assert saved.tolist() == [True, False, True, False]


def test_a_swing_may_go_on_past_horizontal():
    free = up.Pillar(damping=0)
    found = up.sweep(free, None, [[0.5, 0], [3, 0]], 2, stop_on_fall=False)
    assert found.survived.all()
    np.testing.assert_allclose(free.energy(found.state.T), 4.905 * np.cos([0.5, 3]), atol=1e-4)


def puck(drag=lambda s: 0, **more):
    def rates(_, s, f):
        return s[1], f[0] - drag(s) * s[1]

    members = {"state_names": ("x", "v"), "input_names": ("f",), "rates": rates}
    return type("Puck", (up.Plant,), members | more)()


def test_a_long_smooth_step_does_not_stride_over_a_bound():
    speeds = np.linspace(1.5, 2.5, 20)  # under full braking it stops at v² / 2
    starts, bounds = np.outer(speeds, [0, 1]), {"x": (-9, 1.9)}
    saved = up.survives(puck(), [[1e3, 1]], starts, 3, force_limit=1, bounds=bounds)
    assert saved.tolist() == (speeds**2 / 2 < 1.9).tolist()


@pytest.mark.parametrize(
    ("members", "where"),
    [
        ({"uprightness": lambda _, s: np.cos(s[0])}, np.pi / 2),
        ({"uprightness": lambda _, s: np.sqrt(1 - s[0] ** 2)}, 1),  # NaN beyond
        ({"end_conditions": lambda _, s: {"hole": abs(s[0] - 12) - 0.25}}, 11.75),
    ],
)
def test_coasting_is_stopped_at_the_first_zero(members, where):
    plant, starts = puck(**members), np.outer([0.3, 1, 5.87, 11], [0, 1])
    runs = [up.simulate(plant, None, start, 60, stop_on_fall=True) for start in starts]
    np.testing.assert_allclose([run["x"][-1] for run in runs], where, atol=1e-6)
    np.testing.assert_allclose(up.sweep(plant, None, starts, 60).state[:, 0], where, atol=1e-6)


IN_THE_MUD = [
    lambda s: 2.0 if np.linalg.norm([s[0] - 30, 0 * s[1]]) < 1 else 0.0,
    lambda s: 2.0 * np.all(np.abs(s[:1] - np.array(30)) < 1),
    lambda s: 2.0 * (np.abs(s[0] - 30).max() < 1),
    lambda s: 2.0 * ~(np.asarray(abs(s[0] - 30)) >= 1),
]


@pytest.mark.parametrize("drag", IN_THE_MUD)
def test_one_start_has_no_bearing_on_another(drag):
    starts, stopped = [[29.2, 1], [0, 1], [90, 1]], [29.2 + 0.5 * (1 - np.exp(-6)), 3, 93]
    np.testing.assert_allclose(up.sweep(puck(drag), None, starts, 3).state[:, 0], stopped)
    found = up.sweep(puck(), lambda t, x: -drag(x) * x[1], starts, 3, sample_time=0.01)
    np.testing.assert_allclose(found.state[:, 0], stopped, atol=0.01)
