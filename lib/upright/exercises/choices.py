"""Judging an answer that is one of a few options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from upright import arguments
from upright.exercises.verdict import UNANSWERED, Judge, Verdict, is_blank, wrong_kind


@dataclass(frozen=True)
class Choice:
    """The judge that `choice` makes."""

    right: str
    options: tuple[str, ...]
    hints: Mapping[str, str]

    def __call__(self, answer: Any) -> Verdict:
        if is_blank(answer):
            return UNANSWERED
        chosen = {_normalize(option): option for option in self.options}.get(_normalize(answer))
        if chosen is None:
            return wrong_kind(f"one of {', '.join(map(repr, self.options))} is wanted", answer)
        if chosen == self.right:
            return Verdict(True)
        return Verdict(False, self.hints.get(chosen, f"it is not “{chosen}”"))


def choice(right: str, options: Sequence[str], *, hints: Mapping[str, str] | None = None) -> Judge:
    """A judge of a choice. The answer is the option's text, in any case and with any spaces.

    Args:
        right: The answer, which is one of the options.
        options: Two or more short texts.
        hints: For a wrong option, what it has overlooked.

    >>> check = choice("slower", ["faster", "slower"], hints={"faster": "it has further to go"})
    >>> check("faster")
    Not yet: it has further to go.
    >>> check("Slower")
    Correct.
    """
    are_texts = not isinstance(options, str) and all(isinstance(each, str) for each in options)
    if not are_texts or len(options) < 2 or len(set(map(_normalize, options))) < len(options):
        raise arguments.refusal("options", options, "a list of two or more different texts")
    if right not in options:
        raise arguments.refusal("right", right, f"one of the options, {list(options)}")
    for option in hints or {}:
        if option == right or option not in options:
            raise arguments.refusal("each key of hints", option, "one of the wrong options")
    return Choice(right, tuple(options), dict(hints or {}))


def _normalize(text: Any) -> str:
    return "".join(str(text).split()).casefold()
