"""Qualisys TSV: a key and its values on each line, and then perhaps a row of headings."""

import re

from upright.recordings.layout import Layout, clock_columns, marker_columns, parse_positive
from upright.recordings.spreadsheet import Spreadsheet, cell, lower

_KEY = re.compile(r"[a-z]+(_[a-z]+)+|frequency|description|event")


def layout(sheet: Spreadsheet) -> Layout | None:
    if not any(lower(row[:1]) == ["no_of_frames"] and len(row) > 1 for row in sheet.head):
        return None
    line = next(i for i, row in enumerate(sheet.head) if lower(row[:1]) == ["no_of_frames"])
    settings: dict[str, list[str]] = {}
    while not (row := sheet.row(line)) or _KEY.fullmatch(row[0].casefold()):
        if line >= len(sheet.lines):
            raise ValueError(f"line {line}: the file is cut short in its header")
        settings[cell(row, 0).casefold()], line = row[1:], line + 1
    kind = cell(settings.get("data_included", ["3D"]), 0)
    if kind.casefold() != "3d":
        raise ValueError(f"this Qualisys file holds {kind!r} data and no markers. Export it as 3D")

    if any(text.casefold().endswith(" x") for text in row):
        header, line = row, line + 1
        parts = [text.rpartition(" ") for text in row]
        markers = marker_columns(
            [name for name, _, _ in parts], lower([axis for _, _, axis in parts])
        )
    else:
        names = settings.get("marker_names", [])
        header = [f"{name} {axis}" for name in names for axis in "XYZ"]
        count = max(len(sheet.row(i)) for i in range(line, line + 100))
        if names and count - len(header) not in (0, 2):
            raise ValueError(
                f"line {line + 1}: {count} cells do not fit {len(names)} markers. Export the file "
                "with its column header"
            )
        header = ["Frame", "Time"][: count - len(header)] + header
        first = len(header) - 3 * len(names)
        markers = [(n, [first + 3 * k + i for i in range(3)]) for k, n in enumerate(names)]
    frame, times = clock_columns(header)
    return Layout(
        format="Qualisys TSV",
        markers=markers,
        header=header,
        begin=line,
        frame=frame,
        times=times,
        first_frame=1,
        usual_unit="mm",
        rate=parse_positive(cell(settings.get("frequency", []), 0)),
        declared_frames=parse_positive(cell(settings["no_of_frames"], 0)),
        origin_is_real=False,
    )
