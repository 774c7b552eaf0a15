"""Where a man goes next, if works lie between him and his goal. He reads his herd's chart. Positions are narrow."""

from typing import NamedTuple

from warherd._ground.plots import NO_WAY, cost_between, floor_at, home_of, is_clear, maps, waypoint_spot
from warherd._ground.sites import RAMPART, STAIRS, door_row, doors, floor_row, floors, heart_of, link_row, links
from warherd._kernel.arithmetic import (
    Vec,
    bearing,
    clamped,
    direction_of,
    is_within,
    length_of,
    narrowed,
    polar,
    times_unit,
)
from warherd._kernel.language import kernel, seldom
from warherd._rules import constants as c
from warherd._rules.aiming import is_too_near
from warherd._rules.charts import (
    BY_DOOR,
    BY_LINK,
    DONE,
    FROM_DOOR,
    HERE,
    NEXT,
    NOWHERE,
    TOLL,
    WAIT_ABOVE,
    WAIT_BELOW,
    WAY,
    chart_word,
    goal_of,
    queue_at,
    shuns_stairs,
)
from warherd._rules.core.grid import spot_of
from warherd._rules.core.sighting import hunted_herd
from warherd._rules.ranged import has_ammo, range_of, spot_to_batter, take_mark
from warherd._rules.sieges import own_tick
from warherd._rules.tables import counters, herds, soldiers
from warherd._rules.tick.foes import DULL, is_his_turn
from warherd._rules.ways import way_round
from warherd._rules.works import CLEAR, NO_WORK, barrier_between, is_in_sight, level_on, own_map

# How he is led: not at all; straight at a spot; to one by the waypoints; nowhere, for want of a way; or he has no goal.
UNLED, AT, TOWARD, STUCK, STAYS = range(5)
AT_THE_FRONT = 16 * c.NEAR_METRE  # nearer to a door than this, he has less and less of its queue before him
WAITING = 4  # musters between the times that a man in a queue looks up
BY_TURNS = 64  # ticks
HABIT = 3 * c.NEAR_METRE
AT_THE_FOOT = 16 * c.NEAR_METRE
AMONG_HIS_OWN = 12 * c.NEAR_METRE  # beyond the herd's extent


class Lead(NamedTuple):
    how: int
    spot: Vec


class Goal(NamedTuple):
    spot: Vec
    how: int
    has_shot: bool  # he can shoot at his foe, or walk straight to where he can
    backs_off: bool


@kernel
def keep_goal(i: int, goal: Goal) -> None:
    me = soldiers[i]
    me.goal_x = goal.spot.x
    me.goal_y = goal.spot.y
    me.lead = goal.how
    me.has_shot = goal.has_shot
    me.backs_off = goal.backs_off


@kernel
def kept_goal(i: int) -> Goal:
    me = soldiers[i]
    return Goal(Vec(me.goal_x, me.goal_y), me.lead, me.has_shot, me.backs_off)


@kernel
def _through(h: int, spot: Vec, point: Vec) -> Vec:
    """An aim that he will not reach before the next muster."""
    offset = Vec(point.x - spot.x, point.y - spot.y)
    far = max(length_of(offset.x, offset.y), (herds[h].step * c.MUSTER_TICKS >> 8) + c.NEAR_METRE)
    onward = polar(far, bearing(offset.x, offset.y))
    return Vec(spot.x + onward.x, spot.y + onward.y)


@kernel
def _abreast(row: int, spot: Vec, point: Vec) -> Vec:
    """A point of a door, moved along the wall to be level with him, as far as the door is wide."""
    way = direction_of(doors[row].heading)
    aside = times_unit(spot.y - point.y, way.x) - times_unit(spot.x - point.x, way.y)
    aside = clamped(aside, -doors[row].half_width, doors[row].half_width)
    return Vec(point.x - times_unit(aside, way.y), point.y + times_unit(aside, way.x))


@kernel
def _shoots_at_works(i: int, h: int) -> bool:
    return herds[h].bombarding != 0 and has_ammo(i, h)


@kernel
def _can_break(i: int, h: int, spot: Vec, door: Vec) -> bool:
    herd = herds[h]
    offset = Vec(door.x - spot.x, door.y - spot.y)
    if _shoots_at_works(i, h) and not is_too_near(h, offset.x, offset.y):
        return herd.step != 0 or is_within(offset.x, offset.y, herd.shot_range)
    return herd.battering != 0


@kernel
def _way_in(h: int, door: int, node: int) -> int:
    """To the goal by a door and a node of its floor. There is none if it would lead straight out again."""
    if counters[chart_word(h, NEXT) + node] & (DONE - 1) == BY_DOOR + (door & 1):
        return NO_WAY
    return counters[chart_word(h, WAY) + node] + counters[chart_word(h, TOLL) + node]


@kernel
def _choose_passage(i: int, h: int, ground: int, direct: int) -> None:
    """The cheapest that costs less than `direct`. It must be of more use than the ground at its own door is."""
    me = soldiers[i]
    spot = spot_of(i)
    home = home_of(ground, spot)
    origin = waypoint_spot(ground, max(home, 1))
    tolls = chart_word(h, TOLL)
    off_home = length_of(origin.x - spot.x, origin.y - spot.y)
    had = me.passage
    least = direct - (direct >> 3 if had == 0 and direct != NO_WAY else 0)
    me.passage = 0
    for door in range(2 * maps[ground].floors):
        row = door_row(ground, door)
        walk = cost_between(ground, doors[row].waypoint, home)
        if walk == NO_WAY:
            continue
        below = _way_in(h, door, door & ~1)
        above = _way_in(h, door, door | 1)
        onward = min(below, above) + doors[row].depth
        if onward >= counters[chart_word(h, FROM_DOOR) + door] or walk + onward - off_home >= 2 * least:
            continue
        there = waypoint_spot(ground, doors[row].waypoint)
        if counters[tolls + (door & ~1)] != 0 and not _can_break(i, h, spot, there):
            below = NO_WAY
        apart = length_of(there.x - spot.x, there.y - spot.y)
        walk += apart - length_of(there.x - origin.x, there.y - origin.y)
        before = queue_at(h, (door >> 1) + 1) * min(apart, AT_THE_FRONT) // AT_THE_FRONT
        is_by_top = above + before * WAIT_ABOVE < below + before * WAIT_BELOW
        cost = walk + doors[row].depth + (above + before * WAIT_ABOVE if is_by_top else below + before * WAIT_BELOW)
        cost -= HABIT + (walk >> 4) if (door >> 1) + 1 == had else 0
        if cost < least and min(below, above) < NO_WAY:
            least = cost
            me.passage = (door >> 1) + 1
            me.door = door & 1
            me.by_top = is_by_top


@kernel
def _is_still_good(i: int, h: int, ground: int) -> bool:
    """His passage still leads somewhere, and he has not come through it."""
    me = soldiers[i]
    node = 2 * me.passage - 2 + int(me.by_top)
    row = door_row(ground, 2 * me.passage - 2 + me.door)
    spot = spot_of(i)
    way = direction_of(doors[row].heading)
    past = times_unit(spot.x - doors[row].inner_x, way.x) + times_unit(spot.y - doors[row].inner_y, way.y)
    cost = _way_in(h, 2 * me.passage - 2 + me.door, node)
    return past < 0 and doors[row].waypoint != 0 and cost < counters[chart_word(h, FROM_DOOR) + (node & ~1) + me.door]


@kernel
def _bombard(i: int, h: int, ground: int) -> bool:
    """Whether he takes his passage for his mark. Only an engine does while he has a man to shoot at."""
    me = soldiers[i]
    herd = herds[h]
    is_shut = not me.by_top and counters[chart_word(h, TOLL) + 2 * me.passage - 2] != 0
    if not is_shut or not _shoots_at_works(i, h) or (me.in_range and herd.is_engine == 0) or herd.order != c.ATTACK:
        return False
    spot = spot_of(i)
    there = waypoint_spot(ground, doors[door_row(ground, 2 * me.passage - 2 + me.door)].waypoint)
    offset = Vec(there.x - spot.x, there.y - spot.y)
    is_in_range = is_within(offset.x, offset.y, range_of(i, h)) and not is_too_near(h, offset.x, offset.y)
    me.bombards = is_in_range and (herd.arc != 0 or is_in_sight(h, spot, there))
    take_mark(i, spot_to_batter(i, h) if me.bombards else Vec(c.FAR, c.FAR))
    return me.bombards


@kernel
def _lead_on_ground(i: int, h: int, ground: int, goal: Vec, has_shot: bool, is_decoy: bool, tick: int) -> Lead:
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    attacks = herd.order == c.ATTACK and herd.routing == 0
    if me.passage == 0 or is_his_turn(i, h, DULL, tick) or not _is_still_good(i, h, ground):
        direct = NO_WAY if is_decoy else way_round(ground, spot, goal)
        if herd.routing != 0:
            direct = 0 if direct != NO_WAY else NO_WAY
        elif not attacks:
            direct = min(direct, cost_between(ground, home_of(ground, spot), home_of(ground, goal_of(h))))
        _choose_passage(i, h, ground, direct)
    if me.passage == 0:
        return Lead(STUCK if attacks and floor_at(ground, goal) != 0 and not has_ammo(i, h) else UNLED, goal)
    if _bombard(i, h, ground):
        return Lead(AT, spot)
    if has_shot and (herd.is_engine == 0 or me.by_top or counters[chart_word(h, TOLL) + 2 * me.passage - 2] == 0):
        me.passage = 0
        return Lead(UNLED, goal)
    if shuns_stairs(h) and floors[floor_row(ground, me.passage)].sort == STAIRS:
        me.passage = 0
        return Lead(STUCK, goal)
    me.diverted = True
    row = door_row(ground, 2 * me.passage - 2 + me.door)
    middle = Vec(doors[row].inner_x, doors[row].inner_y)
    inner = _abreast(row, spot, middle)
    inner = inner if floor_at(ground, inner) != 0 else middle  # a door round a corner is wider than its floor
    barrier = barrier_between(h, spot, inner, c.NONE)
    outer = waypoint_spot(ground, doors[row].waypoint)
    if barrier == CLEAR or barrier == me.passage:
        return Lead(AT, _through(h, spot, inner))
    if is_within(outer.x - spot.x, outer.y - spot.y, c.NEAR_METRE):
        return Lead(AT, _through(h, spot, middle))
    return Lead(TOWARD, outer)


@kernel
def _link_to(ground: int, floor: int, other: int, on_top: int) -> Vec:
    row = floor_row(ground, floor)
    found = heart_of(row)
    for number in range(floors[row].first_link, floors[row].last_link):
        link = links[link_row(ground, number)]
        if link.floor == other and link.on_top == on_top:
            found = Vec(link.x, link.y)
    return found


@kernel
def _stays_up(i: int, h: int, ground: int, node: int) -> bool:
    """He goes for a climber, or is among his herd's places on the walkway."""
    is_near = counters[chart_word(h, WAY) + node] <= herds[h].extent + AMONG_HIS_OWN
    return herds[h].routing == 0 and (soldiers[i].foe != 0 or (is_near and level_on(h, ground, goal_of(h)) != 0))


@kernel
def _lead_on_floor(i: int, h: int, ground: int, floor: int, goal: Vec, tick: int) -> Lead:
    """At the first of three spots that he can walk to: well on his way, just on it, and back to the middle."""
    me = soldiers[i]
    herd = herds[h]
    spot = spot_of(i)
    on_top = int(level_on(h, ground, spot) != 0 or floors[floor_row(ground, floor)].sort == STAIRS)
    node = 2 * floor - 2 + on_top
    following = counters[chart_word(h, NEXT) + node] & (DONE - 1)
    attacks = herd.order == c.ATTACK and herd.routing == 0
    is_rampart = on_top != 0 and floors[floor_row(ground, floor)].sort == RAMPART
    me.passage = 0
    me.diverted = attacks
    if attacks and following == NOWHERE:
        # He lines the battlements above an enemy who is close.
        return Lead(AT if is_rampart and is_within(goal.x - spot.x, goal.y - spot.y, AT_THE_FOOT) else STUCK, goal)
    if following <= HERE or (is_rampart and not attacks and _stays_up(i, h, ground, node)):
        return Lead(AT, goal)
    me.diverted = True
    far = heart_of(floor_row(ground, max(following - BY_LINK, 1)))
    near = _link_to(ground, floor, following - BY_LINK, on_top)
    back = heart_of(floor_row(ground, floor))
    if following <= BY_LINK:
        row = door_row(ground, 2 * floor - 2 + following - BY_DOOR)
        near = waypoint_spot(ground, doors[row].waypoint)
        far = _abreast(row, spot, near)
        back = Vec(doors[row].inner_x, doors[row].inner_y)
        if is_rampart:
            me.passage = floor
            me.door = following - BY_DOOR
            me.by_top = True
    elif on_top == 0 and counters[chart_word(h, TOLL) + 2 * (following - BY_LINK) - 2] != 0:
        me.passage = following - BY_LINK
        me.by_top = False
        return Lead(AT, _through(h, spot, near))
    for choice in range(2):
        point = far if choice == 0 else near
        barrier = barrier_between(h, spot, point, c.NONE)
        # On his way to a ladder he expects to meet the edge, but not a tower.
        if barrier == CLEAR or (barrier == NO_WORK and me.passage != 0):
            return Lead(AT, _through(h, spot, point))
    # The middle may have no clear line either, so by turns he presses on and slides round what is in the way.
    return Lead(AT, back if own_tick(i, h, tick) & BY_TURNS == 0 else _through(h, spot, near))


@kernel
def _is_decoy(h: int, enemy: int) -> bool:
    """A foe for whom he should not leave the walls: or a few who ran would draw off a whole army."""
    theirs = soldiers[enemy].herd
    quarry = hunted_herd(h)
    return theirs != quarry and (quarry != c.NONE or herds[theirs].routing != 0 or herds[h].is_stolid != 0)


@kernel
def _lead_of(i: int, h: int, enemy: int, goal: Vec, has_shot: bool, tick: int) -> Lead:
    me = soldiers[i]
    spot = spot_of(i)
    attacks = herds[h].order == c.ATTACK and herds[h].routing == 0
    has_goal = not attacks or enemy != c.NONE
    is_decoy = attacks and has_goal and _is_decoy(h, enemy) and not is_within(goal.x - spot.x, goal.y - spot.y, c.CLOSE)
    if me.climbing or me.aloft != 0:
        me.diverted = True
        ahead = polar(2 * c.NEAR_METRE if me.climbing and not me.descending else 0, me.ladder << 8)
        return Lead(AT, Vec(spot.x + ahead.x, spot.y + ahead.y))
    if me.diverted and me.passage != 0 and me.blocked and me.via == 0 and not is_his_turn(i, h, WAITING, tick):
        return Lead(AT, Vec(narrowed(me.aim_x), narrowed(me.aim_y)))
    ground = own_map(h)
    floor = floor_at(ground, spot)
    me.diverted = False
    if me.bombards:
        me.bombards = False
        me.in_range = False
    if not has_goal or (has_shot and floor != 0) or (not is_decoy and barrier_between(h, spot, goal, c.NONE) == CLEAR):
        me.passage = 0
        return Lead(UNLED if not has_goal or has_shot or is_clear(ground, spot, goal, False) else AT, goal)
    if floor != 0:
        return _lead_on_floor(i, h, ground, floor, goal, tick)
    return _lead_on_ground(i, h, ground, goal, has_shot, is_decoy, tick)


@seldom
def lead_through_works(i: int, h: int, enemy: int, tick: int) -> None:
    """It changes his kept goal."""
    goal = kept_goal(i)
    lead = _lead_of(i, h, enemy, goal.spot, goal.has_shot, tick)
    keep_goal(i, Goal(lead.spot, lead.how, goal.has_shot, goal.backs_off))
