"""The operations, and what they give for constants. The back ends give the same for any values."""

import math
import operator
from collections.abc import Callable

from warherd._kernel.tree import Constant, Expression

LEAST, MOST = -(1 << 31), (1 << 31) - 1

# Before wrapping to 32 bits.
OPERATIONS: dict[str, Callable[..., int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda a, b: a // b if b else 0,
    "%": lambda a, b: a % b if b else a,
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "~": operator.invert,
    "negate": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "root": lambda a: math.isqrt(max(a, 0)),
    "int": int,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    # These three evaluate their later operands only if they need them.
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "select": lambda condition, a, b: a if condition else b,
}


def folded(name: str, operands: tuple[Expression, ...]) -> int | None:
    """The value of an operation on constants; None for any other, and for one that the checked build must trap."""
    values = [operand.value for operand in operands if isinstance(operand, Constant)]
    if len(values) < len(operands):
        return None
    is_faulty = (
        (name in ("//", "%") and values[1] == 0)
        or (name in ("<<", ">>") and not 0 <= values[1] < 32)
        or (name == "root" and values[0] < 0)
    )
    value = OPERATIONS[name](*values)
    return None if is_faulty or not LEAST <= value <= MOST else value
