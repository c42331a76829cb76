"""Assign each graded file to a student, and flag the cases that a person should review."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from homework.marking import ProblemMark, round_points
from homework.roster import Roster
from homework.sheet import key
from homework.sites import BlackboardUpload, student_named_in
from homework.submissions import Submission


@dataclass
class Row:
    student: str
    submission: Submission | None = None
    """The file that counts."""
    problem_marks: list[ProblemMark] = field(default_factory=list)
    """Empty if there is no mark."""
    notes: list[str] = field(default_factory=list)
    needs_review: bool = False

    def flag(self, note: str) -> None:
        self.notes.append(note)
        self.needs_review = True


def total(problem_marks: list[ProblemMark]) -> float:
    return round_points(sum(mark.points for mark in problem_marks))


def make_rows(
    submissions: list[Submission], marks: dict[Submission, list[ProblemMark]], roster: Roster | None
) -> list[Row]:
    """A row for each student, and for each file that could not be assigned to one."""
    listed = roster or Roster([], 0, {})
    students = {key(w.student): w.student for w in marks} | {key(s): s for s in listed.rows}
    everyone = _with_unlisted(listed, list(students.values()))
    senders = {submission: _sender(submission, everyone) for submission in submissions}
    rows = {key(student): Row(student) for student in listed.rows}

    def row_of(student: str) -> Row:
        return rows.setdefault(key(student), Row(student))

    def flag_ungraded(submission: Submission, why: str) -> None:
        row = row_of(senders[submission] or submission.path.removesuffix(".ipynb"))
        row.flag(f"Not graded: {submission.path}: {why}.")

    def origin(submission: Submission) -> tuple[str, ...]:
        """A key that is equal for the files that one person handed in."""
        if submission.upload:
            return (submission.sender,)
        path, known = PurePosixPath(submission.path), senders[submission]
        # Without a roster, ann_b may be Ann again or somebody else.
        copy = r" ?\(\d+\)$|-Copy\d+$" + (r"|[-_ ]v?\d$" if known else "")
        stem = "" if roster and known else re.sub(copy, "", path.stem)
        return str(path.parent), known, stem

    # Each sheet goes to its owner, unless the files' names show that somebody else handed it in.
    sheets = defaultdict(list)
    for submission in marks:
        sheets[students[key(submission.student)]].append(submission)
    for student, copies in sheets.items():
        copies.sort(key=lambda submission: (submission.order, submission.path))
        shared = len(set(map(origin, copies))) > 1
        own = [w for w in copies if senders[w] == student or not (shared or senders[w])]
        row = row_of(student)
        if own:
            _fill_row(row, own, marks)
            senders |= dict.fromkeys(own, student)
        if shared or not own:
            paths = " and as ".join(submission.path for submission in copies)
            row.flag(f"{'The same' if shared else 'This'} sheet was handed in as {paths}.")
        if roster and student not in roster.rows:
            row.flag("Not on the roster.")
        for submission in copies:
            if submission not in own:
                is_borrowed = own or senders[submission]
                whose = "another student's sheet" if is_borrowed else "the same sheet"
                worth = total(marks[submission])
                flag_ungraded(submission, f"it is {whose} ({student}), and would earn {worth}")

    # What could not be graded is noted in its sender's row.
    named = {
        submission.sender: senders[submission]
        for submission in submissions
        if submission.upload and senders[submission]
    }
    senders_with_notebooks = {
        submission.sender
        for submission in submissions
        if submission.upload and (submission.is_notebook or submission.fault)
    }
    for submission in submissions:
        senders[submission] = senders[submission] or named.get(submission.sender, "")
        if submission.fault:
            flag_ungraded(submission, submission.fault)
    for submission in submissions:  # a PDF or a receipt matters only if no notebook came with it
        row = rows.get(key(senders[submission]), Row(""))
        if submission.upload:
            known = submission.sender not in senders_with_notebooks
        else:
            known = bool(senders[submission])
        if known and not (submission.is_notebook or row.submission or row.needs_review):
            senders_with_notebooks.add(submission.sender)
            flag_ungraded(submission, "no notebook was handed in")
    on_roster = [rows.pop(key(student)) for student in listed.rows]
    return on_roster + [rows[name] for name in sorted(rows)]


def _fill_row(
    row: Row, attempts: list[Submission], marks: dict[Submission, list[ProblemMark]]
) -> None:
    """Fill in a row from the last attempt, with notes on the earlier ones."""
    *earlier, row.submission = attempts
    row.problem_marks = marks[row.submission]
    for i, mark in enumerate(row.problem_marks, 1):
        if mark.needs_review or not mark.right:
            row.notes.append(f"{i}: {' '.join(mark.detail.split()).rstrip('.')[:600]}.")
            row.needs_review |= mark.needs_review
    for submission in earlier:
        row.notes.append(
            f"An earlier file, {submission.path}, would earn {total(marks[submission])}."
        )
        # Only Blackboard's names say for certain which attempt came last.
        sure = (
            isinstance(submission.upload, BlackboardUpload)
            and submission.order[0] < row.submission.order[0]
        )
        row.needs_review |= total(marks[submission]) > total(row.problem_marks) and not sure


def _with_unlisted(roster: Roster, students: list[str]) -> Roster:
    """The roster, and for each of these students that it lacks a row with only the identifier."""
    blank = [""] * len(roster.header)
    rows = {student: [*blank, student] for student in students}
    return replace(roster, rows=rows | roster.rows)


def _sender(submission: Submission, roster: Roster) -> str:
    """The student who handed a file in, if its name shows that."""
    if submission.upload:
        return submission.upload.student(roster)
    return student_named_in(submission.path, roster)
