"""The command, from a file to forces that an independent engine knows."""

import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import run
from support import conditions, exports
from support.trials import reference
from upright import Stick, read_recording, recover, simulate_trial
from upright.cli import main
from upright.command import files

STICK = "--length 0.907 --mass 0.205 --radius 0.012"
USUAL = f"{STICK} --marker lower=0.2 --marker upper=0.7"
TRIAL = reference("t1", 480)
Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def upright(capsys):
    def upright(command, *more):
        return main([*command.split(), *more]), *capsys.readouterr()

    return upright


def save(name="take.csv", trial=TRIAL, writer=exports.table, axes=Y_UP, names=("lower", "upper")):
    tracks = dict(zip(names, [trial.lower @ axes, trial.upper @ axes], strict=True))
    content = (
        exports.c3d(tracks, 120) if writer is None else exports.text(writer(tracks, 120)).encode()
    )
    Path(name).write_bytes(content)


def table(name="take-forces.csv"):
    return np.genfromtxt(name, delimiter=",", skip_header=1)


def listing():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("name", [*exports.WRITERS, "C3D"])
def test_every_format_gives_the_true_forces(upright, name):
    pixels = name == "DeepLabCut CSV"
    axes = Y_UP * ([1, -1, -1] if pixels else 1)  # a picture's y points down
    save(writer=exports.WRITERS.get(name), axes=axes)
    told = {"DeepLabCut CSV": "--rate 120", "Kinovea": "--time-unit s"}.get(name, "")
    status, out, _ = upright(f"recover take.csv {USUAL} {told}")
    assert status == 0
    assert f"Up is {'-y' if pixels else 'y'}, as the stick shows" in out
    assert Path("take-forces.csv").read_text().startswith("time,Fx,Fy,Fz,Fx_sd,")
    rows, seen = table(), 2 if pixels or name in ("Tracker", "Kinovea") else 3
    assert rows[:, 0] == pytest.approx(np.arange(480) / 120, abs=1e-6)
    assert np.isnan(rows[:, 1:]).sum() == (3 - seen) * 480 * 6
    errors = (rows[:, 1:4] - TRIAL.force @ axes)[60:-60, :seen]
    assert np.sqrt(np.mean(errors**2)) < 0.008
    assert 0.5 < np.sqrt(np.mean((errors / rows[60:-60, 4 : 4 + seen]) ** 2)) < 1.3
    lower = rows[:, 7:10] + 0.2 * rows[:, 13:16]
    assert np.abs(lower - TRIAL.lower @ axes)[:, :seen].max() < 0.004


def test_the_example_in_the_docs_works_as_typed(tmp_path):
    text = (run.ROOT / "docs/recordings.md").read_text(encoding="utf-8").replace("\\\n", "")
    words = re.search(r"^upright recover .*", text, re.MULTILINE)[0].split()
    Path(words[2]).parent.mkdir(parents=True)
    shutil.copy(run.ROOT / words[2], words[2])
    program = shutil.which("upright", path=Path(sys.executable).parent)
    done = subprocess.run([program, *words[1:]], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert table("forces.csv")[:, 3].mean() == pytest.approx(0.205 * 9.81, abs=0.005)
    assert "There are none." in Path("report.html").read_text(encoding="utf-8")


def test_inspect(upright):
    trial = reference("t1", 480)
    trial.upper[60:72] = trial.upper[300] = np.nan
    save(trial=trial, writer=exports.motive)
    assert upright("inspect take.csv")[1].splitlines() == [
        "format   Motive CSV",
        "rate     120 Hz",
        "frames   480, from 0.000 to 3.992 s",
        "units    cm",
        "axes     x, y and z",
        "markers  2",
        "  lower  no gaps",
        "  upper  2 gaps of 13 frames in all, the longest of 12 at 0.50 s",
    ]
    save(writer=exports.deeplabcut)
    status, out, error = upright("inspect absent.csv take.csv")
    assert (status, error) == (1, "upright: absent.csv: No such file or directory\n")
    assert "not stated: give --rate" in out


def test_start_and_end_cut_out_the_picking_up_and_the_drop(upright):
    trial = reference("t1", 720)
    trial.upper[:120] = trial.lower[:120] + np.array([0.5, 0, 0])
    trial.upper[600:] = trial.lower[600:] - np.array([0, 0.5, 0])
    save(trial=trial, axes=np.eye(3))
    assert upright(f"recover take.csv {USUAL} --start 1 --end 4.99")[0] == 0
    assert table()[[0, -1], 0] == pytest.approx([1, 598 / 120])
    assert np.abs(table()[:, 1:4] - trial.force[120:599])[60:-60].max() < 0.04


def test_gaps_and_swaps_are_mended_and_reported(upright):
    trial = reference("t1", 1200)
    trial.lower[100], trial.upper[200:206], trial.lower[500:700] = 0.0, np.nan, np.nan
    trial.lower[900:905], trial.upper[900:905] = (
        trial.upper[900:905].copy(),
        trial.lower[900:905].copy(),
    )
    save(trial=trial, axes=np.eye(3))
    status, _, warnings = upright(f"recover take.csv {USUAL} --report take.html")
    assert status == 0
    for said in "split there", "'lower' is missing in 1 ", "'upper' is missing in 6", "strays":
        assert said in warnings
    assert np.flatnonzero(np.isnan(table()[:, 1])).tolist() == list(range(500, 700))
    assert np.abs(table()[:, 1:4] - trial.force)[np.r_[60:440, 760:1140]].max() < 0.04
    page = Path("take.html").read_text(encoding="utf-8")
    assert "<td>4.167 s</td><td>200</td><td>left empty</td>" in page
    assert "<td>1.667 s</td><td>6</td><td>bridged</td>" in page


def test_the_advice_on_a_tilted_camera_can_be_pasted(upright):
    c, s = np.cos(0.02), np.sin(0.02)
    save(trial=reference("t1"), axes=np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]]))
    advice = re.search(r"--vertical=\S+\d", upright(f"recover take.csv {USUAL} --method filter")[2])
    assert "tilted" not in upright(f"recover take.csv {USUAL} --method filter {advice[0]}")[2]


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        (f"{STICK} --marker lower=0.2 --marker top=0.7", 1, "There are ['lower', 'upper']"),
        (f"{STICK} --marker lower=0.2 --marker upper=0.4", 1, "not the 0.2 m given"),
        (f"{USUAL} --units mm", 1, "but 0.5 m apart by the distances given"),
        (f"{USUAL} --rate 240", 1, "--rate is 240 Hz, but the times say 120 Hz"),
        (f"{USUAL} --vertical -y", 1, "over 45° from vertical"),
        (f"{USUAL} --start 9", 1, "--start and --end must be"),
        (f"{USUAL} --output take.csv", 1, "is an input"),
        (f"{USUAL} --report ./take.csv", 1, "is an input"),
        (f"{USUAL} --report absent/../take.csv --overwrite", 1, "is an input"),
        (f"{USUAL} --output a --report a", 1, "two results would both be written to a"),
        (f"{USUAL} --output take.csv/forces.csv", 1, "cannot write"),
        (f"{USUAL} --report take.csv/report.html", 1, "cannot write"),
        (f"{STICK} --marker lower=0.2", 2, "two or more markers"),
        (f"{USUAL} --marker lower=0.3", 2, "once for each"),
        (f"{USUAL} --marker top", 2, "as lower=0.2"),
        (f"{USUAL} --mass 205", 2, "--mass must be in kilograms"),
        (f"{USUAL} --balance-point 45", 2, "--balance-point must be in metres"),
        (f"{USUAL} --inertia 140", 2, "--inertia must be in kg"),
        (f"{USUAL} --encoding latin-99", 1, "--encoding must be"),
        (f"{USUAL} --time-unit days", 1, "--time-unit must be one of"),
        (f"{USUAL} --balance-point-sd 5", 1, "--balance-point-sd must be in metres"),
        (f"{USUAL} --picture-center 960", 2, "as 960,540"),
        (f"{USUAL} --picture-center -1,2", 1, "--picture-center is for one camera's view"),
        (f"{USUAL} --radius 12", 2, "--radius must be in metres"),
        (f"{USUAL} --length nan", 2, "--length must be a finite number"),
        (f"{USUAL} --units furlong", 2, "--units must be one of"),
        (f"{USUAL} --vertical up", 2, "expected one of x, y, z"),
        (f"{USUAL} --jobs 0", 2, "--jobs must be"),
        ("--mass 1", 2, "required: --length"),
    ],
    ids=lambda value: str(value).replace(STICK, "")[-30:],
)
def test_a_refusal_is_one_line_and_leaves_nothing(upright, options, status, said):
    save()
    before = Path("take.csv").read_bytes()
    got, out, error = upright(f"recover take.csv {options} --method filter")
    assert (got, out, error.count("\n")) == (status, "", 1)
    assert said in error
    assert (listing(), Path("take.csv").read_bytes()) == (["take.csv"], before)


def test_an_input_under_another_name_is_not_written_over(upright):
    save()
    os.link("take.csv", "twin.csv")
    assert "is an input" in upright(f"recover take.csv {USUAL} --output twin.csv")[2]


@pytest.mark.parametrize("flag", ["--output", "--report"])
@pytest.mark.parametrize("path", ["other.csv", "absent/../other.csv", "link", "~/other.csv", "."])
def test_no_result_replaces_a_file_that_the_command_did_not_write(upright, monkeypatch, flag, path):
    """As in `--report take*.csv`, where the shell makes the first recording the report."""
    monkeypatch.setenv("HOME", str(Path.cwd()))
    save()
    victim = {"--output": "take-forces.csv", "--report": "take-report.html"}[flag]
    victim = Path(victim if path == "." else "other.csv")
    shutil.copy("take.csv", victim)
    Path("link").symlink_to(victim)
    before = listing()
    status, _, error = upright(f"recover {flag} {path} take.csv {USUAL} --method filter")
    assert (status, listing()) == (1, before)
    assert "--overwrite" in error
    assert victim.read_bytes() == Path("take.csv").read_bytes()


def test_a_result_replaces_one_of_its_own_kind_or_what_the_user_gives_up(upright):
    save()
    command = f"recover take.csv {USUAL} --method filter"
    Path("r.html").touch()
    assert [upright(f"{command} --report r.html")[0] for _ in range(2)] == [0, 0]
    assert upright(f"{command} --output f.csv --report take-forces.csv")[0] == 1
    assert upright(f"{command} --output r.html")[0] == 1
    assert upright(f"{command} --output r.html --overwrite")[0] == 0
    assert np.array_equal(table("r.html"), table(), equal_nan=True)


def test_a_result_that_the_user_has_changed_anywhere_is_kept(upright):
    save(trial=reference("t1", 150))
    command = f"recover take*.csv {USUAL} --method filter --report r.html"
    assert upright(command)[0] == 0
    for result in Path("take-forces.csv"), Path("r.html"):
        whole = result.read_bytes()
        lines = whole.splitlines(keepends=True)
        for mine in (
            whole + b"mean,0.01\n",
            b"".join([*lines[:9], b"# trial B\n", *lines[9:]]),
            b"".join([*lines[:9], *lines[10:]]),
            whole.replace(b"2", b"3", 1),
        ):
            result.write_bytes(mine)
            status, _, error = upright(command)
            assert (status, result.read_bytes()) == (1, mine)
            assert "--overwrite" in error
        result.write_bytes(whole)
    assert upright(f"{command} --end 1.1")[0] == 0
    assert table()[-1, 0] == 1.1


@pytest.mark.parametrize("second", ["take.csv", "take.trc", "other.csv --output take-forces.csv"])
def test_another_recordings_forces_are_kept(upright, second):
    save()
    assert upright(f"recover take.csv {USUAL} --method filter")[0] == 0
    first = Path("take-forces.csv").read_bytes()
    save(second.split()[0], reference("t2", 480))
    assert "--overwrite" in upright(f"recover {second} {USUAL} --method filter")[2]
    assert Path("take-forces.csv").read_bytes() == first


def test_another_worksheets_report_is_kept(upright):
    rows = exports.table(reference("t1", 150).recording.markers, 120)
    Path("day.xlsx").write_bytes(exports.workbook(a=rows, b=rows[:-1]))
    command = f"recover day.xlsx {USUAL} --method filter --report r.html"
    assert upright(f"{command} --sheet a --output a.csv")[0] == 0
    assert "r.html exists" in upright(f"{command} --sheet b --output b.csv")[2]
    assert not Path("b.csv").exists()


def test_wildcards_are_expanded_and_earlier_results_left_out(upright):
    Path("day [1]").mkdir()
    save("day [1]/a.csv")
    save("day [1]/b.csv")
    for _ in range(2):
        status, out, _ = upright(f"recover {USUAL} --method filter --jobs 1", "day [1]/*.csv")
        assert (status, out.splitlines()[-1]) == (0, "2 of 2 files gave forces.")
    assert "*.trc: No such file" in upright("inspect *.trc")[2]


def test_the_sticks_balance_point_and_inertia_reach_the_fit(upright):
    save()
    upright(f"recover take.csv {USUAL} --method filter --balance-point 0.4 --inertia 0.016")
    stick, markers = Stick(balance_point=0.4, inertia=0.016), {"lower": 0.2, "upper": 0.7}
    found = recover(read_recording("take.csv"), stick, markers, "filter")
    assert table()[:, 1:4] == pytest.approx(found.force, abs=1e-6)


@pytest.mark.parametrize("units", ["px", "0.002"])
def test_the_pictures_centre_is_in_the_files_own_units_and_axes(upright, units):
    """Here the origin is the top left corner and y points down, as for DeepLabCut."""
    film = conditions.filmed(
        conditions.take(simulate_trial(6.0), rate=30), 3, (0.5, 1.8), told=True
    )
    centered = film.recover("filter").force[:, :2]
    pixels = film.changed(lambda rows: (rows * [1, -1, 0] + [960, 540, 0]) / 500).recording.markers
    Path("take.csv").write_text(exports.text(exports.deeplabcut(pixels, 30)))
    command = f"recover take.csv {STICK} --marker m0=0.2 --marker m1=0.7 --method filter --rate 30"
    assert upright(f"{command} --units {units} --picture-center 960,540")[0] == 0
    assert np.std(table()[:, 1:3] * [1, -1] - centered, axis=0).max() < 0.01
    assert upright(f"{command} --units {units}")[0] == 0
    assert np.std(table()[:, 1:3] * [1, -1] - centered, axis=0).min() > 0.015


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_write_that_fails_halfway_leaves_the_old_result(upright, monkeypatch, fault):
    def lines(*_):
        yield "time,Fx\n"
        raise fault

    save()
    assert upright(f"recover take.csv {USUAL} --method filter")[0] == 0
    before = {name: Path(name).read_bytes() for name in listing()}
    monkeypatch.setattr(files, "csv_lines", lines)
    status, _, error = upright(f"recover take.csv {USUAL} --method filter")
    assert status == 130 or "No space" in error
    assert {name: Path(name).read_bytes() for name in listing()} == before


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_file_does_not_stop_the_rest(upright, jobs):
    save("a.csv")
    Path("b.csv").write_text("")
    save("c.trc", writer=exports.trc)
    status, out, error = upright(f"recover a.csv b.csv c.trc {USUAL} --output out --jobs {jobs}")
    assert (status, out.splitlines()[-1]) == (1, "2 of 3 files gave forces.")
    assert "upright: b.csv: the file is empty" in error
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == [
        "a-forces.csv",
        "c-forces.csv",
    ]
    assert table("out/a-forces.csv") == pytest.approx(table("out/c-forces.csv"), abs=1e-4)


def test_two_files_never_share_a_result(upright):
    save("a.csv")
    save("a.trc", writer=exports.trc)
    assert upright(f"recover a.csv a.trc {USUAL}")[2].count("two results") == 2
    assert "need a folder" in upright(f"recover a.csv a.trc {USUAL} --output all.csv")[2]
    assert listing() == ["a.csv", "a.trc"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("method", ["smoother", "predictive", "kalman", "filter"])
def test_the_report_stands_alone_and_names_stay_text(upright, method):
    names = "<script>alert(1)</script>", "=1+1 $\\oops$ \x1b"
    trial = reference("t1", 300)
    trial.lower[100] = trial.upper[200] = np.nan
    save("a&amp;b.csv", trial, exports.vicon, names=names)
    markers = [f"--marker={name}={s}" for name, s in zip(names, (0.2, 0.7), strict=True)]
    command = f"recover a&amp;b.csv {STICK} --method {method} --output f.csv --report r.html"
    status, out, error = upright(command, *markers)
    assert status == 0
    assert "\x1b" not in out + error + upright("inspect a&amp;b.csv")[1]
    assert re.fullmatch(r"[-\d.,\n]+", Path("f.csv").read_text().partition("\n")[2])
    page = Page("r.html")
    assert not {"script", "link", "a", "iframe"} & {tag for tag, _ in page.tags}
    assert [tag["src"][:15] for _, tag in page.tags if "src" in tag] == ["data:image/png;"] * 2
    for text in names[0], "=1+1 $\\oops$", "Forces from a&amp;b.csv", "Replay", "0.205 kg", method:
        assert text in page.text
