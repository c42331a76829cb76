"""Control laws, and their design.

Read controller.py first, then pid.py, lqr.py and the rest in any order. The files model_based.py
and wiring.py fit a controller to a plant, and can be skipped.
"""
