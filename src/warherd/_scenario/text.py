"""Text as editors and spreadsheets save it."""

import re
import tomllib
from typing import Any

from charset_normalizer import from_bytes

from warherd._schema.errors import InputError
from warherd._schema.invisible import invisible_in

# Among all code pages, a sheet's few accents are too little to choose by.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Almost any bytes can be read as these, which need no mark. But a table or a sheet that is in one has NULs.
_UNMARKED = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_LINE_END = re.compile("[\r\n]")


def decode_text(content: bytes) -> str:
    """Line ends become LF."""
    if content.startswith(b"PK\x03\x04"):
        raise InputError("is a recording, a snapshot, a workbook or another ZIP file, and not text")
    has_nul = b"\0" in content
    encodings = _ENCODINGS + _UNMARKED if has_nul else _ENCODINGS
    texts = list(map(str, from_bytes(content, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)))
    if not texts and not has_nul:
        raise InputError("is in an encoding other than UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    # Its `best` is the most like prose, which for a table in UTF-8 can be a garbled one. Garbling lengthens lines.
    text = max(texts, key=lambda text: (len(_LINE_END.findall(text)) / (len(text) + 1), -len(text)), default="\0")
    if "\0" in text:
        raise InputError("holds NUL or other bytes that are not text; save it as UTF-8")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"is not valid TOML: {error}{_likely_cause(text, str(error))}") from None
    except RecursionError:
        raise InputError("its lists or tables are nested too deep") from None


def _likely_cause(text: str, complaint: str) -> str:
    if place := re.search(r"at line (\d+), column (\d+)", complaint):
        # The parser stops at the character, or at the start of the word that holds it.
        rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :]
        if invisible := invisible_in(re.split(r"[ \t#\"']", rest, maxsplit=1)[0]):
            return f"; there is {invisible}"
    return '; write quotes as " and minus as -' if set(text) & set("\u201c\u201d\u2212\u2013") else ""
