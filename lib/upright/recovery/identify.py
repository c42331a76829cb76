"""Match the user's marker names to a recording's, and find its unit from the markers' spacing."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.recordings.recording import Recording
from upright.recordings.spreadsheet import normalize_text
from upright.recordings.units import METRES
from upright.recovery.track import MIN_SEPARATION, best_pair

MAX_LISTED = 200


def identify(recording: Recording, markers: object) -> tuple[Recording, dict[str, float]]:
    """A recording in metres of the stick's markers alone, and their distances."""
    if not isinstance(markers, Mapping) or len(markers) < 2:
        accepted = 'two or more names with their distances from the fingertip, as {"lower": 0.2, …}'
        raise arguments.refusal("markers", markers, accepted)
    tracks: dict[str, Array] = {}
    distances: dict[str, float] = {}
    names = [_match_name(name, list(recording.markers)) for name in markers]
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


def _match_name(asked: object, names: list[str]) -> str:
    """The recording's name for a marker. Case and a "Subject:" prefix may be left out."""
    if asked in names:
        return str(asked)
    wanted = normalize_text(str(asked)).casefold()
    folded = {name: normalize_text(name).casefold() for name in names}
    matches = [name for name in names if folded[name] == wanted]
    if not matches:
        matches = [name for name in names if folded[name].rpartition(":")[2] == wanted]
    if len(matches) > 1:
        raise ValueError(f"the marker {asked!r} could be any of {matches}. Give its whole name")
    if not matches:
        rest = f", and {len(names) - MAX_LISTED} more" * (len(names) > MAX_LISTED)
        raise ValueError(f"there is no marker {asked!r}. There are {names[:MAX_LISTED]}{rest}")
    return matches[0]


def _in_metres(recording: Recording, distances: dict[str, float]) -> Recording:
    s, tracks = np.array(list(distances.values())), list(recording.markers.values())
    if recording.units == "m" or np.ptp(s) < MIN_SEPARATION:
        return recording  # `prepare.select` refuses markers that are too close
    a, b = best_pair(s, np.isfinite([rows[:, 0] for rows in tracks]).T)
    apart, given = np.hypot.reduce(tracks[b] - tracks[a], axis=1), s[b] - s[a]
    if not given or not (apart > 0).any():
        return recording  # `prepare.select` refuses markers that are never seen apart
    measured = float(np.median(apart[apart > 0]))
    if recording.units == "px":
        scale = given / measured
        warning = (
            f"The scale was taken from the stick: {1000 * scale:.4g} mm to a pixel. So a wrong "
            "spacing of the markers cannot be noticed."
        )
    else:
        unit = min(METRES, key=lambda unit: abs(np.log(measured * METRES[unit] / given)))
        scale, warning = METRES[unit], f"The file states no unit. The stick shows it to be {unit}."
        if not 0.75 < measured * scale / given < 1.25:
            raise arguments.about(
                "units",
                f"the file states no unit, and the markers are {measured:.4g} apart in it, which "
                f"is not the {given:.4g} m given in m, cm or mm. Check their names and distances, "
                "or give `units`: px takes the scale from the stick",
            )
    return replace(recording.in_metres(scale), warnings=(*recording.warnings, warning))
