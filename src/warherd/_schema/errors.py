"""The errors and the warning that users see."""

import difflib
import re
from collections.abc import Callable, Iterable

from warherd._schema.invisible import invisible_in


class Error(Exception):
    """Base of every error that warherd raises on purpose."""


class InputError(Error):
    """A file, value or option that cannot be used. The command exits with status 2."""


class DeviceError(Error):
    """A missing, too small or failed device. The command exits with status 1."""


class WriteError(Error):
    """A file could not be written, and nothing else is amiss. The command exits with status 1."""


class DiskError(WriteError, OSError):
    """A disk that is full or failing. A program may catch it as either."""

    def __str__(self) -> str:
        return f"{self.filename}: could not be written: {self.strerror}"


class BattleWarning(UserWarning):
    """The battle goes on, but not quite as asked."""


def shown(value: object) -> str:
    """A bad value, short enough for a message."""
    try:
        return repr(value)[:60]
    except ValueError:  # Python will not print a number of thousands of digits
        return "a number that large"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest valid spelling, or else the valid ones."""
    invisible = invisible_in(word)
    return _suggestion(word, choices) + (f" - it holds {invisible}" if invisible else "")


def _suggestion(word: str, choices: Iterable[str]) -> str:
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(word.casefold(), by_folded, n=4)
    if nearest:
        # Of equals the first listed, which is the usual one: "z" more likely means "+z" than "-z".
        listed = (choice for choice in by_folded if choice in nearest)
        best = max(listed, key=lambda choice: difflib.SequenceMatcher(None, choice, word.casefold()).ratio())
        return f"did you mean {by_folded[best]!r}?"
    names = list(by_folded.values())
    if not names:
        return "there are none to choose from"
    return "choose from " + ", ".join(names[:24]) + (", ..." if len(names) > 24 else "")


def slip_for(word: str, choices: Iterable[str]) -> str | None:
    """Where any word is allowed: another that is one slip of the fingers away, as "red" is from "rde" or "redd".

    Words that differ in a number or a lone letter, as "team 1" and "team 2" do, are meant to differ.
    """
    ours = _stem(word)
    for choice in choices:
        theirs = _stem(choice)
        typed, meant = ours, theirs
        while typed and typed[:1] == meant[:1]:
            typed, meant = typed[1:], meant[1:]
        while typed and typed[-1:] == meant[-1:]:
            typed, meant = typed[:-1], meant[:-1]
        is_slip = max(len(typed), len(meant)) == 1 or (len(typed) == 2 and typed == meant[::-1])
        if is_slip and len(theirs) >= 3:
            return choice
    return None


def shortlisting(choices: Iterable[str]) -> Callable[[str], list[str]]:
    """For many words: gives those choices, in their order, that `slip_for` could take a word for."""
    listed, by_shortening = list(choices), dict[str, list[int]]()
    for number, choice in enumerate(listed):
        for shortening in _shortenings(choice):
            by_shortening.setdefault(shortening, []).append(number)

    def shortlist(word: str) -> list[str]:
        return [listed[n] for n in sorted({n for each in _shortenings(word) for n in by_shortening.get(each, ())})]

    return shortlist


def _shortenings(word: str) -> set[str]:
    """With one letter left out, or none. Words that are one slip apart have one of these in common."""
    stem = _stem(word)
    return {stem[:place] + stem[place + 1 :] for place in range(len(stem) + 1)}


def _stem(word: str) -> str:
    return "".join(re.findall(r"[^\W\d_]{2,}", word.casefold()))
