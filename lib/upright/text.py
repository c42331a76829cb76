"""From the bytes of someone's file to its text."""

from charset_normalizer import from_bytes

from upright.arguments import about, refusal

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
"""The encodings that are detected. A few names among numbers are too little text to choose among
more: with cp1251 in the list, "José" is read as Cyrillic. UTF-16 and UTF-32 need their byte-order
marks."""

MAX_MESS = 0.15
"""The limit on charset_normalizer's mess ratio. "Jääskeläinen" passes, and "Èâàíîâ" does not."""


def decoded(data: bytes, encoding: str | None = None) -> str:
    """The text, without a byte-order mark. Unicode and Windows-1252 need no `encoding`.

    >>> decoded("name: Zoë".encode("cp1252")), decoded("Иванов".encode("cp1251"), "cp1251")
    ('name: Zoë', 'Иванов')
    """
    if encoding is not None:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise about("encoding", f"`encoding` does not fit the file: {error}") from None
        except (LookupError, TypeError, ValueError):
            raise refusal("encoding", encoding, "the name of one, such as cp1251") from None
    match = from_bytes(
        data,
        steps=64,  # many short samples, so that one odd heading does not outweigh the rest
        chunk_size=16,
        cp_isolation=ENCODINGS,
        threshold=MAX_MESS,
        language_threshold=2,  # turns off language detection, since a table has no language
        preemptive_behaviour=False,  # a cell that says "coding: …" declares nothing
    ).best()
    if match is None:
        raise about(
            "encoding",
            "the file does not read as Unicode or Western European text. "
            "Save it as UTF-8, or give its `encoding`, such as cp1251",
        )
    return str(match)
