import threading

import numpy as np
import pytest

import upright as up
from upright.holding import copied, held, names_in

IMPORTS = """
import collections, dataclasses, enum, functools, types, typing
import control, numpy as np, scipy.sparse, sympy as sp, upright as up
K = np.array([[1.0, 2.0]])
"""


def notebook(source, **names):
    names["__name__"] = "__main__"
    exec(IMPORTS + source, names)
    return names


CLASSES = """
class Base:
    def gain(self): return K[0, 0]
    def again(self): return Child
class Child(Base):
    factor = [1]
    def __init__(self): self.own = [0]
    def gain(self): return super().gain() * self.factor[0] + self.own[0]
    @property
    def got(self): return self.gain()
    @functools.cached_property
    def kept(self): return K[0, 0]
    @staticmethod
    def plain(): return K[0, 0]
    @classmethod
    def made(cls): return cls().got
one = Child()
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
    "in a comprehension": ("f = lambda: next(K[0, i] for i in [0])", "K *= 2"),
    "a helper": ("g = lambda n: g(n - 1) if n else K[0, 0]\nf = lambda: g(2)", "K *= 2; g = 0"),
    "a closure": ("f = (lambda k: lambda: k[0, 0])(K)", "K *= 2"),
    "defaults": ("f = lambda a=K, *, b=K: a[0, 0] * b[0, 0]", "K *= 2"),
    "containers": ("d = {'a': [(K,)]}\nf = lambda: d['a'][0][0][0, 0]", "K *= 2; d['a'].clear()"),
    "a set": ("s = {0}\nf = lambda: len(s)", "s.add(1)"),
    "a loop": ("a = [1]; a.append(a)\nf = lambda: a[1][1][0]", "a[0] = 2"),
    "a SymPy matrix": ("M = sp.eye(2)\nf = lambda: M[0, 0]", "M[0, 0] = 5"),
    "a sparse matrix": ("M = scipy.sparse.csr_array(K)\nf = lambda: M[0, 0]", "M[0, 0] = 5"),
    "a model": ("P = control.ss(1, 1, 1, 0)\nf = lambda: P.A[0, 0]", "P.A[0, 0] = 5"),
    "a design": ("r = up.lqr(([[0]], [1]), 1, 1)\nf = lambda: r.K[0, 0]", "r.K[0, 0] = 5"),
    "a namespace": ("n = types.SimpleNamespace(a=1)\nf = lambda: n.a", "n.a = 2"),
    "a partial": ("f = functools.partial(lambda k: k[0, 0] * K[0, 0], K)", "K *= 2"),
    "a cache": ("f = functools.cache(lambda: K[0, 0])", "K *= 2"),
    "vectorized": ("g = np.vectorize(lambda i: K[0, i])\nf = lambda: g(0)", "K *= 2"),
    "decorated": ("f = np.errstate(all='ignore')(lambda: K[0, 0])", "K *= 2"),
    "lambdified": ("x = sp.Symbol('x'); g = sp.lambdify(x, sp.cos(x))\nf = lambda: g(0)", "g = 0"),
    "a class": (CLASSES + "f = lambda: Child.made() * Child.plain()", "K *= 2; Child.factor = 0"),
    "an object": (CLASSES + "f = lambda: one.got * one.kept", "K *= 2; one.own[0] = 1"),
    "a method": (CLASSES + "f = one.gain", "K *= 2; one.factor[0] = 3"),
    "its class": (CLASSES + "f = lambda: isinstance(one, Base().again())", "Child = Base = 0"),
    "a dataclass": (DATACLASS + "f = lambda: one.gain() * (one == Data([1]))", "one.row[0] = 2"),
    "a named tuple": (
        "class T(typing.NamedTuple):\n  k: object\nt = T(K)\nf = lambda: t.k[0, 0] * T(1).k",
        "K *= 2",
    ),
    "a class that resists": (
        "class B:\n  def __init_subclass__(cls, n): cls.n = n\nclass C(B, n=1): pass\n"
        "f = lambda: C.n * K[0, 0]",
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
def test_later_cells_do_not_change_a_held_function(source, later):
    names = notebook(source)
    function = held(names["f"])
    exec(later, names)
    assert function() == pytest.approx(1)


def test_a_held_function_does_not_change_the_notebook():
    names = notebook(
        "rng = np.random.default_rng(0)\n"
        "def f(a, b=2):\n  'Said.'\n  global n\n  n = K[0, 0] = 7\n  return rng.random()"
    )
    function = held(names["f"])
    assert function(0) == names["rng"].random()
    assert "n" not in names
    assert names["K"][0, 0] == 1
    assert (function.__name__, function.__doc__) == ("f", "Said.")


def test_what_is_alive_is_shared_and_what_is_imported_is_left_alone():
    alive = {"lab": up.RodLab(), "lock": threading.Lock(), "solve": up.lqr}
    alive["widget"] = alive["lab"].widget()
    found = held(notebook("f = lambda: (lab, lock, solve, widget, np)", **alive)["f"])()
    assert all(a is b for a, b in zip(found, [*alive.values(), np], strict=True))
    assert held(up.simulate) is up.simulate


def test_functions_live_in_the_copy_of_their_namespace():
    names, code = notebook("f = lambda: K"), compile("K = 3; got = f()", "cell", "exec")
    private = copied(names, names_in(code))
    exec(code, private)
    assert private["got"] == 3
    assert names["f"]().shape == (1, 2)
