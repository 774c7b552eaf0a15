"""Steps. Six headings are tried at once against every body near by, so the order of neighbours cannot matter."""

from typing import NamedTuple

from warherd._kernel.arithmetic import Vec, clamped, hash_of, narrowed, pair_of, polar, signed_like, turn_between
from warherd._kernel.language import kernel, root
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import STREAM_VEER
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import OTHERS, Seen, near
from warherd._rules.core.wounds import set_state
from warherd._rules.tables import herds, identity, look, manner, neighbours, route, soldiers, wear
from warherd._rules.terrain import can_walk
from warherd._rules.tick.melee import widest_near

STAGGER = -1  # in place of an order, while he is pushed
ATTACK_ROUND = -2  # likewise, while he attacks by way of a waypoint
STALL_TICKS = 3
SHORTEST_PROBE = 16
TURN_RATE = c.TURN // 16
VEER_COS_1, VEER_SIN_1, VEER_COS_2, VEER_SIN_2, VEER_COS_3, VEER_SIN_3 = 222, 128, 128, 222, 0, 256
FAVOURING_LEFT, FAVOURING_RIGHT = 0b0111111, 0b1011111  # the headings that he tries
SIDESTEPS = 0b1111110
BARRED_FIRMLY, BARRED_BY_ENEMY, BARRED_BY_TRAFFIC, PASS_ON_THE_RIGHT = 1 << 7, 1 << 8, 1 << 9, 1 << 10


class Walker(NamedTuple):
    """What decides how near he may go to others. `first` and `members` are his herd's ids.

    `remaining` is the narrowed distance to his final place, or FAR if he has none.
    """

    order: int
    side: int
    first: int
    members: int
    heading: int
    radius: int
    remaining: int


@kernel
def ways_barred(offset: Vec, probe: Vec, allowance: int) -> int:
    """A bit for each heading whose step closes on a body by more than the allowance: straight, then left and right."""
    along = offset.x * probe.x + offset.y * probe.y
    across = offset.y * probe.x - offset.x * probe.y
    limit = allowance * 128
    barred = int(along * 256 > limit)
    barred |= int(along * VEER_COS_1 + across * VEER_SIN_1 > limit) << 1
    barred |= int(along * VEER_COS_1 - across * VEER_SIN_1 > limit) << 2
    barred |= int(along * VEER_COS_2 + across * VEER_SIN_2 > limit) << 3
    barred |= int(along * VEER_COS_2 - across * VEER_SIN_2 > limit) << 4
    barred |= int(along * VEER_COS_3 + across * VEER_SIN_3 > limit) << 5
    return barred | (int(along * VEER_COS_3 - across * VEER_SIN_3 > limit) << 6)


@kernel
def is_stranger(who: int, walker: Walker) -> bool:
    member = identity.id(who) - walker.first
    return member < 0 or member >= walker.members


@kernel
def may_brush_past(who: int, conduct: int, walker: Walker, is_ahead: bool) -> bool:
    """Whether he may pass a neighbour closer than their bodies allow, rather than queue behind him."""
    if walker.order == STAGGER:
        return True
    if manner.side(conduct) != walker.side or walker.order == c.ADVANCE:
        return False
    crossing = abs(turn_between(walker.heading, identity.heading(who) << 8)) > c.FRONT_ARC
    if walker.order == c.ATTACK:
        return manner.settled(conduct) or (crossing and manner.running(conduct))
    stranger = walker.order != ATTACK_ROUND and is_stranger(who, walker)
    return manner.settled(conduct) or crossing or stranger or not is_ahead


@kernel
def barred_by(other: Seen, walker: Walker, probe: Vec, size: int) -> int:
    square = other.x * other.x + other.y * other.y
    contact = walker.radius + other.radius
    core = (contact >> 1) + c.CORE_MARGIN
    notice = max(contact + size, core + 2 * size)
    if square >= notice * notice:
        return 0
    apart = root(square)
    who = neighbours[other.n].identity
    brushes = may_brush_past(who, other.manner, walker, 2 * (other.x * probe.x + other.y * probe.y) >= apart * size)
    space = core + c.CORE_MARGIN if brushes else contact
    # Each may take only half the gap between their cores, since the other steps too.
    allowance = min(size * size + max(0, square - space * space), apart * (apart - core))
    ways = ways_barred(Vec(other.x, other.y), probe, allowance)
    if (ways & 1) != 0 and not manner.running(other.manner):
        ways |= BARRED_FIRMLY
    if (ways & 1) != 0 and manner.side(other.manner) != walker.side:
        ways |= BARRED_BY_ENEMY
    if (ways & 1) != 0 and walker.remaining <= apart:
        ways |= SIDESTEPS  # his place is taken, and he would circle it for ever
    if (ways & 1) != 0 and brushes and not manner.settled(other.manner):
        turn = turn_between(walker.heading, identity.heading(who) << 8)
        traffic = walker.order > c.ATTACK and abs(turn) > c.FRONT_ARC and is_stranger(who, walker)
        ways |= BARRED_BY_TRAFFIC if traffic else 0
        ways |= PASS_ON_THE_RIGHT if abs(turn) > c.FLANK_ARC or (traffic and turn > 0) else 0
    return ways


@kernel
def obstacles(i: int, h: int, walker: Walker, size: int, enough: int) -> int:
    """The headings barred to a step of a narrowed size, with flags for who bars the first.

    It stops early once all the bits of `enough` are set.
    """
    spot = spot_of(i)
    probe = polar(size, walker.heading)
    widest = walker.radius + widest_near(i, h)
    window = max(widest + size, (widest >> 1) + c.CORE_MARGIN + 2 * size)
    barred = 0
    for other in near(grid_of(h), spot, window, OTHERS):
        barred |= barred_by(other, walker, probe, size)
        if (barred & enough) == enough:
            return barred
    return barred


@kernel
def veers_of(attempt: int, favours_left: bool) -> int:
    """The headings in the order tried, in veers to the left: 0, 1 and -1, 2 and -2, and 3 on his favoured side."""
    return (attempt + 1) >> 1 if ((attempt & 1) != 0) == favours_left else -((attempt + 1) >> 1)


@kernel
def open_heading(i: int, h: int, heading: int, stride: int, barred: int, favours_left: bool) -> int:
    """The first attempt that neither a body, the ground nor the field's edge forbids; or NONE."""
    herd = herds[h]
    start = Vec(soldiers[i].x, soldiers[i].y)
    half = Vec(herd.half_x, herd.half_y)
    for attempt in range(6):
        veers = veers_of(attempt, favours_left)
        if ((barred >> (2 * abs(veers) - int(veers > 0))) & 1) != 0:
            continue
        shift = polar(stride, heading + veers * c.VEER)
        end = Vec(start.x + shift.x, start.y + shift.y)
        spot = Vec(narrowed(start.x), narrowed(start.y))
        on_field = abs(end.x) <= half.x and abs(end.y) <= half.y
        if on_field and can_walk(h, spot, Vec(narrowed(end.x), narrowed(end.y))):
            return attempt
    return c.NONE


@kernel
def turned(word: int, heading: int) -> int:
    """A look, turned part of the way to a heading."""
    current = look.heading(word)
    return look.with_heading(word, (current + clamped(turn_between(current, heading), -TURN_RATE, TURN_RATE)) & 0xFFFF)


@kernel
def walk(i: int, h: int, heading: int, remaining: int, staggering: bool, tick: int) -> None:
    """Step along a heading, or the nearest open one, or else wait. A staggering man cannot sidestep."""
    me = soldiers[i]
    herd = herds[h]
    word = me.look
    plan = me.route
    order = STAGGER if staggering else (c.WITHDRAW if look.routing(word) else herd.order)
    steers = order != c.ADVANCE and not staggering
    stride = c.PUSH_STEP if staggering else min(remaining, herd.step * (100 - route.drag(plan)) // 100)
    size = max((stride + 255) >> 8, SHORTEST_PROBE)
    if steers and look.state(word) != c.RUN:
        plan = route.with_veers_left(plan, hash_of(herd.seed, tick, i - herd.world_first, STREAM_VEER) < 0)
    if steers and look.blocked(word):
        # He waits until there is room for several steps, so that a queue does not flicker.
        size = max(size, min(c.WAKING_PROBE, remaining >> 8))
    if order == c.ATTACK and route.waypoint(plan) != 0:
        order = ATTACK_ROUND
    first = herd.first - herd.world_first
    arriving = order > c.ATTACK and herd.marching == 0 and not look.routing(word) and route.waypoint(plan) == 0
    left = remaining >> 8 if arriving else c.FAR
    walker = Walker(order, herd.side, first, herd.count, heading, herd.radius, left)
    closes = herd.damage != 0 and order != c.WITHDRAW and not staggering
    # For one who is blocked already and far from the enemy, nothing matters but whether any heading is open.
    enough = -1
    if look.blocked(word) and look.state(word) != c.RUN and me.calm and herd.reach >= 2 * size:
        enough = FAVOURING_LEFT if route.veers_left(plan) else FAVOURING_RIGHT
    barred = 0
    while True:
        barred = obstacles(i, h, walker, size, enough) | (0 if steers else SIDESTEPS)
        if not closes or (barred & BARRED_BY_ENEMY) == 0 or size == SHORTEST_PROBE:
            break
        # A stride longer than his reach would never bring him to blows.
        size = max(size >> 1, SHORTEST_PROBE)
        stride = min(stride, size << 8)
    if (barred & (BARRED_BY_TRAFFIC | PASS_ON_THE_RIGHT)) != 0 and look.state(word) == c.RUN:
        # Head on, both keep right. Across, each goes behind the other, or they would carry each other off.
        plan = route.with_veers_left(plan, (barred & PASS_ON_THE_RIGHT) == 0)
    attempt = open_heading(i, h, heading, stride, barred, route.veers_left(plan))
    veers = veers_of(max(attempt, 0), route.veers_left(plan))
    if attempt != c.NONE:
        shift = polar(stride, heading + veers * c.VEER)
        me.x += shift.x
        me.y += shift.y
        me.moved = True
        me.motion = pair_of(shift.x >> 3, shift.y >> 3)
    state = c.IDLE
    if not staggering:
        word = turned(word, heading + signed_like((abs(veers) * c.VEER) >> 2, veers))
        stall = look.stall(word)
        waits = (barred & (BARRED_FIRMLY | 1)) == 1 and stall < STALL_TICKS and not look.blocked(word)
        state = c.RUN if attempt != c.NONE or waits else c.IDLE
        word = look.with_stall(word, 0 if attempt != c.NONE else (stall + 1 if waits else STALL_TICKS))
        # Gaps in another herd's traffic are brief, and men who slept through them would pile up.
        blocked = steers and state == c.IDLE and (look.blocked(word) or (barred & BARRED_BY_TRAFFIC) == 0)
        word = look.with_settled(look.with_blocked(word, blocked), blocked and remaining < 2 * herd.half_spacing)
    if attempt != c.NONE and not staggering:
        plan = route.with_veers_left(plan, veers > 0 or (veers == 0 and route.veers_left(plan)))
        worn = me.wear
        me.wear = wear.with_odometer(worn, (wear.odometer(worn) + narrowed(stride)) & 0xFFFF)
    me.route = plan
    if attempt != c.NONE and not staggering:
        hooks.after_step(i, h, veers)
    set_state(i, word, state, tick)
