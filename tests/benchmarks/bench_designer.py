"""The work of moving a designer's pole. docs/benchmarks.md gives the method and the results."""

import control
import numpy as np
import pytest

import upright as up
from support.designers import Shown, for_exercise_26_5, s
from support.rigs import chain

TIME_MOVES = """
    window.moves = [];
    const request = requestAnimationFrame, contexts = CanvasRenderingContext2D.prototype;
    const clear = contexts.clearRect, drawn = new Set();
    contexts.clearRect = function (...box) { drawn.add(this); clear.apply(this, box); };
    window.pending = 0;
    window.requestAnimationFrame = (paint) => (pending++, request((now) => {
        const began = performance.now();
        paint(now);
        // Reading a pixel makes the browser finish the drawing that it had put off.
        for (const ctx of drawn) ctx.getImageData(0, 0, 1, 1);
        drawn.clear();
        document.body.offsetHeight;  // and this, any layout
        if (moves.length) moves[moves.length - 1] += performance.now() - began;
        pending--;
    }));
    addEventListener("pointermove", () => moves.push(-performance.now()), true);
    addEventListener("pointermove", () => (moves[moves.length - 1] += performance.now()));
"""


def rod():
    designer = for_exercise_26_5()
    designer.set(compensator=-290 * (s + 6) * (s + 2) / (s * (s + 70)))
    return designer


def double_pendulum():
    """An observer and its gains, as one compensator that sees only the upper link's angle."""
    plant = chain(2)
    model = plant.linearize()
    angle = model.output_labels[-1]
    kept = [i for i, name in enumerate(model.state_labels) if name != "x"]
    A, B, C = model.A[np.ix_(kept, kept)], model.B[kept], model.C[-1:, kept]
    K = control.lqr(A, B, np.eye(5), 1)[0]
    L = control.lqr(A.T, C.T, 100 * B @ B.T + np.eye(5), 1)[0].T
    compensator = control.ss(A - B @ K - L @ C, L, K, 0)
    return up.Designer(plant, compensator, angle, start={angle: 1e-4}, duration=5, force_limit=20)


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("made", [rod, double_pendulum])
def test_a_move_of_a_pole(visit, tmp_path, made, width):
    made().save(tmp_path / "designer.html")
    screen = {"width": width, "height": 900}
    page = visit((tmp_path / "designer.html").as_uri(), before=TIME_MOVES, viewport=screen)
    shown = Shown(page.locator(".upright-figure"))
    if width == 360:
        shown.button("Bode").click()
    x, y = shown.handle("Bode", "poles1")
    page.mouse.move(x, y)
    page.mouse.down()
    designs = set()
    for i in range(80):
        page.mouse.move(x + 5 + i % 8 / 2, y)
        page.wait_for_function("!pending", polling=20)
        designs.add(shown.box.input_value())
    work = page.evaluate("moves.slice(-60)")
    middle, most = np.percentile(work, [50, 90])
    print(f"\n{made.__name__} at {width} px: {middle:.1f} ms of work, 90% under {most:.1f} ms")
    assert len(designs) == 8
    assert middle <= 16
