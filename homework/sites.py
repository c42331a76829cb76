"""Each course site's names for the files in its zip, and the students whom those stand for."""

import re
from dataclasses import dataclass

from homework.roster import Roster
from homework.sheet import key


@dataclass(frozen=True)
class Upload:
    """What a site's name for a file says. A subclass reads one site's names."""

    sender: str
    """The site's name for the person who handed the file in."""
    attempt: int = 0
    """Greater for a later file."""
    late: bool = False

    @classmethod
    def read(cls, path: str) -> "Upload | None":
        raise NotImplementedError

    def student(self, roster: Roster) -> str:
        """Who the sender is, or "" if the name does not show that."""
        raise NotImplementedError


class CanvasUpload(Upload):
    """leeann_LATE_101_5512_sheet.ipynb, for user 101 and file 5512.

    Under anonymous grading it is LATE_anon_aB3xZ_5512_sheet.ipynb.
    """

    ENDING = r"_(?:(?P<file>\d+)_|text|link)[^/]*(?i:\.zip/.*)?$"
    ANONYMOUS = r"(^|/)(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]+)" + ENDING
    NAMED = r"(^|/)(?P<name>[^/\d][^/]*?)_(?P<late>(?i:late)_)?(?P<user>\d+)" + ENDING

    @classmethod
    def read(cls, path: str) -> Upload | None:
        found = re.search(cls.ANONYMOUS, path) or re.search(cls.NAMED, path)
        if not found:
            return None
        # The name tells apart files that only look like Canvas's, such as ann_2026_03_01.ipynb.
        sender = f"{found['name']}_{found['user']}"
        return cls(sender, int(found["file"] or 0), bool(found["late"]))

    def student(self, roster: Roster) -> str:
        name, _, user = self.sender.rpartition("_")
        if name == "anon":
            return ""
        spellings = user, f"{user}.0"  # as a program that took the column for numbers saves it
        return _only([each for each in roster.rows if roster.cell(each, "ID") in spellings])


class MoodleUpload(Upload):
    """Ann Lee_734_assignsubmission_file/sheet.ipynb, or the same with _ in place of /.

    No gradebook has the number. Under anonymous grading the name is "Participant".
    """

    STRIPPED = r"""[&<>"`|':\\/]"""
    """What Moodle takes out of a name."""

    @classmethod
    def read(cls, path: str) -> Upload | None:
        found = re.search(r"(?P<sender>[^/]*?_\d+)_assignsubmission_", path)
        return cls(found["sender"]) if found else None

    def student(self, roster: Roster) -> str:
        """A row that has exactly the name comes before one that contains it, as Jo Lee Ray does."""
        name = self._words(self.sender.rpartition("_")[0])
        spelling, containing = [], []
        for student, row in roster.rows.items():
            cells = [self._words(cell) for cell in row]
            within_name = [cell for cell in cells if cell <= name]
            if name == set().union(*within_name):
                spelling.append(student)
            if name <= set().union(*cells):
                containing.append(student)
        return _only(spelling or containing)

    def _words(self, text: str) -> set[str]:
        return set(re.findall(r"[^\W_]+", re.sub(self.STRIPPED, "", key(text))))


class BlackboardUpload(Upload):
    """Homework_alee_attempt_2026-03-01-09-30-00_sheet.ipynb, for the username alee."""

    @classmethod
    def read(cls, path: str) -> Upload | None:
        found = re.search(r"(?P<sender>[^/]*?)_attempt_(?P<time>\d{4}(-\d\d){5})", path)
        return cls(found["sender"], int(found["time"].replace("-", ""))) if found else None

    def student(self, roster: Roster) -> str:
        """The longest username that fits, since Homework_ann_b also ends as b's would."""
        students = {key(roster.cell(each, "Username") or each): each for each in roster.rows}
        fitting = [username for username in students if key(self.sender).endswith(f"_{username}")]
        return students[max(fitting, key=len)] if fitting else ""


def upload_of(path: str) -> Upload | None:
    """Canvas is tried last, since its names are the least distinctive."""
    return MoodleUpload.read(path) or BlackboardUpload.read(path) or CanvasUpload.read(path)


def student_named_in(path: str, roster: Roster) -> str:
    """For a file from no site: the student named in the first part of its path that names any."""
    for name in key(path).split("/"):
        found = [student for student in roster.rows if _has_word(name, key(student))]
        if found:  # ann is part of ann.lee, but bob_ann names two
            longest = max(found, key=len)
            return longest if all(key(student) in key(longest) for student in found) else ""
    return ""


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", text))


def _only(students: list[str]) -> str:
    return students[0] if len(students) == 1 else ""
