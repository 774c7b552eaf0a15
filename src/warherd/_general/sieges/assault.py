"""Taking a castle."""

from collections.abc import Iterator

from warherd._general.foot import fight_on, strike
from warherd._general.forces import EVEN, Unit
from warherd._general.roles import Role
from warherd._general.sieges.siege import Siege
from warherd._general.sieges.threats import SECTION
from warherd._general.sieges.wall_posts import as_before, post_of
from warherd._general.sieges.yards import Stretch
from warherd._general.situation import Decision, Situation, worth_of
from warherd._general.spots import M, Spot
from warherd._rules.constants import FAR, SECOND
from warherd._schema.enums import Order, Task

_LONGEST_WORK = 600  # seconds. Men do not set about a section that would take longer
_LAST_CHANCE = 150  # seconds before the time limit
_CRACKED = 40  # percent of damage, from which he trusts that a breach is coming
_SURE = 400  # the odds at which he storms as soon as he can
_CLEAR_OF_WALLS = 30 * M
_STORMING = Task.STORM, Task.ESCALADE
_UNDER_THE_WALLS = *_STORMING, Task.BATTER


class Assault:
    def __init__(self, now: Situation, siege: Siege) -> None:
        self._now, self._siege, castle = now, siege, siege.castle
        foes = list(now.enemies.values())
        self._in_the_field = [foe for foe in foes if foe not in siege.garrison]
        self._bows = [foe for foe in siege.garrison if foe.has_shots and foe.arm.range]
        self._ramparts = [each for each in siege.front if siege.is_rampart(each)]
        self._weak = [each for each in siege.front if castle.is_parting(each) and siege.health(each) is not None]
        left = (now.time_limit - now.tick) // SECOND
        engines = [unit for unit in now.friends if unit.arm.breaks and not unit.arm.climbs]
        work = self._seconds_to_break(engines)
        self._engines = engines if work < min(_LONGEST_WORK, left) else []
        self._climbers = [unit for unit in now.having(*Role) if unit.arm.climbs and self._ramparts]
        self._is_sure = EVEN * worth_of(now.friends) >= _SURE * worth_of(foes)
        self._is_softening = self._is_worth_softening(left)
        walk = min((unit.gap // unit.arm.speed for unit in now.having(Role.LINE, Role.RESERVE)), default=0)
        is_cracked = any(siege.damage[each.number] >= _CRACKED for each in self._weak)
        self._is_breaking = bool(self._engines) and is_cracked and work <= walk // 2 and not self._is_softening
        is_due = (is_cracked and work <= walk) or left < _LAST_CHANCE or not now.talents.handles_shooters
        is_due |= self._is_sure and any(self._margin(unit.at) < 0 for unit in self._climbers)  # rather than draw back
        self._is_storm = not self._is_softening and bool(
            siege.is_open
            or not self._engines
            or (is_due and self._climbers)
            or self._is_breaking
            or 2 * worth_of(self._engines) > worth_of(now.friends)
            or any(unit.task in _STORMING for unit in now.army)
        )
        self._guards = self._choose_guards() if self._engines or self._in_the_field else {}
        self._cover = self._choose_cover()
        self._ladders: list[tuple[Spot, int]] = [
            (post_of(unit), unit.breadth) for unit in self._climbers if unit.task == Task.ESCALADE
        ]

    def _is_worth_softening(self, left: int) -> bool:
        """Whether engines that are out of the garrison's reach should shoot on, though there is a way in."""
        now = self._now
        guns = [unit for unit in now.army if unit.arm.is_engine and unit.arm.arcs and unit.has_shots]
        guns = [unit for unit in guns if all(unit.arm.range > _range_of(foe) for foe in self._bows)]
        spent = max((now.seconds_at_task(unit) for unit in guns if unit.task == Task.SOFTEN), default=0)
        has_time = left > 2 * _LAST_CHANCE and spent < now.talents.bombards_for and not now.aims.loses_by_waiting
        return bool(guns) and not self._is_sure and has_time and not any(unit.task in _STORMING for unit in now.army)

    def _seconds_to_break(self, units: list[Unit]) -> int:
        """The soonest of any section, with their walks to it."""
        soonest = FAR
        for stretch in self._weak if units else ():
            work, rate = self._siege.health(stretch) or 0, 0
            for walk, more in sorted((_walk_to(unit, stretch), unit.breaking()) for unit in units):
                work, rate = work + walk * more, rate + more
                soonest = min(soonest, work // rate) if rate else soonest
        return soonest

    def _choose_cover(self) -> dict[Unit, Unit]:
        """If the garrison could come out at his rams, the herd that arrows hurt least waits for it by the gate."""
        now, siege = self._now, self._siege
        rams = [unit for unit in self._engines if unit.role != Role.SHOOTERS]
        able = [
            unit for unit in now.having(Role.LINE) if not (unit.arm.breaks or unit.arm.climbs or unit in self._guards)
        ]
        able = [unit for unit in able if unit.radius < SECTION]  # a host would only be in its way
        raiders = worth_of(foe for foe in now.enemies.values() if foe.role != Role.SHOOTERS)
        if (
            not (rams and able and siege.castle.gates)
            or siege.is_open
            or self._is_softening
            or raiders < worth_of(rams)
        ):
            return {}
        hurt = {unit: sum(foe.arm.shooting(unit.arm) for foe in self._bows) * M // unit.arm.worth for unit in able}
        best = min(able, key=lambda unit: (unit.task != Task.COVER_RAM, hurt[unit], unit.at.distance(rams[0].at)))
        # It sets out so as to get there with the ram, which draws the arrows until then.
        ram = rams[0]
        gap = ram.gap if ram.near else ram.at.distance(best.nearest.at)  # he may not lead it
        is_due = best.task == Task.COVER_RAM or gap * best.arm.speed <= best.gap * ram.arm.speed
        return {best: ram} if is_due else {}

    def _cover_ram(self, unit: Unit, ram: Unit) -> Decision:
        """Under the wall, beside the ram's way."""
        if unit.task == Task.COVER_RAM:
            return as_before(unit, Task.COVER_RAM)
        aim = min(self._weak, key=lambda each: (self._siege.is_rampart(each), each.at.distance(ram.at)))
        aside = unit.files * unit.spacing // 2 + SECTION // 2
        spot = aim.outer.at.step(
            aim.out, unit.radius // 2 + M, aside if aim.at.to(unit.at).across(aim.out) > 0 else -aside
        )
        return Decision(
            Task.COVER_RAM, Order.MOVE, to=self._now.land.on_field(spot), facing=Spot(-aim.out.x, -aim.out.y)
        )

    def decisions(self) -> Iterator[tuple[Unit, Decision]]:
        now = self._now
        for unit in sorted(now.army, key=lambda unit: unit.gap):
            if not unit.arm.speed:
                yield unit, Decision(Task.BOMBARD, Order.ATTACK) if unit.arm.range else Decision(Task.WAIT, Order.HOLD)
            elif unit.role == Role.SHOOTERS:
                yield unit, self._lead_shooters(unit)
            elif now.roles[unit] == Role.GUARDED:
                yield unit, self._out_of_range(unit, Task.KEEP_SAFE)
            else:
                yield unit, self._meet_sally(unit) or self._lead_foot(unit)

    def _choose_guards(self) -> dict[Unit, Unit]:
        """A herd for each of those that shoot from afar, if anybody could come out at them, and enough are left."""
        now, guards = self._now, dict[Unit, Unit]()
        if not self._in_the_field and (self._siege.is_open or not self._siege.castle.gates):
            return guards
        free = [
            unit
            for unit in now.having(Role.LINE, Role.RESERVE)
            if not (unit.arm.breaks or unit in self._climbers or unit.task in _STORMING)
        ]
        spare = worth_of(free) // 3 if self._is_storm else worth_of(free)
        for engine in (unit for unit in now.friends if unit.arm.is_engine and unit.role == Role.SHOOTERS):
            if able := [unit for unit in free if unit not in guards and unit.worth <= spare]:
                guard = min(able, key=lambda unit: (unit.task != Task.GUARD_ENGINES, unit.at.distance(engine.at)))
                guards[guard], spare = engine, spare - guard.worth
        return guards

    def _meet_sally(self, unit: Unit) -> Decision | None:
        """Those who are outside the walls are fought there, by enough of those who are near."""
        now = self._now
        if unit in self._engines or unit.task == Task.ESCALADE:
            return None
        reach = (20 if unit.task == Task.STORM else 40 * unit.arm.speed // M) * M
        wards = [each.number for each in self._engines]
        near = [
            (gap, foe)
            for foe in self._in_the_field
            if (gap := max(unit.at.distance(foe.at) - unit.radius - foe.radius, 0))
            < reach * (1 + 2 * (foe.target in wards))
            and (gap < 15 * M or now.others_sent(unit, foe) < 2 * foe.worth)
        ]
        if not near:
            return None
        return (fight_on(now, unit) or strike(now, unit, sorted(near, key=lambda each: each[0])))._replace(
            task=Task.REPEL
        )

    def _lead_foot(self, unit: Unit) -> Decision:
        siege = self._siege
        if engine := self._guards.get(unit):
            spot = engine.at.step(engine.at.toward(engine.nearest.at if engine.near else unit.at), unit.radius + 12 * M)
            if self._margin(spot) > unit.radius:
                is_there = unit.task == Task.GUARD_ENGINES and post_of(unit).distance(spot) < 15 * M
                post = Decision(Task.GUARD_ENGINES, Order.MOVE, to=self._now.land.on_field(spot))
                return as_before(unit, Task.GUARD_ENGINES) if is_there else post
            return self._out_of_range(unit, Task.GUARD_ENGINES)
        if unit in self._engines and not siege.is_open and not self._is_softening:
            return self._go_in(unit, Task.BATTER)
        if ram := self._cover.get(unit):
            return self._cover_ram(unit, ram)
        if not self._is_storm:
            return self._out_of_range(unit, Task.AWAIT_STORMING if siege.is_open else Task.AWAIT_BREACH)
        if unit in self._climbers and (not siege.is_open or unit.task != Task.STORM):
            return self._escalade(unit)
        if siege.is_open or self._is_breaking or (unit.task == Task.STORM and self._engines):
            return self._go_in(unit, Task.STORM)
        if self._engines:
            return self._out_of_range(unit, Task.AWAIT_BREACH)
        if self._seconds_to_break([unit]) < _LONGEST_WORK:
            return self._go_in(unit, Task.BATTER)
        return self._out_of_range(unit, Task.AWAIT_BREACH if self._climbers else Task.BLOCKADE)

    def _go_in(self, unit: Unit, task: Task) -> Decision:
        """At the garrison, and not after those who run or ride about outside."""
        is_distracted = (self._now.routers or self._in_the_field) and not unit.is_engaged
        if not is_distracted:
            return Decision(task, Order.ATTACK)
        foe = self._now.foe_of(unit)
        nearest = min(self._siege.garrison, key=lambda each: each.at.distance(unit.at) * (3 if each is foe else 4))
        return Decision(task, Order.ATTACK, nearest)

    def _escalade(self, unit: Unit) -> Decision:
        """It makes for a stretch of its own, so that many ladders go up at once, and those above cannot be at all."""
        if unit.task == Task.ESCALADE:
            is_near = unit.at.distance(unit.goal) < unit.radius + 4 * M or unit.gap < 6 * M or unit.is_engaged
            if is_near or unit.order != Order.MOVE:
                return self._go_in(unit, Task.ESCALADE)
            return as_before(unit, Task.ESCALADE)

        def cost(stretch: Stretch) -> int:
            crowd = sum(
                max((breadth + unit.breadth) // 2 - at.distance(stretch.at), 0) for at, breadth in self._ladders
            )
            foot = (
                foe
                for foe in self._siege.garrison
                if foe.role != Role.SHOOTERS and self._siege.castle.is_on_top(foe.at)
            )
            held = sum(max(foe.breadth // 2 + SECTION - foe.at.distance(stretch.at), 0) for foe in foot)
            round_about = 2 * max(-stretch.at.to(unit.at).along(stretch.out), 0)
            return unit.at.distance(stretch.at) + round_about + 3 * crowd + 4 * held

        stretch = min(self._ramparts, key=cost)
        spot = self._now.land.on_field(stretch.outer.at.step(stretch.out, unit.radius + 2 * M))
        self._ladders.append((spot, unit.breadth))
        return Decision(Task.ESCALADE, Order.MOVE, to=spot, facing=spot.toward(stretch.at))

    def _lead_shooters(self, unit: Unit) -> Decision:
        now, siege = self._now, self._siege
        if unit in self._engines and not siege.is_open:
            return self._go_in(unit, Task.BOMBARD)
        if self._is_softening and unit.arm.is_engine:
            return self._go_in(unit, Task.SOFTEN)
        if unit.arm.hurts_friends:
            if marks := [foe for _, foe in unit.near if not foe.is_engaged]:
                return Decision(Task.SHOOT, Order.ATTACK, marks[0])
            return Decision(Task.HOLD_FIRE, Order.WITHDRAW, to=unit.at, facing=unit.front)
        if any(foe in self._in_the_field and gap < unit.arm.range for gap, foe in unit.near):
            return Decision(Task.SHOOT, Order.ATTACK if unit.arm.is_engine else Order.SKIRMISH)
        # Those on the walls shoot at the nearest, so others must be there first.
        going = (each for each in now.army if each.task in _UNDER_THE_WALLS and not each.arm.is_engine)
        is_on = any(each.gap < unit.arm.range for each in going) or (
            siege.is_open and self._is_storm and not now.has_line
        )
        has_way = self._engines or self._climbers or self._seconds_to_break(now.having(Role.LINE)) < _LONGEST_WORK
        has_marks = unit.arm.arcs or siege.is_open or any(siege.castle.is_on_top(foe.at) for foe in siege.garrison)
        if has_marks and (is_on or self._wins_the_shooting(unit)):
            return Decision(Task.SWEEP_WALLS, Order.ATTACK)
        return self._out_of_range(unit, Task.AWAIT_BREACH if has_way else Task.BLOCKADE)

    def _wins_the_shooting(self, unit: Unit) -> bool:
        if not self._bows or unit.arm.range > max(map(_range_of, self._bows)):
            return True
        mark, bows = self._bows[0].arm, (each for each in self._now.friends if each.role == Role.SHOOTERS)
        ours = sum(each.alive * each.arm.shooting(mark) // (1 if each.arm.arcs else 4) for each in bows)
        return ours > sum(foe.alive * foe.arm.shooting(unit.arm) for foe in self._bows)

    def _margin(self, spot: Spot) -> int:
        """How far it is beyond the reach of the walls."""
        bows = (
            foe.at.distance(spot) - _range_of(foe) - foe.breadth // 4 for foe in self._bows if not foe.arm.is_engine
        )
        walls = (each.at.distance(spot) - _CLEAR_OF_WALLS for each in self._siege.castle.stretches)
        return min(*bows, *walls, FAR)

    def _out_of_range(self, unit: Unit, task: Task) -> Decision:
        """As near as it can stand unhurt."""
        if unit.is_engaged and unit.arm.strikes:
            return Decision(Task.FIGHT, Order.HOLD)
        post, room = post_of(unit), unit.radius + 4 * M
        margin = self._margin(post) - room
        if margin >= 0 and (margin < 25 * M or task in (Task.BLOCKADE, Task.KEEP_SAFE)):
            return as_before(unit, task)
        wall = min(self._siege.castle.stretches, key=lambda each: each.at.distance(unit.at))
        way = (
            unit.at.toward(wall.at)
            if self._margin(unit.at) > 0
            else Spot(0, 0).toward(wall.outer.at.step(wall.out, 2 * M).to(wall.at))
        )
        spot = unit.at
        for _ in range(3):
            spot = spot.step(way, self._margin(spot) - room - 8 * M)
        return Decision(task, Order.MOVE, to=self._now.land.on_field(spot), facing=way)


def _walk_to(unit: Unit, stretch: Stretch) -> int:
    """In seconds, until it can strike or shoot at it."""
    way = unit.at.distance(stretch.outer.at) - unit.arm.range * unit.has_shots - 2 * M
    return max(way, 0) // unit.arm.speed if unit.arm.speed else _LONGEST_WORK * (way > 0)


def _range_of(foe: Unit) -> int:
    """From a rampart of the usual height."""
    return foe.arm.range * 6 // 5
