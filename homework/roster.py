"""A class list: an identifier on each line, or a course site's export as it was saved."""

import csv
import io
import re
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from homework.sheet import key, require_identifier
from upright.text import decoded

MAX_BYTES = 10_000_000


@dataclass(frozen=True)
class Roster:
    header: list[str]
    column: int
    """The index of the column of identifiers."""
    rows: dict[str, list[str]]
    """Each student's row, by identifier."""
    delimiter: str = ","

    def column_indices(self, *titles: str) -> list[int]:
        """The indices of the columns that have these titles, ignoring case."""
        return [i for i, own in enumerate(self.header) if any(_same(own, t) for t in titles)]

    def cell(self, student: str, title: str) -> str:
        return next((self.rows[student][i] for i in self.column_indices(title)), "")


def read_roster(path: Path, column: str | None = None, encoding: str | None = None) -> Roster:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB, which is too large for a roster")
    try:
        text = decoded(path.read_bytes(), encoding)
        return _parse(unicodedata.normalize("NFC", text), column)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}".replace("`encoding`", "--encoding")) from None


def _parse(text: str, column: str | None) -> Roster:
    if "\0" in text:
        raise ValueError("it is not plain text. Save it as CSV, or give its --encoding")
    delimiter, lines = _table(text, column)
    header = lines.pop(0)[1] if column else ["student"]
    column_indices = [i for i, title in enumerate(header) if not column or _same(title, column)]
    if len(column_indices) > 1:
        raise ValueError(f"{len(column_indices)} columns are called {column!r}")
    rows: dict[str, list[str]] = {}
    seen: dict[str, int] = {}
    for line, row in lines:
        if any(row[len(header) :]):
            raise ValueError(f"line {line} has more cells than the header")
        row = (row + [""] * len(header))[: len(header)]
        student = row[column_indices[0]]
        # Under its header Canvas has rows that describe the assignments.
        if (column and row == header) or row[0] == "Points Possible":
            continue
        if not student:
            if row[0]:
                print(f"Line {line} ({row[0]!r}) has no {column}: left out.", file=sys.stderr)
            continue
        try:
            require_identifier(student)
        except ValueError as error:
            hint = "" if student.isascii() else ". If those are not its letters, give --encoding"
            raise ValueError(f"line {line}: {error}{hint}") from None
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student):
            raise ValueError(f"line {line}: a spreadsheet has rounded an identifier to {student}")
        if seen.setdefault(key(student), line) != line:
            raise ValueError(f"{student} is on line {seen[key(student)]}, and again on line {line}")
        rows[student] = row
    if not rows:
        raise ValueError("it has no identifiers")
    return Roster(header, column_indices[0], rows, delimiter)


def _table(text: str, column: str | None) -> tuple[str, list[tuple[int, list[str]]]]:
    """The delimiter that gives this column, and the numbered rows from its header on."""
    firsts = []
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=True)
        lines = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        lines = [(line, row) for line, row in lines if any(row)]
        for i, (_, row) in enumerate(lines[:20]):
            if column and any(_same(title, column) for title in row):
                return delimiter, lines[i:]
        firsts += [list(filter(None, row)) for _, row in lines[:2]]
    titles = max(firsts, key=len, default=[])
    if not titles:
        raise ValueError("it is empty")
    if not column and len(titles) < 2:
        return ",", lines
    asked = f"it has no column {column!r}" if column else "say which column has the identifiers"
    raise ValueError(f"{asked}. --column can be {', '.join(map(repr, titles[:12]))}")


def _same(title: str, column: str) -> bool:
    return key(title) == key(column.strip())
