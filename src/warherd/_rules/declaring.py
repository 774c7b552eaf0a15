"""How a rule says what it is: its columns, its random streams, when it is in use, and where its kernels run."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warherd._kernel.language import Function, Hook, Switch, Table, kernel
from warherd._kernel.semantics import LEAST, MOST
from warherd._rules.tables import herds
from warherd._scenario.plan import Plan
from warherd._scenario.spec import KindSpec

# The tables that can hold state, with the first part of their columns' stored names.
STORED_AS = {
    "soldier": "soldier",
    "arrow": "arrow",
    "herd": "herd",
    "tally": "herd",
    "clause": "clause",
    "section": "section",
}

Herds = NDArray[Any]  # a world's rows, with the constants of every rule


@dataclass(frozen=True)
class Facts:
    """A state that was read from a file, for judging whether the engines can take it."""

    plan: Plan
    tick: int
    herds: Herds
    herd: NDArray[np.int32]  # of each soldier
    column: Callable[[str], NDArray[np.int32]]  # by its stored name

    def of_his_herd(self, constant: str) -> NDArray[np.int32]:
        return self.herds[constant][self.herd]


Bounds = tuple[Any, Any] | Callable[[Facts], tuple[Any, Any]]  # the least and the most: numbers, or one for each row
ANY = (LEAST, MOST)  # for a value that the kernels can take whatever it is


@dataclass(frozen=True)
class Column:
    unit: str
    meaning: str
    bounds: Bounds | None = None  # only a stored column has them
    word: str | None = None  # the word that it shares with other bit fields
    bits: int = 32
    length: int = 1
    with_wound: bool = False
    digested: bool = True
    of_kind: Callable[[KindSpec], int] | None = None
    of_herds: Callable[[Plan, Herds], Any] | None = None
    lookup: Callable[[Plan], NDArray[np.int32] | None] | None = None

    def within(self, word: str, bits: int) -> "Column":
        return replace(self, word=word, bits=bits)


def stored(unit: str, meaning: str, bounds: Bounds) -> Column:
    """State: it is in digests and snapshots, and starts at zero.

    The CPU engine does not check its indices, so the bounds must keep safe whatever becomes an index or ends a loop.
    """
    if not callable(bounds) and not (isinstance(bounds, tuple) and len(bounds) == 2 and bounds[0] <= 0 <= bounds[1]):
        raise ValueError(f"bounds are the least and the most, with 0 between them, or a function; not {bounds!r}")
    return Column(unit, meaning, bounds)


def counted(unit: str, meaning: str, bounds: Bounds) -> Column:
    """For results alone. It is in snapshots, but cannot bear on a battle, and so is not in digests."""
    return replace(stored(unit, meaning, bounds), digested=False)


def stored_flag(word: str, meaning: str) -> Column:
    return stored("flag", meaning, ANY).within(word, 1)


def derived(unit: str, meaning: str, *, length: int = 1, with_wound: bool = False) -> Column:
    """Neither stored nor digested: a battle must go on the same if it is worked out afresh.

    `with_wound`: a column of the inbox that is only ever written with a wound, so the unhurt need not clear it.
    """
    return Column(unit, meaning, length=length, with_wound=with_wound)


def of_kind(unit: str, meaning: str, value: Callable[[KindSpec], int]) -> Column:
    """A constant of a herd's row, from its kind's stats."""
    return Column(unit, meaning, of_kind=value)


def of_herds(unit: str, meaning: str, value: Callable[[Plan, Herds], Any]) -> Column:
    """A constant of a herd's row, from the plan, the kinds' constants and those declared before it."""
    return Column(unit, meaning, of_herds=value)


def kept(words: Callable[[Plan], ArrayLike]) -> Callable[[Plan], NDArray[np.int32] | None]:
    """For a lookup whose words are worked out once for each plan."""
    known = weakref.WeakKeyDictionary[Plan, NDArray[np.int32]]()

    def words_of(plan: Plan) -> NDArray[np.int32] | None:
        if plan not in known:
            known[plan] = np.array(words(plan), np.int32).ravel()
        return known[plan] if len(known[plan]) else None

    return words_of


def lookup(meaning: str, words: Callable[[Plan], NDArray[np.int32] | None]) -> Column:
    """A constant of a herd's row that says where some words lie in `tables`, or 0 if there are none.

    `words` is called for every battle, so it should be `kept`, or else keep whatever is slow to make.
    """
    return Column("word of tables", meaning, lookup=words)


@dataclass(frozen=True)
class Declared:
    table: Table
    name: str
    column: Column
    owner: Switch
    home: str  # for a soldier's column, the buffer that holds it

    @property
    def word(self) -> str:
        return self.column.word or self.name


@dataclass(eq=False)
class Part(Switch):
    """Something of a rule that costs enough to be compiled only when it is needed."""

    name: str
    is_needed: Callable[[Plan, Herds], Any]
    declared: list[Declared] = field(default_factory=list)
    attached: list[tuple[object, object, Switch]] = field(default_factory=list)  # a hook, a kernel and its owner

    def columns(self, table: Table, home: str = "extras", /, **columns: Column) -> None:
        """While it is not in use they take no memory, and kernels read them as zero."""
        for name, column in columns.items():
            if (column.of_kind or column.of_herds or column.lookup) and (table != herds or column.word):
                raise ValueError(f"{self.name}: {name} is a constant, so it must be a whole column of herds")
            if column.bounds and table.name not in STORED_AS:
                raise ValueError(f"{self.name}: {name} is stored, so its table must be {' or '.join(STORED_AS)}")
            self.declared.append(Declared(table, name, column, self, home))

    def runs(self, hook: Function) -> Callable[[Function], Function]:
        """Makes a function a kernel, which runs wherever the hook is called."""
        if not isinstance(hook, Hook):
            raise TypeError(f"{self.name}: `runs` takes one of `hooks`, as in @rule.runs(hooks.after_wounds)")

        def attach(function: Function) -> Function:
            self.attached.append((hook, marked := kernel(function), self))
            return marked

        return attach


class Rule(Part):
    def __init__(
        self,
        name: str,
        *,
        revision: int,
        in_use: Callable[[Plan], bool],
        by_order: bool = False,
        allows_rest: bool = False,
    ) -> None:
        """Raise `revision` whenever its results change. `by_order`: a live order can bring it into use.

        `allows_rest`: it has no need of men whom its `may_rest` lets rest. Without that, nobody rests where it is used.
        """
        super().__init__(name, lambda plan, _: by_order or in_use(plan))
        self.revision, self.in_use, self.by_order, self.allows_rest = revision, in_use, by_order, allows_rest
        self.parts: list[Part] = []
        self.streams: list[int] = []
        self.checks: list[Callable[[Facts], None]] = []

    def part(self, name: str, is_needed: Callable[[Plan, Herds], Any]) -> Part:
        self.parts.append(Part(name, is_needed, self.declared, self.attached))
        return self.parts[-1]

    def stream(self, first: int, count: int = 1) -> int:
        """Claims numbers of streams of random numbers. Each belongs to its rule for good."""
        if not 0 < first <= first + count <= 128:
            raise ValueError("a stream's number is from 1 to 127")
        self.streams += range(first, first + count)
        return first

    def check(self, function: Callable[[Facts], None]) -> None:
        """For what bounds cannot say. It raises InputError at a state that the rule could never have led to."""
        self.checks.append(function)
