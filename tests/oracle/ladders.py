"""The "Ladders and falls" of docs/works.md."""

from oracle.arithmetic import NARROW_METRE, as_seen, bearing, minus, mix, narrowed, plus, polar, scaled, within
from oracle.armies import ATTACK, PAIN, RUN
from oracle.breaking import against_works, harm
from oracle.floors import STEP, Floor
from oracle.missiles import is_free_to_shoot

SHUFFLE = 3276


def wall_before(man, ladder, plots):
    land = man.herd.map
    return land.level_at(plus(man.spot, polar(land.skin + plots << land.k, ladder)))


def mind_the_drop(battle, man):
    """Before anybody acts."""
    if man.climbing:
        wall = wall_before(man, man.ladder, 3)
        if not (man.health and (man.aloft or man.descending) and wall) or man.aloft > wall + STEP:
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


def raise_ladder(battle, man):
    land = man.herd.map
    if man.passage.type == "stairs" or not man.kind.climb or (battle.tick + mix(battle.dice.key ^ man.id)) % 8:
        return
    ladder, is_above = as_seen(man.door.heading), man.lift > 0
    if is_above:
        has_footing = not land.is_under_obstacle(minus(man.spot, polar(2 * land.skin + 3 << land.k, ladder)))
    else:
        has_footing = wall_before(man, ladder, 2) > 0
    if not has_footing:
        return
    if any(other.climbing and within(minus(other.spot, man.spot), STEP) for other in battle.standing):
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
        man.aloft += min(man.kind.climb, max(wall_before(man, man.ladder, 3) - man.aloft, 0))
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
    if not (isinstance(floor, Floor) and floor.section.may_be_harmed_by(man.team)):
        return
    show_storming(battle, man, heading, ATTACK)
    man.timer = min(man.timer, kind.interval) - man.beat
    if man.timer <= 0:
        man.timer = max(man.timer + kind.interval, 0)
        harm(battle, man, floor.section, against_works(scaled(kind.damage, man.factor("damage")), kind.siege), "blow")
