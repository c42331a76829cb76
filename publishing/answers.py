"""What follows an exercise on the site: a box for its answer, and whether it needs Python."""

import html
import json
import re
from collections.abc import Sequence
from typing import Any

from upright.exercises.check import checks
from upright.exercises.choices import Choice
from upright.exercises.expressions import Expression
from upright.exercises.numbers import Number
from upright.exercises.verdict import Judge, Parts

NOTES = {
    "no-python": "",
    "some-python": "The answer can be found by hand. The rest of this exercise needs Python.",
    "needs-python": "This exercise needs Python.",
}
"""By the tag of the exercise's cell."""

FORMULA = "The formula can be found by hand, but checking it needs Python."
HOW_TO_RUN = "[Using this book](/book/using-this-book.ipynb) says how to run the notebooks."


def following(question: str, tags: Sequence[str]) -> str:
    """The markup to put after an exercise's question. The form is filled by `answers.js`."""
    heading = re.match(r"### Exercise (\S+)", question)
    name = heading[1] if heading else ""
    judge = checks().get(name)
    blocks = []
    usual = FORMULA if isinstance(judge, Expression) else NOTES["needs-python"]
    if fields := judge and answer_fields(judge):
        data = html.escape(json.dumps(fields))
        blocks.append(f'<form data-exercise="{name}" data-fields="{data}" hidden></form>')
        usual = ""
    if note := next((NOTES[tag] for tag in tags if tag in NOTES), usual):
        blocks.append(f":::{{container}} upright-needs\n{note} {HOW_TO_RUN}\n:::")
    return "\n\n".join(blocks)


def answer_fields(judge: Judge) -> list[dict[str, Any]] | None:
    """Each part of the answer, as `judging.js` takes it. None if only Python can judge it."""
    fields: list[dict[str, Any]] = []
    for name, part in judge.judges.items() if isinstance(judge, Parts) else [("", judge)]:
        if isinstance(part, Choice):
            verdicts = [[option, part(option).detail] for option in part.options]
            fields.append({"name": name, "right": part.right, "options": verdicts})
        elif isinstance(part, Number):
            value = part.value()
            plain = {"name": name, "unit": part.unit, "within": part.within, "what": part.what}
            fields.append(plain | {"value": value, "hints": part.hints(value)})
        else:
            return None
    return fields
