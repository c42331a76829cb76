import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from publishing.markup import for_site


def sources(*cells):
    return [cell["source"] for cell in for_site(list(cells))]


def test_a_solution_of_several_cells_folds_as_one():
    tagged = {"metadata": {"tags": ["solution"]}}
    opening, prose, code, closing, after = sources(
        new_markdown_cell("#### Solution\n\nBecause.", **tagged),
        new_code_cell("1 + 1", **tagged),
        new_markdown_cell("Next."),
    )
    assert opening.startswith("<details")
    assert (prose.strip(), code, closing, after) == ("Because.", "1 + 1", "</details>", "Next.")


def test_a_citation_points_to_the_bibliography():
    cell = new_markdown_cell('[Ames (1999)](https://example.org "cite:ames")')
    assert sources(cell) == ["{ref}`Ames (1999) <cite-ames>`"]


def test_a_link_needs_its_equation():
    link, equation = new_markdown_cell("[(2)](#eq-2)"), new_markdown_cell("$$\nx \\tag{2}\n$$")
    assert 'id="eq-2"' in sources(link, equation)[1]
    with pytest.raises(ValueError, match=r"equation \(2\)"):
        sources(link)


def test_units_and_punctuation_hold_on_but_code_is_left_alone():
    cell = new_markdown_cell("In 15 s, $a$, `2 m` and $2 m$ or 3 more.")
    assert sources(cell) == ["In 15\N{NO-BREAK SPACE}s, $a,$ `2 m` and $2 m$ or 3 more."]
