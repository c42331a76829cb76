"""OptiTrack Motive CSV: a line of settings, then rows for each column's type, name and quantity."""

from upright.recordings import units
from upright.recordings.layout import Layout, clock_columns, marker_columns, parse_positive
from upright.recordings.spreadsheet import Spreadsheet, cell, lower


def layout(sheet: Spreadsheet) -> Layout | None:
    head = sheet.head
    top = next((i for i, row in enumerate(head) if "format version" in lower(row[::2])), None)
    if top is None:
        if any(lower(row[:2]) == ["info", "framecount"] for row in head):
            raise ValueError("this is Motive's legacy layout, 1.1. Export it as C3D or TRC")
        return None
    settings = dict(zip(lower(head[top][::2]), head[top][1::2], strict=False))
    last = next((i for i in range(top, len(head)) if lower(head[i][:1]) == ["frame"]), None)
    if last is None:
        raise ValueError(f"line {top + 1} is Motive's, but no row begins Frame,Time below it")

    above = [row for row in head[top + 1 : last] if row]
    # Version 1.21 has no labels on these rows, and 1.25 has one more row.
    typed = (i for i, row in enumerate(above) if {"marker", "rigid body marker"} & {*lower(row)})
    kinds, names = [*above[next(typed, len(above)) :], [], []][:2]
    names = next((row for row in above if lower(row[1:2]) == ["name"]), names)
    quantities = next((row for row in reversed(above) if "position" in lower(row)), [])
    width = max(map(len, [*above, head[last]]))
    header = [cell(head[last], i) for i in range(width)]

    def markers(kind: str) -> list[tuple[str, list[int]]]:
        of_kind = [
            lower([cell(kinds, i), cell(quantities, i)]) == [kind, "position"] for i in range(width)
        ]
        axes = [axis if kept else "" for axis, kept in zip(lower(header), of_kind, strict=True)]
        return marker_columns(names, axes)

    measured, solved = markers("marker"), markers("rigid body marker")
    message = "The file has no measured markers, so these are the ones solved from a rigid body."
    frame, times = clock_columns(header)
    return Layout(
        format="Motive CSV",
        markers=measured or solved,
        header=header,
        begin=last + 1,
        frame=frame,
        times=times,
        unit=units.unit(settings.get("length units", "")) or None,
        rate=parse_positive(settings.get("export frame rate", "")),
        declared_frames=parse_positive(settings.get("total exported frames", "")),
        warnings=() if measured else (message,),
    )
