"""A class's marks, each put to the right student's name."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from homework.marking import Outcome, rounded
from homework.roster import Roster
from homework.sheet import key
from homework.sites import Blackboard, student_named_in
from homework.submissions import Work


@dataclass
class Row:
    student: str
    work: Work | None = None
    """The file that counts."""
    outcomes: list[Outcome] = field(default_factory=list)
    """Empty if there is no mark."""
    notes: list[str] = field(default_factory=list)
    look: bool = False
    """Whether a person should look at it."""

    def flag(self, note: str) -> None:
        self.notes.append(note)
        self.look = True


def total(outcomes: list[Outcome]) -> float:
    return rounded(sum(outcome.points for outcome in outcomes))


def rows_of(
    works: list[Work], marks: dict[Work, list[Outcome]], roster: Roster | None
) -> list[Row]:
    """A row for each student, and for each file that could not be put to one."""
    listed = roster or Roster([], 0, {})
    students = {key(w.student): w.student for w in marks} | {key(s): s for s in listed.rows}
    everyone = _with_strangers(listed, list(students.values()))
    senders = {work: _sender(work, everyone) for work in works}
    rows = {key(student): Row(student) for student in listed.rows}

    def row_of(student: str) -> Row:
        return rows.setdefault(key(student), Row(student))

    def stray(work: Work, why: str) -> None:
        row = row_of(senders[work] or work.path.removesuffix(".ipynb"))
        row.flag(f"Not graded: {work.path}: {why}.")

    def origin(work: Work) -> tuple[str, ...]:
        """The same for one person's attempts."""
        if work.upload:
            return (work.sender,)
        path, known = PurePosixPath(work.path), senders[work]
        # Without a roster, ann_b may be Ann again or somebody else.
        copy = r" ?\(\d+\)$|-Copy\d+$" + (r"|[-_ ]v?\d$" if known else "")
        return str(path.parent), known, "" if roster and known else re.sub(copy, "", path.stem)

    sheets = defaultdict(list)
    for work in marks:
        sheets[students[key(work.student)]].append(work)
    for student, copies in sheets.items():
        copies.sort(key=lambda work: (work.order, work.path))
        shared = len(set(map(origin, copies))) > 1
        own = [w for w in copies if senders[w] == student or not (shared or senders[w])]
        row = row_of(student)
        if own:
            _record(row, own, marks)
            senders |= dict.fromkeys(own, student)
        if shared or not own:
            paths = " and as ".join(work.path for work in copies)
            row.flag(f"{'The same' if shared else 'This'} sheet was handed in as {paths}.")
        if roster and student not in roster.rows:
            row.flag("Not on the roster.")
        for work in copies:
            if work not in own:
                whose = "another student's sheet" if own or senders[work] else "the same sheet"
                stray(work, f"it is {whose} ({student}), and would earn {total(marks[work])}")

    named = {work.sender: senders[work] for work in works if work.upload and senders[work]}
    heard = {work.sender for work in works if work.upload and (work.is_notebook or work.fault)}
    for work in works:
        senders[work] = senders[work] or named.get(work.sender, "")
        if work.fault:
            stray(work, work.fault)
    for work in works:  # a PDF or a receipt matters only if no notebook came with it
        row = rows.get(key(senders[work]), Row(""))
        known = work.sender not in heard if work.upload else senders[work]
        if known and not (work.is_notebook or row.work or row.look):
            heard.add(work.sender)
            stray(work, "no notebook was handed in")
    return [*(rows.pop(key(student)) for student in listed.rows), *map(rows.pop, sorted(rows))]


def _record(row: Row, attempts: list[Work], marks: dict[Work, list[Outcome]]) -> None:
    """The last attempt counts."""
    *earlier, row.work = attempts
    row.outcomes = marks[row.work]
    for i, outcome in enumerate(row.outcomes, 1):
        if outcome.doubt or not outcome.right:
            row.notes.append(f"{i}: {' '.join(outcome.detail.split()).rstrip('.')[:600]}.")
            row.look |= outcome.doubt
    for work in earlier:
        row.notes.append(f"An earlier file, {work.path}, would earn {total(marks[work])}.")
        # Only Blackboard's names say for certain which attempt came last.
        sure = isinstance(work.upload, Blackboard) and work.order[0] < row.work.order[0]
        row.look |= total(marks[work]) > total(row.outcomes) and not sure


def _with_strangers(roster: Roster, students: list[str]) -> Roster:
    """The roster, and for each of these students that it lacks a row with only the identifier."""
    blank = [""] * len(roster.header)
    rows = {student: [*blank, student] for student in students}
    return replace(roster, rows=rows | roster.rows)


def _sender(work: Work, roster: Roster) -> str:
    """The student who handed a file in, if its name shows that."""
    return work.upload.student(roster) if work.upload else student_named_in(work.path, roster)
