"""The "Walking" of docs/rules.md."""

from math import isqrt

from oracle.arithmetic import METRE, bearing, clamped, kept_within, length, like, minus, plus, polar, rounded_up, turn
from oracle.armies import IDLE, LEFT, RIGHT, RUN
from oracle.contact import Feeling
from oracle.moving import move, shuffle
from oracle.ranks import place_now


def walk(battle, man, others):
    """Returns his state."""
    offset = minus(man.aim if man.is_loose else place_now(man), man.position)
    way, remaining = bearing(*offset) if any(offset) else man.heading, length(*offset)
    is_at_rest = man.settled and not man.is_running
    near_enough = METRE // (4 if is_at_rest else 8 if man.jostled else 32)
    if (man.is_loose or not man.herd.moved) and remaining < near_enough:
        battle.events["arriving while jostled"] += not is_at_rest and remaining >= METRE // 32
        arrive(battle, man, remaining)
        shuffle(battle, man, others)
        return IDLE

    stride = min(remaining, man.own_step if man.is_loose else man.dragged_step)
    if man.gives_ground:
        stride = min(remaining, man.backward_step)
        battle.events["backing loose" if man.is_loose else "backing in ranks"] += 1
    was_waiting, has_given_up = man.is_waiting, man.has_given_up
    ahead = max(rounded_up(stride), min(64, remaining >> 8) if was_waiting else 0)
    headway = isqrt(12 * stride) if man.is_loose and man.herd.map.is_narrow_place(man.spot) else 0
    feeling = Feeling(battle, man, others, way, ahead, headway, walks=True)
    onward = step_onward(man, feeling, stride)
    aside = step_aside(battle, man, feeling, stride, onward)
    foiled = move(battle, man, others, feeling, way, stride, (onward, aside))

    if (onward or aside) and not foiled:
        state = step(man, onward, stride)
        battle.events["step aside"] += aside != 0
    else:
        state = stall(battle, man, runs_on=man.is_running)
    turn_toward(man, heading_at_rest(man) if man.gives_ground else way)
    man.settled, man.blocked = has_given_up, has_given_up or state == IDLE
    battle.events["blocked"] += man.blocked
    if feeling.wedged and man.herd.order != "hold":
        wriggle(battle, man, 3 if was_waiting else 63)
    return state


def arrive(battle, man, remaining):
    man.blocked = False
    man.settled = not (man.is_loose and man.waypoint is not None)
    battle.events["settling" if man.settled else "at a waypoint"] += 1
    wanted = heading_at_rest(man) if man.settled else man.heading
    turn_toward(man, wanted)
    if man.order == "hold" and man.aim == man.post and remaining < METRE // 32 and man.heading == wanted:
        man.loose = False
        battle.events["back at his post"] += 1


def heading_at_rest(man):
    herd = man.herd
    if herd.formation == "circle" and herd.order == "hold":
        return bearing(*minus(man.position, herd.centre))
    return herd.heading if herd.order == "attack" else herd.facing


def step_onward(man, feeling, stride):
    least = feeling.ahead if man.is_waiting else feeling.ahead >> 2 if feeling.held else 0
    return 0 if feeling.room < least else kept_within(min(feeling.room << 8, feeling.pace), 0, stride)


def step_aside(battle, man, feeling, stride, onward):
    side = LEFT if feeling.lean > 0 else RIGHT
    room = feeling.side_room[side]
    size = kept_within(min(abs(feeling.lean) << 7, room << 8), 0, stride - onward >> 1)
    if not size or man.has_given_up or (not onward and (room < feeling.ahead or 4 * size < stride)):
        return 0
    if side == man.favoured:
        return like(size, feeling.lean)
    if onward or not man.stall:
        man.favoured = side
        battle.events["change of side"] += 1
    return 0


def step(man, onward, stride):
    man.stall = 0 if onward else 1
    if man.kind.force:
        man.momentum = kept_within(man.momentum + (1 if 2 * onward >= stride else -1), 0, 31)
    return RUN


def stall(battle, man, *, runs_on):
    if runs_on and man.stall < 3:
        man.stall += 1
        battle.events["running on the spot"] += 1
        return RUN
    man.stall = 3
    return IDLE


def turn_toward(man, heading):
    man.heading = (man.heading + clamped(turn(man.heading, heading), 4096)) % 65536


def wriggle(battle, man, odds):
    toss = battle.dice.hash(battle.tick, man.id, 4)
    if toss >> 16 & odds == 0:
        man.blocked, man.aim = False, plus(man.position, polar(2 * METRE, toss & 65535))
        battle.events["wriggle"] += 1
