"""Charges, blows from the flank and the rear, bonuses against kinds, and cleaving. Stored files call it "shock"."""

import numpy as np

from warherd._kernel.arithmetic import Vec, bearing, clamped, scaled
from warherd._kernel.language import atomic_max, kernel, seldom
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.core.grid import spot_of
from warherd._rules.core.neighbours import exposure_of, offset_to
from warherd._rules.core.wounds import against, herd_of, tick_of, wound
from warherd._rules.declaring import ANY, Herds, Rule, derived, kept, lookup, of_herds, of_kind, stored
from warherd._rules.morale import shake
from warherd._rules.quantities import factor, points
from warherd._rules.tables import herds, inboxes, neighbours, soldiers, tables
from warherd._scenario.checking import folded
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import Plan
from warherd._scenario.spec import KindSpec

FULL_MOMENTUM = 31
CHARGE_MOMENTUM = 16
LONGEST_PUSH = 15  # ticks. What a blast throws a man beyond that is in his `thrown`


def _is_used(stats: KindSpec) -> bool:
    return bool(stats.charge or stats.bonus or stats.cleave > 1 or stats.flank != 1 or stats.rear != 1)


def _bonus_rows(plan: Plan) -> list[int]:
    """For each herd; counted from 1 among the kinds that have a bonus."""
    has_one = np.array([bool(kind.stats.bonus) for kind in plan.kinds])
    return (np.cumsum(has_one) * has_one)[[herd.kind for herd in plan.herds]].tolist()


def bonus_against(bonus: dict[str, float], victim: Kind) -> int:
    times = next((bonus[name] for name in victim.lineage if name in bonus), 1.0)
    for tag in sorted(victim.labels.difference(victim.lineage)):
        times *= bonus.get(tag, 1.0)
    return min(factor(times), c.MOST_FACTOR)


@kept
def _bonuses(plan: Plan) -> list[int]:
    tables = ({folded(name): times for name, times in kind.stats.bonus.items()} for kind in plan.kinds)
    return [bonus_against(bonus, victim) for bonus in filter(None, tables) for victim in plan.kinds]


def _is_pushing(_: Plan, rows: Herds) -> bool:
    return bool((rows["impact"] | rows["throws"]).any())


rule = Rule("shock", revision=2, in_use=lambda plan: any(_is_used(kind.stats) for kind in plan.kinds), allows_rest=True)
rule.columns(
    herds,
    flank=of_kind("1/WHOLE", "Multiplies the blows that he takes from the side.", lambda stats: factor(stats.flank)),
    rear=of_kind("1/WHOLE", "Multiplies the blows that he takes from behind.", lambda stats: factor(stats.rear)),
    further_hits=of_kind("enemies", "Whom one blow can hit besides the first.", lambda stats: stats.cleave - 1),
    kinds=of_herds("kinds", "In the world.", lambda plan, _: len(plan.kinds)),
    bonus_row=of_herds("row + 1", "Its kind's row of `bonuses`, or 0.", lambda plan, _: _bonus_rows(plan)),
    bonuses=lookup("Rows of a factor against each kind, in 1/WHOLE.", _bonuses),
)

CHARGES = rule.part("charges", _is_pushing)
CHARGES.columns(
    herds,
    impact=of_kind("health", "Of a full charge.", lambda stats: points(stats.charge * stats.mass * stats.speed)),
    brace=of_kind("1/WHOLE", "The share of an impact that he returns.", lambda stats: factor(stats.brace)),
    pushable=of_herds("flag", "Somebody in the world can charge, or throw men back.", _is_pushing),
)
CHARGES.columns(
    soldiers,
    momentum=stored("1/FULL_MOMENTUM", "Gained by running straight.", ANY).within("route", 5),
    push_ticks=stored("ticks", "How much longer he staggers.", ANY).within("route", 4),
    push_heading=stored("1/256 turn", "The way that he was last pushed.", ANY).within("file", 8),
    charging=derived("flag", "The blow that falls due in this tick is a charge.").within("scratch", 1),
)
CHARGES.columns(inboxes, push=derived("ticks << 8 | 1/256 turn", "The hardest push that he got.", with_wound=True))


@rule.runs(hooks.blow_lands)
def find_weak_side(damage: int, i: int, h: int, victims: int, offset: Vec, exposure: int) -> int:
    if exposure <= c.FRONT_ARC:
        return damage
    return scaled(damage, herds[victims].rear if exposure > c.FLANK_ARC else herds[victims].flank)


@rule.runs(hooks.before_armor)
def add_bonus(damage: int, h: int, victims: int, weapon: int) -> int:
    herd = herds[h]
    if herd.bonus_row == 0:
        return damage
    return scaled(damage, tables[herd.bonuses + (herd.bonus_row - 1) * herd.kinds + herds[victims].kind])


@CHARGES.runs(hooks.may_rest)
def come_to_rest(is_still: bool, i: int, h: int) -> bool:
    return is_still and soldiers[i].momentum == 0 and soldiers[i].push_ticks == 0


@CHARGES.runs(hooks.after_step)
def gain_momentum(i: int, h: int, is_full: bool) -> None:
    if herds[h].impact != 0:
        soldiers[i].momentum = clamped(soldiers[i].momentum + (1 if is_full else -1), 0, FULL_MOMENTUM)


@CHARGES.runs(hooks.after_acting)
def lose_momentum(stays: bool, i: int, h: int) -> bool:
    me = soldiers[i]
    if herds[h].impact != 0 and (me.engaged or me.state != c.RUN or not me.moved):
        me.momentum = max(me.momentum - (tick_of(h) & 1 if me.moved else 2), 0)
    return stays


@CHARGES.runs(hooks.time_to_blow)
def strike_at_once(timer: int, i: int, h: int) -> int:
    me = soldiers[i]
    if herds[h].impact == 0:
        return timer
    charging = me.state == c.RUN and me.momentum >= CHARGE_MOMENTUM
    me.charging = charging
    return 0 if charging else timer


@kernel
def push_back(i: int, h: int, victim: int, ticks: int, heading: int, tick: int) -> None:
    """A push is read with the wound that it comes with, so there must be one."""
    first = herds[h].world_first
    if ticks != 0 and herds[herd_of(h, victim)].step != 0:
        atomic_max(inboxes[first + victim].push, (ticks << 8) | (((heading + 128) >> 8) & 255))
        wound(h, victim, 1, i - first, tick)


@seldom
def charge_home(i: int, h: int, n: int, tick: int) -> int:
    """Push a neighbour back and return the impact on him. If he is braced, it falls on the charger instead."""
    me = soldiers[i]
    herd = herds[h]
    offset = offset_to(n, spot_of(i))
    victim = neighbours[n].id
    victims = herd_of(h, victim)
    vigour = me.momentum * (100 - me.drag) * 100 // FULL_MOMENTUM
    impact = scaled(herd.impact, vigour)
    me.momentum >>= 1
    if herds[victims].brace != 0 and not neighbours[n].running and exposure_of(n, offset) <= c.FRONT_ARC:
        returned = against(victims, h, scaled(impact, herds[victims].brace), c.BLOW)
        wound(victims, i - herd.world_first, hooks.damage_taken(returned, i, h), victim, tick)
        me.momentum = 0
        return 0
    shake(victims)
    speed = scaled(herd.step, vigour) * c.SECOND >> 8
    push_ticks = min(speed * herd.mass // (herd.mass + herds[victims].mass) >> 7, LONGEST_PUSH)
    push_back(i, h, victim, push_ticks, bearing(offset.x, offset.y), tick)
    return impact


@CHARGES.runs(hooks.blow_struck)
def add_impact(damage: int, i: int, h: int, n: int, hit: int, tick: int) -> int:
    if hit != 0 or not soldiers[i].charging:
        return damage
    return min(damage + charge_home(i, h, n, tick), c.MAX_DAMAGE)


@CHARGES.runs(hooks.when_wounded)
def take_push(i: int, h: int, tick: int) -> None:
    push = inboxes[i].push
    if push != 0:
        soldiers[i].push_ticks = min(push >> 8, LONGEST_PUSH)
        soldiers[i].thrown = max((push >> 8) - LONGEST_PUSH, 0)
        soldiers[i].push_heading = push & 255


@kernel
def rush_of(i: int, h: int) -> int:
    """The stride with which his momentum carries him on into the enemy."""
    return hooks.his_step(herds[h].step, i) * min(soldiers[i].momentum, CHARGE_MOMENTUM) // CHARGE_MOMENTUM


@kernel
def is_staggering(i: int, h: int) -> bool:
    return herds[h].pushable != 0 and soldiers[i].push_ticks != 0


@kernel
def stagger_on(i: int) -> None:
    me = soldiers[i]
    if me.thrown != 0:
        me.thrown -= 1
    else:
        me.push_ticks -= 1
