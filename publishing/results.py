"""The notebooks as the site's build executed them, kept so that nothing executes them again.

The draft of the first page, a build that carries on after a failure, and nbval all read them.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import upright

PACKAGE = Path(upright.__file__).parent


class Results:
    """Those of the book in `root`. Each holds until its notebook or one of `inputs` changes."""

    def __init__(self, root: Path) -> None:
        self.root = root
        files = [*PACKAGE.rglob("*"), *root.glob("book/**/*"), root / "requirements.txt"]
        self.inputs = sorted(path for path in files if _is_input(path))
        self._digests = b"".join(hashlib.sha256(path.read_bytes()).digest() for path in self.inputs)
        self._keys: dict[Path, str] = {}

    def get(self, notebook: Path) -> Any:
        """The executed notebook, as JSON, or None."""
        try:
            key, _, text = self._file(notebook).read_text(encoding="utf-8").partition("\n")
        except FileNotFoundError:
            key = text = ""
        return json.loads(text) if key == self._key(notebook) else None

    def keep(self, notebook: Path, executed: Any) -> None:
        outputs = (output for cell in executed["cells"] for output in cell.get("outputs", []))
        if any(output.get("name") == "stderr" for output in outputs):
            return  # it will fail the build, perhaps by a chance that the next should not inherit
        file = self._file(notebook)
        file.parent.mkdir(parents=True, exist_ok=True)
        part = file.with_suffix(".part")
        part.write_text(f"{self._key(notebook)}\n{json.dumps(executed)}", encoding="utf-8")
        part.replace(file)

    def _file(self, notebook: Path) -> Path:
        return (self.root / "_build/executed" / notebook.relative_to(self.root)).with_suffix(".txt")

    def _key(self, notebook: Path) -> str:
        """As it was when first asked for, so that an edit during a build is not taken as built."""
        if notebook not in self._keys:
            self._keys[notebook] = hashlib.sha256(self._digests + notebook.read_bytes()).hexdigest()
        return self._keys[notebook]


def is_live(output: Any) -> bool:
    """A live figure has all that it would have in Jupyter and, as HTML, its mount point."""
    return bool(
        output.get("data", {}).get("text/html", "").startswith('<div class="upright-mount">')
    )


def _is_input(path: Path) -> bool:
    """Code and data that a notebook may read. What only the browser runs changes no result."""
    aside = path.name.startswith(".") or path.parent.name in (".ipynb_checkpoints", "__pycache__")
    inert = path.suffix in (".ipynb", ".md", ".js", ".ts", ".css")
    return path.is_file() and not aside and not inert
