"""`pytest --nbval book` compares what a kernel gives with what is stored, on any machine."""

import shutil
import subprocess
import sys

from nbformat.v4 import new_code_cell, new_output

import run
from support.books import write_page

FIGURE = """
from PIL import Image
from upright.figures.live import LiveFigure
class Figure(LiveFigure):
    alt, content, png = "", lambda _: {}, lambda _: Image.new("L", (1, 1))._repr_png_()
    def __repr__(self):
        return "it fell at 2 s"
Figure()"""

SLOW_SWEEP = """
import upright as up
from upright.simulation import sweep
sweep.PROGRESS_DELAY = 0
len(up.survives(up.Rod(), None, [up.Rod().state()] * 3))"""


def stored(source, text):
    output = new_output("execute_result", {"text/plain": text}, execution_count=1)
    return new_code_cell(source, outputs=[output], execution_count=1)


def test_a_changed_number_fails_and_a_slow_machine_does_not(tmp_path, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE")
    write_page(
        tmp_path,
        "page",
        stored(FIGURE, "it fell at 2 s"),
        stored("Figure()", "it fell at 3 s"),
        stored("1 + 1", "2"),
        stored("1 + 1", "3"),
        new_code_cell("print('unexpected')", execution_count=1),
        stored(SLOW_SWEEP, "3"),
    )
    shutil.copy(run.ROOT / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "page.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "3 failed, 3 passed" in done.stdout, done.stdout + done.stderr
    failed = [line.split()[2] for line in done.stdout.splitlines() if line.startswith("FAILED")]
    assert failed == ["1", "3", "4"]
