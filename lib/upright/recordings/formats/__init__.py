"""One module for each format.

The module of a text format has `layout(sheet)`. It returns None if the header is of another format,
and raises a ValueError if the header is of this format but cannot be used.
"""

from upright.recordings.formats import (
    deeplabcut,
    kinovea,
    motive,
    qualisys,
    table,
    tracker,
    trc,
    vicon,
)
from upright.recordings.layout import Layout
from upright.recordings.spreadsheet import DELIMITERS, Spreadsheet

# The last two know a file by its columns alone, and would claim some of the others' files.
_FORMATS = motive, trc, qualisys, vicon, deeplabcut, kinovea, table, tracker


def find_layout(lines: list[str], worksheet: bool = False) -> tuple[Spreadsheet, Layout] | None:
    """Try each format with each delimiter, until one recognises the header."""
    sheets = [
        Spreadsheet(lines, delimiter, worksheet)
        for delimiter in ("\t" if worksheet else DELIMITERS)
    ]
    for module in _FORMATS:
        for sheet in sheets:
            if layout := module.layout(sheet):
                return sheet, layout
    for sheet in sheets:
        table.refuse_without_clock(sheet)
    return None
