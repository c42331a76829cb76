"""The problems: that they are sound, and that handouts already made keep their numbers."""

import csv
import json
import re
from pathlib import Path

import nbformat
import pytest

import run as script
from homework.judging import judge_of
from homework.sets import SETS, editions, sheet_for
from homework.shares import is_unsure, share_of
from homework.sheet import IMPORTS, Problem, executed, handout
from homework.stated import as_stated, judge_as_stated
from support.homework import Notebook, run

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("part", SETS)
def test_the_solutions_earn_every_mark_and_a_neighbours_answers_do_not(part):
    names, sheets = [], [sheet_for(student, part) for student in ("ada", "Zoë O'Neil")]
    for sheet in sheets:
        names.append(executed("\n".join([sheet.setup, *(p.solution for p in sheet.problems)])))
        assert sum(problem.points for problem in sheet.problems) == 10
    for problem in sheets[0].problems:
        judge, wanted = judge_of(problem)
        assert wanted
        assert judge(names[0][problem.name])
        assert problem.tuned or not judge(names[1][problem.name])
        assert not judge(None)
    blank = nbformat.writes(handout(sheets[0], "ada"))
    assert not re.search(r"lqr\(|number\(|trial\(", blank)


@pytest.mark.parametrize(("part", "index"), [(3, 1), (4, 3), (7, 3)])
def test_no_one_formula_meets_a_classs_specifications(part, index):
    sheets, passed = [sheet_for(f"s{n}", part) for n in range(7)], 0
    formula = sheets.pop().problems[index].solution
    for sheet in sheets:
        problem = sheet.problems[index]
        names = executed("\n".join([sheet.setup, sheet.problems[0].solution, formula]))
        passed += bool(judge_of(problem)[0](names[problem.name]))
    assert passed <= 2


def test_a_weak_motor_is_given_a_pace_that_it_can_keep():
    sheet = sheet_for("student18", 8)  # whose first draw falls
    names = executed("\n".join([sheet.setup, *(p.solution for p in sheet.problems[::3])]))
    assert judge_of(sheet.problems[3])[0](names["controller"])


@pytest.mark.parametrize("path", sorted(RELEASED.iterdir()), ids=lambda path: path.stem)
def test_a_stored_handout_is_drawn_again_word_for_word(path):
    stored, part = Notebook(path.read_text("utf-8")), int(path.stem[4])
    student, secret = ("b.lin@example.edu", "heron") if "heron" in path.stem else ("ADA", "")
    *_, first = editions(student, part, secret)
    assert stored["setup"] == IMPORTS + first.setup
    assert not secret or stored.cells[1]["metadata"]["nbgrader"]["checksum"].startswith(first.code)
    for i, problem in enumerate(first.problems, 1):
        assert stored[f"question-{i}"].endswith(problem.question)


@pytest.mark.parametrize(
    ("part", "code", "limits"),
    [
        (3, "f8c899cb142a", "0.45 9.3 2.2 0.485 0.265"),
        (4, "ebec10961581", "14.59 0.036 3.24 6.4 0.1 1.44 226.0"),
        (7, "df74568c3eae", "2.5 1.01 0.125 0.75 11.4 0.0388"),
        (8, "d77fd2f8b648", "0.005 0.75 3.8"),
    ],
)
def test_the_newest_draws_stay_as_they_were_handed_out(part, code, limits):
    """Limits are measured on a run, so a change to the simulator or to `lqr` could move them."""
    sheet = sheet_for("ada", part)
    (design,) = (problem for problem in sheet.problems if problem.tuned)
    assert (sheet.code, " ".join(re.findall(r"\d+\.\d+", design.question))) == (code, limits)


@pytest.mark.parametrize("part", [3, 4, 7])
def test_a_classs_numbers_are_those_of_commit_7b353fe(part):
    """pinned.json has every decimal in the questions, by Part, student and edition."""
    pinned = json.loads(Path(__file__).with_name("pinned.json").read_text("utf-8"))
    for student in (f"s{n}" for n in range(8)):
        for edition, sheet in enumerate(editions(student, part)):
            questions = " ".join(problem.question for problem in sheet.problems)
            assert (
                re.findall(r"\d+\.\d+", questions) == pinned[f"{part} {student} {edition}"].split()
            )


@pytest.mark.parametrize(("deadline", "points", "review"), [("6.78", "10", ""), ("0.5", "6", "")])
def test_a_limit_from_a_chaotic_run_is_the_one_handed_out(deadline, points, review, tmp_path):
    """Commit 7b353fe made this handout. Its own deadline was 3.33 s with another BLAS."""
    text = Path(__file__).with_name("part8-s33.json").read_text("utf-8")
    assert "From 6.78 s" in text
    (tmp_path / "in").mkdir()
    (tmp_path / "in/s33.ipynb").write_text(text.replace("From 6.78", f"From {deadline}"), "utf-8")
    run("grade", 8, tmp_path / "in", "--output", tmp_path / "marks.csv")
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["total"], row["review"]) == (points, review)
    assert f"From {deadline} s" in next((tmp_path / "marks-feedback").iterdir()).read_text("utf-8")


def test_a_mark_that_rests_on_a_changed_limit_is_reviewed():
    drawn = Problem("x", "Below 1.5 m.", "", "lambda x: Verdict(x < 1.5)", measured=(("w ", "< "),))
    judge, _ = judge_as_stated(as_stated(drawn, "Setx.Below2.5m."), drawn)
    found = [(share_of(verdict), is_unsure(verdict)) for verdict in map(judge, (1, 2, 3))]
    assert found == [(1, False), (1, True), (0, False)]
    assert as_stated(drawn, "Above2.5m.") == drawn


def test_a_draw_depends_on_the_identifier_and_the_secret_alone():
    assert sheet_for("ZOË", 2) == sheet_for("zoe\u0308", 2) != sheet_for("zoë", 2, "autumn")


@pytest.mark.parametrize("student", ["", "=1+1", "../x", "a/b", "a`b", "a" * 81, "a\n"])
def test_an_identifier_must_be_fit_for_a_file_name(student):
    with pytest.raises(ValueError, match="an identifier must be"):
        sheet_for(student, 2)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("", "", "The set is sound."),
        ("np.sqrt(toppling)", "toppling", "the solution fails problem 1"),
        ("number({a**0.5})", "number({a**0.5}, within=0.9)", "neighbour's answer passes problem 1"),
        ("pole = 20**0.5", "pole = toppling**0.5", "book's answer passes problem 1"),
    ],
)
def test_verify_tells_the_appendixs_set_from_faulty_ones(old, new, said, tmp_path, capsys):
    cells = nbformat.read(script.ROOT / "book/appendices/teaching.ipynb", 4).cells
    (code,) = re.findall(
        r"```python\n(from homework.*?)```", "".join(c.source for c in cells), re.S
    )
    assert old in code
    (tmp_path / "arm.py").write_text(code.replace(old, new), "utf-8")
    assert run("verify", tmp_path / "arm.py", "--sheets", 30 if not old else 6) == bool(old)
    assert said in capsys.readouterr().out
