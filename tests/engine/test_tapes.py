"""A tape is its function, or else there is no tape."""

import json
import math
from dataclasses import asdict, replace

import control
import numpy as np
import pytest
from numpy.testing import assert_allclose

import upright as up
from support.rigs import ROTARY, rotary, rotary_rates
from support.students import plant_of
from upright.engine import assembler
from upright.engine.function import Function
from upright.engine.operations import OPERATIONS
from upright.engine.tape import Tape
from upright.plants.tapes import tape_of

M = np.arange(9.0).reshape(3, 3) - 4


def method_tape(plant, method, **parameters):
    def numbers(plant, state, force):
        result = getattr(plant, method)(state, force)
        return list(result.values()) if isinstance(result, dict) else result

    return tape_of(plant, parameters, numbers, plant.state(), np.zeros(len(plant.input_names)))


def in_place(x):
    y = np.zeros_like(x)
    y[1:] += x[:2]
    y *= 2
    x[0] -= 1
    return y + x


RECORDED = {
    "arithmetic": lambda x: [x[0] * x[1] - 2 / x[2], -x[0] + 1, 3 - x[1], 0 * x[2], x[0] / 1],
    "powers": lambda x: [x[0] ** 2, x[1] ** -3, abs(x[2]) ** 0.5, abs(x[0]) ** 1.7, 2 ** x[1]],
    "trigonometry": lambda x: [np.sin(x[0]), np.cos(x[1]), np.tan(x[2]), np.arctan2(x[0], x[1])],
    "inverses": lambda x: [np.arcsin(np.tanh(x[0])), np.arccos(np.sin(x[1]) / 2), np.arctan(x[2])],
    "exponentials": lambda x: [np.exp(x[0]), np.log(np.cosh(x[1])), np.sinh(x[2])],
    "corners": lambda x: [np.maximum(x[0], x[1]), np.minimum(0.2, x[2]), *np.clip(x, -1, None)],
    "stairs": lambda x: [np.sign(x[0]), np.floor(x[1]), np.ceil(x[1]), np.round(x[2]), x[0] // 0.3],
    "remainder": lambda x: (x + np.pi) % (2 * np.pi) - np.pi,
    "tests": lambda x: [x[0] > x[1], 2.0 * (x[1] <= 0), x[2] != 0, np.heaviside(x[0], 0.5)],
    "logic": lambda x: np.where((x > 0) & (x < 1) | np.logical_not(x > -1), x, 0.5),
    "select": lambda x: np.select([x[0] > 1, x[0] > 0], [x[1], x[2]], 7),
    "matrices": lambda x: [*(M @ x), *M.dot(x), x @ M @ x, *np.cross(x, M[0])],
    "reductions": lambda x: [x.sum(), np.mean(x), np.max(x), x.min(), np.linalg.norm(x)],
    "joined": lambda x: np.tanh(np.concatenate([x[1:], [1.0, x[0]]])),
    "an array of its own": lambda x: np.sin(np.array([x[0], x[2]])) * np.hypot(x[0], x[1]),
    "a table": lambda x: np.interp(x[0], [-1, 0, 0.5], [3, 1, 2]),
    "in place": in_place,
    "a test of type": lambda x: np.minimum(x[0], 1.9) if isinstance(x[0], float) else x[0],
}


def swallowing(kind):
    def function(x):
        try:
            return math.sqrt(x[0] - 50)
        except kind:
            return 0.0

    return function


CALLED = {
    "if": lambda x: x[0] if x[0] > 1 else 1.0,
    "math": lambda x: math.sin(x[0]),
    "max": lambda x: max(x),
    "round": lambda x: round(x[0]),
    "floats": lambda x: np.asarray(x, dtype=float),
    "a solver": lambda x: np.linalg.solve(M + np.eye(3), x),
    "truths added": lambda x: (x[0] > -1) + (x[1] > -1),
    "a truth inverted": lambda x: ~(x[0] > 1),
    "nan_to_num": lambda x: np.nan_to_num(np.sqrt(x)),
    "except Exception": swallowing(Exception),
    "a bare except": swallowing(BaseException),
    "an exact type": lambda x: x[0] if type(x[0]) is np.float64 else 0,
}


def made(python):
    with np.errstate(all="ignore"):
        return Function("it", python, np.size(python(np.ones(3))), np.zeros(3))


def cases(seed):
    return np.random.default_rng(seed).uniform(-2.5, 2.5, (40, 3))


@pytest.mark.parametrize("name", RECORDED | CALLED)
def test_a_function_gives_its_own_numbers_recorded_or_not(name):
    python, rows = (RECORDED | CALLED)[name], cases(len(name))
    function = made(python)
    assert (function.tape is not None) == (name in RECORDED)
    with np.errstate(all="ignore"):
        expected = [np.ravel(python(row.copy())).astype(float) for row in rows]
        assert_allclose(function.rows(rows), expected, rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("name", RECORDED)
def test_so_does_the_compiled_player(name):
    """The rows of `run.force` are the controller's, as the integrator's own code finds them."""
    python = RECORDED[name]
    inputs = tuple(f"u{i}" for i in range(np.size(python(np.ones(3)))))
    drifting = plant_of(lambda x, u: (2.3, -1.7, 3.1), "a", "b", "c", input_names=inputs)
    run = up.simulate(drifting, lambda t, x: python(x), [-2.05, 2.15, -2.4], 1.9, step=0.1)
    expected = [np.ravel(python(row.copy())).astype(float) for row in run.state]
    assert_allclose(run.force, expected, rtol=1e-12, atol=1e-13)


def test_those_try_every_operation():
    tapes = [made(python).tape for python in RECORDED.values()]
    assert {name for tape in tapes for name, *_ in tape.instructions} >= OPERATIONS.keys()


def test_a_function_that_draws_random_numbers_has_no_tape():
    random = np.random.default_rng(0)
    assert made(lambda x: x[0] * random.normal()).tape is None


def test_a_number_that_a_function_keeps_stays_a_number():
    kept = {"peak": 0.0}

    def rates(x, u):
        kept["peak"] = np.maximum(kept["peak"], abs(x[0]))
        return x[1], -x[0]

    up.simulate(plant_of(rates), None, [2, 0], 1)
    assert float(kept["peak"] + 1) >= 3


def test_a_tape_is_data_and_takes_the_parameters_that_are_asked_for():
    def through_json(tape):
        return Tape(**json.loads(json.dumps(asdict(tape), allow_nan=False)))

    def played(tape, *inputs):
        return through_json(tape).play(np.concatenate(inputs)[:, None])[:, 0]

    rod = up.Rod()
    state, changed = rod.state(0.4, 1, 2, 3), replace(rod, length=1.7, friction=0.3)
    tape = method_tape(rod, "rates", length=1.0, friction=0.0)
    assert_allclose(played(tape, [1.7, 0.3], state, [1, 2]), changed.rates(state, [1, 2]))

    state, tape = [0.1, 1, 0.5, -2], method_tape(rotary(), "rates", R=1.0, m=1.0)
    found = played(tape, [ROTARY["R"], ROTARY["m"]], state, [3])
    assert_allclose(found, rotary_rates(state, 3))
    assert played(tape, [2 * ROTARY["R"], ROTARY["m"]], state, [3])[1] != pytest.approx(found[1])
    bounded = plant_of(lambda x, u: (x[1], np.minimum(u[0], np.inf)))
    assert played(method_tape(bounded, "rates"), [0, 1], [5]).tolist() == [1, 5]


@pytest.mark.parametrize(
    "plant", [up.Rod(), up.Pillar(), up.Stick(), up.Rocket(), up.Robot(locked=False)], ids=type
)
@pytest.mark.parametrize("method", ["rates", "signals"])
def test_each_of_the_books_plants_is_recorded(plant, method):
    state, force = plant.state(tilt=0.3), np.full(len(plant.input_names), 0.05)
    expected = getattr(plant, method)(state, force)
    expected = list(expected.values()) if method == "signals" else expected
    found = method_tape(plant, method).play(np.append(state, force)[:, None])
    assert_allclose(found[:, 0], expected, atol=1e-12)


@pytest.mark.parametrize("kind", ["PID", "Compensator", "Observer", "discrete", "Predictor"])
def test_so_is_each_linear_controller_in_a_sweep(kind, monkeypatch):
    model, K, L = up.Pillar().linearize(), [[30, 5]], [[0.5], [5]]
    controller = {
        "PID": up.PID(15, 16, 2, filter_time=0.05, tracking_time=0.1),
        "Compensator": up.Compensator(control.tf([90, 400], [1, 25]), "theta"),
        "Observer": up.Observer(model, K, L),
        "discrete": up.Observer(model.sample(0.01), K, L),
        "Predictor": up.Predictor(model, K, 0.03, 0.01),
    }[kind]
    monkeypatch.setattr(assembler, "Call", lambda function, *_: pytest.fail(function.name))
    options = {"sample_time": 0.01, "target": lambda t: {"theta": 0.1 * np.sin(t)}}
    assert up.survives(up.Pillar(), controller, [[0, 0]] * 2, 0.1, force_limit=5, **options).all()
