"""The library's sentences, as someone at a terminal should read them."""

_NAMES = (
    "length mass radius balance_point inertia rate time_unit sheet encoding likelihood units "
    "vertical start end balance_point_sd picture_center"
)
_FLAGS = {name: "--" + name.replace("_", "-") for name in _NAMES.split()}
_FLAGS["start and end"] = "--start and --end"


def explain(error: Exception) -> str:
    """On one line, with its flag in place of the argument that the error is about."""
    if isinstance(error, MemoryError):
        return "there is not enough memory. Take a part of the file with --start and --end"
    if not isinstance(error, ValueError):
        return f"a fault in upright itself: {error!r}"
    said, name = printable(str(error)), getattr(error, "argument", "")
    if name not in _FLAGS:
        return said
    if said.startswith(name):
        return _FLAGS[name] + said.removeprefix(name)
    return said.replace(f"`{name}`", _FLAGS[name]) if "`" in said else f"{said} ({_FLAGS[name]})"


def printable(text: str) -> str:
    r"""On one line, with nothing in it that a terminal would obey.

    >>> print(printable("tip\x1b[2J\n"))
    tip\x1b[2J\n
    """
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
