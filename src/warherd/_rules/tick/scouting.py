"""Twice a second each soldier looks about him: for the enemy, and for a way there."""

from collections.abc import Callable
from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, divided, is_within, length_of, narrowed
from warherd._kernel.language import atomic_add, atomic_max, entry, kernel
from warherd._rules import constants as c
from warherd._rules import hooks, works
from warherd._rules.core.grid import is_standing, spot_of
from warherd._rules.core.neighbours import position_of
from warherd._rules.core.sighting import hunted_herd, is_lonely, is_plain_about, search_close
from warherd._rules.core.wounds import tick_of
from warherd._rules.manoeuvres import SKIRMISHING, is_evading
from warherd._rules.ranged import choose_mark
from warherd._rules.tables import herds, musters, neighbours, soldiers, totals
from warherd._rules.terrain import can_walk
from warherd._rules.tick.contact import feel_backing
from warherd._rules.tick.foes import foe_of, is_time_to_look, look_for_foe, needs_foe
from warherd._rules.tick.goals import choose_goal, head_for
from warherd._rules.tick.passages import STAYS, Goal, keep_goal, kept_goal, lead_through_works
from warherd._rules.tick.posts import mind_his_place
from warherd._rules.tick.skirmishing import heed_threat
from warherd._rules.ways import CUT_OFF, STRAIGHT
from warherd._rules.works import has_works

# The parts of a man's scouting. None reads what another man's writes, so they may also be passes in turn.
FOES, MARKS, GOALS, LEADS, AIMS, WHOLE = 1, 2, 4, 8, 16, 31


class Sightings(NamedTuple):
    way: Vec
    gap: int
    sighted: int
    roundabout: int
    in_range: int


@kernel
def _choose_foe(i: int, h: int, hint: int, plain: bool, lonely: bool, tick: int) -> int:
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    quarry = hunted_herd(h)
    close = search_close(i, h, lonely, plain, tick)
    enemy = c.NONE
    if needs_foe(i, h):
        enemy = foe_of(i, h)
        if close != c.NONE and quarry == c.NONE and can_walk(h, spot, position_of(close)):
            enemy = herd.world_first + neighbours[close].id
        elif is_time_to_look(i, h, tick):
            enemy = look_for_foe(i, h, quarry, hint, tick)
    me.foe = enemy - herd.world_first + 1 if enemy != c.NONE else 0
    return enemy


@kernel
def _take_stock(i: int, h: int, enemy: int, tick: int) -> None:
    if herds[h].shot_range != 0:
        choose_mark(i, h, enemy, hunted_herd(h), tick)
    hooks.when_scouting(i, h, tick)


@kernel
def _offset_to(i: int, enemy: int) -> Vec:
    spot = spot_of(i)
    return Vec(spot_of(enemy).x - spot.x, spot_of(enemy).y - spot.y) if enemy != c.NONE else Vec(0, 0)


@kernel
def _settle_on_goal(i: int, h: int, enemy: int, lonely: bool, tick: int) -> Goal:
    offset = _offset_to(i, enemy)
    feel_backing(i, h, is_within(offset.x, offset.y, c.CONTACT))
    if herds[h].shot_range != 0 and herds[h].stance == SKIRMISHING:
        heed_threat(i, h)
    return Goal(offset, STAYS, False, False) if is_evading(i, h) else choose_goal(i, h, enemy, not lonely, tick)


@kernel
def _take_aim(i: int, h: int, enemy: int, goal: Goal, tick: int) -> Vec:
    """Returns the offset to his foe or to a door on the way; or zero if he has none that he can get at."""
    me = soldiers[i]
    herd = herds[h]
    way = head_for(i, h, enemy, goal, tick)
    if herd.routing != 0:
        me.loose = False
    mind_his_place(i, h)
    if me.diverted and way == STRAIGHT and enemy != c.NONE and herd.routing == 0:
        return Vec(narrowed(me.aim_x) - spot_of(i).x, narrowed(me.aim_y) - spot_of(i).y)
    return Vec(0, 0) if way == CUT_OFF and herd.routing == 0 else _offset_to(i, enemy)


@kernel
def scout_soldier(i: int, h: int, hint: int, parts: int, tick: int) -> Vec:
    plain = is_plain_about(h, spot_of(i), tick)
    lonely = is_lonely(h, spot_of(i), plain, tick)
    enemy = _choose_foe(i, h, hint, plain, lonely, tick) if (parts & FOES) != 0 else foe_of(i, h)
    if (parts & MARKS) != 0:
        _take_stock(i, h, enemy, tick)
    goal = _settle_on_goal(i, h, enemy, lonely, tick) if (parts & GOALS) != 0 else kept_goal(i)
    if works.rule:
        if (parts & GOALS) != 0:
            soldiers[i].scouted = enemy
        elif (parts & (LEADS | AIMS)) != 0:
            enemy = soldiers[i].scouted
        keep_goal(i, goal)
        if (parts & LEADS) != 0 and has_works(h) and goal.how != STAYS:
            lead_through_works(i, h, enemy, tick)
            goal = kept_goal(i)
    return _take_aim(i, h, enemy, goal, tick) if (parts & AIMS) != 0 else Vec(0, 0)


@kernel
def _with_his(so_far: Sightings, i: int, h: int, hint: int, parts: int, tick: int) -> Sightings:
    offset = scout_soldier(i, h, hint, parts, tick)
    distance = length_of(offset.x, offset.y)
    in_range = so_far.in_range + int(soldiers[i].in_range and (parts & AIMS) != 0)
    if distance == 0:
        return Sightings(so_far.way, so_far.gap, so_far.sighted, so_far.roundabout, in_range)
    x = so_far.way.x + divided(offset.x * c.WAY_UNIT, distance)
    way = Vec(x, so_far.way.y + divided(offset.y * c.WAY_UNIT, distance))
    roundabout = so_far.roundabout + int(soldiers[i].via != 0)
    return Sightings(way, min(so_far.gap, distance), so_far.sighted + 1, roundabout, in_range)


@kernel
def _none_yet() -> Sightings:
    return Sightings(Vec(0, 0), c.FAR, 0, 0, 0)


@kernel
def _report(h: int, seen: Sightings) -> None:
    muster = musters[h]
    if seen.gap != c.FAR:
        atomic_add(muster.way_x, seen.way.x)
        atomic_add(muster.way_y, seen.way.y)
        atomic_max(muster.nearness, c.FAR - seen.gap)
        atomic_add(muster.sighted, seen.sighted)
        atomic_add(muster.roundabout, seen.roundabout)
    if seen.in_range != 0:
        atomic_add(muster.in_range, seen.in_range)


@kernel
def scout_alone(i: int) -> None:
    """For vectors, which add up their lanes' reports by themselves."""
    h = soldiers[i].herd
    tick = tick_of(h)
    if tick != c.NONE and is_standing(soldiers[i].look):
        _report(h, _with_his(_none_yet(), i, h, c.NONE, WHOLE, tick))


@kernel
def _next_living(i: int, end: int) -> int:
    """In a loop of its own, or a software adapter would pay for the dead as for the living."""
    while i < end and not is_standing(soldiers[i].look):
        i += 1
    return i


@kernel
def _scout_some(first: int, end: int, parts: int) -> None:
    """A few soldiers at a time: they make one report, and each one's foe bounds the next one's search."""
    h = c.NONE
    hint = c.NONE
    seen = _none_yet()
    following = _next_living(first, end)
    while following < end:
        i = following
        following = _next_living(i + 1, end)
        me = soldiers[i]
        tick = tick_of(me.herd)
        if tick == c.NONE:
            continue
        if me.herd != h and h != c.NONE:
            _report(h, seen)
            hint = c.NONE
            seen = _none_yet()
        h = me.herd
        seen = _with_his(seen, i, h, hint, parts, tick)
        hint = foe_of(i, h) if me.foe != 0 else hint
    if h != c.NONE:
        _report(h, seen)


def _span_of(name: str, parts: int) -> Callable[[int, int], None]:
    @entry(name)
    def span(first: int, end: int) -> None:
        _scout_some(first, end, parts)

    return span


scout_span = _span_of("scout_span", WHOLE)
SPANS_IN_TURN = _span_of("choose_foes", FOES), _span_of("take_marks", MARKS), _span_of("take_aims", GOALS | AIMS)
# A goal can be kept from one to the next only where there are works.
SPANS_WITH_WORKS = (
    *SPANS_IN_TURN[:2],
    *map(_span_of, ("choose_goals", "find_passages", "head_for_goals"), (GOALS, LEADS, AIMS)),
)


@kernel
def scout(group: int) -> None:
    scout_span(group * c.SCOUT_GROUP, min((group + 1) * c.SCOUT_GROUP, totals[0].soldiers))
