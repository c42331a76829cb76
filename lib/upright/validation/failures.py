"""Why a run could not go on, in the reader's terms."""

from collections.abc import Callable

import numpy as np

from upright.arguments import Array
from upright.engine.system import IntegrationError, Moment

Formula = Callable[[Moment], Array]


def explanation(stuck: IntegrationError, rates: Formula, force: Formula) -> ValueError:
    """`rates` are the whole loop's, and `force` is all that acts on the plant."""
    when = f"at t = {stuck.moment.time:.6g} s"
    if stuck.why == "overflow":
        return ValueError(
            f"{when} the state had grown until its rates overflowed: the motion is unstable. "
            "Shorten the duration, or stabilise it"
        )
    if stuck.why == "history":
        cause = "One delay takes more steps than can be kept. Shorten it, or give a sample_time"
    elif stuck.why == "not finite":
        cause = "The plant's rates are not finite there"
    elif _force_jumps(rates, force, stuck.moment):
        cause = (
            "A controller that switches without end or draws random numbers needs a "
            "sample_time, and one whose forces run away needs a force_limit"
        )
    else:
        cause = (
            "The plant's own rates jump or grow without bound there. For dry friction, write "
            "tanh(v / 0.01) in place of sign(v)"
        )
    return ValueError(f"{when} the motion became too fast to follow. {cause}")


def _force_jumps(rates: Formula, force: Formula, now: Moment) -> bool:
    """A few crude steps cross any jump, and show whether it is in the force."""
    forces, h = [], 1e-7
    with np.errstate(all="ignore"):
        for _ in range(12):
            forces.append(force(now))
            state = now.state + h * rates(now)
            if not np.abs(state).max() < 1e100:
                break
            now = now._replace(time=now.time + h, state=state)
    size = np.abs(forces).max()
    return bool(size > 1e6 or np.ptp(forces, axis=0).max() > 0.01 * size)
