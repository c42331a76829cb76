"""What is collected, and how the whole suite is shared between two workers."""

import os
from functools import cache

import pytest
from nbval.plugin import IPyNbFile

import run
from publishing.results import Results
from support.replay import Replayed

# These need MuJoCo and CasADi. The search for docstring examples would import them.
collect_ignore = ["tests/support/make_machines.py", "tests/support/casadi_peer.py"]

results = cache(Results)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path, parent):
    """After run.py's own build, nbval checks that execution. Otherwise it starts a kernel."""
    found = yield
    replay = os.environ.get(run.BUILT) and any(isinstance(each, IPyNbFile) for each in found)
    if replay and (executed := results(parent.config.rootpath).get(file_path)):
        return [Replayed.from_parent(parent, path=file_path, executed=executed)]
    return found


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem != "test_grading")  # the longest must not be last
    for item in items:
        if item.path.suffix == ".ipynb":  # its cells share a kernel
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        elif "jupyter" in getattr(item, "fixturenames", ()):  # one server will do
            item.add_marker(pytest.mark.xdist_group("jupyter"))
