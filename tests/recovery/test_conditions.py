"""What a real laboratory does to a recording: the forces are right, or a doubt says why not."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import ndimage, signal

import upright as up
from support.conditions import butterworth, filmed, hidden, measured, take, tilted, weighted
from upright.command.report import page

METHODS = "smoother", "kalman", "filter", "predictive"


@cache
def trial(seed=0):
    return measured(up.simulate_trial(seed=seed))


def right(recorded, method="smoother", within=12, **options):
    found = recorded.recover(method, **options)
    error, cover = recorded.score(found)
    assert error < within
    assert cover > 0.9 or method in ("filter", "predictive")
    return found


@pytest.mark.parametrize("seed", [1, 23, 27])
def test_the_bands_allow_for_a_tremor_that_was_smoothed_away(seed):
    recorded = replace(take(trial(seed)), recording=trial(seed).recording, markers=trial().markers)
    assert right(recorded, within=15).warnings == ()


@pytest.mark.parametrize(
    "offsets",
    [
        [(0.01, 0), (-0.01, 0)],
        [(0.02, 0), (0, 0.02)],
        [(0, 0), (-0.006, 0.008)],
        [(0.02, 0.02), (0.02, 0.02)],
    ],
)
def test_markers_beside_the_axis_are_allowed_for(offsets):
    found = right(take(trial(), offsets=offsets))
    assert "beside the stick's axis" in found.warnings[0]
    assert found.doubts == ()


@pytest.mark.parametrize("method", METHODS[1:])
def test_every_method_gains_by_that(method):
    right(take(trial(), offsets=[(0, 0.015), (0, -0.01)]), method, within=22)


def test_a_lean_too_small_to_explain_goes_into_the_bands():
    assert right(tilted(take(trial()), 0.12)).warnings == ()


def test_a_tilt_is_told_from_markers_beside_the_axis_and_the_advice_mends_it():
    recorded = tilted(take(trial(), offsets=[(0.01, 0), (-0.01, 0.01)]), 1.5)
    (doubt,) = recorded.recover().doubts
    advice = re.search(r"vertical=\((.*)\)", doubt)[1].split(",")
    assert right(recorded, within=15, vertical=np.array(advice, float)).doubts == ()


@pytest.mark.parametrize("spin", [0.03, 0.3])
def test_markers_beside_the_axis_of_a_spinning_stick_are_doubted(spin):
    found = take(trial(), offsets=[(0.01, 0), (-0.01, 0)], spin=spin).recover("filter")
    assert re.search("spins.*axis|axis.*spins", found.doubts[0])


FILTERS = {
    "6 Hz": lambda raw: butterworth(raw, 6, 4),
    "12 Hz": lambda raw: butterworth(raw, 12),
    "30 Hz": lambda raw: butterworth(raw, 30),
    "mean of 5": lambda raw: raw.changed(lambda rows: ndimage.uniform_filter1d(rows, 5, axis=0)),
    "cubic of 15": lambda raw: raw.changed(lambda rows: signal.savgol_filter(rows, 15, 3, axis=0)),
}


@pytest.mark.parametrize("name", FILTERS)
def test_an_earlier_filter_is_noticed_and_allowed_for(name):
    found = right(FILTERS[name](take(trial())))
    assert "smoothed already" in found.warnings[0]
    assert bool(found.doubts) == (name == "6 Hz")
    assert found.noise == pytest.approx(0.0005, rel=0.2)


def test_the_kalman_method_allows_for_it_too():
    right(butterworth(take(trial()), 10), "kalman")


@pytest.mark.parametrize(
    ("method", "within"), [("smoother", 13), ("kalman", 13), ("filter", 16), ("predictive", 25)]
)
def test_a_stick_that_is_not_uniform(method, within):
    recorded = take(weighted(trial(), 0.36, length=1.1))
    assert right(recorded, method, within).warnings == ()


def test_taking_it_for_uniform_is_doubted():
    recorded = replace(take(weighted(trial(), 0.36, length=1.1)), stick=up.Stick(1.1))
    assert "balance point" in recorded.recover("filter").doubts[0]


@pytest.mark.parametrize("method", ["smoother", "kalman"])
@pytest.mark.parametrize("balance_point", [0.41, 0.5])
def test_the_bands_carry_a_balance_point_that_was_not_given(balance_point, method):
    recorded = replace(take(weighted(trial(), balance_point)), stick=up.Stick())
    found = right(recorded, method, within=30)
    assert "balance point" in found.assumptions[0]


def test_the_bands_follow_what_is_said_of_the_balance_point():
    truth = take(weighted(trial(), 0.41))
    guessed = replace(truth, stick=up.Stick())
    sure = guessed.recover(balance_point_sd=0)
    assert guessed.score(sure)[1] < 0.6
    assert sure.assumptions == ()
    # Told how far out it is, the bands grow by just the error that this makes.
    told = guessed.recover(balance_point_sd=0.907 / 2 - 0.41)
    made = np.abs(sure.force - truth.recover().force)
    assert np.sqrt(told.force_sd**2 - sure.force_sd**2)[60:-60] == pytest.approx(
        made[60:-60], abs=1e-3
    )


@pytest.mark.parametrize("aim", [(0.3, 1.15), (-0.7, 1.45), (0, 2.0)])
def test_the_bands_carry_the_cameras_aim_and_its_centre_lessens_the_error(aim):
    seen = take(trial(), rate=30, noise=0.001)
    unknown, told = (filmed(seen, 3, aim, told) for told in (False, True))
    wide = right(unknown, within=60)
    narrow = right(told, within=0.85 * unknown.score(wide)[0])
    assert np.nanmean(narrow.force_sd) < np.nanmean(wide.force_sd)
    assert narrow.assumptions == ()


@pytest.mark.parametrize(("distance", "within"), [(1, 35), (2, 25), (4, 20)])
def test_perspective_is_named_and_widens_the_bands(distance, within):
    found = right(filmed(take(trial(), rate=30, noise=0.001), distance), within=within)
    assert "perspective" in found.doubts[0]


def test_perspective_is_not_blamed_on_a_marker_distance():
    found = filmed(take(trial(1005), rate=30, noise=0.001), 2).recover("filter")
    assert "distance" not in " ".join(found.doubts)


def test_a_distant_camera_raises_no_doubt():
    assert right(filmed(take(trial(), rate=30, noise=0.001), 100), within=17).doubts == ()


@pytest.mark.parametrize("method", METHODS)
def test_uneven_frames_are_as_good_as_even_ones(method):
    even, uneven = (take(trial(), rate=60, wander=wander) for wander in (0, 0.2))
    found = right(uneven, method, within=1.25 * even.score(even.recover(method))[0])
    assert found.warnings == ()
    assert found.noise == pytest.approx(0.0005, rel=0.1)
    if method == "smoother":
        assert up.replay(found).correction < 1e-5


def test_a_phone_that_slows_down_is_right_by_its_times_and_doubted_without(tmp_path):
    recorded, keep = take(trial()), np.r_[:840:4, 840:1801:6]
    tracks = {name: rows[keep] for name, rows in recorded.recording.markers.items()}
    rows = np.column_stack([recorded.recording.time[keep], *tracks.values()])
    header = "time,m0_x,m0_y,m0_z,m1_x,m1_y,m1_z"
    np.savetxt(tmp_path / "take.csv", rows, "%.6f", ",", header=header, comments="")
    recording = up.read_recording(tmp_path / "take.csv")
    slowed = replace(recorded, recording=recording, force=recorded.force[keep])
    assert right(slowed, within=15).doubts == ()
    assert replace(slowed, recording=up.Recording(30, tracks)).recover().doubts


@pytest.mark.parametrize(("every", "doubted"), [(5, True), (50, False)])
def test_many_strays_are_a_doubt_and_a_few_are_a_note(every, doubted):
    recorded = take(trial())
    recorded.recording.markers["m1"][3::every, 0] += 0.02
    found = recorded.recover()
    assert "strays" in found.warnings[-1]
    assert (found.warnings[-1] in found.doubts) == doubted


@pytest.mark.parametrize("method", METHODS[:3])
def test_frames_at_random_times(method):
    recorded, keep = take(trial()), np.random.default_rng(0).random(1801) < 1 / 3
    tracks = {name: rows[keep] for name, rows in recorded.recording.markers.items()}
    recording = up.Recording(40, tracks, times=recorded.recording.time[keep])
    right(replace(recorded, recording=recording, force=recorded.force[keep]), method, within=18)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("lost", "start", "end"), [("m1", 2, 6), ("m2", 0, 5), ("m0", 0, 99)])
def test_two_good_markers_are_enough(method, lost, start, end):
    recorded = hidden(take(trial(), (0.2, 0.45, 0.8)), lost, start, end)
    short = replace(
        recorded, recording=recorded.recording.between(0, 7), force=recorded.force[:841]
    )
    found = right(short, method, within=25 if method == "predictive" else 15)
    assert np.isfinite(found.force).all()
    assert found.doubts == ()
    assert found.warnings[0].endswith("The others suffice.")


def test_two_that_are_close_together_raise_no_false_doubt():
    assert right(hidden(take(trial(), (0.2, 0.23, 0.7)), "m2", 4, 9)).doubts == ()


def test_markers_that_take_turns_sit_beside_the_axis_and_have_no_unit():
    recorded = take(trial(), (0.2, 0.45, 0.8), [(0.01, 0), (-0.01, 0), (0, 0.01)])
    recorded = hidden(hidden(recorded, "m0", 0, 3), "m2", 9, 99).changed(lambda rows: 1e3 * rows)
    assert right(replace(recorded, recording=replace(recorded.recording, units=None))).doubts == ()


def test_a_wrong_distance_of_a_third_marker_is_named():
    recorded = replace(take(trial(), (0.2, 0.45, 0.8)), markers={"m0": 0.2, "m1": 0.46, "m2": 0.8})
    assert "at 0.2 and 0.46 m are 250 mm apart" in recorded.recover("filter").doubts[0]


def test_a_record_too_short_to_check_says_so():
    found = up.recover(trial().recording.between(0, 1.5), trial().stick, trial().markers)
    assert "Too little" in found.doubts[0]


@pytest.mark.parametrize(("tilt", "verdict"), [(0, "No fault was found"), (2, "reason to doubt")])
def test_the_report_opens_with_its_verdict(tilt, verdict):
    recorded = hidden(tilted(take(trial(), (0.2, 0.7, 0.9)), tilt), "m2", 0, 99)
    recording = recorded.recording.between(0, 4)
    found = up.recover(recording, recorded.stick, recorded.markers, "filter")
    text = page("take.csv", recording, recorded.markers, found, {})
    top, _, rest = text.partition("</section>")
    assert verdict in top
    assert ("tilted" in top) == bool(tilt)
    assert "is missing" in rest


def verdict_of(recorded, found):
    text = page("take.csv", recorded.recording, recorded.markers, found, {})
    return text.partition("</section>")[0]


@pytest.mark.parametrize("forward", [True, False])
def test_the_verdict_asks_which_way_an_earlier_filter_ran(forward):
    b, a = signal.butter(4, 8, fs=120)
    run = signal.lfilter if forward else signal.filtfilt
    recorded = take(trial()).changed(lambda rows: rows[0] + run(b, a, rows - rows[0], axis=0))
    found = recorded.recover()
    assert (recorded.score(found)[1] < 0.5, found.doubts) == (forward, ())
    top = verdict_of(recorded, found)
    assert "forward only" in top
    assert "No fault" not in top


def test_one_camera_says_where_the_stick_is_taken_to_be():
    recorded = filmed(take(trial(7003), rate=30, noise=0.001), 8, aim=(0.8, 1.0))
    found = recorded.recover()
    assert "middle of the picture" in repr(found)
    assert "middle of the picture" in verdict_of(recorded, found)
