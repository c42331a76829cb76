"""Imports point one way, as the table in docs/architecture.md says. Late ones count too."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import run

LIB = run.ROOT / "lib"
MODULES = {
    ".".join(path.relative_to(LIB).with_suffix("").parts).removesuffix(".__init__"): path
    for path in LIB.rglob("*.py")
    if ".ipynb_checkpoints" not in path.parts
}

PROTOCOLS = {"plants.plant", "plants.linear", "feedback.controller"}
"""All that the simulator may know of plants and controllers."""


@cache
def imports(module):
    """The package's modules that this one names, anywhere in it."""
    path, names = MODULES[module], set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            package = ".".join(path.parent.relative_to(LIB).parts)
            source = resolve_name("." * node.level + (node.module or ""), package)
            inner = (f"{source}.{alias.name}" for alias in node.names)
            names |= {name if name in MODULES else source for name in inner}
    return names & MODULES.keys()


def table():
    """What each folder or file may import: what its row names, and whatever those may."""
    manual = (run.ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = manual.partition("| may import |\n")[2].partition("\n\n")[0].splitlines()[1:]
    allowed = {
        "arguments": set(),
        "text": {"arguments"},
        "snapshot": set(),
        "solutions": {"snapshot"},
    }
    for _, first, _, last, _ in (row.split("|") for row in rows):
        own, named = (set(re.findall(r"`(\w+)(?:\.py)?`", cell)) for cell in (first, last))
        named |= PROTOCOLS if "two protocols" in last else set()
        named |= allowed.keys() - {"command", "cli"} if "all of the above" in last else set()
        allowed |= {name: {"arguments", "text", *own, *named} for name in own}
    return {
        row: may.union(*(allowed.get(name, ()) for name in may)) for row, may in allowed.items()
    }


def folder(module):
    return module.split(".")[1]


INSIDE = MODULES.keys() - {"upright", "upright.__main__"}


def test_each_folder_imports_only_what_the_manual_allows():
    allowed, wrong = table(), []
    for module in INSIDE:
        assert folder(module) in allowed, f"{module} has no row in docs/architecture.md"
        within = tuple(f"upright.{name}." for name in {folder(module), *allowed[folder(module)]})
        wrong += [(module, name) for name in imports(module) if not f"{name}.".startswith(within)]
    assert not wrong


def test_no_module_imports_itself_by_way_of_others():
    order = list(TopologicalSorter({name: imports(name) for name in MODULES}).static_order())
    assert order.index("upright.plants.plant") < order.index("upright.simulation.simulate")


def test_nor_does_any_folder():
    graph = {folder(module): set() for module in INSIDE}
    for module in INSIDE:
        graph[folder(module)] |= set(map(folder, imports(module) & INSIDE)) - {folder(module)}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("plants") < order.index("simulation") < order.index("figures")
