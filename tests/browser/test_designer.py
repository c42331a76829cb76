"""The designer at work, on a page and in JupyterLab."""

import json
import re
from urllib.parse import urlencode

import control
import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

import run
import upright as up
from support.designers import LEAD, Shown, for_exercise_26_5, pages, s
from support.drivers import eventually
from support.pages import COUNT_FRAMES, Notebook, picture, redraws, swipe

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LEAN = -6 / (s**2 - 58.86)


@pytest.fixture(scope="module")
def addresses(browser, tmp_path_factory):
    motor = up.Designer(50 / (s * (s + 5)), 2, force_limit=12)
    menu = up.Designer.menu({"motor": motor, "rod": up.Designer(up.Rod(), LEAD, "alpha", "fx")})
    with pages(tmp_path_factory.mktemp("pages")) as address:
        yield {"rod": address(for_exercise_26_5()), "menu": address(menu)}


@pytest.fixture
def designer(visit, addresses):
    def opened(name="rod", link="", **options):
        return Shown(visit(addresses[name] + link, **options).locator(".upright-figure"))

    return opened


def lead_of(text):
    """k, a and b, of k(s + a)/(s + b)."""
    return [float(x) for x in re.fullmatch(r"(.+)\(s\+(.+)\)/\(s\+(.+)\)", text).groups()]


def test_what_is_typed_is_read_out_and_judged(designer):
    shown = designer(before=COUNT_FRAMES)
    expect(shown.figure.locator("[data-met=false] th")).to_have_text(
        ["peak sensitivity", "|PS| up to 1 rad/s"]
    )
    shown.enter("-290(s+6)(s+2)/(s(s+70))")
    L = LEAN * -290 * (s + 6) * (s + 2) / (s * (s + 70)) * control.tf(*control.pade(0.01, 4))
    gain, phase, distance, _, crossover, _ = control.stability_margins(L)
    expect(shown.output("phase_margin")).to_have_text(f"{phase:.3g}")
    expect(shown.output("crossover")).to_have_text(f"{crossover:.3g}")
    expect(shown.output("gain_margin")).to_have_text(f"{20 * np.log10(gain):.3g}")
    expect(shown.output("peak_sensitivity")).to_have_text(f"{1 / distance:.3g}")

    shown.enter("-100(s-7.672)/(s+40)")
    expect(shown.status).to_contain_text("Unstable")
    expect(shown.status).to_contain_text("cancels the pole at 7.67")
    expect(shown.figure.locator("tr", has_text="full plant")).to_contain_text("falls at")
    assert redraws(shown.page) == 0


def test_a_fault_is_marked_as_text_and_the_last_good_design_stays(designer):
    shown = designer()
    margin = shown.output("phase_margin").inner_text()
    shown.enter("2(s+1)/<b>s</b>")
    expect(shown.fault.locator("mark")).to_have_text("<")
    expect(shown.fault).to_contain_text("2(s+1)/<b>s</b>")
    expect(shown.box).to_have_attribute("aria-invalid", "true")
    shown.box.fill("25+2s")  # read after a pause
    expect(shown.fault).to_contain_text("improper")
    expect(shown.output("phase_margin")).to_have_text(margin)
    shown.button("Larger").click()
    expect(shown.box).to_have_value("-102(s+8)/(s+40)")
    expect(shown.fault).to_have_count(0)


def test_the_mouse_drags_roots_and_the_gain_and_the_text_follows(designer):
    shown = designer()
    pole, zero = (shown.handle("Root locus", part)[0] for part in ("poles0", "zeros0"))
    shown.drag("Root locus", "zeros0", (pole - zero) / 4, 10)
    assert lead_of(shown.box.input_value()) == pytest.approx([-100, 16, 40], rel=0.02)
    shown.drag("Bode", "poles0", 20, 0)
    shown.drag("Bode", "gain", 0, -15)
    k, _, b = lead_of(shown.box.input_value())
    assert k < -130
    assert b > 48

    shown.button("Reset").click()
    shown.enter("-200(s+8)/(s+40)")
    shown.drag("Root locus", "gain", 0, 0)
    expect(shown.box).to_have_value("-200(s+8)/(s+40)")
    shown.button("Undo").click()
    expect(shown.box).not_to_have_value("-200(s+8)/(s+40)")


def test_a_closed_loop_pole_is_dragged_along_its_branch(designer):
    """The poles of 50k/(s(s + 5)) are −2.5 ± i√(50k − 6.25)."""
    shown = designer("menu")
    _, y = shown.handle("Root locus", "gain")
    other = shown.figure.locator("[data-plot='Root locus'] [data-part=gain]").nth(1).bounding_box()
    shown.drag("Root locus", "gain", 5, (other["y"] + other["height"] / 2 - y) / 4)
    assert float(shown.box.input_value()) == pytest.approx((93.75 / 4 + 6.25) / 50, rel=0.02)


def test_keys_move_add_and_remove(designer):
    shown = designer()
    shown.button("pole −40").press("Shift+ArrowLeft")
    expect(shown.box).to_have_value("-100(s+8)/(s+50.4)")
    shown.page.keyboard.press("Delete")
    expect(shown.status).to_contain_text("Remove a zero first")
    expect(shown.output("crossover")).not_to_have_text("12.3")
    crossover = float(shown.output("crossover").inner_text())

    shown.button("Add pole pair").press("Enter")
    expect(shown.box).to_have_value(re.compile(r"\(s\^2\+"))
    pair, before = shown.figure.locator(".upright-part[aria-pressed=true]"), shown.box.input_value()
    pair.press("ArrowUp")
    expect(shown.box).not_to_have_value(before)
    pair.press("Delete")
    expect(shown.box).to_have_value(re.compile(r"\(s\+8\)/\(s\+50.4\)$"))
    expect(shown.button("Remove")).to_be_disabled()
    assert float(shown.output("crossover").inner_text()) == pytest.approx(crossover, rel=0.03)
    assert shown.page.evaluate("document.activeElement.textContent").startswith("gain")


def test_an_integrator_and_then_a_zero_do_as_chapter_26_says(designer):
    shown = designer()
    shown.button("Add integrator").click()
    expect(shown.status).to_contain_text("Unstable: 2 closed-loop poles")
    shown.button("Add zero").click()
    expect(shown.status).to_contain_text("Stable, from")


def test_a_link_carries_the_plant_and_the_design(designer):
    shown = designer("menu")
    shown.figure.get_by_label("plant", exact=True).select_option("rod")
    expect(shown.box).to_have_value("-100(s+8)/(s+40)")
    plant = shown.figure.locator("input[name=plant]")
    expect(plant).to_have_value(re.compile(r"^-6/.*s-7.67203"))
    plant.fill("exp(-s)/s")
    shown.enter("0.5")
    expect(shown.output("phase_margin")).to_have_text(f"{90 - np.degrees(0.5):.3g}")
    shown.button("Copy link").click()

    again = designer("menu", "#" + shown.page.url.partition("#")[2])
    expect(again.status).to_have_text("Stable, up to 3.14 times this gain.")
    expect(again.figure.get_by_label("plant", exact=True)).to_have_value("")
    damaged = designer("menu", "#figure-1?" + urlencode({"compensator": json.dumps("1/(s+")}))
    expect(damaged.fault).to_contain_text("is wanted here")
    expect(damaged.status).to_contain_text("Stable")


def test_a_stiff_or_wild_design_leaves_the_figure_working(designer):
    shown = designer()
    for text in "1e9(s+1)/(s+1e9)", "-1e60", "1e-60/s^12", "(s^2+1)^6/(s^2+4)^6", "-9.81":
        shown.enter(text)
        shown.page.wait_for_timeout(100)
        expect(shown.fault).to_have_count(0)
    shown.button("Reset").click()
    expect(shown.status).to_contain_text("Stable, from 0.49 to 5.56")


def test_it_is_accessible(designer):
    shown = designer("menu")
    shown.page.add_script_tag(path=run.ROOT / "node_modules/axe-core/axe.min.js")
    found = shown.page.evaluate("axe.run('.upright-figure').then(result => result.violations)")
    assert [each["id"] for each in found] == []


def test_exercise_26_5_is_met_on_a_phone_by_touch_alone(designer):
    shown = designer(**PHONE)
    page, figure = shown.page, shown.figure

    def value(name):
        return float(figure.get_by_role("button", name=name).last.text_content().split("−")[1])

    def bring(name, wanted):
        """Slide most of the way, and tap for the rest."""
        figure.get_by_role("button", name=name).last.tap()
        slider = figure.locator("input[name=size]").bounding_box()
        per_decade = (slider["width"] - 16) / 2.4
        x, y = slider["x"] + slider["width"] / 2, slider["y"] + slider["height"] / 2
        swipe(page, x, y, per_decade * np.log10(wanted / value(name)), 0)
        for _ in range(12):
            if abs(value(name) / wanted - 1) > 0.013:
                shown.button("Larger" if value(name) < wanted else "Smaller").tap()

    # More lead, by dragging its pole and its zero apart on the Bode plot.
    shown.button("Bode").tap()
    before = picture(figure.locator("canvas:visible"))
    shown.swipe("Bode", "poles0", 25, 0)
    shown.swipe("Bode", "zeros0", -15, 0)
    _, a, b = lead_of(shown.box.input_value())
    assert a < 7
    assert b > 55
    assert picture(figure.locator("canvas:visible")) != before
    bring("pole −", 80)
    bring("zero −", 7)
    # A PI factor for the gusts, and as much gain as the noise allows.
    shown.button("Add integrator").tap()
    shown.button("Add zero").tap()
    bring("zero −", 2)
    bring("gain −", 290)

    expect(shown.verdict).to_have_text("Specification: met")
    k, a, corner, b = re.findall(r"[\d.]+", shown.box.input_value())
    C = -float(k) * (s + float(a)) * (s + float(corner)) / (s * (s + float(b)))
    assert up.check("26.5", C)

    # All that was done without scrolling, with the plot and the verdict in sight.
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 360]
    for part in figure.locator("canvas:visible"), figure.locator(".upright-specification"):
        expect(part).to_be_in_viewport(ratio=1)
    swipe(page, 300, 200, 0, -100)  # away from any handle, a finger scrolls
    page.wait_for_function("scrollY > 50")


def test_python_and_the_figure_follow_each_other_in_jupyterlab(visit, jupyter):
    cells = [
        "import control, upright as up\ns = control.tf('s')\n"
        "rod = up.Designer(up.Rod(), -100 * (s + 8) / (s + 40), 'alpha', 'fx')\n"
        "d = up.Designer.menu({'rod': rod, 'motor': up.Designer(1 / (s * (s + 1)))})\nd",
        "C = d.compensator\nprint(*C.num[0][0], '/', *C.den[0][0])",
        "d.set(compensator=-200 * (s + 5) / (s + 50))",
        "print(d)",
    ]
    notebook = Notebook(visit, jupyter, cells)
    shown = Shown(notebook.run(0))

    def prints(cell, text):
        """A widget holds a change back while its last is unanswered, and a cell may overtake it."""
        eventually(lambda: text in notebook.run(cell).inner_text(), seconds=20)

    shown.box.select_text()
    shown.page.keyboard.type("-290(s+6)/(s+70)\n")
    prints(1, "-290.0 -1740.0 / 1.0 70.0")
    notebook.run(2)
    expect(shown.box).to_have_value("-200(s+5)/(s+50)")
    shown.enter("-290(s+6)/(s+70)")
    prints(1, "-290.0 -1740.0 / 1.0 70.0")

    shown.drag("Root locus", "poles0", 30, 0)
    shown.page.keyboard.press("ArrowDown")  # which must not move to the next cell
    assert shown.page.evaluate("document.activeElement.className") == "upright-part"
    _, _, b = lead_of(shown.box.input_value())
    assert b < 65
    prints(1, f"-290.0 -1740.0 / 1.0 {b}")

    shown.figure.get_by_label("plant", exact=True).select_option("motor")
    prints(3, "phase margin 51.8°")
    shown.figure.locator("input[name=plant]").fill("exp(-0.5s)/s")
    expect(shown.output("phase_margin")).to_have_text("61.4")
    prints(3, "phase margin 61.4°")
    expect(notebook.cells).to_have_count(4)
    notebook.command("docmanager:save")
    (saved,) = nbformat.read(notebook.path, 4).cells[0].outputs
    assert "phase margin 61.4°" in saved.data["text/plain"]
    assert "image/png" in saved.data
