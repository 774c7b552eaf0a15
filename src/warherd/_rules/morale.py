"""Morale belongs to the herd: losses wear it down for good, and shock for a while."""

from warherd._kernel.arithmetic import (
    Vec,
    bearing,
    length_of,
    polar,
    share_of,
    turn_between,
)
from warherd._kernel.language import atomic_add, kernel
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import FLAG, arrived, some_of_herd
from warherd._rules.core.grid import is_fighting, is_standing, weight_of
from warherd._rules.core.wounds import herd_of, leave_the_fight
from warherd._rules.declaring import Herds, Rule, derived, of_herds, stored
from warherd._rules.tables import herds, look, musters, neighbours, soldiers, tallies, worlds
from warherd._scenario.plan import Plan

# Morale is in hundredths of a point.
BESET_DIVISOR = 4
DEEP = 16  # the backing of more than one rank
PANIC_SHOCK = 50
PANIC_DISTANCE = 40 * c.NEAR_METRE
RALLY_DISTANCE = 30 * c.NEAR_METRE
CORNERED_TICKS = 5 * c.SECOND
RALLY_TICKS = 10 * c.SECOND


def _morale(plan: Plan, _: Herds) -> list[int]:
    """The raised have none, since their herd has no size to measure losses by."""
    kinds = [max(round(kind.stats.morale * 100), 1) if kind.stats.morale else 0 for kind in plan.kinds]
    return [0 if herd.risen else kinds[herd.kind] for herd in plan.herds]


rule = Rule("morale", revision=4, in_use=lambda plan: any(kind.stats.morale for kind in plan.kinds), allows_rest=True)
rule.columns(
    herds,
    morale=of_herds("morale", "What losses and shock must reach to rout it, or 0 if it never routs.", _morale),
    losses=stored("morale", "The share of it that was gone at the last muster.", (0, c.WHOLE)),
    shock=stored("morale", "What recent events have cost. It fades.", (-c.WHOLE, 1 << 24)),
    beset=stored("soldiers", "Those who fought back to back at the last muster.", some_of_herd),
    hurt=stored("flag", "Some of the living were wounded at the last muster.", FLAG),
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
    wounded=derived("soldiers", "Those with less than their full health."),
    outward=derived("soldiers", "How many more of them face away from its centre than toward it."),
)


@kernel
def sees_friends_run(h: int) -> bool:
    herd = herds[h]
    for other in range(herd.world_herd, herd.world_herd + herd.world_herds):
        friends = herds[other]
        if friends.was_routing == 0 or friends.team != herd.team or other == h:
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
    spirit = herd.morale - losses - herd.shock + herd.cheer
    has_cause = alive < herd.count or herd.hurt != 0 or herd.cheer < 0
    is_safe = herd.gap > RALLY_DISTANCE and tick - herd.routed_at >= RALLY_TICKS
    # Men who cannot get away would otherwise stand for ever, and plug the gap that they fill.
    is_cornered = 3 * herd.running < alive and tick - herd.routed_at >= CORNERED_TICKS
    if herd.routing == 0 and spirit <= 0 and herd.at_bay == 0 and has_cause:
        herd.routing = 1
        herd.routed_at = tick
        herd.loose = 1
        atomic_add(worlds[h].standing[herd.team], -alive)
    elif herd.routing != 0 and (is_cornered or (is_safe and 4 * spirit >= herd.morale)):
        herd.at_bay = int(is_cornered)
        herd.routing = 0
        atomic_add(worlds[h].standing[herd.team], alive)


@rule.runs(hooks.when_counted)
def count_fronts(h: int, first: int, end: int) -> None:
    herd = herds[h]
    if herd.morale == 0:
        return
    front = Vec(0, 0)
    outward = 0
    wounded = 0
    for i in range(first, end):
        me = soldiers[i]
        wounded += int(is_standing(me.look) and me.health < herd.health)
        if is_standing(me.look) and is_fighting(me.look):
            facing = polar(c.WAY_UNIT, me.heading)
            front = Vec(front.x + facing.x, front.y + facing.y)
            from_centre = bearing(me.x - herd.centre_x, me.y - herd.centre_y)
            outward += 1 if abs(turn_between(from_centre, me.heading)) < c.TURN // 4 else -1
    muster = musters[h]
    atomic_add(muster.front_x, front.x)
    atomic_add(muster.front_y, front.y)
    atomic_add(muster.outward, outward)
    atomic_add(muster.wounded, wounded)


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
    herd.hurt = int(musters[h].wounded != 0)
    herd.was_routing = int(herd.routing != 0 and tallies[h].alive != 0)


@kernel
def shake(victims: int) -> None:
    if herds[victims].morale != 0:
        atomic_add(tallies[victims].shaken, 1)


@rule.runs(hooks.blow_struck)
def strike_at_bay(damage: int, i: int, h: int, n: int, hit: int, tick: int) -> int:
    return damage >> 1 if herds[h].at_bay != 0 else damage


@rule.runs(hooks.blow_struck)
def shake_a_thin_line(damage: int, i: int, h: int, n: int, hit: int, tick: int) -> int:
    """A man with nobody behind him fears one with ranks at his back."""
    is_thin = soldiers[i].backing >= DEEP and not neighbours[n].backed
    if damage != 0 and is_thin and weight_of(i, h) > neighbours[n].weight:
        shake(herd_of(h, neighbours[n].id))
    return damage


@rule.runs(hooks.blow_lands)
def shake_from_behind(damage: int, i: int, h: int, victims: int, offset: Vec, exposure: int) -> int:
    if exposure > c.FRONT_ARC:
        shake(victims)
    return damage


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
