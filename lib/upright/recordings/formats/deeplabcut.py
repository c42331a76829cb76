"""DeepLabCut CSV: rows for the scorer, individuals, body parts and coordinates. It has no rate."""

from upright.recordings.layout import Layout, marker_columns
from upright.recordings.spreadsheet import Spreadsheet, cell, lower
from upright.recordings.units import SQUARES


def layout(sheet: Spreadsheet) -> Layout | None:
    lines = {row[0].casefold(): i for i, row in enumerate(sheet.head) if len(row) > 2}
    if not {"bodyparts", "coords"} <= lines.keys():
        return None
    parts, header = sheet.head[lines["bodyparts"]], sheet.head[lines["coords"]]
    owners = sheet.row(lines.get("individuals", -1))
    names = [":".join(filter(None, [cell(owners, i), part])) for i, part in enumerate(parts)]
    axes = lower(header)
    markers = marker_columns(names, axes)
    sure = {cell(names, i): i for i, axis in enumerate(axes) if axis == "likelihood"}
    if sure and sorted(sure) != sorted(name for name, _ in markers):
        raise ValueError(f"line {lines['coords'] + 1}: each body part needs one likelihood")
    return Layout(
        format="DeepLabCut CSV",
        markers=markers,
        header=["the frame", *(f"{cell(names, i)} {axes[i]}" for i in range(1, len(axes)))],
        begin=lines["coords"] + 1,
        frame=0,
        unit=SQUARES if "z" in axes else "px",
        likelihoods=[sure[name] for name, _ in markers] if sure else [],
    )
