"""Whose file is whose, in each site's layout. No notebook is run: its mark is written in it."""

import io
import json
import zipfile

import pytest

from homework import course, reports, submissions
from homework.marking import ProblemMark
from homework.roster import Roster
from homework.sheet import Problem, Sheet, handout
from support.homework import run, table, zipped

SHEET = Sheet("Homework for Part III", "", [Problem("x", "Find $\\alpha$.", "", "", 10)])
CLASS = Roster(
    ["Student", "ID", "Username", "Section", "Old (1)", "Homework 3 (812)"],
    2,
    {
        "ann": ["Lee, Ann", "11", "ann", "A", "7", ""],
        "ann_b": ["Boé, Ann", "12", "ann_b", "A", "7", ""],
        "cy": ["=SUM(1), Cy", "13", "cy", "A", "7", ""],
    },
)
NAMES = {
    "Canvas": lambda who, n: f"name_{CLASS.rows[who][1]}_{8 + n}_hw_3_1_x.ipynb",
    "Moodle": lambda who, n: (
        f"{CLASS.rows[who][0]}_9{CLASS.rows[who][1]}_assignsubmission_file/a/hw{n}.ipynb"
    ),
    "Moodle, flat": lambda who, n: (
        f"{CLASS.rows[who][0]}_9{CLASS.rows[who][1]}_assignsubmission_file_hw{n}.ipynb"
    ),
    "Blackboard": lambda who, n: f"HW_3_{who}_attempt_2026-03-0{n}-09-30-00_hw.ipynb",
    "folder": lambda who, n: f"work_2026_03_01/{who} ({n}).ipynb",
}


def sheet(student, points):
    notebook = handout(SHEET, student)
    notebook.cells[1].source = str(points)
    return json.dumps(notebook)


def rows(tmp_path, files, roster=CLASS):
    works = submissions.read_submissions(zipped(tmp_path / "all.zip", files))
    marks = {
        work: [ProblemMark(Problem("x", "", "", "", int(work.cells[1].source)), [], True)]
        for work in works
        if work.student
    }
    found = course.make_rows(works, marks, roster)
    reports.write_marks(tmp_path / "marks.csv", SHEET, found)
    if roster:
        into = reports.column_for(roster, "Homework 3")
        reports.write_import(tmp_path / "import.csv", SHEET, found, roster, into)
    return {row["student"]: row for row in table(tmp_path / "marks.csv")}


def brief(found):
    return {student: (row["total"], row["review"]) for student, row in found.items()}


@pytest.mark.parametrize("roster", [CLASS, None])
@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_the_last_attempt_counts(name, roster, tmp_path):
    files = {
        name("ann", 1): sheet("ann", 4),
        name("ann", 2): sheet("ann", 8),
        name("ann", 2).replace("ipynb", "txt"): "a receipt",
        name("ann_b", 1): sheet("ann_b", 6),
        ".ipynb_checkpoints/" + name("ann_b", 2): sheet("ann_b", 0),
        "__MACOSX/._ann.ipynb": "\0",
    }
    missing = {"cy": ("", "")} if roster else {}
    assert brief(rows(tmp_path, files, roster)) == {"ann": ("8", ""), "ann_b": ("6", "")} | missing


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_a_friends_sheet_earns_nothing(name, tmp_path):
    files = {name("ann", 1): sheet("ann", 4), name("ann_b", 2): sheet("ann", 10)}
    expected = {"ann": ("4", "yes"), "ann_b": ("", "yes"), "cy": ("", "")}
    assert brief(rows(tmp_path, files)) == expected
    unlisted = brief(rows(tmp_path, files, None)).values()
    assert all(review == "yes" for _, review in unlisted)
    del files[name("ann", 1)]
    assert brief(rows(tmp_path, files)) == expected | {"ann": ("", "yes")}


@pytest.mark.parametrize("roster", [CLASS, None])
@pytest.mark.parametrize(
    "names", [("ann_2026_03_01", "cy_2026_03_02"), ("ann_1_3_26", "cy_1_4_26"), ("ann", "cy_ann")]
)
def test_a_shared_sheet_is_noticed_whatever_the_files_are_called(names, roster, tmp_path):
    files = {f"{name}.ipynb": sheet("ann", 8 + 2 * i) for i, name in enumerate(names)}
    total, review = brief(rows(tmp_path, files, roster))["ann"]
    assert review == "yes"
    assert total != "10" or not roster  # without one, cy is nobody's name


def test_a_roster_that_a_program_has_saved_again_still_shows_the_sender(tmp_path):
    people = {"ann": ["11.0", "ann"], "cy": ["13.0", "cy"]}
    files = {NAMES["Canvas"](who, 1): sheet("ann", 10) for who in people}
    found = rows(tmp_path, files, Roster(["id", "login"], 1, people))
    assert brief(found) == {"ann": ("10", "yes"), "cy": ("", "yes")}


def test_moodles_name_is_not_taken_for_a_longer_one(tmp_path):
    people = {"jo": ["Jo", "Lee", "jo"], "ray": ["Jo", "Lee Ray", "ray"]}
    files = {"Jo Lee_7_assignsubmission_file/hw.ipynb": sheet("ray", 10)}
    found = rows(tmp_path, files, Roster(["First name", "Last name", "ID number"], 2, people))
    assert brief(found) == {"jo": ("", "yes"), "ray": ("", "yes")}


@pytest.mark.parametrize(
    ("first", "last", "folder"),
    [
        ("Ann", "O'Neil", "Ann ONeil"),
        ("Ann", "O’Neil", "Ann O’Neil"),
        ("Ann/Annie", "d'Arcy-Lee", "AnnAnnie dArcy-Lee"),
        ('Ann "Nan"', "Lee|Li", "LeeLi Ann Nan"),
        ("Ann_Marie", "L&L`s", "Ann Marie LLs"),
    ],
)
def test_moodle_cleans_a_name_and_its_owner_keeps_her_mark(first, last, folder, tmp_path):
    people = {"a1": [first, last, "a1"], "b2": ["Bob", "Ray", "b2"]}
    names = f"{folder}_7", "Bob Ray_8"
    files = {f"{name}_assignsubmission_file/hw.ipynb": sheet("a1", 10) for name in names}
    found = rows(tmp_path, files, Roster(["First name", "Last name", "ID number"], 2, people))
    assert brief(found) == {"a1": ("10", "yes"), "b2": ("", "yes")}


@pytest.mark.parametrize("roster", [CLASS, None])
@pytest.mark.parametrize(
    "name",
    [
        "anon_aB3x{who}_{file}_ann.ipynb",
        "LATE_anon_{who}B3xZ_{file}_ann_1_2_x.ipynb",
        "anon_1{who}_{file}_ann.ipynb",
        "Participant_7{who}_assignsubmission_file/ann{file}.ipynb",
    ],
)
def test_anonymous_grading_tells_a_second_attempt_from_a_second_sender(name, roster, tmp_path):
    files = {name.format(who=2, file=10 * n): sheet("ann", n) for n in (9, 10)}
    found = rows(tmp_path, files, roster)
    assert brief(found)["ann"] == ("10", "")
    assert bool(found["ann"]["late"]) == name.startswith("LATE")
    files[name.format(who=3, file=200)] = sheet("ann", 10)
    assert brief(rows(tmp_path, files, roster))["ann"] == ("", "yes")


@pytest.mark.parametrize("site", ["Canvas", "Moodle, flat", "Blackboard"])
def test_a_file_named_like_its_owners_upload_is_still_the_senders(site, tmp_path):
    own = NAMES[site]("ann", 1)
    copy = NAMES[site]("cy", 2).replace(".ipynb", f"_{own}")
    found = rows(tmp_path, {own: sheet("ann", 4), copy: sheet("ann", 10)})
    assert brief(found) == {"ann": ("4", "yes"), "ann_b": ("", ""), "cy": ("", "yes")}


@pytest.mark.parametrize("site", NAMES)
def test_a_worse_attempt_is_in_doubt_unless_it_is_dated(site, tmp_path):
    files = {NAMES[site]("ann", n): sheet("ann", points) for n, points in [(1, 10), (2, 2)]}
    assert brief(rows(tmp_path, files))["ann"] == ("2", "" if site == "Blackboard" else "yes")


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
def test_a_zipped_a_damaged_and_a_printed_notebook(name, tmp_path):
    files = {
        name("ann", 1)[:-5] + "zip": zipped(io.BytesIO(), {"a.ipynb": sheet("ann", 4)}).getvalue(),
        name("ann_b", 1): sheet("ann_b", 4)[:-9],
        name("cy", 1)[:-5] + "pdf": "%PDF",
    }
    assert brief(rows(tmp_path, files)) == {
        "ann": ("4", ""),
        "ann_b": ("", "yes"),
        "cy": ("", "yes"),
    }


def test_what_is_written_is_text_and_can_be_imported(tmp_path):
    files = {"leeann_LATE_11_5_a.ipynb": sheet("ANN", 4), "=1+1.ipynb": "{", "../../x.ipynb": "[]"}
    files["cy.ipynb"] = sheet("cy", 0)
    found = rows(tmp_path, files)
    assert (found["ann"]["late"], found["ann_b"]["notes"][:7]) == ("yes", "Missing")
    assert found["'=1+1"]["review"] == found["../../x"]["review"] == "yes"
    assert (tmp_path / "import.csv").read_text("utf-8").replace('"', "").splitlines() == [
        "Student,ID,Username,Section,Homework 3 (812)",
        "    Points Possible,,,,10",
        "Lee, Ann,11,ann,A,4",
        "'=SUM(1), Cy,13,cy,A,0",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"ann.ipynb": "{"},
        {"ann (1).ipynb": sheet("ann", 8), "ann (2).ipynb": sheet("ann", 2)},
        {"ann.ipynb": sheet("ann", 8), "cy.ipynb": sheet("ann", 8)},
        {"dee.ipynb": sheet("dee", 8)},
    ],
    ids=["missing", "damaged", "worse attempt", "shared", "not on the roster"],
)
def test_only_a_settled_mark_is_imported(files, tmp_path):
    rows(tmp_path, files | {"ann_b.ipynb": sheet("ann_b", 6)})
    _, *imported = table(tmp_path / "import.csv")
    assert [(row["Student"], row["Homework 3 (812)"]) for row in imported] == [("Boé, Ann", "6")]


def test_no_other_assignment_is_imported_wherever_the_identifiers_are(tmp_path):
    header = ["Last Name", "Username", "Quiz [Total Pts: 5 Score] |31", "Sheet"]
    rows(tmp_path, {"a1.ipynb": sheet("a1", 6)}, Roster(header, 3, {"a1": ["Lee", "al", "", "a1"]}))
    assert table(tmp_path / "import.csv") == [
        {"Last Name": "Lee", "Username": "al", "Sheet": "a1", "Homework 3": "6"}
    ]


def test_feedback_keeps_an_answer_as_text(tmp_path):
    outcome = ProblemMark(SHEET.problems[0], ["3 m"], False, "<script>", "this is <b>")
    reports.write_feedback(tmp_path, SHEET.title, course.Row("o'neil", None, [outcome]))
    page = (tmp_path / "o'neil.html").read_text("utf-8")
    assert all(part in page for part in ("&lt;script&gt;", "is &lt;b&gt;", "3 m", 'alt="\\alpha"'))


def test_a_zip_past_a_limit_is_refused_unread(tmp_path):
    many = zipped(tmp_path / "many.zip", {f"{i}.ipynb": "" for i in range(5001)})
    with zipfile.ZipFile(tmp_path / "vast.zip", "w") as archive:
        archive.writestr("a.ipynb", "")
        archive.filelist[0].file_size = 2 * 10**9
    (tmp_path / "cut.zip").write_bytes(many.read_bytes()[:999])
    zipped(tmp_path / "none.zip", {"a.pdf": ""})
    said = {"many": "limit is 5,000", "vast": "limit is 1,000 MB", "cut": "a whole zip"}
    for name, words in (said | {"none": "no notebooks", "absent": "there is no"}).items():
        assert words in run("grade", 2, tmp_path / f"{name}.zip", "--output", tmp_path / "m.csv")
    assert not (tmp_path / "m.csv").exists()
    assert "limit is 20 MB" in rows(tmp_path, {"ann.ipynb": " " * 21_000_000})["ann"]["notes"]
