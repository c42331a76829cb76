"""What a design must achieve. web/designer/specification.js judges it."""

from dataclasses import dataclass

from upright import arguments

BANDS = ("disturbance_gain", "noise_gain")


@dataclass(frozen=True, kw_only=True)
class Specification:
    """Limits for a `Designer` to judge. The loop must also be stable, and the plant must not fall.

    >>> Specification(phase_margin=45, noise_gain=(300, 100)).phase_margin
    45.0
    """

    phase_margin: float | None = None
    """The least, in degrees."""
    gain_margin: float | None = None
    """The least, up or down, dB."""
    crossover: float | None = None
    """The least, rad/s."""
    peak_sensitivity: float | None = None
    """The most."""
    overshoot: float | None = None
    """The most, in percent, of the linear loop's step response."""
    settling_time: float | None = None
    """The most that it may take to stay within 2% of its final value, s."""
    steady_state_error: float | None = None
    """The most, in percent of the step."""
    damping_ratio: float | None = None
    """The least, of every closed-loop pole."""
    decay_rate: float | None = None
    """The least distance of any closed-loop pole to the left of the imaginary axis, 1/s."""
    disturbance_gain: tuple[float, float] | None = None
    """The most that the magnitude of PS may be, and the frequency up to which that holds."""
    noise_gain: tuple[float, float] | None = None
    """The most that the magnitude of C may be, and the frequency above which that holds."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is None:
                continue
            if name in BANDS:
                pair = arguments.vector(name, value, ("gain", "frequency"))
                value = tuple(arguments.number(name, each, above=0) for each in pair)
            else:
                value = arguments.number(name, value, at_least=int(name == "peak_sensitivity"))
            object.__setattr__(self, name, value)
        if (self.damping_ratio or 0) > 1:
            raise arguments.refusal("damping_ratio", self.damping_ratio, "at most 1")
