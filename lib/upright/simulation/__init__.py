"""Running a plant under a controller.

Read simulate.py first, then loop.py and sensor.py. The files experiment.py and law.py hand the loop
to the integrator, and can be skipped. That is Dormand and Prince's Runge–Kutta method, in
engine/compiled.
"""
