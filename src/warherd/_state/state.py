"""One world's whole state on the host, whatever its slot: how it starts, its named columns, and its digest."""

import functools
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warherd._rules.declaring import STORED_AS, Bounds
from warherd._rules.layouts import EVERY_RULE, LOOK, PACKED, SOLDIER_RECORDS, Layouts, record_of
from warherd._scenario.plan import Plan
from warherd._schema.angles import bearing
from warherd._schema.enums import Formation, Order, Presence
from warherd._schema.layout import Bits
from warherd._state.quantise import constants_of
from warherd._state.records import Rows

KILLS = "troop.kills"


class StoredColumn(NamedTuple):
    record: str
    word: str
    bits: Bits | None  # of the word, if it has only a part
    field: str
    bounds: Bounds
    digested: bool


@functools.cache
def stored_columns(layouts: Layouts) -> dict[str, StoredColumn]:
    """All but KILLS, by the names that files and digests know them by."""
    columns = {}
    for each in layouts.columns:
        if (bounds := each.column.bounds) is not None:
            name = f"{STORED_AS[each.table.name]}.{each.name}"
            bits = PACKED.get((each.table.name, each.word))
            columns[name] = StoredColumn(record_of(each), each.word, bits, each.name, bounds, each.column.digested)
    return columns


@functools.cache
def _by_word(layouts: Layouts) -> dict[tuple[str, str], dict[str, StoredColumn]]:
    """So that a word which holds many columns is gathered from its records once."""
    words: dict[tuple[str, str], dict[str, StoredColumn]] = {}
    for name, column in stored_columns(layouts).items():
        words.setdefault((column.record, column.word), {})[name] = column
    return words


@dataclass
class WorldState:
    layouts: Layouts
    tick: int
    busy: int  # the last tick at which anything happened, or is due to
    # A soldier's herd is counted within the world. Herds have the columns of every rule, so the host can read any.
    records: dict[str, Rows]
    kills: NDArray[np.int32]  # [killer's troop, victim's troop]

    @property
    def bodies(self) -> Rows:
        return self.records["bodies"]

    @property
    def minds(self) -> Rows:
        return self.records["minds"]

    @property
    def herds(self) -> Rows:
        return self.records["herd"]

    @property
    def tallies(self) -> Rows:
        return self.records["tally"]

    @property
    def clauses(self) -> Rows:
        return self.records["clause"]

    @property
    def sections(self) -> Rows:
        return self.records["section"]

    @classmethod
    def blank(cls, plan: Plan) -> "WorldState":
        constants = constants_of(plan)
        counts = dict.fromkeys(SOLDIER_RECORDS, plan.soldiers)
        counts |= {"arrow": constants.arrows, "tally": len(plan.herds), "clause": len(plan.clauses)}
        counts["section"] = len(plan.ground.sections)
        records = {record: np.zeros(count, constants.layouts.dtypes[record]) for record, count in counts.items()}
        records["bodies"]["herd"] = np.repeat(np.arange(len(plan.herds), dtype=np.int32), constants.herds["count"])
        kills = np.zeros((len(plan.troops),) * 2, np.int32)
        return cls(constants.layouts, 0, 0, records | {"herd": constants.herds.copy()}, kills)

    @classmethod
    def waiting(cls, plan: Plan) -> "WorldState":
        """Every herd drawn up on its spot, and none yet on the field."""
        state = cls.blank(plan)
        for number, herd in enumerate(plan.herds):
            rows = slice(*plan.offsets[number : number + 2])
            bodies, row = state.bodies[rows], state.herds[number]
            if herd.risen:
                bodies["look"] = LOOK.pack(presence=Presence.UNRAISED)
                row["order"], row["loose"] = Order.ATTACK, 1
            else:
                places = herd.places()
                bodies["x"], bodies["y"] = herd.positions(places)
                outward = bearing(places.forward, places.left) if herd.formation == Formation.CIRCLE else 0
                bodies["look"] = LOOK.pack(heading=herd.facing + outward)
                bodies["health"], bodies["timer"] = row["health"], row["windup"]
            row["formation"], row["width"] = herd.formation, herd.width or 0
            row["heading"] = row["goal_heading"] = row["course"] = herd.facing
            row["anchor_x"], row["anchor_y"] = row["centre_x"], row["centre_y"] = herd.at
        return state

    def names(self) -> list[str]:
        """Of the columns that its rules store."""
        return [*stored_columns(self.layouts), KILLS]

    def words_of(self, name: str) -> NDArray[np.int32]:
        """A view of the words that hold a column, perhaps with others."""
        if name == KILLS:
            return self.kills.reshape(-1)
        column = stored_columns(self.layouts)[name]
        return self.records[column.record][column.word]

    def column(self, name: str) -> NDArray[np.int32]:
        column = stored_columns(self.layouts).get(name)
        return column.bits.read(self.words_of(name), column.field) if column and column.bits else self.words_of(name)

    def column_or_zeros(self, name: str, rows: int) -> NDArray[np.int32]:
        """As kernels read one of a rule that is not in use."""
        return self.column(name) if name in stored_columns(self.layouts) else np.zeros(rows, np.int32)

    def columns(self) -> Iterator[tuple[str, NDArray[np.int32]]]:
        """The state by name, leaving out whatever is all zero: so a rule that is not in use leaves no trace."""
        for (record, word), columns in _by_word(self.layouts).items():
            if not np.count_nonzero(self.records[record][word]):
                continue
            words = np.ascontiguousarray(self.records[record][word])
            present = None
            for name, column in columns.items():
                if column.bits is None:
                    yield name, words
                    continue
                present = present or int(np.bitwise_or.reduce(words))
                shift, mask = column.bits.spans[column.field]
                if present >> shift & mask:
                    yield name, column.bits.read(words, column.field)
        if self.kills.any():
            yield KILLS, self.kills.reshape(-1)

    def digest(self) -> str:
        total = hashlib.sha256(f"{self.tick} {len(self.bodies)}".encode())
        digested = (column for column in self.columns() if column[0] == KILLS or EVERY_COLUMN[column[0]].digested)
        for name, values in sorted(digested, key=lambda column: column[0]):
            total.update(name.encode())
            total.update(values.astype("<i4", copy=False).data)
        return total.hexdigest()[:32]


EVERY_COLUMN = stored_columns(EVERY_RULE)
