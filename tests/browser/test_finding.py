"""Search, the drawers and the ways into a tiny book that lives on a university's git server."""

import threading

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

import run
from publishing.build import build
from support.books import write_book

PHONE = {"viewport": {"width": 360, "height": 667}}
TEXT = r"""A wobble of $\dot\theta^2 \le \mathbf{x}$ costs $\int_0^T \frac{a}{b}$ and $f_x$.

$$\ddot x = \frac{f}{m}$$

## Later

That is all.
"""
LONG = "A line of no interest.\n\n" * 80 + "Here is the gimbal.\n\n" + "And another.\n\n" * 80


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    write_book(root, welcome=[], page=[new_markdown_cell(TEXT)], long=[new_markdown_cell(LONG)])
    config = (root / "_config.yml").read_text(encoding="utf-8")
    config = config.replace('  url: ""', "  url: https://git.example.edu/control/course/book")
    (root / "_config.yml").write_text(config, encoding="utf-8")
    assert build(root) == 0
    return root / "_build/html"


@pytest.fixture(scope="module")
def address(book):
    with run.server(book, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_another_git_server_gets_binder_but_not_colab(book):
    html = (book / "page.html").read_text(encoding="utf-8")
    assert "/v2/git/https%3A%2F%2Fgit.example.edu%2Fcontrol%2Fcourse%2Fbook/main?" in html
    assert "colab.research" not in html


def test_a_chapter_that_is_downloaded_alone_says_what_to_install(book):
    notebook = nbformat.read(book / "_sources/page.ipynb", 4)
    nbformat.validate(notebook)
    assert "python run.py lab" in notebook.cells[0].source
    assert "To run this notebook" not in (book / "page.html").read_text(encoding="utf-8")


def test_an_excerpt_is_prose_and_the_icon_is_beside_the_query(address, visit):
    page = visit(f"{address}/search.html?q=wobble", **PHONE)
    expect(page.locator("p.context")).to_have_text(
        "A wobble of θ̇² ≤ x costs … and fx. … Later That is all."
    )
    for form in ".bd-search-container form", "#pst-search-dialog form":
        icon, query = (page.locator(f"{form} {part}").bounding_box() for part in ("i", "input"))
        assert icon["x"] + icon["width"] <= query["x"]
        page.evaluate("document.querySelector('#pst-search-dialog').show()")


def test_a_result_opens_its_page_at_the_match(address, visit):
    page = visit(f"{address}/search.html?q=gimbal", **PHONE)
    page.locator("ul.search a").click()
    expect(page.locator("article .highlighted")).to_be_in_viewport()


@pytest.mark.parametrize("button", [".primary-toggle", ".secondary-toggle", ".search-button"])
def test_escape_gives_the_focus_back_to_the_button(address, visit, button):
    page = visit(f"{address}/page.html", **PHONE)
    opener = page.locator(f".bd-header-article {button}")
    opener.press("Enter")
    expect(page.locator("dialog[open]")).to_be_visible()
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()
