"""From a header's `Layout` and the rows below it to an `Export`, for every text format."""

import numpy as np

from upright.recordings.cells import read_columns
from upright.recordings.export import Export, check_size, mark_gaps, unique_names
from upright.recordings.layout import Layout
from upright.recordings.spreadsheet import Spreadsheet
from upright.recordings.timing import find_timing, increasing_column
from upright.recordings.units import METRES


def read_rows(sheet: Spreadsheet, layout: Layout, rate: float | None, likelihood: float) -> Export:
    if not layout.markers:
        raise ValueError(f"this {layout.format} file has no markers. Export it again with them")
    positions = [i for _, columns in layout.markers for i in columns]
    unit, scales = _common_unit(layout, positions)
    tables = [(each, *read_columns(sheet, each)) for each in (layout, *layout.below)]
    if layout.below:
        times = [
            increasing_column(each, each.times[0], columns, lines)
            for each, columns, lines in tables
        ]
        time, first = np.unique(np.concatenate(times), return_index=True)
        all_lines = np.concatenate([lines for _, _, lines in tables])[first].tolist()
        when = find_timing(layout, {layout.times[0]: time}, all_lines, rate)
        places = [when.frames[np.searchsorted(time, own)] for own in times]
    else:
        when = find_timing(*tables[0], rate)
        places = [when.frames]
    names = unique_names(name for each, _, _ in tables for name, _ in each.markers)
    frames = when.frames
    check_size(frames[-1] + 1, len(names))

    tracks, doubted = [], 0
    for (each, columns, _), place in zip(tables, places, strict=True):
        for k, (_, own) in enumerate(each.markers):
            rows = mark_gaps(np.column_stack([columns[i] for i in own]), layout.origin_is_real)
            if layout.likelihoods:
                unsure = columns[layout.likelihoods[k]] < likelihood
                rows[unsure] = np.nan
                doubted += unsure.sum()
            track = np.full((int(frames[-1]) + 1, len(own)), np.nan)
            track[place.astype(int)] = rows * [scales.get(i, 1.0) for i in own]
            tracks.append(track)

    warnings = [*layout.warnings, *when.warnings]
    if layout.declared_frames not in (None, len(frames), frames[-1] + 1):
        warnings.append(
            f"The header promises {layout.declared_frames:.0f} frames, but there are "
            f"{len(frames)} rows. The file may have been cut."
        )
    if doubted:
        warnings.append(f"{doubted} points with a likelihood below {likelihood:g} are gaps.")
    stated_for = [layout.header[i].split("(")[0].strip() for i in positions if i in layout.units]
    return Export(
        format=layout.format,
        tracks=dict(zip(names, tracks, strict=True)),
        rate=when.rate,
        start=float(when.start),
        times=when.times,
        unit=unit,
        usual_unit=layout.usual_unit,
        unit_of=stated_for[0] if stated_for else "each position",
        warnings=tuple(warnings),
    )


def _common_unit(layout: Layout, positions: list[int]) -> tuple[str | None, dict[int, float]]:
    """One unit for all the positions, and the factor that brings each column to it."""
    stated = {i: layout.units[i] for i in positions if i in layout.units}
    kinds = sorted(set(stated.values()))
    if len(kinds) < 2:
        return kinds[0] if kinds else layout.unit, {}
    if len(stated) < len(positions) or not set(kinds) <= METRES.keys():
        raise ValueError(
            f"the positions are in a mixture of units, {kinds}. Put m, cm or mm in every heading"
        )
    return "m", {i: METRES[unit] for i, unit in stated.items()}
