"""A state-space realization of a transfer function, without Slycot."""

from typing import Any

import control
import numpy as np
from scipy import linalg, signal

from upright import arguments
from upright.arguments import Array
from upright.numerics.modes import growth


def realization(name: str, system: Any) -> control.StateSpace:
    """A transfer function as a state-space system, with the same names. SciPy does each entry."""
    if isinstance(system, control.StateSpace):
        return system
    if not isinstance(system, control.TransferFunction):
        raise arguments.refusal(name, system, "a control.tf or a control.ss")
    As, Bs, Cs, D = [], [], [], np.zeros((system.noutputs, system.ninputs))
    for i, j in np.ndindex(D.shape):
        top, bottom = system.num[i][j], system.den[i][j]
        if len(top) > len(bottom):
            raise ValueError(
                f"{name} is improper, with more zeros than poles, and nothing can differentiate "
                "exactly. Add a filter pole, as in kd * s / (0.01 * s + 1)"
            )
        if len(bottom) == 1 or not top.any():
            D[i, j] = top[0] / bottom[0]
            continue
        A, B, C, direct = signal.tf2ss(top, bottom)
        # The states are the output and its free derivatives, so a start can be given in its terms.
        # Each is scaled by the quickest pole, or round-off in the last would swamp the first.
        responses = [(C @ np.linalg.matrix_power(A, k) @ B).item() for k in range(len(A))]
        scale = max(1.0, *np.abs(np.roots(bottom))) ** np.arange(len(A))
        As.append(np.flip(A) * scale / scale[:, None])
        Bs.append(np.outer(responses / scale, np.eye(system.ninputs)[j]))
        Cs.append(np.outer(np.eye(system.noutputs)[i], np.eye(len(A))[0]))
        D[i, j] = direct.item()
    A = linalg.block_diag(np.empty((0, 0)), *As)
    B, C = np.vstack([D[:0], *Bs]), np.hstack([D[:, :0], *Cs])
    poles = np.linalg.eigvals(A)
    growing = poles[growth(poles, system.isdtime(strict=True)) > 1e-9]
    if len(As) > 1 and np.isclose(growing, growing[:, None], rtol=1e-4).sum() > len(growing):
        A, B, C = _minimal(A, B, C)  # or an entry's own copy of a pole would run away unseen
        somewhere = 1j * np.geomspace(0.1, 10, 5) * np.abs(growing).max()
        if not np.allclose(control.ss(A, B, C, D)(somewhere), system(somewhere), 1e-6, 1e-12):
            raise ValueError(f"the entries of {name} share unstable poles. Give it as a control.ss")
    states = [f"x[{i}]" for i in range(len(A))]
    if system.issiso() and states and not D.any():
        states[0] = system.output_labels[0]
    names = {"inputs": system.input_labels, "outputs": system.output_labels, "states": states}
    return control.ss(A, B, C, D, system.dt, **names)


def _minimal(A: Array, B: Array, C: Array) -> tuple[Array, Array, Array]:
    """A minimal realization: the controllable part and then, by duality, its observable part."""
    for _ in range(2):
        basis = linalg.orth(B)
        for _ in A:
            basis = linalg.orth(np.hstack([basis, A @ basis / np.abs(A).max()]), 1e-11)
        A, B, C = (basis.T @ A @ basis).T, (C @ basis).T, (basis.T @ B).T
    return A, B, C
