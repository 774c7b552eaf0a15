"""What one general knows at one council, and what he says."""

import weakref
from collections.abc import Container, Iterable
from dataclasses import replace
from typing import NamedTuple

from warherd._general.aims import Aims, aims_of
from warherd._general.forces import Unit
from warherd._general.land import Land
from warherd._general.roles import Role
from warherd._general.spots import M, Spot, middle
from warherd._general.talents import TALENTS
from warherd._rules import constants as c
from warherd._scenario.plan import Plan
from warherd._schema.enums import Order, Task
from warherd._state.records import Rows

SOFT = Role.SHOOTERS, Role.GUARDED, Role.RESERVE
FIGHTING = Task.ATTACK, Task.FIGHT, Task.HELP, Task.SCREEN, Task.COMMIT, Task.HUNT
_OBEDIENCE = 20  # seconds for which he leaves a herd to an order that is not his

_aims: weakref.WeakKeyDictionary[Plan, dict[int, Aims]] = weakref.WeakKeyDictionary()


class Decision(NamedTuple):
    task: Task
    order: Order
    foe: Unit | None = None  # the target of an attack or a skirmish; otherwise only whom the task is about
    to: Spot | None = None
    facing: Spot | None = None
    width: int | None = None


class Situation:
    def __init__(self, plan: Plan, side: int, units: list[Unit], memory: Rows, tick: int, *, is_siege: bool) -> None:
        team = plan.team_of[side]
        if team not in _aims.setdefault(plan, {}):
            _aims[plan][team] = aims_of(plan, team)
        self.talents, self.aims = TALENTS[plan.generals[side]], _aims[plan][team]
        self.land, self.tick, self.time_limit = Land(plan), tick, plan.time_limit
        self._since: list[int] = memory["task_since"].tolist()
        self._foes: list[int] = memory["task_foe"].tolist()
        self.friends = [unit for unit in units if unit.team == team and not unit.is_routing]
        self.enemies = {unit.number: unit for unit in units if unit.team != team and not unit.is_routing}
        self.routers = [unit for unit in units if unit.team != team and unit.is_routing]
        self.army = [
            unit
            for unit in self.friends
            if unit.side == side
            and not plan.herds[unit.number].risen  # they rise one by one, and go on attacking as a mob
            and (unit.task != Task.OBEY or self.seconds_at_task(unit) >= _OBEDIENCE)
        ]
        self.stranded = [] if is_siege else self._find_stranded()
        self.army = [unit for unit in self.army if unit not in self.stranded]
        # Wards who are all that is left must fight for themselves.
        has_guards = any(unit.number not in self.aims.wards and unit.role != Role.GUARDED for unit in self.friends)
        self.roles = {
            unit: Role.GUARDED if has_guards and unit.number in self.aims.wards else unit.role for unit in self.army
        }
        self.escorts = self._choose_escorts()
        self.roles |= dict.fromkeys(self.escorts, Role.GUARDED)
        self._hold_back_a_reserve()
        self._review_line()
        self._sent = dict.fromkeys(self.enemies.values(), 0)
        self._sent_at: dict[Unit, Unit] = {}
        for unit in self.army:
            if unit.order == Order.ATTACK and unit.role != Role.SHOOTERS and (foe := self.foe_of(unit)):
                self.send(unit, foe)

    def _review_line(self) -> None:
        self.has_line = bool(self.having(Role.LINE))
        self.is_line_engaged = any(unit.is_engaged for unit in self.having(Role.LINE))
        self.is_line_committed = any(unit.task in FIGHTING for unit in self.having(Role.LINE))

    def fight_under_walls(self, led: Container[Unit]) -> None:
        """With those who are not `led` already. They wait for the enemy there."""
        self.army = [unit for unit in self.army if unit not in led]
        self.aims = replace(self.aims, gains_by_waiting=not self.aims.loses_by_waiting)
        self._review_line()

    def _find_stranded(self) -> list[Unit]:
        """Those with nothing to walk to. The rest, but for shooters, forget the enemies whom they cannot reach."""
        wanted = [*(foe.at for foe in self.enemies.values()), *(prize.at for prize in self.aims.prizes)]
        theirs, ours = {*map(self.land.region, wanted)}, {unit: self.land.region(unit.at) for unit in self.army}
        if not self.enemies or 0 in theirs or len({*theirs, *ours.values()} - {0}) == 1:
            return []
        for unit in (unit for unit in self.army if unit.role != Role.SHOOTERS):
            unit.near = [each for each in unit.near if self.land.is_joined(unit.at, each[1].at)] or unit.near
        return [unit for unit, region in ours.items() if region and region not in theirs]

    def _choose_escorts(self) -> dict[Unit, Unit]:
        """With its ward, each small herd that stands by one at the start."""
        wards = {unit for unit in self.having(Role.GUARDED) if unit.number in self.aims.wards}
        line, escorts = self.having(Role.LINE) if wards else [], {}
        for unit in line:
            gap, ward = next(((gap, each) for gap, each in unit.near_friends if each in wards), (c.FAR, unit))
            is_chosen = unit.task == Task.NONE and gap < 10 * M and 4 * unit.worth < worth_of(line)
            if ward is not unit and (is_chosen or unit.task == Task.ESCORT):
                escorts[unit] = ward
        return escorts

    def _hold_back_a_reserve(self) -> None:
        """He chooses it at his first council: the quickest, and then the furthest from the enemy."""
        line = self.having(Role.LINE)
        kept = [unit for unit in line if unit.task == Task.RESERVE]
        if self.enemies and all(unit.task == Task.NONE for unit in line):
            ranked = sorted(line, key=lambda unit: (-unit.arm.speed, -unit.gap))
            kept = ranked[: len(line) // self.talents.reserve_share]
        if len(kept) < len(line):
            self.roles |= dict.fromkeys(kept, Role.RESERVE)

    def having(self, *roles: Role) -> list[Unit]:
        """Those of his who can move."""
        return [unit for unit in self.army if self.roles[unit] in roles and unit.arm.speed]

    def seconds_at_task(self, unit: Unit) -> int:
        return (self.tick - self._since[unit.number]) // c.SECOND

    def foe_of(self, unit: Unit) -> Unit | None:
        """Whom its task was about, if he still stands."""
        return self.enemies.get(self._foes[unit.number] - 1)

    def send(self, unit: Unit, foe: Unit) -> None:
        if last := self._sent_at.get(unit):
            self._sent[last] -= unit.worth
        self._sent[foe] += unit.worth
        self._sent_at[unit] = foe

    def others_sent(self, unit: Unit, foe: Unit) -> int:
        """The worth of the rest who go for him."""
        return self._sent[foe] - unit.worth * (self._sent_at.get(unit) is foe)

    def away_from(self, unit: Unit, foe: Unit, length: int) -> Spot:
        return self.land.short_of(unit.at, unit.at.step(foe.at.toward(unit.at), length))


def centre_of(units: Iterable[Unit]) -> Spot:
    return middle((unit.at, unit.worth) for unit in units)


def worth_of(units: Iterable[Unit]) -> int:
    return sum(unit.worth for unit in units)


def is_coming(foe: Unit, spot: Spot) -> bool:
    """Whether his order brings him nearer."""
    if not foe.arm.speed or foe.order == Order.HOLD or foe.is_shooting:
        return False
    if foe.order in (Order.ATTACK, Order.SKIRMISH):
        return True
    if foe.order == Order.ADVANCE:
        return foe.at.to(spot).along(foe.front) > 0
    return foe.goal.distance(spot) + 3 * M < foe.at.distance(spot)


def in_the_way(unit: Unit, prey: Unit, margin: int) -> list[Unit]:
    """The enemies who stand between, and would put up a fight."""
    way, distance = unit.at.toward(prey.at), unit.at.distance(prey.at)
    others = ((unit.at.to(foe.at), foe) for _, foe in unit.near if foe is not prey and foe.role not in SOFT)
    return [
        foe
        for offset, foe in others
        if 0 < offset.along(way) < distance and abs(offset.across(way)) < 2 * foe.radius + margin
    ]


def is_before(unit: Unit, spot: Spot) -> bool:
    """Within the 120 degrees of its front."""
    return 2 * unit.at.to(spot).along(unit.front) > unit.at.distance(spot)
