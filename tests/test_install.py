"""The wheel, installed in a new environment away from the checkout.

So that no network is needed, its dependencies are linked from this environment. Only those that
it declares are linked, so one that it forgot is missing.
"""

import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution, distributions, packages_distributions
from pathlib import Path

import numpy as np
import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run

USE = """
import sys
from importlib.resources import files
import numpy as np
import upright as up

assert up.__file__.startswith(sys.prefix), up.__file__
rod = up.Rod()
K = up.lqr(rod.linearize(), np.eye(8), np.eye(2)).K
assert round(K[0, 4], 1) == -25.8  # as Beckman prints it
assert up.simulate(rod, K, kicks=up.random_kicks()).fell_at is None
lab = up.RodLab()
assert "hosts/jupyter.js" in lab.widget().children[0]._esm
assert lab.png().startswith(b"\\x89PNG")
print(files("upright.recordings") / "simulated.csv")
"""

STICK = "--length 0.907 --mass 0.205 --radius 0.012 --marker lower=0.2 --marker upper=0.7"


def needs(package, found):
    """Add to `found` all that a package needs, directly or not, by name."""
    for need in map(Requirement, package.requires or []):
        if need.name not in found and (not need.marker or need.marker.evaluate({"extra": ""})):
            found[need.name] = distribution(need.name)
            needs(found[need.name], found)
    return found


def test_an_extra_declares_what_publishing_imports():
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["publishing"]
    declared = {Requirement(line).name for line in lines}
    files = (run.ROOT / "publishing").glob("*.py")
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    imported = set(re.findall(r"(?m)^ *(?:from(?= \S+ import)|import) (\w+)", source))
    homes = packages_distributions()
    for module in imported - sys.stdlib_module_names - {"upright", "publishing"}:
        assert declared & set(map(canonicalize_name, homes[module])), module


def test_it_designs_simulates_shows_the_lab_and_recovers_the_sample(tmp_path):
    def call(program, *arguments):
        command = [scripts / program, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    home = tmp_path / "new environment"
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    venv.create(home, with_pip=True, symlinks=True)
    wheel = next(WheelBuilder(str(run.ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    call("python", "-m", "pip", "install", "--no-index", "--no-deps", wheel)

    (ours,) = distributions(name="upright", path=[str(packages)])
    for package in needs(ours, {}).values():
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(package.locate_file(top))
    call("python", "-m", "pip", "check")

    sample = call("python", "-c", USE).strip()
    call("upright", "recover", sample, *STICK.split(), "--output", "f.csv", "--report", "r.html")
    forces = np.genfromtxt(tmp_path / "f.csv", delimiter=",", names=True)
    mean = np.linalg.norm([forces[name].mean() for name in ("Fx", "Fy", "Fz")])
    assert mean == pytest.approx(0.205 * 9.81, rel=0.01)  # the finger carries the weight
    assert "<img" in (tmp_path / "r.html").read_text(encoding="utf-8")
