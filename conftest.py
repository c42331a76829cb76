"""What is collected, and which tests must share a worker when the suite runs on two."""

import pytest

# These need MuJoCo and CasADi. The search for docstring examples would import them.
collect_ignore = ["tests/support/make_machines.py", "tests/support/casadi_peer.py"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem != "test_homework")  # the longest must not be last
    for item in items:
        if item.path.suffix == ".ipynb":  # its cells share a kernel
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        elif "jupyter" in getattr(item, "fixturenames", ()):  # one server will do
            item.add_marker(pytest.mark.xdist_group("jupyter"))
