from dataclasses import replace

import numpy as np
import pytest

import upright as up
from support.trials import reference


def test_two_sticks_stand_upright_whichever_axis_is_up():
    trial = reference("t1", 300)
    trial = replace(
        trial, lower=np.roll(trial.lower, 2, axis=1), upper=np.roll(trial.upper, 2, axis=1)
    )
    figure = up.watch(trial.recording, trial.stick, trial.markers, trial.recover())
    columns = figure.animation.columns
    assert [scene.title for scene in figure.animation.scenes] == ["measured", "re-simulated"]
    assert min(columns["0.nz"].min(), columns["1.nz"].min()) > 0.95
    assert np.abs(columns["0.x"] - columns["1.x"]).max() < 0.004
    assert columns["1.fz"].mean() == pytest.approx(0.205 * 9.81, rel=0.02)
    assert figure.png().startswith(b"\x89PNG")


def test_a_recovery_of_another_recording_is_refused():
    trial = reference("t1", 300)
    with pytest.raises(ValueError, match="for this recording"):
        up.watch(
            trial.recording, trial.stick, trial.markers, reference("t1", 200).recover("filter")
        )
