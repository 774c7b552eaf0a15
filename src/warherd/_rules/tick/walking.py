"""A soldier's feet: the step that he wants, what others make of it, and what he is then seen to do."""

from typing import NamedTuple

from warherd._kernel.arithmetic import (
    Vec,
    bearing,
    clamped,
    direction_of,
    hash_of,
    length_of,
    narrowed,
    polar,
    signed_like,
    turn_between,
    unpaired,
)
from warherd._kernel.language import kernel, root
from warherd._rules import constants as c
from warherd._rules import hooks
from warherd._rules.base import STREAM_WRIGGLE
from warherd._rules.charges import is_staggering, stagger_on
from warherd._rules.core.grid import spot_of
from warherd._rules.core.quirks import dragged_step, own_step
from warherd._rules.core.wounds import set_state, tick_of
from warherd._rules.formations import is_loose
from warherd._rules.manoeuvres import gives_ground
from warherd._rules.tables import herds, look, soldiers, wear
from warherd._rules.terrain import is_narrow
from warherd._rules.tick.advancing import advancing_step
from warherd._rules.tick.contact import HEADWAY, Felt, Mover, feel
from warherd._rules.tick.moving import allowed_of, limited, shift
from warherd._rules.tick.posts import is_swinging, walking_to
from warherd._rules.tick.retiring import backward_step, way_back

STALL_TICKS = 3
TURN_RATE = c.TURN // 16
WAKING_ROOM = 64
PRESSED_ENOUGH = c.METRE // 8  # from his place, a man who is jostled stops trying
FRICTION = 3 << 8  # fine: a lesser push moves nobody


class Wish(NamedTuple):
    walks: bool  # if not, he only presses on or is pushed, and what he shows is already decided
    way: int  # a heading
    stride: int  # fine
    remaining: int  # narrow


@kernel
def turned(word: int, heading: int) -> int:
    """A look, turned part of the way to a heading."""
    current = look.heading(word)
    return look.with_heading(word, (current + clamped(turn_between(current, heading), -TURN_RATE, TURN_RATE)) & 0xFFFF)


@kernel
def heading_in_place(i: int, h: int) -> int:
    """The herd's way or, in a circle, outward."""
    me = soldiers[i]
    herd = herds[h]
    heading = herd.heading if herd.order == c.ATTACK else herd.goal_heading
    if herd.formation == c.CIRCLE:
        place = unpaired(me.place)
        outward = Vec(me.x - herd.centre_x, me.y - herd.centre_y)
        heading = bearing(outward.x, outward.y) if herd.order == c.HOLD else heading + bearing(place.x, place.y)
    return heading & 0xFFFF


@kernel
def _stand(i: int, h: int, remaining: int, tick: int) -> None:
    me = soldiers[i]
    herd = herds[h]
    is_on_his_way = me.via != 0 and is_loose(i, h)
    heading = me.heading if is_on_his_way else heading_in_place(i, h)
    word = look.with_blocked(look.with_settled(turned(me.look, heading), not is_on_his_way), False)
    set_state(i, word, c.IDLE, tick)
    if herd.order == c.HOLD and me.place == 0 and remaining < c.ARRIVED and look.heading(word) == heading:
        me.loose = False


@kernel
def _own_step(i: int, felt: Felt, stride: int, ahead: int, is_waiting: bool, gives_up: bool) -> Vec:
    """As far ahead as there is room, and aside with half of what is left of his stride."""
    onward = clamped(min(felt.room << 8, felt.pace), 0, stride)
    if felt.room < (ahead if is_waiting else (ahead >> 2 if felt.is_held else 0)):
        onward = 0
    room = felt.left if felt.lean > 0 else felt.right
    aside = clamped(min(abs(felt.lean) << 7, room << 8), 0, (stride - onward) >> 1)
    if gives_up or (onward == 0 and (room < ahead or 4 * aside < stride)):
        aside = 0
    me = soldiers[i]
    if aside != 0 and (felt.lean > 0) != me.veers_left:
        # Changing sides takes a tick, and needs some headway since the last time. So nobody paces to and fro.
        aside = 0
        if onward != 0 or me.stall == 0:
            me.veers_left = felt.lean > 0
    return Vec(onward, signed_like(aside, felt.lean))


@kernel
def _show_walk(i: int, h: int, way: int, stepped: int, is_onward: bool, may_stall: bool, tick: int) -> bool:
    """Returns whether he runs, if only on the spot."""
    me = soldiers[i]
    facing = way
    walked = narrowed(stepped)
    if gives_ground(i, h):
        facing = heading_in_place(i, h)
        walked = -walked if abs(turn_between(facing, way)) > c.TURN // 4 else walked  # so his legs are drawn in reverse
    word = turned(me.look, facing)
    stall = look.stall(word)
    runs = stepped != 0 or (may_stall and stall < STALL_TICKS)
    word = look.with_stall(word, int(not is_onward) if stepped != 0 else (stall + 1 if runs else STALL_TICKS))
    set_state(i, word, c.RUN if runs else c.IDLE, tick)
    worn = me.wear
    me.wear = wear.with_odometer(worn, (wear.odometer(worn) + walked) & 0xFFFF)
    return runs


@kernel
def _wish_of(i: int, h: int, tick: int) -> Wish:
    """`motion` holds the stride of one who does not walk, and NONE for one who does."""
    me = soldiers[i]
    herd = herds[h]
    if me.motion != c.NONE:
        if gives_ground(i, h) and me.engaged and me.motion != 0:
            back = way_back(i, h)
            return Wish(False, bearing(back.x, back.y), me.motion, c.FAR)
        return Wish(False, me.push_heading << 8 if is_staggering(i, h) else me.heading, me.motion, c.FAR)
    if herd.order == c.ADVANCE and herd.routing == 0:
        return Wish(True, herd.heading, 0, c.FAR)
    loose = is_loose(i, h)
    goal = walking_to(i, h)
    remaining = length_of(goal.x - me.x, goal.y - me.y)
    near_enough = c.NEAR_ENOUGH if me.settled and me.state != c.RUN else (PRESSED_ENOUGH if me.jostled else c.ARRIVED)
    if (loose or herd.marching == 0) and remaining < near_enough:
        _stand(i, h, remaining, tick)
        return Wish(False, me.heading, 0, c.FAR)
    stride = min(remaining, own_step(i, h) if loose else dragged_step(i, h))
    if gives_ground(i, h):
        stride = min(remaining, backward_step(i, h))
    return Wish(True, bearing(goal.x - me.x, goal.y - me.y) if remaining != 0 else me.heading, stride, remaining >> 8)


@kernel
def _wriggle(i: int, h: int, is_waiting: bool, tick: int) -> None:
    """Now and then a wedged man tries any way at all, until the next muster."""
    me = soldiers[i]
    toss = hash_of(herds[h].seed, tick, i - herds[h].world_first, STREAM_WRIGGLE)
    if herds[h].order != c.HOLD and ((toss >> 16) & (3 if is_waiting else 63)) == 0:
        away = polar(2 * c.METRE, toss & 0xFFFF)
        me.aim_x = me.x + away.x
        me.aim_y = me.y + away.y
        me.blocked = False


@kernel
def go(i: int) -> None:
    me = soldiers[i]
    h = me.herd
    tick = tick_of(h)
    wish = _wish_of(i, h, tick)
    walks = wish.walks
    stride = wish.stride
    advances = walks and herds[h].order == c.ADVANCE and herds[h].routing == 0
    was_running = walks and me.state == c.RUN
    is_waiting = walks and me.blocked and not was_running
    gives_up = walks and me.settled and me.blocked
    # He waits until there is room for several steps, so that a queue does not flicker.
    ahead = max((stride + 255) >> 8, min(WAKING_ROOM, wish.remaining) if is_waiting else 0)
    direction = direction_of(wish.way)
    felt = Felt(0, 0, 0, 0, 0, False, False, Vec(0, 0), c.FAR)
    if ahead != 0 or me.jostled:
        loose = is_loose(i, h)
        headway = root(HEADWAY * stride) if walks and loose and not me.afield and is_narrow(h, spot_of(i)) else 0
        mover = Mover(wish.way, ahead, headway, walks and not loose, walks and is_swinging(i, h), gives_up)
        felt = feel(i, h, mover, direction)
    is_pushed = abs(felt.push.x) + abs(felt.push.y) >= FRICTION
    is_straight = advances and not is_pushed
    may_stall = was_running
    own = Vec(clamped(felt.room << 8, 0, stride), 0)
    if is_straight:
        step = advancing_step(i, h)
        stride = step.stride
        own = Vec(stride if step.is_free else 0, 0)
        may_stall = step.is_behind_runners
    elif walks:
        own = _own_step(i, felt, stride, ahead, is_waiting, gives_up)
    elif is_staggering(i, h):
        stagger_on(i)
        own = Vec(stride, 0)
    move = Vec(own.x + felt.push.x, own.y + felt.push.y) if is_pushed else own
    move = limited(Vec(max(move.x, 0) if was_running else move.x, move.y), max(stride, c.SHOVE_STEP))
    allowed = allowed_of(i, h, move, direction, c.FAR if is_straight else felt.nearest, not (is_straight or gives_up))
    stepped = own.x + abs(own.y) if walks else 0
    gained = move.x if own.x != 0 else (move.y if own.y > 0 else -move.y)
    is_foiled = stepped != 0 and gained * allowed.share < 32 * (own.x if own.x != 0 else stepped)
    moves = allowed.share != 0 and not (is_foiled and is_waiting)
    if moves:
        shift(i, h, allowed.shift)
    me.jostled = ((moves or is_foiled) and is_pushed) or (me.engaged and felt.nearest == 0)
    if walks:
        stepped = 0 if is_foiled else stepped
        runs = _show_walk(i, h, wish.way, stepped, own.x != 0, may_stall, tick)
        me.blocked = not advances and (gives_up or not runs)
        me.settled = gives_up
        if stepped != 0:
            hooks.after_step(i, h, 2 * own.x >= stride)
        if felt.is_wedged:
            _wriggle(i, h, is_waiting, tick)
