"""One execution of a notebook serves the site, and nbval too."""

import os
import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import run
from publishing import results
from publishing.build import build
from publishing.results import Results
from support.books import COUNTED, write_book

EXECUTED = new_notebook(cells=[new_code_cell("1")])


@pytest.mark.parametrize(
    ("changed", "holds"),
    [
        ("book/page.ipynb", False),
        ("book/data.csv", False),
        ("package/rod.py", False),
        ("requirements.txt", False),
        ("book/other.ipynb", True),
        ("package/web/rod.js", True),
    ],
)
def test_a_result_holds_until_something_that_it_may_read_changes(
    tmp_path, monkeypatch, changed, holds
):
    monkeypatch.setattr(results, "PACKAGE", tmp_path / "package")
    page = tmp_path / "book/page.ipynb"
    for path in page, tmp_path / changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("first")
    Results(tmp_path).keep(page, EXECUTED)
    assert Results(tmp_path).get(page) == EXECUTED
    (tmp_path / changed).write_text("second")
    assert Results(tmp_path).get(page) == (EXECUTED if holds else None)


def test_a_result_that_warned_or_was_edited_meanwhile_is_not_used(tmp_path):
    (page := tmp_path / "page.ipynb").write_text("first")
    kept = Results(tmp_path)
    warned = new_code_cell("1", outputs=[new_output("stream", name="stderr", text="uneasy")])
    kept.keep(page, new_notebook(cells=[warned]))
    assert kept.get(page) is None
    page.write_text("second")
    kept.keep(page, EXECUTED)
    assert Results(tmp_path).get(page) is None


def stored(source, text):
    output = new_output("execute_result", {"text/plain": text}, execution_count=1)
    return new_code_cell(source, outputs=[output], execution_count=1)


def test_nbval_checks_the_builds_execution_and_a_changed_number_fails(tmp_path):
    figure = """
from PIL import Image
from upright.figures.live import LiveFigure
class Figure(LiveFigure):
    alt, content, png = "", lambda _: {}, lambda _: Image.new("L", (1, 1))._repr_png_()
    def __repr__(self):
        return "it fell at 2 s"
Figure()"""
    cells = [
        new_code_cell(COUNTED, execution_count=1),
        stored(figure, "it fell at 2 s"),
        stored("Figure()", "it fell at 3 s"),
        stored("1 + 1", "2"),
        stored("1 + 1", "3"),
        new_code_cell("print('unexpected')", execution_count=1),
    ]
    write_book(tmp_path, page=cells)
    assert build(tmp_path) == 0
    shutil.copy(run.ROOT / "conftest.py", tmp_path)

    def failures(built):
        path = os.pathsep.join(map(str, [run.ROOT, run.ROOT / "tests"]))
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "page.ipynb"],
            cwd=tmp_path,
            env=os.environ | {run.BUILT: built, "PYTHONPATH": path},
            capture_output=True,
            encoding="utf-8",
        )
        assert "3 failed, 3 passed" in done.stdout, done.stdout + done.stderr
        reports = done.stdout.partition("short test summary")[0]  # which repeats them, under CI
        assert reports.count("Cell outputs differ") == 3
        return [line.split()[2] for line in done.stdout.splitlines() if line.startswith("FAILED")]

    assert failures(built="1") == ["2", "4", "5"]
    assert (tmp_path / "count.txt").read_text() == "x"
    assert failures(built="") == ["2", "4", "5"]
    assert (tmp_path / "count.txt").read_text() == "xx"
