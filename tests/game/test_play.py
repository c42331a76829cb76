"""The rules, the weather and the players."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import upright as up
from upright import game
from upright.game import SimulatedPlayer


def median(player, level="normal"):
    return np.median([player.play(seed, level).duration for seed in range(15)])


@pytest.mark.parametrize("pillar", game.LEVELS.values(), ids=game.LEVELS)
def test_a_tick_agrees_with_the_simulator_at_any_angle(pillar):
    for theta, omega, torque in np.random.default_rng(0).uniform(-1, 1, (20, 3)) * [10, 1, 200]:
        run = up.simulate(pillar, None, [theta, omega], 1 / 60, wind=torque)
        assert_allclose(game.tick(pillar, theta, omega, torque), run.state[-1], rtol=0, atol=3e-8)


def test_the_weather_depends_on_the_seed_alone():
    assert_array_equal(game.weather(7, 100.0)[:, :1234], game.weather(7, 1234 / 60))
    assert (game.weather(7, 20.0) != game.weather(8, 20.0)).any(axis=1).all()


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1])
def test_the_weather_starts_gently_and_grows_harder(seed):
    crosswind, gusts, birds = weather = game.weather(seed, 120.0)
    assert np.abs(weather.sum(axis=0)[:180]).max() < game.TORQUE / 4
    assert not (gusts * birds).any()
    for part in crosswind, gusts, birds:
        assert np.abs(part[-1800:]).max() > 1.5 * np.abs(part[:1800]).max() > 0
        assert part.min() < 0 < part.max()


def test_a_beginner_lasts_some_seconds_and_can_improve():
    nobody = median(SimulatedPlayer(0, 0, 0, noise=0))
    beginner, learner, practised = (median(SimulatedPlayer(600, kd, 0.3)) for kd in (0, 200, 300))
    assert nobody < beginner < 12
    assert 4 < beginner < learner / 2
    assert 30 < practised < 90


def test_the_levels_are_in_order():
    easy, normal, hard = (median(SimulatedPlayer(600, 200, 0.3), level) for level in game.LEVELS)
    assert easy > normal > hard


def test_even_the_best_autopilot_falls_in_the_end():
    assert 90 < game.Autopilot(3000, 4000, 1000).play().duration < 300


def test_a_simulated_player_presses_the_nearest_key_for_what_it_saw():
    played = SimulatedPlayer(600, 300, 0.2, noise=0).play(3)
    wanted = -played.state[:-13] @ [600, 300]
    assert_array_equal(played.torque[12:], 200 * np.clip(np.round(wanted / 200), -1, 1))
    assert (played.fell, played.autopilot) == (True, False)


def test_its_error_has_the_size_asked_for():
    # With no gains, a key is down when the error is over 100 N m: here, one standard deviation.
    choose = SimulatedPlayer(0, 0, 0, noise=100)._control_law(0, 36000)
    assert np.mean([choose(0, 0) != 0 for _ in range(36000)]) == pytest.approx(0.317, abs=0.03)


@pytest.mark.parametrize("delay", [0, 0.1])
def test_the_autopilot_is_pid_in_the_simulator(delay):
    played = game.Autopilot(3000, 4000, 1000, delay).play(1, "hard", duration=10.0)
    kicks = [up.Kick(k / 60, 1 / 60, wind) for k, wind in enumerate(played.wind)]
    ki = 4000 * 30 * (1 - np.exp(-1 / 30))  # as docs/game.md says, with 30 ticks in 0.5 s
    run = up.simulate(
        played.pillar, up.PID(3000, ki, 1000, tracking_time=0.5), None, 10.0, kicks,
        force_limit=200, sample_time=1 / 60, delay=delay, step=1 / 60,
    )  # fmt: skip
    assert np.abs(played.torque).max() == 200
    assert_allclose(played.state, run.state, atol=1e-4 if delay else 1e-6)


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        (lambda: SimulatedPlayer(600, 300, -0.1), "delay"),
        (lambda: game.Autopilot(np.inf, 0, 0), "kp"),
        (lambda: SimulatedPlayer(1, 1, 0).play(level="Easy"), "level must be one of 'easy'"),
        (lambda: SimulatedPlayer(1, 1, 0).play(seed=-1), "seed"),
        (lambda: game.weather(0, 1e9), "at most 600 s"),
    ],
)
def test_bad_input_is_named(wrong, said):
    with pytest.raises(ValueError, match=said):
        wrong()
