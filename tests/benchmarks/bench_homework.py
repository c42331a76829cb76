"""Whole classes, from the roster to the marks. docs/homework.md gives the method."""

import time

import joblib

from homework.sets import sheet_for
from support.homework import HABITS, LIMITS, SANDBOX, Notebook, run, table, zipped

SECRET = "--secret", "heron"


def handed_out(folder, count):
    """Canvas's export for so many students, and the solved sheet of each."""
    students = [f"{['zoë', 's.o’neil', 'Ada'][i % 3]}{i}" for i in range(count)]
    lines = ["Student;ID;SIS User ID;SIS Login ID;Section", "    Points Possible;;;;"]
    lines += [f'"Müller, No. {i}";{100 + i};00{i};{s};Lab A' for i, s in enumerate(students)]
    (folder / "class.csv").write_bytes("\r\n".join(lines).encode("cp1252"))
    listed = folder / "class.csv", "--column", "SIS Login ID"
    began = time.perf_counter()
    assert run("make", 3, *listed, "--output", folder / "handouts", *SECRET) == 0
    print(f"\nmaking {count} handouts: {time.perf_counter() - began:.0f} s")
    return listed, [
        Notebook(
            (folder / f"handouts/{student}.ipynb").read_text("utf-8"),
            [problem.solution for problem in sheet_for(student, 3, "heron").problems],
        )
        for student in students
    ]


def graded(folder, listed, files, *more):
    handed, marks = zipped(folder / "submissions.zip", files), folder / "marks.csv"
    began = time.perf_counter()
    status = run("grade", 3, handed, "--output", marks, "--roster", *listed, *SECRET, *more)
    seconds = time.perf_counter() - began
    print(f"grading {len(files)} files on {joblib.cpu_count()} cores: {seconds:.0f} s")
    return status, table(marks)


def named(i, attempt=1, late=""):
    return f"müllerno{i}_{late}{100 + i}_{attempt}{i:03}_Homework 3-{attempt}.ipynb"


def test_a_class_of_60(tmp_path):
    """A third answer the design with a function, a class or an MPC, which cost more than gains."""
    listed, notebooks = handed_out(tmp_path, 60)
    for i, notebook in enumerate(notebooks[:20]):
        HABITS[["function", "class", "mpc"][i % 3]].edit(notebook)
    files = {named(i): str(nb) for i, nb in enumerate(notebooks)}
    status, rows = graded(tmp_path, listed, files, *SANDBOX)
    assert (status, [row["total"] for row in rows]) == (0, ["10"] * 60)


def test_a_class_with_every_habit(tmp_path):
    size = len(HABITS) + 5
    listed, notebooks = handed_out(tmp_path, size)
    files, expected = {}, []
    for i, habit in enumerate(HABITS.values()):
        habit.edit(notebooks[i])
        files[named(i, late="" if i % 7 else "LATE_")] = str(notebooks[i])
        expected.append((list(map(str, habit.points)), habit.review, habit.note))
    twice, lender, copier, damaged, _ = range(len(HABITS), size)
    files[named(twice, 2)] = str(notebooks[twice])
    HABITS["unit"].edit(notebooks[twice])
    files[named(twice)] = str(notebooks[twice])
    files[named(lender)] = files[named(copier)] = str(notebooks[lender])
    files[named(damaged)] = str(notebooks[damaged])[:500]
    full, none = list("2422"), [""] * 4
    expected += [
        (full, False, "would earn 8"),
        (full, True, "The same sheet"),
        (none, True, "another student's sheet"),
        (none, True, "damaged"),
        (none, False, "Missing"),
    ]
    status, rows = graded(tmp_path, listed, files, *LIMITS)
    assert status == 3
    for row, (points, review, note) in zip(rows, expected, strict=True):
        assert [row[f"problem {i}"] for i in (1, 2, 3, 4)] == points, row
        assert (bool(row["review"]), note in row["notes"]) == (review, True), row
    assert [i for i, row in enumerate(rows) if row["late"]] == [*range(0, len(HABITS), 7)]
    imported = [row["Homework for Part III"] for row in table(tmp_path / "marks-import.csv", ";")]
    settled = [points for points, review, _ in expected if points != none and not review]
    assert imported[1:] == [str(sum(map(int, points))) for points in settled]
    assert len(list((tmp_path / "marks-feedback").iterdir())) == size - 3
