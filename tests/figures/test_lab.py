import sys
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pytest
from numpy.testing import assert_allclose

import upright as up
from support.rods import REFERENCE, both_axes
from upright.figures.cells import parts
from upright.figures.live import VIEW
from upright.figures.rod_lab import PRESETS, SLIDERS


def test_the_sliders_are_ipywidgets_that_python_reads_and_sets():
    lab = up.RodLab(gravity=1.62, length=3)
    assert isinstance(lab.sliders["gravity"], ipywidgets.FloatSlider)
    lab.sliders["mass"].value = 2
    lab.set(base_mass=0.5, q_position=10, q_tilt=100, r=2, force_limit=5)
    assert_allclose(lab.gains, both_axes(REFERENCE["designs"][3]["k"]), atol=1e-7)
    assert np.hypot(*lab.run().force.T).max() == pytest.approx(5)
    lab.set(force_limit=None)
    assert lab.values["force_limit"] == np.inf


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"gravity": 26}, "^gravity must be between 0 and 25"),
        ({"force_limit": 9}, "^force_limit must be one of 0.02"),
        ({"colour": 1}, "^a setting must be one of gravity"),
        ({"seed": -1}, "^seed must"),
    ],
)
def test_a_refused_value_moves_no_slider(values, complaint):
    lab = up.RodLab()
    with pytest.raises(ValueError, match=complaint):
        lab.set(length=2, **values)
    assert lab.values == up.RodLab().values


def test_a_mistaken_assignment_is_not_silent():
    with pytest.raises(AttributeError):
        up.RodLab().gravity = 1.62


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("preset", PRESETS)
def test_the_kicks_swing_the_rod_visibly_without_lifting_it(preset, seed):
    run = up.RodLab(seed=seed, **PRESETS[preset]).run()
    assert (run.fell_at, run.lifted_at) == (None, None)
    assert np.degrees(run["tilt"].max()) > 8
    assert not run.disturbance[run.time >= 15].any()


def test_without_gravity_there_are_no_gains_but_still_a_run():
    lab = up.RodLab(gravity=0)
    assert lab.gains is None
    assert not lab.run().force.any()


def test_in_colab_the_output_names_the_manager_that_can_show_it(monkeypatch):
    output = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="here")
    )
    monkeypatch.setitem(sys.modules, "google.colab.output", output)
    lab = up.RodLab()
    data, metadata = lab._repr_mimebundle_()
    assert data[VIEW]["model_id"] == lab.widget().model_id
    assert metadata == {VIEW: {"colab": {"custom_widget_manager": {"url": "here"}}}}


def test_a_lab_whose_widgets_were_closed_makes_new_ones_where_they_stood():
    lab = up.RodLab()
    lab.sliders["length"].value = 3
    for part in list(parts(lab.widget())):
        part.close()
    assert all(part.comm is not None for part in parts(lab.widget()))
    lab.sliders["mass"].value = 2
    assert (lab.sliders["length"].value, lab.values["mass"]) == (3, 2)


def corner(name, high):
    slider = SLIDERS[name]
    if name == "force_limit":
        return slider.options[-1 if high else 0]
    return slider.high if high else 0.01 if name == "gravity" else slider.low


@pytest.mark.parametrize("seed", range(12))
def test_it_runs_at_the_corners_of_the_sliders(seed):
    """Half have the least gravity and mass, where the Riccati equation is hardest."""
    highs = dict(zip(SLIDERS, np.random.default_rng(seed).integers(2, size=12), strict=True))
    if seed % 2:
        highs |= {"gravity": 0, "length": 1, "mass": 0, "base_mass": 0, "q_position": 1, "r": 0}
    lab = up.RodLab(**{name: corner(name, high) for name, high in highs.items()})
    run = lab.run()
    assert run.time[-1] == (run.fell_at or 30)
    # The optimal gain on the position is −√(q/r), whatever the rod.
    assert lab.gains[0, 0] == pytest.approx(-np.sqrt(lab.values["q_position"] / lab.values["r"]))
