"""What a file leaves unsaid, one camera's view, and records with long gaps."""

from dataclasses import replace

import numpy as np
import pytest

import upright as up
from support.trials import reference

TRIAL = reference("t1", 400)
USUAL = TRIAL.recover("filter")


def recover(recording, markers=TRIAL.markers):
    return up.recover(recording, TRIAL.stick, markers, "filter")


def scaled(factor, units):
    return up.Recording(
        120, {"lower": factor * TRIAL.lower, "upper": factor * TRIAL.upper}, units=units
    )


@pytest.mark.parametrize(("factor", "unit"), [(1, "m"), (100, "cm"), (1000, "mm")])
def test_the_stick_shows_the_unit(factor, unit):
    found = recover(scaled(factor, None))
    assert found.force == pytest.approx(USUAL.force)
    assert found.warnings == (f"The file states no unit. The stick shows it to be {unit}.",)


def test_the_stick_gives_pixels_their_scale():
    found = recover(scaled(400, "px"))
    assert found.force == pytest.approx(USUAL.force, abs=1e-3)
    assert "2.5 mm to a pixel" in found.warnings[0]


def test_an_unstated_unit_does_not_hide_a_wrong_distance():
    assert (
        "distance is probably wrong"
        in recover(scaled(1000, None), {"lower": 0.2, "upper": 0.75}).warnings[1]
    )
    with pytest.raises(ValueError, match=r"200 apart in it, which is not the 0\.5 m given"):
        recover(scaled(400, None))


def test_a_name_may_lack_its_prefix_and_its_case_if_that_leaves_no_doubt():
    tracks = {"Stick:LOWER": TRIAL.lower, "Upper": TRIAL.upper, "Arm:upper": TRIAL.lower}
    assert recover(up.Recording(120, tracks)).force == pytest.approx(USUAL.force)
    with pytest.raises(ValueError, match=r"could be any of \['Stick:LOWER', 'Arm:lower'\]"):
        recover(up.Recording(120, tracks | {"Arm:lower": TRIAL.upper}))
    with pytest.raises(ValueError, match="different markers"):
        recover(TRIAL.recording, {"lower": 0.2, "LOWER": 0.7})


def test_a_marker_that_comes_back_under_a_new_name():
    early = (np.arange(400) < 150)[:, None]
    tracks = {"7": np.where(early, TRIAL.upper, np.nan), "9": np.where(early, np.nan, TRIAL.upper)}
    found = recover(up.Recording(120, tracks | {"3": TRIAL.lower}), {"3": 0.2, "7": 0.7, "9": 0.7})
    assert found.force == pytest.approx(USUAL.force)


def filmed(trial, step=1):
    """From far along y, aimed at the stick, with the picture's y up."""
    tracks = {k: rows[::step, [0, 2, 1]] * [1, 1, 0] for k, rows in trial.recording.markers.items()}
    center = np.mean(list(tracks.values()), axis=(0, 1))[:2]
    return up.Recording(trial.rate / step, tracks, planar=True, picture_center=center)


@pytest.mark.parametrize(("method", "step"), [("smoother", 1), ("smoother", 4), ("kalman", 1)])
def test_one_camera_gives_the_forces_in_its_plane(method, step):
    trial = reference("t1")
    found = up.recover(filmed(trial, step), trial.stick, trial.markers, method, balance_point_sd=0)
    assert np.isnan([found.force[:, 2], found.force_sd[:, 2]]).all()
    errors = found.force[:, :2] - trial.force[::step, [0, 2]]
    assert (errors[60 // step : -60 // step].std(axis=0) < 0.012).all()
    assert 0.92 < np.mean(np.abs(errors) < 1.96 * found.force_sd[:, :2]) < 0.995
    assert found.warnings == ()


def test_the_unseen_axis_does_not_pass_for_a_quiet_one():
    """Were it counted, the noise would come out at √(2/3) of the truth."""
    trial = up.simulate_trial(8.0, sway=0.005, noise=0.001)
    tracks = {k: rows[:, [0, 2, 1]] * [1, 1, 0] for k, rows in trial.recording.markers.items()}
    found = up.recover(up.Recording(120, tracks, planar=True), trial.stick, trial.markers)
    assert found.settings["noise"] == pytest.approx(0.001, rel=0.08)
    assert up.replay(found).drift < 1e-3


def test_a_long_gap_splits_the_record():
    trial = reference("t1")
    trial.lower[500:700] = trial.upper[740:900] = np.nan  # too little is left between the two
    found = trial.recover(split=True)
    assert np.flatnonzero(np.isnan(found.force[:, 0])).tolist() == list(range(500, 900))
    covered = np.abs(found.force - trial.force) < 1.96 * found.force_sd
    assert covered[np.r_[:500, 900:1801]].mean() > 0.92
    for part in slice(60, 440), slice(960, -60):
        assert np.abs(found.force - trial.force)[part].max() < 0.04
    assert "from 4.16 to 5.83 s. The record is split there" in found.warnings[0]
    assert "From 5.83 to 6.16 s there are no forces" in found.warnings[2]
    assert found.rms == pytest.approx(0.0025, rel=0.1)
    assert up.replay(found).drift < 1e-3


def test_a_split_record_of_which_no_piece_fits_is_refused():
    trial = reference("t1", 400)
    trial.lower[100:300] = np.nan
    with pytest.raises(ValueError, match="at least 1 s"):
        trial.recover(split=True)


def test_a_planar_recording_has_no_depth():
    with pytest.raises(ValueError, match="every z must be zero"):
        replace(TRIAL.recording, planar=True)
