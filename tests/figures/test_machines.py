import numpy as np
import pytest

import upright as up
from upright.figures.diagrams import standing_robot, two_engines

ROCKET, ROBOT = up.Rocket(), up.Robot(locked=False)


def corners(animation, body, row=0):
    x, z, lean = (
        animation.columns[v][row] if isinstance(v, str) else v for v in (*body.at, body.lean)
    )
    points = np.array(body.outline) @ [1, 1j]
    return x + 1j * z + points * np.exp(-1j * np.radians(lean))


def test_the_rockets_nose_is_where_its_state_says_and_its_flame_follows_the_throttle():
    start, lowest = ROCKET.state(x=3, z=20, tilt=0.3), []
    for throttle in 0.4, 1:
        run = up.simulate(ROCKET, lambda t, x, throttle=throttle: (throttle, 0), start, 0.1)
        animation = up.animate(run).animation
        flame, _, hull = (corners(animation, body) for body in animation.scenes[0].bodies)
        assert abs(hull - (3 + 5 * np.sin(0.3) + 1j * (25 + 5 * np.cos(0.3)))).min() < 1e-3
        lowest.append(flame.imag.min())
    assert lowest[0] - lowest[1] == pytest.approx(0.6 * 7 * np.cos(0.3), abs=1e-3)


def test_a_falling_robots_capture_point_does_not_dwarf_its_foot():
    rigid = up.Robot()
    run = up.simulate(rigid, None, rigid.state(push=21), stop_on_fall=True)
    assert run["capture"].max() > 1
    assert 30 < up.animate(run).animation.columns["0.capture_cm"].max() < 50


def test_the_robots_trunk_turns_by_the_lean_and_the_bend():
    animation = up.animate(up.simulate(ROBOT, None, [0.2, 0, 0.5, 0], 0.1)).animation
    trunk = corners(animation, animation.scenes[0].bodies[2]).mean() - 0.9j * np.exp(-0.2j)
    assert np.arctan2(trunk.real, trunk.imag) == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("plant", "start"), [(ROCKET, ROCKET.state(x=-30, wind=-9)), (ROBOT, ROBOT.state(push=-30))]
)
def test_the_machine_stays_in_view_and_has_a_still(plant, start):
    player = up.animate(up.simulate(plant, None, start, stop_on_fall=True, step=0.1))
    (scene,) = player.animation.scenes
    left, right, bottom, top = scene.window
    for row in 0, -1:
        points = corners(player.animation, next(b for b in scene.bodies if b.color == "angle"), row)
        assert left < points.real.min() < points.real.max() < right
        assert bottom < points.imag.min() < points.imag.max() < top
    assert player.png().startswith(b"\x89PNG")


@pytest.mark.parametrize("draw", [standing_robot, two_engines])
def test_a_diagrams_words_are_on_the_paper(draw):
    figure = draw()
    figure.draw_without_rendering()
    for text in (text for text in figure.axes[0].texts if text.get_text()):
        assert all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners())
