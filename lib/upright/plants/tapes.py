"""A plant's equations as data, for a program that cannot run Python. See docs/engine.md."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from upright.arguments import Array
from upright.engine.function import Function
from upright.engine.tape import Tape
from upright.plants.plant import Plant, initial_state


def tape_of(plant: Plant, method: str, parameters: Mapping[str, float]) -> Tape:
    """`rates`, or another method of a state and a force, as data.

    Its inputs are the state, the force and these parameters: attributes, or a `Mechanism`'s. If it
    cannot be recorded, `Unrecordable` is raised from the line that stopped it.
    """

    def varied(state: Array, force: Array, values: Array) -> Any:
        changed = plant._with_parameters(dict(zip(parameters, values, strict=True)))
        numbers = getattr(changed, method)(state, force)
        return list(numbers.values()) if isinstance(numbers, Mapping) else numbers

    example = initial_state(plant, None), np.zeros(len(plant.input_names)), [*parameters.values()]
    count = len(varied(*map(np.array, example)))
    return Function(f"the plant's {method}", varied, count, *example, recorded=False).record()
