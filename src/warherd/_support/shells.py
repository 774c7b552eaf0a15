"""Commands, quoted for the shell that the user will paste them into."""

import os
import re
import shlex
import sys
from collections.abc import Sequence

from warherd._schema.invisible import CONTROLS

_PLAIN = re.compile(r"[\w./\\:=-]+", re.ASCII)
_UNSHOWABLE = re.compile(rf"[{CONTROLS}\n\udc80-\udcff]")
_BACKSLASHES_BEFORE_QUOTE = re.compile(r'(\\+)(?="|$)')


def command_line(words: Sequence[str]) -> str:
    shell = _users_shell()
    quote = {"cmd": _for_cmd, "powershell": _for_powershell_5, "pwsh": _for_powershell}.get(shell)
    if quote is None:
        return " ".join(map(_for_sh, words))
    return " ".join(word if _PLAIN.fullmatch(word) else quote(word) for word in words)


def _users_shell() -> str:
    if sys.platform != "win32":
        return "sh"
    import shellingham

    try:
        return str(shellingham.detect_shell()[0])
    except shellingham.ShellDetectionFailure:
        return "cmd"  # no shell started this program, and every Windows has that one


def _for_sh(word: str) -> str:
    """A file's name need not be UTF-8, as after unpacking an old archive. Such bytes can be neither shown nor typed."""
    if not _UNSHOWABLE.search(word):
        return shlex.quote(word)
    escaped = re.sub(rb"[^\w./ ]", lambda byte: b"\\%03o" % ord(byte[0]), os.fsencode(word))
    return f"\"$(printf '{escaped.decode()}')\""


def _for_cmd(word: str) -> str:
    """cmd expands %NAME% even within quotes. With each % outside them, what lies between two is no variable's name."""
    parts = (_BACKSLASHES_BEFORE_QUOTE.sub(r"\1\1", part).replace('"', '""') for part in word.split("%"))
    return "%".join(f'"{part}"' if part else "" for part in parts) or '""'


def _for_powershell(word: str) -> str:
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def _for_powershell_5(word: str) -> str:
    """It drops bare double quotes, and splits at spaces among escaped ones. Only TOML has them: no file's name may."""
    if '"' in word:
        word = re.sub(r"\s", lambda space: f"\\u{ord(space[0]):04x}", word).replace('"', '\\"')
    return _for_powershell(word)
