"""A notebook is executed for the site again only when something that it read has changed."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from publishing import results
from publishing.execute import MODULES, executed
from publishing.results import Results
from support.books import write_page

IMPORTED = {MODULES: ["package", "package.plants.rod"]}
EXECUTED = new_notebook(cells=[new_code_cell("1")], metadata=IMPORTED)


@pytest.mark.parametrize(
    ("changed", "holds"),
    [
        ("book/page.ipynb", False),
        ("book/data.csv", False),
        ("book/helper.py", False),
        ("package/__init__.py", False),
        ("package/plants/rod.py", False),
        ("package/sample.csv", False),
        ("requirements.txt", False),
        ("book/other.ipynb", True),
        ("package/cli.py", True),
        ("package/web/rod.js", True),
    ],
)
def test_a_result_holds_until_something_that_it_may_read_changes(
    tmp_path, monkeypatch, changed, holds
):
    monkeypatch.setattr(results, "PACKAGE", tmp_path / "package")
    page = tmp_path / "book/page.ipynb"
    for path in page, tmp_path / changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("first")
    first = Results(tmp_path)
    assert first.get(page) is None
    first.keep(page, EXECUTED)
    assert Results(tmp_path).get(page) == EXECUTED
    (tmp_path / changed).write_text("second")
    assert Results(tmp_path).get(page) == (EXECUTED if holds else None)


def test_a_result_that_warned_or_was_edited_meanwhile_is_not_used(tmp_path):
    (page := tmp_path / "page.ipynb").write_text("first")
    kept = Results(tmp_path)
    warned = new_code_cell("1", outputs=[new_output("stream", name="stderr", text="uneasy")])
    assert kept.get(page) is None
    kept.keep(page, new_notebook(cells=[warned], metadata=IMPORTED))
    assert kept.get(page) is None
    page.write_text("second")
    kept.keep(page, EXECUTED)
    assert Results(tmp_path).get(page) is None


def test_an_execution_lists_the_modules_that_it_imported_and_adds_no_cell(tmp_path):
    write_page(tmp_path, "page", "import upright as up", "up.Slider")
    notebook = executed(tmp_path / "page.ipynb")
    modules = notebook.metadata[MODULES]
    assert {"upright.plants.rod", "upright.figures.sliders"} <= set(modules)
    assert not {"upright.cli", "numpy"} & set(modules)
    assert [cell.source for cell in notebook.cells[1:]] == ["import upright as up", "up.Slider"]
