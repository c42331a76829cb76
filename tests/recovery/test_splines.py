import numpy as np
import pytest
from scipy.interpolate import BSpline
from scipy.linalg import cholesky_banded

from upright.recovery import splines
from upright.recovery.splines import Basis, apply_stencil, inverse_band

TIME = np.arange(61) / 120
BASIS = Basis(TIME, 0.05, 10)
BUMPS = BSpline(0.05 * np.arange(-7, 18), np.eye(17), 7)
SLOPES = dict(zip((0, 2), np.random.default_rng(0).normal(size=(2, 61, 3, 3)), strict=True))
SLOPES[2] /= 400
DENSE = sum(np.einsum("tb,tij->tibj", BUMPS(TIME, k), s) for k, s in SLOPES.items())
"""The Jacobian by time, entry, coefficient and axis, from SciPy's splines."""


@pytest.fixture(autouse=True, params=[7, 1000])
def batch(request, monkeypatch):
    monkeypatch.setattr(splines, "BATCH", request.param)


def banded(matrix, width=33):
    return np.array([np.append(np.diag(matrix, -k), np.zeros(k)) for k in range(width)])


@pytest.mark.parametrize("derivative", range(5))
def test_the_curve_is_scipys(derivative):
    coefficients = np.random.default_rng(0).normal(size=(17, 3))
    theirs = BUMPS(TIME, derivative) @ coefficients
    assert BASIS.curve(coefficients, derivative) == pytest.approx(theirs)


@pytest.mark.parametrize("stencil", [[1.0], [1.0, -3.0, 0.5], np.arange(15.0)])
def test_the_normal_equations_are_the_dense_ones(stencil):
    weights = np.array([np.convolve(row, stencil[::-1], "valid") for row in np.eye(61)]).T
    vectors = np.random.default_rng(1).normal(size=(61, 3))
    J, r = np.tensordot(weights, DENSE, 1).reshape(-1, 51), weights @ vectors
    gradient, band, stencil = np.zeros(51), np.zeros((33, 51)), np.array(stencil)
    BASIS.jacobian(SLOPES).with_stencil(stencil).add_to(
        gradient, band, apply_stencil(stencil, vectors)
    )
    assert gradient == pytest.approx(J.T @ r.ravel())
    assert band == pytest.approx(banded(J.T @ J))


def test_banded_covariances_are_those_of_the_dense_inverse():
    J = DENSE.reshape(-1, 51)
    H = J.T @ J + np.eye(51)
    inverse = inverse_band(cholesky_banded(banded(H), lower=True))
    dense = (J @ np.linalg.inv(H) @ J.T).reshape(61, 3, 61, 3)
    assert BASIS.jacobian(SLOPES).covariance(inverse) == pytest.approx(
        np.einsum("kikj->kij", dense)
    )
