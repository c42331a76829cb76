import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from publishing.refresh import main


def test_a_second_refresh_changes_nothing_and_no_widget_is_stored(tmp_path):
    path = tmp_path / "a chapter.ipynb"
    source = "import upright as up\nup.animate(up.simulate(up.Rod(), None, duration=1))"
    nbformat.write(new_notebook(cells=[new_code_cell(source)]), path)
    assert main([str(path)]) == 0
    first = path.read_bytes()
    assert main([str(path)]) == 0
    assert path.read_bytes() == first
    assert b"image/png" in first
    assert b"vnd.jupyter.widget" not in first


def test_a_notebook_that_fails_is_left_as_it_was(tmp_path, capsys):
    path = tmp_path / "broken.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    assert main([str(path), str(tmp_path / "absent.ipynb")]) == 1
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]
    assert "ZeroDivisionError" in capsys.readouterr().err
