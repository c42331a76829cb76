import pytest

import upright as up


@pytest.fixture(scope="module")
def figure():
    return up.animate(up.simulate(up.Pillar(), None, [0.1, 0], 0.5))


def test_it_replaces_only_its_own_untouched_file(figure, tmp_path):
    path = tmp_path / "rig.html"
    figure.save(path)
    figure.save(str(path))
    saved = path.read_bytes()
    for other in saved.replace(b"<main>", b"<main>Week 3"), b"<h1>My course</h1>":
        path.write_bytes(other)
        with pytest.raises(FileExistsError, match="overwrite=True"):
            figure.save(path)
        assert path.read_bytes() == other
    figure.save(path, overwrite=True)
    assert path.read_bytes() == saved


@pytest.mark.parametrize("name", ["rig.png", "rig", "", None])
def test_another_kind_of_file_is_refused(figure, name):
    with pytest.raises(ValueError, match="path must be the name of an HTML file"):
        figure.save(name)
