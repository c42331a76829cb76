import os
import subprocess
import sys
import zipfile

import pytest

import run
from publishing.download import NAME

USE = """
import upright as up
assert "site-here" in up.__file__, up.__file__
lab = up.RodLab()
assert lab.run().fell_at is None and "hosts/jupyter.js" in lab.widget().children[0]._esm
trial = up.simulate_trial(4)
assert trial.error(up.recover(trial.recording, trial.stick, trial.markers).force) < 0.03
"""


@pytest.fixture
def unpacked(built, tmp_path):
    zipfile.ZipFile(built / NAME).extractall(tmp_path)
    return tmp_path


def test_the_download_has_every_notebook_and_no_homework(unpacked, built):
    def notebooks(root):
        found = (path.relative_to(root) for path in root.glob("book/**/*.ipynb"))
        return {path for path in found if ".ipynb_checkpoints" not in path.parts}

    assert notebooks(unpacked) == notebooks(run.ROOT)
    assert (unpacked / "run.py").read_bytes() == (run.ROOT / "run.py").read_bytes()
    assert f'<a href="../{NAME}">' in (built / "book/using-this-book.html").read_text("utf-8")
    wheel, *others = (unpacked / "requirements.txt").read_text().splitlines()
    assert any(line.startswith("jupyterlab==") for line in others)
    assert not any(line.startswith(("-e", "pytest")) for line in others)
    assert not any("homework" in name for name in zipfile.ZipFile(unpacked / wheel).namelist())
    assert not list(built.rglob("*homework*"))
    assert f'href="../{NAME}"' in (built / "book/welcome.html").read_text(encoding="utf-8")


def test_the_wheel_works_away_from_the_checkout(unpacked):
    (wheel,) = unpacked.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(unpacked / "site-here")
    environment = os.environ | {"PYTHONPATH": str(unpacked / "site-here")}
    subprocess.run([sys.executable, "-c", USE], cwd=unpacked, env=environment, check=True)
