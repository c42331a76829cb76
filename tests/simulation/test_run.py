import numpy as np
import pytest

import upright as up
from support.students import plant_of

ROD = up.Rod()


def test_a_motion_from_elsewhere_becomes_a_run():
    time = np.linspace(0, 2, 201)
    run = up.Run.from_states(ROD, time, [ROD.state(t, tilt_rate=1) for t in time])
    np.testing.assert_allclose(run["alpha"], time, atol=1e-12)
    assert run.fell_at == pytest.approx(np.pi / 2)


@pytest.mark.parametrize(
    ("time", "rows", "said"), [([0, 1, 2], 2, "3 rows"), ([0, 0], 2, "rising"), ([0], 1, "two")]
)
def test_rows_that_do_not_fit_the_clock_are_refused(time, rows, said):
    with pytest.raises(ValueError, match=said):
        up.Run.from_states(ROD, time, [ROD.state()] * rows)


@pytest.mark.parametrize("form", [np.positive, float], ids=["recorded", "called"])
def test_a_run_keeps_the_parameters_that_it_was_made_with(form):
    given = {"k": 1.0}
    spring = plant_of(
        lambda x, f: (x[1], -given["k"] * form(x[0])),
        linear_state=lambda _, x: (given["k"] * form(x[0]), x[1]),
        signals=lambda _, x, f: {"energy": (given["k"] * form(x[0]) ** 2 + x[1] ** 2) / 2},
    )
    runs = []
    for given["k"] in 1.0, 4.0, 9.0:
        runs.append(up.simulate(spring, None, [1, 0], 1))
    assert [run["energy"][-1] for run in runs] == pytest.approx([0.5, 2, 4.5])
    assert [run.linear_state[0, 0] for run in runs] == [1, 4, 9]
