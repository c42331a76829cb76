"""What a notebook can reach. All that it reaches for is set up here."""

import contextlib
import errno
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from homework import sandbox, watch, workspace
from homework.kernel import Kernel, KernelDied
from homework.watch import ResourceLimits, Watchdog
from support.homework import Notebook, run, small_class, table
from support.programs import require

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    require("bwrap")
    cells = ["import os, socket\nfrom pathlib import Path"]
    with contextlib.closing(Kernel(cells, tmp_path_factory.mktemp("k"), ResourceLimits())) as one:
        yield one


def error_of(kernel, code):
    kernel.cells.append(code)
    kernel.run_to(len(kernel.cells))
    return kernel.errors.get(len(kernel.cells) - 1, "")


def test_a_notebook_sees_the_package_and_none_of_the_instructors_files(kernel, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for hidden in notes, ROOT / "homework/sets/design.py", ROOT / ".git", ROOT / "book":
        assert hidden.exists() or hidden.name == ".git"
        assert "FileNotFoundError" in error_of(kernel, f"os.stat({str(hidden)!r})")
    error_of(kernel, f"Path({str(notes)!r}).write_text('changed')")
    assert notes.read_text() == "mine"
    assert not error_of(kernel, f"Path({str(workspace.PACKAGE / 'cli.py')!r}).read_bytes()")


def test_it_can_write_only_where_that_is_capped(kernel):
    for place in workspace.PACKAGE, Path(sys.prefix, "lib"), "/usr/lib", "/", "/dev":
        assert not error_of(kernel, f"assert os.statvfs({str(place)!r}).f_flag & os.ST_RDONLY")
    for place in ".", "/tmp", "/dev/shm":
        assert not error_of(kernel, f"a, b = Path({place!r}, 'a'), Path({place!r}, 'b')")
        assert not error_of(kernel, "a.write_bytes(bytes(60_000_000))")
        assert f"Errno {errno.ENOSPC}" in error_of(kernel, "b.write_bytes(bytes(60_000_000))")
        assert not error_of(kernel, "a.unlink(), b.unlink()")


def test_ordinary_work_needs_nothing_that_is_hidden(kernel):
    plot = "import matplotlib.pyplot as plt\nplt.title('a')\nplt.savefig('a.png')"
    pool = "import multiprocessing\nwith multiprocessing.Pool(1) as pool: pool.map(abs, [1])"
    for code in plot, pool, "import getpass\ngetpass.getuser()":
        assert not error_of(kernel, code)


def test_it_has_no_network(kernel):
    with socket.create_server(("127.0.0.1", 0)) as server:
        socket.create_connection(server.getsockname()).close()
        said = error_of(kernel, f"socket.create_connection({server.getsockname()})")
    assert "ConnectionRefusedError" in said


def test_it_has_no_other_processes_and_no_privileges(kernel):
    assert not error_of(
        kernel, "commands = [p.read_text() for p in Path('/proc').glob('*/cmdline')]"
    )
    assert not error_of(kernel, "assert all('_runner.py' in each for each in commands if each)")
    assert not error_of(
        kernel, r"assert 'CapEff:\t0000000000000000' in open('/proc/self/status').read()"
    )
    assert not error_of(kernel, "assert os.system('unshare --user true') == 256")
    own = os.fstat(2).st_dev, os.fstat(2).st_ino
    held = "os.stat('/proc/1/fd/2')"
    assert not error_of(kernel, f"assert ({held}.st_dev, {held}.st_ino) != {own}")


def test_a_venv_may_reach_its_python_through_links(tmp_path, monkeypatch):
    require("bwrap")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    (folder := tmp_path / "own").mkdir()
    (link := tmp_path / "python").symlink_to(Path(sys.executable).resolve())
    (python := tmp_path / "bin/python-by-link").symlink_to(link)
    (tmp_path / "roster.csv").touch()
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    code = "import os, sys; print(sys.prefix, os.path.exists(sys.prefix + '/roster.csv'))"
    said = subprocess.check_output(sandbox.confined([str(python), "-c", code], folder), text=True)
    assert said == f"{tmp_path} False\n"


def test_grading_is_refused_without_a_sandbox_unless_that_is_asked_for(tmp_path, monkeypatch):
    part, _, sheets = small_class(tmp_path)
    words = "grade", part, sheets, "--output", tmp_path / "marks.csv"
    # The judges' fork server keeps the PATH that it starts with, for every later test.
    assert run("grade", part, sheets, "--output", tmp_path / "confined.csv") == 0
    monkeypatch.setenv("PATH", str(tmp_path))
    assert all(word in run(*words) for word in ("there is no", "bubblewrap", "--unconfined"))
    if sys.platform == "linux":
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces today >&2\nexit 1")
        (tmp_path / "bwrap").chmod(0o755)
        assert "(no namespaces today)" in run(*words)
    assert not (tmp_path / "marks.csv").exists()
    assert run(*words, "--unconfined") == 0
    assert table(tmp_path / "marks.csv")[0]["total"] == "3"


def test_submissions_that_a_notebook_could_read_are_refused(tmp_path, monkeypatch):
    part, _, sheets = small_class(tmp_path)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(sheets))
    assert f"could read {sheets}" in run("grade", part, sheets, "--output", tmp_path / "marks.csv")


def test_a_python_that_cannot_start_says_why(tmp_path, monkeypatch):
    (broken := tmp_path / "broken.py").write_text("import a_missing_module")
    monkeypatch.setattr(workspace.runner, "__file__", str(broken))
    with (
        contextlib.closing(Kernel([], tmp_path, ResourceLimits(confined=False))) as kernel,
        pytest.raises(KernelDied, match="No module named 'a_missing_module'"),
    ):
        kernel.run_to(0)


def test_without_bubblewrap_a_folder_is_measured(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "MAX_WRITTEN", 1_000_000)
    (tmp_path / "deep").mkdir()
    for name in "a", "deep/b":
        (tmp_path / name).write_bytes(bytes(600_000))
    with subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]) as process:
        watched = Watchdog(process.pid, 2000, 50, tmp_path)
    assert watched.reason == "wrote over 1 MB"


def alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_all_that_a_notebook_started_ends_when_the_grader_is_killed(tmp_path):
    require("bwrap")
    part, _, sheets = small_class(tmp_path)
    notebook = Notebook((sheets / "ann.ipynb").read_text("utf-8"))
    notebook["answer-1"] = "import os, time\nos.system('setsid sleep 300 &')\ntime.sleep(300)"
    (sheets / "ann.ipynb").write_text(str(notebook))
    words = "grade", part, sheets, "--output", tmp_path / "marks.csv", "--seconds", "300"
    family, names = [], []
    with psutil.Popen([sys.executable, "-m", "homework", *words], cwd=ROOT) as grader:
        while "sleep" not in names:
            assert grader.poll() is None
            time.sleep(0.1)
            with contextlib.suppress(psutil.NoSuchProcess):
                family = grader.children(recursive=True)
                names = [each.name() for each in family]
        grader.kill()
    for _ in range(300):
        if any(map(alive, family)):
            time.sleep(0.1)
    assert not list(filter(alive, family))
