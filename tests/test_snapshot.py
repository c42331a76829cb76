import threading

import numpy as np
import pytest

import upright as up
from upright.snapshot import frozen, global_names, snapshot

IMPORTS = """
import dataclasses, enum, functools, types
import control, numpy as np, scipy.sparse, sympy as sp, upright as up
K = np.array([[1.0, 2.0]])
"""


def notebook(source, **names):
    names["__name__"] = "__main__"
    exec(IMPORTS + source, names)
    return names


CLASS = """
class Heavy(up.Rod):
    def gain(self): return K[0, 0] * self.own[0]
    def linearize(self): return super().linearize().nstates / 8 * self.gain()
one = Heavy()
object.__setattr__(one, "own", [1])
"""
DATACLASS = """
@dataclasses.dataclass(frozen=True, slots=True)
class Data:
    row: list
    def gain(self): return self.row[0] * K[0, 0]
one = Data([1])
"""
CASES = {
    "rebound": ("f = lambda: K[0, 0]", "K = None"),
    "an entry set": ("f = lambda: K[0, 0]", "K[0, 0] = 5"),
    "scaled in place": ("f = lambda: K[0, 0]", "K *= 2"),
    "deleted": ("f = lambda: K[0, 0]", "del K"),
    "a module": ("f = lambda: np.cos(0)", "np = None"),
    "a builtin": ("f = lambda: max(0, 1)", "max = min"),
    "a builtin hidden before": ("max = 3\nf = lambda: max(0, 1)", ""),
    "in a comprehension": ("f = lambda: next(K[0, i] for i in [0])", "K *= 2"),
    "a helper": ("g = lambda n: g(n - 1) if n else K[0, 0]\nf = lambda: g(2)", "K *= 2; g = 0"),
    "a closure": ("f = (lambda n: lambda: n * K[0, 0])(1)", "K *= 2"),
    "defaults": ("f = lambda a=K, *, b=K: a[0, 0] * b[0, 0]", "K *= 2"),
    "a function in a dict": ("d = {'a': lambda: K[0, 0]}\nf = lambda: d['a']()", "K *= 2"),
    "a function in a model": (
        "P = control.nlsys(lambda t, x, u, _: K[0, :1], states=1, inputs=1)\n"
        "f = lambda: P.dynamics(0, [0], [0])[0]",
        "K *= 2",
    ),
    "a partial": ("g = functools.partial(lambda k: (k * K)[0, 0], K)\nf = lambda: g()", "K *= 2"),
    "a method": (CLASS + "g = one.gain\nf = lambda: g()", "K *= 2"),
    "beside what cannot be copied": (
        "a = [1]; b = [a, (x for x in a)]\nf = lambda: a[0] * len(b) / 2",
        "a[0] = 2",
    ),
    "containers": ("d = {'a': [(K,)]}\nf = lambda: d['a'][0][0][0, 0]", "K *= 2; d['a'].clear()"),
    "a set": ("s = {0}\nf = lambda: len(s)", "s.add(1)"),
    "a loop": ("a = [1]; a.append(a)\nf = lambda: a[1][1][0]", "a[0] = 2"),
    "keyed by a plant": (
        "class P(up.Plant):\n  state_names = input_names = ('x',)\n"
        "  def rates(self, x, u): return u\np = P(); d = {p: K}\nf = lambda: d[p][0, 0]",
        "K *= 2",
    ),
    "keyed by a function": ("g = lambda: K\nd = {g: 1}\nf = lambda: d[g]", "d.clear()"),
    "a SymPy matrix": ("M = sp.eye(2)\nf = lambda: M[0, 0]", "M[0, 0] = 5"),
    "a sparse matrix": ("M = scipy.sparse.csr_array(K)\nf = lambda: M[0, 0]", "M[0, 0] = 5"),
    "a model": ("P = control.ss(1, 1, 1, 0)\nf = lambda: P.A[0, 0]", "P.A[0, 0] = 5"),
    "a design": ("r = up.lqr(([[0]], [1]), 1, 1)\nf = lambda: r.K[0, 0]", "r.K[0, 0] = 5"),
    "a namespace": ("n = types.SimpleNamespace(a=1)\nf = lambda: n.a", "n.a = 2"),
    "a cache": ("f = functools.cache(lambda: K[0, 0])", "K *= 2"),
    "a cached helper": ("g = functools.cache(lambda: K[0])\ng()\nf = lambda: g()[0]", "K *= 2"),
    "lambdified": ("x = sp.Symbol('x'); g = sp.lambdify(x, sp.cos(x))\nf = lambda: g(0)", "g = 0"),
    "an object": (CLASS + "f = lambda: one.linearize()", "K *= 2; one.own[0] = 3"),
    "its class": (CLASS + "f = lambda: isinstance(one, Heavy)", "Heavy = 0"),
    "a dataclass": (DATACLASS + "f = lambda: one.gain() * (one == Data([1]))", "one.row[0] = 2"),
    "a class that refuses a subclass": (
        "class B:\n  def __init_subclass__(cls, n): cls.n = n\n"
        "class C(B, n=1):\n  def get(self): return self.n\nf = lambda: C().get() * K[0, 0]",
        "K *= 2",
    ),
    "an enum": ("class E(enum.Enum):\n  A = 1\ne = E.A\nf = lambda: e is E.A", "e = None"),
    "a controller": (
        "class C(up.Controller):\n  def command(self, t, x, memory): return K[0, 0]\n"
        "f = lambda: C().command(0, 0, 0)",
        "K *= 2",
    ),
}


@pytest.mark.parametrize(("source", "later"), CASES.values(), ids=CASES)
def test_later_cells_do_not_change_a_frozen_function(source, later):
    names = notebook(source)
    function = frozen(names["f"])
    exec(later, names)
    assert function() == pytest.approx(1)


def test_a_frozen_function_does_not_change_the_notebook():
    names = notebook(
        "rng = np.random.default_rng(0)\n"
        "def f(a, b=2):\n  'Said.'\n  global n\n  n = K[0, 0] = 7\n  return rng.random()"
    )
    function = frozen(names["f"])
    assert function(0) == names["rng"].random()
    assert "n" not in names
    assert names["K"][0, 0] == 1
    assert (function.__name__, function.__doc__) == ("f", "Said.")


def test_what_is_alive_or_imported_or_cannot_be_copied_is_shared():
    alive = {"lab": up.RodLab(), "locks": [threading.Lock()], "solve": up.lqr}
    alive["widget"] = alive["lab"].widget()
    found = frozen(notebook("f = lambda: (lab, locks, solve, widget, np)", **alive)["f"])()
    assert all(a is b for a, b in zip(found, [*alive.values(), np], strict=True))


def test_functions_live_in_the_copy_of_their_namespace():
    names, code = notebook("f = lambda: K"), compile("K = 3; got = f()", "cell", "exec")
    private = snapshot(names, global_names(code))
    exec(code, private)
    assert private["got"] == 3
    assert names["f"]().shape == (1, 2)
