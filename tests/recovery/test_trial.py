import numpy as np
import pytest

import upright as up
from upright.recovery.trial import HAND_MASS, StickOnHand


def test_the_true_force_is_mass_times_acceleration_and_the_noise_is_as_stated():
    trial = up.simulate_trial(3.0, noise=0.002)
    center = trial.contact + 0.4535 * trial.direction
    newton = 0.205 * (np.diff(center, 2, axis=0) * 120**2 + [0, 0, 9.81])
    assert np.abs(newton - trial.force[1:-1]).max() < 0.001 < trial.force[:, 0].std() / 50
    misses = trial.recording.markers["upper"] - trial.contact - 0.7 * trial.direction
    assert misses.std() == pytest.approx(0.002, rel=0.1)
    assert trial.error(trial.force + np.array([0.03, 0, 0.04])) == pytest.approx(0.05)


def test_the_muscle_moves_the_hand_and_the_stick_together():
    held, muscle = StickOnHand(up.Stick()), np.array([2.0, -1.0, 3.0])
    state = np.r_[held.stick.state(0.4, 1.0), np.zeros(3), muscle]
    state[9:12] = np.cross(state[6:9], [1, 2, 3])
    hand = HAND_MASS * np.array(held.rates(state, (0, 0, 0))[3:6])
    assert hand == pytest.approx(
        muscle + np.array([0, 0, 0.205 * 9.81]) - held.contact_force(state)
    )


def test_a_seed_fixes_the_trial():
    first, again, other = (
        up.simulate_trial(2.0, seed=s).recording.markers["lower"] for s in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=0.01)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"delay": 0.3}, "dropped the stick"),
        ({"duration": 1e6}, "from 2 to 600"),
        ({"noise": -1}, "noise must"),
    ],
)
def test_refusals(arguments, said):
    with pytest.raises(ValueError, match=said):
        up.simulate_trial(**arguments)
