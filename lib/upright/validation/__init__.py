"""Checks of a model, a cost, a Lagrangian or a controller, and the wording of each refusal."""
