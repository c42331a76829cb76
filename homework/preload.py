"""What each judge needs, loaded once in the process from which the judges are forked."""

import gc

import homework.pool  # noqa: F401
import upright as up

up.simulate(up.Pillar(), None, duration=0.01)  # a process's first run loads the compiled engine
gc.freeze()  # or each judge's garbage collector would touch, and so copy, all of this memory
