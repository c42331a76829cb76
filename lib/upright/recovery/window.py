"""One window of the predictive method: the linearized boundary problem, in closed form.

Numbers in brackets are equations of Bodor, Bencsik and Insperger (2018), whose symbols these are.
Time is counted from the start of the window.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import expm

from upright.arguments import Array

# z = (q''', μ', q'', μ, q', q). K_q[k] and K_mu[k] pick the k-th derivative out of it.
_q3, _mu1, _q2, _mu0, _q1, _q0 = np.split(np.eye(24), [5, 7, 12, 14, 19])
K_q, K_mu = np.array([_q0, _q1, _q2, _q3]), np.array([_mu0, _mu1])


@dataclass(frozen=True)
class Affine:
    """α q'' + β q' + γ q + ε, as in (3.1) and (3.8)."""

    alpha: Array
    beta: Array
    gamma: Array
    epsilon: Array

    def on_z(self, derivative: int) -> Array:
        """The matrix that gives its first three terms from z, or their rate of change."""
        k = derivative
        return np.asarray(self.alpha @ K_q[k + 2] + self.beta @ K_q[k + 1] + self.gamma @ K_q[k])


@dataclass(frozen=True)
class Waves:
    """The functions φ of (3.6): a sine and a cosine at each frequency, rad/s."""

    frequencies: Array

    def __call__(self, time: Array | float) -> Array:
        """φ, as a column for each time."""
        angles = np.multiply.outer(self.frequencies, time)
        return np.stack([np.sin(angles), np.cos(angles)], axis=1).reshape(-1, *np.shape(time))

    def derivative(self) -> Array:
        """D, for which φ' = Dφ."""
        return np.asarray(np.kron(np.diag(self.frequencies), [[0, 1], [-1, 0]]), dtype=float)


@dataclass(frozen=True)
class Plan:
    """The solution z = exp(A_h t) C + Z φ, of (3.25) and (3.26)."""

    A_h: Array
    C: Array
    Z: Array
    waves: Waves

    def sample(self, spacing: float, count: int) -> Array:
        """q, q' and q'', each as `count` rows, `spacing` apart from t = 0."""
        advance, free = expm(self.A_h * spacing), [self.C]
        for _ in range(count - 1):
            free.append(advance @ free[-1])  # (3.21)
        time = np.linspace(0.0, spacing * (count - 1), count)
        z = np.add(free, (self.Z @ self.waves(time)).T)
        return np.asarray(z @ K_q[:3].mT)


def solve(
    E: Affine, g_u: Affine, P: Array, K_1: Array, waves: Waves, start: Array, horizon: float
) -> Plan:
    """The motion from `start` = (q, q') that has g_u = 0 and the least ∫ ‖E − Pφ‖² dt.

    K_1 is the row for which K_1 φ ≈ 1.
    """
    a, b, c, D = E.alpha, E.beta, E.gamma, waves.derivative()
    A_h1 = np.block([[2 * a.T @ a, g_u.alpha.T], [g_u.alpha, np.zeros((2, 2))]])  # (3.9)
    A_h0 = np.vstack([
        2 * (a.T @ b - b.T @ a) @ K_q[3]  # (3.10)
        + 2 * (a.T @ c - b.T @ b + c.T @ a) @ K_q[2]  # (3.11)
        + 2 * (c.T @ b - b.T @ c) @ K_q[1]  # (3.12)
        + 2 * c.T @ c @ K_q[0]  # (3.13)
        - g_u.beta.T @ K_mu[1] + g_u.gamma.T @ K_mu[0],  # (3.16), (3.17)
        g_u.beta @ K_q[3] + g_u.gamma @ K_q[2],  # (3.14), (3.15)
    ])  # fmt: skip
    Q = 2 * (a.T @ P @ D @ D - b.T @ P @ D + c.T @ (P - np.outer(E.epsilon, K_1)))  # (3.18)
    highest = np.linalg.solve(A_h1, np.hstack([-A_h0, np.vstack([Q, np.zeros((2, len(D)))])]))
    A_h = np.vstack([highest[:, :24], K_q[3], K_mu[1], K_q[2], K_q[1]])  # (3.19), (3.20)

    # (3.22) to (3.24), for all of z at once: Z D − A_h Z is the forcing. Taking the columns of
    # each sine and cosine as one complex column turns that into an ordinary linear system.
    forcing = np.vstack([highest[:, 24:], np.zeros((17, len(D)))])
    pairs = (forcing[:, 0::2] + 1j * forcing[:, 1::2]).T[..., None]
    shifted = 1j * waves.frequencies[:, None, None] * np.eye(24) - A_h
    Z = np.linalg.solve(shifted, pairs)[..., 0].T.copy().view(float)

    # At the end of the window, `ending` z must equal `wanted`.
    phi = waves(horizon)
    aim, aim_rate = P @ phi - E.epsilon, P @ D @ phi
    ending = np.vstack([
        2 * a.T @ E.on_z(0) + g_u.alpha.T @ K_mu[0],  # (2.13)
        2 * (b.T @ E.on_z(0) - a.T @ E.on_z(1))
        + g_u.beta.T @ K_mu[0] - g_u.alpha.T @ K_mu[1],  # (2.14)
        g_u.on_z(0),  # (3.27)
        g_u.on_z(1),  # (3.28)
    ])  # fmt: skip
    wanted = np.concatenate([2 * a.T @ aim, 2 * (b.T @ aim - a.T @ aim_rate), -g_u.epsilon, [0, 0]])
    beginning = K_q[:2].reshape(10, 24)  # (2.11), (2.12)
    A_bc = np.vstack([beginning, ending @ expm(A_h * horizon)])  # (3.29)
    b_bc = np.append(start - beginning @ Z @ waves(0.0), wanted - ending @ Z @ phi)
    return Plan(A_h, np.linalg.solve(A_bc, b_bc), Z, waves)  # (3.30)
