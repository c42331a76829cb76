"""Records the JSON and other files beside it from git's history: `python tests/released/make.py`.

The files are never edited by hand, and the tests do not need the history.

What the user docs show, at INTERFACE_COMMIT:

    interface.json   each name and member, with its parameters if it can be called
    words.json       the names of checks, colours and each plant's signals
    examples.json    the code of the README, of docs/rigs.md and of the reference page
    commands.json    the flags and choices of each command

What users have stored since FORMATS_COMMIT:

    round.json, forces.csv, report.html   the report is without its pictures

At both:

    pages-COMMIT.json   each page's numbers, and what a link to a figure may set

The recording runs in a copy of each commit, and so imports inner names that only they may have.
"""

import ast
import doctest
import inspect
import json
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import upright as up
from upright import game

INTERFACE_COMMIT = "7b353fe"
FORMATS_COMMIT = "b5fc6b0"
COMMITS = FORMATS_COMMIT, INTERFACE_COMMIT
HERE = Path(__file__).resolve().parent

NUMBERS = r"^\*(Figure \w+\.\d+)\.|^### (Exercise \d+\.\d+)|(\\tag\{\w+\})"
SPECIAL_METHODS = "__call__", "__getitem__", "__iter__"
SHORT = ["--end", "1.5"]
"""Added to the README's command, to keep its CSV small."""


def recorded(name):
    return json.loads((HERE / f"{name}.json").read_text(encoding="utf-8"))


def _write(name, content):
    rows = (f" {json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in content.items())
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


# Reading the docs


def _notebooks():
    return sorted(Path().glob("book/**/*.ipynb"))


def _cells(notebook):
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def _code(cells):
    """The cells' syntax tree. Loading an extension counts as an import, and other magics go."""
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    code = re.sub(r"(?m)^%reload_ext (\w+)\.(\w+)", r"from \1 import \2", code)
    return ast.parse(re.sub(r"(?m)^%.*", "", code))


def _code_blocks(text, language="python"):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def _text(page):
    return Path(page).read_text(encoding="utf-8")


def _notebook_programs():
    """The syntax trees of each notebook's code, and of the programs that its prose shows."""
    for notebook in _notebooks():
        cells = _cells(notebook)
        yield _code(cells)
        for cell in cells:
            blocks = _code_blocks(cell["source"])
            yield from (ast.parse(block) for block in blocks if "import " in block)


def _readme_command():
    command = re.search(r"(?s)\nupright (recover.*?)```", _text("README.md"))[1]
    return command.replace("\\", "").split()


def _reference_names():
    """The dotted names that Sphinx renders on the reference page."""
    from sphinx.application import Sphinx

    directives = _code_blocks(_text("book/appendices/reference.md"), "{eval-rst}")
    source = Path("_reference")
    source.mkdir()
    (source / "index.rst").write_text("\n".join(directives), encoding="utf-8")
    config = {"extensions": ["sphinx.ext.autodoc"], "autodoc_inherit_docstrings": False}
    app = Sphinx(source, None, "_out", "_doctrees", "dummy", config, status=None, warning=None)
    app.build()
    objects = app.env.domains["py"].objects
    return [name for name, entry in objects.items() if not entry.aliased]


def _imported_names(program):
    """The dotted names that a program imports from the project, or takes from such a module."""
    nodes = list(ast.walk(program))
    imported = {"up": "upright"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("upright", "homework")):
            imported |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    yield from imported.values()
    for node in nodes:
        owner = isinstance(node, ast.Attribute) and imported.get(ast.unparse(node.value))
        if owner and inspect.ismodule(pkgutil.resolve_name(owner)):
            yield f"{owner}.{node.attr}"


# The interface


def members(kind):
    """The public members of a class and of its instances, less those from other packages."""
    names = []
    for base in reversed(kind.__mro__):
        if base.__module__.startswith(("upright", "homework")):
            names += [*_set_on_self(base), *inspect.get_annotations(base), *vars(base)]
    public = (name for name in names if name[0] != "_" or name in SPECIAL_METHODS)
    return {name: getattr(kind, name, None) for name in public}


def _set_on_self(kind):
    for node in ast.walk(ast.parse(inspect.getsource(kind))):
        is_assigned = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if is_assigned and ast.unparse(node.value) == "self":
            yield node.attr


def parameters(thing):
    """Each as [name, kind], and then its default if it has one. None for what is not called."""
    if not (inspect.isfunction(thing) or inspect.ismethod(thing) or inspect.isclass(thing)):
        return None
    return [
        [p.name, p.kind.name, *([] if p.default is p.empty else [repr(p.default)])]
        for p in inspect.signature(thing).parameters.values()
    ]


def _interface(rendered, programs):
    """The parameters of each "name" and "name:member" that the docs show.

    A member is shown if the reference page renders it, if its class's docstring or signature
    names it, or if one of the `programs` uses an attribute of that name.
    """
    names = {name for name in rendered if inspect.ismodule(_owner(name))}
    names |= {name for program in programs for name in _imported_names(program)}
    names |= {f"upright.{name}" for name in up.__all__}
    nodes = [node for program in programs for node in ast.walk(program)]
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    interface = {}
    for name in sorted(names):
        thing = pkgutil.resolve_name(name)
        interface[name] = parameters(thing)
        if inspect.isclass(thing):
            in_docstring = re.findall(r"`(\w+)", thing.__doc__ or "")
            shown = {*used, *in_docstring, *inspect.signature(thing).parameters, *SPECIAL_METHODS}
            for member, value in members(thing).items():
                if member in shown or f"{name}.{member}" in rendered:
                    interface[f"{name}:{member}"] = parameters(value)
    return interface


def _owner(name):
    return pkgutil.resolve_name(name.rpartition(".")[0] or name)


def _docstring_examples(rendered):
    """The example in each docstring of the reference page that has one, by its public name."""
    found = {}
    for name in sorted(rendered):
        thing = up if name == "upright" else getattr(_owner(name), name.rpartition(".")[2], None)
        examples = doctest.DocTestParser().get_examples(thing.__doc__ or "")
        if examples:
            found[name] = "".join(map(_as_typed, examples))
    return found


def _as_typed(example):
    source = example.source.rstrip().replace("\n", "\n... ")
    return f">>> {source}\n{example.want}"


def _signals(plant):
    given = plant.signals(plant.state(), [0.0] * len(plant.input_names))
    return sorted({*plant.state_names, *plant.linear_names, *plant.input_names, *given})


def _commands():
    def usage(command):
        words = [sys.executable, "-m", *command.split(), "--help"]
        return subprocess.check_output(words, text=True)

    commands = ["upright inspect", "upright recover"]
    commands += ["homework make", "homework grade", "homework verify"]
    found = {command: _flags(usage(command)) for command in commands}
    job_and_argument = r"(?m)^python run\.py (\w+)(?: \[([\w-]+))?"
    return found | {"run.py": re.findall(job_and_argument, usage("run"))}


def _flags(usage):
    """The options in a command's help, and the choices that it lists."""
    choices = " ".join(re.findall(r"(?:\{|one\s+of\s+\[)([^]}]*)", usage))
    return sorted({*re.findall(r"--[a-z-]+", usage), *re.findall(r"\w+", choices)})


def _record_interface():
    from upright.exercises.check import checks

    rendered = _reference_names()
    examples = _docstring_examples(rendered)
    (readme,) = _code_blocks(_text("README.md"))
    rigs = _code_blocks(_text("docs/rigs.md"))
    _write("examples", {"README": readme, "command": _readme_command(), "rigs": rigs} | examples)

    scripts = [readme, *rigs, *map(doctest.script_from_examples, examples.values())]
    programs = [*map(ast.parse, scripts), *_notebook_programs()]
    _write("interface", _interface(rendered, programs))

    plants = up.Rod(), up.Pillar(), up.Rocket(), up.Robot()
    signals = {type(plant).__name__: _signals(plant) for plant in plants}
    _write("words", {"checks": list(checks()), "colours": list(up.COLORS)} | signals)
    _write("commands", _commands())


# The pages


def numbers(notebook):
    """The numbers of a page's figures, exercises and equations."""
    text = "\n".join(cell["source"] for cell in _cells(notebook))
    return ["".join(found) for found in re.findall(NUMBERS, text, re.MULTILINE)]


def _names_bound_by(statement):
    match statement:
        case ast.Import(names) | ast.ImportFrom(_, names):
            return [alias.asname or alias.name for alias in names]
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign([target]) | ast.AugAssign(target):
            return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
    return []


class _LazyNamespace(dict):
    """A notebook's variables, each computed when it is wanted, so that no chapter need be run."""

    def __init__(self, tree):
        self.statements = {}
        for statement in tree.body:
            for name in _names_bound_by(statement):
                self.statements.setdefault(name, []).append(statement)

    def __missing__(self, name):
        for statement in self.statements.pop(name):
            exec(ast.unparse(statement), self)
        return self[name]

    def evaluate(self, node):
        return eval(ast.unparse(node), self)


def _settings(shown, namespace):
    """What a link may set in the figure that this expression shows: options, a range, or None."""
    from upright.figures.sliders import described

    call = shown
    if isinstance(shown, ast.Name):
        source = namespace.statements[shown.id][-1]
        call = source.decorator_list[0] if isinstance(source, ast.FunctionDef) else source.value
    spec = {}
    if ast.unparse(call.func) == "up.explore":
        steps = {k.arg: namespace.evaluate(k.value).stepped() for k in call.keywords}
        spec = {"sliders": [described(*each) for each in steps.items()]}
    elif ast.unparse(call.func) in ("up.RodLab", "up.PillarGame", "up.PillarSandbox"):
        spec = namespace.evaluate(call).content()
    sliders = json.loads(json.dumps(spec.get("sliders", [])), parse_constant=lambda _: None)
    return dict.fromkeys(spec.get("values", [])) | {
        s["name"]: s.get("options") or {"low": s["low"], "high": s["high"]} for s in sliders
    }


def _figures(notebook):
    """The live figures, by the ids that the site gives them."""
    cells = _cells(notebook)
    found = {}
    for i, (cell, caption) in enumerate(pairwise(cells)):
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "image/png" in data and not "".join(data["text/plain"]).startswith("<Figure"):
                number = re.match(r"\*Figure (\w+\.\d+[a-z]?)", caption["source"])
                name = f"figure-{number[1] if number else len(found) + 1}"
                so_far = _code(cells[: i + 1])
                found[name] = _settings(so_far.body[-1].value, _LazyNamespace(so_far))
    return found


def _record_pages(commit):
    pages = {p.as_posix(): {"numbers": numbers(p), "figures": _figures(p)} for p in _notebooks()}
    _write(f"pages-{commit}", pages)


# The stored formats


def _record_formats():
    from upright import cli

    game.SimulatedPlayer(600, 100, 0.3).play(5, "easy", duration=2.0).save(HERE / "round.json")
    assert cli.main([*_readme_command(), *SHORT]) == 0
    (HERE / "forces.csv").write_bytes(Path("forces.csv").read_bytes())
    report = re.sub(r'base64,[^"]*', "base64,", Path("report.html").read_text(encoding="utf-8"))
    (HERE / "report.html").write_text(report, encoding="utf-8")


def _record(commit):
    """Record from the working directory, which is a copy of the commit."""
    assert Path(up.__file__).is_relative_to(Path.cwd())
    if commit == FORMATS_COMMIT:
        _record_formats()
    else:
        _record_interface()
    _record_pages(commit)


def _record_in_a_copy_of(commit):
    with tempfile.TemporaryDirectory() as folder:
        tree = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
        subprocess.run(["tar", "-x"], input=tree, cwd=folder, check=True)
        path = os.pathsep.join([str(Path(folder, "lib")), folder])
        command = [sys.executable, HERE / "make.py", commit]
        subprocess.run(command, cwd=folder, env=os.environ | {"PYTHONPATH": path}, check=True)


if __name__ == "__main__" and sys.argv[1:]:
    _record(sys.argv[1])
elif __name__ == "__main__":
    for each in COMMITS:
        _record_in_a_copy_of(each)
