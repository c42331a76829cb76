"""Tracker, and any table like its own: bare headings t, x and y, with names in the row above."""

from upright.recordings.layout import Layout, clock_columns, column_units, marker_columns
from upright.recordings.spreadsheet import Spreadsheet, lower
from upright.recordings.units import name_and_unit


def layout(sheet: Spreadsheet) -> Layout | None:
    for line, header in enumerate(sheet.head):
        axes = lower([name_and_unit(heading)[0] for heading in header])
        if "x" not in axes or "y" not in axes:
            continue
        frame, times = clock_columns(header)
        if frame is None and not times:
            continue
        names = next(filter(None, reversed(sheet.head[:line])), [])
        if sheet.delimiter == " ":  # a name's place is lost, and its words come apart
            names = [" ".join(names)] if axes.count("x") == 1 else []
        units, begin = column_units(sheet, line)
        is_tracker = "t" in axes and "z" not in axes
        return Layout(
            format="Tracker" if is_tracker else "table",
            markers=marker_columns(names, axes),
            header=header,
            begin=begin,
            frame=frame,
            times=times,
            units=units,
            ragged=is_tracker,
        )
    return None
