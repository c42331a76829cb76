"""Near upright, the rod is one problem twice: in the plane of x and α, and in that of y and β."""

import control
import numpy as np
from numpy.typing import ArrayLike

from upright import arguments
from upright.arguments import Array

# Where each plane's own stand in the whole model: first the x plane's, and then the y plane's.
INPUTS = [0], [1]
OUTPUTS = [0, 2], [1, 3]
STATES = [0, 1, 4, 5], [2, 3, 6, 7]


def one_plane(model: control.StateSpace) -> control.StateSpace:
    """The x half of `rod.linearize()`: states x, x', α, α', input fx, and outputs x and α.

    >>> import upright as up
    >>> up.one_plane(up.Rod().linearize()).B.T
    array([[ 0.,  4.,  0., -6.]])
    """
    if not isinstance(model, control.StateSpace) or (*model.B.shape, len(model.C)) != (8, 2, 4):
        raise arguments.refusal("model", model, "the rod's linear model, rod.linearize()")
    inputs, outputs, states = INPUTS[0], OUTPUTS[0], STATES[0]
    return control.ss(
        model.A[np.ix_(states, states)],
        model.B[np.ix_(states, inputs)],
        model.C[np.ix_(outputs, states)],
        0,
        model.dt,
        states=["x", "x'", "α", "α'"],
        inputs=["fx"],
        outputs=["x", "α"],
    )


def both_planes(matrix: ArrayLike) -> Array:
    """A matrix that was designed for one plane, such as four gains, for use in both.

    >>> both_planes([1, 2, 3, 4])
    array([[1., 2., 0., 0., 3., 4., 0., 0.],
           [0., 0., 1., 2., 0., 0., 3., 4.]])
    """
    half = np.atleast_2d(arguments.array("matrix", matrix))
    by_size = {1: INPUTS, 2: OUTPUTS, 4: STATES}
    if half.ndim != 2 or not set(half.shape) <= by_size.keys():
        raise ValueError(
            "matrix must have 1, 2 or 4 rows and columns, for one plane's input, outputs or "
            f"states, but has shape {half.shape}"
        )
    whole = np.zeros(2 * np.array(half.shape))
    rows, columns = by_size[half.shape[0]], by_size[half.shape[1]]
    for plane in 0, 1:
        whole[np.ix_(rows[plane], columns[plane])] = half
    return whole
