"""The magics, in a shell of this process."""

import pytest
from IPython.core.error import UsageError

SETUP = "%reload_ext upright.solutions"
TEXT = "import numpy as np\nK = np.array([1, 2])\ndef total(): return int(max(0, K.sum()))"
CHAPTER = SETUP, TEXT, "%end_of_text"
SOLUTION = "%%solution\nK *= 2\nperiod = total()\nperiod"


@pytest.fixture
def run(shell):
    """Runs cells, and gives the last one's value."""

    def cells(*sources):
        for source in sources:
            (result := shell.run_cell(source)).raise_error()
        return result.result

    return cells


@pytest.mark.parametrize("work", ["K = None", "K[0] = 50", "del K", "np = total = 0", "max = min"])
def test_a_solution_is_the_same_whatever_the_student_does_and_whenever(run, work):
    assert run(*CHAPTER, work, SOLUTION) == 6
    assert run("%end_of_text", SOLUTION) == 6
    assert run(*CHAPTER, SOLUTION) == 6
    assert run(work, SOLUTION) == 6


def test_a_solution_leaves_nothing_for_the_student_or_the_next_solution(run):
    assert run(*CHAPTER, "period = 0.1", SOLUTION, "period, total()") == (0.1, 3)
    with pytest.raises(NameError, match="period"):
        run("%%solution\nperiod")


@pytest.mark.parametrize("name", ["filter", "input", "max", "id", "open", "_mine", "K2"])
def test_setting_up_again_deletes_nothing(run, name):
    assert run(*CHAPTER, f"{name} = 'mine'", *CHAPTER, name) == "mine"


def test_a_hidden_builtin_is_named_at_the_top_and_where_it_fails(run, capsys):
    run(*CHAPTER, "from IPython.display import display", *CHAPTER)
    assert capsys.readouterr().err == ""
    run("max = filter = 3", *CHAPTER)
    assert capsys.readouterr().err.endswith("run: del filter, max\n")
    with pytest.raises(TypeError, match="not callable"):
        run("total()")
    (said,) = capsys.readouterr().err.splitlines()  # once, however often it was set up
    assert said.endswith("run: del max")
    with pytest.raises(TypeError):
        run("len(3)")
    assert capsys.readouterr().err == ""
    assert run("del max", "total()") == 3


EXPLORER = "import upright as up\n{} = up.explore(n=[1, 2])(lambda n: n * total())"


@pytest.mark.parametrize("work", ["K = 2 * K", "K[0] = 4", "total = lambda: 6"])
def test_a_frozen_explorer_keeps_its_values_and_the_students_follows(run, work):
    ours = EXPLORER.format("ours") + "\n%freeze ours  # a comment"
    run(SETUP, TEXT, ours, EXPLORER.format("mine"), "%end_of_text", work)
    shown = run("ours.set(n=2); mine.set(n=2)", "repr(ours), repr(mine)")
    assert shown == ("At n = 2: 6", "At n = 2: 12")


def test_only_an_explorer_can_be_frozen(run):
    with pytest.raises(UsageError, match="'total' is not one"):
        run(*CHAPTER, "%freeze total")


def test_a_change_to_the_text_reaches_the_solutions_on_a_run_from_the_top(run):
    assert run(*CHAPTER, SETUP, TEXT.replace("[1, 2]", "[5, 5]"), "%end_of_text", SOLUTION) == 20


def test_a_solution_before_its_chapter_says_what_to_do(run, capsys):
    assert run(SETUP, SOLUTION) is None
    assert "Run the chapter from its top" in capsys.readouterr().out


def test_an_error_is_raised_at_its_own_line(run):
    with pytest.raises(ZeroDivisionError, match="skipped or changed") as caught:
        run(*CHAPTER, "%%solution\na = 0\nb = 1 / a")
    assert caught.traceback[-1].lineno + 1 == 3
