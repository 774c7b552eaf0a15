"""Missiles. A shooter throws darts at the map round his mark until one finds a man, so a shot's cost is bounded."""

from collections.abc import Callable

import numpy as np

from warherd._kernel.arithmetic import (
    Vec,
    bearing,
    clamped,
    divided,
    hash_of,
    is_within,
    length_of,
    pair_of,
    roll_of,
    scaled,
    scramble,
    unpaired,
)
from warherd._kernel.language import kernel, wrapping
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import within_field
from warherd._rules.core.grid import grid_of, spot_of
from warherd._rules.core.neighbours import ENEMIES, exposure_of, in_box, offset_to, position_of, tie_of, ties_at
from warherd._rules.core.sighting import least_distance
from warherd._rules.core.squares import Sighting, is_marked, map_origin, map_word, stamp_of
from warherd._rules.core.wounds import against, herd_of, note_action, wound
from warherd._rules.declaring import ANY, Column, Facts, Herds, Rule, derived, of_herds, of_kind, stored, stored_flag
from warherd._rules.formations import is_loose
from warherd._rules.quantities import chance, points, timer
from warherd._rules.tables import arrows, herds, musters, neighbours, soldiers
from warherd._rules.terrain import can_hit, height_factor, in_forest
from warherd._scenario.checking import dotted
from warherd._scenario.plan import Plan, steps
from warherd._scenario.spec import RangedSpec
from warherd._schema import limits
from warherd._schema.angles import Integers
from warherd._schema.errors import InputError

DARTS = 12
WIDEST_SCATTER = 64 * c.NEAR_METRE
DART_WINDOW = 2 * c.NEAR_METRE
LAST_DART_WINDOW = 16 * c.NEAR_METRE
SHOT_PER_HEIGHT = 1  # in 1/WHOLE for each narrowed step


def _of_weapon(unit: str, meaning: str, value: Callable[[RangedSpec], int]) -> Column:
    return of_kind(unit, meaning, lambda stats: value(stats.ranged) if stats.ranged else 0)


def _arrow_slots(plan: Plan, rows: Herds) -> list[int]:
    slots = [0] * len(rows)
    for h in np.flatnonzero(rows["arrow_step"]):
        row = {name: int(rows[name][h]) for name in ("shot_range", "arrow_step", "shot_interval", "interval", "ammo")}
        kind = plan.kinds[plan.herds[h].kind]
        flight = max(1, (row["shot_range"] << 8) // row["arrow_step"])
        # A blow between two shots can bring the second forward.
        soonest = min(row["shot_interval"], row["interval"] if kind.stats.damage else c.FAR) // c.TIMER_TICK
        aloft = min(-(-flight // soonest), row["ammo"] if row["ammo"] > 0 else c.FAR)
        if aloft > limits.MAX_ARROWS_EACH:
            raise InputError(
                f"{dotted(['kinds', kind.name, 'ranged', 'speed'])}: one soldier would have {aloft:,} shots in the "
                f"air, and the limit is {limits.MAX_ARROWS_EACH}; raise the speed or the interval"
            )
        slots[h] = 1 << (aloft - 1).bit_length()
    return slots


def _first_arrows(_: Plan, rows: Herds) -> Integers:
    each = rows["arrow_slots"].astype(np.int64) * rows["count"]
    if each.sum() > limits.MAX_ARROWS:
        raise InputError(f"herds: {each.sum():,} arrows could be in the air; the limit is {limits.MAX_ARROWS:,}")
    return np.cumsum(each) - each


def _flown(facts: Facts) -> tuple[int, Integers]:
    return 0, np.maximum(facts.column("arrow.flight") - 1, 0)


rule = Rule("ranged", revision=3, in_use=lambda plan: any(kind.stats.ranged for kind in plan.kinds))
STREAM_SHOT, STREAM_DART, STREAM_VICTIM, STREAM_COVER, STREAM_SECOND_LOOK = map(rule.stream, (6, 7, 8, 9, 11))
rule.columns(
    herds,
    shield=of_kind("1/CERTAIN", "Of stopping a shot from the front.", lambda stats: chance(stats.shield / 100)),
    shot_range=_of_weapon("narrow", "Or 0 if he has no weapon.", lambda bow: max(int(bow.range * c.NEAR_METRE), 1)),
    shot_damage=_of_weapon("health", "Of a hit.", lambda bow: points(bow.damage)),
    shot_interval=_of_weapon("1/TIMER_TICK", "Between shots.", lambda bow: timer(bow.interval)),
    shot_chance=_of_weapon("1/CERTAIN", "Of a hit.", lambda bow: chance(bow.hit_chance)),
    ammo=_of_weapon("shots", "Or NONE if they are endless.", lambda bow: c.NONE if bow.ammo is None else bow.ammo),
    arrow_step=_of_weapon(
        "fine", "In a tick, or 0 if it hits at once.", lambda bow: steps((bow.speed or 0) / c.SECOND)
    ),
    arrow_slots=of_herds("arrows", "For each soldier: a power of two, or 0.", _arrow_slots),
    arrow_first=of_herds("arrow", "Its first soldier's first. Packing adds the world's.", _first_arrows),
    longest_range=of_herds("narrow", "In the world.", lambda _, rows: rows["shot_range"].max()),
)
rule.columns(
    soldiers,
    mark=stored("pair of metres", "Where he shoots.", ANY),
    in_range=stored_flag("route", "He has somebody to shoot at."),
    shots=stored("shots", "How many he has loosed, wrapping.", ANY).within("wear", 16),
)
rule.columns(
    arrows,
    x=stored("fine", "Where it was shot from.", lambda facts: within_field(facts, 0)),
    y=stored("fine", "Where it was shot from.", lambda facts: within_field(facts, 1)),
    victim=stored("id", "Whom it follows.", lambda facts: (0, facts.plan.soldiers - 1)),
    damage=stored("health", "What it will do: 0 for a miss.", (0, c.MAX_DAMAGE)),
    flown=stored("ticks", "Since it was shot.", _flown).within("timing", 16),
    flight=stored("ticks", "From shot to landing, or 0 if the row is free.", ANY).within("timing", 16),
)
rule.columns(musters, in_range=derived("soldiers", "Those who have somebody to shoot at."))


@kernel
def has_ammo(i: int, h: int) -> bool:
    herd = herds[h]
    return herd.shot_range != 0 and (herd.ammo == c.NONE or soldiers[i].shots < herd.ammo)


@kernel
def mark_of(i: int) -> Vec:
    metres = unpaired(soldiers[i].mark)
    return Vec(metres.x * c.NEAR_METRE, metres.y * c.NEAR_METRE)


@kernel
def enemy_by_lot(h: int, spot: Vec, dart: Vec, window: int, lot: int) -> int:
    """One of the enemies in range within a window round a dart, each as likely as the next."""
    limit = herds[h].shot_range
    best = c.NONE
    least = 0
    low = Vec(dart.x - window, dart.y - window)
    for other in in_box(grid_of(h), spot, low, Vec(dart.x + window, dart.y + window), ENEMIES):
        draw = tie_of(lot, other.n)
        if is_within(other.x, other.y, limit) and (best == c.NONE or draw < least):
            best = other.n
            least = draw
    return best


@kernel
def square_in_range(h: int, spot: Vec, lot: int, tick: int) -> Vec:
    """The centre of an enemy's square that is partly in range, by lot; or FAR. It is for when there are few."""
    herd = herds[h]
    origin = map_origin(h)
    best = Vec(c.FAR, c.FAR)
    least = 0
    level = herd.top_level
    column = 0
    row = 0
    while True:
        corner = Vec(((column << level) - origin.x) << c.SQUARE_SHIFT, ((row << level) - origin.y) << c.SQUARE_SHIFT)
        span = (c.SQUARE << level) - 1
        dx = clamped(spot.x, corner.x, corner.x + span) - spot.x
        holds = is_within(dx, clamped(spot.y, corner.y, corner.y + span) - spot.y, herd.shot_range)
        holds = holds and is_marked(map_word(h, level, column, row), stamp_of(tick), 0xFFFF ^ (1 << herd.side))
        if holds and level > 0:
            level -= 1
            column *= 2
            row *= 2
            continue
        draw = scramble(lot ^ pair_of(column - origin.x, row - origin.y))
        if holds and (best.x == c.FAR or draw < least):
            best = Vec(corner.x + (c.SQUARE >> 1), corner.y + (c.SQUARE >> 1))
            least = draw
        while (column & row & 1) != 0:
            level += 1
            column >>= 1
            row >>= 1
        if level == herd.top_level:
            break
        row ^= column & 1
        column ^= 1
    return best


@kernel
def choose_mark(i: int, h: int, enemy: Vec, sighting: Sighting, quarry: int, tick: int) -> None:
    herd = herds[h]
    me = soldiers[i]
    spot = spot_of(i)
    mark = enemy
    ready = sighting.apart != c.FAR and has_ammo(i, h)
    in_range = ready and is_within(enemy.x - spot.x, enemy.y - spot.y, herd.shot_range)
    if ready and not in_range and quarry == c.NONE and least_distance(sighting) <= herd.shot_range:
        # The nearest square need not hold the nearest man. One more at each muster keeps the cost bounded.
        lot = hash_of(herd.seed, tick, i - herd.world_first, STREAM_SECOND_LOOK)
        about = mark_of(i) if me.in_range else square_in_range(h, spot, lot, tick)
        other = c.NONE
        if about.x != c.FAR:
            other = enemy_by_lot(h, spot, about, c.SQUARE >> 1, ties_at(h, tick))
        in_range = other != c.NONE
        if in_range:
            mark = position_of(other)
    in_range = in_range and can_hit(h, spot, mark)
    me.in_range = in_range
    me.mark = pair_of(divided(mark.x, c.NEAR_METRE), divided(mark.y, c.NEAR_METRE)) if in_range else 0


@kernel
def choose_victim(i: int, h: int, tick: int) -> int:
    herd = herds[h]
    spot = spot_of(i)
    mark = mark_of(i)
    lot = hash_of(herd.seed, tick, i - herd.world_first, STREAM_VICTIM)
    toss = hash_of(herd.seed, tick, i - herd.world_first, STREAM_DART)
    # A named target is not to be lost among its neighbours.
    scatter = min(herd.shot_range >> 1, WIDEST_SCATTER) if herd.quarry == 0 else c.SQUARE
    for darts in range(DARTS + 1):
        toss = scramble(wrapping(toss + darts))
        spread = max(scatter >> (darts // 3), DART_WINDOW) >> 6 if darts < DARTS else 0
        dart = Vec(mark.x + (2 * (toss & 63) - 63) * spread, mark.y + (2 * ((toss >> 8) & 63) - 63) * spread)
        victim = enemy_by_lot(h, spot, dart, DART_WINDOW if darts < DARTS else LAST_DART_WINDOW, lot)
        if victim != c.NONE and can_hit(h, spot, position_of(victim)):
            return victim
    return c.NONE


@kernel
def shot_damage(i: int, h: int, n: int, tick: int) -> int:
    """What a well-aimed shot does: nothing if a shield or a tree is in its way."""
    herd = herds[h]
    spot = spot_of(i)
    offset = offset_to(n, spot)
    victims = herd_of(h, neighbours[n].id)
    exposed = c.CERTAIN - herds[victims].shield if exposure_of(n, offset) <= c.FRONT_ARC else c.CERTAIN
    if in_forest(h, position_of(n)):
        exposed >>= 1
    if roll_of(herd.seed, tick, i - herd.world_first, STREAM_COVER) >= exposed:
        return 0
    height = height_factor(h, spot, offset, SHOT_PER_HEIGHT, c.WHOLE // 2)
    return against(h, victims, scaled(herd.shot_damage, height))


@kernel
def arrows_of(i: int, h: int) -> int:
    return herds[h].arrow_first + (i - herds[h].first) * herds[h].arrow_slots


@kernel
def release_shot(i: int, h: int, tick: int) -> bool:
    """False if he finds nobody to shoot at."""
    herd = herds[h]
    number = i - herd.world_first
    hits = roll_of(herd.seed, tick, number, STREAM_SHOT) < herd.shot_chance
    if not hits and herd.arrow_step == 0:
        return True  # a miss that nobody sees needs no victim
    n = choose_victim(i, h, tick)
    if n == c.NONE:
        return False
    victim = neighbours[n].id
    damage = 0
    if hits:
        damage = shot_damage(i, h, n, tick)
    if herd.arrow_step == 0:
        wound(h, victim, damage, number, tick)
        return True
    offset = offset_to(n, spot_of(i))
    arrow = arrows[arrows_of(i, h) + (soldiers[i].shots & (herd.arrow_slots - 1))]
    arrow.x = soldiers[i].x
    arrow.y = soldiers[i].y
    arrow.victim = victim
    arrow.damage = damage
    arrow.flown = 0
    arrow.flight = max(1, (length_of(offset.x, offset.y) << 8) // herd.arrow_step)
    return True


@kernel
def is_free_to_shoot(i: int, h: int) -> bool:
    herd = herds[h]
    if herd.shot_range == 0 or not soldiers[i].in_range:
        return False
    order = herd.order
    standing = soldiers[i].settled and herd.marching == 0
    seeking = order == c.ATTACK and is_loose(i, h)
    willing = herd.routing == 0 and order != c.WITHDRAW and (order < c.ATTACK or standing or seeking)
    return willing and has_ammo(i, h)


@kernel
def draw_bow(i: int) -> bool:
    """Face the mark. True if a shot falls due."""
    me = soldiers[i]
    spot = spot_of(i)
    mark = mark_of(i)
    me.heading = bearing(mark.x - spot.x, mark.y - spot.y)
    left = me.timer - c.TIMER_TICK
    me.timer = left
    return left <= 0


@kernel
def shoot(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    if release_shot(i, h, tick):
        me.timer += herds[h].shot_interval
        me.shots = (me.shots + 1) & 0xFFFF
        note_action(h, tick)
    else:
        me.timer += c.TIMER_TICK
        me.in_range = False


@rule.runs(hooks.before_acting)
def fly_arrows(i: int, h: int, tick: int) -> None:
    """His arrows fly on, whether or not he lives."""
    if herds[h].arrow_slots == 0:
        return
    first = arrows_of(i, h)
    for slot in range(herds[h].arrow_slots):
        arrow = arrows[first + slot]
        if arrow.timing == 0:
            continue
        arrow.flown += 1
        if arrow.flown == arrow.flight:
            wound(h, arrow.victim, arrow.damage, i - herds[h].world_first, tick)
            arrow.timing = 0
