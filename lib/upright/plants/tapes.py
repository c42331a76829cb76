"""A plant's equations as data, for a program that cannot run Python. See docs/engine.md."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from upright.arguments import Array
from upright.engine.function import Function, nearby
from upright.engine.tape import Tape
from upright.engine.tracer import flattened
from upright.plants.plant import Plant, initial_state
from upright.validation.recording import explained


def tape_of(
    plant: Plant, parameters: Mapping[str, float], function: Callable[..., Any], *example: Array
) -> Tape:
    """The tape of `function(plant, *arguments)`, for arguments like the example's.

    Its inputs are these parameters, which are attributes or a `Mechanism`'s, and then the entries
    of the arguments. If it cannot be recorded, a ValueError shows the line that stopped it.
    """

    def varied(values: Array, *inputs: Array) -> Any:
        changed = plant._with_parameters(dict(zip(parameters, values, strict=True)))
        return flattened(function(changed, *inputs))

    given = np.array([*parameters.values()], dtype=float), *example
    count = len(varied(*map(np.copy, given)))  # a fault of the function's own is raised here
    with explained("the plant"):
        return Function("the plant", varied, count, *given, recorded=False).record()


def require_settable(plant: Plant, name: str, values: Iterable[float]) -> None:
    """Check that to set this parameter to each value is the same as to make the plant with it."""
    state = nearby(initial_state(plant, None), 0.1)
    force = nearby(np.zeros(len(plant.input_names)), 0.1)

    def alike(first: Plant, second: Plant) -> bool:
        a, b = (flattened(each.rates(state.copy(), force.copy())) for each in (first, second))
        return np.allclose(a, b, rtol=1e-9, atol=0, equal_nan=True)

    # This can be tried only if the plant keeps each of its constructor's arguments by its name.
    takes = [each for each in inspect.signature(type(plant)).parameters if each[0] != "_"]
    if name not in takes or not all(hasattr(plant, each) for each in takes):
        return
    given = {each: getattr(plant, each) for each in takes}
    if not alike(type(plant)(**given), plant):
        return
    for value in values:
        if not alike(type(plant)(**given | {name: value}), plant._with_parameters({name: value})):
            raise ValueError(
                f"the plant works something out from {name} once, when it is made, and a slider "
                "could not change that. Work it out in rates, or in a @property"
            )
