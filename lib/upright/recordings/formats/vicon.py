"""Vicon Nexus CSV: sections, each with a title, a rate, names, headings and units."""

import re

from upright.recordings.layout import Layout, column_units, marker_columns, parse_positive
from upright.recordings.spreadsheet import Spreadsheet, cell, lower

_WORD = re.compile(r'[" ]*[^\W\d]')


def layout(sheet: Spreadsheet) -> Layout | None:
    first = next((i for i, row in enumerate(sheet.head) if _is_headings(row)), None)
    if first is None:
        return None
    sections = _sections(sheet)
    titles = [title for _, title in sections]
    if sections and "trajectories" not in titles:
        raise ValueError(f"this Nexus file has no markers, only {titles}. Export Trajectories")
    if titles.count("trajectories") > 1:
        raise ValueError("the file has several sections of Trajectories. Keep one")
    rate, end = None, None
    if sections:
        top = sections[titles.index("trajectories")][0]
        end = next((line for line, _ in sections if line > top), None)
        stated, above, first = sheet.nonempty_lines(top + 1, 3)
        rate = parse_positive(sheet.row(stated)[0])
        first = above if _is_headings(sheet.row(above)) else first
        if not _is_headings(sheet.row(first)):
            raise ValueError(f"line {first + 1}: expected Frame, Sub Frame, X, Y, Z, …")
    else:
        above = next((i for i in reversed(range(first)) if sheet.head[i]), -1)

    if not {"x", "tx"} & {*lower(sheet.row(first))}:  # the names may be in the row of Frame
        above, first = first, sheet.nonempty_lines(first + 1, 1)[0]
    names, header = sheet.row(above), sheet.row(first)
    units, begin = column_units(sheet, first)
    axes = [text.removeprefix("t") for text in lower(header)]  # TX is a translation, RX a rotation
    return Layout(
        format="Vicon Nexus CSV",
        markers=marker_columns(names, axes),
        header=header,
        begin=begin,
        end=end,
        frame=0,
        first_frame=1,
        units=units,
        rate=rate,
        ragged=True,
    )


def _is_headings(row: list[str]) -> bool:
    return [text.replace(" ", "") for text in lower(row[:2])] == ["frame", "subframe"]


def _sections(sheet: Spreadsheet) -> list[tuple[int, str]]:
    """A section opens with a title alone on its line, and then a rate alone on the next."""
    found = []
    for line, text in enumerate(sheet.lines):
        if _WORD.match(text) and len(title := sheet.row(line)) == 1:
            below = next(filter(None, map(sheet.row, range(line + 1, line + 4))), [])
            if len(below) == 1 and parse_positive(cell(below, 0)):
                found.append((line, title[0].casefold()))
    return found
