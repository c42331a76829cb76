"""The assertions of Part II bite: one flipped sign, in a chapter or in the library, fails them."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

import run
from publishing.markup import without_magics


def flipped(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


def failure(chapter, folder, change=None):
    """The line at which the chapter's argument fails, with the library in `folder`."""
    (path,) = run.ROOT.glob(f"book/2-derivation/{chapter}-*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    aside = {"setup", "answer", "solution"}
    code = [
        c for c in cells if c.cell_type == "code" and aside.isdisjoint(c.metadata.get("tags", []))
    ]
    script = "\n".join(without_magics(cell.source) for cell in code)
    (folder / "chapter.py").write_text(flipped(script, *change) if change else script, "utf-8")
    done = subprocess.run(
        [sys.executable, "chapter.py"],
        cwd=folder,
        env=os.environ | {"MPLBACKEND": "Agg", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert "AssertionError" in done.stderr, done.stderr or "the chapter ran to its end"
    return next(line.strip() for line in done.stderr.splitlines() if "assert " in line)


@pytest.mark.parametrize(
    ("chapter", "change", "caught_by"),
    [
        (
            "03",
            ("kinetic - potential", "kinetic + potential"),
            "same(sp.Matrix(left_sides), sp.Matrix(tidy))",
        ),
        ("04", ("+ m * l * v.dot(w)", "- m * l * v.dot(w)"), "same(whirl, pushed + skater)"),
        ("05", ("LL = TL - VL", "LL = TL + VL"), "series(exact"),
    ],
)
def test_a_sign_in_the_lagrangian(tmp_path, chapter, change, caught_by):
    assert caught_by in failure(chapter, tmp_path, change)


def test_a_sign_in_the_librarys_rates(tmp_path):
    shutil.copytree(run.ROOT / "lib/upright", tmp_path / "upright")
    rod = tmp_path / "upright/plants/rod.py"
    source = flipped(rod.read_text("utf-8"), "-share * fy / H", "share * fy / H")
    rod.write_text(source, "utf-8")
    assert "numerator" in failure("04", tmp_path)
