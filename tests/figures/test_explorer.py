import base64
import io
import json
import math
import sys
import threading

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
import sympy as sp
from IPython.display import Markdown, clear_output, display
from matplotlib.figure import Figure
from PIL import Image, ImageColor

import upright as up
from upright.figures import plot
from upright.figures.explorer import NOTHING
from upright.figures.live import plain
from upright.figures.plot import Axis, Line, Panel, Plot
from upright.figures.still import still

X = np.arange(20.0)


def line(slope, offset=0):
    """A straight
    line."""
    return Plot(Panel("x", "y", [Line(X, slope * X + offset)]), note=f"{1 / slope:.1f}")


SLOPE = up.Slider("slope", 0.5, 2, step=0.5, value=1)


def test_a_page_holds_every_setting_in_order_and_each_array_once():
    figure = up.explore(slope=SLOPE, offset=np.arange(3) / 10)(line)
    spec = json.loads(json.dumps(figure.page_spec(), allow_nan=False))
    assert [slider["options"] for slider in spec["sliders"]] == [[0.5, 1, 1.5, 2], [0, 0.1, 0.2]]
    assert spec["alt"] == "A straight line."
    marks = [frame["picture"]["columns"][0][0]["marks"][0] for frame in spec["frames"]]
    ends = [spec["arrays"][mark["y"]["array"]][-1] for mark in marks]
    assert ends == pytest.approx([19 * s + o for s in (0.5, 1, 1.5, 2) for o in (0, 0.1, 0.2)])
    assert len(spec["arrays"]) == 12  # x is also the y of slope 1


def test_a_slider_calls_the_function_once_and_sends_the_frame():
    calls = []
    figure = up.explore(slope=SLOPE)(lambda slope: calls.append(slope) or line(slope))
    figure._repr_mimebundle_()
    figure.sliders["slope"].value = 2
    assert json.loads(figure.widget().children[1].frame)["note"] == "0.5"
    assert (calls, figure.values, repr(figure)) == ([1, 2], {"slope": 2}, "At slope = 2: 0.5")
    figure.set(slope=0.5)
    assert figure.sliders["slope"].value == 0.5


def test_an_error_is_shown_in_jupyter_and_fails_a_build():
    figure = up.explore(slope=[1, 0])(line)
    canvas = figure.widget().children[1]
    figure.set(slope=0)
    assert "note=f" in json.loads(canvas.frame)["error"]
    assert json.loads(canvas.frame)["error"].endswith("by zero\nThe sliders were at slope = 0.")
    figure.set(slope=1)
    assert json.loads(canvas.frame)["note"] == "1.0"
    with pytest.raises(ZeroDivisionError):
        figure.page_spec()
    with pytest.raises(ZeroDivisionError):
        up.explore(slope=[0, 1])(line)


def test_steps_are_tidy_and_a_log_slider_reaches_its_end():
    assert up.Steps("a", np.arange(4) * 0.1, 0.3).options == [0, 0.1, 0.2, 0.3]
    assert up.Steps("a", [1, math.inf]).value == math.inf
    steps = up.Slider("a", 0.01, 1, step=0.5, value=0.09, log=True).stepped()
    assert (steps.options, steps.value) == ([0.01, 0.0316, 0.1, 0.316, 1], 0.1)


def test_a_slider_gives_a_float_from_the_first():
    assert isinstance(up.explore(slope=SLOPE)(line).values["slope"], float)


RANGES = [(0, 10), (0, 5), (-3, 4, 2), (0, 10, 0.5), (0, 1, 0.1), (0.5, 4.0), (0, 1.0, 0.25)]


@pytest.mark.parametrize("given", [*RANGES, (np.float64(0.5), np.int64(2))])
@pytest.mark.parametrize("function", [lambda n: n, lambda n=1: n, lambda n=99: n])
def test_a_tuple_is_the_range_that_interact_makes_of_it(given, function):
    theirs = ipywidgets.interactive(function, n=given).children[0]
    figure = up.explore(n=given)(function)
    ours = figure.sliders["n"]
    assert type(ours) is type(theirs)
    for name in "min", "max", "step", "value":
        assert getattr(ours, name) == getattr(theirs, name), name
    on_page = figure.page_spec()["sliders"][0]["options"]
    assert {type(value) for value in [figure.values["n"], *on_page]} == {type(theirs.value)}


@pytest.mark.parametrize("given", [[1, 10, 0.5], (1, 2, 3, 4), ("PD", "PID"), range(1, 3)])
def test_anything_else_gives_choices(given):
    assert up.explore(n=given)(lambda n: n).spec()["sliders"][0]["options"] == list(given)


@pytest.mark.parametrize("given", [[True, False], (True, False), np.array([True, False]), True])
def test_true_and_false_are_a_switch(given):
    figure = up.explore(on=given)(lambda on: on)
    assert isinstance(figure.sliders["on"], ipywidgets.Checkbox)
    assert repr(figure) == "At on = True: True"
    figure.set(on=False)
    assert (figure.sliders["on"].value, repr(figure)) == (False, "At on = False: False")
    assert {frame["text"] for frame in figure.page_spec()["frames"]} == {"True", "False"}


def test_it_follows_the_notebook_at_each_move():
    rod = up.Rod()
    cell = {"log": [], "rod": rod, "gains": {rod: 1}, "scale": lambda n: n}
    exec("def f(n):\n  log.append(n)\n  return scale(n) * gains[rod]", cell)
    figure = up.explore(n=[1, 2])(cell["f"])
    canvas = figure.widget().children[1]
    exec("gains[rod] = 5; scale = lambda n: -n", cell)
    figure.sliders["n"].value = 2
    assert json.loads(canvas.frame)["text"] == "-10"
    exec("gains = {rod: 7}", cell)
    figure.set(n=2)
    assert json.loads(canvas.frame)["text"] == "-14"
    assert cell["log"] == [1, 2, 2]


def test_it_is_fresh_when_a_later_cell_shows_it(shell):
    gain = [1]
    figure = up.explore(n=[1, 2])(lambda n: n * gain[0])
    gain[0] = 3
    shell.run_cell("pass", store_history=True)
    assert figure._repr_mimebundle_()["text/plain"] == "At n = 1: 3"


class Table:
    """Stands for a DataFrame."""

    def __init__(self, n):
        self.n = n

    def __repr__(self):
        return f"table {self.n}"

    def _repr_html_(self):
        return f"<td>{self.n}</td>"


@pytest.mark.parametrize("way", [lambda value: value, display], ids=["returned", "displayed"])
@pytest.mark.parametrize(
    ("make", "text", "rich"),
    [
        (lambda n: n / 4, "0.5", None),
        (lambda n: np.arange(n), "array([0, 1])", None),
        (lambda n: {"n": n}, "{'n': 2}", None),
        (Table, "table 2", "<td>2</td>"),
        (lambda n: sp.Symbol("s") ** n, "s**2", "s^{2}"),
        (lambda n: sp.Rational(1, n), "1/2", "frac{1}{2}"),
        (lambda n: Markdown(f"**{n}**"), "**2**", "text/markdown"),
        (lambda n: line(n), "0.5", None),
        (lambda n: up.animate(up.simulate(up.Rod(), None, duration=n)), "Simulated run: 2 s", None),
    ],
)
def test_whatever_is_returned_or_displayed_is_shown_afresh(shell, capsys, way, make, text, rich):
    figure = up.explore(n=[1, 2])(lambda n: way(make(n)))
    _, canvas, area = figure.widget().children
    figure.sliders["n"].value = 2
    frame = json.loads(canvas.frame)
    assert repr(figure).startswith(f"At n = 2: {text}")
    if rich:
        assert rich in json.dumps(area.outputs)
        assert (len(area.outputs), frame["text"]) == (1, "")
    else:
        assert (frame.get("text") or frame["note"]).startswith(text)
        assert area.outputs == ()
    assert capsys.readouterr().out == ""


def test_a_picture_comes_with_all_else_and_the_outputs_keep_their_order(shell):
    def everything(n):
        print("gone")
        clear_output()
        print("before", n)
        display(Table(n))
        print("careful", file=sys.stderr)
        with_show(n)
        return line(n), "after"

    figure = up.explore(n=[1, 2])(everything)
    _, canvas, area = figure.widget().children
    figure.set(n=2)
    assert {"picture", "png"} <= json.loads(canvas.frame).keys()
    said = [output.get("text") or output["data"]["text/html"] for output in area.outputs]
    assert said == ["before 2\n", "<td>2</td>", "careful\n", "after\n"]
    assert repr(figure) == "At n = 2: before 2\ntable 2\nafter\n0.5"
    assert redness(figure.png()) > 0


def test_each_setting_may_show_another_kind_of_thing():
    shown = [None, "text", line(1), up.simulate(up.Rod(), None, duration=0.1)]
    frames = up.explore(n=(0, 3))(lambda n: shown[n]).page_spec()["frames"]
    assert frames[:2] == [{"note": NOTHING}, {"note": "", "text": "text"}]
    assert [frame["picture"]["type"] for frame in frames[2:]] == ["Plot", "Animation"]


def test_a_cell_that_runs_during_a_move_keeps_its_own_output(shell, capsys):
    def cell():
        print("the cell's")
        display(Table(1))

    def moving(n):
        other = threading.Thread(target=cell)
        other.start()
        other.join()
        print("the figure's")

    assert repr(up.explore(n=[1])(moving)) == "At n = 1: the figure's"
    assert capsys.readouterr().out == "the cell's\ntable 1\n"


def test_a_plot_holds_the_arrays_that_it_was_made_with():
    x, limits, shaded = np.arange(2.0), np.arange(2.0), np.eye(2, dtype=bool)
    made = Plot(Panel(Axis("x", limits), "y", [Line(x, x), plot.Map(x, x, shaded)]))
    before = plain(made)
    for array in x, limits, shaded:
        array[:] = 0
    assert plain(made) == before


def bar(ax, height):
    """A red bar, whose height can be read from the picture."""
    ax.set_ylim(0, 4)
    return ax.bar(0, height, color="#ff0000")


def with_show(height):
    bar(plt.gca(), height)
    plt.show()
    plt.clf()


def without_show(height):
    bar(plt.subplots()[1], height)


def closed_and_returned(height):
    figure, ax = plt.subplots()
    bar(ax, height)
    plt.close(figure)
    return figure


def axes_without_pyplot(height):
    axes = Figure().subfigures(1, 1).subplots(1, 2)
    bar(axes[0], height)
    return axes


KEPT = Figure().subplots()


def on_the_same_axes(height):
    KEPT.clear()
    return bar(KEPT, height)


def redness(png):
    pixels = np.array(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)
    return (np.abs(pixels - (255, 0, 0)) < 9).all(axis=2).sum()


@pytest.mark.parametrize(
    "function",
    [with_show, without_show, closed_and_returned, axes_without_pyplot, on_the_same_axes],
)
def test_a_function_may_draw_with_matplotlib_and_leaves_pyplot_as_it_was(function):
    plt.close("all")
    mine = plt.figure()
    figure = up.explore(height=[1, 3])(function)
    frames = figure.page_spec()["frames"]
    low, high = (redness(base64.b64decode(frame["png"])) for frame in frames)
    assert high / low == pytest.approx(3, rel=0.03)
    assert redness(figure.png()) == low
    assert (plt.get_fignums(), plt.gcf(), mine.axes) == ([mine.number], mine, [])
    plt.close(mine)


def test_each_figure_and_all_that_is_printed_are_shown(capsys):
    def several(count):
        print("  count", count)
        for _ in range(count):
            with_show(1)
        return 1 / (3 - count)

    figure = up.explore(count=[0, 1, 2, 3])(several)
    reds = []
    for count in range(3):
        figure.set(count=count)
        reds.append(redness(figure.png()))
    assert reds == [0, reds[1], 2 * reds[1]]
    assert reds[1] > 0
    assert (repr(figure), capsys.readouterr().out) == ("At count = 2:   count 2\n1.0", "")


def test_a_function_that_fails_leaves_no_figure_open():
    before = plt.get_fignums()
    with pytest.raises(ZeroDivisionError):
        up.explore(n=[0, 1])(lambda n: plt.plot([1]) and 1 / n)
    assert plt.get_fignums() == before


def test_no_still_stands_for_a_setting_that_fails(monkeypatch):
    figure, sent = up.explore(slope=[1, 0])(line), []
    canvas = figure.widget().children[1]
    monkeypatch.setattr(canvas, "send", sent.append)
    figure.set(slope=0)
    canvas._handle_custom_msg("still", [])
    assert list(sent[0]["still"]) == ["text/plain"]
    assert sent[0]["still"]["text/plain"].startswith("At slope = 0: ZeroDivisionError")


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda: up.explore(), "needs a slider"),
        (lambda: up.explore(slope=3), "slope must be a Slider"),
        (lambda: up.explore(slope=[1, 1]), "different numbers"),
        (lambda: up.explore(slop=SLOPE)(line), "must match the function's arguments"),
        (lambda: up.explore(slope=(2, 1)), "slope must be .* low < high"),
        (lambda: up.explore(slope=(1, 2, 0)), "slope must be .* step > 0"),
        (lambda: up.explore(slope=(1, 3))(line).set(slope=1.5), "a whole number"),
        (lambda: up.explore(slope=[1, 2])(line).set(slope=True), "one of 1, 2"),
        (lambda: up.explore(slope=SLOPE)(line).set(slope=3), "between 0.5 and 2"),
        (lambda: up.explore(slope=SLOPE)(line).set(tilt=3), "one of slope"),
        (lambda: up.explore(slope=up.Slider("s", 1, 2, 1e-9, 1))(line).page_spec(), "at most 150"),
        (lambda: up.Slider("s", 1, 0, 0.1, 1), "high must be"),
        (lambda: Line([1, 2], [1]), "equally long"),
        (lambda: Line([1j], [1]), r"\.real"),
        (lambda: Line([1], [1], "red"), "one of position"),
        (lambda: Axis("x", (0, 1), log=True), "positive"),
        (lambda: plot.Map([0, 1, 2], [0, 1], np.ones((3, 2))), r"shape \(2, 3\)"),
        (lambda: Panel("x", "y", [X]), "a Mark"),
    ],
)
def test_a_mistake_is_named(mistake, said):
    with pytest.raises(ValueError, match=said):
        mistake()


@pytest.mark.parametrize(
    ("mark", "strength"),
    [
        (plot.Points([2], [3], "force"), 1),
        (plot.Rule(x=2, color="force", style="solid"), 1),
        (plot.Text(2, 3, "█ $", "force"), 1),
        (plot.band([1, 5], 2, 4, "force"), 0.2),
        (plot.Span(x=(2, np.inf), color="force"), 0.2),
        (plot.Map([2, 3], [2, 3], np.eye(2), "force"), 0.3),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_still_draws_each_mark(mark, strength):
    png = still(Plot(Panel(Axis("x", (1, 10), log=True), Axis("y", (0, 5)), [mark])))
    pixels = np.array(Image.open(io.BytesIO(png)).convert("RGB"))
    color = 255 - strength * (255 - np.array(ImageColor.getrgb(up.COLORS["force"])))
    assert (np.abs(pixels - color) < 3).all(axis=2).sum() > 15
