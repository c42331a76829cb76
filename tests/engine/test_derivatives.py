"""`linearize`, against SymPy's derivatives and closed forms, with a tape and without."""

import numpy as np
import pytest
import sympy as sp
from numpy.testing import assert_allclose

from support.students import plant_of

x, v = sp.symbols("x v", real=True)
FORMULAS = [
    x * v - v / x + sp.sqrt(x) * sp.log(v),
    sp.sin(x * v) + sp.cos(x) * sp.tan(v),
    sp.asin(x) * sp.acos(v) + sp.atan2(x, v),
    sp.exp(x) * sp.tanh(v) + sp.sinh(x) / sp.cosh(v) + x**v,
    sp.Abs(x - 1) * sp.Max(x, v) - sp.Min(x**2, v) + sp.Piecewise((x, v > 0.5), (v**3, True)),
]

both_ways = pytest.mark.parametrize("form", [np.positive, float], ids=["recorded", "called"])


def slopes(function, at, form):
    plant = plant_of(lambda s, u: (s[1], function(form(s[0]), s[1])))
    return plant.linearize(at, moving=True).A[1]


@both_ways
@pytest.mark.parametrize("formula", FORMULAS, ids=range(len(FORMULAS)))
def test_they_are_the_derivatives(formula, form):
    for at in np.random.default_rng(1).uniform(0.1, 0.9, (4, 2)):
        exact = [float(formula.diff(each).subs({x: at[0], v: at[1]})) for each in (x, v)]
        found = slopes(sp.lambdify([x, v], formula), at, form)
        assert_allclose(found, exact, rtol=1e-13 if form is np.positive else 1e-6)


@both_ways
@pytest.mark.parametrize("gap", [1e-12, 1e-9, 2e-6, 1.0, 1e6])
@pytest.mark.parametrize("part", [0, 0.2])
def test_they_hold_at_any_scale(gap, part, form):
    found = slopes(lambda x, v: gap**3 / (gap - x) ** 2 - 5 * x, [part * gap, 0], form)
    assert found[0] == pytest.approx(2 / (1 - part) ** 3 - 5, rel=1e-5)


@both_ways
@pytest.mark.parametrize(
    ("function", "slope"),
    [
        (lambda x, v: np.maximum(x, 0), 0.5),
        (lambda x, v: np.sign(x) * np.maximum(abs(x), 0), 1),
        (lambda x, v: np.sign(x) * np.maximum(abs(x) - 0.01, 0), 0),
        (lambda x, v: x * np.hypot(x, v), 0),
        (lambda x, v: (x + 1) ** 2 - 1, 2),
        (lambda x, v: np.sin(x + 0.3) + x, np.cos(0.3) + 1),
        (lambda x, v: (x + 300) - 300 + x, 2),
        (lambda x, v: (x + 101_325) / 3 + x, 4 / 3),
        (lambda x, v: np.interp(x, [-10, -5, 0, 5, 10], [-7, -5, 0, 5, 7]), 1),
        (lambda x, v: np.maximum((1 + x) - 1, 0), 0.5),
        (lambda x, v: np.minimum(1 + x, 1) + np.maximum(1 + x, 1), 1),
        (lambda x, v: np.where(x == 0, 0, (1 - np.cos(x)) / (x + (x == 0))), 0.5),
    ],
)
def test_a_corner_has_the_mean_of_its_slopes(function, slope, form):
    assert slopes(function, [0, 0], form)[0] == pytest.approx(slope, abs=2e-5)


@both_ways
@pytest.mark.parametrize(
    "jump", [np.sign, np.floor, lambda x: x > 0, lambda x: x % 1, lambda x: np.sign((2 + x) - 2)]
)
def test_a_jump_is_refused(jump, form):
    with pytest.raises(ValueError, match="rates jump as x changes"):
        slopes(lambda x, v: 1.0 * jump(x), [0, 0], form)
