"""An IPython extension that keeps a chapter's figures and solutions apart from its reader's work.

`%freeze` gives one figure a snapshot of the variables that it reads. `%end_of_text` takes a
snapshot of them all, and each `%%solution` cell runs on a copy of that, which is thrown away.
Loading the extension begins the chapter again.
"""

import ast
import builtins
import sys
import traceback
from typing import Any

from IPython.core.error import UsageError

from upright.snapshot import Namespace, frozen, global_names, snapshot

FROM_THE_TOP = "Run the chapter from its top, with Run → Run All Cells."


def load_ipython_extension(shell: Any) -> None:
    chapter = _Chapter(shell)
    shell.register_magic_function(chapter.freeze, "line")
    shell.register_magic_function(chapter.end_of_text, "line")
    shell.register_magic_function(chapter.solution, "cell")
    shell.events.register("post_run_cell", _explain_failure)
    _warn_of(_hidden_builtins(shell.user_ns))


def unload_ipython_extension(shell: Any) -> None:
    shell.events.unregister("post_run_cell", _explain_failure)


class _Chapter:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._text: Namespace | None = None

    def freeze(self, line: str) -> None:
        """Make the explorer of this name keep the values that its variables have now."""
        name = line.partition("#")[0].strip()
        figure = self._shell.user_ns.get(name)
        if not hasattr(figure, "function"):
            raise UsageError(f"%freeze needs the name of an explorer, and {name!r} is not one.")
        figure.function = frozen(figure.function)

    def end_of_text(self, line: str) -> None:
        """Keep the chapter's variables for its solutions."""
        if self._text is None:  # by a second time, the reader has been at work on them
            namespace = self._shell.user_ns
            names = [name for name in namespace if name[0] != "_" and name not in ("In", "Out")]
            self._text = snapshot(namespace, names)

    def solution(self, line: str, cell: str) -> Any:
        """Run this cell on its own copy of the chapter's names. Without this line, it is yours."""
        if self._text is None:
            print(f"This solution uses the chapter's code, which has not been run. {FROM_THE_TOP}")
            return None
        source = f"\n{cell}"  # so that a traceback counts lines as the cell does
        filename = self._shell.compile.cache(source, self._shell.execution_count)
        tree = ast.parse(source, filename)
        namespace = snapshot(self._text, global_names(compile(tree, filename, "exec")))
        last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
        if tree.body and isinstance(ending := tree.body[-1], ast.Expr):
            last, tree.body = ending.value, tree.body[:-1]
        try:
            exec(compile(tree, filename, "exec"), namespace)
            return eval(compile(ast.Expression(last), filename, "eval"), namespace)
        except Exception as error:
            error.add_note(
                "A solution starts from what the chapter's text computed. Was some of that "
                f"skipped or changed? {FROM_THE_TOP}"
            )
            raise


def _hidden_builtins(namespace: Namespace) -> set[str]:
    """The names, such as `max`, that the reader has given another meaning."""
    names = namespace.keys() & vars(builtins).keys()
    names -= {"exit", "quit", "open", "get_ipython"}  # IPython has its own
    return {n for n in names if n[0] != "_" and namespace[n] is not getattr(builtins, n)}


def _warn_of(hidden: set[str]) -> None:
    if hidden:
        names = ", ".join(sorted(hidden))
        print(
            f"You have a variable in place of Python's own: {names}. A cell that needs Python's "
            f"will go wrong. If one does, give yours another name, and run: del {names}",
            file=sys.stderr,
        )


def _explain_failure(result: Any) -> None:
    """After "'int' object is not callable", say so if the failing code reads a hidden builtin."""
    error = getattr(result, "error_in_exec", None)
    if not isinstance(error, TypeError):
        return
    hidden = set()
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__":
            hidden |= _hidden_builtins(frame.f_globals) & set(frame.f_code.co_names)
    _warn_of(hidden)
