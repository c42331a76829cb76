"""What a notebook starts with: the files in its folder, and its environment's variables."""

import os
import shutil
from pathlib import Path

import matplotlib

import upright
from homework import runner

RUNNER = "_runner.py"
PACKAGE = Path(upright.__file__).parent


def prepare(folder: Path) -> dict[str, str]:
    """Fill an empty folder, and return the variables. A cache is copied, and never shared."""
    shutil.copy(runner.__file__, folder / RUNNER)
    fonts = folder / ".matplotlib"
    fonts.mkdir()
    for cache in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(cache, fonts)

    kept = "PATH", "SYSTEMROOT", "LD_LIBRARY_PATH"
    variables = {name: os.environ[name] for name in kept if name in os.environ}
    variables |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(folder))
    variables |= dict.fromkeys(["OMP_NUM_THREADS", "PYTHONUTF8", "PIP_NO_INDEX"], "1")
    variables["USER"] = "student"  # a sandbox has no list of users in which to look one up
    variables["PYTHONPATH"] = str(PACKAGE.parent)
    variables["MPLBACKEND"] = "agg"
    variables["MPLCONFIGDIR"] = str(fonts)
    return variables
