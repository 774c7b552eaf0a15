"""HTML in which text is escaped unless it is known to be markup."""

import base64
import html
from collections.abc import Iterable

from warherd._lab.notation import printable

_VOID = ("br", "img", "input", "meta")


class Markup(str):
    __slots__ = ()


def tag(element: str, /, *children: object, **attributes: object) -> Markup:
    """`class_` stands for `class`, and `aria_label` for `aria-label`. A child may be a list, and None is nothing."""
    pairs = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{html.escape(printable(str(value)))}"'
        for name, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{element}{pairs}>" + ("" if element in _VOID else f"{_content(children)}</{element}>"))


def data_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _content(child: object) -> str:
    if child is None or isinstance(child, Markup):
        return child or ""
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join(map(_content, child))
    return html.escape(printable(str(child)))
