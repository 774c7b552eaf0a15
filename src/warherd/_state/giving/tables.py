"""What the kernels of orders are given, beside the battle's own soldiers and herds."""

from dataclasses import replace

import numpy as np

from warherd._ground import plots
from warherd._ground.regions import RUN
from warherd._kernel.language import Table, Words
from warherd._kernel.target import Buffer, Target, lay_out
from warherd._rules.layouts import COMMON, EVERY_RULE

_COLUMNS = {
    "order": (
        "herd",  # counted through all worlds
        "order",  # an Order
        "x",  # fine: where a move, a withdrawal or a retreat leads. Other orders do not read them
        "y",
        "facing",  # a heading, or NONE
        "target",  # a herd, counted within its world, or NONE
        "formation",  # a Formation, or NONE
        "width",  # or 0
    ),
    # One for each herd.
    "station": (
        "first",  # its first row of the soldiers given
        "first_id",
        "count",
        "world",
        "team",
        "arrives",  # a tick. Nobody turns toward it before then
        "risen",
        "walks_to_blows",
        "regions",  # its map's first word of `tables`, or NONE
        "is_new",  # it has just been brought on, and so cannot have its next order already
    ),
    # One for each world.
    "front": ("first_herd", "herds"),
    # One row.
    "setting": (
        "first_herd",  # the one with the first row of the herds given
        "herd_words",
        "routing",  # that column's word of a herd's row, or NONE
        "world_words",
        "manner",
        "effects",
    ),
    # One row: why the kernel stopped at an order, with the shape that it needs or the goal that it took.
    "query": ("reason", "formation", "count", "width", "half_spacing", "asked_x", "asked_y", "goal_x", "goal_y"),
}
ORDER, STATION, FRONT, SETTING, QUERY = (np.dtype([(name, "<i4") for name in row]) for row in _COLUMNS.values())
orders, stations, fronts, settings, queries = map(Table, _COLUMNS)

# The bits of `manner`: orders warn; they hold off a stalemate; `grid_words` is given, and is as the last tick left it.
WARNS, IS_LIVE, HAS_GRID = 1, 2, 4
# The bits of `effects`: some herd did not have its order already; the grid must be rebuilt for it.
CHANGED, SPOILT_GRID = 1, 2
# The reasons. The first leaves the order still to be given.
NEEDS_SHAPE, DONE, REDIRECTED, MAY_BE_CUT_OFF = range(4)

# A shape is a formation laid out for so many men. The buffer starts with the first shape on each shelf, or 0.
SHAPE = ("next", "formation", "count", "width", "half_spacing", "extent", "balance_ahead", "balance_left", "is_wide")
SHAPE_WORDS, SHELVES = len(SHAPE), 256
shapes, shape_words = Table("shape"), Words("shapes")

herd_words, work, runs, worlds = Words("herds"), Words("work"), Table("run"), Table("world")


def target_for(body_words: int, mind_words: int) -> Target:
    """Herds and worlds go by a row's first word here, and have only the columns that every battle has."""
    buffers = {name: Buffer(name) for name in ("herds", "worlds", "shapes", "work", *_COLUMNS)}
    tables = {name: lay_out(name, buffers[name], columns) for name, columns in _COLUMNS.items()}
    tables["shape"] = lay_out("shape", buffers["shapes"], SHAPE, by_word=True)
    tables["run"] = lay_out("run", plots.TABLES, RUN, by_word=True)
    for table in ("herd", "world"):
        tables[table] = lay_out(table, buffers[f"{table}s"], COMMON.dtypes[table].names or (), by_word=True)
    tables["neighbour"] = dict(COMMON.target.tables["neighbour"])
    strides = {"bodies": body_words, "minds": mind_words}
    tables["soldier"] = {
        name: replace(field, stride=strides[field.buffer.name])
        for name, field in EVERY_RULE.target.tables["soldier"].items()
        if field.buffer and field.word in (COMMON.dtypes[field.buffer.name].names or ())
    }
    shared = (each for each in COMMON.target.buffers if each.name in (*strides, "grid_words", "tables"))
    return Target([*buffers.values(), *shared], tables | plots.FIELDS)
