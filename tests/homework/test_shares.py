"""An answer in parts, worth 3 points. The parts of a pair are 2 and 5."""

import numpy as np
import pytest
import sympy as sp

from homework.course import total
from homework.judging import judge_of
from homework.marking import ProblemMark
from homework.sets import sheet_for
from homework.shares import is_unsure, share_of
from homework.sheet import Problem, executed

PAIR = Problem("x", "", "", "parts(gain_b=number(2), pole_p=number(5))", points=3)


@pytest.mark.parametrize(
    ("answer", "points", "review"),
    [
        ((2, 5), 3, False),
        (np.array([[2], [5]]), 3, False),
        (sp.Matrix([2, 5]), 3, False),
        ((2, 6), 1.5, False),
        ([None, 5], 1.5, False),
        ((5, 2), 0, False),
        (None, 0, False),
        ({"Pole P": 5, "gain_b": 2}, 3, False),
        ({sp.Symbol("p"): 5, "b": 2}, 3, False),
        ({"p": 5, "k": 2}, 3, False),
        ({"first": 2, "second": 5}, 3, False),
        ({"pole": 5}, 1.5, False),
        ({"p": 2, "b": 5}, 0, False),
        ({"second": 5, "first": 2}, 0, True),
        ({2, 5}, 0, True),
        ((2, 5, 0), 0, True),
        ("2, 5", 0, True),
        (2, 0, True),
    ],
    ids=str,
)
def test_each_part_earns_its_share(answer, points, review):
    verdict = judge_of(PAIR)[0](answer)
    assert (ProblemMark(PAIR, [], share_of(verdict)).points, is_unsure(verdict)) == (points, review)
    assert bool(verdict) == (points == 3)


def test_every_wrong_part_is_named():
    said = "for the gain b, right but for the sign; for the pole p, 9 is too high"
    assert judge_of(PAIR)[0]((-2, 9)).detail == said


def test_points_are_written_as_a_gradebook_keeps_them():
    third = ProblemMark(Problem("x", "", "", "", points=1), [], 1 / 3)
    half = ProblemMark(PAIR, [], 1 / 2)
    assert [str(total(each)) for each in ([third] * 7, [half, half])] == ["2.31", "3"]


def test_a_dict_of_gains_passes_through_a_sets_own_wrapper():
    sheet = sheet_for("ada", 8)
    first, gains, *_ = sheet.problems
    K = executed("\n".join([sheet.setup, first.solution, gains.solution]))["gains"].ravel()
    answer = {"K_4": K[3], "K_3": K[2], "K_2": K[1], "K_1": 0}
    assert share_of(judge_of(gains)[0](answer)) == 3 / 4
