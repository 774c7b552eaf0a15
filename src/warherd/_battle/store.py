"""An arena's worlds as they lie in an engine's buffers: reading their rows, and putting others in their place."""

import copy
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from warherd._battle.mirror import Mirror
from warherd._battle.world import World
from warherd._engine.engine import Engine, open_engine
from warherd._gpu.adapters import Adapter
from warherd._rules import auras
from warherd._rules.layouts import SOLDIER_RECORDS
from warherd._scenario.plan import Plan
from warherd._state.arrangement import sizes_of
from warherd._state.packing import Entrant, Packed, pack, pieces_of, repack, spread
from warherd._state.quantise import constants_of
from warherd._state.records import Rows, converted, copy_shared, words_of
from warherd._state.state import WorldState

_SPARE_LOOKUPS = 1 << 18  # words, beyond twice those that were needed, which worlds that have gone may leave behind


class Store:
    def __init__(self, adapter: Adapter | None, worlds: Sequence[tuple[World, WorldState]]) -> None:
        self._adapter, self.worlds = adapter, [world for world, _ in worlds]
        self._open(pack([(world.plan, world.seed, state) for world, state in worlds]))
        self._most_lookups = 2 * self._lookups.held + _SPARE_LOOKUPS

    def _open(self, packed: Packed) -> None:
        self._use(open_engine(self._adapter, packed))
        self.arrangement, self._lookups, self.layouts = packed.arrangement, packed.lookups, packed.layouts
        self.tallied = slice(self.arrangement.span("worlds").start, self.arrangement.span("sections").stop)
        self._table_words = self._lookups.size
        self._buffers = [name for name in (*SOLDIER_RECORDS, "arrows", "herds") if name in packed.buffers]
        words = packed.buffers["counters"][self.tallied]
        self.take_tallies(words if self.engine.on_host else words.copy())
        self.grid_is_stale = True

    def _use(self, engine: Engine) -> None:
        self.engine, self.mirror = engine, Mirror(engine)

    def copy(self) -> Self:
        """On the same device, with copies of the worlds."""
        twin = copy.copy(self)
        twin._use(self.engine.copy())  # noqa: SLF001
        twin.worlds, twin._most_lookups = [world.copy() for world in self.worlds], 0  # noqa: SLF001 - it must not add to ours
        on_host = twin.engine.on_host
        twin.take_tallies(on_host["counters"][self.tallied] if on_host else self._tallied_words.copy())
        return twin

    def read_tallies(self) -> Rows:
        """The words for `take_tallies`, once all the passes have run."""
        on_host = self.engine.on_host
        return on_host["counters"][self.tallied] if on_host else self.engine.read("counters", self.tallied)

    def take_tallies(self, words: Rows) -> None:
        starts, dtypes = self.arrangement.starts, self.layouts.dtypes
        tallies, clauses, sections = (
            starts[name][0] - self.tallied.start for name in ("tallies", "clauses", "sections")
        )
        self._tallied_words, self._clause_words, self._section_words = words, words[clauses:sections], words[sections:]
        self.world_rows = words[:tallies].view(dtypes["world"])
        self.tallies = words[tallies:clauses].view(dtypes["tally"])
        self.ticks: list[int] = self.world_rows["ticks"].tolist()  # each world's own

    def clauses_of(self, w: int) -> Rows:
        return self._clause_words.view(self.layouts.dtypes["clause"])[self.arrangement.slots[w].clauses]

    def sections_of(self, w: int) -> Rows:
        return self._section_words.view(self.layouts.dtypes["section"])[self.arrangement.slots[w].sections]

    def set_worlds(self, column: str, values: Mapping[int, int]) -> None:
        rows = self.world_rows[column]
        for w, value in values.items():
            rows[w] = value
        if values:
            self.write_worlds()

    def write_worlds(self) -> None:
        self.engine.write("counters", self.tallied.start, self.world_rows.view(np.int32))

    def clear(self, stretch: str, w: int) -> None:
        span = self.arrangement.span(stretch, w, w)
        self.engine.write("counters", span.start, np.zeros(span.stop - span.start, np.int32))

    def _rows_of(self, first: int, last: int) -> dict[str, slice]:
        """Where some worlds' states are, in each buffer."""
        tables = {name: "soldiers" if name in SOLDIER_RECORDS else name for name in self._buffers}
        return {
            buffer: self.arrangement.span(name, first, last)
            for buffer, name in (tables | {"counters": "kills"}).items()
        }

    def hold(self, worlds: Sequence[int]) -> None:
        """Have these worlds' states, in ascending order, come to the host together."""
        if worlds and len(self.worlds) > 1 and not self.engine.on_host:
            for buffer, rows in self._rows_of(worlds[0], worlds[-1]).items():
                self.mirror.hold(buffer, rows)

    def state(self, w: int) -> WorldState:
        slot, plan = self.arrangement.slots[w], self.worlds[w].plan
        constants, troops = constants_of(plan), len(plan.troops)
        stored = {buffer: self.mirror.read_later(buffer, rows) for buffer, rows in self._rows_of(w, w).items()}
        # The columns of rules that the device does not hold keep their constants.
        dtypes, herds = constants.layouts.dtypes, np.empty_like(constants.herds)
        words_of(herds)[:] = words_of(constants.herds)
        copy_shared(herds, stored["herds"]())
        records = {
            "herd": herds,
            "tally": converted(self.tallies[slot.herds], dtypes["tally"]).copy(),
            "clause": self.clauses_of(w).copy() if plan.clauses else np.zeros(0, dtypes["clause"]),
            "section": self.sections_of(w).copy() if plan.ground.sections else np.zeros(0, dtypes["section"]),
        }
        for record, buffer in ({record: record for record in SOLDIER_RECORDS} | {"arrow": "arrows"}).items():
            dtype = dtypes[record]
            records[record] = converted(stored[buffer](), dtype) if dtype.itemsize else np.zeros(0, dtype)
        records["bodies"]["herd"] -= slot.herds.start
        kills, row = stored["counters"]().reshape(troops, troops), self.world_rows[w]
        return WorldState(constants.layouts, int(row["ticks"]), int(row["busy"]), records, kills)

    def write_arrivals(self, w: int, state: WorldState) -> None:
        """What bringing herds on has changed of a world's `state`, which is spoilt."""
        slot = self.arrangement.slots[w]
        state.bodies["herd"] += slot.herds.start
        self.mirror.write("bodies", slot.soldiers.start, state.bodies)
        self.mirror.write("minds", slot.soldiers.start, state.minds)
        self.mirror.write("herds", slot.herds.start, converted(state.herds, self.layouts.dtypes["herd"]))
        copy_shared(tallies := self.tallies[slot.herds], state.tallies)
        self.engine.write("counters", self.arrangement.starts["tallies"][w], tallies.view(np.int32))
        self.grid_is_stale = True

    def write_seed(self, w: int) -> None:
        span = self.arrangement.slots[w].herds
        herds = self.mirror.read_later("herds", span)()
        herds["seed"] = spread(self.worlds[w].seed)
        self.mirror.write("herds", span.start, herds)

    def replace(self, worlds: Mapping[int, tuple[World, WorldState]]) -> None:
        """It may open another engine. If that is refused, nothing has changed."""
        entrants = {w: (world.plan, world.seed, state) for w, (world, state) in worlds.items()}
        has_columns = all(constants_of(plan).layouts.uses <= self.layouts.uses for plan, _, _ in entrants.values())
        engine = self.engine
        if not has_columns or self._lookups.held > self._most_lookups:
            self._pack_afresh(entrants)
        elif not self._write_in_place(entrants):
            self._open(
                repack(Packed(self.arrangement, self._lookups, engine.look_at([*self._buffers, "counters"])), entrants)
            )
        if self.engine is not engine:
            engine.close()
        for w, (world, _) in worlds.items():
            self.worlds[w] = world

    def _fits(self, w: int, plan: Plan) -> bool:
        if plan is self.worlds[w].plan:
            return True
        # Shaders take their shape from the widest aura.
        has_same_shape = self._adapter is None or auras.rule not in self.layouts.uses
        return has_same_shape and sizes_of(plan, self.layouts) == self.arrangement.sizes[w]

    def _write_in_place(self, entrants: Mapping[int, Entrant]) -> bool:
        if not all(self._fits(w, plan) for w, (plan, _, _) in entrants.items()):
            return False
        pieces = [piece for w in entrants for piece in pieces_of(entrants[w], self.arrangement, w, self._lookups)]
        if self._lookups.size > self._table_words:
            return False
        self.mirror.forget()
        for buffer, first, rows in pieces:
            self.engine.write(buffer, first, rows)
            if buffer == "counters" and first < self.tallied.stop:
                self._tallied_words[first - self.tallied.start :][: len(rows)] = rows
        for w in entrants:
            for stretch in ("inboxes", "musters", "squares", "sightings", "charts"):
                self.clear(stretch, w)
        self.take_tallies(self._tallied_words)
        self.grid_is_stale = True
        return True

    def _pack_afresh(self, entrants: Mapping[int, Entrant]) -> None:
        staying, before = [w for w in range(len(self.worlds)) if w not in entrants], self.world_rows.copy()
        self.hold(staying)
        every = {w: (self.worlds[w].plan, self.worlds[w].seed, self.state(w)) for w in staying} | dict(entrants)
        self._open(pack([every[w] for w in sorted(every)], [self.layouts]))
        self._most_lookups = 2 * self._lookups.held + _SPARE_LOOKUPS
        for column in ("now", "reason", "winner"):
            self.set_worlds(column, {w: before[column][w] for w in staying})
