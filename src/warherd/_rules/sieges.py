"""The hooks of the rule `sieges`: sections that fall, and men who fall from them. `works` declares it."""

from warherd._ground.plots import BARE, BUILT, maps, open_spot, plot, plot_at, raster_of, room_at, site, site_on
from warherd._ground.sites import STEP, WALL, floor_row, floors
from warherd._kernel.arithmetic import Vec, bearing, is_within, polar, roll_of, scaled, scramble
from warherd._kernel.language import atomic_or, kernel, wrapping
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.charges import is_staggering
from warherd._rules.core.blame import blame_striker, keeps_log
from warherd._rules.core.grid import is_standing, spot_of, spot_on_field
from warherd._rules.core.wounds import die, herd_of, set_state, wound
from warherd._rules.tables import herds, inboxes, neighbours, sections, soldiers, tables, worlds
from warherd._rules.terrain import NARROW
from warherd._rules.works import (
    HEALTH,
    KEEPER,
    STREAM_TOPPLE,
    has_works,
    level_on,
    level_under,
    own_map,
    rule,
    section_row,
    section_state,
)

GRAVITY = 6  # narrow, in a tick each tick
LONGEST_FALL = 63  # ticks
LONGEST_TRY = 31  # ticks, to get over the edge on the way down
HARM_PER_METRE = c.WHOLE // 8  # of his kind's health, for a fall of more than a step
SHUFFLE = c.METRE // 20  # in a tick: over the battlements, or clear of the wall
TOPPLING = 2 * c.CERTAIN // 3  # that a hit knocks a man off his ladder
FRIENDS, FOES, FIGHTERS = 1, 2, 4  # by a gate; the last are its own men, at blows in it
GATE_NOTICE, GATE_TICKS = 4 * c.NEAR_METRE, 2 * c.SECOND


@kernel
def crumble(h: int, tick: int) -> None:
    """For a world's first herd, at the start of a tick."""
    crumbles = False
    for number in range(herds[h].section_count):
        section = sections[section_state(h, number)]
        if section.striker != 0:
            if section.doomed != 0:
                section.damage = tables[section_row(h, number) + HEALTH]
                section.broken_at = tick + 1
                section.broken_by = section.striker - 1
                crumbles = True
            section.striker = 0
        if section.callers == FRIENDS or section.callers >= FIGHTERS:
            section.opened_at = tick + 1 if section.shuts_at <= tick else section.opened_at
            section.shuts_at = tick + GATE_TICKS
        if section.callers != 0:
            section.callers = 0
    worlds[h].crumbles = int(crumbles)


@rule.runs(hooks.when_scouting)
def note_room(i: int, h: int, tick: int) -> None:
    """Most men of a siege are far from its walls, and need not look at the map at every step."""
    if has_works(h):
        herd = herds[h]
        raster = raster_of(own_map(h))
        walk = (herd.top_step + c.SHOVE_STEP >> 8) * c.MUSTER_TICKS
        notice = max(NARROW, herd.radius + herd.reach + 2 * herd.bulky_radius + c.NEAR_METRE) + walk
        soldiers[i].afield = (room_at(raster, spot_of(i), False) - 2) << raster.shift > notice


@rule.runs(hooks.when_scouting)
def hail_the_gate(i: int, h: int, tick: int) -> None:
    """It is always open to his team. This only has it drawn so, unless it would then seem open to foes."""
    if has_works(h) and not soldiers[i].afield:
        ground = own_map(h)
        raster = raster_of(ground)
        word = site_on(ground, raster, spot_of(i))
        is_close = soldiers[i].state != c.IDLE and site.beside(word) << raster.shift <= GATE_NOTICE
        if site.floor(word) != 0 and (is_close or plot.solid(plot_at(ground, spot_of(i)))):
            section = floors[floor_row(ground, site.floor(word))].section
            keeper = tables[section_row(h, section) + KEEPER]
            if keeper != c.NONE:
                friend = FIGHTERS if soldiers[i].engaged and site.kind(word) == BUILT else FRIENDS
                atomic_or(sections[section_state(h, section)].callers, friend if keeper == herds[h].team else FOES)


@rule.runs(hooks.may_rest)
def stay_awake_on_works(is_still: bool, i: int, h: int) -> bool:
    """What he stands on may fall."""
    me = soldiers[i]
    return is_still and me.passage == 0 and not me.climbing and me.lift == 0


@kernel
def spot_before(i: int, h: int, heading: int, slack: int) -> Vec:
    """A few plots beyond his skin."""
    ground = own_map(h)
    spot = spot_of(i)
    ahead = polar(maps[ground].skin + (slack << maps[ground].shift), heading)
    return Vec(spot.x + ahead.x, spot.y + ahead.y)


@kernel
def level_before(i: int, h: int, heading: int, slack: int) -> int:
    return level_on(h, own_map(h), spot_before(i, h, heading, slack))


@kernel
def wall_held(i: int, h: int) -> int:
    """The level of what his ladder leans on. As he steps over, the further spot may be beyond a thin one."""
    further = level_before(i, h, soldiers[i].ladder << 8, 3)
    return further if further != 0 else level_before(i, h, soldiers[i].ladder << 8, 1)


@kernel
def leave_ladder(i: int) -> None:
    me = soldiers[i]
    me.climbing = False
    me.descending = False
    me.at_top = False
    me.ladder = 0
    me.passage = 0


@kernel
def _lose_footing(i: int, h: int, tick: int) -> None:
    """If he is on a rampart that has just been broken."""
    me = soldiers[i]
    ground = own_map(h)
    word = site_on(ground, raster_of(ground), spot_of(i))
    row = floor_row(ground, site.floor(word))
    if site.kind(word) == BUILT and floors[row].sort < WALL and me.presence == c.ON_FIELD:
        section = sections[section_state(h, floors[row].section)]
        if section.broken_at == tick + 1:
            me.aloft += floors[row].high
            if is_standing(me.look):
                me.felled_by = herds[herd_of(h, section.broken_by)].troop + 1
                me.blamed = section.broken_by + 1 if keeps_log(h) else 0
                leave_ladder(i)


@kernel
def own_tick(i: int, h: int, tick: int) -> int:
    """So that men take turns."""
    return wrapping(tick + scramble(herds[h].seed ^ (i - herds[h].world_first)))


@kernel
def _hold_on(i: int, h: int, tick: int) -> None:
    me = soldiers[i]
    wall = wall_held(i, h)
    is_over = not me.descending and (me.aloft == 0 or level_under(i, h) != 0)
    # Those between him and the edge cannot raise a ladder while he has one.
    yields = me.descending and me.aloft == 0 and own_tick(i, h, tick) & LONGEST_TRY == LONGEST_TRY
    if not is_standing(me.look) or wall == 0 or is_over or yields:
        leave_ladder(i)
    elif not me.descending:
        me.at_top = me.aloft >= wall


@kernel
def _clear_the_wall(i: int, h: int) -> None:
    """On his way down, so that he lands on open ground."""
    me = soldiers[i]
    ground = own_map(h)
    spot = spot_of(i)
    free = spot_on_field(h, open_spot(ground, spot))
    way = Vec(free.x - spot.x, free.y - spot.y)
    is_beside = site.kind(site_on(ground, raster_of(ground), spot)) == BARE and (way.x | way.y) != 0
    if is_beside and is_within(way.x, way.y, maps[ground].berth):
        shuffle = polar(SHUFFLE, bearing(way.x, way.y))
        me.x = min(max(me.x + shuffle.x, -herds[h].half_x), herds[h].half_x)
        me.y = min(max(me.y + shuffle.y, -herds[h].half_y), herds[h].half_y)


@kernel
def mind_the_drop(i: int, h: int, tick: int) -> None:
    """The dead fall too."""
    me = soldiers[i]
    if worlds[h].crumbles != 0:
        _lose_footing(i, h, tick)
    if me.climbing:
        _hold_on(i, h, tick)
    is_falling = me.aloft != 0 and not me.climbing
    is_free = is_standing(me.look) and herds[h].step != 0 and not is_staggering(i, h)
    if is_free and (is_falling or (me.descending and me.aloft != 0)):
        _clear_the_wall(i, h)
    me.falling = min(me.falling + 1, LONGEST_FALL) if is_falling else 0
    me.aloft = max(me.aloft - GRAVITY * me.falling, 0)


@rule.runs(hooks.blow_struck)
def topple(damage: int, i: int, h: int, n: int, hit: int, tick: int) -> int:
    herd = herds[h]
    striker = i - herd.world_first
    if damage != 0 and neighbours[n].climbing and roll_of(herd.seed, tick, striker, STREAM_TOPPLE) < TOPPLING:
        atomic_or(inboxes[herd.world_first + neighbours[n].id].toppled, 1)
        wound(h, neighbours[n].id, 1, striker, tick)
    return damage


@rule.runs(hooks.when_wounded)
def reel(i: int, h: int, tick: int) -> None:
    if (inboxes[i].toppled | inboxes[i].push) != 0 and soldiers[i].lift != 0:
        troop = inboxes[i].killer & 1023
        soldiers[i].felled_by = troop + 1
        blame_striker(i, h, troop, tick)
        if soldiers[i].climbing:
            leave_ladder(i)


@rule.runs(hooks.lives_on)
def land(lives: bool, i: int, h: int, tick: int) -> bool:
    me = soldiers[i]
    if not lives or me.falling == 0 or me.aloft != 0:
        return lives
    drop = GRAVITY * me.falling * me.falling >> 1
    damage = scaled(herds[h].health, min(max(drop - STEP, 0) * HARM_PER_METRE >> 8, c.WHOLE))
    killer = me.felled_by - 1
    me.felled_by = 0
    me.jostled = True
    if damage >= me.health:
        me.blamed = me.blamed if killer != c.NONE else 0
        die(i, h, killer, tick)
        return False
    me.health -= damage
    if damage != 0:
        me.pain = c.SECOND
        set_state(i, me.look, me.state, tick)
    return True
