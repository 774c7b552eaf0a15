"""A scenario being set up. Every change is compiled, so the draft is always one that can be fought."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from warherd._general.recruiting import raise_army
from warherd._scenario.checking import folded, plain_data
from warherd._scenario.kinds import built_in_kinds, resolve_kinds
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._scenario.sides import SIDE_COLORS
from warherd._scenario.spec import FORMAT
from warherd._schema.enums import Formation
from warherd._schema.errors import Error, InputError
from warherd._schema.limits import MAX_SIDES, MAX_SOLDIERS
from warherd._schema.scenery import Scenery
from warherd._viewer.blocks import Block, block_of
from warherd._viewer.field.site import Site
from warherd._viewer.herd_tables import dismiss, pinned, set_holding, set_ladders, stand
from warherd._viewer.loose_ends import Table, herds_named_in, without_loose_ends
from warherd._viewer.theme import rgb_of
from warherd._viewer.wording import in_the_windows_words, money

_MOST_UNDOS = 100
_FEWEST_SIDES = 4
_BLANK_BUDGET = 10_000
_DRAWN_HEIGHTS = "heights.png"  # until it is saved


class _Version(NamedTuple):
    data: Table
    heightmap: bytes | None


class Draft:
    def __init__(self, scenario: Scenario, seed: int, *, blank: bool = False) -> None:
        """A `blank` one keeps all of the scenario but its herds."""
        self._sources = replace(compiled_of(scenario).sources, label="")
        data: Table = pinned(scenario) | {"seed": seed} | ({"herds": []} if blank else {})
        self._version = self._saved = _Version(data, self._sources.heightmap)
        self._earlier: list[_Version] = []
        self._later: list[_Version] = []
        self.scenario: Scenario | None = None  # while the field is empty
        self.set_aside: list[str] = []  # what it lacks of the draft, since that names a herd or a side which has gone
        own, built_in = data.get("kinds", {}), self._sources.built_in_kinds
        # Those of later formats. One that is placed is written out, so that the scenario keeps its format.
        taken = {*built_in, *map(folded, own)}
        self._later_kinds = {name: table for name, table in built_in_kinds(FORMAT).items() if name not in taken}
        self.kinds = {kind.name: kind for kind in resolve_kinds(own | self._later_kinds, built_in).values()}
        self.budget: float | None = _BLANK_BUDGET if blank else None  # for each side
        self.sides = dict(zip(scenario.sides, compiled_of(scenario).plan.colors, strict=True))
        for name, color in SIDE_COLORS.items():
            is_new = name not in map(folded, self.sides) and all(
                math.dist(rgb_of(color), rgb_of(other)) > 60 for other in self.sides.values()
            )
            if is_new and len(self.sides) < min(MAX_SIDES, max(_FEWEST_SIDES, len(scenario.sides) + 1)):
                self.sides[name] = color
        self._take_on(self._saved)

    @property
    def _data(self) -> Table:
        return self._version.data

    @property
    def features(self) -> Sequence[Table]:
        """As they are written, in the order of the scenery's. They are only for reading."""
        features: Sequence[Table] = self._data["field"].get("features", ())
        return features

    @property
    def is_saved(self) -> bool:
        return self._version == self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    def mark_saved(self) -> None:
        self._saved = self._version

    def block(self, herd: int) -> Block:
        assert self.scenario
        return block_of(compiled_of(self.scenario).plan.herds[herd])

    def allies_of(self, side: str) -> set[str]:
        """Folded, with itself."""
        teams = {folded(name): folded(table.get("team") or name) for name, table in self._data["sides"].items()}
        own = teams.setdefault(folded(side), folded(side))
        return {name for name, team in teams.items() if team == own}

    def worth(self, side: str) -> float:
        """What its herds cost."""
        if self.scenario is None:
            return 0
        plan = compiled_of(self.scenario).plan
        own = (herd for herd in plan.listed_herds if folded(plan.sides[herd.side]) == folded(side))
        return round(sum(herd.count * plan.kinds[herd.kind].stats.cost for herd in own), 6)

    def affordable(self, side: str, kind: str) -> int:
        """How many more the side may buy."""
        if self.budget is None:
            return MAX_SOLDIERS
        return max(0, math.floor((self.budget - self.worth(side)) / self.kinds[kind].stats.cost + 1e-9))

    def usual_count(self, side: str, kind: str) -> int:
        """A round number, for about a tenth of the budget."""
        tenth = (self.budget or 0) / 10 / self.kinds[kind].stats.cost
        return max(1, min(round(float(f"{tenth:.1g}")), self.affordable(side, kind), MAX_SOLDIERS))

    def add(self, side: str, kind: str, block: Block, *, has_ladders: bool = False) -> None:
        if block.count > (most := self.affordable(side, kind)):
            assert self.budget is not None
            price, left = block.count * self.kinds[kind].stats.cost, max(self.budget - self.worth(side), 0)
            way_out = f"Place {most:,} at most" if most else "Remove a herd"
            raise InputError(
                f"Over budget: this herd costs {money(price)}, and {side} has {money(left)} left. "
                f"{way_out}, or raise the budget"
            )
        self.edit(lambda data: self._enlist(data, side, kind, block, has_ladders))

    def opponent_of(self, side: str) -> str | None:
        """The first side that is not its ally."""
        allies = self.allies_of(side)
        return next((name for name in self.sides if folded(name) not in allies), None)

    def recruit(self, side: str, against: str, seed: int) -> None:
        """Give `side` a new army in place of its own, so that its team is worth what that of `against` is."""
        friends, foes = self.allies_of(side) - {folded(side)}, self.allies_of(against)
        if not (self.scenario and (worth := sum(map(self.worth, foes)))):
            raise InputError("Place some herds of your own first: the enemy is raised to meet them")
        if (worth := worth - sum(map(self.worth, friends))) <= 0:
            raise InputError(f"The allies of {side} are already worth as much as your army")
        plan = compiled_of(self.scenario).plan
        sides = [folded(plan.sides[herd.side]) for herd in plan.listed_herds]
        staying = [herd for herd, its in zip(plan.listed_herds, sides, strict=True) if its != folded(side)]
        facing = [herd for herd, its in zip(plan.listed_herds, sides, strict=True) if its in foes]
        kinds = [kind for name, kind in self.kinds.items() if name not in self._later_kinds]
        army = raise_army(plan, facing, staying, kinds, worth, seed)

        def change(data: Table) -> None:
            dismiss(data, [herd for herd, its in enumerate(sides) if its == folded(side)])
            for herd in army:
                block = Block(np.array(herd.at), herd.facing, herd.count, 0, Formation.LINE, herd.width)
                self._enlist(data, side, herd.kind.name, block, herd.ladders)

        self.edit(change)

    def arrange(self, blocks: Mapping[int, Block]) -> None:
        def change(data: Table) -> None:
            for herd, block in blocks.items():
                stand(data["herds"][herd], block, self.site)

        self.edit(change)

    def give_ladders(self, herds: Collection[int], has_ladders: bool) -> None:
        assert self.scenario
        plan = compiled_of(self.scenario).plan

        def change(data: Table) -> None:
            for herd in herds:
                set_ladders(data, data["herds"][herd], plan.kinds[plan.herds[herd].kind], has_ladders)

        self.edit(change)

    def hold(self, herds: Collection[int], holds: bool) -> None:
        def change(data: Table) -> None:
            for herd in herds:
                set_holding(data["herds"][herd], holds)

        self.edit(change)

    def holds(self, herd: int) -> bool:
        return folded(self._data["herds"][herd].get("order", "")) == "hold"

    def remove(self, herds: Collection[int]) -> None:
        self.edit(lambda data: dismiss(data, herds))

    def undo(self) -> None:
        if self._earlier:
            self._later = [*self._later, self._take_on(self._earlier[-1])]
            self._earlier = self._earlier[:-1]

    def redo(self) -> None:
        if self._later:
            self._earlier = [*self._earlier, self._take_on(self._later[-1])]
            self._later = self._later[:-1]

    def edit(self, change: Callable[[Table], object], heightmap: bytes | None = None) -> None:
        """One step of its undo. `change` is given a copy of the tables."""
        data = plain_data(self._data)
        change(data)
        if heightmap is not None:
            data["field"]["heightmap"] = _DRAWN_HEIGHTS
        version = _Version(data, heightmap or self._version.heightmap)
        if version != self._version:
            with in_the_windows_words(self.scenario.herds if self.scenario else ()):
                self._earlier, self._later = [*self._earlier[1 - _MOST_UNDOS :], self._take_on(version)], []

    @contextmanager
    def unless_refused(self) -> Iterator[None]:
        """After an error all is as it was, with what could be undone and redone."""
        before = dict(vars(self))
        try:
            yield
        except Error:
            vars(self).update(before)
            raise

    def _enlist(self, data: Table, side: str, kind: str, block: Block, has_ladders: bool = False) -> None:
        taken = {folded(herd["name"]) for herd in data["herds"]} | herds_named_in(data)
        name = next(f"{side}-{n}" for n in itertools.count(1) if folded(f"{side}-{n}") not in taken)
        data["herds"].append({"name": name, "side": side, "kind": kind, "count": block.count})
        stand(data["herds"][-1], block, self.site)
        if kind in self._later_kinds:
            data.setdefault("kinds", {})[kind] = self._later_kinds[kind]
        if has_ladders:
            set_ladders(data, data["herds"][-1], self.kinds[kind], True)
        if folded(side) not in map(folded, data["sides"]):
            data["sides"][side] = {"color": self.sides[side]}

    def _take_on(self, version: _Version) -> _Version:
        """Returns the one that it replaces."""

        def scenario_of(tables: Table) -> Scenario:
            return Scenario(replace(self._sources, data=tables, heightmap=version.heightmap))

        def all_herds(tables: Table) -> list[str]:
            return [herd.name for herd in compiled_of(scenario_of(tables)).plan.herds]

        if version.data["herds"]:
            whole, set_aside = without_loose_ends(version.data, all_herds)
            self.scenario = shown = scenario_of(whole)
            self.set_aside = set_aside
        else:
            shown = scenario_of(self._with_stand_ins(version.data))
            self.scenario, self.set_aside = None, []
        self.field = shown  # the scenario or, while it has no herds, its field with stand-ins
        self.scenery: Scenery = compiled_of(shown).scenery
        self.site = Site(self.scenery.features)
        before, self._version = self._version, version
        return before

    def _with_stand_ins(self, data: Table) -> Table:
        """A field can be checked and drawn only with herds. These have not arrived, so any ground will do."""
        named = (table["side"] for table in data["field"].get("features", ()) if "side" in table)
        shown = {*map(folded, list(self.sides)[:2]), *map(folded, named)}
        sides = {side: {"color": color} for side, color in self.sides.items() if folded(side) in shown}
        herds = [{"side": side, "kind": "swordsman", "count": 1, "at": [0, 0], "arrives": 1} for side in sides]
        return {key: data[key] for key in ("format", "name", "field", "scene") if key in data} | {
            "herds": herds,
            "sides": sides,
        }
