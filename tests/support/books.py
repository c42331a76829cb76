"""Books of a page or two, and `python run.py` at work on one."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import run
from publishing.refresh import METADATA

COUNTED = "with open('count.txt', 'a') as file: file.write('x')"
"""A cell that leaves a mark each time that it is executed."""

READ = """
import pathlib, signal, sys, webbrowser
sys.path.insert(0, {folder!r})
import run
root = pathlib.Path.cwd()
run.SITE, run.DRAFT = (root / path.relative_to(run.ROOT) for path in (run.SITE, run.DRAFT))
run.ROOT, run.PYTHON, run.PORT = root, pathlib.Path(sys.executable), 0
run.install = lambda: None
webbrowser.open = lambda address: print("\\nOPENED", address, flush=True)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
run.main([])
"""


def write_book(root, **pages):
    """Each page is a list of cells, or of the sources of code cells, under its name as title."""
    shutil.copy(run.ROOT / "_config.yml", root)
    first, *others = pages
    chapters = "chapters:\n" + "".join(f"  - file: {name}\n" for name in others) if others else ""
    (root / "_toc.yml").write_text(f"format: jb-book\nroot: {first}\n{chapters}")
    for name, cells in pages.items():
        write_page(root, name, *cells)


def write_page(root, name, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    title = new_markdown_cell(f"# {name.title()}")
    nbformat.write(new_notebook(cells=[title, *cells], metadata=METADATA), root / f"{name}.ipynb")


class Terminal:
    """`python run.py` in a book, with this environment and no browser."""

    def __init__(self, root):
        self.text = ""
        self.process = subprocess.Popen(
            [sys.executable, "-c", READ.format(folder=str(run.ROOT))],
            cwd=root,
            env=os.environ | {"PYTHONPATH": str(run.ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def after(self, words):
        """Waits for these words, and gives the rest of their line."""
        while words not in self.text:
            line = self.process.stdout.readline()
            assert line, f"it ended without saying {words!r}:\n{self.text}"
            self.text += line
        return self.text.partition(words)[2].partition("\n")[0].strip()

    def interrupt(self):
        if os.name == "posix":
            os.killpg(self.process.pid, signal.SIGINT)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.process.pid)])

    def status(self):
        self.text += self.process.stdout.read()
        return self.process.wait()


@contextmanager
def reading(root):
    terminal = Terminal(root)
    with terminal.process:
        try:
            yield terminal
        finally:
            if terminal.process.poll() is None:
                terminal.interrupt()
                terminal.status()
