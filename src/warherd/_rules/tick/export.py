"""From simulation state to a Frame. It writes nothing that the rules read."""

from warherd._kernel.arithmetic import Vec, clamped, divided, scramble, slope_of
from warherd._kernel.language import atomic_add, kernel, wrapping
from warherd._rules import constants as c
from warherd._rules.blasts import has_splash
from warherd._rules.core.grid import is_standing
from warherd._rules.manoeuvres import order_given
from warherd._rules.ranged import arrows_of
from warherd._rules.tables import (
    arrows,
    frame_arrows,
    frame_herds,
    frame_soldiers,
    herds,
    soldiers,
    tallies,
    totals,
    worlds,
)
from warherd._rules.works import section_heart
from warherd._schema.frame import FEW_MEN, UNKNOWN_HEALTH

FRAME_LOOK_MASK = (1 << 23) - 1


@kernel
def _health_of(h: int) -> int:
    herd = herds[h]
    health = 0
    for i in range(herd.first, herd.first + herd.count):
        if is_standing(soldiers[i].look):
            share = slope_of(soldiers[i].health, herd.health) * c.WHOLE >> 14
            # However great his health, a scratch shows, and so does his last point.
            health += clamped(share, 1, c.WHOLE - int(soldiers[i].health < herd.health))
    return health


@kernel
def export_herd(h: int) -> None:
    """All but the centre, which `export_centres` adds up afterwards."""
    herd = herds[h]
    row = frame_herds[h]
    spirit = max(herd.morale - herd.losses - herd.shock + herd.cheer, 0)
    alive = tallies[h].alive
    row.x = herd.centre_x if alive == 0 else 0
    row.y = herd.centre_y if alive == 0 else 0
    row.heading = herd.heading
    row.alive = alive
    row.fighting = herd.fighting
    row.order = order_given(h)
    row.goal_x = herd.goal_x
    row.goal_y = herd.goal_y
    row.target = herd.quarry - 1
    row.morale = c.NONE if herd.morale == 0 else spirit * 100 // herd.morale
    row.routing = herd.routing
    row.health = UNKNOWN_HEALTH
    if herd.count <= FEW_MEN:
        row.health = _health_of(h)


@kernel
def centre_span(first: int, end: int) -> None:
    while first < end:
        h = soldiers[first].herd
        herd_end = min(end, herds[h].first + herds[h].count)
        alive = tallies[h].alive
        x = 0
        y = 0
        for i in range(first, herd_end):
            if is_standing(soldiers[i].look):
                x += divided(soldiers[i].x, alive)
                y += divided(soldiers[i].y, alive)
        atomic_add(frame_herds[h].x, x)
        atomic_add(frame_herds[h].y, y)
        first = herd_end


@kernel
def export_centres(group: int) -> None:
    centre_span(group * c.COUNT_GROUP, min((group + 1) * c.COUNT_GROUP, totals[0].soldiers))


@kernel
def export_soldier(i: int) -> None:
    me = soldiers[i]
    herd = herds[me.herd]
    age = min(worlds[me.herd].ticks - me.since, 0xFFFF)
    interval = herd.shot_interval if me.shooting else herd.interval
    swing = min(slope_of(interval - min(me.timer, interval), interval) << 2, 0xFFFF)
    moved = me.moved and is_standing(me.look)
    row = frame_soldiers[i]
    row.x = me.x
    row.y = me.y
    row.motion = soldiers[i].motion if moved else 0
    row.look = me.look & FRAME_LOOK_MASK
    row.badge = me.herd | wrapping(age << 16)
    row.beat = soldiers[i].odometer | wrapping(swing << 16)
    first = arrows_of(i, me.herd)
    for slot in range(first, first + herd.arrow_slots):
        arrow = arrows[slot]
        # A miss comes down up to 2 m from its man.
        stray = scramble(arrow.x ^ arrow.victim ^ slot) if arrow.damage == 0 and arrow.dosed == 0 else 0x8080
        him = soldiers[arrow.victim]
        mark = Vec(him.x, him.y) if arrow.section == 0 else section_heart(me.herd, arrow.section - 1)
        to = Vec(mark.x + (((stray & 255) - 128) << 10), mark.y + ((((stray >> 8) & 255) - 128) << 10))
        if has_splash(me.herd, c.SHOT):
            to = Vec(arrow.landing_x << 8, arrow.landing_y << 8)
        shown = frame_arrows[slot]
        shown.from_x = 0 if arrow.timing == 0 else arrow.x
        shown.from_y = 0 if arrow.timing == 0 else arrow.y
        shown.to_x = 0 if arrow.timing == 0 else to.x
        shown.to_y = 0 if arrow.timing == 0 else to.y
        shown.flown = arrow.flown
        shown.flight = 0 if arrow.timing == 0 else arrow.flight | herd.shot_style
