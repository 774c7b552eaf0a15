"""The world axis: where each of many worlds lies, when they are laid end to end in one set of buffers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from warherd._ground.survey import waypoints_in
from warherd._rules import constants as c
from warherd._rules.charts import chart_words
from warherd._rules.layouts import FRAME_BUFFERS, SOLDIER_RECORDS, Layouts
from warherd._scenario.plan import Plan
from warherd._state.quantise import constants_of
from warherd._state.records import Rows

# The stretches of `counters`, in their order. The host reads those from the worlds to the sections between batches.
STRETCHES: tuple[str, ...] = ("inboxes", "counts", "worlds", "tallies", "clauses", "sections")
STRETCHES += ("musters", "kills", "squares", "sightings", "charts")
_ROWS = ("soldiers", "herds", "arrows", "clause_rows", "section_rows", "frame_arrows", "frame_lifts")


@dataclass(frozen=True)
class Slot:
    """Where one world's rows are."""

    soldiers: slice
    herds: slice
    arrows: slice
    clauses: slice
    sections: slice


def sizes_of(plan: Plan, layouts: Layouts) -> dict[str, int]:
    """A world's rows of each table, and its words of each stretch."""
    constants, herds = constants_of(plan), len(plan.herds)
    rows = plan.soldiers, herds, constants.arrows, len(plan.clauses), len(plan.ground.sections)
    return dict(zip(_ROWS, (*rows, constants.frame_arrows, constants.frame_lifts), strict=True)) | {
        "inboxes": plan.soldiers * layouts.words("inbox"),
        "counts": constants.cells,
        "worlds": layouts.words("world"),
        "tallies": herds * layouts.words("tally"),
        "clauses": len(plan.clauses) * layouts.words("clause"),
        "sections": len(plan.ground.sections) * layouts.words("section"),
        "charts": chart_words(plan),
        "musters": herds * layouts.words("muster"),
        "kills": len(plan.troops) ** 2,
        "squares": constants.squares,
        "sightings": waypoints_in(plan) * len(plan.teams),
    }


def world_bytes(plan: Plan, layouts: Layouts | None = None) -> dict[str, int]:
    """What one world adds to each buffer, alone or among others that need these layouts; but for its lookups."""
    layouts = layouts or constants_of(plan).layouts
    sizes = sizes_of(plan, layouts)
    words = {record: plan.soldiers * layouts.words(record) for record in SOLDIER_RECORDS} | {
        "arrows": sizes["arrows"] * layouts.words("arrow"),
        "herds": sizes["herds"] * layouts.words("herd"),
        "grid_words": plan.soldiers * layouts.words("neighbour") + sizes["counts"] + sizes["counts"] // c.CHUNK,
        "tables": 1,
        "counters": sum(sizes[stretch] for stretch in STRETCHES),
    }
    return {name: 4 * count for name, count in words.items()}


class Arrangement:
    def __init__(self, layouts: Layouts, sizes: list[dict[str, int]]) -> None:
        """`sizes` are those of each world."""
        self.layouts, self.sizes = layouts, sizes
        self.starts: dict[str, list[int]] = {}  # of each world, and then the end of the last
        end = c.CURSOR_WORDS
        for name in (*_ROWS, *STRETCHES):
            first = end if name in STRETCHES else 0
            self.starts[name] = np.cumsum([first, *(each[name] for each in sizes)]).tolist()
            end = self.starts[name][-1] if name in STRETCHES else end
        soldiers, herds, *_, frame_arrows, frame_lifts = (self.starts[name][-1] for name in _ROWS)
        self.totals = {
            "soldiers": soldiers,
            "herds": herds,
            "worlds": len(sizes),
            "chunks": (self.starts["counts"][-1] - self.starts["counts"][0]) // c.CHUNK,
            "first_herds": layouts.words("total"),
            "counts": self.starts["counts"][0],
            "starts": soldiers * layouts.words("neighbour"),
        }
        counts = zip(FRAME_BUFFERS.items(), (soldiers, frame_arrows, herds, frame_lifts), strict=True)
        self.frame_rows = {buffer.name: (layout, count) for (buffer, layout), count in counts}
        self.sightings = max(each["sightings"] for each in sizes)  # a world's waypoints times its teams
        spans = (map(slice, self.starts[name], self.starts[name][1:]) for name in _ROWS[:-2])
        self.slots = list(map(Slot, *spans))

    def span(self, name: str, first: int = 0, last: int | None = None) -> slice:
        """Of a table's rows or a stretch's words: those of the worlds from `first` to `last`, or else of all."""
        return slice(self.starts[name][first], self.starts[name][-1 if last is None else last + 1])

    def blank_buffers(self) -> dict[str, Rows]:
        """But for `tables`, and those that have no columns."""
        dtypes, totals = self.layouts.dtypes, self.totals
        buffers: dict[str, Rows] = {record: np.zeros(totals["soldiers"], dtypes[record]) for record in SOLDIER_RECORDS}
        buffers |= {
            "arrows": np.zeros(self.starts["arrows"][-1], dtypes["arrow"]),
            "herds": np.zeros(totals["herds"], dtypes["herd"]),
            "grid_words": np.zeros(totals["starts"] + totals["chunks"] * (c.CHUNK + 1), np.int32),
            "counters": np.zeros(self.starts[STRETCHES[-1]][-1], np.int32),
        }
        return {name: rows for name, rows in buffers.items() if rows.itemsize}

    def header(self) -> list[int]:
        """The first words of `tables`."""
        return [*(self.totals[name] for name in self.layouts.dtypes["total"].names or ()), *self.starts["herds"][:-1]]

    def offsets(self, w: int) -> dict[str, Any]:
        """What a world's slot adds to the columns of its herds."""
        at = {name: starts[w] for name, starts in self.starts.items()}
        cells = at["counts"] - self.totals["counts"]
        return {
            name: at[name] for name in ("counts", "kills", "clauses", "sections", "squares", "sightings", "charts")
        } | {
            "first": at["soldiers"],
            "world_first": at["soldiers"],
            "world_herd": at["herds"],
            "starts": self.totals["starts"] + cells + cells // c.CHUNK,
            "arrow_first": at["arrows"],
            "world": at["worlds"],
            "tally": at["tallies"],
            "muster": at["musters"],
        }
