"""Which of a recording's markers are meant, and how long its unit is, as the stick shows them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.recordings.recording import Recording
from upright.recordings.spreadsheet import plain
from upright.recordings.units import METRES
from upright.recovery.track import APART, best_pair

MOST_LISTED = 200


def identify(recording: Recording, markers: object) -> tuple[Recording, dict[str, float]]:
    """A recording in metres of the stick's markers alone, and their distances."""
    if not isinstance(markers, Mapping) or len(markers) < 2:
        accepted = 'two or more names with their distances from the fingertip, as {"lower": 0.2, …}'
        raise arguments.refusal("markers", markers, accepted)
    tracks: dict[str, Array] = {}
    distances: dict[str, float] = {}
    names = [_meant(name, list(recording.markers)) for name in markers]
    if len(set(names)) < len(names):
        raise arguments.refusal("markers", dict(markers), "the names of different markers")
    for name, (asked, distance) in zip(names, markers.items(), strict=True):
        rows, distance = recording.markers[name], arguments.number(f"markers[{asked!r}]", distance)
        # A system may give a marker a new name each time that it comes back into view.
        for other in tracks:
            if distances[other] == distance and np.isnan(tracks[other] + rows).all():
                tracks[other] = np.fmax(tracks[other], rows)
                break
        else:
            tracks[name], distances[name] = rows, distance
    return _in_metres(replace(recording, markers=tracks), distances), distances


def _meant(asked: object, names: list[str]) -> str:
    """Letter case and a subject's prefix may be left out, where that leaves no doubt."""
    if asked in names:
        return str(asked)
    wanted, folded = plain(str(asked)).casefold(), {name: plain(name).casefold() for name in names}
    alike = [name for name in names if folded[name] == wanted] or [
        name for name in names if folded[name].rpartition(":")[2] == wanted
    ]
    if len(alike) > 1:
        raise ValueError(f"the marker {asked!r} could be any of {alike}. Give its whole name")
    if not alike:
        rest = f", and {len(names) - MOST_LISTED} more" * (len(names) > MOST_LISTED)
        raise ValueError(f"there is no marker {asked!r}. There are {names[:MOST_LISTED]}{rest}")
    return alike[0]


def _in_metres(recording: Recording, distances: dict[str, float]) -> Recording:
    s, tracks = np.array(list(distances.values())), list(recording.markers.values())
    if recording.units == "m" or np.ptp(s) < APART:
        return recording  # what is wrong with the second is said later
    a, b = best_pair(s, np.isfinite([rows[:, 0] for rows in tracks]).T)
    apart, given = np.hypot.reduce(tracks[b] - tracks[a], axis=1), s[b] - s[a]
    if not given or not (apart > 0).any():
        return recording  # and so with this
    measured = float(np.median(apart[apart > 0]))
    if recording.units == "px":
        scale = given / measured
        said = (
            f"The scale was taken from the stick: {1000 * scale:.4g} mm to a pixel. So a wrong "
            "spacing of the markers cannot be noticed."
        )
    else:
        unit = min(METRES, key=lambda unit: abs(np.log(measured * METRES[unit] / given)))
        scale, said = METRES[unit], f"The file states no unit. The stick shows it to be {unit}."
        if not 0.75 < measured * scale / given < 1.25:
            raise arguments.about(
                "units",
                f"the file states no unit, and the markers are {measured:.4g} apart in it, which "
                f"is not the {given:.4g} m given in m, cm or mm. Check their names and distances, "
                "or give `units`: px takes the scale from the stick",
            )
    return replace(recording.in_metres(scale), warnings=(*recording.warnings, said))
