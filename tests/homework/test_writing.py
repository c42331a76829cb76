"""A command that fails leaves the disk as it was, and can be tried again."""

import errno
from pathlib import Path

import nbformat
import pytest

from homework import pool, reports
from homework.marking import ProblemMark
from homework.sheet import Problem
from homework.writing import all_or_nothing
from support.homework import SANDBOX, run, small_class

FULL = OSError(errno.ENOSPC, "No space left on device")


def fail_at(patch, owner, name, call, error=FULL):
    """Let a function work, but for one call."""
    real, calls = getattr(owner, name), []

    def failing(*given):
        calls.append(given)
        if len(calls) == call:
            raise error
        return real(*given)

    patch.setattr(owner, name, failing)


@pytest.mark.parametrize(("error", "status"), [(FULL, f"error: {FULL}"), (KeyboardInterrupt, 130)])
@pytest.mark.parametrize("step", [(nbformat, "write", 2), (Path, "rename", 2)])
def test_making(step, error, status, tmp_path, monkeypatch):
    part, roster, _ = small_class(tmp_path, ["ann", "bob"])
    before = set(tmp_path.rglob("*"))
    fail_at(monkeypatch, *step, error)
    words = "make", part, roster, "--output", tmp_path / "new/handouts"
    assert run(*words) == status
    assert set(tmp_path.rglob("*")) == before
    assert run(*words) == 0
    written = sorted(path.name for path in (tmp_path / "new/handouts").iterdir())
    assert written == ["ann.ipynb", "bob.ipynb"]


@pytest.fixture
def grading(tmp_path, monkeypatch):
    """The words of a command that runs no notebooks, and gives each its marks."""
    part, roster, sheets = small_class(tmp_path, ["ann", "bob"])
    right = [ProblemMark(Problem("pair", "", "", ""), [], True)]
    monkeypatch.setattr(pool, "grade_all", lambda works, *_: dict.fromkeys(works, right))
    return "grade", part, sheets, "--roster", roster, "--output", tmp_path / "m.csv", *SANDBOX


@pytest.mark.parametrize(
    "step", [(reports, "write_feedback", 2), (reports, "write_import", 1), (Path, "rename", 3)]
)
def test_grading(step, grading, tmp_path, monkeypatch):
    before = set(tmp_path.rglob("*"))
    fail_at(monkeypatch, *step)
    assert "No space" in run(*grading)
    assert set(tmp_path.rglob("*")) == before
    assert run(*grading) == 0
    written = {path.name for path in set(tmp_path.rglob("*")) - before}
    assert written == {"m.csv", "m-import.csv", "m-feedback", "ann.html", "bob.html"}


@pytest.mark.parametrize("name", ["m.csv", "m-import.csv", "m-feedback/ann.html"])
def test_grading_replaces_nothing(name, grading, tmp_path):
    (mine := tmp_path / name).parent.mkdir(exist_ok=True)
    mine.write_text("mine")
    assert "exists" in run(*grading)
    assert mine.read_text() == "mine"


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    def write():
        with all_or_nothing(tmp_path) as drafts:
            (drafts / "a").write_text("new")
            (drafts / "b").write_text("new")
            (tmp_path / "b").write_text("mine")

    with pytest.raises(ValueError, match="b exists"):
        write()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"b": "mine"}


def test_a_full_disk_is_not_a_students_fault(tmp_path):
    part, _, sheets = small_class(tmp_path)
    # The judge is in another process, and runs the set's code there.
    full = """
import multiprocessing
if multiprocessing.parent_process():
    import homework.workspace
    homework.workspace.prepare = lambda folder: open(folder / "no/room", "w")
"""
    part.write_text(part.read_text() + full)
    assert "room" in run("grade", part, sheets, "--output", tmp_path / "m.csv", *SANDBOX)
    assert not (tmp_path / "m.csv").exists()
