"""Text comes back as it was saved, or is refused."""

import pytest

from upright.text import decoded

NAMES = ["Zoë", "José", "Müller", "Søren", "Núñez", "O’Brien", "Weiß", "Éloïse", "Jääskeläinen"]
ROWS = "".join(f"{i / 100:.2f},{i * 1.37:.3f}\r\n" for i in range(400))
WESTERN = [
    *(f"name\n{name}\n" for name in NAMES),
    *(f"id,name\r\n1,{name}\r\n2,Bob Smith\r\n" for name in NAMES),
    "\n".join(NAMES),
    "t (µs),x\n1,2\n",
    "time,angle (°)\n0,1\n",
    f"t (µs),Höhe\r\n{ROWS}",
    f"t,x\r\n{ROWS}# at 20 °C\r\n",
    "plain\n",
    "",
]
CYRILLIC = [
    "name\nИванов\n",
    "Фамилия,Имя\r\nИванов,Иван\r\nПетрова,Анна\r\n",
    "id,name,email\n" + "".join(f"{i},Смирнов Пётр,s{i}@example.edu\n" for i in range(200)),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_western_text_needs_no_encoding(encoding):
    assert [decoded(text.encode(encoding)) for text in WESTERN] == WESTERN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_nor_does_any_script_in_unicode(encoding):
    texts = [*CYRILLIC, "id,name\r\n1,Иванов\r\n2,Bob Smith\r\n", "name\n王伟\nŁukasz\nNguyễn\n"]
    assert [decoded(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("text", CYRILLIC, ids=["one", "two", "many"])
def test_another_code_page_is_asked_for(text):
    with pytest.raises(ValueError, match="give its `encoding`") as caught:
        decoded(text.encode("cp1251"))
    assert caught.value.argument == "encoding"
    assert decoded(text.encode("cp1251"), "cp1251") == text


def test_a_given_encoding_overrules_and_drops_the_mark():
    assert decoded("é".encode(), "cp1252") == "Ã©"
    assert decoded("Zoë".encode("utf-8-sig"), "utf-8") == "Zoë"


@pytest.mark.parametrize("encoding", ["latin-99", "hex", "", 8])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(ValueError, match="encoding must be the name of one"):
        decoded(b"name", encoding)


def test_bytes_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match=r"`encoding` does not fit the file.*position 2"):
        decoded("Zoë".encode("cp1252"), "utf-8")
    with pytest.raises(ValueError, match="does not read as"):
        decoded(b"name\n\x81\x8d\n")
