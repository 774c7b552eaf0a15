"""The names that kernels use. Python never runs a kernel: the checker reads its source, and knows these by identity."""

import linecache
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def _only_in_kernels(*_: object) -> NoReturn:
    raise TypeError("this means something only in a kernel, which must be compiled to be run")


class Kernel:
    def __init__(
        self, function: Callable[..., Any], name: str, *, inline: bool = True, owns: tuple[str, str] | None = None
    ) -> None:
        self.function, self.name, self.inline, self.owns = function, name, inline, owns
        # Read now, so that an upgrade of the package cannot pair new source with this process's constants.
        self.lines = linecache.getlines(function.__code__.co_filename, function.__globals__)

    __call__ = _only_in_kernels


class Hook(Kernel):
    """A call of it calls, in turn, whichever kernels the target attaches to it."""


def kernel(function: Function) -> Function:
    return function if isinstance(function, Kernel) else cast(Function, Kernel(function, function.__name__))


def entry(name: str) -> Callable[[Function], Function]:
    """A kernel that another function makes, with its variables as constants. A CPU compiles it as a unit apart."""

    def mark(function: Function) -> Function:
        return cast(Function, Kernel(function, name, inline=False))

    return mark


def seldom(function: Function) -> Function:
    """A kernel that is long, and that few soldiers run at once. A CPU compiles it once, and runs it man by man."""
    return entry(function.__name__)(function)


def abreast(name: str, rows: "Table", alike: str) -> Callable[[Function], Function]:
    """An entry that is just `for n in range(first, end): words[n] = work(words[n])`, with or without the assignment.

    A CPU may run several turns at once. The words name different rows, which are the same in the column `alike`.
    """

    def mark(function: Function) -> Function:
        return cast(Function, Kernel(function, name, inline=False, owns=(rows.name, alike)))

    return mark


def name_of(marked: object) -> str:
    assert isinstance(marked, Kernel)
    return marked.name


def hook(function: Function) -> Function:
    """Only the signature counts. If it has a result, its first argument passes through each kernel attached."""
    return cast(Function, Hook(function, function.__name__))


class Switch:
    """A `bool` that is settled when a kernel is compiled."""

    __bool__: Callable[[Any], bool] = _only_in_kernels


class Row:
    """Its attributes are its table's columns."""

    def __getattr__(self, column: str) -> Any:
        raise AttributeError(column)

    def __setattr__(self, column: str, value: int) -> None:
        _only_in_kernels()


@dataclass(frozen=True)
class Table:
    name: str
    through: "Table | None" = None  # then it goes by that table's rows, whose column of this name leads to its own

    def __getitem__(self, index: int) -> Row:
        _only_in_kernels()


@dataclass(frozen=True)
class Words:
    """A whole buffer, word by word."""

    name: str

    def __getitem__(self, index: int) -> int:
        _only_in_kernels()

    def __setitem__(self, index: int, value: int) -> None:
        _only_in_kernels()


@dataclass(frozen=True)
class Packed:
    """The bit fields of a table's word, for a copy of it: `look.state(word)` and `look.with_state(word, value)`."""

    table: str
    word: str

    def __getattr__(self, accessor: str) -> Callable[..., Any]:
        raise AttributeError(accessor)


def root(square: int) -> int:
    """The square root, rounded down."""
    _only_in_kernels()


def wrapping(value: int) -> int:
    """The same value. It tells the checked build that the arithmetic written inside it is meant to overflow."""
    _only_in_kernels()


def atomic_add(place: int, value: int) -> int:
    """Each atomic takes a word of an atomic buffer, and returns what it held before."""
    _only_in_kernels()


def atomic_max(place: int, value: int) -> int:
    _only_in_kernels()


def atomic_or(place: int, value: int) -> int:
    _only_in_kernels()


def clear(row: Row) -> None:
    """Zero every column."""
    _only_in_kernels()
