"""The designer's key numbers and its still picture, by python-control."""

import warnings

import control
import numpy as np

from upright.figures.designer.problem import Problem
from upright.figures.plot import Axis, Line, Mark, Panel, Plot, Points, Rule, Span


def _margins(L: control.TransferFunction) -> tuple[float, float, float]:
    """The gain margin as a factor, the phase margin, and the crossover frequency."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a pole on the axis, such as an integrator
        gain, phase, _, _, crossover, _ = control.stability_margins(L)
    return gain, phase, crossover


def summary(problem: Problem, C: control.TransferFunction) -> str:
    poles = problem.closed_loop_poles(C)
    if np.any(poles.real >= -1e-8 * np.abs(poles)):
        growth = round(poles.real.max(), 6)
        return f"not stable, with a closed-loop pole whose real part is {growth:z.3g}"
    gain, phase, crossover = _margins(problem.loop(C))
    said = ["stable"]
    if np.isfinite(phase):
        said.append(f"phase margin {phase:.1f}° at {crossover:.3g} rad/s")
    if 1e-12 < gain < 1e12:
        said.append(f"gain margin {20 * np.log10(gain):.1f} dB")
    return ", ".join(said)


def plot_of(problem: Problem, C: control.TransferFunction) -> Plot:
    L, closed = problem.loop(C), problem.closed_loop_poles(C)
    crossover = _margins(L)[2]
    frequency = crossover if crossover > 0 else float(np.median(np.abs(closed))) or 1.0
    return Plot(_locus(problem, C, frequency), [*_bode(problem, C, frequency), *_run(problem, C)])


def _locus(problem: Problem, C: control.TransferFunction, frequency: float) -> Panel:
    L, closed, exact = problem.loop(C), problem.closed_loop_poles(C), problem.factors.tf() * C
    loci = control.root_locus_map(L, np.append(0, np.geomspace(1e-4, 1e4, 1200))).loci
    poles, zeros = exact.poles(), exact.zeros()
    sizes = np.abs([*poles, *zeros, frequency])
    far = 1.2 * sizes[sizes <= 6 * frequency].max()
    right = max(far / 3, 1.2 * poles.real.max())
    marks: list[Mark] = [
        Span(x=(0, np.inf)),
        *(Line(branch.real, branch.imag, "position") for branch in loci.T),
        Points(poles.real, poles.imag, "ink", "poles", "cross"),
        Points(zeros.real, zeros.imag, "ink", "zeros", "ring"),
        Points(closed.real, closed.imag, "force", "closed loop"),
    ]
    across = Axis("real part, 1/s", (-far, right), fixed=True)
    up = Axis("imaginary part, 1/s", (-0.7 * far, 0.7 * far), fixed=True)
    return Panel(across, up, marks, equal=True)


def _bode(problem: Problem, C: control.TransferFunction, frequency: float) -> list[Panel]:
    omega = np.geomspace(frequency / 100, frequency * 10, 300)
    response = (problem.factors.tf() * C)(1j * omega)
    phase = np.degrees(np.unwrap(np.angle(response)) - omega * problem.delay)
    phase -= 360 * np.ceil(np.interp(frequency, omega, phase) / 360)
    across, mark = Axis("frequency ω, rad/s", (omega[0], omega[-1]), log=True), Rule(x=frequency)
    gain = Line(omega, 20 * np.log10(np.abs(response)), "position")
    angle = Axis("phase, °", (-300, max(-90, phase.max() + 10)), fixed=True)
    return [
        Panel(across, "|L|, dB", [mark, Rule(y=0), gain]),
        Panel(across, angle, [mark, Rule(y=-180), Line(omega, phase, "position")]),
    ]


def _run(problem: Problem, C: control.TransferFunction) -> list[Panel]:
    try:
        run = problem.run(C)
    except ValueError:  # it ran away, as the summary says
        return []
    y, name = run[problem.measures], problem.measures
    if problem.unit == "rad":
        return [Panel("time, s", f"{name}, °", [Line(run.time, np.degrees(y), "angle")])]
    label = f"{name}, {problem.unit}" if problem.unit else name
    return [Panel("time, s", label, [Line(run.time, y, "position")])]
