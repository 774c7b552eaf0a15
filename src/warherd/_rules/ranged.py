"""Missiles. A shooter draws lots for his mark, so a volley spreads and a shot's cost is bounded."""

import numpy as np

from warherd._ground.plots import waypoint_spot
from warherd._ground.sites import door_row, doors, floor_row, floors, heart_of
from warherd._kernel.arithmetic import (
    Vec,
    bearing,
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
from warherd._kernel.language import kernel, seldom, wrapping
from warherd._kernel.semantics import MOST
from warherd._rules import aiming, hooks
from warherd._rules import constants as c
from warherd._rules.aiming import is_too_near, of_weapon, vigour_of
from warherd._rules.base import within_field
from warherd._rules.blasts import has_splash, prime, stray_from
from warherd._rules.core.grid import grid_of, is_standing, spot_of
from warherd._rules.core.neighbours import ENEMIES, exposure_of, in_box, offset_to, position_of, tie_of
from warherd._rules.core.sighting import enemy_teams
from warherd._rules.core.squares import (
    any_square_near,
    corner_of,
    holds,
    map_origin,
    node_after,
    nodes_about,
    offset_to_node,
)
from warherd._rules.core.wounds import against, herd_of, land_hit, note_action
from warherd._rules.declaring import ANY, Facts, Herds, Rule, derived, of_herds, of_kind, stored, stored_flag
from warherd._rules.formations import is_loose
from warherd._rules.manoeuvres import is_evading, is_falling_back
from warherd._rules.quantities import arrow_rows, beat_at, chance, extreme_factor, points, timer
from warherd._rules.tables import arrows, herds, musters, neighbours, soldiers
from warherd._rules.terrain import can_shoot, height_factor, in_forest
from warherd._rules.works import against_works, harm, own_map, storey_of
from warherd._scenario.checking import dotted
from warherd._scenario.plan import Plan, steps
from warherd._schema import limits
from warherd._schema.angles import Integers
from warherd._schema.errors import InputError

DRAWS = 16
BESIDE_MARK, FOCUS_SPAN, FAR_FROM_MARK = 2 * c.NEAR_METRE, 8 * c.NEAR_METRE, c.STIRRING_REACH
MOST_VANTAGE = 16 * c.NEAR_METRE
SHOT_PER_HEIGHT = 1  # in 1/WHOLE for each narrowed step


def _arrow_slots(plan: Plan, rows: Herds) -> list[int]:
    slots = [0] * len(rows)
    for h in np.flatnonzero(rows["arrow_step"]):
        row = {name: int(rows[name][h]) for name in ("shot_range", "arrow_step", "shot_interval", "interval", "ammo")}
        kind = plan.kinds[plan.herds[h].kind]
        farthest = row["shot_range"] + (row["shot_range"] >> 1 if plan.ground.sections else 0)
        flight = max(1, (farthest << 8) // row["arrow_step"])
        # A blow between two shots can bring the second forward.
        soonest = min(row["shot_interval"], row["interval"] if kind.stats.damage else c.FAR)
        beat = beat_at(extreme_factor(plan, kind, "attack_interval", min))
        soonest = max(soonest // beat, 1)
        # A shot with splash keeps its row through the tick in which it lands.
        flight += bool(rows["splashes"][h] & 1 << c.SHOT)
        aloft = min(-(-flight // soonest), row["ammo"] if row["ammo"] > 0 else c.FAR)
        if aloft > limits.MAX_ARROWS_EACH:
            hint = ", which effects can shorten by their multiply.attack_interval" if beat > c.TIMER_TICK else ""
            raise InputError(
                f"{dotted(['kinds', kind.name, 'ranged', 'speed'])}: one soldier would have {aloft:,} shots in the "
                f"air, and the limit is {limits.MAX_ARROWS_EACH}; raise the speed or the interval{hint}"
            )
        slots[h] = 1 << (aloft - 1).bit_length()
    return slots


def _first_arrows(_: Plan, rows: Herds) -> Integers:
    each = arrow_rows(rows)
    if each.sum() > limits.MAX_ARROWS:
        raise InputError(f"herds: {each.sum():,} arrows could be in the air; the limit is {limits.MAX_ARROWS:,}")
    return np.cumsum(each) - each


def _flown(facts: Facts) -> tuple[int, Integers]:
    return 0, np.maximum(facts.column("arrow.flight") - 1, 0)


rule = Rule("ranged", revision=5, in_use=lambda plan: any(kind.stats.ranged for kind in plan.kinds), allows_rest=True)
STREAM_SHOT, STREAM_MARK, STREAM_VICTIM, STREAM_COVER = map(rule.stream, (6, 7, 8, 9))
rule.columns(
    herds,
    shield=of_kind("1/CERTAIN", "Of stopping a shot from the front.", lambda stats: chance(stats.shield / 100)),
    shot_range=of_weapon("narrow", "Or 0 if he has no weapon.", lambda bow: max(int(bow.range * c.NEAR_METRE), 1)),
    shot_damage=of_weapon("health", "Of a hit.", lambda bow: points(bow.damage)),
    shot_interval=of_weapon("1/TIMER_TICK", "Between shots.", lambda bow: timer(bow.interval)),
    shot_chance=of_weapon("1/CERTAIN", "Of a hit.", lambda bow: chance(bow.hit_chance)),
    ammo=of_weapon("shots", "Or NONE if they are endless.", lambda bow: c.NONE if bow.ammo is None else bow.ammo),
    arrow_step=of_weapon("fine", "In a tick, or 0 if it hits at once.", lambda bow: steps((bow.speed or 0) / c.SECOND)),
    arrow_slots=of_herds("arrows", "For each soldier: a power of two, or 0.", _arrow_slots),
    arrow_first=of_herds("arrow", "Its first soldier's first. Packing adds the world's.", _first_arrows),
    world_soldiers=of_herds("soldiers", "In the world.", lambda plan, _: plan.soldiers),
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
def take_mark(i: int, mark: Vec) -> None:
    """Or give his up, if this is FAR."""
    me = soldiers[i]
    me.in_range = mark.x != c.FAR
    me.mark = pair_of(divided(mark.x, c.NEAR_METRE), divided(mark.y, c.NEAR_METRE)) if mark.x != c.FAR else 0


@kernel
def range_of(i: int, h: int) -> int:
    """A thirty-second more for each metre of rampart."""
    return herds[h].shot_range + (herds[h].shot_range * (min(soldiers[i].lift, MOST_VANTAGE) >> 4) >> 9)


@kernel
def is_in_range(h: int, spot: Vec, enemy: Vec, limit: int) -> bool:
    dx = enemy.x - spot.x
    dy = enemy.y - spot.y
    return is_within(dx, dy, limit) and not is_too_near(h, dx, dy) and can_shoot(h, spot, enemy)


@kernel
def enemy_by_lot(i: int, h: int, low: Vec, high: Vec, lot: int, focused: bool) -> int:
    """One of the enemies within range in a box, each as likely as the next or, if `focused`, of the weakest."""
    spot = spot_of(i)
    limit = range_of(i, h)
    best = c.NONE
    least = 0
    weakest = 0
    for other in in_box(grid_of(h), spot, low, high, ENEMIES):
        draw = tie_of(lot, other.n)
        vigour = vigour_of(i, h, herds[h].world_first + neighbours[other.n].id) if aiming.rule and focused else 0
        is_better = best == c.NONE or vigour < weakest or (vigour == weakest and draw < least)
        if is_within(other.x, other.y, limit) and not is_too_near(h, other.x, other.y) and is_better:
            best = other.n
            least = draw
            weakest = vigour
    return best


@seldom
def square_by_lot(h: int, spot: Vec, limit: int, lot: int, tick: int) -> Vec:
    """The corner of an enemy's square that is partly within range; or FAR."""
    best = Vec(c.FAR, c.FAR)
    least = 0
    origin = map_origin(h)
    for top in nodes_about(h, spot, limit):
        node = top
        while node.level != c.NONE:
            offset = offset_to_node(origin, node, spot)
            is_open = holds(h, node, enemy_teams(h), tick) and is_within(offset.x, offset.y, limit)
            if is_open and node.level == 0:
                corner = corner_of(origin, node)
                draw = scramble(lot ^ pair_of(corner.x >> c.SQUARE_SHIFT, corner.y >> c.SQUARE_SHIFT))
                if best.x == c.FAR or draw < least:
                    best = corner
                    least = draw
            node = node_after(origin, node, spot, is_open, top.level)
    return best


@kernel
def draw_for_mark(i: int, h: int, quarry: int, draw: int, tick: int) -> int:
    """An enemy, or NONE. Ids are fair to all, but where few are in range only the map finds them."""
    herd = herds[h]
    lot = scramble(wrapping(hash_of(herd.seed, tick, i - herd.world_first, STREAM_MARK) + draw))
    if draw < DRAWS:
        first = herd.world_first if quarry == c.NONE else herds[quarry].first
        other = first + (lot & MOST) % (herd.world_soldiers if quarry == c.NONE else herds[quarry].count)
        if is_standing(soldiers[other].look) and herds[soldiers[other].herd].team != herd.team:
            return other
    elif quarry == c.NONE:
        corner = square_by_lot(h, spot_of(i), range_of(i, h), lot, tick)
        if corner.x != c.FAR:
            far = Vec(corner.x + c.SQUARE - 1, corner.y + c.SQUARE - 1)
            n = enemy_by_lot(i, h, corner, far, lot, False)
            if n != c.NONE:
                return herd.world_first + neighbours[n].id
    return c.NONE


@kernel
def choose_mark(i: int, h: int, foe: int, quarry: int, tick: int) -> None:
    """For his next shot. If no draw gives a man whom he can hit, he tries his foe."""
    me = soldiers[i]
    spot = spot_of(i)
    is_armed = has_ammo(i, h)
    if is_armed and me.in_range and me.timer > c.MUSTER_TICKS * c.TIMER_TICK:
        return
    mark = Vec(c.FAR, c.FAR)
    weakest = MOST
    is_worth = is_armed and (me.in_range or any_square_near(h, spot, enemy_teams(h), range_of(i, h), tick))
    for draw in range(DRAWS + 1 + int(foe != c.NONE and is_standing(soldiers[foe].look)) if is_worth else 0):
        found = foe if draw > DRAWS else draw_for_mark(i, h, quarry, draw, tick)
        is_wanted = found != c.NONE and (herds[h].focus == 0 or vigour_of(i, h, found) < weakest)
        if is_wanted and is_in_range(h, spot, spot_of(found), range_of(i, h)):
            mark = spot_of(found)
            if herds[h].focus == 0:
                break
            weakest = vigour_of(i, h, found)
    take_mark(i, mark)


@kernel
def choose_victim(i: int, h: int, tick: int) -> int:
    """Somebody beside his mark or, if they have all moved or fallen, further from it."""
    spot = spot_of(i)
    mark = mark_of(i)
    lot = hash_of(herds[h].seed, tick, i - herds[h].world_first, STREAM_VICTIM)
    focused = herds[h].focus != 0
    span = FOCUS_SPAN if focused else BESIDE_MARK
    while span <= FAR_FROM_MARK:
        low = Vec(mark.x - span, mark.y - span)
        victim = enemy_by_lot(i, h, low, Vec(mark.x + span, mark.y + span), lot, focused)
        if victim != c.NONE and can_shoot(h, spot, position_of(victim)):
            return victim
        span *= 2
    return c.NONE


@kernel
def shot_damage(i: int, h: int, n: int, tick: int) -> int:
    """What a well-aimed shot does, or NONE if a shield, a battlement or a tree is in its way."""
    herd = herds[h]
    spot = spot_of(i)
    offset = offset_to(n, spot)
    victims = herd_of(h, neighbours[n].id)
    exposed = c.CERTAIN - herds[victims].shield if exposure_of(n, offset) <= c.FRONT_ARC else c.CERTAIN
    if neighbours[n].climbing:
        exposed = c.CERTAIN
    elif herd.arc == 0 and neighbours[n].storey > storey_of(i) + 1:
        exposed >>= 2
    if in_forest(h, position_of(n)):
        exposed >>= 1
    if roll_of(herd.seed, tick, i - herd.world_first, STREAM_COVER) >= exposed:
        return c.NONE
    height = height_factor(h, spot, offset, SHOT_PER_HEIGHT, c.WHOLE // 2)
    return against(h, victims, scaled(hooks.his_damage(herd.shot_damage, i, h), height), c.SHOT)


@kernel
def arrows_of(i: int, h: int) -> int:
    return herds[h].arrow_first + (i - herds[h].first) * herds[h].arrow_slots


@kernel
def spot_to_batter(i: int, h: int) -> Vec:
    """Of his passage. An arc comes down on its middle."""
    me = soldiers[i]
    ground = own_map(h)
    door = waypoint_spot(ground, max(doors[door_row(ground, 2 * me.passage - 2 + me.door)].waypoint, 1))
    return heart_of(floor_row(ground, me.passage)) if herds[h].arc != 0 else door


@kernel
def _loose(i: int, h: int, victim: int, damage: int, landing: Vec, distance: int) -> int:
    """Returns the arrow's row."""
    herd = herds[h]
    row = arrows_of(i, h) + (soldiers[i].shots & (herd.arrow_slots - 1))
    arrow = arrows[row]
    arrow.x = soldiers[i].x
    arrow.y = soldiers[i].y
    arrow.victim = victim
    arrow.section = 0
    arrow.damage = max(damage, 0)
    arrow.dosed = int(damage != c.NONE and herd.shot_dose != 0)
    arrow.landing_x = landing.x
    arrow.landing_y = landing.y
    arrow.flown = 0
    arrow.flight = max(1, (distance << 8) // herd.arrow_step)
    return row


@kernel
def _shoot_at_works(i: int, h: int, hits: bool, tick: int) -> None:
    herd = herds[h]
    there = spot_to_batter(i, h)
    distance = length_of(there.x - spot_of(i).x, there.y - spot_of(i).y)
    section = floors[floor_row(own_map(h), soldiers[i].passage)].section
    damage = hooks.his_damage(herd.shot_damage, i, h)
    landing = Vec(0, 0)
    if has_splash(h, c.SHOT):
        landing = there if hits else stray_from(i, h, there, distance, tick)
    else:
        damage = against_works(damage, herd.shot_siege) if hits else 0
    if herd.arrow_step != 0:
        row = _loose(i, h, 0, damage, landing, distance)
        arrows[row].section = section + 1
    elif has_splash(h, c.SHOT):
        prime(i, landing, damage, c.SHOT, c.NONE)
    else:
        harm(i, h, section, damage, tick)


@kernel
def release_shot(i: int, h: int, tick: int) -> bool:
    """False if he finds nobody to shoot at."""
    herd = herds[h]
    hits = roll_of(herd.seed, tick, i - herd.world_first, STREAM_SHOT) < hooks.his_chance(herd.shot_chance, i, h)
    if soldiers[i].bombards and soldiers[i].passage != 0:
        _shoot_at_works(i, h, hits, tick)
        return True
    splashes = has_splash(h, c.SHOT)
    if not hits and herd.arrow_step == 0 and not splashes:
        return True  # a miss that nobody sees needs no victim
    n = choose_victim(i, h, tick)
    if n == c.NONE:
        return False
    victim = neighbours[n].id
    offset = offset_to(n, spot_of(i))
    distance = length_of(offset.x, offset.y)
    damage = c.NONE
    landing = Vec(0, 0)
    if splashes:
        damage = hooks.his_damage(herd.shot_damage, i, h)
        landing = position_of(n) if hits else stray_from(i, h, position_of(n), distance, tick)
    elif hits:
        damage = shot_damage(i, h, n, tick)
    if herd.arrow_step == 0:
        if splashes:
            prime(i, landing, damage, c.SHOT, c.NONE)
        elif damage != c.NONE:
            land_hit(i, h, victim, damage, c.SHOT, tick)
        return True
    _loose(i, h, victim, damage, landing, distance)
    return True


@kernel
def halt_to_shoot(h: int) -> int:
    """How long before his shot a man stops, who shoots as he falls back."""
    return max(herds[h].shot_interval >> 2, herds[h].windup)


@kernel
def is_free_to_shoot(i: int, h: int) -> bool:
    herd = herds[h]
    if herd.shot_range == 0 or not soldiers[i].in_range:
        return False
    order = herd.order
    standing = (soldiers[i].settled or soldiers[i].blocked) and (herd.marching == 0 or is_loose(i, h))
    seeking = order == c.ATTACK and is_loose(i, h)
    if is_evading(i, h) or is_falling_back(h):
        seeking = soldiers[i].timer <= halt_to_shoot(h)
        # A shot leaves him settled, so that is no sign that he has nowhere to go.
        standing = False
    willing = herd.routing == 0 and order != c.WITHDRAW and (order < c.ATTACK or standing or seeking)
    return willing and has_ammo(i, h)


@kernel
def draw_bow(i: int) -> bool:
    """Face the mark. True if a shot falls due."""
    me = soldiers[i]
    spot = spot_of(i)
    mark = mark_of(i)
    me.heading = bearing(mark.x - spot.x, mark.y - spot.y)
    left = me.timer - hooks.his_beat(c.TIMER_TICK, i)
    me.timer = left
    return left <= 0


@seldom
def shoot(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    if release_shot(i, h, tick):
        me.timer = max(me.timer + herds[h].shot_interval, 0)
        me.shots = (me.shots + 1) & 0xFFFF
        hooks.after_shot(i, h, tick)
        note_action(h, tick)
    else:
        me.timer += hooks.his_beat(c.TIMER_TICK, i)
        me.in_range = False


@rule.runs(hooks.before_acting)
def fly_arrows(i: int, h: int, tick: int) -> None:
    """His arrows fly on, whether or not he lives. Those with splash come down in a pass of their own."""
    if herds[h].arrow_slots == 0:
        return
    first = arrows_of(i, h)
    for slot in range(herds[h].arrow_slots):
        arrow = arrows[first + slot]
        if arrow.timing == 0:
            continue
        arrow.flown += 1
        if arrow.flown == arrow.flight and not has_splash(h, c.SHOT):
            if arrow.section != 0:
                harm(i, h, arrow.section - 1, arrow.damage, tick)
            elif arrow.damage != 0 or arrow.dosed != 0:
                land_hit(i, h, arrow.victim, arrow.damage, c.SHOT, tick)
            arrow.timing = 0
