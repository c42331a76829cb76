"""A controller as C, for a microcontroller."""
