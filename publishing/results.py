"""The notebooks as the site's build executed them, kept so that the next build need not.

A result holds until something that its notebook read has changed: the notebook itself, the
requirements, a file of data, or one of the package's modules that its kernel had imported.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import upright
from publishing.execute import MODULES

PACKAGE = Path(upright.__file__).parent


class Results:
    """Those of the book in `root`. `inputs` are all the files that any notebook may read.

    Each is hashed before any notebook runs, so that an edit during a build is not taken as built.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        files = [*PACKAGE.rglob("*"), *root.glob("book/**/*"), root / "requirements.txt"]
        self.inputs = sorted(path for path in files if _is_input(path))
        self._digests = {path: _digest(path) for path in self.inputs}

    def get(self, notebook: Path) -> Any:
        """The executed notebook, as JSON, or None."""
        if notebook not in self._digests:
            self._digests[notebook] = _digest(notebook)
        try:
            kept = json.loads(self._file(notebook).read_text(encoding="utf-8"))
        except FileNotFoundError:
            return None
        return kept["notebook"] if kept["key"] == self._key(notebook, kept["notebook"]) else None

    def keep(self, notebook: Path, executed: Any) -> None:
        """Keep the result of a notebook for which `get` had none."""
        outputs = (output for cell in executed["cells"] for output in cell.get("outputs", []))
        if any(output.get("name") == "stderr" for output in outputs):
            return  # it will fail the build, perhaps by a chance that the next should not inherit
        file = self._file(notebook)
        file.parent.mkdir(parents=True, exist_ok=True)
        part = file.with_suffix(".part")
        kept = {"key": self._key(notebook, executed), "notebook": executed}
        part.write_text(json.dumps(kept), encoding="utf-8")
        part.replace(file)

    def _file(self, notebook: Path) -> Path:
        folder = self.root / "_build/executed"
        return (folder / notebook.relative_to(self.root)).with_suffix(".json")

    def _key(self, notebook: Path, executed: Any) -> str:
        """A module that was not imported counts by its name, since `up.check` lists a folder."""
        imported, digests = executed["metadata"][MODULES], []
        for path in notebook, *self.inputs:
            module = _module(path)
            digests.append(self._digests[path] if module is None or module in imported else module)
        return hashlib.sha256(" ".join(digests).encode()).hexdigest()


def is_live(output: Any) -> bool:
    """A live figure has all that it would have in Jupyter and, as HTML, its mount point."""
    return bool(
        output.get("data", {}).get("text/html", "").startswith('<div class="upright-mount">')
    )


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _module(path: Path) -> str | None:
    """The name by which a file is imported, if it is one of the package's modules."""
    if path.suffix != ".py" or not path.is_relative_to(PACKAGE):
        return None
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def _is_input(path: Path) -> bool:
    """Code and data that a notebook may read. What only the browser runs changes no result."""
    aside = path.name.startswith(".") or path.parent.name in (".ipynb_checkpoints", "__pycache__")
    inert = path.suffix in (".ipynb", ".md", ".js", ".ts", ".css")
    return path.is_file() and not aside and not inert
