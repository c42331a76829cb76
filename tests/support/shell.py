"""An IPython shell in the test's own process."""

import builtins
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


@pytest.fixture
def shell(monkeypatch, tmp_path):
    """The shell that `display` and the explorer find."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    monkeypatch.setattr(builtins, "__IPYTHON__", True, raising=False)
    settings = Config({"HistoryManager": {"enabled": False}})
    made = InteractiveShell(config=settings, ipython_dir=str(tmp_path))
    monkeypatch.setattr(InteractiveShell, "_instance", made)
    return made
