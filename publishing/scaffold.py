"""What a notebook needs in Jupyter, and an author need not type. The site has none of it."""

import json
import re
from pathlib import Path
from typing import Any

import nbformat
import yaml

SETUP = """\
# Setup. Where the book's package is missing, as in Colab, this installs it.
def _install(source):
    import importlib.util
    import pathlib
    import subprocess
    import sys

    if getattr(importlib.util.find_spec("upright"), "origin", None):
        return
    source = max(pathlib.Path().glob("upright-*.whl"), default=source)
    if not source:
        raise ModuleNotFoundError(
            "This needs the book's package. On the book's site, download All "
            "notebooks. Unzip it, put its file upright-….whl beside this "
            "notebook (in Colab, upload it under Files), and run this again."
        )
    had_widgets = importlib.util.find_spec("anywidget")
    print(f"Installing {source}")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", source]
    done = subprocess.run(pip, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"The installation failed.\\n{done.stderr}")
    importlib.invalidate_caches()
    if not had_widgets and "google.colab" not in sys.modules:
        print(
            "This also installed anywidget, which draws the live figures.\\n"
            "Save, stop Jupyter itself (not only the kernel), start it again,\\n"
            "and reload this page. If Jupyter runs in another environment\\n"
            "than this kernel, first run `pip install anywidget` there too.",
            file=sys.stderr,
        )


_install(SOURCE)
%reload_ext upright.solutions"""

END_OF_TEXT = """\
# The solutions start from here. Nothing that you do below can change them.
%end_of_text"""

ANCHOR = r'<a id="eq-[\w-]+"></a>\n\n'
LINK = r"\]\(#eq-(?:[\w-]+-)?(\w+)\)"
"""To an equation, with or without its notebook's name. The group is the equation's number."""


def scaffolded(cells: list[Any], path: Path) -> list[Any]:
    """The cells of the notebook at `path`, with its `setup` cells and its equations' anchors."""
    stored = {cell.id: cell for cell in cells if "setup" in cell.metadata.get("tags", [])}
    result = [nbformat.from_dict(cell) for cell in cells if cell.id not in stored]
    for cell in result:
        if cell.cell_type == "markdown":
            cell.source = _anchored(cell.source, path.stem.partition("-")[0].lstrip("0"))

    def insert(name: str, source: str, before: list[bool]) -> None:
        if any(before):
            new = nbformat.from_dict(stored.get(name) or nbformat.v4.new_code_cell(id=name))
            new.source, new.metadata.tags = source, ["setup", "hide-input"]
            result.insert(before.index(True), new)

    insert("end-of-text", END_OF_TEXT, ["exercise" in c.metadata.get("tags", []) for c in result])
    setup = SETUP.replace("SOURCE", _source(path))
    insert("setup", setup, [cell.cell_type == "code" for cell in result])
    return result


def _source(path: Path) -> str:
    """Code for what pip is to install: the repository that _config.yml names, if it names one."""
    configs = (folder / "_config.yml" for folder in path.resolve().parents)
    text = next((config.read_text("utf-8") for config in configs if config.exists()), "{}")
    repository = yaml.safe_load(text).get("repository", {})
    if not repository.get("url"):
        return "None"
    address = f"git+{repository['url'].rstrip('/')}@{repository.get('branch', 'main')}"
    return f"\n    {json.dumps(address)}\n"


def _anchored(text: str, notebook: str) -> str:
    """JupyterLab follows a link to the first such anchor in any open tab, so each names its own."""

    def anchored(display: re.Match[str]) -> str:
        number = re.search(r"\\tag\{(\w+)\}", display[0])
        return f'<a id="eq-{notebook}-{number[1]}"></a>\n\n{display[0]}' if number else display[0]

    text = re.sub(r"(?s)\$\$.*?\$\$", anchored, re.sub(ANCHOR, "", text))
    return re.sub(LINK, rf"](#eq-{notebook}-\1)", text)
