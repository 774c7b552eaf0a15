"""Characters that cannot be seen, which come along when text is pasted."""

import re
import unicodedata

# What a terminal would obey rather than show, but for a new line: the inside of a pattern's [].
CONTROLS = r"\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_ESCAPED = re.compile(r"(?<!\\)\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))")
_OTHER_BLANKS = re.compile("variation selector|hangul.*filler|grapheme joiner|braille pattern blank")


def invisible_in(text: str) -> str | None:
    """The first character that shows as nothing or as a plain space, and what to do about it."""
    for character in text:
        category, name = unicodedata.category(character), unicodedata.name(character, "control code").lower()
        is_blank = category in ("Cc", "Cf", "Zs", "Zl", "Zp") or _OTHER_BLANKS.search(name)
        if is_blank and character not in " \t\n":
            remedy = "type a plain space instead" if category == "Zs" else "delete it"
            return f"an invisible character, U+{ord(character):04X} ({name}): {remedy}"
    return None


def naming_invisibles(message: str) -> str:
    """A word that looks right and is refused is a riddle, so a message says what hides in those that it quotes."""
    quoted = _ESCAPED.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), message)
    invisible = "an invisible character" not in message and invisible_in(quoted)
    return f"{message} - it holds {invisible}" if invisible else message
