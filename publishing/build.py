"""Build the book in a given folder, or else the current one, with warnings as errors."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).parents[1]
"""The folder from which `publishing` can be imported, since it is not installed."""


def build(root: Path) -> int:
    """Build root/_build/html in a process of its own, and return the exit status."""
    return subprocess.call([sys.executable, "-m", "publishing.build", root], cwd=PROJECT)


def sphinx(root: Path, site: Path, **options: Any) -> int:
    """What `jupyter-book build -n` does, less its advice to open the pages as files."""
    # Here, so that whoever only starts a build, as the tests do, need not load Sphinx or have it.
    from jupyter_book.sphinx import build_sphinx  # type: ignore[import-untyped]

    settings = {
        "external_toc_path": (root / "_toc.yml").as_posix(),
        "latex_individualpages": False,
        "nitpicky": True,
    }
    outcome = build_sphinx(
        root,
        site,
        noconfig=True,
        path_config=root / "_config.yml",
        confoverrides=settings,
        **options,
    )
    if isinstance(outcome, KeyboardInterrupt):
        raise outcome
    return 1 if outcome else 0  # an exception has been printed already


def main(root: Path) -> int:
    # Sphinx warns of a page only when it reads it, so a failed build must not be built upon.
    unfinished = root / "_build" / "unfinished"
    if unfinished.exists():
        shutil.rmtree(root / "_build" / ".doctrees", ignore_errors=True)
    unfinished.parent.mkdir(exist_ok=True)
    unfinished.touch()
    status = sphinx(root, root / "_build/html", warningiserror=True, keep_going=True)
    if not status:
        unfinished.unlink()
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path.cwd()))
    except KeyboardInterrupt:
        sys.exit(130)  # run.py says what to do next
