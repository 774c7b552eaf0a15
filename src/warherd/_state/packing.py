"""Putting worlds' states into buffers, and moving them when their neighbours change."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from warherd._rules.layouts import SOLDIER_RECORDS, Layouts, shared_by
from warherd._scenario.plan import Plan
from warherd._state.arrangement import Arrangement, sizes_of
from warherd._state.quantise import constants_of, lookups_of
from warherd._state.records import Rows, converted, words_of
from warherd._state.state import WorldState

Entrant = tuple[Plan, int, WorldState]  # with its seed
Piece = tuple[str, int, Rows]  # a buffer, a first row of it, and what belongs there
_QUICKLY_HASHED = 1024  # words
_STORED = ("worlds", "tallies", "clauses", "sections", "kills")  # the rest of `counters` is worked out afresh


class Lookups:
    """The buffer `tables`, built by appending. Worlds share the words that they have in common."""

    def __init__(self, header_words: int) -> None:
        self.size = self.held = header_words  # `held` also counts copies, which are kept to be known again
        self._parts: list[NDArray[np.int32]] = []
        self._by_identity: dict[int, tuple[int, object]] = {}  # with the array, so that no other gets its id
        self._by_content: dict[bytes, int] = {}

    def place(self, words: NDArray[np.int32]) -> int:
        if id(words) in self._by_identity:
            return self._by_identity[id(words)][0]
        start = self._by_content.setdefault(hashlib.sha256(words.data).digest(), self.size)
        if start == self.size or len(words) > _QUICKLY_HASHED:
            self._by_identity[id(words)] = start, words
            self.held += len(words)
        if start == self.size:
            self._parts.append(words)
            self.size += len(words)
        return start

    def words(self, arrangement: Arrangement) -> NDArray[np.int32]:
        return np.concatenate([np.array(arrangement.header(), np.int32), *self._parts])


@dataclass(frozen=True)
class Packed:
    arrangement: Arrangement
    lookups: Lookups
    buffers: dict[str, Rows]  # without those that have no columns. The grid is still to be built

    @property
    def layouts(self) -> Layouts:
        return self.arrangement.layouts


def pack(worlds: Sequence[Entrant], also: Sequence[Layouts] = ()) -> Packed:
    """With the columns that any of them needs, and those of `also`."""
    layouts = shared_by([*also, *(constants_of(plan).layouts for plan, _, _ in worlds)])
    arrangement = Arrangement(layouts, [sizes_of(plan, layouts) for plan, _, _ in worlds])
    return _with_entrants(
        arrangement, Lookups(len(arrangement.header())), arrangement.blank_buffers(), enumerate(worlds)
    )


def repack(old: Packed, entrants: Mapping[int, Entrant]) -> Packed:
    """With other worlds in some slots, which need no more columns. The rest move up or down, many at a time."""
    before, layouts, sizes = old.arrangement, old.layouts, list(old.arrangement.sizes)
    for w, (plan, _, _) in entrants.items():
        sizes[w] = sizes_of(plan, layouts)
    after = Arrangement(layouts, sizes)
    buffers, gaps = after.blank_buffers(), sorted(entrants)
    parts = [(name, "soldiers" if name in SOLDIER_RECORDS else name) for name in (*SOLDIER_RECORDS, "arrows", "herds")]
    parts = [part for part in parts if part[0] in buffers] + [("counters", stretch) for stretch in _STORED]
    for first, end in zip([0, *(w + 1 for w in gaps)], [*gaps, len(sizes)], strict=True):
        if first == end:
            continue
        for buffer, name in parts:
            into, rows = after.span(name, first, end - 1), old.buffers[buffer][before.span(name, first, end - 1)]
            words_of(buffers[buffer][into])[:] = words_of(rows)
        was, now = before.offsets(first), after.offsets(first)
        herds = buffers["herds"][after.span("herds", first, end - 1)]
        for column in was.keys() & (herds.dtype.names or ()):
            if now[column] != was[column]:
                herds[column] += now[column] - was[column]
        buffers["bodies"]["herd"][after.span("soldiers", first, end - 1)] += now["world_herd"] - was["world_herd"]
    return _with_entrants(after, old.lookups, buffers, iter(entrants.items()))


def _with_entrants(
    arrangement: Arrangement, lookups: Lookups, buffers: dict[str, Rows], entrants: Iterator[tuple[int, Entrant]]
) -> Packed:
    for w, entrant in entrants:
        for buffer, first, rows in pieces_of(entrant, arrangement, w, lookups):
            words_of(buffers[buffer][first : first + len(rows)])[:] = words_of(rows)
    return Packed(arrangement, lookups, buffers | {"tables": lookups.words(arrangement)})


def pieces_of(entrant: Entrant, arrangement: Arrangement, w: int, lookups: Lookups) -> Iterator[Piece]:
    """All that is stored of a world, for a slot."""
    (plan, seed, state), dtypes, slot = entrant, arrangement.layouts.dtypes, arrangement.slots[w]
    herds, numbers = np.empty_like(state.herds), np.arange(len(plan.herds))
    words_of(herds)[:] = words_of(state.herds)
    within = {
        "first": plan.offsets[:-1],
        "arrow_first": constants_of(plan).herds["arrow_first"],
        "tally": arrangement.layouts.words("tally") * numbers,
        "muster": arrangement.layouts.words("muster") * numbers,
    }
    for column, offset in arrangement.offsets(w).items():
        herds[column] = offset + within.get(column, 0)
    for column, words in lookups_of(plan).items():
        herds[column] = lookups.place(words)
    herds["seed"] = spread(seed)
    yield "herds", slot.herds.start, converted(herds, dtypes["herd"])

    for record in SOLDIER_RECORDS:
        if dtypes[record].itemsize:
            own = state.records[record]
            rows = converted(own, dtypes[record]) if own.itemsize else np.zeros(plan.soldiers, dtypes[record])
            if record == "bodies" and w:
                rows = rows.view(np.int32).copy().view(rows.dtype)
                rows["herd"] += slot.herds.start
            yield record, slot.soldiers.start, rows
    if dtypes["arrow"].itemsize and len(state.records["arrow"]):
        yield "arrows", slot.arrows.start, converted(state.records["arrow"], dtypes["arrow"])
    stored = {"worlds": _world_row(state, dtypes["world"]), "tallies": converted(state.tallies, dtypes["tally"])}
    stored |= {"clauses": converted(state.clauses, dtypes["clause"])} if plan.clauses else {}
    stored |= {"sections": converted(state.sections, dtypes["section"])} if plan.ground.sections else {}
    for stretch, rows in (stored | {"kills": state.kills.ravel()}).items():
        yield "counters", arrangement.starts[stretch][w], rows.view(np.int32)


def spread(seed: int) -> int:
    """One to one, and far apart for seeds that are close."""
    mixed = (seed ^ seed >> 16) * 0x45D9F3B % 2**32
    mixed = (mixed ^ mixed >> 16) * 0x45D9F3B % 2**32
    return (mixed ^ mixed >> 16) - 2**31


def _world_row(state: WorldState, dtype: np.dtype[np.void]) -> Rows:
    row = np.zeros(1, dtype)
    row["now"] = row["ticks"] = state.tick
    row["busy"] = state.busy
    left = state.herds["count"] - state.tallies["dead"] - state.tallies["fled"]
    if state.herds["risen"].any():
        left = np.where(state.herds["risen"], state.tallies["alive"] + state.tallies["rising"], left)
    np.add.at(row["standing"][0], state.herds["team"], np.where(state.herds["routing"], 0, left))
    return row
