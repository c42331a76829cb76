import itertools

import control
import mpmath
import numpy as np
import pytest
import threadpoolctl
from numpy.testing import assert_allclose
from scipy import linalg

import upright as up
from support.rods import REFERENCE, STICK_A, STICK_B, X_AXIS, both_axes, random_rod, weights

STICK = STICK_A, STICK_B


def test_beckmans_printed_digits():
    K = up.lqr(up.Rod().linearize(), np.eye(8), np.eye(2)).K
    printed = both_axes([-1.0, -2.06318, -25.7842, -4.50866])
    assert_allclose([[float(f"{k:.6g}") for k in row] for row in K], printed, rtol=0, atol=1e-12)


@pytest.mark.parametrize("case", REFERENCE["designs"])
def test_gains_and_poles_match_fifty_digits(case):
    K, _, poles = up.lqr(up.Rod(**case["rod"]).linearize(), weights(case["q"]), case["r"])
    assert_allclose(K, both_axes(case["k"]), rtol=1e-7, atol=1e-11 * np.abs(K).max())
    for pole in np.array(case["poles"]) @ [1, 1j]:
        assert np.sum(np.abs(poles / pole - 1) < 1e-7) == 2


def test_closed_forms():
    # The double integrator, from Tedrake's Underactuated Robotics, chapter 8.
    K, S, _ = up.lqr(([[0, 1], [0, 0]], [0, 1]), 1, 1)
    assert_allclose(K, [[1, 3**0.5]])
    assert_allclose(S, [[3**0.5, 1], [1, 3**0.5]])
    # x[k+1] = x[k] + u[k] has S² = S + 1.
    golden = (1 + 5**0.5) / 2
    K, S, poles = up.lqr(control.ss(1, 1, 1, 0, dt=0.1), 1, 1)
    assert_allclose([K[0, 0], S[0, 0], poles[0]], [1 / golden, golden, golden**-2])


def test_a_stable_mode_that_the_input_cannot_move_is_fine():
    Q = np.array([[9, 6], [6, 4]])  # example 1.2 of the CAREX collection
    assert_allclose(up.lqr(([[4, 3], [-4.5, -3.5]], [1, -1]), Q, 1).S, (1 + 2**0.5) * Q)


def test_an_unstable_mode_that_costs_nothing_is_still_stabilised():
    assert_allclose(up.lqr((3, 1), 0, 1).poles, [-3])


def test_round_off_is_not_taken_for_a_mistake():
    Q = np.diag([10.0, 1, 100, 1])
    Q[0, 2], Q[2, 0] = 3.3, np.nextafter(3.3, 4)
    assert_allclose(up.lqr(STICK, Q, 1).K, [[-3.16228, -4.39492, -39.26239, -9.47908]], atol=6e-6)


@pytest.mark.parametrize("Q", [1, [1, 1, 1, 1], np.eye(4, dtype=int).tolist()])
@pytest.mark.parametrize("R", [1, [1], [[1]]])
def test_input_as_people_type_it(Q, R):
    K = up.lqr((STICK_A.tolist(), STICK_B.ravel().tolist()), Q, R).K
    assert_allclose(K, [[-1, -2.23618, -29.43249, -7.37112]], atol=6e-6)


def test_arguments_are_left_alone():
    given = STICK_A.copy(), STICK_B.copy(), np.eye(4)
    up.lqr(given[:2], given[2], 1)
    assert all(map(np.array_equal, given, (STICK_A, STICK_B, np.eye(4))))


@pytest.mark.parametrize(
    ("plant", "Q", "R", "complaint"),
    [
        (STICK, 1, -1, "^R must be positive definite"),
        (STICK, 1, 0, "^R must be positive definite"),
        (STICK, [1, 1, -5, 1], 1, "^Q must be positive semidefinite"),
        (STICK, [1e9, 1, -1e-3, 1], 1, "^Q must be positive semidefinite"),
        (STICK, np.triu(np.ones((4, 4))), 1, "^Q must be symmetric"),
        (STICK, np.eye(3), 1, r"^Q must be a 4×4 matrix.*\(3, 3\)"),
        (STICK, [1, np.nan, 1, 1], 1, "^Q must be made of finite"),
        (STICK, [0, 0, 1, 1], 1, r"x\[0\].*position would drift"),
        (up.Rod().linearize(), [0, 1, 1, 1, 1, 1, 1, 1], 1, "motion of x that.*would drift"),
        (up.Rod().linearize().sample(0.01), [0] * 4 + [1] * 4, 1, "x, y.*would drift"),
        ((np.ones((2, 3)), [1, 1]), 1, 1, "^A must be square"),
        ((STICK_A, [1, 1]), 1, 1, "^B must have 4 rows"),
        (up.Rod(), 1, 1, r"^plant must be.*rod.linearize\(\)"),
    ],
)
def test_a_problem_with_no_answer_is_refused(plant, Q, R, complaint):
    with pytest.raises(ValueError, match=complaint):
        up.lqr(plant, Q, R)


@pytest.mark.parametrize("seed", range(20))
def test_what_cannot_be_stabilised_is_refused_in_any_coordinates(seed):
    random = np.random.default_rng(seed)
    weightless = up.Rod(*10 ** random.uniform(-1, 1, 3), gravity=0).linearize()
    twins = linalg.block_diag(STICK_A, STICK_A[2:, 2:]), np.vstack([STICK_B, STICK_B[2:]])
    for A, B in (weightless.A, weightless.B), twins:
        turn = np.linalg.qr(random.normal(size=A.shape)).Q
        for pair in (A, B), (turn @ A @ turn.T, turn @ B):
            with pytest.raises(ValueError, match="not stabilisable"):
                up.lqr(pair, 10 ** random.uniform(-3, 3, len(A)), 1)


def test_two_unequal_sticks_can_be_stabilised():
    A = linalg.block_diag(STICK_A, STICK_A[2:, 2:] * [1.2, 1])
    B = np.vstack([STICK_B, 1.2 * STICK_B[2:]])
    assert_allclose(up.lqr((A, B), 1, 1).K, control.lqr(A, B, np.eye(6), 1)[0], rtol=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_the_gains_stabilise_and_solve_the_riccati_equation(seed):
    random = np.random.default_rng(seed)
    plant = random_rod(random).linearize()
    Q, R = np.diag(10 ** random.uniform(-3, 3, 8)), np.diag(10 ** random.uniform(-3, 3, 2))
    K, S, _ = up.lqr(plant, Q, R)
    closed = plant.A - plant.B @ K
    assert np.linalg.eigvals(closed).real.max() < 0
    cost = Q + K.T @ R @ K
    assert_allclose(closed.T @ S + S @ closed, -cost, atol=1e-8 * np.abs(cost).max())


def exact_gains(A, B, q, r):
    """From the Hamiltonian's stable eigenvectors, at 80 digits."""
    with mpmath.workdps(80):
        a, b = (np.vectorize(mpmath.mpf)(matrix) for matrix in (A, B))
        values, vectors = mpmath.eig(
            mpmath.matrix(np.block([[a, -b @ b.T / r], [-np.diag(q), -a.T]]).tolist())
        )
        stable = np.array(vectors.tolist())[:, [value.real < 0 for value in values]]
        top, bottom = (mpmath.matrix(half.tolist()) for half in (stable[:4], stable[4:]))
        return [float(k.real) for k in mpmath.matrix(b.T.tolist()) * bottom * top**-1 / r]


def test_extreme_weights_are_right_or_refused():
    plant = up.Rod().linearize()
    A, B = plant.A[X_AXIS][:, X_AXIS], plant.B[X_AXIS, :1]
    answered = 0
    for position, tilt, r in itertools.product([1e-14, 1.3e-10, 1, 1e14], repeat=3):
        q = [position, 1, tilt, 1]
        try:
            K = up.lqr((A, B), q, r).K
        except ValueError:
            continue
        answered += 1
        assert_allclose(K[0], exact_gains(A, B, q, r), rtol=1e-5)
    assert answered >= 25


def test_it_solves_on_one_thread_and_leaves_the_others_as_it_found_them(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}

    solve, seen = linalg.solve_continuous_are, []
    monkeypatch.setattr(
        linalg, "solve_continuous_are", lambda *a: seen.append(threads()) or solve(*a)
    )
    with threadpoolctl.threadpool_limits(2):
        before = threads()
        up.lqr(up.Rod().linearize(), 1, 1)
        assert threads() == before
    assert seen == [{1}]
