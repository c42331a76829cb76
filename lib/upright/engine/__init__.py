"""Recording a function's arithmetic, and the one integrator. It knows no plant and no controller.

operations.py   what a tape may hold
tape.py         a recorded function, as data
tracer.py       the numbers that record what is done to them
function.py     someone else's function: recorded if it can be, and otherwise called
derivatives.py  its Jacobian
system.py       what the integrator solves
solve.py        from a system to the compiled integrator, and back
compiled/       the integrator. Only this folder needs Numba
"""
