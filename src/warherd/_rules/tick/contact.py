"""Bodies in contact: who stops a man, who pushes him, and how hard. Only sums and minima, so order cannot matter."""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, direction_of, divided, is_within, signed_like, times_unit, turn_between
from warherd._kernel.language import atomic_or, kernel, root
from warherd._rules import constants as c
from warherd._rules import hooks, works
from warherd._rules.charges import rush_of
from warherd._rules.core.grid import Grid, grid_of, spot_of, weight_of
from warherd._rules.core.neighbours import EVERYONE, OTHERS, Seen, near
from warherd._rules.core.sighting import widest_near
from warherd._rules.core.wounds import JOSTLED
from warherd._rules.tables import build, herds, identity, inboxes, manner, neighbours, soldiers
from warherd._rules.works import can_touch, has_works, storey_of

PRESS_STEP = 3 * c.METRE // 4 // c.SECOND
MOST_BACKING = 127
HEADWAY = 12  # a stride is at most a narrow distance squared over this: some 1.6 men a metre a second


class Mover(NamedTuple):
    way: int  # a heading
    ahead: int  # narrow: how far he looks along it, or 0 if he is only pushed
    headway: int  # narrow: in a narrow place, how near a friend must be to slow him; elsewhere 0
    keeps_ranks: bool
    swings: bool  # he wants room for his weapon
    gives_up: bool  # his place is taken, and he shoulders past nobody


class Build(NamedTuple):
    """The mover's own figures, read once: a software adapter pays for every load in a loop, taken or not."""

    number: int  # his id
    weight: int
    step: int  # narrow
    press: int  # narrow
    is_engine: bool


class Body(NamedTuple):
    """Another soldier, as a mover sees him."""

    is_friend: bool
    step: int  # narrow
    weight: int
    apart: int
    at: Vec  # narrow: ahead and to the left of the mover's way
    turn: int  # from that way to his own heading
    seen: Vec  # the same offset, along that heading and to its left


class Felt(NamedTuple):
    """What those round a man do to him. Vectors go ahead (x) and to the left (y) of his way."""

    room: int  # narrow: ahead, and then to either side
    left: int
    right: int
    pace: int  # fine: the longest stride that the crowd allows
    lean: int  # narrow: how much those ahead crowd his right more than his left
    is_held: bool  # by somebody who does not run
    is_wedged: bool  # against a friend, in a narrow place
    push: Vec  # fine
    nearest: int  # narrow: the least gap between his core and another's, or 0 if he presses on anybody


@kernel
def outweighs(weight: int, other: int) -> bool:
    return 4 * weight > 5 * other


@kernel
def pressing_step(i: int, h: int) -> int:
    return max(min(PRESS_STEP, hooks.his_step(herds[h].step, i)), rush_of(i, h))


@kernel
def core_of(contact: int) -> int:
    return (contact >> 1) + c.CORE_MARGIN


@kernel
def _turned_into(offset: Vec, way: Vec) -> Vec:
    along = offset.x * way.x + offset.y * way.y
    return Vec((along + c.UNIT // 2) >> 14, (offset.y * way.x - offset.x * way.y + c.UNIT // 2) >> 14)


@kernel
def _is_stopped_by(own: Build, mover: Mover, other: Seen, body: Body) -> bool:
    step = body.step
    if not body.is_friend or mover.gives_up or manner.engaged(other.manner) or step == 0:
        return True
    if own.is_engine and own.weight > 2 * body.weight:
        return False
    overtakes = own.step > step + (step >> 2) and (manner.running(other.manner) or not mover.swings)
    # Of two who go the same way only one can be ahead, so they never wait for each other.
    is_ahead = 8 * (body.at.x + body.seen.x) > body.apart
    return not manner.settled(other.manner) and abs(body.turn) < c.FRONT_ARC and is_ahead and not overtakes


@kernel
def _push_from(mover: Mover, other: Seen, body: Body, force: int, stops: bool) -> Vec:
    """Straight apart and, where the two are to pass each other, aside as well."""
    at = body.at
    x = -times_unit(force, divided(at.x << 14, body.apart))
    y = -times_unit(force, divided(at.y << 14, body.apart))
    if stops:
        return Vec(x, y)
    is_running = manner.running(other.manner)
    crosses = is_running and mover.ahead != 0 and abs(body.turn) >= c.FRONT_ARC
    if mover.ahead != 0 and abs(at.y) < at.x:
        # Behind one who crosses his way, or each would carry the other off.
        y -= signed_like(force, body.turn if crosses and abs(body.turn) < c.FLANK_ARC else at.y)
    if is_running and not crosses and abs(body.seen.y) < -body.seen.x:
        aside = signed_like(force, body.seen.y - 1)
        facing = direction_of(body.turn)
        return Vec(x + times_unit(aside, facing.y), y - times_unit(aside, facing.x))
    return Vec(x, y)


@kernel
def goes_first(weight: int, number: int, own_weight: int, own_number: int) -> bool:
    """Whether another has the better right to a spot that both want: the heavier, or else the earlier."""
    return weight > own_weight or (weight == own_weight and number < own_number)


@kernel
def _is_anybody_near(grid: Grid, spot: Vec, window: int) -> bool:
    for _ in near(grid, spot, window, OTHERS):
        return True
    return False


@kernel
def feel(i: int, h: int, mover: Mover, way: Vec) -> Felt:
    """`way` is the direction of the mover's."""
    herd = herds[h]
    radius = herd.radius
    widest = radius + widest_near(i, h)
    window = max(widest + (3 * widest >> 3 if mover.swings else 0) + mover.ahead, mover.headway)
    room = mover.ahead
    left = room
    right = room
    pace = c.FAR
    lean = 0
    is_held = False
    is_wedged = False
    push = Vec(0, 0)
    nearest = window - core_of(widest)
    grid = grid_of(h)
    spot = spot_of(i)
    # Men in ranks are seldom near anybody, and a software adapter would run the whole loop below for each in sight.
    if mover.keeps_ranks and not _is_anybody_near(grid, spot, window):
        return Felt(room, left, right, pace, lean, is_held, is_wedged, push, nearest)
    is_engine = has_works(h) and herd.is_engine != 0
    own = Build(i - herd.world_first, weight_of(i, h), herd.step >> 8, (pressing_step(i, h) + 255) >> 8, is_engine)
    storey = storey_of(i)
    has_storeys = works.rule and not soldiers[i].afield
    for other in near(grid, spot, window, OTHERS):
        if has_storeys and not can_touch(i, h, storey, other.n):
            continue
        contact = radius + other.radius
        apart = root(other.x * other.x + other.y * other.y)
        nearest = min(nearest, apart - core_of(contact) if apart >= contact else 0)
        is_friend = manner.team(other.manner) == grid.team
        is_running = manner.running(other.manner)
        gap = apart - contact - ((2 if is_running else 3) * contact >> 3 if mover.swings and is_friend else 0)
        closeness = max(mover.ahead - gap, mover.headway - apart if is_friend else 0)
        if closeness <= 0:
            continue
        at = _turned_into(Vec(other.x, other.y), way)
        if abs(at.y) >= abs(at.x):
            left = min(left, gap) if at.y > 0 else left
            right = min(right, gap) if at.y < 0 else right
        if apart >= contact and at.x <= 0:
            continue
        who = neighbours[other.n].identity
        his = neighbours[other.n].build
        his_weight = build.weight(his)
        turn = turn_between(mover.way, identity.heading(who) << 8)
        body = Body(is_friend, build.step(his), his_weight, apart, at, turn, _turned_into(at, direction_of(turn)))
        stops = _is_stopped_by(own, mover, other, body)
        if stops and at.x > 0:
            lean -= signed_like(closeness, at.y)
            pace = min(pace, apart * apart // HEADWAY) if is_friend and apart < mover.headway else pace
        if stops and abs(at.y) < (2 * at.x if mover.swings and is_friend else at.x):
            if not is_friend and outweighs(own.weight, his_weight):
                gap = max(gap, own.press)
            room = min(room, gap)
            is_held = is_held or (gap < mover.ahead and not is_running)
        if apart < contact:
            force = (contact - apart) * ((his_weight << 7) // (his_weight + own.weight))
            shove = _push_from(mover, other, body, force, stops)
            push = Vec(push.x + shove.x, push.y + shove.y)
            is_squeezed = mover.headway != 0 and 8 * (contact - apart) > contact and -2 * at.x < apart
            if is_squeezed and is_friend and not manner.settled(other.manner):
                is_wedged = True
                # Two who squeeze into a gap would jam it, so one of them stops.
                is_rival = is_running or abs(turn) >= c.FRONT_ARC
                if is_rival and goes_first(his_weight, identity.id(who), own.weight, own.number):
                    room = min(room, 0)
    return Felt(room, left, right, pace, lean, is_held, is_wedged, push, nearest)


@kernel
def press_through(i: int, h: int, move: Vec, size: int) -> int:
    """Jostle those whom he presses on. Returns how much of a fine move of a narrow size he may make, in 256ths.

    He may take only half the gap between his core and another's, since the other moves too.
    """
    herd = herds[h]
    radius = herd.radius
    first = herd.world_first
    widest = radius + widest_near(i, h)
    share = 256
    storey = storey_of(i)
    has_storeys = works.rule and not soldiers[i].afield
    for other in near(grid_of(h), spot_of(i), max(widest, core_of(widest) + 2 * size), OTHERS):
        if has_storeys and not can_touch(i, h, storey, other.n):
            continue
        contact = radius + other.radius
        apart = root(other.x * other.x + other.y * other.y)
        closing = (other.x * move.x + other.y * move.y) // apart
        if closing > 0:
            share = min(share, (max(apart - core_of(contact), 0) << 15) // closing)
        if apart < contact and neighbours[other.n].step != 0:
            atomic_or(inboxes[first + neighbours[other.n].id].blows, JOSTLED)
    return share


@kernel
def feel_backing(i: int, h: int, is_near: bool) -> None:
    """While his herd fights, he gains most of the weight of the heaviest friend who stands close behind him."""
    me = soldiers[i]
    herd = herds[h]
    heaviest = 0
    if is_near and herd.fighting != 0 and herd.routing == 0:
        heading = me.heading
        way = direction_of(heading)
        radius = herd.radius
        grid = grid_of(h)
        spot = spot_of(i)
        # A circle of this radius, as far behind him, holds the quarter that counts.
        behind = (13 * (radius + widest_near(i, h)) >> 3) + 4
        back = Vec(times_unit(behind, way.x), times_unit(behind, way.y))
        for other in near(grid, Vec(spot.x - back.x, spot.y - back.y), behind + 3, EVERYONE):
            offset = Vec(other.x - back.x, other.y - back.y)
            at = _turned_into(offset, way)
            if abs(at.y) < -at.x and manner.team(other.manner) == grid.team:
                contact = radius + other.radius
                his = neighbours[other.n].build
                is_close = is_within(offset.x, offset.y, 9 * contact >> 2)
                is_with_him = abs(turn_between(heading, neighbours[other.n].heading << 8)) < c.FLANK_ARC
                if is_close and is_with_him and build.step(his) != 0:
                    heaviest = max(heaviest, build.weight(his))
    me.backing = min(14 * heaviest // herd.mass, MOST_BACKING)
