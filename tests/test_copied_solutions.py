"""A solution that is copied without its `%%solution` line runs among the student's variables.

So it must not read a variable of the text that an honest answer, or another copied solution, may
have replaced. It can repeat the text's own line first. These tests read code, and run none.
"""

import ast
import dis
import re
from types import CodeType

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import run
from publishing.markup import without_magics

CHAPTERS = sorted(run.ROOT.glob("book/*/[0-9]*.ipynb"))

SYMBOL = r"[$`]\\?(\w+)[$`]"
VERBS = r"choose|change|multiply both|set|pick|vary|very large|very small|named|write|with(?= \$)"
TOLD = rf"(?i)\b(?:{VERBS}) (?:{SYMBOL}(?:,| and| or)? ?)+"
DESIGN = r"(?i)\b(find|choose|design|make) (\w+ ){0,2}(gains|gain matrix|\$Q\$)"


def told_to_set(question):
    """The variables that a student would assign, in doing as the question says."""
    names = {name for told in re.finditer(TOLD, question) for name in re.findall(SYMBOL, told[0])}
    names |= set(re.findall(r"\$\\?(\w+) = ", question))
    if re.search(DESIGN, question):
        names |= {"K", "Q", "R"}
    return names | {name.replace("_", "") for name in names}


def statements(cell):
    return ast.parse(without_magics(cell.source)).body


def compiled(*nodes):
    return compile(ast.Module(list(nodes), []), "cell", "exec")


def names(code, operation):
    return {each.argval for each in dis.get_instructions(code) if each.opname == operation}


def read_by_functions(code):
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names(code, "LOAD_GLOBAL").union(*map(read_by_functions, inner))


class Text:
    """What the text of a chapter defines."""

    def __init__(self, cells):
        code = [c for c in cells if c.cell_type == "code" and "setup" not in tags(c)]
        nodes = [node for cell in code for node in statements(cell)]
        self.variables, self.lines = set(), set()
        for node in reversed(nodes):
            assigned = names(compiled(node), "STORE_NAME")
            if not assigned & self.variables:  # or a later line has had the last word
                self.lines.add(ast.unparse(node))
            self.variables |= assigned
        self.functions = {
            node.name: read_by_functions(compiled(node))
            for node in nodes
            if isinstance(node, ast.FunctionDef | ast.ClassDef)
            and not ast.unparse(node).startswith("@up.explore")  # it is frozen
        }

    def read_by(self, cell):
        """The text's variables that the cell reads, itself or through the text's functions."""
        code = compiled(*statements(cell))
        reads, assigned = set(), set()
        for instruction in dis.get_instructions(code):
            if instruction.opname == "STORE_NAME":
                assigned.add(instruction.argval)
            elif instruction.opname == "LOAD_NAME" and instruction.argval not in assigned:
                reads.add(instruction.argval)
        more = reads | (read_by_functions(code) - assigned)
        while more:
            reads |= more
            more = set().union(*(self.functions.get(name, ()) for name in more)) - reads - assigned
        return reads & self.variables

    def replaced_by(self, cell):
        """The variables that the cell assigns, other than by an import or a line of the text's."""
        nodes = (n for n in statements(cell) if not isinstance(n, ast.Import | ast.ImportFrom))
        new = (node for node in nodes if ast.unparse(node) not in self.lines)
        return names(compiled(*new), "STORE_NAME")


def tags(cell):
    return cell.metadata.get("tags", [])


def conflicts(cells):
    """Each variable that a solution reads and that may no longer be the text's, in words."""
    end = next(i for i, cell in enumerate(cells) if "exercise" in tags(cell))
    text, reads, changes = Text(cells[:end]), [], []
    for cell in cells[end:]:
        if "exercise" in tags(cell):
            number = cell.source.split()[2]
            changes.append((f"an answer to {number}", told_to_set(cell.source)))
        elif "solution" in tags(cell) and cell.cell_type == "code":
            reads.append((number, text.read_by(cell)))
            changes.append((f"the solution of {number}", text.replaced_by(cell)))
    return [
        f"{number} reads {name}, which {who} sets"
        for number, read in reads
        for who, changed in changes
        for name in sorted(read & changed)
    ]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_no_solution_reads_what_an_answer_or_a_solution_may_have_replaced(path):
    assert conflicts(nbformat.read(path, as_version=4).cells) == []


@pytest.mark.parametrize(
    ("question", "solution", "found"),
    [
        ("Choose $Q$ and $R$.", "2 * R", ["1.1 reads R, which an answer to 1.1 sets"]),
        ("Take $R = 5$.", "cost()", ["1.1 reads R, which an answer to 1.1 sets"]),
        ("Find gains that hold it.", "cost()", ["1.1 reads R, which an answer to 1.1 sets"]),
        ("What if it doubles?", "R = 2 * R", ["1.1 reads R, which the solution of 1.1 sets"]),
        ("Choose $Q$ and $R$.", "R = 1\ncost()", []),
        ("What is $R$?", "cost()", []),
    ],
)
def test_a_conflict_is_found(question, solution, found):
    cells = [
        new_code_cell("R = 1\ndef cost(): return R"),
        new_markdown_cell(f"### Exercise 1.1\n\n{question}", metadata={"tags": ["exercise"]}),
        new_code_cell(f"%%solution\n{solution}", metadata={"tags": ["solution"]}),
    ]
    assert conflicts(cells) == found
