"""The parts of a picture. Each refers to columns of numbers by name, and "time" is always one.

Colours are names from the book's palette: position, angle, force, disturbance, ink or guide.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

import numpy as np

from upright.arguments import Array

Outline: TypeAlias = Sequence[tuple[float, float]]


class Motion(Protocol):
    """What a picture may ask of a `Run`."""

    @property
    def state(self) -> Array: ...
    @property
    def force(self) -> Array: ...
    @property
    def disturbance(self) -> Array: ...
    @property
    def time(self) -> Array: ...
    def __getitem__(self, name: str) -> Array: ...


@dataclass(frozen=True)
class Shape:
    """Something in a scene: it starts `at` a point and reaches `along` a vector.

    In a flat scene it is a link, a control or a kick, and both are x and z. If `along` is one
    column, it is a clockwise torque about the point.
    """

    kind: Literal["rod", "ghost", "link", "control", "kick"]
    clock: str
    """The column of times."""
    at: tuple[str, ...]
    """The columns of its x, y and z. A missing z is zero."""
    along: tuple[str, ...]
    length: float = 1.0
    """What `along` is multiplied by, for a rod or a link, m. In 3D it sets the scale."""
    label: str = ""
    """The label of an arrow in 3D. By default, its kind."""


@dataclass(frozen=True)
class Body:
    """A rigid outline in a flat scene, which is moved to a point and turned about it."""

    outline: Sequence[tuple[float, float]]
    """Its corners as x and z, m, when it is upright at the origin."""
    clock: str
    """The column of times."""
    at: tuple[str | float, str | float] = (0.0, 0.0)
    """Its x and z, m: each a column or a constant."""
    lean: str | float = 0.0
    """Clockwise, in degrees: a column or a constant."""
    color: str = "angle"
    label: str = ""
    """Written under it."""


@dataclass(frozen=True)
class Scene:
    """In 3D, with a camera that follows the first shape, or, if it has bodies, flat and side-on."""

    title: str
    shapes: Sequence[Shape]
    hangs: bool
    """Whether to leave room below the floor."""
    bodies: Sequence[Body] = ()
    """Later ones are drawn over earlier ones."""
    window: tuple[float, float, float, float] | None = None
    """What a flat scene must show: left, right, bottom and top, m. The ground is at z = 0."""


@dataclass(frozen=True)
class Trace:
    """A column, to be plotted against time."""

    column: str
    color: str
    label: str = ""
    pale: bool = False
    """For a second trace of the same quantity."""
    clock: str = "time"
    short: str = ""
    """Its symbol, for a key that must also name its run."""


@dataclass(frozen=True)
class Picture:
    """What a plant gives for one run."""

    scene: Scene | None
    columns: Mapping[str, Array]
    """Each has a value for every row of the run."""
    traces: Mapping[str, Sequence[Trace]]
    """The panels, each by its quantity and unit."""
    lean: Array | None = None
    """The still shows the moment when this is largest, or first reaches 45°."""
    planar_traces: Mapping[str, Sequence[Trace]] | None = None
    """Panels for motion in one plane, with signs. They replace `traces` if every run in the figure
    has them, and at least one `prefers_planar`."""
    prefers_planar: bool = False


def scaled(points: Outline, size: float) -> Outline:
    return [(round(size * a, 6), round(size * b, 6)) for a, b in points]


def mirrored(half: Outline, size: float) -> Outline:
    """A symmetric outline, from its right half."""
    return scaled([*half, *((-a, b) for a, b in reversed(half))], size)


def disc(radius: float) -> Outline:
    return scaled([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 21)], radius)
