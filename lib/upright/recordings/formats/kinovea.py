"""Kinovea's TXT, JSON and workbooks: a table for each tracked object, one below another.

An object has one point, "0", or several. Kinovea's CSV is a plain table.
Times are in the unit of the program's preferences, which CSV and TXT do not name.
"""

import json
import re
from dataclasses import replace

from upright.recordings.layout import Layout, column_units
from upright.recordings.spreadsheet import HEADER_LINES, Spreadsheet, lower, tab_separated

_TITLE = "kinovea trajectory data export"
_HEADINGS = re.compile(r"\W*time \(.*?\)\W+x \(.*?\)\W+y \(", re.IGNORECASE)
_TIMECODE = re.compile(r"^(-?)(?:(?:(\d+):)?(\d+):)?(\d+)[:.,](\d\d\d?)(?= )")
_CLOCK = re.compile(r"-?\d+:\d\d[:.,]\d")
"""A time in minutes and seconds has three fields. Old versions write a decimal 1.05 as 1:05."""

_TIMED_TITLE = f"#{_TITLE}, in seconds"


def layout(sheet: Spreadsheet) -> Layout | None:
    if _is_txt(sheet.lines):
        tables = _txt(sheet) if sheet.delimiter == " " else []
    else:
        tables = _workbook(sheet) if any(map(_HEADINGS.match, sheet.lines[:HEADER_LINES])) else []
    return replace(tables[0], below=tuple(tables[1:])) if tables else None


def as_rows(lines: list[str]) -> list[str]:
    """Rewrite Kinovea's JSON as a table, and an old TXT's timecodes as numbers. Others pass."""
    if _is_txt(lines) and any(line.count(":") for line in lines[:HEADER_LINES] if line[:1] != "#"):
        if any(map(_CLOCK.match, lines)):
            lines = [_TIMED_TITLE if _is_txt([line]) else line for line in lines]
        return [_TIMECODE.sub(_timecode_in_seconds, line) for line in lines]
    if not (lines[0].startswith("{") and '"timeseries"' in (text := "\n".join(lines))):
        return lines
    rows: list[list[object]] = []
    try:
        for series in json.loads(text)["data"]["timeseries"]:
            points, unit = series["data"], series["dataUnit"]
            header = [f"Time ({series['timeUnit']})", *[f"X ({unit})", f"Y ({unit})"] * len(points)]
            rows += [[series["name"]], ["", *points], [*header]]
            for time, *pairs in zip(series["time"], *points.values(), strict=True):
                rows.append([time, *(value for x, y in pairs for value in (x, y))])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("this JSON of Kinovea's is damaged or cut short") from None
    return tab_separated(rows)


def _is_txt(lines: list[str]) -> bool:
    return any(_TITLE in line.casefold() for line in lines[:HEADER_LINES])


def _timecode_in_seconds(found: re.Match[str]) -> str:
    """A timecode in seconds, with an exponent, since the file may use either decimal mark."""
    sign, hours, minutes, seconds, part = found.groups("0")
    return f"{sign}{3600 * int(hours) + 60 * int(minutes) + int(seconds)}{part}e-{len(part)}"


def _txt(sheet: Spreadsheet) -> list[Layout]:
    """An object begins below `# its name`, or in old versions after two empty lines."""
    kinds = "".join(line.strip()[:1] or " " for line in sheet.lines)
    units = {0: "s"} if _TIMED_TITLE in sheet.lines[:HEADER_LINES] else {}
    tables = []
    for run in re.finditer(r"[-\d](?: ?[^ #])+", kinds):
        name = next(filter(None, map(sheet.row, range(run.start() - 1, run.start() - 3, -1))), [])
        named = "#" in kinds[run.start() - 2 : run.start()] and lower(name) != ["t", "x", "y"]
        count = len(sheet.row(run.start())) // 2
        points = [str(k + (count > 1)) for k in range(count)]
        table = _table(" ".join(name) * named, points, ["t", *"xy" * count], *run.span())
        tables.append(replace(table, units=units, usually_seconds=False))
    return tables


def _workbook(sheet: Spreadsheet) -> list[Layout]:
    """Above each row of headings are the object's name, and then those of its points."""
    tops = [i for i, line in enumerate(sheet.lines) if _HEADINGS.match(line)]
    tables = []
    for top, end in zip(tops, [*(top - 2 for top in tops[1:]), None], strict=True):
        name, points, header = map(sheet.row, range(top - 2, top + 1))
        points = list(filter(None, points))
        if len(name) != 1 or not 0 < 2 * len(points) < len(header):
            return []
        units, begin = column_units(sheet, top)
        if sheet.row(begin + 1):  # an object that is in one frame only has no trajectory
            tables.append(replace(_table(name[0], points, header, begin, end), units=units))
    return tables if len(tops) > 1 or points == ["0"] else []


def _table(name: str, points: list[str], header: list[str], begin: int, end: int | None) -> Layout:
    names = [f"{name}/{point}".removesuffix("/0") for point in points]
    markers = [(each, [2 * k + 1, 2 * k + 2]) for k, each in enumerate(names)]
    return Layout(format="Kinovea", markers=markers, header=header, begin=begin, end=end, times=[0])
