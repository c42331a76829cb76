"""Build the site from the book in the current folder, with warnings as errors."""

import shutil
import subprocess
import sys
from pathlib import Path

JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


def build(root: Path) -> int:
    """Build root/_build/html, and return the exit status."""
    # Sphinx warns of a page only when it reads it, so a failed build must not be built upon.
    unfinished = root / "_build" / "unfinished"
    if unfinished.exists():
        shutil.rmtree(root / "_build" / ".doctrees", ignore_errors=True)
    unfinished.parent.mkdir(exist_ok=True)
    unfinished.touch()
    status = subprocess.call(
        [sys.executable, "-c", JUPYTER_BOOK, "build", str(root), "-W", "-n", "--keep-going"]
    )
    if not status:
        unfinished.unlink()
    return status


if __name__ == "__main__":
    try:
        sys.exit(build(Path.cwd()))
    except KeyboardInterrupt:
        sys.exit(130)  # run.py says what to do next
