"""A round of the game, tick by tick, and its file. docs/game.md describes the format."""

import json
import math
import os
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from upright import arguments
from upright.arguments import Array
from upright.game.rules import RATE, tick
from upright.plants.pillar import Pillar
from upright.simulation.run import Run

FORMAT, VERSION = "upright-pillar-round", 1

MAX_BYTES = 10_000_000
"""A round of ten minutes takes 3 MB."""

TOLERANCE = 1e-9
"""How closely each state in a file must follow from the one before, in rad and in rad/s."""


@dataclass(frozen=True, eq=False, repr=False)
class Round:
    """One round. Tick k takes `state[k]` to `state[k + 1]`, under `torque[k] + wind[k]`."""

    pillar: Pillar
    seed: int
    """The seed of the weather."""
    autopilot: bool
    """Whether the autopilot had any part in it."""
    torque_limit: float
    """The most that the player could apply, N m."""
    state: Array
    """θ and θ'. It has one row more than there are ticks."""
    torque: Array
    """The player's, N m."""
    wind: Array
    """Crosswind, gusts and birds together, N m."""

    @property
    def duration(self) -> float:
        """s."""
        return len(self.torque) / RATE

    @property
    def fell(self) -> bool:
        """Whether it ended with the pillar on the ground."""
        return bool(abs(self.state[-1, 0]) >= math.pi / 2)

    def __repr__(self) -> str:
        ending = "fell after" if self.fell else "still up after"
        return f"<Round: seed {self.seed}, {ending} {self.duration:.1f} s>"

    def run(self) -> Run:
        """The same record as a `Run`, to be animated, or asked for its signals by name."""
        time = np.arange(len(self.state)) / RATE
        force, wind = (np.append(held, held[-1])[:, None] for held in (self.torque, self.wind))
        memory, fell_at = np.empty((len(time), 0)), self.duration if self.fell else None
        return Run(self.pillar, time, self.state, force, wind, self.state, memory, fell_at, None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the round as the game's own button does."""
        content = {
            "format": FORMAT,
            "version": VERSION,
            "rate": RATE,
            "pillar": asdict(self.pillar),
            "seed": self.seed,
            "autopilot": self.autopilot,
            "torque_limit": self.torque_limit,
            "theta": self.state[:, 0].tolist(),
            "omega": self.state[:, 1].tolist(),
            "torque": self.torque.tolist(),
            "wind": self.wind.tolist(),
        }
        Path(path).write_text(json.dumps(content), encoding="utf-8")


def read_round(path: str | os.PathLike[str]) -> Round:
    """A round that was saved from the game. A file that is damaged gets a ValueError."""
    if not isinstance(path, str | os.PathLike):
        raise arguments.refusal("path", path, "the name of a file that the game saved")
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES // 10**6} MB, and no round is")
        return parsed(content)
    except ValueError as error:
        raise ValueError(f"{path} cannot be read as a round: {error}") from None


def parsed(text: str | bytes) -> Round:
    """The round in this JSON, with every tick checked against the pillar's equation."""
    try:
        saved = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON, or has been cut short ({error})") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise ValueError(f'it does not say "format": "{FORMAT}"')

    def field(name: str) -> Any:
        if name not in saved:
            raise ValueError(f'it has no "{name}"')
        return saved[name]

    if field("version") != VERSION:
        accepted = f"{VERSION}, the only one that this release of the package reads"
        raise arguments.refusal("its version", saved["version"], accepted)
    if field("rate") != RATE:
        raise arguments.refusal("rate", saved["rate"], f"{RATE} ticks a second")
    names = [each.name for each in fields(Pillar)]
    if not isinstance(field("pillar"), dict) or set(saved["pillar"]) != set(names):
        raise arguments.refusal("pillar", saved["pillar"], f"an object with {', '.join(names)}")
    if not isinstance(field("autopilot"), bool):
        raise arguments.refusal("autopilot", saved["autopilot"], "true or false")
    columns = [_column(name, field(name)) for name in ("theta", "omega", "torque", "wind")]
    theta, omega, torque, wind = columns
    if not len(theta) - 1 == len(omega) - 1 == len(torque) == len(wind):
        raise ValueError(
            "torque and wind must have an entry for each tick, and theta and omega one more, but "
            f"theta, omega, torque and wind have {', '.join(str(len(c)) for c in columns)}"
        )
    played = Round(
        Pillar(**saved["pillar"]), arguments.seed(field("seed")), saved["autopilot"],
        arguments.number("torque_limit", field("torque_limit"), above=0),
        np.column_stack([theta, omega]), torque, wind,
    )  # fmt: skip
    if (strongest := np.abs(torque).max()) > played.torque_limit:
        accepted = f"within the torque_limit of {played.torque_limit:g} N m"
        raise arguments.refusal("the size of each torque", strongest, accepted)
    _check_ticks(played)
    return played


def _column(name: str, values: object) -> Array:
    if not isinstance(values, list) or not values:
        raise arguments.refusal(name, values, "a list of numbers, with at least one")
    return np.array([arguments.number(f"{name}[{k}]", value) for k, value in enumerate(values)])


def _check_ticks(played: Round) -> None:
    states = played.state.tolist()
    for k, torque in enumerate((played.torque + played.wind).tolist()):
        theta, omega = states[k]
        try:
            gap = math.dist(tick(played.pillar, theta, omega, torque), states[k + 1])
        except (ArithmeticError, ValueError):  # numbers so wild that the step overflows
            gap = math.inf
        if not gap <= TOLERANCE:
            raise ValueError(
                f"the state after tick {k} (at {k / RATE:.2f} s) is {gap:.2g} away from where the "
                "pillar's equation puts it, so a number has been changed or rounded"
            )
