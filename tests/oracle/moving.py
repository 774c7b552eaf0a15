"""The second half of the "Contact" of docs/rules.md: a man's own step and the push on him become a move."""

from math import isqrt

from oracle.arithmetic import (
    bearing,
    kept_within,
    like,
    minus,
    narrowed,
    plus,
    polar,
    rotate,
    rounded_up,
    sine,
    squared,
    times,
)
from oracle.contact import Feeling
from oracle.floors import STEP

STAGGER = 9830
WHOLE = 256


def shuffle(battle, man, others, stride=0, way=None):
    """The move of one who does not walk."""
    way = man.heading if way is None else way
    if man.jostled or stride:
        feeling = Feeling(battle, man, others, way, rounded_up(stride))
        move(battle, man, others, feeling, way, stride, (kept_within(feeling.room << 8, 0, stride), 0))


def stagger(battle, man, others):
    feeling = Feeling(battle, man, others, man.stagger_heading, rounded_up(STAGGER))
    man.stagger -= 1
    move(battle, man, others, feeling, man.stagger_heading, STAGGER, (STAGGER, 0))
    battle.events["stagger"] += 1


def move(battle, man, others, feeling, way, stride, own):
    """`own` is his own step, onward and to the left. Returns whether it was foiled."""
    x, y = with_push(battle, feeling, stride, own, never_back=feeling.walks and man.is_running)
    shift, share = (0, 0), 0
    if x or y:
        shift = find_footing(battle, man, way, x, y, slides=not feeling.has_given_up)
    if any(shift):
        jostle(battle, feeling)
        shift, share = keep_cores_apart(battle, man, others, shift)
    onward, aside = own
    gained, wanted = (x, onward) if onward else (like(y, aside), abs(aside))
    foiled = feeling.walks and any(own) and gained * share < 32 * wanted
    moves = any(shift) and not (foiled and man.is_waiting)
    battle.events["foiled"] += foiled
    if moves:
        shift_by(battle, man, shift)
    man.jostled = (feeling.is_pushed and (moves or foiled)) or (man.engaged and bool(feeling.touching))
    return foiled


def with_push(battle, feeling, stride, own, *, never_back):
    x, y = own
    if feeling.is_pushed:
        x, y = x + feeling.push_x, y + feeling.push_y
        battle.events["push"] += 1
    if never_back:
        x = max(x, 0)
    size, most = abs(x) + abs(y), max(stride, STAGGER)
    battle.events["push cut"] += size > most
    return tuple(times(part, (most << 10) // size << 4) for part in (x, y)) if size > most else (x, y)


def leaps(man):
    return man.lift > STEP and bool(man.stagger or man.at_top or (man.descending and not man.aloft))


def can_step(battle, man, shift):
    end = plus(man.position, shift)
    if man.herd.on_field(end) != end:
        battle.events["edge"] += 1
        return False
    if leaps(man):
        return man.herd.map.what_bars(man.team, man.spot, narrowed(end), man.lift + STEP * (not man.falling)) is None
    is_clear = not (man.climbing or man.aloft) and man.herd.can_walk(man.spot, narrowed(end))
    battle.events["impassable"] += not is_clear
    return is_clear


def find_footing(battle, man, way, x, y, *, slides):
    """The move on the field's axes, after any sliding."""
    turned = rotate(x, y, way)
    if can_step(battle, man, turned):
        return turned
    battle.events["no slide after giving up"] += not slides
    for angle in (5120, 10240, 15360) if slides else ():
        cut = [times(part, max(sine(angle + 16384), 8192)) for part in turned]
        for side in (man.favoured, -man.favoured):
            if can_step(battle, man, shift := rotate(*cut, side * angle)):
                man.favoured = side
                battle.events["slide"] += 1
                return shift
    if man.herd.map.is_under_obstacle(man.spot) and not man.herd.map.has_works:
        battle.events["climbing out"] += 1
        return polar(abs(x) + abs(y) >> 1, bearing(*minus(man.herd.map.opened(man.spot), man.spot)))
    return 0, 0


def jostle(battle, feeling):
    jostled = [other.id for other in feeling.touching if other.kind.step]
    battle.jostled.update(jostled)
    battle.events["jostle"] += len(jostled)


def core_of(man, other):
    return (man.kind.radius + other.kind.radius >> 1) + 8


def keep_cores_apart(battle, man, others, shift):
    """What is left of the move, and his share."""
    share = WHOLE
    for other, offset in others:
        if (dot := offset[0] * shift[0] + offset[1] * shift[1]) > 0:
            apart = isqrt(squared(offset))
            if closing := dot // apart:
                share = min(share, (max(apart - core_of(man, other), 0) << 15) // closing)
    if share == WHOLE:
        return shift, share
    battle.events["core"] += 1
    shift = tuple(times(part, share << 6) for part in shift)
    return (shift, share) if any(shift) and can_step(battle, man, shift) else ((0, 0), 0)


def shift_by(battle, man, shift):
    if man.is_at_post:
        man.leave_post()
        battle.events["pushed off his post"] += 1
    lift, is_a_leap = man.lift, leaps(man)
    man.position = plus(man.position, shift)
    if is_a_leap:
        drop = lift - man.herd.map.level_at(man.spot)
        battle.events["over the edge"] += drop > STEP and not man.aloft
        battle.events["over the battlements"] += drop <= STEP and man.at_top
        man.aloft = drop if drop > STEP else 0
