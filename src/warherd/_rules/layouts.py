"""Where every column lies, for a set of rules: derived from what they declare."""

import functools
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from warherd._ground import plots, sites
from warherd._kernel.language import Switch
from warherd._kernel.target import Buffer, Field, Target, lay_out
from warherd._rules import base, works
from warherd._rules import constants as c
from warherd._rules.catalogue import RULES
from warherd._rules.declaring import Declared, Herds, Part
from warherd._rules.sizes import LEVEL
from warherd._rules.tables import MAIL_WITHOUT_WOUNDS, MEN_MAY_REST, inboxes
from warherd._scenario.plan import Plan
from warherd._schema.frame import FRAME_ARROW, FRAME_HERD, FRAME_LIFT, FRAME_SOLDIER
from warherd._schema.layout import Bits

Uses = frozenset[Switch]  # the rules, and parts of rules, that are compiled

COLUMNS = tuple(each for rule in RULES for each in rule.declared)
PARTS: tuple[Part, ...] = tuple(part for rule in RULES for part in (rule, *rule.parts))
_IN_EVERY_BATTLE: Uses = frozenset(rule for rule in RULES if rule.by_order or rule is base.rule)

# WebGPU promises a shader only 8 buffers. These are a battle's; exporting a frame binds some of them and its own.
BUFFERS = (
    Buffer("bodies", record="Body"),
    Buffer("minds", record="Mind"),
    Buffer("extras", record="Extra"),  # a soldier's columns of the other rules
    Buffer("arrows", record="Arrow"),
    Buffer("herds", record="Herd"),
    Buffer("grid_words"),
    plots.TABLES,
    Buffer("counters", "atomic"),
)
FRAME_BUFFERS = {
    Buffer("frame_soldiers", record="FrameSoldier"): FRAME_SOLDIER,
    Buffer("frame_arrows", record="FrameArrow"): FRAME_ARROW,
    Buffer("frame_herds", "atomic", "FrameHerd"): FRAME_HERD,
    Buffer("frame_lifts", record="FrameLift"): FRAME_LIFT,
}
SOLDIER_RECORDS = ("bodies", "minds", "extras")
# The buffer of each other table.
_BUFFER_OF = {"arrow": "arrows", "herd": "herds", "neighbour": "grid_words", "total": "tables"}
_BUFFER_OF |= dict.fromkeys(("inbox", "world", "tally", "muster", "clause", "section"), "counters")
_BY_WORD = ("world", "tally", "muster", "clause", "section")


def _word_of(each: Declared) -> tuple[str, str]:
    return each.table.name, each.word


def _records() -> dict[tuple[str, str], str]:
    """For each word, its record: its table or, for a soldier, the home given by the first to declare it."""
    return {
        _word_of(each): each.home if each.table.name == "soldier" else each.table.name for each in reversed(COLUMNS)
    }


def _packed_words() -> dict[tuple[str, str], Bits]:
    """A bit field has its place whichever rules are in use, so the host needs only one account of it."""
    widths: dict[tuple[str, str], dict[str, int]] = {}
    for each in COLUMNS:
        if each.column.word:
            widths.setdefault(_word_of(each), {})[each.name] = each.column.bits
    return {key: Bits(key[1], **fields) for key, fields in widths.items()}


_RECORDS, PACKED = _records(), _packed_words()
LOOK, SCRATCH, ROUTE, FILE, WEAR, GRIP = (
    PACKED["soldier", word] for word in ("look", "scratch", "route", "file", "wear", "grip")
)


def record_of(each: Declared) -> str:
    return _RECORDS[_word_of(each)]


class Layouts:
    def __init__(self, uses: Uses) -> None:
        self.uses = uses
        self.columns = [each for each in COLUMNS if each.owner in uses]
        self._lengths: dict[str, dict[str, int]] = {record: {} for record in (*SOLDIER_RECORDS, *_BUFFER_OF)}
        # What every battle has comes first in a row, so that one program can find it there whatever the rules.
        for each in sorted(self.columns, key=lambda each: each.owner not in _IN_EVERY_BATTLE):
            self._lengths[record_of(each)][each.word] = each.column.length
        self.dtypes = {
            record: np.dtype([(word, "<i4", (length,) * (length > 1)) for word, length in lengths.items()])
            for record, lengths in self._lengths.items()
        }

    def words(self, record: str) -> int:
        return self.dtypes[record].itemsize // 4

    @functools.cached_property
    def target(self) -> Target:
        buffers = {buffer.name: buffer for buffer in BUFFERS}
        tables: dict[str, dict[str, Field]] = {"level": lay_out("level", plots.TABLES, LEVEL, by_word=True)}
        for record, lengths in self._lengths.items():
            table = "soldier" if record in SOLDIER_RECORDS else record
            packed = [PACKED[table, word] for word in lengths if (table, word) in PACKED]
            first = c.CURSOR_WORDS if record == "inbox" else 0
            buffer = buffers[_BUFFER_OF.get(record, record)]
            fields = lay_out(table, buffer, lengths, packed, lengths=lengths, first=first, by_word=record in _BY_WORD)
            tables.setdefault(table, {}).update(fields)
        for each in COLUMNS:
            table, word = _word_of(each)
            absent = Field(table, word, word, None, length=each.column.length)
            tables[table].setdefault(word, absent)
            if each.owner not in self.uses:
                tables[table][each.name] = replace(absent, name=each.name, bits=each.column.bits)
        for buffer, layout in FRAME_BUFFERS.items():
            tables[buffer.name.removesuffix("s")] = lay_out(buffer.name.removesuffix("s"), buffer, layout.fields)
        hooks: dict[object, list[object]] = {}
        for hook, kernel, owner in (each for rule in RULES for each in rule.attached):
            hooks.setdefault(hook, []).extend([kernel] * (owner in self.uses))
        mail = [MAIL_WITHOUT_WOUNDS for each in self.columns if each.table == inboxes and not each.column.with_wound]
        rest = [MEN_MAY_REST] * all(rule.allows_rest for rule in RULES if rule in self.uses)
        switches = {*self.uses, *mail, *rest, *[plots.WITH_WORKS] * (works.rule in self.uses)}
        return Target((*BUFFERS, *FRAME_BUFFERS), tables | plots.FIELDS | sites.FIELDS, switches, hooks)


layouts_for = functools.cache(Layouts)
EVERY_RULE, COMMON = layouts_for(frozenset(PARTS)), layouts_for(_IN_EVERY_BATTLE)


def uses_of(plan: Plan, herds: Herds) -> Uses:
    return frozenset(part for part in PARTS if part.is_needed(plan, herds))


def shared_by(worlds: Iterable[Layouts]) -> Layouts:
    """Worlds in one set of buffers have the columns that any of them needs."""
    return layouts_for(frozenset[Switch]().union(*(each.uses for each in worlds)))
