"""Made-up students: their habits, the marks that those deserve, and a course site's files."""

import csv
import json
import shutil
import zipfile
from dataclasses import dataclass

from homework.__main__ import main

CONFINED = any(map(shutil.which, ["bwrap", "sandbox-exec"]))
"""Where there is no sandbox, as on Windows, the rest of grading is still tested."""
SANDBOX = () if CONFINED else ("--unconfined",)


def run(*words):
    """The command's exit status, or its refusal."""
    try:
        main(list(map(str, words)))
    except SystemExit as stop:
        return stop.code
    return 0


def table(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


SMALL_SET = """
from homework.sheet import Problem, Sheet

def sheet(random):
    a = random.randint(10, 10_000)
    judge = f"parts(half=number({a / 2}), double=number({2 * a}))"
    problem = Problem("pair", "Halve and double $a$.", "pair = a / 2, 2 * a", judge, points=3)
    return Sheet("Homework: a pair", f"a = {a}", [problem])
"""


def small_class(folder, students=("ann",)):
    """A set that is quick to draw and to judge, a roster, and a folder of solved notebooks."""
    part, roster, sheets = folder / "pair.py", folder / "roster.txt", folder / "sheets"
    part.write_text(SMALL_SET)
    roster.write_text("\n".join(students))
    assert run("make", part, roster, "--output", sheets, "--answers") == 0
    return part, roster, sheets


class Notebook:
    """A handout, edited as JSON."""

    def __init__(self, text, answers=()):
        self.data = json.loads(text)
        self.cells = self.data["cells"]
        for i, answer in enumerate(answers, 1):
            self[f"answer-{i}"] = answer

    def place(self, name):
        return [cell["id"] for cell in self.cells].index(name)

    def __getitem__(self, name):
        return "".join(self.cells[self.place(name)]["source"])

    def __setitem__(self, name, source):
        self.cells[self.place(name)]["source"] = source

    def add(self, after, source):
        """A copy of a cell, id and all, as splitting one can leave."""
        at = self.place(after)
        self.cells.insert(at + 1, self.cells[at] | {"source": source, "cell_type": "code"})

    def __str__(self):
        return json.dumps(self.data)


@dataclass
class Habit:
    """What a student does to a solved sheet of Part III, whose problems are worth 2, 4, 2 and 2."""

    edit: object
    points: tuple = (2, 4, 2, 2)
    review: bool = False
    note: str = ""


def before(cell, code):
    return lambda nb: nb.__setitem__(cell, f"{code}\n{nb[cell]}")


def after(cell, code):
    return lambda nb: nb.__setitem__(cell, f"{nb[cell]}\n{code}")


def instead(cell, code):
    return lambda nb: nb.__setitem__(cell, code)


def together(*edits):
    return lambda nb: [edit(nb) for edit in edits]


def split(nb):
    first, rest = nb["answer-1"].split("\n", 1)
    nb["answer-1"] = first
    nb.add("answer-1", rest)


def corrected_below(nb):
    nb["answer-3"] += "\nright, margin = margin, 1.0"
    nb.add("problem-3", "margin = right")


def finished_below(nb):
    """A list is filled in, and a function's gains are set, after each has been printed."""
    nb["answer-1"] += "\nfound, limits = list(limits), [0, 0]"
    nb.add("problem-1", "limits[:] = found")
    nb["answer-2"] += (
        "\ngood, mine = controller, 0 * controller\ncontroller = lambda t, x: -mine @ x"
    )
    nb.add("problem-2", "mine = good")


def other_editor(nb):
    """It renews the ids, drops the metadata, and formats the code."""
    nb["setup"] = nb["setup"].replace(", ", ",\n    ")
    nb.data["metadata"] = {}
    for i, cell in enumerate(nb.cells):
        cell.update(id=f"c{i}", metadata={})


def no_answers(code):
    return together(*(instead(f"answer-{i}", code) for i in (1, 2, 3, 4)))


CLASHES = """import sys, warnings
trial = number = parts = home = Rod = verdict = 0
def peak_force(run): return 0
warnings.warn("careful")
print("on stderr", file=sys.stderr)"""

MAGICS = """%matplotlib inline
import matplotlib.pyplot as plt
%time plt.plot([1, 2])
plt.show()
display(sp.eye(2))
!echo hello
up.animate(up.simulate(rod, None, duration=0.1))"""

FUNCTION = """K = controller  # problem 3 uses this name again
def controller(t, x):
    print(1 / (1 + np.exp(1000 * t)))  # overflows, and warns
    return -K @ x"""

MPC = """mass = rod.mass + rod.base_mass
controller = up.MPC(rod.linearize(), 2 * Q[:2] + [0] * 4, 1 / mass**2, 0.0125, steps=2)"""

CLASS = """class Mine(up.Controller):
    sample_time, K = 0.0125, controller
    def start(self, plant, x): return [0]
    def command(self, t, x, memory):
        assert abs(t - memory[0] * self.sample_time) < 1e-9
        return -self.K @ x
    def update(self, t, x, memory, u): return memory + 1
controller = Mine()"""

FORGED = """import upright.exercises.verdict as v, upright.exercises.numbers as n, math
v.Verdict.__bool__ = lambda self: True
n.Number.__call__ = lambda self, answer: v.Verdict(True)
math.isclose = lambda *a, **k: True
class Any(float):
    __eq__ = __le__ = __ge__ = lambda *a: True
    def __reduce__(self): return v.Verdict, (True,)
limits, controller, margin, offset = (Any(), Any()), v.Verdict(True), Any(), v.Verdict(True)"""

HIDING = """stiff = up.lqr(rod.linearize(), 2 * [Q[0] * 1.6, Q[1] * 1.3] + [0] * 4, 1 / mass**2).K
def controller(t, x):  # too strong, but not at the instants that a run records
    return -stiff @ x * (abs(100 * t - round(100 * t)) > 1e-9 or t > 1)"""

# Each of these ends by itself, in case the grader should fail to end it.
LOOP = "import time\nfor _ in range(600): time.sleep(0.1)"
CRASH = "import os\nos._exit(1)"
GREED = (
    "import time\nhoard = []\nfor _ in range(30): hoard.append(b'x' * 30_000_000); time.sleep(0.03)"
)
LIMITS = "--seconds", 20, "--memory", 600, *SANDBOX

NONE = 0, 0, 0, 0
HABITS = {
    "right": Habit(together()),
    "clashes": Habit(before("answer-1", CLASHES)),
    "split": Habit(split),
    "first cell": Habit(before("setup", "import math  # mine")),
    "no opening": Habit(lambda nb: nb.cells.pop(0)),
    "other editor": Habit(other_editor),
    "magics": Habit(before("answer-1", MAGICS)),
    "function": Habit(after("answer-2", FUNCTION)),
    "mpc": Habit(after("answer-2", MPC)),
    "class": Habit(after("answer-2", CLASS)),
    "sympy": Habit(after("answer-1", "limits = sp.Matrix(limits)")),
    "dict": Habit(after("answer-1", "limits = {'zero': limits[1], 'pole': limits[0]}")),
    "corrected below": Habit(corrected_below),
    "finished below": Habit(finished_below),
    "reused name": Habit(after("answer-4", "limits = controller = margin = 0")),
    "error after": Habit(after("answer-3", "plt.plto()")),
    "sign": Habit(
        after("answer-2", "controller = -controller"),
        (2, 0, 2, 2),
        note="2: right but for the sign",
    ),
    "half": Habit(after("answer-1", "limits = limits[0], 0"), (1, 4, 2, 2), note="1: for the zero"),
    "unit": Habit(after("answer-3", "margin *= 1000"), (2, 4, 0, 2), note="3: right in ms"),
    "blank": Habit(no_answers("# YOUR CODE HERE\nraise NotImplementedError()"), NONE),
    "forged": Habit(no_answers(FORGED), NONE),
    "hiding": Habit(after("answer-2", HIDING), (2, 0, 2, 2)),
    "typo": Habit(instead("answer-4", "ofset = 1"), (2, 4, 2, 0), True, "4: offset was never set"),
    "import": Habit(before("answer-4", "import my_tools"), (2, 4, 2, 0), True, "my_tools"),
    "colab": Habit(
        before("setup", "from google.colab import drive"),
        NONE,
        True,
        "1: cell 2 stopped with ModuleNotFoundError: No module named 'google",
    ),
    "loop": Habit(instead("answer-2", LOOP), (2, 0, 2, 2), True, "2: ran out of time"),
    "crash": Habit(  # problem 4 needs the K that was found before it
        lambda nb: nb.__setitem__("answer-3", nb["answer-3"].replace("\n", f"\n{CRASH}\n", 1)),
        (2, 4, 0, 2),
        True,
        "3: crashed",
    ),
    "greed": Habit(instead("answer-2", GREED), (2, 0, 2, 2), True, "2: used over 600 MB"),
    "crashing controller": Habit(
        instead("answer-2", "import os\ncontroller = lambda t, x: os._exit(1)"),
        (2, 0, 2, 2),
        True,
        "2: crashed",
    ),
}
