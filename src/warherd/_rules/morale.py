"""Morale belongs to the herd: losses wear it down for good, and shock for a while."""

from warherd._kernel.arithmetic import (
    Vec,
    bearing,
    clamped,
    direction_of,
    length_of,
    polar,
    share_of,
    signed_like,
    turn_between,
)
from warherd._kernel.language import atomic_add, kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import FLAG, arrived, some_of_herd
from warherd._rules.core.grid import is_fighting, is_standing
from warherd._rules.core.wounds import leave_the_fight
from warherd._rules.declaring import Rule, derived, of_kind, stored
from warherd._rules.tables import herds, look, musters, soldiers, tallies, worlds
from warherd._scenario.spec import KindSpec

# Morale is in hundredths of a point.
BESET_DIVISOR = 4
PANIC_SHOCK = 50
PANIC_DISTANCE = 40 * c.NEAR_METRE
RALLY_DISTANCE = 30 * c.NEAR_METRE
CORNERED_TICKS = 5 * c.SECOND
RALLY_TICKS = 10 * c.SECOND


def _morale(stats: KindSpec) -> int:
    return max(round(stats.morale * 100), 1) if stats.morale else 0


rule = Rule("morale", revision=2, in_use=lambda plan: any(kind.stats.morale for kind in plan.kinds))
rule.columns(
    herds,
    morale=of_kind("morale", "What losses and shock must reach to rout it, or 0 if it never routs.", _morale),
    losses=stored("morale", "The share of it that was gone at the last muster.", (0, c.WHOLE)),
    shock=stored("morale", "What recent events have cost. It fades.", (-c.WHOLE, 1 << 24)),
    beset=stored("soldiers", "Those who fought back to back at the last muster.", some_of_herd),
    routing=stored("flag", "It runs away.", FLAG),
    was_routing=stored("flag", "It was seen to run at the last muster. Other herds read this one.", FLAG),
    routed_at=stored("tick", "When it last broke.", lambda facts: (0, facts.tick)),
    at_bay=stored("flag", "It could not get away, and fights on at half strength.", FLAG),
)
rule.columns(
    tallies,
    shaken=stored(
        "blows",
        "Those from the flank or rear, and charges, since the last muster.",
        lambda facts: (0, (arrived(facts) != 0) * c.FAR),
    ),
)
rule.columns(
    musters,
    front_x=derived("1/WAY_UNIT", "The sum of the directions in which its fighting men face."),
    front_y=derived("1/WAY_UNIT", "The sum of the directions in which its fighting men face."),
    outward=derived("soldiers", "How many more of them face away from its centre than toward it."),
)


@kernel
def sees_friends_run(h: int) -> bool:
    herd = herds[h]
    for other in range(herd.world_herd, herd.world_herd + herd.world_herds):
        friends = herds[other]
        if friends.was_routing == 0 or friends.side != herd.side or other == h:
            continue
        across = max(friends.west - herd.east, herd.west - friends.east)
        if max(across, max(friends.south - herd.north, herd.south - friends.north)) <= PANIC_DISTANCE:
            return True
    return False


@rule.runs(hooks.before_muster)
def update_morale(h: int, tick: int) -> None:
    herd = herds[h]
    alive = tallies[h].alive
    if herd.morale == 0 or alive == 0:
        return
    losses = share_of(herd.count - alive, herd.count)
    shaken = share_of(min(tallies[h].shaken, herd.count), herd.count)
    tallies[h].shaken = 0
    herd.shock += ((losses - herd.losses) >> 1) + (shaken >> 1) - ((herd.shock + 31) >> 5)
    herd.shock += share_of(herd.beset, herd.count) // BESET_DIVISOR
    herd.losses = losses
    # A herd has neither a gap nor a box before its first muster.
    if herd.routing == 0 and herd.gap != 0 and sees_friends_run(h):
        herd.shock += PANIC_SHOCK
    spirit = herd.morale - losses - herd.shock
    is_safe = herd.gap > RALLY_DISTANCE and tick - herd.routed_at >= RALLY_TICKS
    # Men who cannot get away would otherwise stand for ever, and plug the gap that they fill.
    is_cornered = 3 * herd.running < alive and tick - herd.routed_at >= CORNERED_TICKS
    if herd.routing == 0 and spirit <= 0 and herd.at_bay == 0:
        herd.routing = 1
        herd.routed_at = tick
        herd.loose = 1
        herd.course = (herd.course + c.TURN // 2) & 0xFFFF
        atomic_add(worlds[h].standing[herd.side], -alive)
    elif herd.routing != 0 and (is_cornered or (is_safe and 4 * spirit >= herd.morale)):
        herd.at_bay = int(is_cornered)
        herd.routing = 0
        atomic_add(worlds[h].standing[herd.side], alive)


@rule.runs(hooks.when_counted)
def count_fronts(h: int, first: int, end: int) -> None:
    herd = herds[h]
    if herd.morale == 0:
        return
    front = Vec(0, 0)
    outward = 0
    for i in range(first, end):
        me = soldiers[i]
        if is_standing(me.look) and is_fighting(me.look):
            facing = polar(c.WAY_UNIT, me.heading)
            front = Vec(front.x + facing.x, front.y + facing.y)
            from_centre = bearing(me.x - herd.centre_x, me.y - herd.centre_y)
            outward += 1 if abs(turn_between(from_centre, me.heading)) < c.TURN // 4 else -1
    muster = musters[h]
    atomic_add(muster.front_x, front.x)
    atomic_add(muster.front_y, front.y)
    atomic_add(muster.outward, outward)


@kernel
def beset_in(h: int) -> int:
    """How many fight with their backs to each other: facing outward, in ways that cancel. A circle is made for it."""
    herd = herds[h]
    if herd.formation == c.CIRCLE or musters[h].outward <= 0:
        return 0
    front = length_of(musters[h].front_x, musters[h].front_y)
    return max(3 * herd.fighting // 4 - front // c.WAY_UNIT, 0)


@rule.runs(hooks.after_count)
def take_stock(h: int) -> None:
    herd = herds[h]
    herd.beset = beset_in(h)
    herd.was_routing = int(herd.routing != 0 and tallies[h].alive != 0)


@kernel
def shake(victims: int) -> None:
    if herds[victims].morale != 0:
        atomic_add(tallies[victims].shaken, 1)


@rule.runs(hooks.blow_struck)
def strike_at_bay(damage: int, i: int, h: int, n: int, hit: int, tick: int) -> int:
    return damage >> 1 if herds[h].at_bay != 0 else damage


@rule.runs(hooks.blow_lands)
def shake_from_behind(damage: int, i: int, h: int, victims: int, offset: Vec, exposure: int) -> int:
    if exposure > c.FRONT_ARC:
        shake(victims)
    return damage


@kernel
def refuge_of(h: int, spot: Vec) -> Vec:
    """Where the field ends, straight away from what routed the herd."""
    herd = herds[h]
    way = direction_of(herd.course)
    edge = Vec(signed_like(herd.half_x >> 8, way.x), signed_like(herd.half_y >> 8, way.y))
    to_side = (abs(edge.x - spot.x) << 7) // max(abs(way.x) >> 7, 1)
    to_end = (abs(edge.y - spot.y) << 7) // max(abs(way.y) >> 7, 1)
    flight = polar(min(to_side, to_end) + c.SQUARE, herd.course)
    x = clamped(spot.x + flight.x, -abs(edge.x), abs(edge.x))
    return Vec(x, clamped(spot.y + flight.y, -abs(edge.y), abs(edge.y)))


@rule.runs(hooks.after_acting)
def flee_the_field(stays: bool, i: int, h: int) -> bool:
    me = soldiers[i]
    herd = herds[h]
    word = me.look
    if not look.routing(word) or min(herd.half_x - abs(me.x), herd.half_y - abs(me.y)) >= herd.step + c.METRE:
        return stays
    me.look = look.with_presence(word, c.FLED)
    leave_the_fight(h)
    atomic_add(tallies[h].fled, 1)
    return False
