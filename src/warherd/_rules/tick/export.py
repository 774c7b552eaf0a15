"""From simulation state to a Frame. It writes nothing that the rules read."""

from typing import Any

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import divided, scramble, slope_of
from warherd._rules.core.grid import is_standing
from warherd._rules.jit import Buffers, atomic_add, look, scratch, timing, wear
from warherd._rules.jit import untyped_twin as twin
from warherd._rules.ranged import arrows_of


@twin
def export_herd(s: Buffers, frame_herds: Any, h: int) -> None:
    """All but the centre, which `export_centres` adds up afterwards."""
    herd = s.herds[h]
    row = h * c.FRAME_HERD_WORDS
    spirit = max(herd.morale - herd.losses - herd.shock, 0)
    alive = s.counters[herd.tally + c.TALLY_ALIVE]
    frame_herds[row + c.FRAME_HERD_X] = herd.centre_x if alive == 0 else 0
    frame_herds[row + c.FRAME_HERD_Y] = herd.centre_y if alive == 0 else 0
    frame_herds[row + c.FRAME_HERD_HEADING] = herd.heading
    frame_herds[row + c.FRAME_HERD_ALIVE] = alive
    frame_herds[row + c.FRAME_HERD_FIGHTING] = herd.fighting
    frame_herds[row + c.FRAME_HERD_ORDER] = herd.order
    frame_herds[row + c.FRAME_HERD_GOAL_X] = herd.goal_x
    frame_herds[row + c.FRAME_HERD_GOAL_Y] = herd.goal_y
    frame_herds[row + c.FRAME_HERD_TARGET] = herd.quarry - 1
    frame_herds[row + c.FRAME_HERD_MORALE] = c.NONE if herd.morale == 0 else spirit * 100 // herd.morale
    frame_herds[row + c.FRAME_HERD_ROUTING] = herd.routing


@twin
def export_centres(s: Buffers, frame_herds: Any, group: int) -> None:
    first = group * c.COUNT_GROUP
    end = min(first + c.COUNT_GROUP, s.tables[c.SOLDIER_COUNT])
    while first < end:
        h = s.bodies[first].herd
        herd_end = min(end, s.herds[h].first + s.herds[h].count)
        alive = s.counters[s.herds[h].tally + c.TALLY_ALIVE]
        x = 0
        y = 0
        for i in range(first, herd_end):
            if is_standing(s.bodies[i].look):
                x += divided(s.bodies[i].x, alive)
                y += divided(s.bodies[i].y, alive)
        atomic_add(frame_herds, h * c.FRAME_HERD_WORDS + c.FRAME_HERD_X, x)
        atomic_add(frame_herds, h * c.FRAME_HERD_WORDS + c.FRAME_HERD_Y, y)
        first = herd_end


@twin
def export_soldier(s: Buffers, frame_soldiers: Any, frame_arrows: Any, i: int) -> None:
    me = s.bodies[i]
    herd = s.herds[me.herd]
    age = min(s.counters[herd.world_tally + c.WORLD_TICKS] - me.since, 0xFFFF)
    interval = herd.shot_interval if look.shooting(me.look) else herd.interval
    swing = min(slope_of(interval - min(me.timer, interval), interval) << 2, 0xFFFF)
    moved = scratch.moved(me.scratch) and is_standing(me.look)
    row = frame_soldiers[i]
    row.x = me.x
    row.y = me.y
    row.motion = s.minds[i].motion if moved else 0
    row.look = me.look & c.FRAME_LOOK_MASK
    row.badge = me.herd | (age << 16)
    row.beat = wear.odometer(s.minds[i].wear) | (swing << 16)
    first = arrows_of(s, i, me.herd)
    for slot in range(first, first + herd.arrow_slots):
        arrow = s.arrows[slot]
        # A miss comes down up to 2 m from its man.
        stray = scramble(arrow.x ^ arrow.victim ^ slot) if arrow.damage == 0 else 0x8080
        shown = frame_arrows[slot]
        shown.from_x = 0 if arrow.timing == 0 else arrow.x
        shown.from_y = 0 if arrow.timing == 0 else arrow.y
        shown.to_x = 0 if arrow.timing == 0 else s.bodies[arrow.victim].x + (((stray & 255) - 128) << 10)
        shown.to_y = 0 if arrow.timing == 0 else s.bodies[arrow.victim].y + ((((stray >> 8) & 255) - 128) << 10)
        shown.flown = timing.flown(arrow.timing)
        shown.flight = timing.flight(arrow.timing)
