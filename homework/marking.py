"""One notebook's marks. Verdicts are reached here, where the student's code never runs."""

import contextlib
import re
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from homework.kernel import Kernel, Raised, Stopped
from homework.sets import Part, editions
from homework.shares import is_unsure, share_of
from homework.sheet import Problem, Sheet
from homework.stated import as_stated, judge_as_stated, squeezed
from homework.submissions import Cell, Work
from homework.watch import Allowance
from upright.exercises import Judge


@dataclass
class Outcome:
    problem: Problem
    wanted: list[str]
    share: float = 0
    """Of the problem's points."""
    tried: str = ""
    """The answer as text, if there was one."""
    detail: str = ""
    doubt: bool = False
    """Whether it was not fairly judged, so that a person should look."""
    seen: list[Any] = field(default_factory=list)
    """Which values have been judged."""

    @property
    def right(self) -> bool:
        return self.share == 1

    @property
    def points(self) -> float:
        return rounded(self.problem.points * self.share)


def rounded(points: float) -> float:
    """To the hundredths that a gradebook keeps. A whole number is written without a point."""
    points = round(points, 2)
    return int(points) if points == int(points) else points


class OtherNumbers(ValueError):
    """The notebook was not drawn with this secret."""


def marked(work: Work, part: Part, secret: str, allowance: Allowance) -> list[Outcome]:
    """Run a notebook, and judge each answer where it is printed. This runs the student's code.

    An answer that is missing or wrong there is taken again if it has changed by the end of its
    problem, or of the notebook.
    """
    text = squeezed("".join(cell.source for cell in work.cells))
    drawn = _sheet_of(work, text, part, secret)
    sheet = replace(drawn, problems=[as_stated(problem, text) for problem in drawn.problems])
    sections = _sections(work.cells, sheet)
    printed = [_printed(work.cells, i, p, sections[i]) for i, p in enumerate(sheet.problems)]
    moments = {(at + 1, i) for i, at in enumerate(printed) if at is not None}
    moments |= {(end, i) for i, own in enumerate(sections) for end in (own.stop, len(work.cells))}

    idle = {"", "raiseNotImplementedError()", *(f"print({p.name})" for p in sheet.problems)}
    code = [
        c.source if c.runs and squeezed(_bare(c.source)) not in idle else "" for c in work.cells
    ]
    judges, wanted = zip(*map(judge_as_stated, sheet.problems, drawn.problems), strict=True)
    outcomes = list(map(Outcome, sheet.problems, wanted))
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.closing(Kernel(code, Path(folder), allowance)) as kernel,
    ):
        settled = [False] * len(outcomes)
        for end, i in sorted(moments):
            if not settled[i]:
                kernel.run_to(end)
                worked = sum(bool(code[at]) for at in sections[i] if at < end)
                settled[i] = _judge(outcomes[i], judges[i], kernel, worked)

    errors = {at: why for at, why in sorted(kernel.errors.items()) if at not in printed}
    # An error in the first cells, or in a problem that is right, shows only by its sequels.
    opening = range(sections[0].start)
    quiet = [opening, *(own for own, each in zip(sections, outcomes, strict=True) if each.right)]
    causes = {at: why for at, why in errors.items() if any(at in cells for cells in quiet)}

    for outcome, section in zip(outcomes, sections, strict=True):
        if outcome.right:
            continue
        name = outcome.problem.name
        own = [i for i, source in enumerate(code) if source and i not in printed]
        own = [i for i in own if i in section or re.search(rf"\b{name}\s*=", code[i])]
        found = outcome.seen or outcome.doubt
        if not (own or found):
            outcome.detail = "not attempted"
            continue
        doubts = [errors[at] for at in own if at in errors]
        if not (found or doubts):
            doubts.append(f"{name} was never set")
        elif not (squeezed(outcome.problem.question) in text and _has_setup(sheet, text)):
            doubts.append("the notebook's question or first cell is not the sheet's")
        outcome.doubt |= bool(doubts) or any(at in opening for at in errors)
        if outcome.doubt:
            earlier = [at for at in causes if at < section.start and at not in own]
            doubts = [*(f"cell {at + 1} {causes[at]}" for at in earlier), *doubts]
        clauses = dict.fromkeys([*doubts, outcome.detail])
        outcome.detail = "; ".join(filter(None, clauses))
    return outcomes


def _judge(outcome: Outcome, judge: Judge, kernel: Kernel, worked: int) -> bool:
    """Judge the answer as it now is, and say whether that settles it.

    `worked` counts its problem's cells so far, any of which may have changed what a function does.
    """
    try:
        found = kernel.answer(outcome.problem.name)
        if not found or (state := (*found[:2], worked)) in outcome.seen:
            return False
        outcome.tried = outcome.tried or found[1]
        verdict = judge(found[2])
        if share_of(verdict) > outcome.share or not outcome.seen:
            outcome.share, outcome.doubt = share_of(verdict), is_unsure(verdict)
            outcome.tried, outcome.detail = found[1], verdict.detail
        outcome.seen.append(state)
    except Stopped as why:
        outcome.detail, outcome.doubt = str(why), True
        return True
    except Exception as error:  # a function may need a name that a later cell sets
        said = error if isinstance(error, Raised) else f"{type(error).__name__}: {error}"
        outcome.detail, outcome.doubt = f"stopped with {said}", True
    return outcome.right


def _sheet_of(work: Work, text: str, part: Part, secret: str) -> Sheet:
    """The edition whose questions the notebook has, if it has this secret's numbers at all."""
    found: list[tuple[int, Sheet]] = []
    for sheet in editions(work.student, part, secret):
        if not (sheet.code in text + work.metadata or _has_setup(sheet, text)):
            raise OtherNumbers
        found.append((sum(squeezed(p.question) not in text for p in sheet.problems), sheet))
        if not found[-1][0]:
            break
    return min(found, key=lambda each: each[0])[1]


def _has_setup(sheet: Sheet, text: str) -> bool:
    return all(squeezed(line) in text for line in _bare(sheet.setup).splitlines())


def _sections(cells: list[Cell], sheet: Sheet) -> list[range]:
    """Each problem's cells, from its heading to the next. Editors may renew ids, so text counts."""
    starts = [len(cells)]
    for n in range(len(sheet.problems), 0, -1):
        heading = re.compile(rf"\s*#+ *Problem {n} \(")
        found = (
            i
            for i, cell in enumerate(cells)
            if not cell.runs and (cell.id == f"question-{n}" or heading.match(cell.source))
        )
        starts.insert(0, next(found, starts[0]))
    return list(map(range, starts, starts[1:]))


def _printed(cells: list[Cell], i: int, problem: Problem, section: range) -> int | None:
    own = f"problem-{i + 1}", f"print({problem.name})"
    found = [at for at in section if cells[at].id in own or cells[at].source.strip() in own]
    return found[-1] if found else None


def _bare(code: str) -> str:
    return re.sub(r"(?m)^ *#.*", "", code)
