"""The world axis: many worlds laid end to end in one set of buffers."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground.survey import waypoints_in
from warherd._rules import constants as c
from warherd._rules.layouts import FRAME_BUFFERS, SOLDIER_RECORDS, Layouts, shared_by
from warherd._scenario.plan import Plan
from warherd._schema.layout import Layout
from warherd._state.quantise import constants_of, lookups_of
from warherd._state.records import Rows, copy_shared
from warherd._state.state import WorldState


@dataclass(frozen=True)
class Slot:
    """Where one world's rows are."""

    soldiers: slice
    herds: slice
    arrows: slice
    clauses: slice
    kills: slice  # of `counters`


@dataclass(frozen=True)
class Packed:
    layouts: Layouts
    buffers: dict[str, NDArray[Any]]  # without those that have no columns
    totals: dict[str, int]
    frame_rows: dict[str, tuple[Layout, int]]  # for each buffer of a frame
    slots: list[Slot]
    # Of `counters`. The host reads the worlds, and the tallies and clauses that follow them, between batches of ticks.
    worlds: slice
    tallies: slice
    clauses: slice
    squares: slice
    sightings: int  # the most that any world has: its waypoints times its teams


def _counter_words(plan: Plan, layouts: Layouts) -> dict[str, int]:
    """A world's share of each stretch of `counters`, in their order."""
    return {
        "inboxes": plan.soldiers * layouts.words("inbox"),
        "counts": constants_of(plan).cells,
        "worlds": layouts.words("world"),
        "tallies": len(plan.herds) * layouts.words("tally"),
        "clauses": len(plan.clauses) * layouts.words("clause"),
        "musters": len(plan.herds) * layouts.words("muster"),
        "kills": len(plan.troops) ** 2,
        "squares": constants_of(plan).squares,
        "sightings": waypoints_in(plan) * len(plan.teams),
    }


def world_bytes(plan: Plan, layouts: Layouts | None = None) -> dict[str, int]:
    """What one world adds to each buffer, alone or among others that need these layouts; but for its lookups."""
    constants = constants_of(plan)
    layouts = layouts or constants.layouts
    words = {record: plan.soldiers * layouts.words(record) for record in SOLDIER_RECORDS} | {
        "arrows": constants.arrows * layouts.words("arrow"),
        "herds": len(plan.herds) * layouts.words("herd"),
        "grid_words": plan.soldiers * layouts.words("neighbour") + constants.cells + constants.cells // c.CHUNK,
        "tables": 1,
        "counters": sum(_counter_words(plan, layouts).values()),
    }
    return {name: 4 * count for name, count in words.items()}


class _Tables:
    """The buffer `tables`, built by appending. Worlds share the words that they have in common."""

    def __init__(self, first: NDArray[np.int32]) -> None:
        self.parts, self._size = [first], len(first)
        self._by_identity: dict[int, tuple[int, object]] = {}  # with the array, so that no other gets its id
        self._by_content: dict[bytes, int] = {}

    def place(self, words: NDArray[np.int32]) -> int:
        if id(words) not in self._by_identity:
            start = self._by_content.setdefault(hashlib.sha256(words.data).digest(), self._size)
            self._by_identity[id(words)] = start, words
            if start == self._size:
                self.parts.append(words)
                self._size += len(words)
        return self._by_identity[id(words)][0]


def _starts(first: int, sizes: list[int]) -> list[int]:
    return [first, *(first + np.cumsum(sizes)).tolist()]


def pack(worlds: Sequence[tuple[Plan, int, WorldState]]) -> Packed:
    """Buffers for worlds, each given as a plan, a seed and a state. The grid is still to be built."""
    plans = [plan for plan, _, _ in worlds]
    constants = list(map(constants_of, plans))
    layouts = shared_by(each.layouts for each in constants)
    soldiers = _starts(0, [plan.soldiers for plan in plans])
    herd_rows = _starts(0, [len(plan.herds) for plan in plans])
    arrows = _starts(0, [each.arrows for each in constants])
    clause_rows = _starts(0, [len(plan.clauses) for plan in plans])
    cells = _starts(0, [each.cells for each in constants])
    shares, at, end = [_counter_words(plan, layouts) for plan in plans], {}, c.CURSOR_WORDS
    for stretch in shares[0]:
        at[stretch] = _starts(end, [share[stretch] for share in shares])
        end = at[stretch][-1]

    totals = {
        "soldiers": soldiers[-1],
        "herds": herd_rows[-1],
        "worlds": len(worlds),
        "chunks": cells[-1] // c.CHUNK,
        "first_herds": layouts.words("total"),
        "counts": at["counts"][0],
        "starts": soldiers[-1] * layouts.words("neighbour"),
    }
    tables = _Tables(np.array([*map(totals.get, layouts.dtypes["total"].names or ()), *herd_rows[:-1]], np.int32))
    counters = np.zeros(end, np.int32)
    buffers: dict[str, Rows] = {
        record: np.zeros(soldiers[-1], layouts.dtypes[record]) for record in SOLDIER_RECORDS
    } | {
        "arrows": np.zeros(arrows[-1], layouts.dtypes["arrow"]),
        "herds": np.zeros(herd_rows[-1], layouts.dtypes["herd"]),
        "grid_words": np.zeros(totals["starts"] + cells[-1] + totals["chunks"], np.int32),
        "counters": counters,
    }
    spans = {stretch: slice(starts[0], starts[-1]) for stretch, starts in at.items()}
    world_rows = counters[spans["worlds"]].view(layouts.dtypes["world"])
    tallies = counters[spans["tallies"]].view(layouts.dtypes["tally"])
    slots = []
    for w, (plan, seed, state) in enumerate(worlds):
        slot = Slot(*(slice(*starts[w : w + 2]) for starts in (soldiers, herd_rows, arrows, clause_rows, at["kills"])))
        slots.append(slot)
        for record in SOLDIER_RECORDS:
            copy_shared(buffers[record][slot.soldiers], state.records[record])
        buffers["bodies"]["herd"][slot.soldiers] += herd_rows[w]
        copy_shared(buffers["arrows"][slot.arrows], state.records["arrow"])
        copy_shared(tallies[slot.herds], state.tallies)
        if plan.clauses:
            copy_shared(counters[slice(*at["clauses"][w : w + 2])].view(layouts.dtypes["clause"]), state.clauses)
        counters[slot.kills] = state.kills.ravel()
        _fill_world(world_rows[w], state)
        herds, numbers = state.herds.copy(), np.arange(len(plan.herds))
        placed = {
            "seed": _spread(seed),
            "first": soldiers[w] + plan.offsets[:-1],
            "world_first": soldiers[w],
            "world_herd": herd_rows[w],
            "counts": at["counts"][w],
            "starts": totals["starts"] + cells[w] + cells[w] // c.CHUNK,
            "arrow_first": arrows[w] + constants[w].herds["arrow_first"],
            "world": at["worlds"][w],
            "tally": at["tallies"][w] + layouts.words("tally") * numbers,
            "muster": at["musters"][w] + layouts.words("muster") * numbers,
            "kills": at["kills"][w],
            "clauses": at["clauses"][w],
            "squares": at["squares"][w],
            "sightings": at["sightings"][w],
        }
        for field, value in (placed | {name: tables.place(words) for name, words in lookups_of(plan).items()}).items():
            herds[field] = value
        copy_shared(buffers["herds"][slot.herds], herds)
    buffers = {name: rows for name, rows in buffers.items() if rows.itemsize} | {"tables": np.concatenate(tables.parts)}
    counts = soldiers[-1], sum(each.frame_arrows for each in constants), herd_rows[-1]
    frame_rows = {each.name: (FRAME_BUFFERS[each], count) for each, count in zip(FRAME_BUFFERS, counts, strict=True)}
    stretches = spans["worlds"], spans["tallies"], spans["clauses"], spans["squares"]
    return Packed(layouts, buffers, totals, frame_rows, slots, *stretches, max(share["sightings"] for share in shares))


def _spread(seed: int) -> int:
    """One to one, and far apart for seeds that are close."""
    mixed = (seed ^ seed >> 16) * 0x45D9F3B % 2**32
    mixed = (mixed ^ mixed >> 16) * 0x45D9F3B % 2**32
    return (mixed ^ mixed >> 16) - 2**31


def _fill_world(row: Rows, state: WorldState) -> None:
    row["now"] = row["ticks"] = state.tick
    row["busy"] = state.busy
    left = state.herds["count"] - state.tallies["dead"] - state.tallies["fled"]
    if state.herds["risen"].any():
        left = np.where(state.herds["risen"], state.tallies["alive"] + state.tallies["rising"], left)
    np.add.at(row["standing"], state.herds["team"], np.where(state.herds["routing"], 0, left))
