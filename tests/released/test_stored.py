"""What users stored with an earlier commit opens whole. Handouts are in tests/homework."""

import gzip
import json
import re
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import run
from released import make
from upright import cli, game
from upright.recordings import SAMPLE

EXAMPLES = make.recorded("examples")
PAGES = {
    (commit, page): content
    for commit in make.COMMITS
    for page, content in make.recorded(f"pages-{commit}").items()
}


def test_a_round_is_read_and_saved_again_with_nothing_lost(tmp_path):
    saved = json.loads((make.HERE / "round.json").read_text(encoding="utf-8"))
    played = game.read_round(make.HERE / "round.json")
    assert_array_equal(played.run()["theta"], saved["theta"])
    played.save(tmp_path / "again.json")
    assert saved.items() <= json.loads((tmp_path / "again.json").read_text("utf-8")).items()


def test_the_readmes_command_keeps_old_results_and_finds_the_same_forces(tmp_path, monkeypatch):
    """An old result has no receipt, and its bands took the balance point as exact."""
    monkeypatch.chdir(tmp_path)
    for name in "forces.csv", "report.html":
        shutil.copy(make.HERE / name, name)
    job, sample, *options = EXAMPLES["command"]
    assert (run.ROOT / sample).read_bytes() == SAMPLE.read_bytes()
    command = [job, str(run.ROOT / sample), *options, *make.SHORT]
    assert cli.main(command) == 1
    assert (tmp_path / "forces.csv").read_bytes() == (make.HERE / "forces.csv").read_bytes()
    assert cli.main([*command, "--overwrite", "--balance-point-sd", "0"]) == 0
    assert (tmp_path / "report.html").stat().st_size > (make.HERE / "report.html").stat().st_size

    old, new = (
        np.genfromtxt(folder / "forces.csv", delimiter=",", names=True)
        for folder in (make.HERE, tmp_path)
    )
    assert new.dtype.names[: len(old.dtype.names)] == old.dtype.names
    for name in old.dtype.names:
        assert_allclose(new[name], old[name], atol=1e-4, err_msg=name)


@pytest.mark.parametrize(("commit", "page"), PAGES)
def test_a_page_keeps_its_address_and_its_numbers(commit, page):
    assert not set(PAGES[commit, page]["numbers"]) - set(make.numbers(run.ROOT / page))


def refused(settings, spec):
    """Those of which a link could hold a value that `hosts/share.js` would now pass over."""
    sliders = {slider["name"]: slider for slider in spec.get("sliders", [])}
    for name, old in settings.items():
        new = sliders.get(name)
        if old is None or new is None:  # the seed, and switches
            kept = old is new and name in spec.get("values", {})
        elif "options" in new:
            kept = isinstance(old, list) and set(old) <= set(new["options"])
        else:
            ends = old if isinstance(old, list) else old.values()
            kept = all(x is not None and new["low"] <= x <= new["high"] for x in ends)
        if not kept:
            yield name


@pytest.mark.parametrize(("commit", "page"), [key for key in PAGES if PAGES[key]["figures"]])
def test_a_shared_link_finds_its_figure_and_sets_it(commit, page, built):
    path = (built / page).with_suffix(".html")
    specs = dict(re.findall(r'id="(figure-.*?)" data-spec="(.*?)"', path.read_text("utf-8")))
    for figure, settings in PAGES[commit, page]["figures"].items():
        assert figure in specs
        if settings:
            spec = json.loads(gzip.decompress((path.parent / specs[figure]).read_bytes()))
            assert list(refused(settings, spec)) == [], figure
