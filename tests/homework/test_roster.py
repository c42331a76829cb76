from itertools import permutations

import pytest

from homework.roster import read_roster
from support.homework import run

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (812),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Müller, Zoë",101,0071,zoë.müller,Lab A,,50
"O'Neil, Seán",102,0072,s.o'neil,Lab A,,60
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_an_export_is_read_as_it_was_saved(encoding, delimiter, tmp_path):
    text = CANVAS.replace(",", delimiter).replace(f"{delimiter} ", ", ").replace("\n", "\r\n")
    (path := tmp_path / "class.csv").write_bytes(f"Controls\r\n\r\n{text}".encode(encoding))
    assert list(read_roster(path, "SIS Login ID").rows) == ["zoë.müller", "s.o'neil"]
    assert list(read_roster(path, "sis user id").rows) == ["0071", "0072"]
    assert list(read_roster(path, "Student").rows) == ["Müller, Zoë", "O'Neil, Seán"]


def test_a_plain_list_and_another_encoding(tmp_path):
    (path := tmp_path / "class.txt").write_text('ada\r\n\r\n "b.lin" \r\n', "utf-16")
    assert list(read_roster(path).rows) == ["ada", "b.lin"]
    path.write_text("иван\n", "cp1251")
    assert list(read_roster(path, encoding="cp1251").rows) == ["иван"]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Иванов", "cp1251"), ("Παπάς", "cp1253"), ("山田", "shift_jis")]
)
def test_another_alphabet_is_not_taken_for_western_text(name, encoding, tmp_path):
    (path := tmp_path / "class.txt").write_text(f"{name}\n", encoding)
    assert "--encoding" in run("make", 2, path, "--output", tmp_path)
    assert "--encoding does not fit" in run(
        "make", 2, path, "--output", tmp_path, "--encoding=utf-8"
    )
    assert run("make", 2, path, "--output", tmp_path, "--encoding", encoding) == 0
    assert (tmp_path / f"{name}.ipynb").exists()


def test_a_few_short_names_are_not_taken_for_utf_16(tmp_path):
    for names in permutations(["zoë", "seán", "josé", "björn", "Åsa", "peña", "ada"], 2):
        (path := tmp_path / "class.txt").write_bytes("\n".join([*names, ""]).encode("cp1252"))
        assert tuple(read_roster(path).rows) == names


def test_a_student_without_an_identifier_is_named(tmp_path, capsys):
    (path := tmp_path / "class.csv").write_text(CANVAS + '"Student, Test",103,,,Lab A,,\n', "utf-8")
    assert len(read_roster(path, "SIS Login ID").rows) == 2
    assert "Line 6 ('Student, Test') has no SIS Login ID" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        (CANVAS, None, "--column can be 'Student', 'ID', 'SIS User ID'"),
        (CANVAS, "Login", "no column 'Login'"),
        (CANVAS.replace("s.o'neil", "Zoë.Müller"), "SIS Login ID", "line 4, and again on line 5"),
        (CANVAS.replace("s.o'neil", "../x"), "SIS Login ID", "line 5: an identifier must be"),
        (CANVAS.replace("0072", "1.23E+11"), "SIS User ID", "line 5: a spreadsheet has rounded"),
        (CANVAS.replace('"', ""), "ID", "line 4 has more cells"),
        (CANVAS.replace("Section", "ID"), "ID", "2 columns are called"),
        ("\n", "ID", "it is empty"),
        ("ID\n", "ID", "no identifiers"),
        ("PK\3\4\0\0", None, "not plain text"),
    ],
)
def test_a_bad_roster_is_refused_and_nothing_is_written(text, column, said, tmp_path):
    (path := tmp_path / "class.csv").write_text(text, "utf-8")
    chosen = ["--column", column] if column else []
    assert said in run("make", 2, path, "--output", tmp_path / "out", *chosen)
    assert not (tmp_path / "out").exists()


def test_a_handout_is_never_replaced(tmp_path):
    (path := tmp_path / "class.txt").write_text("ada")
    assert run("make", 2, path, "--output", tmp_path) == 0
    assert "may be somebody's work" in run("make", 2, path, "--output", tmp_path)
