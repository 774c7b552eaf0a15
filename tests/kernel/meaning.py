"""What a kernel means, stated apart from the compiler: it is what Python does with its source, if numbers are these."""

import ast
import builtins
import math
import sys
from collections.abc import Iterator
from typing import NamedTuple

LEAST, MOST = -(2**31), 2**31 - 1
faults = []  # the lines on which the checked build may trap


def fault_if(condition):
    if condition:
        frame = sys._getframe()
        while frame.f_code.co_filename != "kernels":
            frame = frame.f_back
        faults.append(frame.f_lineno)


def wrapped(exact):
    fault_if(not LEAST <= exact <= MOST)
    return Word((exact - LEAST) % 2**32 + LEAST)


class Word(int):
    def __add__(self, other):
        return wrapped(int(self) + int(other))

    def __sub__(self, other):
        return wrapped(int(self) - int(other))

    def __mul__(self, other):
        return wrapped(int(self) * int(other))

    def __floordiv__(self, other):
        fault_if(other == 0)
        return wrapped(int(self) // int(other) if other else 0)

    def __mod__(self, other):
        fault_if(other == 0)
        return Word(int(self) % int(other)) if other else self

    def __lshift__(self, count):
        fault_if(not 0 <= count < 32)
        return wrapped(int(self) * 2 ** (int(count) % 32))

    def __rshift__(self, count):
        fault_if(not 0 <= count < 32)
        return Word(int(self) // 2 ** (int(count) % 32))

    def __and__(self, other):
        return Word(int(self) & int(other))

    def __or__(self, other):
        return Word(int(self) | int(other))

    def __xor__(self, other):
        return Word(int(self) ^ int(other))

    def __neg__(self):
        return wrapped(-int(self))

    def __invert__(self):
        return Word(-int(self) - 1)

    def __abs__(self):
        return wrapped(abs(int(self)))


def root(square):
    fault_if(square < 0)
    return Word(math.isqrt(max(square, 0)))


SPANS = {"low": (0, 5), "flag": (5, 1), "middle": (6, 10), "high": (16, 16)}


def field_of(word, name):
    shift, bits = SPANS[name]
    value = int(word) // 2**shift % 2**bits
    return value == 1 if bits == 1 else Word(value)


def with_field(word, name, value):
    shift, bits = SPANS[name]
    fault_if(not 0 <= value < 2**bits)
    changed = int(word) + (int(value) % 2**bits - int(field_of(word, name))) * 2**shift
    return Word((changed - LEAST) % 2**32 + LEAST)


class Packed:
    def __getattr__(self, name):
        if name.startswith("with_"):
            return lambda word, value: with_field(word, name.removeprefix("with_"), value)
        return lambda word: field_of(word, name)


class Row:
    def __init__(self, words):
        vars(self).update(whole=words[0], packed=words[1], several=words[2:], absent=Word(0))

    def __getattr__(self, name):
        return field_of(self.packed, name)

    def __setattr__(self, name, value):
        if name == "absent":
            fault_if(value != 0)
        elif name in SPANS:
            vars(self)["packed"] = with_field(self.packed, name, value)
        else:
            vars(self)[name] = value


def atomic(combine):
    def apply(words, index, value):
        before, words[index] = words[index], combine(words[index], value)
        return before

    return apply


class Pair(NamedTuple):
    x: int
    flag: bool


class Nest(NamedTuple):
    target: int
    pair: Pair


class _AsWords(ast.NodeTransformer):
    """Literals become Words, and an atomic gets its array and its index, since Python cannot pass a place."""

    def visit_UnaryOp(self, node):
        if isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant):
            return self.visit(ast.copy_location(ast.Constant(-node.operand.value), node))
        return self.generic_visit(node)

    def visit_Constant(self, node):
        word = ast.Call(ast.Name("Word", ast.Load()), [node], [])
        return ast.copy_location(word, node) if type(node.value) is int else node

    def visit_Call(self, node):
        if isinstance(node.func, ast.Name) and node.func.id.startswith("atomic_"):
            node.args[:1] = node.args[0].value, node.args[0].slice
        return self.generic_visit(node)


def run(source, name, arrays, count):
    """As `running.run`. Also returns, for each call, the lines on which it did something faulty."""
    names = {key: [Word(word) for word in words] for key, words in arrays.items()}
    names["rows"] = [Row(names["rows"][first : first + 5]) for first in range(0, len(names["rows"]), 5)]
    names |= {"Word": Word, "Iterator": Iterator, "Pair": Pair, "Nest": Nest, "packed": Packed(), "root": root}
    names |= {"ON": True, "OFF": False, "YES": True, "LEAST": Word(LEAST), "MOST": Word(MOST), "int": Word}
    names |= {"atomic_add": atomic(Word.__add__), "atomic_max": atomic(max), "atomic_or": atomic(Word.__or__)}
    names |= dict.fromkeys(("kernel", "seldom"), lambda function: function)
    names |= {"range": lambda *ends: map(Word, builtins.range(*ends))}
    exec(compile(ast.fix_missing_locations(_AsWords().visit(ast.parse(source))), "kernels", "exec"), names)
    lines = []
    for number in range(count):
        faults.clear()
        names[name](Word(number))
        lines.append(set(faults))
    names["rows"] = [word for row in names["rows"] for word in (row.whole, row.packed, *row.several)]
    return {key: [int(word) for word in names[key]] for key in arrays}, lines
