"""TRC, from Motion Analysis, OpenSim and others: keys, values, names, and then X1 Y1 Z1.

A header may have any number of tabs between its cells, since OpenSim drops the empty ones.
"""

import re

from upright.recordings import units
from upright.recordings.layout import Layout, parse_positive
from upright.recordings.spreadsheet import Spreadsheet, lower


def layout(sheet: Spreadsheet) -> Layout | None:
    top = next((i for i, row in enumerate(sheet.head) if _words(row)[:1] == ["datarate"]), None)
    if top is None:
        return None
    if sheet.delimiter == " ":
        raise ValueError("a TRC file needs tabs between its cells, or a gap would move the rest")
    if _words(sheet.row(sheet.nonempty_lines(top + 1, 2)[1])) == ["frame#", "time"]:
        raise ValueError("this TRC file has no markers. Export it again with them")
    lines = sheet.nonempty_lines(top + 1, 3)
    values, labels, axes = map(sheet.row, lines)
    settings = _settings(sheet.head[top], values, lines[0])
    if not _words(labels)[0].startswith("frame"):
        raise ValueError(f"line {lines[1] + 1}: TRC's row of names must begin with Frame#")
    axes = _words(axes)
    if not re.fullmatch("(x[^,]*,y[^,]*,z[^,]*,)*", ",".join([*axes, ""])):
        raise ValueError(f"line {lines[2] + 1}: expected X1, Y1, Z1, …")

    # The header's NumMarkers is often wrong, and the names are not.
    names = _names(labels, len(axes) // 3, lines[1])
    markers = [(name, [3 * k + 2, 3 * k + 3, 3 * k + 4]) for k, name in enumerate(names)]
    header = ["Frame#", "Time", *(f"{name} {axis}" for name in names for axis in "XYZ")]
    return Layout(
        format="TRC",
        markers=markers,
        header=header + axes[3 * len(names) :],
        begin=lines[2] + 1,
        frame=0,
        times=[1],
        unit=units.unit(settings.get("units", "")) or None,
        rate=parse_positive(settings.get("datarate", "")),
        declared_frames=parse_positive(settings.get("numframes", "")),
        ragged=True,
        has_unnamed_points=True,
    )


def _words(row: list[str]) -> list[str]:
    return lower([text for text in row if text])


def _settings(keys: list[str], values: list[str], line: int) -> dict[str, str]:
    """Pair keys with values. An empty cell is a spare tab, unless there are too few values."""
    if len(_words(values)) >= len(_words(keys)):
        return dict(zip(_words(keys), _words(values), strict=False))
    if len(values) > len(keys):
        raise ValueError(f"line {line + 1}: TRC needs one value for each key in the line above")
    return dict(zip(lower(keys), lower(values), strict=False))


def _names(labels: list[str], count: int, line: int) -> list[str]:
    """The names of `count` markers. If some have none, the rest are matched by their columns."""
    names = [text for text in labels if text][2:]
    if len(names) == count:
        return names
    if names != [text for text in labels[2::3] if text]:
        raise ValueError(
            f"line {line + 1}: there are {len(names)} names for {count} markers, so each name must "
            "be followed by two empty cells"
        )
    return labels[2::3]
