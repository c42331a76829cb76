"""A player's gains and delay, estimated from rounds of the game.

The model is  torque(t) = −kp θ(t − delay) − kd θ'(t − delay), clipped to the torque limit.  For
each delay the gains come from least squares, and the delay that fits best is the estimate.

The loop is closed, so the player's own errors come back in θ and bias that fit. Fitting only the
part of each signal that the wind explains (two-stage least squares) avoids that, provided
that the player does not watch the wind. It scatters more, and as the model does not clip the
player's errors, large ones make its gains too high.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from upright import arguments
from upright.arguments import Array
from upright.game.record import Round
from upright.game.rules import RATE

LAGS = 37
"""Delays from 0 to 0.6 s are tried."""

HISTORY, SPACING = 2 * RATE, 6
"""The instruments are means of the wind over SPACING ticks each, for the last HISTORY ticks."""

FALL_LEAN = 0.3
"""The fall, which is left out, starts when the lean passes this for the last time, rad."""

MIN_SECONDS, MAX_SECONDS = 10.0, 3600.0
"""The least and the most usable play that is accepted, s."""

MAX_DELAY_SPREAD = 0.25
"""The delay is in doubt if those that fit within 5% of the best span more than this, s."""

BLOCKS = 10
"""The standard errors come from a jackknife over this many blocks of the play."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """The gains and the delay. Each standard error measures the scatter, and not the bias."""

    kp: float
    """N m/rad."""
    kd: float
    """N m s/rad."""
    delay: float
    """s."""
    kp_sd: float
    kd_sd: float
    delay_sd: float
    explained: float
    """The share of the torque's mean square that the model accounts for."""
    seconds: float
    """How much play was used."""
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join([
            f"kp = {self.kp:z.0f} ± {self.kp_sd:.0f} N m/rad",
            f"kd = {self.kd:z.0f} ± {self.kd_sd:.0f} N m s/rad",
            f"delay = {1000 * self.delay:.0f} ± {1000 * self.delay_sd:.0f} ms",
            f"This explains {self.explained:z.0%} of the torque in {self.seconds:.0f} s of play.",
            *self.warnings,
        ])  # fmt: skip


def estimate(
    rounds: Round | Iterable[Round], *, instrument: bool = False, delay: float | None = None
) -> Estimate:
    """The PD controller with a delay that best imitates the player of one or more rounds.

    The first 2 s of each round and its final fall are left out, and 10 s must remain in all. With
    `instrument`, only the response to the wind is fitted. A `delay` that is given is taken as
    known. The standard errors come from leaving out each tenth of the play in turn.
    """
    lags = list(range(LAGS))
    if delay is not None:
        if arguments.number("delay", delay, at_least=0) > lags[-1] / RATE:
            raise arguments.refusal("delay", delay, f"at most {lags[-1] / RATE:g} s")
        lags = [round(delay * RATE)]
    played = list(rounds) if isinstance(rounds, Iterable) else [rounds]
    if not played or not all(isinstance(each, Round) for each in played):
        raise arguments.refusal("rounds", rounds, "a Round, or a list of at least one")
    used = [(each, ticks) for each in played if (ticks := _usable_ticks(each)).size]
    seconds = sum(len(ticks) for _, ticks in used) / RATE
    if not MIN_SECONDS <= seconds <= MAX_SECONDS:
        raise ValueError(
            f"rounds must hold between {MIN_SECONDS:g} and {MAX_SECONDS:g} s of play, not counting "
            f"the first {HISTORY / RATE:g} s of each or its fall, but hold {seconds:.1f} s. "
            "Several short rounds may be given in a list"
        )
    torque = np.concatenate([each.torque[ticks] for each, ticks in used])
    limit = np.concatenate([np.full(len(ticks), each.torque_limit) for each, ticks in used])
    winds = np.vstack([_instruments(each, ticks) for each, ticks in used])
    if not np.ptp(torque):
        raise ValueError("the torque never changes in these rounds, so there is nothing to fit")
    if instrument and np.linalg.matrix_rank(winds) < winds.shape[1]:
        raise ValueError("instrument=True needs a wind that varies, and these rounds have none")

    def regressors(lag: int) -> Array:
        """−θ and −θ', `lag` ticks earlier."""
        return -np.vstack([each.state[ticks - lag] for each, ticks in used])

    def scan(basis: Array | None) -> Array:
        """For each lag, and for all the play or all but a block: kp, kd, the lag and the misfit."""
        fits = np.array([_fit(regressors(lag), torque, limit, basis) for lag in lags])
        return np.insert(fits, 2, np.array(lags)[:, None], axis=2)

    ordinary = scan(None)
    fits = scan(winds) if instrument else ordinary
    whole, *parts = (_best(fits[:, i]) for i in range(BLOCKS + 1))
    spread = np.sqrt(BLOCKS - 1) * np.std(parts, axis=0)
    kp, kd, lag = whole.tolist()

    # In one steady swing, a longer delay has the same effect as a smaller kd. Then many delays
    # fit equally well, or the best is at the end of the range, and the jackknife does not show it.
    candidates, misfit = ordinary[:, 0, :3], ordinary[:, 0, 3]
    ends = [LAGS - 1] if any(each.autopilot for each in played) else [0, LAGS - 1]
    if lag not in ends and misfit.argmin() not in ends:
        least = misfit.min()  # for a perfect fit, round-off may make it negative
        candidates = candidates[misfit <= least + 0.05 * abs(least)]
    if ambiguous := bool(np.ptp(candidates[:, 2]) > MAX_DELAY_SPREAD * RATE):
        spread = np.maximum(spread, np.sqrt(np.mean((candidates - whole) ** 2, axis=0)))

    residuals = torque - np.clip(regressors(round(lag)) @ [kp, kd], -limit, limit)
    explained = float(1 - residuals @ residuals / (torque @ torque))
    doubts = {
        "This play does not fix the delay, and so does not fix kd. Play longer rounds, or assume "
        "a delay, as with delay=0.3.": ambiguous,
        "The fit explains too little to call this player a PD controller.": explained < 0.4,
        "Without wind, the fit may describe the pillar and not the player.": not winds.any(),
    }
    warnings = tuple(sentence for sentence, holds in doubts.items() if holds)
    kp_sd, kd_sd, lag_sd = spread.tolist()
    return Estimate(kp, kd, lag / RATE, kp_sd, kd_sd, lag_sd / RATE, explained, seconds, warnings)


def _usable_ticks(played: Round) -> np.ndarray:
    end = len(played.torque)
    if played.fell:
        end = np.flatnonzero(np.abs(played.state[:, 0]) < FALL_LEAN).max(initial=0)
    return np.arange(HISTORY, end)


def _instruments(played: Round, ticks: np.ndarray) -> Array:
    """A row for each tick: the wind of the last two seconds, a tenth of a second at a time."""
    recent = sliding_window_view(played.wind, HISTORY)[ticks - HISTORY]
    return np.asarray(recent.reshape(len(ticks), -1, SPACING).mean(axis=2))


def _fit(regressors: Array, torque: Array, limit: Array, winds: Array | None) -> Array:
    """Rows of kp, kd and the misfit at one delay: for all the play, then without each block."""

    def solve(products: Array, squares: Array) -> Array:
        """Least squares on the part of the rows that the basis explains."""
        gram = products.T @ np.linalg.lstsq(squares, products)[0]
        gains = np.linalg.lstsq(gram[:2, :2], gram[:2, 2])[0]
        return np.append(gains, gram[2, 2] - gains @ gram[:2, 2])

    rows = np.column_stack([regressors, torque])
    basis = rows if winds is None else winds  # with no instruments, this is plain least squares
    # Where the model saturates, its torque does not depend on the gains. Given those ticks the
    # problem is linear. But they depend on the gains, so iterate until they stop changing.
    unsaturated = np.ones(len(torque), dtype=bool)
    for _ in range(8):
        wanted = np.dot(regressors, solve(basis.T @ rows, basis.T @ basis)[:2])
        before, unsaturated = unsaturated, np.abs(wanted) < limit
        if np.mean(before != unsaturated) < 1e-3:
            break
        rows[:, :2] = regressors * unsaturated[:, None]
        rows[:, 2] = np.where(unsaturated, torque, torque - np.copysign(limit, wanted))

    products, squares = basis.T @ rows, basis.T @ basis
    blocks = zip(np.array_split(basis, BLOCKS), np.array_split(rows, BLOCKS), strict=True)
    parts = [solve(products - b.T @ r, squares - b.T @ b) for b, r in blocks]
    return np.array([solve(products, squares), *parts])


def _best(fits: Array) -> Array:
    """kp, kd and the lag with the least misfit. A parabola places it between whole ticks."""
    misfit = fits[:, 3]
    i = misfit.argmin()
    place = float(i)
    if 0 < i < len(fits) - 1:
        before, at, after = misfit[i - 1 : i + 2]
        place += float((before - after) / (before - 2 * at + after) / 2)
    return np.array([np.interp(place, np.arange(len(fits)), column) for column in fits.T[:3]])
