"""Text as editors and spreadsheets save it."""

import codecs
import tomllib
from typing import Any

from warherd._schema.errors import InputError


def decode_text(content: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32 with or without a mark, or else Windows-1252. Line ends become LF."""
    head = content[:200]
    if head.startswith(b"PK\x03\x04"):
        raise InputError("is a recording, a snapshot, a workbook or another ZIP file, and not text")
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif head.count(0) > len(head) // 8:
        encodings = ["utf-16-le" if head[1::2].count(0) >= head[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("holds NUL or other bytes that are not text; save it as UTF-8")


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        hint = '; write quotes as " and minus as -' if set(text) & set("\u201c\u201d\u2212\u2013") else ""
        raise InputError(f"is not valid TOML: {error}{hint}") from None
    except RecursionError:
        raise InputError("its lists or tables are nested too deep") from None
