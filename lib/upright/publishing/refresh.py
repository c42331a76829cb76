"""Execute notebooks and store their outputs, cleaned so that a second refresh changes nothing."""

import sys
from pathlib import Path
from typing import Any

import nbformat

from upright.publishing.execute import each_executed, executed

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Execute one notebook and store it. If a cell fails, the file is left as it was."""
    _store(path, executed(path))


def _store(path: Path, notebook: Any) -> None:
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        _clean(cell)
    draft = path.with_suffix(".draft")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)


def _clean(cell: Any) -> None:
    """Fold in JupyterLab what the site folds, and keep no widget: it dies with its kernel."""
    tags = cell.metadata.get("tags", [])
    for key in "execution", "jupyter", "jp-MarkdownHeadingCollapsed":
        cell.metadata.pop(key, None)
    if "hide-input" in tags:
        cell.metadata["jupyter"] = {"source_hidden": True}
    if cell.source.startswith("#### Solution"):
        cell.metadata["jp-MarkdownHeadingCollapsed"] = True
    for output in cell.get("outputs", []):
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def main(names: list[str]) -> int:
    everything = (p for p in Path("book").rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)
    failures = 0
    for path, result in each_executed([Path(name) for name in names] or sorted(everything)):
        if isinstance(result, Exception):
            failures += 1
            print(f"{path} is unchanged: {result}", file=sys.stderr)
        else:
            _store(path, result)
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)  # run.py says what to do next
