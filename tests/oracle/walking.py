"""The "Walking" of docs/rules.md."""

from math import inf, isqrt

from oracle.arithmetic import (
    METRE,
    as_seen,
    bearing,
    clamped,
    length,
    minus,
    narrowed,
    plus,
    polar,
    squared,
    toward_zero,
    turn,
)
from oracle.armies import IDLE, LEFT, RIGHT, RUN
from oracle.ranks import place_now

THIRTY_DEGREES = 5461
# Sidesteps are counted in thirties of degrees to the left.
ROTATIONS = {0: (256, 0), 1: (222, 128), -1: (222, -128), 2: (128, 222), -2: (128, -222), 3: (0, 256), -3: (0, -256)}


def walk(battle, man, others):
    """`others` are pairs of a soldier as he stood, and the narrow offset to him. Returns the state."""
    herd = man.herd
    steers = man.order != "advance"
    way, remaining = herd.heading, inf
    if steers:
        offset = minus(man.aim if man.is_loose else place_now(man), man.position)
        way, remaining = bearing(*offset) if any(offset) else man.heading, length(*offset)
        if (man.is_loose or not herd.moved) and remaining < (METRE // 4 if man.settled else METRE // 32):
            man.settled, man.blocked = True, False
            turn_toward(man, herd.heading if herd.order == "attack" else herd.facing)
            battle.events["settling"] += 1
            return IDLE
    stride = min(remaining, herd.kind.step * (100 - man.drag) // 100)
    size = max(-(-stride // 256), 16, min(40, remaining >> 8) if steers and man.blocked else 0)

    barred, in_the_way, passing = look_ahead(man, others, way, size)
    closes = herd.kind.damage and man.order != "withdraw"
    while closes and size > 16 and any(other.herd.side != herd.side for other in in_the_way):
        size = max(size >> 1, 16)
        stride = min(stride, size << 8)
        barred, in_the_way, passing = look_ahead(man, others, way, size)
        battle.events["closing in"] += 1
    traffic = [angle for other, angle in passing if is_traffic(man, other, angle)]
    if steers and man.state != RUN:
        man.favoured = LEFT if battle.dice.hash(battle.tick, man.id, 5) < 0 else RIGHT
    elif any(abs(angle) > 21845 for _, angle in passing):
        man.favoured = RIGHT
        battle.events["keeping right"] += 1
    elif traffic:
        man.favoured = RIGHT if max(traffic) > 0 else LEFT
        battle.events["passing behind"] += 1

    arriving = herd.order in ("move", "withdraw") and not (herd.routing or herd.moved or man.waypoint)
    is_taken = arriving and any(remaining >> 8 <= isqrt(squared(minus(other.spot, man.spot))) for other in in_the_way)
    battle.events["place taken"] += is_taken
    man.settled = False
    for sidestep in [man.favoured * each for each in (0, 1, -1, 2, -2, 3)] if steers and not is_taken else [0]:
        end = plus(man.position, polar(stride, way + sidestep * THIRTY_DEGREES))
        if sidestep not in barred and step_to(battle, man, end):
            man.blocked, man.patience = False, 3
            if herd.kind.force:
                man.momentum = min(max(man.momentum + 1 - abs(sidestep), 0), 31)
            if sidestep:
                man.favoured = LEFT if sidestep > 0 else RIGHT
            turn_toward(man, way + toward_zero(sidestep * THIRTY_DEGREES, 4))
            battle.events[f"step at {30 * abs(sidestep)}"] += 1
            return RUN

    turn_toward(man, way)
    if in_the_way and all(other.state == RUN for other in in_the_way) and man.patience and not man.blocked:
        man.patience -= 1
        battle.events["running on the spot"] += 1
        return RUN
    man.patience = 0
    if traffic and not man.blocked:
        battle.events["waiting for traffic"] += 1
        return IDLE
    man.blocked, man.settled = steers, remaining < 2 * herd.half_spacing
    battle.events["blocked" if steers else "queuing"] += 1
    return IDLE


def stagger(battle, man, others):
    if 0 not in look_ahead(man, others, man.stagger_heading, 39)[0]:
        battle.events["stagger"] += step_to(battle, man, plus(man.position, polar(9830, man.stagger_heading)))
    man.stagger -= 1
    return IDLE


def step_to(battle, man, end):
    if man.herd.on_field(end) != end:
        battle.events["edge"] += 1
    elif not battle.plots.is_clear(man.spot, narrowed(end)):
        battle.events["impassable"] += 1
    else:
        man.position, man.stepped = end, True
    return man.stepped


def turn_toward(man, heading):
    man.heading = (man.heading + clamped(turn(man.heading, heading), 4096)) % 65536


def look_ahead(man, others, way, size):
    """The sidesteps that are barred; those who bar the way itself; and those of them in passing, with their angles."""
    barred, in_the_way, passing = set(), [], []
    for other, offset in others:
        sidesteps, brushes = barred_by(man, other, offset, way, size)
        barred |= sidesteps
        if 0 in sidesteps:
            in_the_way.append(other)
            if brushes and not other.settled:
                passing.append((other, turn(way, as_seen(other.heading))))
    return barred, in_the_way, passing


def is_traffic(man, other, angle):
    return man.order in ("move", "withdraw") and other.herd is not man.herd and abs(angle) > 10922


def barred_by(man, other, offset, way, size):
    """The sidesteps that another bars, and whether he may be brushed past."""
    square = squared(offset)
    contact = man.herd.kind.radius + other.herd.kind.radius
    core = (contact >> 1) + 8
    if square >= max(contact + size, core + 2 * size) ** 2:
        return set(), False
    (dx, dy), (px, py), apart = offset, polar(size, way), isqrt(square)
    dot, cross = dx * px + dy * py, px * dy - py * dx
    brushes = may_brush_past(man, other, way, is_ahead=2 * dot >= apart * size)
    space = core + 8 if brushes else contact
    allowance = min(size * size + max(0, square - space * space), apart * (apart - core))
    return {sidestep for sidestep, (c, s) in ROTATIONS.items() if dot * c + cross * s > 128 * allowance}, brushes


def may_brush_past(man, other, way, *, is_ahead):
    if man.stagger:
        return True
    if man.order == "advance" or other.herd.side != man.herd.side:
        return False
    crossing = abs(turn(way, as_seen(other.heading))) > 10922
    if man.order == "attack" and not man.waypoint:
        return other.settled or (crossing and other.state == RUN)
    is_comrade = other.herd is man.herd or man.order == "attack"
    return not (is_comrade and is_ahead and not crossing and not other.settled)
