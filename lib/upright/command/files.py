"""Where results go. Each is written whole or not at all, and never over a user's file.

Beside each result is a hidden receipt, with the checksums of the result and of its recording. It is
a file apart so that the CSV stays a plain table.
"""

import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from upright.recovery.motion import Recovery

COLUMNS = "time,Fx,Fy,Fz,Fx_sd,Fy_sd,Fz_sd,cx,cy,cz,vx,vy,vz,nx,ny,nz,wx,wy,wz"
"""The force and its standard deviation; the fingertip and its velocity; the direction and its
rate."""

_RECEIPT = b"Checksums by which upright knows its own untouched result."


def destination(source: Path, given: str | None, several: bool, ending: str) -> Path:
    """`given` names a file, or a folder. With none, the result goes beside its source."""
    if given is None:
        return source.parent / (source.stem + ending)
    given = os.path.expanduser(given)  # noqa: PTH111, which keeps a last slash
    if os.path.isdir(given) or given.endswith(("/", os.sep)):  # noqa: PTH112, which never raises
        return Path(given, source.stem + ending)
    if several and Path(given).suffix.casefold() in (".csv", ".html"):
        raise ValueError(f"several files need a folder for their results, but {given} is a file")
    return Path(given, source.stem + ending) if several else Path(given)


def identity(path: Path) -> object:
    """A key that is equal for two paths to one file, whether they differ by links, `..` or case."""
    place = os.path.realpath(path)
    with suppress(OSError):
        if (status := Path(place).stat()).st_ino:
            return status.st_dev, status.st_ino
    return place.casefold()


def looks_like_a_result(path: Path) -> bool:
    """A guess from the content. It may leave a file out of the inputs, but never replace one."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                first = file.readline(200)
                file.seek(max(0, path.stat().st_size - 2000))
                is_report = b"<footer>Written by Upright" in file.read()
            return is_report or first.rstrip() == COLUMNS.encode() or first.startswith(_RECEIPT)
    return False


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def require_replaceable(results: dict[str, Path], origin: str) -> None:
    """Refuse to replace any file but an empty one, or an unedited result from the same `origin`."""
    for kind, path in results.items():
        place = Path(os.path.realpath(path))
        if not (os.path.isfile(place) and place.stat().st_size):  # noqa: PTH113
            continue
        with suppress(OSError):
            if _receipt_of(place).read_bytes() == _receipt(kind, origin, checksum(place)):
                continue
        raise ValueError(
            f"{path} exists, and is not known to be the untouched {kind} of this recording. "
            "Choose another name, or give --overwrite to replace it"
        )


def write_all(results: dict[str, Path], contents: dict[str, Iterable[str]], origin: str) -> None:
    """Write each result to a temporary file, and rename them only once all are complete."""
    drafts: dict[Path, Path] = {}

    def draft(place: Path, parts: Iterable[bytes]) -> None:
        drafts[place] = place.with_name(f".upright-{secrets.token_hex(6)}.part")
        with drafts[place].open("xb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())

    try:
        for kind, path in results.items():
            place = Path(os.path.realpath(path))
            if place.exists() and not place.is_file():
                raise ValueError(f"cannot write {path}: it is not an ordinary file")
            place.parent.mkdir(parents=True, exist_ok=True)
            draft(place, map(str.encode, contents[kind]))
            draft(_receipt_of(place), [_receipt(kind, origin, checksum(drafts[place]))])
        for path, complete in drafts.items():
            complete.replace(path)
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for left in drafts.values():
            with suppress(OSError):
                left.unlink()


def _receipt_of(place: Path) -> Path:
    return place.with_name(f".{place.name}.upright")


def _receipt(kind: str, origin: str, own: str) -> bytes:
    return _RECEIPT + f"\n{kind}: {own}\nfrom: {origin}\n".encode()


def csv_lines(found: Recovery, planar: bool) -> Iterator[str]:
    """A row for each frame. A cell is empty where nothing can be said."""
    state = found.state.copy()
    if planar:
        state[:, 2::3] = np.nan
    table = np.column_stack([found.time, found.force, found.force_sd, state])
    row = ",".join(["{:z.7f}"] * table.shape[1]) + "\n"
    yield COLUMNS + "\n"
    for values in table:
        yield row.format(*values.tolist()).replace("nan", "")
