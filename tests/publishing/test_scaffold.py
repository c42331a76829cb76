import importlib.util
import subprocess
import sys
from importlib.machinery import ModuleSpec

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from publishing.markup import for_site
from publishing.scaffold import scaffolded

CHAPTER = [
    new_markdown_cell("# Title\n\n$$\nx \\tag{1}\n$$\n\nBy [(1)](#eq-1)."),
    new_code_cell("x = 1\n%freeze x  # why\nx"),
    new_markdown_cell("### Exercise 7.1", metadata={"tags": ["exercise"]}),
    new_code_cell("y = ...", metadata={"tags": ["answer"]}),
    new_code_cell("%%solution\ny = x", metadata={"tags": ["solution"]}),
]


def test_it_is_added_once_and_the_site_has_none_of_it(tmp_path):
    cells = scaffolded(CHAPTER, tmp_path / "07-title.ipynb")
    assert (cells[1].id, cells[3].id) == ("setup", "end-of-text")
    assert '<a id="eq-7-1"></a>' in cells[0].source
    assert "(#eq-7-1)" in cells[0].source
    assert scaffolded(cells, tmp_path / "07-title.ipynb") == cells
    assert "eq-7" not in scaffolded(cells, tmp_path / "08-renamed.ipynb")[0].source
    assert for_site(cells) == for_site(CHAPTER)
    code = [cell["source"] for cell in for_site(cells) if cell["cell_type"] == "code"]
    assert code == ["x = 1\nx", "y = x"]


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    """Runs the install step with a stand-in for pip, and gives what it was asked to install."""
    monkeypatch.chdir(tmp_path)

    def installed(url="", found=None, status=0, anywidget=None):
        asked = []

        def pip(command, **options):
            asked.append(str(command[-1]))
            return subprocess.CompletedProcess(command, status, "", "No space left")

        (tmp_path / "_config.yml").write_text(f'repository: {{url: "{url}", branch: main}}')
        source = scaffolded(CHAPTER, tmp_path / "book/07-title.ipynb")[1].source
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "run", pip)
            patch.setattr(
                importlib.util, "find_spec", {"upright": found, "anywidget": anywidget}.get
            )
            exec(source.partition("%")[0], {})
        return asked

    return installed


def test_nothing_is_installed_where_the_package_is(set_up, tmp_path):
    (tmp_path / "upright-0.1.0-py3-none-any.whl").touch()
    assert set_up("https://example.org/book", importlib.util.find_spec("upright")) == []


@pytest.mark.parametrize("found", [None, ModuleSpec("upright", None)], ids=["none", "a folder"])
def test_without_an_address_it_asks_for_the_wheel_and_then_installs_that(set_up, tmp_path, found):
    with pytest.raises(ModuleNotFoundError, match=r"download All notebooks.*upload it"):
        set_up(found=found)
    (tmp_path / "upright-0.1.0-py3-none-any.whl").touch()
    assert set_up(found=found) == ["upright-0.1.0-py3-none-any.whl"]


def test_with_an_address_it_installs_from_there_and_shows_a_failure(set_up):
    assert set_up("https://example.org/book/") == ["git+https://example.org/book@main"]
    with pytest.raises(RuntimeError, match="No space left"):
        set_up("https://example.org/book", status=1)


def test_it_says_what_to_restart_only_if_it_has_installed_anywidget(set_up, capsys, monkeypatch):
    set_up("https://example.org/book", anywidget=importlib.util.find_spec("anywidget"))
    assert capsys.readouterr().err == ""
    set_up("https://example.org/book")
    assert "stop Jupyter itself (not only the kernel)" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "google.colab", object())  # it fetches front ends itself
    set_up("https://example.org/book")
    assert capsys.readouterr().err == ""
