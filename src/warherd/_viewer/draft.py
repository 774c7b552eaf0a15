"""A scenario being set up. Every change is compiled, so the draft is always one that can be fought."""

import itertools
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from warherd._general.recruiting import raise_army
from warherd._scenario.checking import dotted, folded, plain_data
from warherd._scenario.kinds import resolve_kinds
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._scenario.sides import SIDE_COLORS
from warherd._schema.enums import Formation
from warherd._schema.errors import InputError
from warherd._schema.limits import MAX_SIDES, MAX_SOLDIERS
from warherd._schema.units import METRE, TURN
from warherd._viewer.blocks import Block
from warherd._viewer.loose_ends import Table, herds_named_in, without_loose_ends
from warherd._viewer.theme import rgb_of

_MOST_UNDOS = 100
_FEWEST_SIDES = 4
_BLANK_BUDGET = 10_000
_KEY = re.compile(r"""(?:herds|kinds|orders|objectives|sides|field)(?:\.(?:[\w-]+|".*?"))*: """)


class Draft:
    def __init__(self, scenario: Scenario, seed: int, *, blank: bool = False) -> None:
        """A `blank` one keeps all of the scenario but its herds."""
        self._sources = replace(compiled_of(scenario).sources, label="")
        self._data: Table = _pinned(scenario) | {"seed": seed} | ({"herds": []} if blank else {})
        self._saved = self._data
        self._earlier: list[Table] = []
        self.scenario: Scenario | None = None  # while the field is empty
        self.set_aside: list[str] = []  # what it lacks of the draft, since that names a herd or a side which has gone
        self._compile(self._data)
        self.kinds = {
            kind.name: kind
            for kind in resolve_kinds(self._data.get("kinds", {}), self._sources.built_in_kinds).values()
        }
        self.budget: float | None = _BLANK_BUDGET if blank else None  # for each side
        self.sides = dict(zip(scenario.sides, compiled_of(scenario).plan.colors, strict=True))
        for name, color in SIDE_COLORS.items():
            is_new = name not in map(folded, self.sides) and all(
                math.dist(rgb_of(color), rgb_of(other)) > 60 for other in self.sides.values()
            )
            if is_new and len(self.sides) < min(MAX_SIDES, max(_FEWEST_SIDES, len(scenario.sides) + 1)):
                self.sides[name] = color

    @property
    def is_saved(self) -> bool:
        return self._data == self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def mark_saved(self) -> None:
        self._saved = self._data

    def block(self, herd: int) -> Block:
        assert self.scenario
        plan = compiled_of(self.scenario).plan.herds[herd]
        at = np.array(plan.at) / METRE
        return Block(
            at, plan.facing * 360 / TURN, plan.count, 2 * plan.half_spacing / METRE, plan.formation, plan.width
        )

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

    def add(self, side: str, kind: str, block: Block) -> None:
        if block.count > (most := self.affordable(side, kind)):
            assert self.budget is not None
            price, left = block.count * self.kinds[kind].stats.cost, max(self.budget - self.worth(side), 0)
            way_out = f"Place {most:,} at most" if most else "Remove a herd"
            raise InputError(
                f"Over budget: this herd costs {money(price)}, and {side} has {money(left)} left. "
                f"{way_out}, or raise the budget"
            )
        self._edit(lambda data: self._enlist(data, side, kind, block))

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
        army = raise_army(plan, facing, staying, list(self.kinds.values()), worth, seed)

        def change(data: Table) -> None:
            _dismiss(data, [herd for herd, its in enumerate(sides) if its == folded(side)])
            for herd in army:
                block = Block(np.array(herd.at), herd.facing, herd.count, 0, Formation.LINE, herd.width)
                self._enlist(data, side, herd.kind.name, block)

        self._edit(change)

    def arrange(self, blocks: Mapping[int, Block]) -> None:
        def change(data: Table) -> None:
            for herd, block in blocks.items():
                _stand(data["herds"][herd], block)

        self._edit(change)

    def remove(self, herds: Collection[int]) -> None:
        self._edit(lambda data: _dismiss(data, herds))

    def undo(self) -> None:
        if self._earlier:
            self._data = self._earlier.pop()
            self._compile(self._data)

    def _enlist(self, data: Table, side: str, kind: str, block: Block) -> None:
        taken = {folded(herd["name"]) for herd in data["herds"]} | herds_named_in(data)
        name = next(f"{side}-{n}" for n in itertools.count(1) if folded(f"{side}-{n}") not in taken)
        data["herds"].append({"name": name, "side": side, "kind": kind, "count": block.count})
        _stand(data["herds"][-1], block)
        if folded(side) not in map(folded, data["sides"]):
            data["sides"][side] = {"color": self.sides[side]}

    def _edit(self, change: Callable[[Table], None]) -> None:
        data = plain_data(self._data)
        change(data)
        with in_the_windows_words(self.scenario.herds if self.scenario else ()):
            self._compile(data)
        self._earlier = [*self._earlier[1 - _MOST_UNDOS :], self._data]
        self._data = data

    def _compile(self, data: Table) -> None:
        def scenario_of(tables: Table) -> Scenario:
            return Scenario(replace(self._sources, data=tables))

        def all_herds(tables: Table) -> list[str]:
            return [herd.name for herd in compiled_of(scenario_of(tables)).plan.herds]

        if data["herds"]:
            whole, set_aside = without_loose_ends(data, all_herds)
            self.scenario, self.set_aside = scenario_of(whole), set_aside
        else:
            self.scenario, self.set_aside = None, []


def money(amount: float) -> str:
    return f"{amount:,.2f}".rstrip("0").rstrip(".") if abs(amount) >= 1 else f"{amount:.3g}"


@contextmanager
def in_the_windows_words(herds: Collection[str] = ()) -> Iterator[None]:
    """A refusal names a key of the file. In the window there is no file, and a refused herd never comes to exist."""
    try:
        yield
    except InputError as error:
        reason = str(error)[key.end() :] if (key := _KEY.match(str(error))) else str(error)
        # A point far beyond the edge fails a coordinate's own bounds first.
        if key and ("lies off the field" in reason or re.search(r"\.at\.\d: $", key[0])):
            raise InputError("Off the field: some of the herd would stand off the field's edge") from None
        # Of two that stand there already, the one that is blamed need not be the one that was moved.
        for name in herds:
            if str(error).startswith(f"{dotted(['herds', name, 'at'])}: the herd overlaps"):
                reason = reason.replace("the herd", repr(name), 1)
        reason = re.sub(r" of field\.features\.\d+$| at 0 s$", "", reason)
        raise InputError(reason[:1].upper() + reason[1:]) from None


def _pinned(scenario: Scenario) -> Table:
    """Its tables, with the defaults written out that would shift as herds come and go."""
    data, plan = scenario.to_dict(), compiled_of(scenario).plan
    data.setdefault("field", {}).setdefault("size", list(compiled_of(scenario).scenery.size))
    for table, herd in zip(data["herds"], plan.listed_herds, strict=True):
        table.setdefault("name", herd.name)
        table.setdefault("facing", round(herd.facing * 360 / TURN, 3))
    spelling = {folded(name): name for name in data.setdefault("sides", {})}
    for side, color, team in zip(plan.sides, plan.colors, plan.team_of, strict=True):
        table = data["sides"].setdefault(spelling.get(folded(side), side), {})
        table.setdefault("color", color)
        if "team" in table:  # it may have joined through another side
            table["team"] = plan.teams[team]
    return data


def _dismiss(data: Table, herds: Collection[int]) -> None:
    """Their orders go with them, and whoever was to attack them attacks the nearest enemy."""
    gone = {folded(data["herds"][herd]["name"]) for herd in herds}
    data["herds"] = [herd for herd in data["herds"] if folded(herd["name"]) not in gone]
    if "orders" in data:
        data["orders"] = [order for order in data["orders"] if folded(order["herd"]) not in gone]
    for table in (*data["herds"], *data.get("orders", ())):
        if folded(table.get("target", "")) in gone:
            del table["target"]


def _stand(table: Table, block: Block) -> None:
    table.update(at=[round(float(value), 2) for value in block.at], facing=round(block.facing % 360, 1))
    shape = {"formation": None if block.formation == Formation.LINE else block.formation.name.lower()}
    for key, value in (shape | {"width": block.width}).items():
        table.pop(key, None)
        if value is not None:
            table[key] = value
