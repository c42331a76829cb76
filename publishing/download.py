"""The site's one download: the notebooks, the package as a wheel, and run.py to install them."""

import json
import tempfile
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

NAME = "upright-notebooks.zip"

SITE_ONLY = "# The site."
"""Where requirements.txt stops being of use to a reader."""

INSTRUCTIONS = """Upright: the book's notebooks

You need Python 3.11 to 3.15. In a terminal, go to this folder and type:

    python run.py lab

It installs what it needs in the folder .venv, and opens JupyterLab.
If there is no command python, try python3, or on Windows py.
"""

ALONE = (
    "> **To run this notebook** you need the book's package. On the book's site, download "
    "**All notebooks**, unzip it, and type `python run.py lab` in its folder. Or, in a Jupyter of "
    "your own, put the file `upright-….whl` from that folder beside this one, and the first code "
    "cell will install it. The package is not on PyPI, so do not install it by name."
)


def introduce(notebook: Path) -> None:
    """Begin a chapter that is downloaded by itself with what to install."""
    content = json.loads(notebook.read_bytes())
    note = {"cell_type": "markdown", "id": "to-run-this", "metadata": {}, "source": [ALONE]}
    if note not in content["cells"]:
        content["cells"].insert(0, note)
        notebook.write_text(json.dumps(content, indent=1), encoding="utf-8")


def write_download(root: Path, site: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(site / NAME, "w", 8) as archive:
        wheel = Path(next(WheelBuilder(str(root)).build(directory=folder, versions=["standard"])))
        pinned = (root / "requirements.txt").read_text(encoding="utf-8").partition(SITE_ONLY)[0]
        archive.write(wheel, wheel.name)
        archive.writestr("requirements.txt", f"./{wheel.name}\n" + pinned.partition("-e .\n")[2])
        archive.writestr("README.txt", INSTRUCTIONS)
        for path in [root / "LICENSE", root / "run.py", *sorted((root / "book").rglob("*"))]:
            hidden = any(part.startswith((".", "__")) for part in path.relative_to(root).parts)
            if path.is_file() and not hidden and path.suffix not in (".toml", ".md"):
                archive.write(path, path.relative_to(root))
