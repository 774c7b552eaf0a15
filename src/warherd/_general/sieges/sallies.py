"""Fighting outside one's own walls: a sally, a raid on the engines, and a relief."""

from warherd._general.foot import fight_on, strike
from warherd._general.forces import EVEN, Unit
from warherd._general.guarding import lead_stranded
from warherd._general.roles import Role
from warherd._general.sieges.siege import Siege
from warherd._general.situation import Decision, Situation, is_coming, worth_of
from warherd._general.spots import M, Spot
from warherd._schema.enums import Order, Task

_SALLY, _SALLY_ON = 170, 110  # his odds to go out, and to stay out
_LONGEST_RAID = 35  # seconds, to get there; and three times that to those who bombard him
_TO_KILL = 20  # seconds


class Sallies:
    def __init__(self, now: Situation, siege: Siege) -> None:
        self._now, self._siege = now, siege
        self._exits = [*siege.castle.gates, *siege.breaches]
        self._foes = list(now.enemies.values())
        self._is_storm = any(unit.is_engaged for unit in siege.garrison) or any(
            map(siege.is_failing, siege.castle.stretches)
        )
        able = [unit for unit in now.friends if unit.role != Role.SHOOTERS and unit.arm.speed]
        theirs = [
            *(foe for foe in self._foes if not foe.arm.is_engine),
            *(foe for foe in now.routers if foe.spirit > 0),
        ]
        self._odds = EVEN * worth_of(able) // (worth_of(theirs) + 1)
        is_out = any(unit.task == Task.SALLY for unit in now.army)
        # One who will come to the walls is better fought from them.
        is_awaited = any(
            foe.arm.climbs and is_coming(foe, unit.at) for foe in self._foes for unit in siege.garrison[:1]
        )
        self._is_on = self._odds > (_SALLY_ON if is_out else _SALLY) and (is_out or not is_awaited)
        self._is_on &= not now.aims.gains_by_waiting

    def lead(self, unit: Unit) -> Decision | None:
        """None for a herd that should stay within, or go back."""
        if self._is_relief(unit):
            return self._relieve(unit)
        if unit.role == Role.SHOOTERS or not (self._exits or self._siege.is_open):
            return None
        if self._is_on:
            return Decision(Task.SALLY, Order.ATTACK)
        if self._now.talents.handles_horse and self._exits and (prey := self._prey_of(unit)):
            self._now.send(unit, prey)
            return Decision(Task.RAID, Order.ATTACK, prey)
        return None

    def _is_relief(self, unit: Unit) -> bool:
        """Whether it came from outside, and could not get in before the enemy."""
        castle, start = self._siege.castle, Spot(unit.herd.at[0] >> 8, unit.herd.at[1] >> 8)
        if castle.holds(start) or not castle.wards:
            return False
        if unit.task != Task.NONE:
            return unit.task in (Task.RELIEVE, Task.AWAIT_STORM)
        walk = min((each.at.distance(unit.at) for each in castle.gates), default=None)
        return walk is None or unit.herd.known_arrival > 0 or walk > unit.gap

    def _relieve(self, unit: Unit) -> Decision:
        """It waits until the enemy is busy with the walls, and then takes him from behind."""
        now = self._now
        is_time = self._is_storm or self._is_on or unit.task == Task.RELIEVE or unit.gap < 30 * M
        if not is_time and not (unit.role == Role.FLANKERS and self._prey_of(unit, is_out=True)):
            return lead_stranded(now, unit)._replace(task=Task.AWAIT_STORM)
        if unit.role == Role.SHOOTERS:
            return Decision(Task.RELIEVE, Order.SKIRMISH)
        return (fight_on(now, unit) or strike(now, unit, unit.near))._replace(task=Task.RELIEVE)

    def _prey_of(self, unit: Unit, *, is_out: bool = False) -> Unit | None:
        """Engines or shooters that it could ride down before their friends came up."""
        now, is_raiding = self._now, unit.task == Task.RAID
        is_out = is_out or not self._siege.castle.holds(unit.at)
        if not is_raiding and (unit.is_engaged or self._siege.castle.is_on_top(unit.at)):
            return None
        best: tuple[int, Unit] | None = None
        for prey in (foe for foe in self._foes if foe.arm.is_engine or foe.role == Role.SHOOTERS):
            ways = (unit.at.distance(each.at) + each.at.distance(prey.at) for each in self._exits)
            seconds = (unit.at.distance(prey.at) if is_out else min(ways)) // unit.arm.speed
            guards = (foe for foe in self._foes if self._could_help(foe, prey, seconds + _TO_KILL))
            risk = sum(foe.alive * foe.arm.melee_worth for foe in guards)
            is_needed = now.others_sent(unit, prey) < 2 * prey.alive * prey.arm.melee_worth
            if (
                seconds <= _LONGEST_RAID * (3 if prey.arm.arcs else 1)
                and is_needed
                and risk * (1 if is_raiding else 2) < unit.worth
            ):
                best = best if best and best[0] <= seconds else (seconds, prey)
        return best[1] if best else None

    def _could_help(self, foe: Unit, prey: Unit, seconds: int) -> bool:
        return foe.at.distance(prey.at) - foe.radius <= seconds * foe.arm.speed
