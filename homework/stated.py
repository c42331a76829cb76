"""Limits as a handout states them.

A limit is measured on a run when its sheet is drawn. If that run is chaotic, another computer or
another solver draws another number. The student was set the one in the notebook.
"""

import re
from dataclasses import replace
from typing import Any

from homework.judging import judge_of
from homework.shares import Partial
from homework.sheet import Problem
from upright.exercises import Judge, Verdict

NUMBER = r"\d+\.\d+"


def squeezed(text: str) -> str:
    """The same, whatever a formatter has done to its spaces and quotation marks."""
    return "".join(text.replace('"', "'").split())


def as_stated(problem: Problem, text: str) -> Problem:
    """With the `measured` limits of this squeezed text, if it has the question but for those."""
    pattern = re.escape(squeezed(_with(problem, ["@"] * len(problem.measured)).question))
    found = problem.measured and re.search(pattern.replace("@", f"({NUMBER})"), text)
    return _with(problem, list(found.groups())) if found else problem


def judge_as_stated(stated: Problem, drawn: Problem) -> tuple[Judge, list[str]]:
    """A student can edit a question, so a mark that rests on the difference is to be reviewed."""
    judge, wanted = judge_of(stated)
    if stated == drawn:
        return judge, wanted
    as_drawn, _ = judge_of(drawn)

    def both(answer: Any) -> Verdict:
        verdict = judge(answer)
        if verdict and not (other := as_drawn(answer)):
            detail = (
                "it meets the limits in the notebook's question, but not those drawn now "
                f"({other.detail}). The points stand if that question is as it was handed out"
            )
            return Partial(False, detail, share=1, unsure=True)
        return verdict

    return both, wanted


def _with(problem: Problem, limits: list[str]) -> Problem:
    def put(limit: str, before: str, text: str) -> str:
        return re.sub(f"(?<={re.escape(before)}){NUMBER}", limit, text, count=1)

    question, judge = problem.question, problem.judge
    for limit, (in_question, in_judge) in zip(limits, problem.measured, strict=True):
        question, judge = put(limit, in_question, question), put(limit, in_judge, judge)
    return replace(problem, question=question, judge=judge)
