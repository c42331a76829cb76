"""Units of length and time, as headers spell them."""

import re

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min/100": 0.6, "hour/10000": 0.36}
"""The last two are Kinovea's."""

TIME_UNITS = (*SECONDS, "frames")

SQUARES = "squares of the calibration board"
"""The unit in which DeepLabCut triangulates."""

_SPELLINGS = {
    "m": "met(er|re)s?",
    "cm": "centimet(er|re)s?",
    "mm": "millimet(er|re)s?",
    "px": "pix(els?)?",
    "s": "sec(ond)?s?",
    "ms": "msec|millisec(ond)?s?",
    "us": "μs|microseconds?",
    "ns": "nanoseconds?",
    "frames": "f|frame",
}
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")
_TRAILING = re.compile(r"(?: in |[ _/,]{1,3})([^\W_]{1,12})$")


def unit(text: str) -> str:
    """The symbol for a unit. One that is not known comes back in lower case.

    >>> unit("Millimeters"), unit("[s]"), unit("N")
    ('mm', 's', 'n')
    """
    text = text.strip("()[] ").casefold()
    return next((key for key, names in _SPELLINGS.items() if re.fullmatch(names, text)), text)


def name_and_unit(heading: str) -> tuple[str, str]:
    """Split a heading into its name and its unit, which may be empty.

    >>> [name_and_unit(text) for text in ("Time (Seconds)", "tip_x_mm", "t / s", "tip x")]
    [('Time', 's'), ('tip_x', 'mm'), ('t', 's'), ('tip x', '')]
    """
    found = _BRACKETED.search(heading)
    if not found and (found := _TRAILING.search(heading)) and unit(found[1]) not in _SPELLINGS:
        found = None
    return (heading[: found.start()].strip(" _"), unit(found[1])) if found else (heading, "")
