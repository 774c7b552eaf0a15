"""What kernels are compiled against: where each column lies in memory, which switches are on, and what hooks call."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from warherd._kernel.language import Switch
from warherd._schema.layout import Bits

# An "ordered" buffer is atomic, and also hands one CPU thread's earlier writes to another that reads the word.
Access = Literal["read", "write", "atomic", "ordered"]


@dataclass(frozen=True)
class Buffer:
    """An array of 32-bit words."""

    name: str
    access: Access = "write"
    record: str | None = None  # names the WGSL struct, if it holds the rows of one table and nothing else

    @property
    def is_atomic(self) -> bool:
        return self.access in ("atomic", "ordered")


@dataclass(frozen=True)
class Field:
    """A column's place: in word `row * stride + offset` of its buffer. With no buffer, it is absent and reads as 0."""

    table: str
    name: str
    word: str
    buffer: Buffer | None
    stride: int = 1
    offset: int = 0
    shift: int = 0
    bits: int = 32  # one bit is a bool
    length: int = 1  # more is an array of words

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1


@dataclass(frozen=True)
class Target:
    buffers: Sequence[Buffer]  # in the order of their bindings
    tables: Mapping[str, Mapping[str, Field]] = field(default_factory=dict)
    switches: Collection[Switch] = ()  # those that are on
    hooks: Mapping[object, Sequence[object]] = field(default_factory=dict)


def lay_out(
    table: str,
    buffer: Buffer,
    words: Iterable[str],
    packed: Iterable[Bits] = (),
    *,
    lengths: Mapping[str, int] | None = None,
    first: int = 0,
    by_word: bool = False,
) -> dict[str, Field]:
    """A table's fields. Its rows follow each other from word `first` or, `by_word`, a row's index is its first word."""
    sizes = {word: (lengths or {}).get(word, 1) for word in words}
    stride, offsets = 1 if by_word else sum(sizes.values()), itertools.accumulate(sizes.values(), initial=first)
    fields = {
        word: Field(table, word, word, buffer, stride, offset, length=length)
        for (word, length), offset in zip(sizes.items(), offsets, strict=False)
    }
    for bits in packed:
        for name, (shift, mask) in bits.spans.items():
            fields[name] = replace(fields[bits.name], name=name, shift=shift, bits=mask.bit_length())
    return fields
