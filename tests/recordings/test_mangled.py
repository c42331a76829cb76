"""Seeded property tests: write each format, mangle it, and read it back."""

import csv

import numpy as np
import pytest

import upright as up
from support import exports
from upright.recordings.read import read_export

each_format = pytest.mark.parametrize("name", exports.WRITERS)

NAMES = "lower", "Spitze ü", "S1:tip.2", "a, b; c", "<i>'x'</i>", "Unlabeled 1007"
ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"
PLANAR = "Tracker", "DeepLabCut CSV", "Kinovea"


def pick(random, choices):
    return choices[random.integers(len(choices))]


def random_tracks(random, frames=60):
    names = random.permutation(NAMES)[: random.integers(2, 5)].tolist()
    tracks = {name: random.uniform(-3, 3, (frames, 3)).round(5) for name in names}
    for rows in tracks.values():
        rows[random.random(frames) < 0.1] = np.nan
    return tracks


def saved_somehow(random, name, tracks, rate):
    """The file, and the frames that were dropped from it."""
    rows, count = exports.WRITERS[name](tracks, rate), len(exports.frames(tracks))
    first = len(rows) - count - 9 * (name == "Vicon Nexus CSV")
    gap = pick(random, ["", "NaN", "nan", "#N/A", "NULL"])
    for row in rows[first : first + count]:
        row[:] = [gap if value == "" else value for value in row]
        if name in ("table", "Tracker"):
            row[0] = round(row[0], 3)
    dropped = sorted(random.choice(range(1, count - 1), random.integers(5), replace=False))
    for k in reversed(dropped):
        rows[first + k : first + k + 1] = [[]] * random.integers(2)
    if name == "table":
        order = random.permutation(len(rows[0]) + 1)
        rows = [[[*row, "note"][i] for i in order] if row else [] for row in rows]
    rows = [*pick(random, [[], [["Prüfung 3, am Montag"], []]]), *rows, *[[]] * random.integers(3)]
    case = pick(random, [str, str.upper, str.lower])
    rows = [[case(value) if isinstance(value, str) else value for value in row] for row in rows]
    if random.random() < 0.5:  # a spreadsheet pads every row to one width
        width = max(map(len, rows))
        rows = [row + [""] * (width - len(row)) for row in rows]
    if random.random() < 0.1:
        return exports.workbook(take=rows), dropped
    text = exports.text(
        rows,
        delimiter=pick(random, ",;\t"),
        mark=pick(random, ".,"),
        ending=pick(random, ["\n", "\r\n", "\r", "\r\r\n"]),
        quoting=pick(random, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        style=pick(random, [".6f", ".8E", ".9g"]),
    )
    return pick(random, [text, text.rstrip("\r\n")]).encode(pick(random, ENCODINGS)), dropped


@each_format
@pytest.mark.parametrize("seed", range(40))
def test_however_it_is_saved_it_reads_the_same(tmp_path, name, seed):
    random = np.random.default_rng([seed, *name.encode()])
    tracks, rate = random_tracks(random), pick(random, [25, 30, 60, 100, 120, 240])
    content, dropped = saved_somehow(random, name, tracks, rate)
    (path := tmp_path / "take").write_bytes(content)

    recording = up.read_recording(path, **exports.needs(name, rate))
    assert read_export(path, rate).format == name
    assert recording.time == pytest.approx(np.arange(60) / rate, abs=1e-9)
    found = {marker.lower(): rows for marker, rows in recording.markers.items()}
    assert len(found) == len(tracks)
    for marker, rows in tracks.items():
        rows[dropped] = np.nan
        expected = rows * [1, 1, name not in PLANAR]
        np.testing.assert_allclose(found[marker.lower()], expected, atol=1e-7)


@each_format
def test_a_file_cut_anywhere_is_refused_or_right_as_far_as_it_goes(tmp_path, name):
    random, path = np.random.default_rng(1), tmp_path / "take"
    tracks = {marker: random.uniform(-3, 3, (40, 3)).round(5) for marker in ("a", "b")}
    content = exports.text(exports.WRITERS[name](tracks, 100)).encode()
    read = 0
    for size in range(int(0.75 * len(content)), len(content), 3):
        path.write_bytes(content[:size])
        try:
            recording = up.read_recording(path, **exports.needs(name, 100))
        except ValueError:
            continue
        read += 1
        for marker, rows in recording.markers.items():
            seen = np.isfinite(rows[:, 0])
            expected = tracks[marker][: len(rows)] * [1, 1, name not in PLANAR]
            assert seen[:-1].all()
            assert np.allclose(rows[seen], expected[seen], rtol=0, atol=1e-7), content[:size][-60:]
    assert read


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*exports.WRITERS, "C3D", "xlsx", "txt", "json"])
def test_damage_never_raises_anything_but_a_refusal_of_one_line(tmp_path, name):
    random, path = np.random.default_rng(2), tmp_path / "take"
    tracks = random_tracks(random, 12)
    if name in exports.WRITERS:
        content = exports.text(exports.WRITERS[name](tracks, 100)).encode()
    elif name == "C3D":
        content = exports.c3d(tracks, 100)
    elif name in ("txt", "json"):
        content = exports.kinovea_stacked(tracks, 100, name)
    else:
        content = exports.workbook(take=exports.table(tracks, 100))
    splinters = [b"", b",", b"\n", b'"', b"-", b"e99", b"9" * 30, b"\xff", b"\0", b"x", b"inf"]
    refusals = []
    for _ in range(60 if name == "xlsx" else 300):
        damaged = bytearray(content[: pick(random, [None] * 4 + [random.integers(len(content))])])
        for _ in range(random.integers(1, 4)):
            at = random.integers(len(damaged) + 1)
            if name in exports.WRITERS:
                damaged[at : at + pick(random, [0, 1, 5, 40])] = pick(random, splinters)
            else:
                damaged[at : at + 1] = random.bytes(1)
        path.write_bytes(damaged)
        try:
            up.read_recording(path, **exports.needs(name, 100))
        except ValueError as error:
            refusals.append(str(error))
    assert refusals
    assert all(len(refusal.splitlines()) == 1 for refusal in refusals)
