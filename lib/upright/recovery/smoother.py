"""The `smoother` method: one motion that obeys the dynamics, fitted to the whole record.

The centre of oscillation, p = c + L n, accelerates only along the stick, apart from gravity. So
n is the direction of p'' + g e_z, and any smooth curve p(t) gives an exact motion and its force.
We take p to be a spline, and minimise

    Σ |marker − its place on the stick|²  +  Σ (weight for each axis) × (c'''' + τ c''''')²

by the Gauss–Newton method. The two weights, sideways and upward, and the markers' noise are chosen
by maximum marginal likelihood. The inverse of the Hessian at the minimum gives the error bars.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_solve_banded, cholesky_banded
from scipy.optimize import Bounds, minimize

from upright.arguments import Array
from upright.plants.stick import Stick
from upright.recovery.splines import WIDTH, Basis, Jacobian, apply_stencil, inverse_band
from upright.recovery.track import UP, MethodResult, Track, normalize

KNOT_RATE = 20.0
"""Pieces of the spline in a second. It can follow motion up to about half this, in Hz."""

BANDWIDTHS = 0.5, 30.0
"""The range in which the weights are sought, as the frequency above which they smooth, Hz."""

OUTLIER_THRESHOLD = 5.0
"""A point loses weight when its residual is more than this many standard deviations."""

LAG = 0.026
"""τ, s. It adds to the penalty on fast changes, which a muscle's lag makes unlikely."""

END_STENCIL = np.array([1.0, -6, 15, -20, 15, -6, 1])
"""A sixth difference, which is penalised at each end of the spline. The data barely constrain
the outermost coefficients, which would otherwise oscillate."""

MAX_STEPS, MAX_ROUNDS = 40, 8
BAND = 3 * (WIDTH + 3)  # a difference spans up to three pieces


def motion(stick: Stick, *p: Array) -> tuple[Array, Array]:
    """The stick's state and the force, from p and its first four derivatives."""
    l, L = stick.balance_point, stick.center_of_oscillation
    a = p[2] + stick.gravity * UP
    n, rate = normalize(a, p[3])
    size, growth = ((n * v).sum(axis=1, keepdims=True) for v in (a, p[3]))
    across = normalize(a, p[4])[1] - 2 * growth / size * rate
    n_ddot = across - n * (rate * rate).sum(axis=1, keepdims=True)  # n''
    state = np.hstack([p[0] - L * n, p[1] - L * rate, n, rate])
    return state, stick.mass * (a - (L - l) * n_ddot)


@dataclass(frozen=True)
class Quadratic:
    """A local model of the cost's three parts: marker residuals, and roughness sideways and up.

    For a step δ, each is value + 2 gradient·δ + δ·hessian δ. The Hessians are banded.
    """

    values: Array
    gradients: Array
    hessians: Array

    def solve(self, weights: Array) -> tuple[Array, float, Array]:
        """The Gauss–Newton step, the cost that it predicts, and the Hessian's Cholesky factor."""
        hessian = (weights @ self.hessians.reshape(3, -1)).reshape(BAND, -1)
        factor = cholesky_banded(hessian, lower=True, check_finite=False)
        gradient = weights @ self.gradients
        step = -cho_solve_banded((factor, True), gradient, check_finite=False)
        return step.reshape(-1, 3), float(weights @ self.values + gradient @ step), factor


class Fit:
    """The cost as a function of the spline's coefficients."""

    def __init__(self, track: Track) -> None:
        self.track, self.L = track, track.stick.center_of_oscillation
        self.point_weights = track.seen.astype(float)
        """The weight of each point."""
        self.spacing = max(1, round(track.rate / KNOT_RATE)) / track.rate
        pieces = math.ceil(track.time[-1] / self.spacing - 1e-6)
        self.frames = Basis(track.time, self.spacing, pieces)
        # The hand's roughness is taken by differences, on a grid of two points to a piece.
        self.grid = Basis(np.arange(2 * pieces + 1) * self.spacing / 2, self.spacing, pieces)
        lag = 2 * LAG / self.spacing
        self.stencil = np.convolve([1, -4, 6, -4, 1], [0.5 - lag, 0.5 + lag])
        blocks = np.tile(END_STENCIL[:, None, None] * np.eye(3), (2, 1, 1, 1))
        self.end_jacobians = [
            Jacobian(blocks, np.arange(2) + at) for at in (0, self.frames.size - 8)
        ]

    def pose(self, basis: Basis, coefficients: Array) -> tuple[Array, Array, Array]:
        """c, n, and the length of p'' + g e_z."""
        a = basis.curve(coefficients, 2) + self.track.stick.gravity * UP
        size = np.linalg.norm(a, axis=1, keepdims=True)
        return basis.curve(coefficients, 0) - self.L * a / size, a / size, size

    def direction_jacobian(self, basis: Basis, coefficients: Array) -> Array:
        """The Jacobian of n with respect to p''."""
        _, n, size = self.pose(basis, coefficients)
        return np.asarray((np.eye(3) - n[:, :, None] * n[:, None]) / size[..., None])

    def marker_residuals(self, coefficients: Array) -> Array:
        marker_residuals = self.track.residuals(*self.pose(self.frames, coefficients)[:2])
        return np.where(self.track.seen[..., None], marker_residuals, 0.0)

    def residuals(self, coefficients: Array) -> tuple[Array, Array, Array]:
        """What the cost squares: weighted marker residuals, end penalties, and roughness."""
        return (
            np.sqrt(self.point_weights)[..., None] * self.marker_residuals(coefficients),
            np.array(
                [
                    apply_stencil(END_STENCIL, coefficients[:8]),
                    apply_stencil(END_STENCIL, coefficients[-8:]),
                ]
            ),
            apply_stencil(self.stencil, self.pose(self.grid, coefficients)[0]),
        )

    def quadratic_model(self, coefficients: Array) -> Quadratic:
        gradients = np.zeros((3, coefficients.size))
        hessians = np.zeros((3, BAND, coefficients.size))
        marker_residuals, end_residuals, roughness = self.residuals(coefficients)

        root = np.sqrt(self.point_weights)[..., None, None]  # by frame and marker
        arms = (self.track.distances - self.L)[:, None, None]
        dn_dacceleration = self.direction_jacobian(self.frames, coefficients)[:, None]
        markers = self.frames.jacobian({0: root * np.eye(3), 2: root * arms * dn_dacceleration})
        markers.add_to(
            gradients[0], hessians[0], -marker_residuals.reshape(len(marker_residuals), -1)
        )
        for end, residual in zip(self.end_jacobians, end_residuals, strict=True):
            end.add_to(gradients[0], hessians[0], residual)

        dn_dacceleration = self.direction_jacobian(self.grid, coefficients)
        hand = self.grid.jacobian({0: np.eye(3), 2: -self.L * dn_dacceleration}).with_stencil(
            self.stencil
        )
        for part, axes in (1, slice(2)), (2, slice(2, 3)):
            along = Jacobian(hand.blocks[:, :, axes], hand.first)
            along.add_to(gradients[part], hessians[part], roughness[:, axes])
        return Quadratic(
            _cost_parts(marker_residuals, end_residuals, roughness), gradients, hessians
        )

    def weights(self, bandwidths: Array) -> Array:
        """The weights that halve a motion of the hand at these frequencies, roughly."""
        points = self.track.rate * self.spacing / 2 * len(self.track.distances)
        return np.append(1.0, points / (np.pi * bandwidths * self.spacing) ** 8)

    def minimize_cost(self, coefficients: Array, weights: Array) -> tuple[Array, Quadratic]:
        """Minimise the cost by Gauss–Newton steps, with a backtracking line search."""
        # The tolerance is relative, so that a long record needs no more steps than a short one.
        tolerance = max(0.1 / self.point_weights.size, 2.5e-5)
        floor = self.point_weights.sum() * 1e-12
        for _ in range(MAX_STEPS):
            model = self.quadratic_model(coefficients)
            step, predicted, _ = model.solve(weights)
            cost = weights @ model.values
            if cost - predicted < (cost + floor) * tolerance:
                return coefficients + step, model
            candidates = (coefficients + step / 2**halvings for halvings in range(20))
            better = next(
                (c for c in candidates if weights @ _cost_parts(*self.residuals(c)) < cost), None
            )
            if better is None:
                break
            coefficients = better
        raise LinAlgError

    def fit_hyperparameters(self, model: Quadratic, bandwidths: Array) -> tuple[Array, float]:
        """The bandwidths and the noise of greatest marginal likelihood."""
        # The penalty's null space has five dimensions on each axis. Sideways it has two more: the
        # free fall, forward and backward in time.
        # An axis that one camera could not see has no noise, and must not count as evidence.
        axes = [0, 2] if self.track.planar else [0, 1, 2]
        ranks = np.array([(len(axes) - 1) * (self.frames.size - 7), self.frames.size - 5])
        degrees_of_freedom = len(axes) * self.point_weights.sum()
        # A filter shrinks the residuals and perspective enlarges them, so then use `track.noise`.
        known = self.track.noise if self.track.planar or self.track.cutoff < math.inf else None

        def negative_log_likelihood(logs: Array) -> float:
            weights = self.weights(np.exp(logs))
            try:
                _, cost, factor = model.solve(weights)
            except LinAlgError:
                return 1e300
            fit = (
                cost / known**2
                if known
                else degrees_of_freedom * np.log(max(cost, degrees_of_freedom * 1e-12))
            )
            pivots = factor[0].reshape(-1, 3)[:, axes]
            return float(fit + 2 * np.log(pivots).sum() - ranks @ np.log(weights[1:]))

        start = np.log(bandwidths)
        simplex = start + 0.1 * np.sign(np.log(4.0) - start) * np.eye(3, 2, -1)
        logs = minimize(
            negative_log_likelihood,
            start,
            method="Nelder-Mead",
            bounds=Bounds(*np.log(BANDWIDTHS)),
            options={"initial_simplex": simplex, "xatol": 0.01, "fatol": np.inf},
        ).x
        cost = model.solve(self.weights(np.exp(logs)))[1]
        return np.exp(logs), known or float(np.sqrt(max(cost / degrees_of_freedom, 1e-12)))

    def reweight_outliers(self, coefficients: Array) -> float:
        """Give outliers less weight, and return the largest change in a weight."""
        distance, seen = (
            np.linalg.norm(self.marker_residuals(coefficients), axis=2),
            self.track.seen,
        )
        # 1.538 is the median length of three unit normals. Under 1 mm is never an outlier.
        typical = max(
            np.median(distance[seen]) / 1.538, self.track.noise, 0.001 / OUTLIER_THRESHOLD
        )
        before = self.point_weights
        self.point_weights = seen / np.maximum(distance / (OUTLIER_THRESHOLD * typical), 1.0) ** 4
        return float(np.abs(self.point_weights - before).max())


def _cost_parts(marker_residuals: Array, end_residuals: Array, roughness: Array) -> Array:
    x, y, z = (roughness**2).sum(axis=0)
    return np.array([(marker_residuals**2).sum() + (end_residuals**2).sum(), x + y, z])


def estimate(track: Track) -> MethodResult:
    fit, bandwidths = Fit(track), np.array([4.5, 3.5])
    # From an upright stick at rest, the first step is the fit of the linear model.
    coefficients = np.zeros((fit.frames.size, 3))
    try:
        # Outliers are found first, while the curve is too stiff to follow them.
        for _ in range(MAX_ROUNDS):
            coefficients, model = fit.minimize_cost(coefficients, fit.weights(bandwidths))
            if fit.reweight_outliers(coefficients) < 0.1:
                break
        for _ in range(MAX_ROUNDS):
            before = bandwidths
            bandwidths, noise = fit.fit_hyperparameters(model, bandwidths)
            change = max(
                fit.reweight_outliers(coefficients), np.abs(np.log(bandwidths / before)).max()
            )
            coefficients, model = fit.minimize_cost(coefficients, fit.weights(bandwidths))
            if change < 0.1:
                break
        factor = model.solve(fit.weights(bandwidths))[2]
    except LinAlgError:
        raise ValueError(
            "the smoother did not converge: it found no motion of a balanced stick near the markers"
        ) from None

    p = [fit.frames.curve(coefficients, k) for k in range(5)]
    state, force = motion(track.stick, *p)
    jacobian = fit.frames.jacobian(_force_derivatives(track.stick, p))
    covariance = noise**2 * jacobian.covariance(inverse_band(factor))
    settings = {"bandwidths": tuple(bandwidths.tolist()), "noise": noise}
    return MethodResult(
        state, force, dict(settings), covariance, track.seen & (fit.point_weights < 0.25)
    )


def _force_derivatives(stick: Stick, p: list[Array]) -> dict[int, Array]:
    """The force's derivatives with respect to p'', p''' and p'''', by a complex step."""

    def derivative(k: int, axis: Array) -> Array:
        return motion(stick, *p[:k], p[k] + 1e-20j * axis, *p[k + 1 :])[1].imag * 1e20

    return {k: np.stack([derivative(k, axis) for axis in np.eye(3)], axis=-1) for k in (2, 3, 4)}
