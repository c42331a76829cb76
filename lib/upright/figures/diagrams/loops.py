"""The block diagrams of Part VII."""

from matplotlib.figure import Figure

from upright.figures.diagrams.sketch import Sketch


def _block(sketch: Sketch, x: float, name: str, width: float = 1.2) -> None:
    left, right = x - width / 2, x + width / 2
    sketch.shape([(left, -0.45), (right, -0.45), (right, 0.45), (left, 0.45)])
    sketch.text((x, 0), name, size=15)


def _wire(sketch: Sketch, start: float, end: float, name: str = "", ink: str = "ink") -> None:
    sketch.arrow((start, 0), (end, 0), ink)
    sketch.text(((start + end) / 2 - 0.05, 0.36), name, ink, 15)


def _feedback_path(sketch: Sketch, start: float, end: float, depth: float, ink: str) -> None:
    """From a point on the forward path, round to a junction that subtracts it."""
    sketch.dot((start, 0), ink)
    sketch.line([(start, 0), (start, -depth), (end, -depth), (end, -0.6)], ink, 2)
    sketch.arrow((end, -0.6), (end, -0.25), ink)
    sketch.junction(end, 0)
    sketch.text((end + 0.33, -0.5), "−", size=15)


def single_loop() -> Figure:
    """A compensator and a plant in a loop, with a setpoint and a disturbance."""
    sketch = Sketch((0.0, 10.0), (-1.5, 1.5))
    _wire(sketch, 0.2, 1.15, "$r$")
    _wire(sketch, 1.65, 2.7, "$e$")
    _block(sketch, 3.3, "$C$")
    _wire(sketch, 3.9, 5.15, "$u$", "force")
    sketch.arrow((5.4, 1.25), (5.4, 0.25), "disturbance")
    sketch.text((5.75, 1.05), "$w$", "disturbance", 15)
    sketch.junction(5.4, 0)
    _wire(sketch, 5.65, 6.6)
    _block(sketch, 7.2, "$P$")
    _wire(sketch, 7.8, 9.8, "$y$", "angle")
    _feedback_path(sketch, 8.7, 1.4, 1.2, "angle")
    return sketch.figure


def cascade() -> Figure:
    """A loop on the lean, inside a loop on the position."""
    sketch = Sketch((0.0, 10.0), (-1.85, 0.8))
    _wire(sketch, 0.05, 0.75, "$r$", "position")
    _wire(sketch, 1.25, 1.7)
    _block(sketch, 2.2, "$C_x$", 1)
    _wire(sketch, 2.7, 3.55, r"$\alpha_r$", "angle")
    _wire(sketch, 4.05, 4.5)
    _block(sketch, 5.0, "$C$", 1)
    _wire(sketch, 5.5, 6.2, "$u$", "force")
    _block(sketch, 6.65, "$P$", 0.9)
    _wire(sketch, 7.1, 8.1, r"$\alpha$", "angle")
    _block(sketch, 8.55, "$H$", 0.9)
    _wire(sketch, 9.0, 9.98, "$x$", "position")
    _feedback_path(sketch, 7.5, 3.8, 1.0, "angle")
    _feedback_path(sketch, 9.35, 1.0, 1.6, "position")
    return sketch.figure
