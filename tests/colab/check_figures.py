"""The figures under ipywidgets 7, in Jupyter Notebook 6. docs/publishing.md says how to run it."""

import ipywidgets
from playwright.sync_api import expect

from support.browser import serving
from support.pages import picture, wait_for_change, written

CELLS = [
    "import matplotlib.pyplot as plt, upright as up\nlab = up.RodLab(force_limit=50)\nlab",
    "up.explore(n=[1, 2])(lambda n: up.Plot(up.Panel('x', 'y', up.Line([0, 1], [0, n])), note=n))",
    "@up.explore(m=up.Slider('m', 1, 2, 1, 1))\n"
    "def drawn(m):\n    plt.plot([0, m])\n    plt.show()\n    print('slope', m)\ndrawn",
    "up.animate(up.simulate(up.Rod(), None, up.Rod().state(0.1), 1))",
    "up.PillarSandbox()",
    "game = up.PillarGame('hard')\ngame",
    "print(lab.values['gravity'], lab.values['force_limit'], len(lab.kicks), len(game.rounds))",
]


def test_every_figure_works_in_both_directions(visit, tmp_path_factory):
    assert ipywidgets.__version__ == "7.7.1"
    folder, home = tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("jupyter")
    name = written(folder, CELLS).name
    with serving("notebook", [], folder, home) as (at, token):
        page = visit(f"{at}/notebooks/{name}?token={token}", reduced_motion="reduce")
        page.wait_for_function(
            "(k => k?.widget_manager && k.info_reply.status)(window.Jupyter?.notebook?.kernel)",
            timeout=90_000,
        )
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        expect(page.locator(".upright-live")).to_have_count(6, timeout=90_000)
        lab, plot, drawn, player, _, game, report = page.locator(".output").all()

        lab.scroll_into_view_if_needed()
        expect(lab.locator(".upright-status")).to_contain_text("stays up")
        lab.locator(".ui-slider-handle").first.press("Home")
        expect(lab.locator(".upright-status")).to_contain_text("Without gravity")
        lab.get_by_label("preset").select_option("The Moon")
        lab.get_by_role("button", name="Kick", exact=True).click()
        lab.get_by_role("button", name="Pause").click()

        plot.scroll_into_view_if_needed()
        before = picture(plot.locator("canvas"))
        plot.locator(".ui-slider-handle").press("End")
        expect(plot.locator(".upright-status")).to_have_text("2")
        wait_for_change(plot.locator("canvas"), before)

        drawn.locator(".ui-slider-handle").press("End")
        expect(drawn.locator(".upright-status")).to_have_text("slope 2.0")
        expect(drawn.locator("img")).to_be_visible()
        expect(player.locator(".upright-status")).to_contain_text("fell at 0.59 s")

        game.locator(".upright-stage").click()
        page.keyboard.down("ArrowRight")
        expect(game.locator(".upright-live")).to_have_attribute("data-phase", "over")
        page.keyboard.up("ArrowRight")
        page.evaluate("Jupyter.notebook.execute_cells([6])")
        expect(report).to_have_text("1.62 inf 16 1")

        page.evaluate("Jupyter.notebook.kernel.restart()")
        expect(plot.get_by_role("alert")).to_contain_text("Run the notebook from the top")
