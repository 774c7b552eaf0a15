"""A soldier's tick, in stages. Each returns the next, or DONE.

Both engines queue soldiers for each, so that those who do the same thing do it side by side.
Others are read only through the last tick's neighbour records, so a soldier may be written in place.
"""

from warherd._kernel.arithmetic import scramble
from warherd._kernel.language import clear, kernel, wrapping
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.charges import is_staggering
from warherd._rules.core.grid import count_in_cell, is_standing, write_neighbour
from warherd._rules.core.sighting import is_out_of_reach
from warherd._rules.core.wounds import JOSTLED, set_state, take_wounds, tick_of
from warherd._rules.manoeuvres import is_evading
from warherd._rules.ranged import draw_bow, is_free_to_shoot, shoot
from warherd._rules.sieges import SHUFFLE
from warherd._rules.tables import MAIL_WITHOUT_WOUNDS, herds, inboxes, look, scratch, soldiers
from warherd._rules.tick.melee import enemy_in_reach, face_enemy, fighting_stride, swing
from warherd._rules.tick.walking import go
from warherd._rules.works import is_falling

DONE, STAGE_ENGAGE, STAGE_STRIKE, STAGE_WALK = range(4)
WAKE_TICKS = 16


@kernel
def is_asleep(i: int, h: int, tick: int) -> bool:
    """The blocked try again now and then. They wake in eights, which is a software adapter's width."""
    phase = scramble(herds[h].seed ^ ((i - herds[h].world_first) >> 3))
    return (wrapping(tick + phase) & (WAKE_TICKS - 1)) != 0


@kernel
def stay(i: int, stride: int) -> int:
    """He does not walk, but may press on by a stride, or be pushed."""
    if stride == 0 and not soldiers[i].jostled:
        return DONE
    soldiers[i].motion = stride
    return STAGE_WALK


@kernel
def carry_on(i: int, h: int, word: int, tick: int) -> int:
    """With no enemy in reach: shoot, stand or walk. `word` is his look so far."""
    me = soldiers[i]
    herd = herds[h]
    me.engaged = False
    staggering = is_staggering(i, h)
    if me.storms or me.climbing:
        me.look = word
        return stay(i, SHUFFLE if me.shuffles else 0)
    is_helpless = staggering or is_falling(i)
    if not is_helpless and is_free_to_shoot(i, h):
        set_state(i, look.with_settled(look.with_shooting(word, True), True), c.STRIKE, tick)
        return STAGE_STRIKE if draw_bow(i) else stay(i, 0)
    # A blow once begun is not lost while he runs after his man.
    least = herd.windup if look.state(word) == c.IDLE else min(me.timer, herd.windup)
    me.timer = max(me.timer - hooks.his_beat(c.TIMER_TICK, i), least)
    holds = herd.step == 0 or (herd.order == c.HOLD and not look.routing(word) and not me.loose)
    waits = look.blocked(word) and look.state(word) != c.RUN and (look.settled(word) or is_asleep(i, h, tick))
    yields = look.settled(word) and look.state(word) != c.RUN and me.jostled
    if is_helpless or holds or waits or yields or look.pain(word) > c.SECOND - c.PAIN_TICKS:
        set_state(i, look.with_settled(word, holds or look.settled(word)), c.IDLE, tick)
        return stay(i, c.SHOVE_STEP if staggering else 0)
    me.look = word
    me.motion = c.NONE
    return STAGE_WALK


@kernel
def may_act(i: int) -> bool:
    """One load, by which engines pass over most who take no part."""
    return not soldiers[i].resting


@kernel
def begin(i: int) -> None:
    """For everybody, whether or not he may act."""
    h = soldiers[i].herd
    tick = tick_of(h)
    if tick != c.NONE:
        hooks.before_acting(i, h, tick)


@kernel
def decide(i: int) -> int:
    me = soldiers[i]
    h = me.herd
    herd = herds[h]
    tick = tick_of(h)
    word = me.look
    if tick == c.NONE or not is_standing(word) or not may_act(i):
        return DONE
    routing = herd.routing != 0
    word = look.with_pain(word, max(look.pain(word) - 1, 0))
    word = look.with_shooting(look.with_routing(word, routing), False)
    notes = scratch.with_moved(me.scratch, False)
    me.scratch = notes
    if (
        is_out_of_reach(h, notes, tick)
        or routing
        or herd.damage == 0
        or herd.order == c.WITHDRAW
        or is_staggering(i, h)
        or is_evading(i, h)
        or is_falling(i)
    ):
        return carry_on(i, h, word, tick)
    me.look = word
    return STAGE_ENGAGE


@kernel
def engage(i: int) -> int:
    h = soldiers[i].herd
    tick = tick_of(h)
    enemy = enemy_in_reach(i, h, tick, c.NONE)
    if enemy == c.NONE:
        return carry_on(i, h, soldiers[i].look, tick)
    return STAGE_STRIKE if face_enemy(i, h, enemy, tick) else stay(i, fighting_stride(i, h, enemy))


@kernel
def strike(i: int) -> None:
    h = soldiers[i].herd
    if herds[h].shot_range != 0 and soldiers[i].shooting:
        shoot(i, h, tick_of(h))
    else:
        swing(i, h, tick_of(h))


@kernel
def act(i: int) -> None:
    """Every stage. An engine follows it with `finish`."""
    begin(i)
    stage = decide(i)
    if stage == STAGE_ENGAGE:
        stage = engage(i)
    if stage == STAGE_STRIKE:
        strike(i)
    elif stage == STAGE_WALK:
        go(i)


@kernel
def finish(i: int) -> None:
    h = soldiers[i].herd
    tick = tick_of(h)
    if tick != c.NONE and is_standing(soldiers[i].look) and may_act(i) and hooks.after_acting(True, i, h):
        count_in_cell(i, h)


@kernel
def may_settle(i: int) -> bool:
    """An arrow that was long in the air can come down on one who rests."""
    return may_act(i) or (inboxes[i].blows | inboxes[i].struck_with) != 0


@kernel
def settle(i: int) -> None:
    h = soldiers[i].herd
    tick = tick_of(h)
    if tick != c.NONE and is_standing(soldiers[i].look) and may_settle(i):
        blows = inboxes[i].blows
        if (blows >> 1 == 0 or take_wounds(i, h, tick)) and hooks.lives_on(True, i, h, tick):
            hooks.after_wounds(i, h, tick)
        if (blows & JOSTLED) != 0:
            soldiers[i].jostled = True
        if blows != 0 or MAIL_WITHOUT_WOUNDS:
            clear(inboxes[i])
        if soldiers[i].resting:
            soldiers[i].resting = False
        else:
            write_neighbour(i, h)
