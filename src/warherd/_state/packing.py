"""The world axis: many worlds laid end to end in one set of buffers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._ground.survey import survey_of
from warherd._rules import constants as c
from warherd._rules import layouts
from warherd._scenario.plan import Plan
from warherd._state.quantise import constants_of
from warherd._state.state import TALLIES, WorldState

_QUEUE_WORDS = 2  # a soldier; see dispatch.wgsl


@dataclass(frozen=True)
class Slot:
    """Where one world's rows are."""

    soldiers: slice
    herds: slice
    arrows: slice
    tally: int  # its words in `counters`: the world's, then each herd's
    kills: slice


@dataclass(frozen=True)
class Packed:
    buffers: dict[str, NDArray[Any]]
    slots: list[Slot]
    tallies: slice  # of `counters`: all that the host reads between batches of ticks
    squares: slice  # of `counters`


def counter_words(plan: Plan) -> int:
    constants = constants_of(plan)
    squares = sum(columns * rows for columns, rows in constants.levels)
    tallies = c.WORLD_WORDS + len(plan.herds) * c.TALLY_WORDS + len(plan.troops) ** 2
    return constants.cells + plan.soldiers * (c.INBOX_WORDS + _QUEUE_WORDS) + squares + tallies


def world_bytes(plan: Plan) -> dict[str, int]:
    """What one world adds to each buffer, but for the ground, which equal worlds share."""
    constants = constants_of(plan)
    rows = dict.fromkeys(("bodies", "minds", "neighbours"), plan.soldiers) | {
        "arrows": constants.arrows,
        "herds": len(plan.herds),
        "starts": constants.cells + constants.cells // c.CHUNK,
        "tables": 1 + len(constants.levels) * c.LEVEL_WORDS + len(constants.bonuses),
        "counters": counter_words(plan),
    }
    return {name: rows[name] * (layout.dtype.itemsize if layout else 4) for name, layout in layouts.BUFFERS.items()}


class _Words:
    """A buffer of words that is built by appending."""

    def __init__(self) -> None:
        self.parts: list[NDArray[np.int32]] = []
        self.size = 0
        self._shared: dict[int, int] = {}

    def add(self, words: Any) -> int:
        self.parts.append(np.asarray(words, np.int32))
        self.size += len(words)
        return self.size - len(words)

    def share(self, words: NDArray[np.int32] | None) -> int:
        if words is not None and id(words) not in self._shared:
            self._shared[id(words)] = self.add(words)
        return 0 if words is None else self._shared[id(words)]


def pack(worlds: Sequence[tuple[Plan, int, WorldState]]) -> Packed:
    """Buffers for worlds, each given as a plan, a seed and a state. The grid is still to be built."""
    constants = [constants_of(plan) for plan, _, _ in worlds]

    def starts(first: int, sizes: list[int]) -> list[int]:
        return [first, *(first + np.cumsum(sizes)).tolist()]

    soldiers = starts(0, [plan.soldiers for plan, _, _ in worlds])
    herd_rows = starts(0, [len(plan.herds) for plan, _, _ in worlds])
    arrows = starts(0, [each.arrows for each in constants])
    cells = starts(0, [each.cells for each in constants])
    inboxes = c.CELL_COUNTS + cells[-1]
    tally_sizes = [c.WORLD_WORDS + len(each.herds) * c.TALLY_WORDS for each in constants]
    tallies = starts(inboxes + soldiers[-1] * c.INBOX_WORDS, tally_sizes)
    kills = starts(tallies[-1], [state.kills.size for _, _, state in worlds])
    squares = starts(kills[-1], [sum(columns * rows for columns, rows in each.levels) for each in constants])

    tables = _Words()
    tables.add([soldiers[-1], herd_rows[-1], len(worlds), cells[-1] // c.CHUNK, squares[-1], *herd_rows[:-1]])
    counters = np.zeros(squares[-1] + _QUEUE_WORDS * soldiers[-1], np.int32)
    bodies, minds = layouts.BODY.zeros(soldiers[-1]), layouts.MIND.zeros(soldiers[-1])
    all_arrows, all_herds = layouts.ARROW.zeros(arrows[-1]), layouts.HERD.zeros(herd_rows[-1])
    first_state_word = list(layouts.HERD.fields).index(layouts.HERD_STATE[0])
    slots = []
    for w, (plan, seed, state) in enumerate(worlds):
        span = slice(w, w + 2)
        slot = Slot(
            slice(*soldiers[span]), slice(*herd_rows[span]), slice(*arrows[span]), tallies[w], slice(*kills[span])
        )
        slots.append(slot)
        for rows, part, source in (
            (bodies, slot.soldiers, state.bodies),
            (minds, slot.soldiers, state.minds),
            (all_arrows, slot.arrows, state.arrows),
            (all_herds, slot.herds, constants[w].herds),
        ):
            _words(rows[part])[:] = _words(source)
        bodies["herd"][slot.soldiers] += herd_rows[w]
        herds = all_herds[slot.herds]
        _words(herds)[:, first_state_word:] = _words(state.herds)[:, first_state_word:]
        survey = survey_of(plan.ground)
        level_starts = starts(squares[w], [columns * rows for columns, rows in constants[w].levels])
        levels = [
            word for first, shape in zip(level_starts, constants[w].levels, strict=False) for word in (first, *shape)
        ]
        placed = {
            "seed": _spread(seed),
            "world_first": soldiers[w],
            "world_herd": herd_rows[w],
            "world_tally": tallies[w],
            "tally": tallies[w] + c.WORLD_WORDS + c.TALLY_WORDS * np.arange(len(herds)),
            "inbox": inboxes + soldiers[w] * c.INBOX_WORDS,
            "kills": kills[w],
            "cell_first": cells[w],
            "first": herds["first"] + soldiers[w],
            "arrow_first": herds["arrow_first"] + arrows[w],
            "levels": tables.add(levels),
            "bonus": np.where(herds["bonus"], herds["bonus"] - 1 + tables.share(constants[w].bonuses), 0),
            "ground": tables.share(survey.plots),
            "relief": tables.share(survey.relief),
        }
        for field, value in placed.items():
            herds[field] = value
        _fill_tallies(counters[tallies[w] : tallies[w + 1]], state, herds)
        counters[slot.kills] = state.kills.ravel()
    buffers = {
        "bodies": bodies,
        "minds": minds,
        "neighbours": layouts.NEIGHBOUR.zeros(soldiers[-1]),
        "arrows": all_arrows,
        "herds": all_herds,
        "starts": np.zeros(cells[-1] + cells[-1] // c.CHUNK, np.int32),
        "tables": np.concatenate(tables.parts),
        "counters": counters,
    }
    return Packed(buffers, slots, slice(tallies[0], tallies[-1]), slice(squares[0], squares[-1]))


def _words(rows: NDArray[Any]) -> NDArray[np.int32]:
    """Records as a table of words, which NumPy copies far faster."""
    return rows.view(np.int32).reshape(len(rows), rows.dtype.itemsize // 4)


def _spread(seed: int) -> int:
    """One to one, and far apart for seeds that are close."""
    mixed = (seed ^ seed >> 16) * 0x45D9F3B % 2**32
    mixed = (mixed ^ mixed >> 16) * 0x45D9F3B % 2**32
    return (mixed ^ mixed >> 16) - 2**31


def _fill_tallies(words: NDArray[np.int32], state: WorldState, herds: NDArray[Any]) -> None:
    words[c.WORLD_NOW] = words[c.WORLD_TICKS] = state.tick
    words[c.WORLD_BUSY] = state.busy
    words[c.WORLD_WORDS :].reshape(len(herds), -1)[:, : len(TALLIES)] = state.tallies
    left = herds["count"] - state.tallies[:, c.TALLY_DEAD] - state.tallies[:, c.TALLY_FLED]
    np.add.at(words, c.WORLD_STANDING + herds["side"], np.where(herds["routing"], 0, left))
