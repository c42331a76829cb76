"""Numerical methods that the plants and controllers use. Nothing here knows what a plant is."""
