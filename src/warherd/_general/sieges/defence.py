"""Holding a castle."""

from collections import Counter
from collections.abc import Iterator

from warherd._general.forces import Unit
from warherd._general.roles import Role
from warherd._general.sieges.sallies import Sallies
from warherd._general.sieges.siege import Siege
from warherd._general.sieges.threats import SECTION, Threats
from warherd._general.sieges.wall_posts import as_before, can_mount, footprint, in_yard, on_wall, post_of
from warherd._general.sieges.yards import Stretch
from warherd._general.situation import Decision, Situation
from warherd._general.spots import M, Spot
from warherd._rules.constants import FAR
from warherd._scenario.outlines import Outline
from warherd._schema.enums import Order, Task

_STAIRS, _SOON = 10, 30  # seconds: to go up or down, and in which a place loses half its worth
_TRIES = 4  # stretches, for a herd's post


class Defence:
    def __init__(self, now: Situation, siege: Siege) -> None:
        self._now, self._siege, self._castle = now, siege, siege.castle
        # A herd that wraps a tower has its middle there, so only the yard tells who is in.
        self._intruders = [foe for foe in siege.besiegers if siege.castle.yards.yard(foe.at) in siege.castle.wards]
        self._sallies, self._threats = Sallies(now, siege), Threats(siege)
        self._is_bombarded = any(foe.arm.arcs and foe.is_shooting for foe in siege.besiegers)
        self._shooters = [unit for unit in now.friends if unit.role == Role.SHOOTERS]
        self._foot = [unit for unit in now.friends if unit.role != Role.SHOOTERS]
        self._rows = Counter[Stretch]()  # how far back the yard is taken
        self._prints: dict[Unit, Outline] = {
            unit: footprint(unit, Decision(Task.NONE, Order.HOLD, to=post_of(unit)))
            for unit in now.friends
            if siege.castle.is_on_top(post_of(unit))
        }

    def decisions(self) -> Iterator[tuple[Unit, Decision]]:
        """Of those whom it leads. Where no wall shuts the enemy out, that is only shooters and those on the walls."""
        now = self._now

        def turn(unit: Unit) -> tuple[bool, bool, bool, int]:
            """A breach is first offered to those who are on the ground."""
            is_up = bool(self._threats.doomed) and self._castle.is_on_top(post_of(unit))
            return not unit.is_engaged, is_up, now.roles[unit] != Role.LINE, unit.gap

        for unit in (unit for unit in sorted(now.army, key=turn) if now.roles[unit] != Role.GUARDED):
            if not unit.arm.speed:
                yield unit, Decision(Task.SHOOT if unit.role == Role.SHOOTERS else Task.WAIT, Order.HOLD)
            elif decision := self._sallies.lead(unit) or self._lead(unit):
                yield unit, decision

    def _lead(self, unit: Unit) -> Decision | None:
        if unit.role == Role.SHOOTERS:
            return self._lead_shooters(unit)
        return self._lead_foot(unit) if self._castle.wards or self._castle.is_on_top(post_of(unit)) else None

    def _nearness(self, spot: Spot) -> int:
        """Of the enemy, to one who looks out from there."""
        return min(foe.at.distance(spot) - foe.radius for foe in self._now.enemies.values())

    def _is_unsafe(self, unit: Unit) -> bool:
        """Whether the wall is about to fall under it."""
        failing = (
            each for each in self._siege.standing if self._siege.is_failing(each) and self._siege.is_rampart(each)
        )
        return any(each.at.distance(post_of(unit)) < unit.files * unit.spacing // 2 + SECTION // 4 for each in failing)

    def _mount(self, unit: Unit, stretches: list[Stretch], task: Task, among: list[Unit]) -> Decision | None:
        """At the first of these where it finds room, beside those `among` whom it must stand."""
        taken = [self._prints[each] for each in among if each is not unit and each in self._prints]
        for stretch in stretches[:_TRIES]:
            if post := on_wall(self._siege, unit, stretch, task, taken):
                self._prints[unit] = footprint(unit, post)
                return post
        return None

    def _behind(self, unit: Unit, stretch: Stretch, task: Task, back: int) -> Decision:
        back = max(back, self._rows[stretch])
        post = in_yard(self._now, self._siege, unit, stretch, task, back)
        self._rows[stretch] = back + (-(-unit.alive // (post.width or 1)) + 1) * unit.spacing
        self._prints.pop(unit, None)
        return post

    def _is_beyond_front(self, unit: Unit) -> bool:
        """As on a keep, to which the enemy will come."""
        return all(each.at.distance(unit.at) > SECTION for each in self._siege.front)

    def _free_walls(self, unit: Unit, among: list[Unit]) -> list[Stretch]:
        siege, taken = self._siege, [each for each in among if each is not unit and each in self._prints]
        return [
            each
            for each in siege.front
            if siege.is_rampart(each) and not siege.is_failing(each)
            if all(each.at.distance(post_of(other)) > other.files * other.spacing // 2 for other in taken)
        ]

    def _lead_shooters(self, unit: Unit) -> Decision | None:
        siege, now = self._siege, self._now
        is_up = self._castle.is_on_top(post_of(unit)) and not self._is_unsafe(unit)
        stays = as_before(unit, Task.SHOOT_FROM_WALL if unit.is_shooting and is_up else Task.MAN_WALL)
        # At first they step back, to leave the battlements to the foot.
        is_first = unit.task == Task.NONE and any(each.at.distance(unit.at) < SECTION for each in self._threats.climbed)
        has_marks = (
            unit.is_shooting or unit.is_engaged or (self._is_beyond_front(unit) and unit.gap < 2 * unit.arm.range)
        )
        if is_up and not is_first and (has_marks or not now.talents.handles_shooters):
            return stays
        if can_mount(siege, unit) and not (siege.breaches and unit.is_shooting and not self._is_unsafe(unit)):
            # It moves for a mark only if that brings it much nearer.
            worst = self._nearness(post_of(unit)) - 25 * M if is_up and not is_first else FAR
            nearness = {each: self._nearness(each.at) for each in self._free_walls(unit, self._shooters)}
            walls = sorted(
                (near + unit.at.distance(each.at) // 2, each) for each, near in nearness.items() if near < worst
            )
            if post := self._mount(unit, [each for _, each in walls], Task.MAN_WALL, self._shooters):
                return post
        if is_up:
            return stays
        if not self._castle.wards:
            return None
        if unit.is_shooting and self._castle.holds(unit.at) and not self._is_unsafe(unit):
            return as_before(unit, Task.SHOOT)
        return self._in_reserve(unit, Task.SHOOT if unit.arm.arcs else Task.RESERVE)

    def _lead_foot(self, unit: Unit) -> Decision:
        threats, is_up = self._threats, self._castle.is_on_top(post_of(unit))
        stays = as_before(unit, Task.MAN_WALL)
        here, may_stay = threats.barred_by(unit, stays, is_up=is_up), not (is_up and self._is_unsafe(unit))
        if unit.is_engaged and may_stay and (is_up or unit.task in (Task.HOLD_BREACH, Task.GUARD_GATE)):
            threats.bar(unit, here)
            return as_before(unit, Task.HOLD_WALL if is_up else Task.HOLD_BREACH)
        if decision := self._hunt(unit):
            return decision
        may_stay &= is_up
        places = self._better_places(unit, threats.gain(unit, here) * 3 // 2 if may_stay else 0)
        if may_stay and threats.pressed.intersection(here):
            places = [each for each in places if not threats.is_barred(each)]
        for stretch in places[:_TRIES]:
            if post := self._bar(unit, stretch):
                threats.bar(unit, threats.barred_by(unit, post, is_up=stretch in threats.climbed) or [stretch])
                return post
        if may_stay and (here or not self._is_bombarded):
            threats.bar(unit, here)
            task = Task.HOLD_WALL if unit.task == Task.HOLD_WALL else Task.MEET_LADDERS
            return as_before(unit, task if threats.pressed.intersection(here) else Task.MAN_WALL)
        if (
            self._now.roles[unit] == Role.LINE
            and not self._is_bombarded
            and not threats.doomed
            and can_mount(self._siege, unit)
        ):
            walls = sorted(self._free_walls(unit, self._foot), key=lambda each: self._nearness(each.at))
            if post := self._mount(unit, walls, Task.MAN_WALL, self._foot):
                return post
        return self._in_reserve(unit, Task.RESERVE)

    def _better_places(self, unit: Unit, least: int) -> list[Stretch]:
        """The best first. A reserve goes only where the enemy is at hand, and nobody leaves a wall for a whole gate."""
        threats, is_up = self._threats, self._castle.is_on_top(post_of(unit))
        is_kept, values = self._now.roles[unit] in (Role.RESERVE, Role.FLANKERS) and not is_up, dict[Stretch, int]()
        for each in threats.weights:
            if is_climbed := each in threats.climbed:
                is_wanted = can_mount(self._siege, unit) and not (
                    is_kept and (threats.is_barred(each) or each not in threats.pressed)
                )
            else:
                is_wanted = each in threats.doomed or not (is_kept or is_up or threats.is_barred(each))
            if is_wanted:
                seconds = unit.at.distance(each.at) // unit.arm.speed + _STAIRS * (is_up != is_climbed)
                if not (is_up or is_climbed) and each.at.distance(post_of(unit)) > SECTION + 2 * unit.radius:
                    seconds += _STAIRS  # to form up again
                post = Decision(Task.NONE, Order.MOVE, to=each.at, width=-(-unit.alive // 2))
                values[each] = (
                    _SOON * threats.gain(unit, threats.barred_by(unit, post, is_up=is_climbed)) // (_SOON + seconds)
                )
        return sorted((each for each in values if values[each] > least), key=lambda each: -values[each])

    def _bar(self, unit: Unit, stretch: Stretch) -> Decision | None:
        if stretch in self._threats.climbed:
            task = Task.MEET_LADDERS if stretch in self._threats.pressed else Task.MAN_WALL
            return self._mount(unit, [stretch], task, self._foot)
        return self._behind(unit, stretch, Task.HOLD_BREACH if self._siege.is_broken(stretch) else Task.GUARD_GATE, M)

    def _hunt(self, unit: Unit) -> Decision | None:
        """Those who have got in, unless enough go for them already."""
        now = self._now
        prey = [foe for foe in self._intruders if now.others_sent(unit, foe) < 2 * foe.worth]
        if not prey or (self._castle.is_on_top(unit.at) and not self._castle.stairs):
            return None
        now.send(unit, foe := min(prey, key=lambda foe: foe.at.distance(unit.at)))
        return Decision(Task.CLEAR_CASTLE, Order.ATTACK, foe)

    def _in_reserve(self, unit: Unit, task: Task) -> Decision:
        """Behind the wall that is most in danger. It is slow to move."""
        walls = (each for each in (*self._siege.breaches, *self._siege.front) if each.inner.yard in self._castle.wards)
        if not (worst := self._threats.worst_of(walls)):
            return as_before(unit, task)
        post, spot = self._behind(unit, worst, task, 12 * M), post_of(unit)
        is_in_yard = self._castle.yards.yard(spot) in self._castle.wards and unit.task in (task, Task.NONE)
        return as_before(unit, task) if is_in_yard and post.to and post.to.distance(spot) < 30 * M else post
