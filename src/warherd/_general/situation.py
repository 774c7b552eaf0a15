"""What one general knows at one council, and what he says."""

import weakref
from typing import NamedTuple

from warherd._general.aims import Aims, aims_of
from warherd._general.forces import Unit
from warherd._general.land import Land
from warherd._general.roles import Role
from warherd._general.spots import Spot, middle
from warherd._general.talents import TALENTS
from warherd._rules import constants as c
from warherd._scenario.plan import Plan
from warherd._schema.enums import Order, Task
from warherd._state.records import Rows

_OBEDIENCE = 20  # seconds

_aims: weakref.WeakKeyDictionary[Plan, dict[int, Aims]] = weakref.WeakKeyDictionary()


class Decision(NamedTuple):
    task: Task
    order: Order
    foe: Unit | None = None  # the target of an attack or a skirmish; otherwise only whom the task is about
    to: Spot | None = None
    facing: Spot | None = None
    width: int | None = None


class Situation:
    def __init__(self, plan: Plan, side: int, units: list[Unit], memory: Rows, tick: int) -> None:
        team = plan.team_of[side]
        if team not in _aims.setdefault(plan, {}):
            _aims[plan][team] = aims_of(plan, team)
        self.talents, self.aims, self.land, self.tick = (
            TALENTS[plan.generals[side]],
            _aims[plan][team],
            Land(plan),
            tick,
        )
        self._since, self._foes = memory["task_since"].tolist(), memory["task_foe"].tolist()
        self.by_number = {unit.number: unit for unit in units}
        self.friends = [unit for unit in units if unit.team == team and not unit.is_routing]
        self.enemies = [unit for unit in units if unit.team != team and not unit.is_routing]
        self.routers = [unit for unit in units if unit.team != team and unit.is_routing]
        self.army = [
            unit
            for unit in self.friends
            if unit.side == side
            and not plan.herds[unit.number].risen  # they rise one by one, and go on attacking as a mob
            and (unit.task != Task.OBEY or self.seconds_at_task(unit) >= _OBEDIENCE)
        ]
        self.roles = {unit: Role.GUARDED if self._is_ward(unit) else unit.role for unit in self.army}
        self.committed = dict.fromkeys(self.enemies, 0)  # the worth that has been sent against each
        for unit in self.army:
            if (foe := self.foe_of(unit)) and unit.order == Order.ATTACK and unit.role != Role.SHOOTERS:
                self.committed[foe] += unit.worth

    def _is_ward(self, unit: Unit) -> bool:
        """One who is all that is left must fight for himself."""
        others = (each for each in self.friends if each.number not in self.aims.wards and each.role != Role.GUARDED)
        return unit.number in self.aims.wards and any(others)

    def having(self, *roles: Role) -> list[Unit]:
        return [unit for unit in self.army if self.roles[unit] in roles and unit.arm.speed]

    def seconds_at_task(self, unit: Unit) -> int:
        return int(self.tick - self._since[unit.number]) // c.SECOND

    def foe_of(self, unit: Unit) -> Unit | None:
        """Whom its task was about, if he still stands."""
        foe = self.by_number.get(self._foes[unit.number] - 1)
        return foe if foe in self.committed else None

    def commit(self, unit: Unit, foe: Unit) -> None:
        if (last := self.foe_of(unit)) and unit.order == Order.ATTACK:
            self.committed[last] -= unit.worth
        self.committed[foe] += unit.worth


def centre_of(units: list[Unit]) -> Spot:
    return middle((unit.at, unit.worth) for unit in units)


def worth_of(units: list[Unit]) -> int:
    return sum(unit.worth for unit in units)


def is_coming(foe: Unit, spot: Spot) -> bool:
    """Whether his order brings him nearer."""
    if not foe.arm.speed or foe.order == Order.HOLD or foe.is_shooting:
        return False
    if foe.order in (Order.ATTACK, Order.SKIRMISH):
        return True
    if foe.order == Order.ADVANCE:
        return foe.at.to(spot).along(foe.front) > 0
    return foe.goal.distance(spot) + 3 * c.NEAR_METRE < foe.at.distance(spot)
