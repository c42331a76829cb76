"""A chapter as a student works it, in a real JupyterLab."""

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

import run
from publishing.refresh import METADATA
from support.pages import Notebook


def chapter(number):
    (path,) = run.ROOT.glob(f"book/*/{number}-*.ipynb")
    return nbformat.read(path, as_version=4)


def test_a_link_goes_to_its_own_chapters_equation(visit, jupyter):
    """Another chapter is open too, in an earlier tab, and has an equation of the same number."""

    def cell(number, text):
        return next(each for each in chapter(number).cells if text in each.source)

    page = Notebook(visit, jupyter, [cell("02", r"\tag{4}")]).page
    far = new_markdown_cell("Filler.\n\n" * 150)
    cells = [cell("11", r"\tag{4}"), far, cell("11", "### Exercise 11.3")]
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), jupyter[0] / "second.ipynb")
    opening = "async path => { await jupyterapp.commands.execute('docmanager:open', {path}); }"
    page.evaluate(opening, "second.ipynb")
    shown = page.get_by_role("tabpanel", name="second.ipynb")
    equation, link = shown.locator("mjx-container[display=true]"), shown.get_by_text("(4)").last
    expect(shown).to_contain_text("Exercise 11.3")
    expect(equation).to_have_count(1)
    link.scroll_into_view_if_needed()
    expect(equation).not_to_be_in_viewport()
    link.click()
    expect(equation).to_be_in_viewport()


def test_a_wrong_answer_stays_wrong_and_the_solutions_stay_folded(visit, jupyter):
    cells = chapter("03").cells
    at = [cell.id for cell in cells].index("answer-3-2")
    cells[at].source = 'm, M, theta = sp.symbols("m M theta")\napparent_mass = M + m'
    cells[at + 1 : at + 1] = ['up.check("3.2", apparent_mass)']
    notebook = Notebook(visit, jupyter, cells)
    notebook.command("notebook:run-all-cells")
    outputs = """() => JSON.stringify(
        jupyterapp.shell.currentWidget.content.model.toJSON().cells.map(cell => cell.outputs)
    )"""
    notebook.page.wait_for_function(
        f"({outputs})().includes('M + m*sin(theta)**2')", timeout=90_000
    )
    assert "traceback" not in notebook.page.evaluate(outputs)
    expect(notebook.run(at + 1)).to_contain_text("Not yet: the rod is hinged")
    expect(notebook.page.locator(".jp-CodeCell:visible", has_text="%%solution")).to_have_count(0)
