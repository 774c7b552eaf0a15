"""The "Ladders and falls" of docs/works.md."""

from functools import reduce

from oracle.arithmetic import (
    NARROW_METRE,
    as_seen,
    bearing,
    minus,
    mix,
    narrowed,
    plus,
    polar,
    scaled,
    times,
    turn,
    within,
)
from oracle.armies import ATTACK, PAIN, RUN
from oracle.breaking import against_works, harm
from oracle.floors import STEP, Floor
from oracle.missiles import is_free_to_shoot

SHUFFLE = 3276


def before(man, heading, plots):
    land = man.herd.map
    return plus(man.spot, polar(land.skin + plots << land.k, heading))


def wall_of(man):
    further, nearer = (man.herd.map.level_at(before(man, man.ladder, plots)) for plots in (3, 1))
    return further or nearer


def own_tick(battle, man):
    return battle.tick + mix(battle.dice.key ^ man.id)


def mind_the_drop(battle, man):
    """Before anybody acts."""
    if man.climbing:
        wall = wall_of(man)
        if man.descending:
            is_done = not man.aloft and own_tick(battle, man) % 32 == 31
        else:
            is_done = not man.aloft or man.herd.map.level_at(man.spot)
        if is_done or not (man.health and wall):
            battle.events["ladder lost" if man.aloft else "ladder left"] += 1
            man.leave_ladder()
        elif not man.descending:
            man.at_top = man.aloft >= wall
    if (man.is_falling or (man.descending and man.aloft)) and man.health and man.kind.step and not man.stagger:
        clear_the_wall(battle, man)
    man.falling = min(man.falling + 1, 63) if man.is_falling else 0
    man.aloft = max(man.aloft - 6 * man.falling, 0)


def clear_the_wall(battle, man):
    herd, land = man.herd, man.herd.map
    offset = minus(herd.spot_on_field(land.opened(man.spot)), man.spot)
    if land.is_bare(man.spot) and any(offset) and within(offset, land.berth):
        man.position = herd.on_field(plus(man.position, polar(SHUFFLE, bearing(*offset))))
        battle.events["clearing the wall"] += 1


def touch_down(battle, man):
    """Returns a herd of the troop that gets the kill, if it kills him."""
    if not man.falling or man.aloft:
        return None
    damage = scaled(man.kind.health, min(max(3 * man.falling**2 - STEP, 0) * 1250 >> 8, 10000))
    man.health, man.jostled = max(man.health - damage, 0), True
    if not man.health and man.felled_by:
        battle.friendly_fire[man.herd] += man.felled_by.team == man.team
    killer, man.felled_by = man.felled_by or man.herd, None
    battle.events["killed by a fall" if not man.health else "hurt by a fall" if damage else "short fall"] += 1
    if damage:
        man.pain = 20
    return None if man.health else killer


def storm(battle, man):
    """Before anybody acts."""
    if not man.is_on_field or man.engaged or man.stagger or man.is_falling:
        return
    land = man.herd.map
    is_at_works = land.room[land.plot_of(man.spot)] << land.k <= man.kind.radius + man.kind.reach + NARROW_METRE
    if man.passage and is_at_works and not (man.climbing or is_free_to_shoot(man)):
        (raise_ladder if man.by_top else batter)(battle, man)
    if man.climbing:
        climb(battle, man)


def show_storming(battle, man, heading, state, stride=0):
    man.heading, man.settled, man.blocked = heading % 65536, False, False
    battle.show(man, PAIN if man.pain > 14 else state)
    battle.storming[man.id] = stride


def has_footing(man, heading):
    land = man.herd.map
    if man.lift:
        return not land.is_under_obstacle(minus(man.spot, polar(2 * land.skin + 4 << land.k, heading)))
    return land.level_at(before(man, heading, 2)) > 0


def heading_of_ladder(battle, man):
    door = man.door.heading
    tried = [(door + 4096 * n) % 65536 for n in (range(-3, 4) if man.lift else range(-8, 8))]
    total = reduce(plus, (polar(16384, heading) for heading in tried if has_footing(man, heading)), (0, 0))
    square = bearing(*total)
    land, ahead = man.herd.map, before(man, square, 2)
    will_do = man.blocked and land.level_at(ahead) <= man.passage.top_at(man.passage.heart) + STEP
    is_elsewhere = not (man.lift or will_do) and land.floor_at(ahead) is not man.passage
    if not any(total) or is_elsewhere or (has_footing(man, door) and abs(turn(door, square)) <= 4096):
        return door
    battle.events["ladder askew to its door"] += 1
    return square


def is_between(man, other, ladder):
    (x, y), (c, s) = minus(other.spot, man.spot), polar(16384, ladder)
    is_behind = -(times(x, c) + times(y, s)) > other.kind.radius
    is_in_line = abs(times(y, c) - times(x, s)) < other.kind.radius + man.kind.radius
    return is_behind and is_in_line and abs((man.lift >> 8) - other.storey) < 2


def raise_ladder(battle, man):
    if man.passage.type == "stairs" or not man.kind.climb or own_tick(battle, man) % 8:
        return
    ladder, is_above = as_seen(heading_of_ladder(battle, man)), man.lift > 0
    if not has_footing(man, ladder):
        return
    near = [other for other in battle.standing if within(minus(other.spot, man.spot), STEP)]
    if any(other.climbing or (is_above and is_between(man, other, ladder)) for other in near):
        battle.events["no room for a ladder"] += 1
        return
    man.climbing, man.descending, man.ladder, man.aloft = True, is_above, ladder, int(not is_above)
    battle.events["ladder down" if is_above else "ladder up"] += 1


def climb(battle, man):
    if man.herd.routing and not man.at_top:
        battle.events["rout on a ladder"] += not man.descending
        man.descending = True
    steps_off = man.descending and not man.aloft
    show_storming(battle, man, man.ladder + 32768 * steps_off, RUN, SHUFFLE * (man.at_top or steps_off))
    if not (man.at_top or man.descending):
        man.aloft += min(man.kind.climb, max(wall_of(man) - man.aloft, 0))
    elif man.descending and man.aloft:
        man.aloft = max(man.aloft - man.kind.climb, 0)
        if not man.aloft:
            man.leave_ladder()
            battle.events["climbed down"] += 1


def batter(battle, man):
    kind = man.kind
    if not (man.is_loose and kind.battering):
        return
    heading = bearing(*minus(narrowed(man.aim), man.spot))
    floor = man.herd.what_bars(man.spot, plus(man.spot, polar(kind.radius + (kind.reach >> 1), heading)))
    target = floor if isinstance(floor, Floor) and floor.type == "gate" else man.passage
    section = target.section
    is_by = within(minus(target.heart, man.spot), kind.radius + kind.reach + 3 * NARROW_METRE)
    if not ((floor is target or (floor is not None and is_by)) and section.may_be_harmed_by(man.team)):
        return
    show_storming(battle, man, heading, ATTACK)
    man.timer = min(man.timer, kind.interval) - man.beat
    if man.timer <= 0:
        man.timer = max(man.timer + kind.interval, 0)
        harm(battle, man, section, against_works(scaled(kind.damage, man.factor("damage")), kind.siege), "blow")
