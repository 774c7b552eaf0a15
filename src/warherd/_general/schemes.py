"""The general's plans. He scores each at every council, and is slow to drop the one that he has."""

from collections.abc import Iterator
from typing import NamedTuple

from warherd._general.forces import EVEN, Unit
from warherd._general.roles import Role
from warherd._general.situation import Situation, centre_of, is_coming, worth_of
from warherd._general.spots import M, Spot, direction
from warherd._schema.enums import Scheme
from warherd._schema.units import TICKS_PER_SECOND, TURN, UNIT

_LOYALTY = 25  # what the plan that he has is worth besides
_STRIDE = 30 * M  # of an advance
_DEFENCES = Scheme.STAND, Scheme.HEIGHTS, Scheme.GAP


class Stand(NamedTuple):
    """A plan, and where it puts the middle of the line."""

    scheme: Scheme
    since: int
    at: Spot
    front: Spot


class Outlook:
    """The two armies, taken whole."""

    def __init__(self, now: Situation) -> None:
        self.body = now.having(Role.LINE) or now.having(Role.FLANKERS, Role.RESERVE) or now.army
        self.theirs = [foe for foe in now.enemies if foe.role == Role.LINE] or now.enemies
        self.here = centre_of(self.body)
        if len({foe.team for foe in self.theirs}) > 1:
            nearest = min(self.theirs, key=lambda foe: foe.at.distance(self.here))
            self.theirs = [foe for foe in self.theirs if foe.team == nearest.team]
        self.there = centre_of(self.theirs)
        self.distance = self.here.distance(self.there)
        self.pace = max(min(unit.arm.speed for unit in self.body), 1)
        self.their_pace = max(*(foe.arm.speed for foe in self.theirs), 1)
        self.are_coming = 2 * worth_of([foe for foe in self.theirs if is_coming(foe, self.here)]) > worth_of(
            self.theirs
        )
        self.gap = min(
            (gap for unit in self.body for gap, foe in unit.near if foe in self.theirs), default=self.distance
        )
        self.is_joined = any(unit.is_engaged and unit.near[0][1].role == Role.LINE for unit in self.body)
        self.their_range = max(foe.arm.range * foe.has_shots for foe in now.enemies)
        self.fire = _fire([unit for unit in now.friends if unit.is_shooting], self.theirs)
        self.their_fire = _fire([foe for foe in now.enemies if foe.is_shooting], self.body)
        self.firepower = _fire([unit for unit in now.friends if unit.has_shots], self.theirs)
        self.their_firepower = _fire([foe for foe in now.enemies if foe.has_shots], self.body)


def _fire(shooters: list[Unit], victims: list[Unit]) -> int:
    largest = max(victims, key=lambda unit: unit.worth)
    return sum(unit.alive * unit.arm.shooting(largest.arm) for unit in shooters)


def choose_stand(now: Situation, outlook: Outlook, last: Stand) -> Stand:
    def score(option: tuple[int, Stand]) -> int:
        return option[0] + _LOYALTY * (option[1].scheme == last.scheme)

    stand = max(_options(now, outlook, last), key=score)[1]
    if stand.scheme != last.scheme:
        return stand
    # The line turns only for a good reason, since wheeling disorders it.
    is_same_way = stand.front.along(last.front) > UNIT * 94 // 100 and stand.at == last.at
    return stand._replace(since=last.since, front=last.front if is_same_way else stand.front)


def _options(now: Situation, outlook: Outlook, last: Stand) -> Iterator[tuple[int, Stand]]:
    def at(scheme: Scheme, spot: Spot) -> Stand:
        return Stand(scheme, now.tick, spot, spot.toward(next(_beyond(now, spot, outlook.there), outlook.there)))

    yield 50, at(Scheme.ADVANCE, _next_stride(now, outlook, last))
    if last.scheme == Scheme.ASSAULT:
        yield (
            200 if outlook.is_joined or outlook.their_fire or outlook.gap < 40 * M else 0,
            at(last.scheme, outlook.here),
        )
    elif outlook.is_joined or outlook.gap < now.talents.together * M or _is_outshot(outlook, last):
        yield 200, at(Scheme.ASSAULT, outlook.here)
    prizes = [prize for prize in now.aims.prizes if now.land.is_joined(outlook.here, prize.at)]
    if prizes:
        prize = min(prizes, key=lambda prize: (not prize.is_ours, prize.at.distance(outlook.there)))
        yield 300, at(Scheme.OBJECTIVE, prize.at)
    if (defence := _worth_of_waiting(now, outlook, last)) <= 0:
        return
    if last.scheme in _DEFENCES:
        yield defence, at(last.scheme, last.at)
        return
    yield defence, at(Scheme.STAND, outlook.here.step(outlook.here.toward(outlook.there), -now.talents.back * M))
    if now.talents.reads_ground:
        for scheme, found in (Scheme.HEIGHTS, _best_heights(now, outlook)), (Scheme.GAP, _best_gap(now, outlook)):
            if found:
                yield defence + found[0], at(scheme, found[1])


def _is_outshot(outlook: Outlook, last: Stand) -> bool:
    return last.scheme == Scheme.ADVANCE and outlook.their_fire > outlook.firepower


def _beyond(now: Situation, start: Spot, end: Spot) -> Iterator[Spot]:
    return (spot for spot in now.land.way(start, end) if spot.distance(start) > 10 * M)


def _worth_of_waiting(now: Situation, outlook: Outlook, last: Stand) -> int:
    if outlook.their_fire > 2 * outlook.fire and not outlook.are_coming:
        return 0
    if now.aims.gains_by_waiting:
        return 100
    if last.scheme in (Scheme.ADVANCE, Scheme.ASSAULT):
        return 0  # or two generals would take turns to wait for each other
    waited = (now.tick - last.since) // TICKS_PER_SECOND if last.scheme else 0
    if outlook.are_coming:
        return 100 if waited < 60 + 2 * outlook.distance // outlook.their_pace else 0
    walk = outlook.here.distance(last.at) // outlook.pace if last.scheme else 0
    return 100 if waited < now.talents.patience + walk and not now.aims.loses_by_waiting else 0


def _next_stride(now: Situation, outlook: Outlook, last: Stand) -> Spot:
    """The line is given a new spot only when its hindmost is near the last, so it keeps together."""
    if last.scheme == Scheme.ADVANCE:
        is_winning_the_shooting = outlook.fire > outlook.their_firepower and now.talents.bomb
        behind = max(unit.at.to(unit.goal).along(last.front) for unit in outlook.body)
        is_stuck = now.tick % (10 * TICKS_PER_SECOND) < 2 * TICKS_PER_SECOND and behind > 2 * _STRIDE
        if (behind > _STRIDE // 3 and not is_stuck) or (is_winning_the_shooting and not now.aims.loses_by_waiting):
            return last.at
    spot, left, there = outlook.here, min(_STRIDE, outlook.distance), outlook.there
    if now.talents.lean and len(outlook.theirs) > 1:
        way = spot.toward(there)
        ends = (each(outlook.theirs, key=lambda foe: spot.to(foe.at).across(way)) for each in (min, max))
        end = min(ends, key=lambda foe: foe.at.distance(last.at if last.scheme else spot))
        there = end.at.step(there.toward(end.at), end.radius)
    for corner in now.land.way(outlook.here, there):
        if (length := spot.distance(corner)) >= left:
            return spot.step(spot.toward(corner), left)
        spot, left = corner, left - length
    return spot.step(spot.toward(there), left)


def _has_time_for(outlook: Outlook, spot: Spot) -> bool:
    """To get there and form up, before the enemy can strike or shoot."""
    theirs = outlook.there.distance(spot) - max(20 * M, outlook.their_range * 3 // 4)
    return outlook.here.distance(spot) * 5 // (4 * outlook.pace) + 8 < theirs // outlook.their_pace


def _best_heights(now: Situation, outlook: Outlook) -> tuple[int, Spot] | None:
    """Blows go by the slope under the front rank, and shots by the height above those who come."""
    land = now.land

    def advantage(spot: Spot) -> int:
        way, height = spot.toward(outlook.there), land.height(spot)
        slope, drop = (height - land.height(spot.step(way, metres * M)) for metres in (12, 50))
        return (4 * slope + drop) // M

    if not land.has_hills:
        return None
    spots = (
        land.on_field(outlook.here.step(direction(turn * TURN // 8), metres * M))
        for metres in (12, 24, 40, 60)
        for turn in range(8)
    )
    open_spots = [spot for spot in spots if _has_time_for(outlook, spot) and land.is_clear(outlook.here, spot)]
    if not open_spots:
        return None
    best = max(open_spots, key=advantage)
    gain = advantage(best) - max(advantage(outlook.here), 0)
    return (gain, best) if gain > 3 else None


def _best_gap(now: Situation, outlook: Outlook) -> tuple[int, Spot] | None:
    """Just behind a narrow place on the enemy's way, where he comes out a few at a time."""
    land, frontage = now.land, 4 * sum(unit.radius for unit in outlook.body)
    corners = [outlook.here, *land.way(outlook.here, outlook.there)]
    for start, end in zip(corners, corners[1:], strict=False):
        way = start.toward(end)
        for gone in range(0, start.distance(end), 4 * M):
            spot = start.step(way, gone)
            if not _has_time_for(outlook, spot):
                return None
            if 0 < 4 * land.room(spot) < frontage:
                sides = Spot(-way.y, way.x), Spot(way.y, -way.x)
                width = sum(land.clear_for(spot, side, frontage) for side in sides)
                if 2 * width < frontage:
                    return EVEN // 2, land.standing_room(outlook.here, spot.step(way, -12 * M))
    return None
