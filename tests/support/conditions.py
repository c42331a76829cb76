"""A simulated trial as a real laboratory would record it. Nothing here uses the recovery's code."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import signal
from scipy.interpolate import make_interp_spline
from scipy.spatial.transform import Rotation

import upright as up


@dataclass(frozen=True)
class Take:
    recording: up.Recording
    stick: up.Stick
    markers: dict
    force: np.ndarray

    def recover(self, method="smoother", **options):
        return up.recover(self.recording, self.stick, self.markers, method, **options)

    def score(self, found):
        """The RMS error in mN, and the worst axis's cover, less 0.5 s at each end."""
        time = self.recording.time
        inner = np.ix_((time >= 0.5) & (time <= time[-1] - 0.5), range(3 - self.recording.planar))
        miss = (found.force - self.force)[inner]
        cover = (np.abs(miss) < 1.96 * found.force_sd[inner]).mean(axis=0).min()
        return 1000 * np.sqrt((miss**2).sum(axis=1).mean()), cover

    def changed(self, change):
        """With `change` applied to each marker's rows."""
        tracks = {name: change(rows) for name, rows in self.recording.markers.items()}
        return replace(self, recording=replace(self.recording, markers=tracks))


def take(trial, distances=(0.2, 0.7), offsets=0.0, *, rate=120, wander=0.0, noise=5e-4, spin=0.0):
    """`offsets` are each marker's x and y on the stick, m, and `spin` turns them, rad/s.

    The time between frames swings by the share `wander`.
    """
    end = trial.recording.time[-1]
    steps = (1 + wander * np.sin(np.arange(2 * end * rate) * 2 / rate)) / rate
    time = np.append(0, np.cumsum(steps))
    time = time[time <= end + 1e-9]
    state, force = (
        make_interp_spline(trial.recording.time, rows, 5)(time)
        for rows in (trial.state, trial.force)
    )
    axis = np.cross([0, 0, 1], state[:, 6:9])
    sine = np.linalg.norm(axis, axis=1, keepdims=True)
    pose = Rotation.from_rotvec(axis / sine * np.arcsin(sine))
    pose = pose * Rotation.from_rotvec(np.outer(spin * time, [0, 0, 1]))
    places = np.c_[np.broadcast_to(offsets, (len(distances), 2)), distances]
    camera = np.random.default_rng(int(1e9 * abs(trial.force[0, 0])))
    tracks = {
        f"m{i}": camera.normal(state[:, :3] + pose.apply(at), noise) for i, at in enumerate(places)
    }
    recording = up.Recording(rate, tracks, times=time if wander else None)
    return Take(recording, trial.stick, dict(zip(tracks, distances, strict=True)), force)


def measured(trial):
    """With its stick's balance point given, and not left to be guessed."""
    return replace(trial, stick=replace(trial.stick, balance_point=trial.stick.balance_point))


def butterworth(take, cutoff, order=2):
    b, a = signal.butter(order, cutoff, fs=take.recording.rate)
    return take.changed(lambda rows: signal.filtfilt(b, a, rows, axis=0))


def tilted(take, degrees):
    turn = Rotation.from_euler("y", degrees, degrees=True)
    return replace(take.changed(turn.apply), force=turn.apply(take.force))


def weighted(trial, balance_point, length=0.907, mass=0.205):
    """Another stick with the same centre of oscillation, which can therefore move in the same way.

    Its force is Newton's: the mass times the acceleration of the balance point.
    """
    inertia = mass * balance_point * (trial.stick.center_of_oscillation - balance_point)
    stick = up.Stick(length, mass, balance_point=balance_point, inertia=inertia)
    time, velocity = trial.recording.time, trial.state[:, 3:6] + balance_point * trial.state[:, 9:]
    force = mass * (make_interp_spline(time, velocity, 5)(time, 1) + np.array([0, 0, 9.81]))
    return replace(trial, stick=stick, force=force)


def filmed(take, distance, aim=(0.0, 1.45), told=False):
    """By a level pinhole camera that looks along y at the point (x, z) = `aim`.

    The picture's centre is the origin, which the recovery may be `told`.
    """
    flat = take.changed(
        lambda rows: np.c_[
            500 * (rows[:, ::2] - aim) / (1 + rows[:, 1:2] / distance), 0 * rows[:, 0]
        ]
    )
    recording = replace(
        flat.recording, units="px", planar=True, picture_center=(0, 0) if told else None
    )
    return replace(take, recording=recording, force=take.force[:, [0, 2, 1]])


def hidden(take, name, start, end):
    time, tracks = take.recording.time, dict(take.recording.markers)
    tracks[name] = np.where(((time >= start) & (time < end))[:, None], np.nan, tracks[name])
    return replace(take, recording=replace(take.recording, markers=tracks))
