"""Limits as a handout states them.

A limit is measured on a run when its sheet is drawn. If that run is chaotic, another computer or
another solver draws another number. So the limit is read from the student's notebook.
"""

import re
from dataclasses import replace
from typing import Any

from homework.judging import judge_of
from homework.shares import PartialVerdict
from homework.sheet import Problem
from upright.exercises import Judge, Verdict

NUMBER = r"\d+\.\d+"


def strip_formatting(text: str) -> str:
    """The text without spaces, and with single quotes, so that reformatting does not change it."""
    return "".join(text.replace('"', "'").split())


def as_stated(problem: Problem, text: str) -> Problem:
    """The problem with its `measured` limits as the notebook's text has them.

    `text` is from `strip_formatting`. If it lacks the question, the problem is returned unchanged.
    """
    pattern = re.escape(
        strip_formatting(_with_limits(problem, ["@"] * len(problem.measured)).question)
    )
    found = problem.measured and re.search(pattern.replace("@", f"({NUMBER})"), text)
    return _with_limits(problem, list(found.groups())) if found else problem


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
            return PartialVerdict(False, detail, share=1, unsure=True)
        return verdict

    return both, wanted


def _with_limits(problem: Problem, limits: list[str]) -> Problem:
    def put(limit: str, before: str, text: str) -> str:
        return re.sub(f"(?<={re.escape(before)}){NUMBER}", limit, text, count=1)

    question, judge = problem.question, problem.judge
    for limit, (in_question, in_judge) in zip(limits, problem.measured, strict=True):
        question, judge = put(limit, in_question, question), put(limit, in_judge, judge)
    return replace(problem, question=question, judge=judge)
