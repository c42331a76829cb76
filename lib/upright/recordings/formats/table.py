"""A plain table: a time or frame column, and headings that name a marker and an axis."""

import re

from upright.recordings.layout import Layout, clock_columns, column_units, missing_axis_error
from upright.recordings.spreadsheet import Spreadsheet
from upright.recordings.units import METRES, name_and_unit

# lower_x or Kinovea's lower/0/X, then x_lower or x1, then lowerX. The first that fits is taken.
_STYLES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<name>.+?)(?:[ _.:-]|(?:/0)?/)(?P<axis>[xyz])",
        r"(?P<axis>[xyz])(?:[ _.:-]+\{?|(?=\d))(?P<name>[^{}]+)\}?",
        r"(?P<name>.+)(?P<axis>[xyz])",
    )
]

_KINOVEA = re.compile(r".+/.+/[xy]( \(.*\))?", re.IGNORECASE)

Columns = list[tuple[str, int]]
"""The axis and the place of each of a marker's columns."""


def layout(sheet: Spreadsheet) -> Layout | None:
    for line, header in enumerate(sheet.head):
        frame, times = clock_columns(header)
        if (frame is not None or times) and (groups := _groups(header)):
            units, begin = column_units(sheet, line)
            markers, left_out = _markers(groups, units)
            message = f"Left out, for want of an axis or of a unit of length: {left_out}."
            is_kinovea = any(map(_KINOVEA.fullmatch, header))
            return Layout(
                format="Kinovea" if is_kinovea else "table",
                usually_seconds=not is_kinovea,
                markers=markers,
                header=header,
                begin=begin,
                frame=frame,
                times=times,
                units=units,
                warnings=(message,) if left_out else (),
            )
    return None


def refuse_without_clock(sheet: Spreadsheet) -> None:
    for line, header in enumerate(sheet.head, 1):
        if _groups(header):
            raise ValueError(f"line {line}: the header has no column called time or frame")


def _groups(header: list[str]) -> dict[str, Columns]:
    names = [name_and_unit(heading)[0] for heading in header]
    if {"x", "y"} <= {name.casefold() for name in names}:
        return {}  # Tracker's, whose vx and vy are not a marker
    for style in _STYLES:
        groups: dict[str, Columns] = {}
        spellings: dict[str, str] = {}
        for column, name in enumerate(names):
            if match := style.fullmatch(name):
                marker, axis = match["name"].strip(" _.:-"), match["axis"].lower()
                # Lower_x and lower_y are one marker, but A_x and a_x are two.
                first = spellings.setdefault(marker.casefold(), marker)
                taken = axis in dict(groups.get(first, [])) or marker in groups
                groups.setdefault(marker if taken else first, []).append((axis, column))
        if any({"x", "y"} <= dict(columns).keys() for columns in groups.values()):
            return {name: columns for name, columns in groups.items() if len(columns) > 1}
    return {}


def _markers(
    groups: dict[str, Columns], units: dict[int, str]
) -> tuple[list[tuple[str, list[int]]], list[str]]:
    """The groups that are positions, and the names of the rest, such as a force in newtons."""
    lengths = {
        name: columns
        for name, columns in groups.items()
        if all(units.get(i, "m") in (*METRES, "px") for _, i in columns)
    } or groups
    wanted = "xyz" if any("z" in dict(columns) for columns in lengths.values()) else "xy"
    markers = []
    for name, columns in lengths.items():
        if len(dict(columns)) < len(columns):
            raise missing_axis_error(name, [axis for axis, _ in columns], wanted)
        if len(columns) == len(wanted):
            markers.append((name, [i for _, i in sorted(columns)]))
    return markers, [name for name in groups if name not in dict(markers)]
