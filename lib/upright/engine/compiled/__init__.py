"""The integrator, which Numba compiles. Start reading at `integrator.py`."""
