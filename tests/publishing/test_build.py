import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import run
from upright.publishing.build import build
from upright.publishing.refresh import METADATA


def test_a_warning_or_a_failed_cell_fails_the_build_every_time(tmp_path):
    shutil.copy(run.ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: page\n")

    (tmp_path / ".cache").mkdir()
    for stray in "notes.md", ".cache/README.md":  # neither may break the build
        (tmp_path / stray).write_text("# Not part of the book")

    def write(text):
        notebook = new_notebook(cells=[new_markdown_cell(f"# Title\n\n{text}")], metadata=METADATA)
        nbformat.write(notebook, tmp_path / "page.ipynb")

    write('[Nobody](https://example.org "cite:nobody")')
    assert build(tmp_path) != 0
    assert build(tmp_path) != 0
    write("Nothing wrong.")
    assert build(tmp_path) == 0

    for code in "1 / 0", "import sys; print('uneasy', file=sys.stderr)":
        cells = [new_markdown_cell("# Title"), new_code_cell(code)]
        nbformat.write(new_notebook(cells=cells, metadata=METADATA), tmp_path / "page.ipynb")
        assert build(tmp_path) != 0


def test_the_book_builds_with_no_widget_state_in_its_pages(built):
    pages = [path.read_text(encoding="utf-8") for path in built.glob("book/**/*.html")]
    assert any("upright-figure" in page for page in pages)
    assert not any("vnd.jupyter.widget" in page for page in pages)


def test_launch_buttons_appear_only_once_there_is_an_address(tmp_path, built):
    assert "mybinder" not in (built / "book/welcome.html").read_text(encoding="utf-8")
    config = (run.ROOT / "_config.yml").read_text(encoding="utf-8")
    config = config.replace('  url: ""', "  url: https://github.com/example/example")
    config = config.replace('jupyterhub_url: ""', "jupyterhub_url: https://hub.example.org")
    (tmp_path / "_config.yml").write_text(config, encoding="utf-8")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: page\n")
    page = new_notebook(cells=[new_markdown_cell("# Title")], metadata=METADATA)
    nbformat.write(page, tmp_path / "page.ipynb")
    assert build(tmp_path) == 0
    html = (tmp_path / "_build/html/page.html").read_text(encoding="utf-8")
    for link in "/v2/gh/example/example/main", "/github/example/example/blob/main", "/git-pull?":
        assert link in html


@pytest.mark.parametrize("step", ["build", "pdf", "refresh"])
def test_an_interrupted_step_ends_without_a_traceback(step, tmp_path):
    script = f"""
import pathlib, runpy
def interrupt(*_):
    raise KeyboardInterrupt
import upright.publishing.{step} as step
pathlib.Path.cwd = pathlib.Path.rglob = interrupt
runpy.run_path(step.__file__, run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
