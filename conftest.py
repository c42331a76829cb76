"""What is collected, and how the whole suite is shared between two workers."""

import os

import pytest

# A progress bar appears only on a slow machine, and nbval would take it for a change of output.
os.environ["TQDM_DISABLE"] = "1"

# These need MuJoCo and CasADi. The search for docstring examples would import them.
collect_ignore = ["tests/support/make_machines.py", "tests/support/casadi_peer.py"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem != "test_grading")  # the longest must not be last
    for item in items:
        if item.path.suffix == ".ipynb":  # its cells share a kernel
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        elif "jupyter" in getattr(item, "fixturenames", ()):  # one server will do
            item.add_marker(pytest.mark.xdist_group("jupyter"))
