"""`recover`: check the arguments, split the record at its long gaps, and fit each piece."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array
from upright.plants.stick import Stick
from upright.recordings.recording import Recording
from upright.recovery import prepare
from upright.recovery.identify import identify
from upright.recovery.motion import Recovery
from upright.recovery.piece import METHODS, fit_piece, warn_if_upside_down


def recover(
    recording: Recording,
    stick: Stick,
    markers: Mapping[str, float],
    method: str = "smoother",
    vertical: str | ArrayLike | None = None,
    *,
    split: bool = False,
    balance_point_sd: float | None = None,
    **settings: Any,
) -> Recovery:
    """The force of the finger on a balanced stick, from the motion of markers on the stick.

    Read the result's `warnings` and `assumptions`. A method that does not converge raises a
    ValueError.

    Args:
        markers: Two or more names, each with its distance from the fingertip, m. Any two are
            enough in a frame. Names that have the same distance, and are never seen together,
            are taken for one marker.
        method: "smoother" fits the whole record, and needs no settings. "predictive" is the
            method of Bodor, Bencsik and Insperger, "kalman" a linear Kalman smoother, and
            "filter" a low-pass filter.
        vertical: Which way is up: "z", "-y" and so on, or a vector. By default, the axis that
            is nearest to the stick.
        split: Whether to fit each side of a gap of over a second apart, and leave NaN between.
            Otherwise such a gap is refused.
        balance_point_sd: How far out the stick's balance point may be, as a standard deviation,
            m, which the bands carry. By default 2 mm if the stick was given one, and otherwise 4%
            of its length.
        settings: For "predictive", `weights` (s0, s2), `frequencies` (rad/s), `horizon` and
            `step` (s). For "kalman", `agitation` (sideways, upward). For "filter", `cutoff` (Hz).

    >>> import upright as up
    >>> trial = up.simulate_trial(duration=4.0)
    >>> found = up.recover(trial.recording, trial.stick, {"lower": 0.2, "upper": 0.7})
    >>> print(f"{found.force[:, 2].mean():.1f} N upward", found.warnings)
    2.0 N upward ()
    """
    _check_arguments(recording, stick, method, settings)
    if balance_point_sd is not None:
        balance_point_sd = arguments.number("balance_point_sd", balance_point_sd, at_least=0)
        if balance_point_sd > stick.length / 2:
            accepted = "in metres, and at most half the stick's length"
            raise arguments.refusal("balance_point_sd", balance_point_sd, accepted)
    recording, markers = identify(recording, markers)
    seen, kept = prepare.select(recording, stick, markers)
    pieces, time = prepare.split_at_gaps(seen, kept), recording.time
    if len(pieces) == 1:
        return fit_piece(
            recording, markers, seen, kept, method, vertical, settings, balance_point_sd
        )
    gaps = [
        f"marker is lost or astray from {time[a.stop - 1]:.2f} to {time[b.start]:.2f} s"
        for a, b in pairwise(pieces)
    ]
    if not split:
        raise ValueError(
            f"a {gaps[0]}, and the longest gap that can be bridged is {prepare.LONGEST_GAP:g} s. "
            "To fit each side of it apart, give split=True"
        )

    up = prepare.find_vertical(seen, vertical)
    fits, failures = [], []
    doubts = [*warn_if_upside_down(up, vertical)]
    warnings = [*recording.warnings, *doubts]
    warnings += [f"A {gap}. The record is split there, with no forces between." for gap in gaps]
    for piece in pieces:
        begin, end = time[piece][[0, -1]]
        part = replace(recording.between(begin, end), warnings=())
        span = f"From {begin:.2f} to {end:.2f} s"
        try:
            track, frames = prepare.select(part, stick, markers)
            fit = fit_piece(part, markers, track, frames, method, up, settings, balance_point_sd)
        except ValueError as error:
            failures.append(error)
            warnings.append(f"{span} there are no forces: {str(error).rstrip('.')}.")
        else:
            fits.append((piece, fit))
            warnings += [f"{span}: {warning}" for warning in fit.warnings]
            doubts += [f"{span}: {doubt}" for doubt in fit.doubts]
    if not fits:
        raise failures[0]
    return replace(_join_pieces(time, fits), warnings=tuple(warnings), doubts=tuple(doubts))


def _join_pieces(time: Array, fits: list[tuple[slice, Recovery]]) -> Recovery:
    force, force_sd, state = (np.full((len(time), width), np.nan) for width in (3, 3, 12))
    misses = {name: np.full(len(time), np.nan) for name in fits[0][1].misses}
    for piece, fit in fits:
        for name, sizes in fit.misses.items():
            misses[name][piece] = sizes
        force[piece], force_sd[piece], state[piece] = fit.force, fit.force_sd, fit.state
    lengths = [len(fit.time) for _, fit in fits]
    return replace(
        fits[np.argmax(lengths)][1],
        time=time,
        force=force,
        force_sd=force_sd,
        state=state,
        rms=float(np.sqrt(np.average([fit.rms**2 for _, fit in fits], weights=lengths))),
        assumptions=tuple(dict.fromkeys(each for _, fit in fits for each in fit.assumptions)),
        misses=misses,
    )


def _check_arguments(
    recording: object, stick: object, method: object, settings: dict[str, Any]
) -> None:
    if not isinstance(recording, Recording):
        raise arguments.refusal("recording", recording, "a Recording, as read_recording returns")
    if not isinstance(stick, Stick):
        raise arguments.refusal("stick", stick, "a Stick(length, mass, radius)")
    if not isinstance(method, str) or method not in METHODS:
        raise arguments.refusal("method", method, f"one of {list(METHODS)}")
    known = list(inspect.signature(METHODS[method]).parameters)[1:]
    for name in settings.keys() - set(known):
        raise ValueError(
            f"the {method} method has no setting {name!r}. It has {', '.join(known) or 'none'}"
        )
