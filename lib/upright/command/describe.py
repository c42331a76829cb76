"""`upright inspect`: what is in a file."""

import numpy as np

from upright.command.wording import printable
from upright.recordings.export import Export
from upright.recordings.units import METRES
from upright.recovery.prepare import true_runs


def describe(export: Export) -> str:
    rate, frames = export.rate, f"{export.frames}"
    if rate:
        frames += f", from {_time(export, 0):z.3f} to {_time(export, export.frames - 1):z.3f} s"
    pace = "" if export.times is None else " on average. It wanders, so the file's times are used"
    facts = {
        "format": export.format,
        "rate": f"{rate:g} Hz{pace}" if rate else "not stated: give --rate",
        "frames": frames,
        "units": _unit(export),
        "axes": "x and y, so forces in that plane only" if export.planar else "x, y and z",
        "markers": len(export.tracks),
    }
    lines = [f"{name:9}{fact}" for name, fact in facts.items()]
    names = [printable(name) for name in export.tracks]
    width = min(max(map(len, names)), 40)
    for name, rows in zip(names, export.tracks.values(), strict=True):
        lines.append(f"  {name:{width}}  {_gaps(export, true_runs(np.isnan(rows[:, 0])))}")
    return "\n".join([*lines, *(f"warning: {printable(message)}" for message in export.warnings)])


def _time(export: Export, row: int) -> float:
    return export.start + row / (export.rate or 1) if export.times is None else export.times[row]


def _unit(export: Export) -> str:
    if export.unit in METRES:
        return str(export.unit)
    if export.unit:
        given = "the stick will give the scale" if export.unit == "px" else "give --units"
        return f"{printable(export.unit)}: {given}"
    if export.usual_unit:
        return f"{export.usual_unit}, as is usual for the format"
    return "not stated: the stick will show them"


def _gaps(export: Export, gaps: list[tuple[int, int]]) -> str:
    missing = sum(end - begin for begin, end in gaps)
    if missing in (0, export.frames):
        return "never seen" if missing else "no gaps"
    begin, end = max(gaps, key=lambda gap: gap[1] - gap[0])
    where = f"at {_time(export, begin):z.2f} s" if export.rate else f"in row {begin + 1}"
    if len(gaps) == 1:
        return f"1 gap of {missing} frame{'s' * (missing > 1)}, {where}"
    return f"{len(gaps)} gaps of {missing} frames in all, the longest of {end - begin} {where}"
