"""The base rule, in stages. Each returns the next, or DONE. The CPU runs them in a row; a GPU queues soldiers for each.

Others are read only through the last tick's neighbour records, so a soldier may be written in place.
"""

from warherd._rules import constants as c
from warherd._rules.core.arithmetic import bearing, length_of, scramble, unpaired
from warherd._rules.core.grid import count_in_cell, is_standing, write_neighbour
from warherd._rules.core.wounds import leave_the_fight, set_state, take_wounds, tick_of
from warherd._rules.formations import is_loose, place_now
from warherd._rules.jit import Buffers, file, look, route, scratch, twin, vec
from warherd._rules.ranged import draw_bow, fly_arrows, has_ammo, shoot
from warherd._rules.tick.melee import enemy_in_reach, face_enemy, swing
from warherd._rules.tick.walking import turned, walk


@twin
def is_free_to_shoot(s: Buffers, i: int, h: int) -> bool:
    herd = s.herds[h]
    if not c.USES_RANGED or herd.shot_range == 0 or not route.in_range(s.minds[i].route):
        return False
    order = herd.order
    standing = look.settled(s.bodies[i].look) and herd.marching == 0
    seeking = order == c.ATTACK and is_loose(s, i, h)
    willing = herd.routing == 0 and order != c.WITHDRAW and (order < c.ATTACK or standing or seeking)
    return bool(willing and has_ammo(s, i, h))


@twin
def is_staggering(s: Buffers, i: int, h: int) -> bool:
    return bool(c.USES_CHARGES and s.herds[h].pushable != 0 and route.push_ticks(s.minds[i].route) != 0)


@twin
def is_asleep(s: Buffers, i: int, h: int, tick: int) -> bool:
    """The blocked try again now and then. They wake in eights, which is a software adapter's width."""
    phase = scramble(s.herds[h].seed ^ ((i - s.herds[h].world_first) >> 3))
    return ((tick + phase) & (c.WAKE_TICKS - 1)) != 0


@twin
def carry_on(s: Buffers, i: int, h: int, word: int, tick: int) -> int:
    """With no enemy in reach: shoot, stand or walk. `word` is his look so far."""
    me = s.bodies[i]
    herd = s.herds[h]
    staggering = is_staggering(s, i, h)
    if not staggering and is_free_to_shoot(s, i, h):
        set_state(s, i, look.with_settled(look.with_shooting(word, True), True), c.STRIKE, tick)
        return c.STAGE_STRIKE if draw_bow(s, i) else c.DONE
    me.timer = max(me.timer - c.TIMER_TICK, herd.windup)
    holds = herd.step == 0 or (herd.order == c.HOLD and not look.routing(word))
    rests = holds or look.pain(word) > c.SECOND - c.PAIN_TICKS or (look.blocked(word) and is_asleep(s, i, h, tick))
    if rests and not staggering:
        set_state(s, i, look.with_settled(word, holds or look.settled(word)), c.IDLE, tick)
        return c.DONE
    me.look = word
    return c.STAGE_WALK


@twin
def begin(s: Buffers, i: int) -> int:
    me = s.bodies[i]
    h = me.herd
    herd = s.herds[h]
    tick = tick_of(s, h)
    word = me.look
    if c.USES_RANGED and tick != c.NONE and herd.arrow_slots != 0:
        fly_arrows(s, i, h, tick)
    if tick == c.NONE or not is_standing(word):
        return c.DONE
    routing = c.USES_MORALE and herd.routing != 0
    word = look.with_pain(word, max(look.pain(word) - 1, 0))
    word = look.with_shooting(look.with_routing(word, routing), False)
    notes = scratch.with_moved(me.scratch, False)
    me.scratch = notes
    if scratch.calm(notes) or routing or herd.damage == 0 or herd.order == c.WITHDRAW or is_staggering(s, i, h):
        return carry_on(s, i, h, word, tick)
    me.look = word
    return c.STAGE_ENGAGE


@twin
def engage(s: Buffers, i: int) -> int:
    h = s.bodies[i].herd
    tick = tick_of(s, h)
    enemy = enemy_in_reach(s, i, h, tick, c.NONE)
    if enemy == c.NONE:
        return carry_on(s, i, h, s.bodies[i].look, tick)
    return c.STAGE_STRIKE if face_enemy(s, i, h, enemy, tick) else c.DONE


@twin
def strike(s: Buffers, i: int) -> None:
    h = s.bodies[i].herd
    if c.USES_RANGED and look.shooting(s.bodies[i].look):
        shoot(s, i, h, tick_of(s, h))
    else:
        swing(s, i, h, tick_of(s, h))


@twin
def stand(s: Buffers, i: int, h: int, tick: int) -> None:
    """Stay in his place, facing the herd's way or, in a circle, outward."""
    herd = s.herds[h]
    heading = herd.heading if herd.order == c.ATTACK else herd.goal_heading
    if herd.formation == c.CIRCLE:
        place = unpaired(s.minds[i].place)
        heading += bearing(place.x, place.y)
    word = look.with_blocked(look.with_settled(turned(s.bodies[i].look, heading), True), False)
    set_state(s, i, word, c.IDLE, tick)


@twin
def go(s: Buffers, i: int) -> None:
    me = s.bodies[i]
    mind = s.minds[i]
    h = me.herd
    herd = s.herds[h]
    tick = tick_of(s, h)
    word = me.look
    staggering = is_staggering(s, i, h)
    heading = herd.heading
    remaining = c.FAR
    if staggering:
        heading = file.push_heading(mind.file) << 8
        mind.route = route.with_push_ticks(mind.route, route.push_ticks(mind.route) - 1)
    elif herd.order != c.ADVANCE or look.routing(word):
        loose = is_loose(s, i, h)
        goal = vec(mind.aim_x, mind.aim_y)
        if not loose:
            goal = place_now(s, i, h)
        way = vec(goal.x - me.x, goal.y - me.y)
        remaining = length_of(way.x, way.y)
        if (loose or herd.marching == 0) and remaining < (c.METRE // 4 if look.settled(word) else c.METRE // 32):
            stand(s, i, h, tick)
            return
        heading = bearing(way.x, way.y) if remaining != 0 else look.heading(word)
    walk(s, i, h, heading, remaining, staggering, tick)


@twin
def finish(s: Buffers, i: int) -> None:
    me = s.bodies[i]
    h = me.herd
    herd = s.herds[h]
    word = me.look
    if not is_standing(word) or tick_of(s, h) == c.NONE:
        return
    if c.USES_CHARGES and herd.impact != 0 and not scratch.moved(me.scratch):
        mind = s.minds[i]
        mind.route = route.with_momentum(mind.route, max(route.momentum(mind.route) - 2, 0))
    flees = c.USES_MORALE and look.routing(word)
    if flees and min(herd.half_x - abs(me.x), herd.half_y - abs(me.y)) < herd.step + c.METRE:
        me.look = look.with_presence(word, c.FLED)
        leave_the_fight(s, h, c.TALLY_FLED)
    else:
        count_in_cell(s, i, h)


@twin
def settle(s: Buffers, i: int) -> None:
    if i == 0:
        s.counters[c.CURSOR] = 0
    h = s.bodies[i].herd
    tick = tick_of(s, h)
    if tick != c.NONE and is_standing(s.bodies[i].look):
        take_wounds(s, i, h, tick)
        write_neighbour(s, i, h)
