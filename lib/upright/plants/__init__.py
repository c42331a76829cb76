"""The things that are controlled: their parameters, equations of motion and linear models.

Read pillar.py first, then plant.py and rod.py. The files linearization.py, systems.py and tapes.py
connect a plant to other software, and can be skipped.
"""
