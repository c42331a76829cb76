"""Writing several files so that all of them appear, or none. Nothing is ever replaced."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path


def require_new(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise ValueError(f"{path} exists, and may be somebody's work. Give another --output")


@contextlib.contextmanager
def all_or_nothing(folder: Path) -> Iterator[Path]:
    """A folder for drafts. What is in it moves to `folder`, unless there is an error."""
    with contextlib.ExitStack() as undo:
        for parent in [*reversed(folder.parents), folder]:
            if not parent.exists():
                parent.mkdir()
                undo.callback(parent.rmdir)
        drafts = tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder)
        undo.callback(drafts.cleanup)
        yield Path(drafts.name)

        finished = sorted(Path(drafts.name).iterdir())
        require_new(folder / draft.name for draft in finished)
        for draft in finished:
            moved = draft.rename(folder / draft.name)
            undo.callback(moved.rename, draft)
        undo.pop_all()
    drafts.cleanup()
