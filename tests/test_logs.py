"""Chapter 29's own functions, taken from its cells, on awkward logs and on real ones.

The real logs are not ours to ship. They are sought in `rigs`, in the folder of real exports that
docs/recordings.md describes.
"""

import ast
import io
import os
import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.io import loadmat

import run
from publishing.markup import without_magics

SAMPLES = Path(os.environ.get("UPRIGHT_SAMPLES") or run.ROOT.parent / "shared" / "samples")
RIGS = SAMPLES / "rigs"
CELLS = nbformat.read(run.ROOT / "book/8-machine/29-fit-the-model.ipynb", as_version=4).cells
CONSTANTS = "g [A-Z][A-Z_]{4,} rivals columns wiring coupling mass_matrix pushes"
TURN, DEGREE = 2 * np.pi, np.pi / 180

real = pytest.mark.skipif(not RIGS.is_dir(), reason="there is no folder of real logs")


def is_a_definition(node):
    if isinstance(node, ast.Assign | ast.AugAssign):
        return re.match(f"({CONSTANTS.replace(' ', '|')}) ", ast.unparse(node))
    if isinstance(node, ast.FunctionDef):
        return not node.decorator_list
    return isinstance(node, ast.Import | ast.ImportFrom)


@pytest.fixture(scope="module")
def book():
    """The chapter's functions and constants, without its experiments."""
    text = (c for c in CELLS if set(c.metadata.get("tags", [])) <= {"hide-input"})
    source = "\n".join(cell.source for cell in text if cell.cell_type == "code")
    tree = ast.parse(without_magics(source))
    tree.body, names = list(filter(is_a_definition, tree.body)), {}
    exec(compile(tree, "chapter 29", "exec"), names)
    return SimpleNamespace(**names)


def printed(quantity):
    """What the table of real logs gives for a quantity, in each row that has it."""
    (text,) = (cell.source for cell in CELLS if "## Real logs" in cell.source)
    return re.findall(rf"\| {re.escape(quantity)} \| (.*?) \|", text)


@real
def test_the_rotary_pendulum(book):
    headings = {"time": "t", "theta": "theta", "alpha": "alpha"}
    headings |= {"u": "plant_input", "e": "feedforward"}
    headings |= {"theta target": "target_theta", "alpha target": "target_alpha"}
    columns = {name: (heading, 1) for name, heading in headings.items()}
    first, second = (
        book.evenly(book.read_csv(RIGS / f"qube/episode_{n}.csv", columns), (2, 16)) for n in (1, 2)
    )
    K, corner = book.fit_controller(first)
    *_, miss = book.study_balance(first, second)
    assert np.allclose(-K, [6, 1.8, 30, 2.5], rtol=0.01)
    assert miss < 0.6

    assert printed("gains on the arm") == ["{:.2f}, {:.2f}".format(*-K[:2])]
    assert printed("gains on the lean") == ["{:.2f}, {:.2f}".format(*-K[2:])]
    assert printed("filter's corner, rad/s") == [f"{corner:.1f}"]
    assert printed("error in predicting it") == [f"{miss:.2f}°"]
    sway = second["alpha"][second["time"] > 4].std() / DEGREE
    assert printed("sway in a second log") == [f"{sway:.1f}°"]
    length, error = book.hinge_length(first, "theta")
    assert printed("length, mm")[0] == f"{1000 * length:.1f} ± {1000 * error:.1f}"


@real
def test_the_free_swing(book):
    file = loadmat(RIGS / "free_swing/large_swing.mat")
    phi = np.concatenate([piece[0] for name in ("Y_id", "Y_vad") for piece in file[name].flat])
    log = book.evenly({"time": file["dt"].item() * np.arange(len(phi)), "phi": phi})
    model, errors, score = book.study_swing(log, ruler=0.15)
    assert model["length"] == pytest.approx(0.1528, rel=0.01)
    assert score < 1.5

    assert list(model) == ["length", "zero", "dry", "air"]
    assert printed("length, mm")[1] == f"{1e3 * model['length']:.2f} ± {1e3 * errors['length']:.2f}"
    assert printed("held out: dry + air") == [f"{score:.1f}°"]
    fitting, held_out = book.free_swing(log)
    viscous, _ = book.fit_simulation(fitting, ["viscous"])
    assert printed("held out: viscous") == [f"{book.rms(book.misfit(held_out, **viscous)):.1f}°"]
    all_three, fit = book.fit_simulation(fitting, book.KINDS)
    assert abs(all_three["viscous"]) < 2.3 * book.swing_errors(fit)[2]


@real
@pytest.mark.parametrize(
    ("name", "row"), [("rtc", "length, mm"), ("dirtrandist", "in a second log")]
)
def test_the_cart_pole(book, name, row):
    columns = {"time": ("time", 1), "alpha": ("pend_pos", 1), "cart": ("cart_pos", 1)}
    log = book.evenly(book.read_csv(RIGS / f"cartpole/{name}.csv", columns))
    length, error = book.hinge_length(log, "cart")
    assert length == pytest.approx(0.211, rel=0.03)
    assert printed(row)[-1] == f"{1000 * length:.1f} ± {1000 * error:.1f}"


@pytest.fixture(scope="module")
def awkward():
    """A pendulum of 0.31 m is lifted, held and let go. Its zero is near the top, where it wraps."""
    time = np.cumsum(np.random.default_rng(0).uniform(0.012, 0.028, 1000))
    free = solve_ivp(
        lambda _, x: [x[1], -9.81 / 0.31 * np.sin(x[0]) - 0.2 * x[1]],
        (3, 30), [1.1, 0], dense_output=True, rtol=1e-9, atol=1e-9,
    )  # fmt: skip
    phi, rate = free.sol(np.maximum(time, 3)) * np.minimum(time / 2, 1)
    counts = np.round((phi + 3.1) * 1200 / TURN + 600) % 1200 - 600
    table = np.transpose([1.7e12 + 1000 * time, counts, phi / DEGREE, rate, 0 * time])
    rows = (f"{i}, " + ", ".join(f"{x:.3f}" for x in row) for i, row in enumerate(table))
    return "\r\n".join(['row,"t (ms)", counts, degrees, rate, volts', *rows, ",,,,,"])


def study(book, text, time=("t (ms)", 1e-3), phi=("counts", TURN / 1200)):
    log = book.read_csv(io.StringIO(text), {"time": time, "phi": phi})
    return book.study_swing(book.evenly(log), ruler=0.3)


def test_an_awkward_log_gives_the_pendulum_that_made_it(book, awkward):
    model, _, score = study(book, awkward)
    assert model["length"] == pytest.approx(0.31, rel=1e-3)
    assert model["viscous"] == pytest.approx(0.2, rel=0.1)
    assert score < 0.3


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ({"time": ("t", 1)}, r"must be 't'. The file has \['row', 't \(ms\)'"),
        ({"time": ("t (ms)", 1)}, "clock's column and unit"),
        ({"time": ("t (ms)", 1e-6)}, "clock's column and unit"),
        ({"time": ("counts", 1e-3)}, "runs backward"),
        ({"time": ("row", 0.01)}, "ruler"),
        ({"phi": ("volts", 1)}, "column and unit"),
        ({"phi": ("rate", 1)}, "column|unit"),
        ({"phi": ("degrees", DEGREE / 2)}, "period does not change"),
        ({"phi": ("degrees", DEGREE * 1.5)}, "period does not change"),
        ({"phi": ("degrees", 1)}, "column|unit"),
        ({"phi": ("counts", DEGREE)}, "column|unit"),
        ({"phi": ("counts", TURN / 600)}, "column|unit"),
        ({"phi": ("counts", TURN / 2048)}, "column|unit"),
    ],
    ids=str,
)
def test_a_wrong_column_or_unit_is_refused(book, awkward, mistake, said):
    with pytest.raises(ValueError, match=said):
        study(book, awkward, **mistake)


@pytest.mark.parametrize("cell", ["", "nan", "ovf"])
def test_a_cell_that_is_no_number_is_refused(book, cell):
    with pytest.raises(ValueError, match="In the column 'counts'"):
        book.read_csv(io.StringIO(f"ms,counts\n1,2\n3,{cell}\n"), book.columns)


@pytest.mark.parametrize(
    "mistake",
    [
        {"theta": ("pendulum", TURN / 2048), "alpha": ("arm", TURN / 2048)},
        {"u": ("extra", 1), "e": ("volts", 1)},
        {"e": ("extra", 0)},
        {"alpha": ("pendulum", 1)},
        {"alpha": ("pendulum", DEGREE)},
    ],
    ids=str,
)
def test_wrong_wiring_of_a_balancing_log_is_refused(book, mistake):
    files = (book.simulated_balance(seed, 1) for seed in (0, 1))
    logs = [book.evenly(book.read_csv(file, book.wiring | mistake)) for file in files]
    with pytest.raises(ValueError, match=r"Check|no excitation"):
        book.study_balance(*logs)


@pytest.mark.parametrize("gain", [2, 8, 40])
def test_a_controller_with_an_integral_is_not_taken_for_one_without(book, gain):
    files = (book.simulated_balance(seed, 1) for seed in (0, 1))
    logs = [book.evenly(book.read_csv(file, book.wiring)) for file in files]
    for log in logs:  # the same voltage, of which an integral now accounts for a part
        log["e"] -= gain * 0.005 * np.cumsum(log["theta"])
    with pytest.raises(ValueError, match="no integral"):
        book.study_balance(*logs)


def test_the_standard_errors_are_the_size_of_the_real_errors(book):
    swings, balances = [], []
    for seed in range(200, 216):
        log = book.evenly(book.read_csv(book.simulated_swing(seed), book.columns))
        model, fit = book.fit_simulation(book.free_swing(log)[0], ["dry", "air"])
        misses = [model[name] - book.TRUTH[name] for name in ("length", "dry", "air")]
        swings.append(misses / book.swing_errors(fit)[[0, 2, 3]])
        log = book.evenly(book.read_csv(book.simulated_balance(seed, 0.5), book.wiring))
        rows, errors = book.identify(log)
        balances.append((rows - book.TRUE_ROWS) / errors)
    for scores in np.abs([swings]), np.abs([balances]):
        assert np.mean(scores < 2.3) > 0.85
        assert np.median(scores) > 0.35  # 0.7 if the errors are exactly right
