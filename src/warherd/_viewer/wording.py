"""Refusals and prices, as the window words them."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from warherd._scenario.checking import dotted
from warherd._schema.errors import InputError

_KEY = re.compile(r"""(?:herds|kinds|orders|objectives|sides|field)(?:\.(?:[\w-]+|".*?"))*: """)


def money(amount: float) -> str:
    return f"{amount:,.2f}".rstrip("0").rstrip(".") if abs(amount) >= 1 else f"{amount:.3g}"


@contextmanager
def in_the_windows_words(herds: Collection[str] = ()) -> Iterator[None]:
    """A refusal names a key of the file. In the window there is no file, and a refused herd never comes to exist."""
    try:
        yield
    except InputError as error:
        raise InputError(_reworded(str(error), herds)) from None


def _reworded(refusal: str, herds: Collection[str]) -> str:
    key = found[0] if (found := _KEY.match(refusal)) else ""
    reason = refusal[len(key) :]
    # One that stands there already need not be what was moved.
    blamed = next((repr(name) for name in herds if key.startswith(dotted(["herds", name]) + ".")), None)
    if key.endswith(".to: ") and "lies off the field" in reason:
        return f"Off the field: {f'the order of {blamed}' if blamed else 'an order'} leads past the field's edge"
    # A point far beyond the edge fails a coordinate's own bounds first.
    if key and ("lies off the field" in reason or re.search(r"\.at\.\d: $", key)):
        return f"Off the field: some of {blamed or 'the herd'} would stand off the field's edge"
    if re.search(r"\.(rect|circle|polygon)(\.\d+)*: $", key):
        return "Off the field: it would reach too far past the field's edge"
    if blamed:
        reason = re.sub("^the herd", lambda _: blamed, reason)
        reason = re.sub("of its soldiers stand", lambda _: f"soldiers of {blamed} would stand", reason)
    elif key.endswith((".height: ", ".health: ")):
        reason = f"its {key[-8:-2]} {reason}"
    reason = re.sub(r"; leave out `.*", "; drag it, and it takes the rampart's shape", reason)
    reason = reason.replace("put its `at` on it", "drop it on top")
    reason = re.sub(r"lower its `count` or `spacing`, split it,", "place fewer,", reason)
    reason = re.sub(r" \(field\.features\.\d+\)| (of|at) field\.features\.\d+| at 0 s$", "", reason)
    return reason[:1].upper() + reason[1:]
