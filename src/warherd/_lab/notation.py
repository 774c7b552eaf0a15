"""Keys, values and commands, written so that they read back as what they were."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from warherd._support.shells import command_line

_UNSEEN = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    """One line, with control characters spelt out as TOML spells them."""
    if text.isprintable():
        return text
    return "".join(
        f"\\u{ord(c):04x}" if unicodedata.category(c) in _UNSEEN or _REORDERING.match(c) else c for c in text
    )


def _quoted(text: str) -> str:
    return '"' + printable(text.replace("\\", "\\u005c").replace('"', "\\u0022")) + '"'


def key_text(path: Sequence[str]) -> str:
    return ".".join(part if re.fullmatch("[A-Za-z0-9_-]+", part) else _quoted(part) for part in path)


def value_text(value: Any) -> str:
    """As `--set` takes it: TOML, with a plain word left bare."""
    is_word = isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w.-]*", value)
    return value if is_word and value not in ("true", "false", "inf", "nan") else _toml(value)


def _toml(value: Any) -> str:
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, list):
        return f"[{','.join(map(_toml, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key_text([key])}={_toml(item)}" for key, item in value.items()) + "}"
    return str(value).lower()


def label_of(value: Any) -> str:
    """For people to read."""
    return printable(value) if isinstance(value, str) else _toml(value)


def describe(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {label_of(value)}" for key, value in values.items())


def team_text(team: str, sides: Sequence[str]) -> str:
    """With its sides, unless it is only the side of that name."""
    return team if list(sides) == [team] else f"{team} ({' + '.join(sides)})"


def command(verb: str, scenario: str, settings: Mapping[str, Any], *rest: object) -> str:
    """A warherd command for the user's shell."""
    words = ["warherd", verb, f"{os.curdir}{os.sep}{scenario}" if scenario.startswith("-") else scenario]
    for key, value in settings.items():
        words += ["--set", f"{key}={value_text(value)}"]
    return command_line([*words, *map(str, rest)])


def percent(share: float) -> str:
    """Never rounded to all or none."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"
