"""Ranks. A herd's anchor marches and wheels, and each soldier makes for his place about it."""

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
    turn_between,
    unpaired,
)
from warherd._kernel.language import atomic_add, kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import FINE, FLAG
from warherd._rules.core.grid import is_standing
from warherd._rules.declaring import ANY, Facts, Rule, derived, of_herds, stored, stored_flag
from warherd._rules.effects import hastened
from warherd._rules.manoeuvres import RETIRING, RETIRING_PACE
from warherd._rules.tables import herds, musters, soldiers, tallies
from warherd._scenario.plan import OrderPlan, Plan
from warherd._schema import limits
from warherd._schema.enums import Formation, Order
from warherd._schema.errors import InputError

SLOW_PACE = 80
TURNS_PER_RADIAN = 41  # heading steps for one fine step of arc at one narrowed step of radius


def _forms_ranks(order: OrderPlan) -> bool:
    """A `hold` that changes the formation is a `move`."""
    return order.order >= Order.ATTACK or order.formation is not None or order.width is not None


def _is_used(plan: Plan) -> bool:
    return any(map(_forms_ranks, (*plan.first_orders, *plan.orders)))


rule = Rule("formations", revision=5, in_use=_is_used, by_order=True, allows_rest=True)
rule.columns(
    soldiers,
    "minds",
    aim_x=stored("fine", "Where he walks when he is loose.", FINE),
    aim_y=stored("fine", "Where he walks when he is loose.", FINE),
    place=stored(
        "pair of half spacings", "Ahead of the anchor, and to its left. Under hold, narrow from aim to post.", ANY
    ),
    ahead=stored("id + 1", "The man before him in his file, or 0.", ANY).within("file", 24),
    loose=stored_flag("route", "He has left the ranks or, under hold, his post."),
    steps_up=derived("flag", "He is to close a gap in his file at this muster.").within("scratch", 1),
)
rule.columns(
    herds,
    half_spacing=of_herds("fine", "Half from one place to the next.", lambda p, _: [h.half_spacing for h in p.herds]),
    quarry=stored("herd + 1", "The one that its order names, or 0.", lambda facts: (0, len(facts.herds))),
    goal_x=stored("fine", "Where its order leads.", FINE),
    goal_y=stored("fine", "Where its order leads.", FINE),
    formation=stored("Formation", "The shape of its places.", (0, max(Formation))),
    width=stored("soldiers", "In a rank, or 0 for the formation's own.", (0, limits.MAX_SOLDIERS)),
    extent=stored("narrow", "From the anchor to the farthest place.", (0, 4 * c.NARROW_LIMIT)),
    anchor_x=stored("fine", "The moving centre of its places.", FINE),
    anchor_y=stored("fine", "The moving centre of its places.", FINE),
    marching=stored("flag", "The anchor moved or wheeled in this tick.", FLAG),
    halted=stored("flag", "It attacks, but stands: in range, or with no enemy to find.", FLAG),
    loose=stored("flag", "All its men have left the ranks.", FLAG),
    drag=stored("percent", "The speed that its anchor gives up, so that its men keep up.", (0, 100)),
)
rule.columns(
    musters,
    lagging=derived("soldiers", "Those in the ranks who are not at their places."),
    drag=derived("percent", "The sum of the drag of those in the ranks."),
)


@rule.check
def _files_and_quarries_exist(facts: Facts) -> None:
    ahead, quarry, teams = facts.column("soldier.ahead"), facts.column("herd.quarry"), facts.herds["team"]
    if (
        (ahead != 0) & ((ahead <= facts.plan.offsets[facts.herd]) | (ahead > facts.plan.offsets[facts.herd + 1]))
    ).any():
        raise InputError("soldier.ahead: a man follows one of another herd")
    if (teams[quarry - 1] == teams)[quarry != 0].any():
        raise InputError("herd.quarry: a herd hunts its own side")


@kernel
def on_field(h: int, x: int, y: int) -> Vec:
    herd = herds[h]
    return Vec(clamped(x, -herd.half_x, herd.half_x), clamped(y, -herd.half_y, herd.half_y))


@kernel
def place_about(i: int, h: int, centre: Vec, front: Vec) -> Vec:
    """His place in a formation with this centre, which faces along the unit vector `front`."""
    place = unpaired(soldiers[i].place)
    half_spacing = herds[h].half_spacing
    ahead = place.x * half_spacing
    aside = place.y * half_spacing
    x = centre.x + times_unit(ahead, front.x) - times_unit(aside, front.y)
    return on_field(h, x, centre.y + times_unit(ahead, front.y) + times_unit(aside, front.x))


@kernel
def place_now(i: int, h: int) -> Vec:
    herd = herds[h]
    return place_about(i, h, Vec(herd.anchor_x, herd.anchor_y), direction_of(herd.heading))


@kernel
def is_loose(i: int, h: int) -> bool:
    return herds[h].loose != 0 or soldiers[i].loose


@kernel
def keeps_ranks(i: int, h: int) -> bool:
    return herds[h].order >= c.ATTACK and not is_loose(i, h)


@kernel
def notice_gap(i: int, h: int) -> None:
    """The half of closing up that reads the man ahead. He may write his own place only in a later pass."""
    ahead = soldiers[i].ahead
    steps_up = False
    if ahead != 0:
        leader = herds[h].world_first + ahead - 1
        ranks_apart = unpaired(soldiers[leader].place).x - unpaired(soldiers[i].place).x
        steps_up = ranks_apart > 2 or not is_standing(soldiers[leader].look)
    soldiers[i].steps_up = steps_up


@rule.runs(hooks.when_scouting)
def close_gap(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    if not me.steps_up:
        return
    me.steps_up = False
    leader = herds[h].world_first + me.ahead - 1
    if is_standing(soldiers[leader].look):
        me.place = (me.place & ~0xFFFF) | ((me.place + 2) & 0xFFFF)
    else:
        me.place = soldiers[leader].place
        me.ahead = soldiers[leader].ahead


@kernel
def heading_wanted(h: int, way: int, remaining: int) -> int:
    """Front to the way while there is far to go, unless the wheel would take longer than it is worth."""
    herd = herds[h]
    wanted = way
    if herd.order != c.ATTACK:
        if remaining < 2 * herd.extent + 2 * c.CONTACT or herd.stance == RETIRING:
            return herd.goal_heading
        if abs(turn_between(way, herd.goal_heading)) > c.TURN // 4 + c.WHEEL_SLACK:
            wanted = way + c.TURN // 2
    turn = abs(turn_between(herd.heading, wanted))
    arc = (turn >> 6) * (herd.extent >> 2) // TURNS_PER_RADIAN
    return herd.heading if turn < c.WHEEL_SLACK or 2 * arc > remaining else wanted


@rule.runs(hooks.before_tick)
def march(h: int, tick: int) -> None:
    herd = herds[h]
    herd.marching = 0
    if herd.order < c.ATTACK or herd.loose != 0 or herd.halted != 0 or tallies[h].alive == 0:
        return
    way = herd.course
    remaining = min(herd.gap, c.FAR >> 8) << 8
    if herd.order != c.ATTACK:
        way = bearing(herd.goal_x - herd.anchor_x, herd.goal_y - herd.anchor_y)
        remaining = length_of(herd.goal_x - herd.anchor_x, herd.goal_y - herd.anchor_y)
    # The outermost man walks the wheel and the march together, and can go no faster than the rest.
    stride = hastened(herd.step, herd.haste) * (100 - herd.drag) // 100
    if herd.stance == RETIRING:
        stride = stride * RETIRING_PACE >> 3
    if stride == 0:
        return
    extent = max(herd.extent, 1)
    rate = max((stride >> int(remaining != 0)) * TURNS_PER_RADIAN // extent, 1)
    turn = clamped(turn_between(herd.heading, heading_wanted(h, way, remaining >> 8)), -rate, rate)
    stride -= min(abs(turn) * herd.extent // TURNS_PER_RADIAN, stride >> 1)
    shift = polar(stride, way)
    anchor = on_field(h, herd.anchor_x + shift.x, herd.anchor_y + shift.y)
    if herd.order != c.ATTACK and remaining <= stride:
        anchor = Vec(herd.goal_x, herd.goal_y)
    herd.marching = int(turn != 0 or anchor.x != herd.anchor_x or anchor.y != herd.anchor_y)
    herd.heading = (herd.heading + turn) & 0xFFFF
    herd.anchor_x = anchor.x
    herd.anchor_y = anchor.y


@kernel
def is_lagging(i: int, h: int) -> bool:
    place = place_now(i, h)
    me = soldiers[i]
    return not is_within(narrowed(place.x - me.x), narrowed(place.y - me.y), herds[h].half_spacing >> 7)


@rule.runs(hooks.when_counted)
def count_laggards(h: int, first: int, end: int) -> None:
    herd = herds[h]
    if herd.order < c.ATTACK or (herd.order == c.ATTACK and herd.loose != 0):
        return
    lagging = 0
    drag = 0
    for i in range(first, end):
        if is_standing(soldiers[i].look):
            notice_gap(i, h)
            if keeps_ranks(i, h):
                lagging += int(is_lagging(i, h))
                drag += soldiers[i].drag
    atomic_add(musters[h].lagging, lagging)
    atomic_add(musters[h].drag, drag)


@kernel
def lead_attack(h: int, alive: int, agreement: int) -> None:
    """March in ranks until contact, or until the men disagree on where the enemy is. Archers halt in range."""
    herd = herds[h]
    in_range = musters[h].in_range
    enough = 2 * in_range >= alive if herd.halted != 0 else 10 * in_range >= 9 * alive
    herd.halted = int(herd.gap == c.FAR or enough or (in_range != 0 and 2 * herd.gap <= herd.shot_range))
    sighted = musters[h].sighted
    astray = agreement < sighted * (c.WAY_UNIT >> 1) or 2 * musters[h].roundabout > sighted
    astray = astray or abs(turn_between(herd.heading, herd.course)) > c.FLANK_ARC
    if herd.gap != c.FAR and (herd.gap <= c.CONTACT or herd.fighting != 0 or (astray and herd.halted == 0)):
        herd.loose = 1


@rule.runs(hooks.after_scouting)
def set_the_pace(h: int, alive: int) -> None:
    herd = herds[h]
    muster = musters[h]
    if herd.order == c.ATTACK and herd.loose == 0:
        lead_attack(h, alive, length_of(muster.way_x, muster.way_y))
    pace = 100 - muster.drag // alive
    if 8 * muster.lagging > alive:
        pace = pace * SLOW_PACE // 100
    herd.drag = 100 - pace
