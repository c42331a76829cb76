"""The drawings of Part II."""

import numpy as np
from matplotlib.figure import Figure

from upright.figures.diagrams.sketch import Sketch

UP = np.array([0.0, 0.0, 1.0])


def coordinates() -> Figure:
    """The four generalized coordinates, and the three unit vectors that ride on the rod."""
    sketch = Sketch((-1.15, 1.5), (-0.45, 1.5), width=5.2)
    sketch.floor((-0.75, 0.75), (-0.5, 0.75))
    theta, phi = 0.62, 0.72
    outward, around = np.array([[np.cos(phi), np.sin(phi), 0], [-np.sin(phi), np.cos(phi), 0]])
    n = np.sin(theta) * outward + np.cos(theta) * UP
    foot, tip = np.zeros(3), 1.2 * n
    turn = np.linspace(0, 2 * np.pi, 90)
    rim = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    sketch.line(tip * UP + np.hypot(*tip[:2]) * rim, "guide", 0.7, alpha=0.6)
    sketch.line([foot, tip * [1, 1, 0]], "guide", 4, alpha=0.35)
    for points in [foot, 1.2 * UP], [tip, tip * [1, 1, 0]], [foot, (0.75, 0, 0)]:
        sketch.guide(points)
    for name, edge, shift in ("x", (-0.75, 0, 0), (0, 0.07)), ("y", (0, -0.5, 0), (0.09, -0.02)):
        sketch.line([edge, foot], "position", 1.5)
        sketch.text(sketch.project(edge) / 2 + shift, f"${name}$", "position", 15)
    sketch.text(sketch.arc(foot, UP, tip, 0.8), r"$\theta$", "angle", 15)
    sketch.text(sketch.arc(foot, (1, 0, 0), outward, 0.52), r"$\varphi$", "angle", 15)
    sketch.base(foot)
    sketch.line([foot, tip], "angle", 6)
    sketch.center_of_mass(tip / 2)
    sketch.text(sketch.project(tip / 2) + np.array([0.1, -0.04]), r"$\mathbf{c}$", size=15)
    for name, direction in [
        (r"\mathbf{n}", n),
        (r"\mathbf{e}_\theta", np.cross(around, n)),
        (r"\mathbf{e}_\varphi", 1.3 * around),
    ]:
        sketch.arrow(tip, tip + 0.36 * direction, width=1.5)
        reach = sketch.project(0.36 * direction)
        place = sketch.project(tip) + reach * (1 + 0.09 / np.linalg.norm(reach))
        sketch.text(place, f"${name}$", size=15)
    return sketch.figure


def projections() -> Figure:
    """The plane of leans, seen from above, with θ and φ as its polar coordinates."""
    sketch = Sketch((-1.75, 1.75), (-1.1, 1.2), width=4.8)
    turn = np.linspace(0, 2 * np.pi, 120)
    for degrees in 10, 20, 30:
        radius = degrees / 30
        sketch.line(radius * np.column_stack([np.cos(turn), np.sin(turn)]), "guide", 0.6, alpha=0.6)
        sketch.text(-0.707 * radius * np.ones(2), f"{degrees}°", "guide", 10, backgroundcolor="w")
    for name, direction in ("x", np.array([1.0, 0.0])), ("y", np.array([0.0, 1.0])):
        sketch.arrow(-1.05 * direction, 1.17 * direction, "guide", 1)
        place = 1.12 * direction + ([0.08, 0.0] if name == "x" else [0.06, 0.0])
        sketch.text(place, f"toward ${name}$", "guide", 11, ha="left")
    lean = 0.86 * np.array([np.cos(0.7), np.sin(0.7)])
    sketch.guide([lean * [1, 0], lean, lean * [0, 1]])
    for name, part, shift in (r"\alpha", [1, 0], (0, -0.11)), (r"\beta", [0, 1], (-0.11, 0.1)):
        sketch.line([(0, 0), lean * part], "ink", 3)
        sketch.text(0.75 * lean * part + np.array(shift) * [1, part[0]], f"${name}$", size=16)
    sketch.line([(0, 0), lean], "angle", 4)
    sketch.text(sketch.arc((0, 0), (1, 0), lean, 0.42), r"$\varphi$", "angle", 15)
    sketch.text(0.55 * lean + [-0.08, 0.09], r"$\theta$", "angle", 15)
    sketch.dot((0, 0), "position", 11)
    return sketch.figure


def free_bodies() -> Figure:
    """The rod and the base in one plane, drawn apart, with every force on each."""
    sketch = Sketch((-0.62, 2.2), (-0.55, 1.08), width=5.6)
    foot, tip = np.zeros(2), 1.08 * np.array([np.sin(0.5), np.cos(0.5)])
    sketch.guide([foot, (0, 1.0)])
    sketch.text(sketch.arc(foot, (0, 1), tip, 0.72), r"$\alpha$", "angle", 15)
    sketch.line([foot, tip], "angle", 6)
    sketch.center_of_mass(tip / 2)
    sketch.text(tip / 4 + [0.06, -0.07], "$l$", "angle", 15)

    base = np.array([1.5, 0.25])
    sketch.line([(1.0, 0.17), (2.1, 0.17)], "guide", 2)
    corners = np.array([(-0.17, -0.07), (0.17, -0.07), (0.17, 0.07), (-0.17, 0.07)])
    sketch.shape(base + corners, "position", "position")
    hinge = base + np.array([0, 0.1])
    for name, tail, head, shift, ink in [
        ("mg", tip / 2, tip / 2 - [0, 0.27], (0.12, 0.08), "ink"),
        ("H", (-0.4, 0), (-0.03, 0), (-0.2, 0.08), "ink"),
        ("N", (0, -0.4), (0, -0.03), (0.09, -0.2), "ink"),
        ("H", hinge + np.array([0.4, 0]), hinge + np.array([0.03, 0]), (0.22, 0.08), "ink"),
        ("N", hinge + np.array([0, 0.4]), hinge + np.array([0, 0.03]), (-0.09, 0.2), "ink"),
        ("f_x", base - [0.58, 0], base - [0.18, 0], (-0.22, 0.09), "force"),
        ("N + Mg", base - [0.08, 0.5], base - [0.08, 0.09], (-0.24, -0.25), "guide"),
        ("Mg", base + np.array([0.08, 0]), base + np.array([0.08, -0.3]), (0.12, 0.06), "guide"),
    ]:
        sketch.arrow(tail, head, ink)
        sketch.text(np.add(head, shift), f"${name}$", ink, 15)
    for point in foot, hinge:
        sketch.dot(point, "ink", 7)
    sketch.text((0.1, -0.49), "the rod")
    sketch.text((1.5, -0.49), "the base")
    return sketch.figure
