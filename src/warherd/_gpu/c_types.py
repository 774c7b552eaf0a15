"""Takes most of a second off opening a device, by sparing cffi work that wgpu makes it repeat."""

import copy
import re
from typing import Any


def parse_only_named_types(ffi: Any) -> None:
    """cffi re-reads all 400 of wgpu's typedefs for each new type name, and wgpu asks for up to a hundred names.

    A name's meaning depends only on the declarations that it mentions, so a copy of the parser is shown just those.
    """
    parser: Any = getattr(ffi, "_parser", None)

    def parse_type(text: str) -> Any:
        words = set(re.findall(r"\w+", text))
        narrow = copy.copy(parser)
        narrow._declarations = {key: known for key, known in parser._declarations.items() if key.split()[-1] in words}
        return type(parser).parse_type(narrow, text)

    # These are cffi's private names. A version without them is left as it is, and only starts more slowly.
    if hasattr(parser, "_declarations"):
        parser.parse_type = parse_type
