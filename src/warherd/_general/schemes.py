"""The general's plans. He scores each at every council, and is slow to drop the one that he has."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from warherd._general.aims import Prize
from warherd._general.outlook import Outlook
from warherd._general.roles import Role
from warherd._general.situation import Situation, centre_of, is_coming
from warherd._general.spots import M, Spot, direction
from warherd._schema.enums import Order, Scheme
from warherd._schema.units import TICKS_PER_SECOND, TURN, UNIT

# Scores. Good ground adds to that of waiting.
_ADVANCING, _WAITING, _ASSAULTING, _WINNING = 50, 100, 200, 300
_LOYALTY, _GAP, _BEST_HEIGHTS = 25, 50, 45

_WEAK, _STRONG = 80, 150  # his worth, in percent of the enemy's
# Seconds that he waits for an enemy who does not come. Even the weak move before a stalemate.
_PATIENCE, _LONG_PATIENCE = 10, 50
_STRIDE = 30 * M  # of an advance
_DEFENCES = Scheme.STAND, Scheme.HEIGHTS, Scheme.GAP


class Stand(NamedTuple):
    """A plan, and where it puts the middle of the line."""

    scheme: Scheme
    since: int  # the tick at which he chose it or, if he waits, last had cause to
    at: Spot
    front: Spot


def choose_stand(now: Situation, outlook: Outlook, last: Stand) -> Stand:
    _, scheme, spot = max(_options(now, outlook, last), key=lambda each: each[0] + _LOYALTY * (each[1] == last.scheme))
    corners = (corner for corner in now.land.way(spot, outlook.there) if corner.distance(spot) > 10 * M)
    front = spot.toward(next(corners, outlook.there))
    if scheme != last.scheme:
        return Stand(scheme, now.tick, spot, front)
    # The line turns only for a good reason, since wheeling disorders it.
    is_same_way = spot == last.at and (front.along(last.front) > UNIT * 94 // 100 or outlook.gap < 15 * M)
    is_awaited = scheme in _DEFENCES and (outlook.are_coming or outlook.is_joined or outlook.fire > outlook.their_fire)
    return Stand(scheme, now.tick if is_awaited else last.since, spot, last.front if is_same_way else front)


def _options(now: Situation, outlook: Outlook, last: Stand) -> Iterator[tuple[int, Scheme, Spot]]:
    if prize := prize_to_hold(now, outlook.here):
        yield _WINNING, Scheme.OBJECTIVE, prize.at
    if _is_time_to_strike(now, outlook, last):
        yield _ASSAULTING, Scheme.ASSAULT, outlook.here
    if not _is_worth_waiting(now, outlook, last):
        yield _ADVANCING, Scheme.ADVANCE, _next_stride(now, outlook, last)
    elif last.scheme in _DEFENCES:
        yield _WAITING, last.scheme, last.at
    else:
        yield _WAITING, Scheme.STAND, _covering(now, outlook)
        if now.talents.reads_ground:
            yield from _heights(now, outlook)
            yield from _gap(now, outlook)


def _covering(now: Situation, outlook: Outlook) -> Spot:
    """The line meets its shooters half way, so that they are soon behind it."""
    way, shooters = outlook.here.toward(outlook.there), now.having(Role.SHOOTERS)
    aside = outlook.here.to(centre_of(shooters)).across(way) // 2 if shooters else 0
    return now.land.short_of(outlook.van, outlook.van.step(way, 0, min(max(aside, -_STRIDE), _STRIDE)))


def prize_to_hold(now: Situation, here: Spot) -> Prize | None:
    """The nearest that would win; or else one that an enemy holds, or makes for."""

    def matters(prize: Prize) -> bool:
        if prize.is_ours:
            return prize.after.isdisjoint(now.enemies)
        distances = ((foe.at.distance(prize.at) - prize.radius - foe.radius, foe) for foe in now.enemies.values())
        return any(away < 0 or (away < here.distance(prize.at) and is_coming(foe, prize.at)) for away, foe in distances)

    prizes = (prize for prize in now.aims.prizes if now.land.is_joined(here, prize.at) and matters(prize))
    return min(prizes, key=lambda prize: (not prize.is_ours, prize.at.distance(here)), default=None)


def _is_time_to_strike(now: Situation, outlook: Outlook, last: Stand) -> bool:
    if last.scheme == Scheme.GAP or now.aims.gains_by_waiting:
        return False  # his herds still fall on whoever comes near
    if last.scheme == Scheme.ASSAULT:
        is_fresh = now.tick - last.since < 30 * TICKS_PER_SECOND
        return is_fresh or outlook.is_joined or outlook.their_fire > 0 or outlook.gap < 40 * M
    is_there = last.at.distance(outlook.there) < _STRIDE // 6
    must_go_in = last.scheme == Scheme.ADVANCE and (is_there or outlook.their_fire > outlook.firepower)
    return outlook.is_joined or must_go_in or (now.talents.times_his_blow and outlook.gap < 30 * M)


def _is_worth_waiting(now: Situation, outlook: Outlook, last: Stand) -> bool:
    is_weak = outlook.odds < _WEAK
    is_outshot = outlook.their_fire > 2 * outlook.fire and not outlook.are_coming
    if is_outshot and not (is_weak and last.scheme == Scheme.GAP):
        return False
    if now.aims.gains_by_waiting:
        return True
    # Once he has set out he goes on, or two generals would take turns to wait for each other.
    if last.scheme not in (Scheme.NONE, *_DEFENCES) or outlook.odds > _STRONG or now.aims.loses_by_waiting:
        return False
    if outlook.are_coming or last.scheme == Scheme.NONE:
        return True
    patience = _LONG_PATIENCE if is_weak else _PATIENCE
    return (now.tick - last.since) // TICKS_PER_SECOND < patience + outlook.here.distance(last.at) // outlook.pace


def _next_stride(now: Situation, outlook: Outlook, last: Stand) -> Spot:
    """The line is given a new spot only when its hindmost is near the last, so it keeps together."""
    spot = outlook.van
    if last.scheme == Scheme.ADVANCE:
        if now.talents.times_his_blow and outlook.fire > outlook.their_firepower and not now.aims.loses_by_waiting:
            return last.at
        marching = (unit for unit in outlook.body if unit.order == Order.MOVE)
        is_strung_out = any(unit.at.to(unit.goal).along(last.front) > _STRIDE // 3 for unit in marching)
        longest_halt = 2 * (_STRIDE // outlook.pace + 1)
        if is_strung_out and (now.tick - last.since) // TICKS_PER_SECOND % longest_halt:
            return last.at
        # On from there, and not from the army's middle, which lags for good when it stands in many rows.
        spot = last.at
    left = min(_STRIDE, spot.distance(outlook.there))
    for corner in now.land.way(spot, outlook.there):
        if (length := spot.distance(corner)) >= left:
            return now.land.on_field(spot.step(spot.toward(corner), left))
        spot, left = corner, left - length
    return now.land.short_of(spot, spot.step(spot.toward(outlook.there), left))


def _heights(now: Situation, outlook: Outlook) -> Iterator[tuple[int, Scheme, Spot]]:
    """Blows go by the slope under the front rank, and shots by the height above those who come."""
    land = now.land

    def advantage(spot: Spot) -> int:
        way, height = spot.toward(outlook.there), land.height(spot)
        slope, drop = (height - land.height(spot.step(way, metres * M)) for metres in (12, 50))
        return (4 * slope + drop) // M

    if not land.has_hills:
        return
    ways = [direction(turn * TURN // 8) for turn in range(8)]
    spots = (land.on_field(outlook.here.step(way, metres * M)) for metres in (12, 24, 40, 60) for way in ways)
    best = max(
        (spot for spot in spots if outlook.has_time_for(spot) and land.is_clear(outlook.here, spot)),
        key=advantage,
        default=outlook.here,
    )
    if (gain := advantage(best) - max(advantage(outlook.here), 0)) > 3:
        yield _WAITING + min(gain, _BEST_HEIGHTS), Scheme.HEIGHTS, best


def _gap(now: Situation, outlook: Outlook) -> Iterator[tuple[int, Scheme, Spot]]:
    """Just behind a narrow place on the enemy's way, where he comes out a few at a time."""
    land, frontage = now.land, 4 * sum(foe.radius for foe in outlook.theirs)
    if land.room(outlook.here) > outlook.distance:
        return
    passed = [outlook.here]
    for start, end in pairwise([outlook.here, *land.way(outlook.here, outlook.there)]):
        way = start.toward(end)
        for gone in range(0, start.distance(end), 3 * M):
            passed.append(spot := start.step(way, gone))
            behind = passed[max(len(passed) - 5, 0)]
            if behind != outlook.here and not outlook.has_time_for(behind):
                return
            if 0 < 4 * land.room(spot) < frontage and 2 * land.breadth(spot, way, frontage) < frontage:
                yield _WAITING + _GAP, Scheme.GAP, behind
                return
