"""The library's error messages, reworded for the command line."""

_NAMES = (
    "length mass radius balance_point inertia rate time_unit sheet encoding likelihood units "
    "vertical start end balance_point_sd picture_center"
)
_FLAGS = {name: "--" + name.replace("_", "-") for name in _NAMES.split()}
_FLAGS["start and end"] = "--start and --end"


def explain(error: Exception) -> str:
    """The error's message on one line, with the command's flag in place of an argument's name."""
    if isinstance(error, MemoryError):
        return "there is not enough memory. Take a part of the file with --start and --end"
    if not isinstance(error, ValueError):
        return f"a fault in upright itself: {error!r}"
    message, name = printable(str(error)), getattr(error, "argument", "")
    if name not in _FLAGS:
        return message
    if message.startswith(name):
        return _FLAGS[name] + message.removeprefix(name)
    return (
        message.replace(f"`{name}`", _FLAGS[name])
        if "`" in message
        else f"{message} ({_FLAGS[name]})"
    )


def printable(text: str) -> str:
    r"""The text with its control characters escaped, so that it is safe to print on one line.

    >>> print(printable("tip\x1b[2J\n"))
    tip\x1b[2J\n
    """
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
