"""Six simulated trials of 15 s, whose true forces come from an independent engine.

MuJoCo 4.2.0 (RK4 at 1200 Hz) simulated a 1.2 kg hand that carries the stick on a ball joint, under
a delayed PD, PDA or predictor controller with sensory noise. The true force is MuJoCo's own sensor
at the joint, and the markers have independent normal errors. z is up.

For each trial, trials.npz holds the two markers and the force, in steps of 1e-5 m and 1e-5 N, as
differences from frame to frame. "t6_pose" is the true contact point and direction for 1 s.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import upright as up

DATA = np.load(Path(__file__).with_name("trials.npz"))

PAPER = up.Stick(0.907, 0.205, 0.012), (0.2, 0.7)
SETUPS = {  # the stick, the markers' distances, the rate and the noise
    "t1": (*PAPER, 120, 0.0005),  # PD, 100 ms
    "t2": (*PAPER, 120, 0.0005),  # PDA, 150 ms
    "t3": (*PAPER, 120, 0.0005),  # predictor, 200 ms
    "t4": (up.Stick(0.56, 0.09, 0.008), (0.12, 0.45), 240, 0.0005),  # predictor, 150 ms
    "t5": (up.Stick(1.2, 0.3, 0.012), (0.3, 1.0), 100, 0.001),  # PD, 130 ms
    "t6": (*PAPER, 120, 0.001),  # PDA, 120 ms, swaying by 16°
}


@dataclass(frozen=True)
class Reference:
    stick: up.Stick
    markers: dict
    rate: float
    noise: float
    lower: np.ndarray
    upper: np.ndarray
    force: np.ndarray

    @property
    def recording(self):
        return up.Recording(self.rate, {"lower": self.lower, "upper": self.upper})

    def recover(self, method="smoother", **settings):
        return up.recover(self.recording, self.stick, self.markers, method, **settings)

    def error(self, found):
        """The RMS length of the error in the force, less 0.5 s at each end, mN."""
        edge = round(self.rate / 2)
        return 1000 * np.sqrt(((found.force - self.force)[edge:-edge] ** 2).sum(axis=1).mean())

    def coverage(self, found):
        return np.mean(np.abs(found.force - self.force) < 1.96 * found.force_sd)

    def best_filter(self):
        """The error of the Butterworth filter whose cut-off is tuned against the truth."""
        return min(self.error(self.recover("filter", cutoff=c)) for c in np.arange(2.5, 7, 0.25))


def reference(name, frames=None):
    """A fresh copy, which a test may spoil."""
    stick, (s1, s2), rate, noise = SETUPS[name]
    columns = np.hsplit(np.cumsum(DATA[name].T, axis=0)[:frames] / 1e5, 3)
    return Reference(stick, {"lower": s1, "upper": s2}, rate, noise, *columns)


@cache
def recovered(name, method):
    return reference(name).recover(method, balance_point_sd=0)  # the simulated stick is uniform
