"""What was handed in: a folder, or a course site's zip. Nothing is unpacked onto the disk."""

import io
import json
import re
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from homework.sheet import require_identifier
from homework.sites import Upload, upload_of

MAX_FILES = 5000
MAX_UNPACKED = 1_000_000_000
MAX_BYTES = 20_000_000
"""For one notebook, or for all that is in a student's own zip."""

IGNORED_FILES = re.compile(r"(^|/)(\.ipynb_checkpoints/|__MACOSX/|\._|\.DS_Store)")


class Cell(NamedTuple):
    id: str
    runs: bool
    source: str


@dataclass(eq=False)
class Submission:
    """One file that was handed in."""

    path: str
    upload: Upload | None = None
    """What its name says, if that is a course site's."""
    order: tuple[Any, ...] = ()
    """A sort key, which is greater for a later attempt."""
    student: str = ""
    """Whose sheet it says that it is."""
    cells: list[Cell] = field(default_factory=list)
    metadata: str = ""
    fault: str = ""
    """Why it cannot be graded."""

    @property
    def sender(self) -> str:
        """What the site calls whoever handed it in."""
        return self.upload.sender if self.upload else ""

    @property
    def late(self) -> bool:
        return bool(self.upload and self.upload.late)

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in PurePosixPath(self.path).name.lower()


class File(NamedTuple):
    path: str
    size: int
    saved: tuple[int, ...]
    open: Callable[[], IO[Any]]


def read_submissions(source: Path) -> list[Submission]:
    if source.is_file() and source.suffix != ".ipynb":
        try:
            with zipfile.ZipFile(source) as archive:
                return _read_all(source, _members(archive, ""))
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a folder, a notebook or a whole zip") from None
    if not source.exists():
        raise ValueError(f"there is no {source}")
    top, paths = (source, source.rglob("*")) if source.is_dir() else (source.parent, [source])
    files = [
        File(
            path.relative_to(top).as_posix(),
            path.stat().st_size,
            time.localtime(path.stat().st_mtime)[:6],
            partial(path.open, "rb"),
        )
        for path in paths
        if path.is_file()
    ]
    return _read_all(source, files)


def _members(archive: zipfile.ZipFile, within: str) -> list[File]:
    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        # Python unpacks the other methods without regard to the size that is asked for.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is not compressed in the usual way")
        return archive.open(member)

    return [
        File(within + m.filename.replace("\\", "/"), m.file_size, m.date_time, partial(opened, m))
        for m in archive.infolist()
        if not m.is_dir()
    ]


def _require_within(name: object, files: list[File], most: int) -> None:
    if len(files) > MAX_FILES:
        raise ValueError(f"{name} has {len(files):,} files, and the limit is {MAX_FILES:,}")
    if (size := sum(file.size for file in files)) > most:
        raise ValueError(
            f"{name} holds {size / 1e6:,.0f} MB, and the limit is {most / 1e6:,.0f} MB"
        )


def _read_all(source: Path, files: list[File]) -> list[Submission]:
    _require_within(source, files, MAX_UNPACKED)
    submissions = [
        submission
        for file in sorted(files, key=lambda f: f.path)
        for submission in _read(file, True)
    ]
    if not any(submission.is_notebook for submission in submissions):
        raise ValueError(f"there are no notebooks in {source}")
    return submissions


def _read(file: File, outermost: bool) -> Iterator[Submission]:
    """The file, or what is in it if a student has zipped their work."""
    if IGNORED_FILES.search(file.path):
        return
    upload = upload_of(file.path)
    attempt = upload.attempt if upload else 0
    submission = Submission(file.path, upload, order=(attempt, file.saved, len(file.path)))
    zipped = outermost and file.path.lower().endswith(".zip")
    try:
        if zipped or submission.is_notebook:
            _require_within("it", [file], MAX_BYTES)
            with file.open() as stream:
                data = stream.read(MAX_BYTES)
        if zipped:
            inside = _members(zipfile.ZipFile(io.BytesIO(data)), f"{file.path}/")
            _require_within("it", inside, MAX_BYTES)
            yield from (each for member in inside for each in _read(member, False))
        elif submission.is_notebook:
            _parse(submission, data)
    except Exception as error:  # one student's damaged file must not stop the class
        submission.fault = str(error)
    yield submission


def _parse(submission: Submission, data: bytes) -> None:
    """Not by nbformat, which refuses or alters a notebook for harmless faults like repeated ids."""
    try:
        notebook = json.loads(data)
        cells = notebook["cells"]
        submission.cells = [
            Cell(str(cell.get("id")), cell["cell_type"] == "code", "".join(cell["source"]))
            for cell in cells
        ]
        submission.metadata = json.dumps([each.get("metadata") for each in [notebook, *cells]])
        stored = notebook.get("metadata", {}).get("homework", {}).get("student")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("the file is damaged, or is not a notebook") from None
    matches = (
        re.search(r"This sheet is for `([^`\n]+)`", cell.source) for cell in submission.cells
    )
    name = PurePosixPath(submission.path).stem
    student = next((found[1] for found in matches if found), str(stored or name))
    try:
        require_identifier(student)
    except ValueError:
        raise ValueError("the notebook does not say whose sheet it is") from None
    submission.student = student
