"""The "Formations" of docs/rules.md: orders, places and the anchor's march."""

from itertools import count as counting
from math import ceil, isqrt, sqrt

from oracle.arithmetic import (
    NARROW_METRE,
    bearing,
    clamped,
    length,
    minus,
    plus,
    polar,
    rotate,
    squared,
    turn,
)
from oracle.armies import hastened

STANCES = {"skirmish": "attack", "retire": "move"}


def lay_out(formation, count, width):
    if formation == "wedge":
        widest = width - 1 + width % 2 if width else 2 * count
        widths = (min(2 * rank + 1, widest) for rank in counting())
    else:
        natural = ceil(sqrt(count * {"line": 4, "column": 1 / 4, "square": 1}[formation]))
        widths = (min(width or natural, count) for _ in counting())
    ranks = []
    while left := count - sum(map(len, ranks)):
        files = next(widths)
        first = max(files - left, 0) // 2
        ranks.append([files - 1 - 2 * file for file in range(first, first + min(files, left))])
    return [(len(ranks) - 1 - 2 * number, aside) for number, rank in enumerate(ranks) for aside in rank]


def mean(points):
    return tuple((2 * sum(axis) + len(points)) // (2 * len(points)) for axis in zip(*points, strict=True))


def facing_about(heading, wanted):
    return (heading + 32768) % 65536 if abs(turn(heading, wanted)) > 17408 else heading


def is_far(herd, distance):
    return distance >= 2 * herd.extent + 24 * NARROW_METRE


def has_order(herd, order, facing, to, target):
    is_same = (order, target) == (herd.stance or herd.order, herd.target)
    return is_same and to in (None, herd.goal) and facing in (None, herd.facing)


def give_order(herd, foes, order, facing, to, target):
    """`foes` are the herds that it might turn to attack."""
    men = herd.living()
    scattered = herd.loose or 2 * sum(man.loose for man in men) > len(men)
    herd.stance, order = order if order in STANCES else None, STANCES.get(order, order)
    herd.order, herd.target, herd.goal = order, target, to
    herd.loose = herd.routing or (order == "attack" and herd.formation == "mob")
    herd.halted, herd.moved, herd.pace = False, False, 100
    for man in men:
        man.settled, man.blocked, man.stall = False, False, 0
        if not herd.routing:
            man.loose, man.aim, man.foe, man.waypoint, man.cut_off = False, man.position, None, None, False
    if order in ("hold", "advance"):
        for turned in (herd, *men) if facing is not None else ():
            turned.heading = facing
        herd.facing = herd.heading
        return

    centre = mean([man.position for man in men])
    if order == "attack":
        wanted = herd.facing = toward_foe(herd, centre, foes) if facing is None else facing
        if not herd.routing:
            herd.course = wanted
        if herd.formation == "mob":
            herd.heading = wanted
            return
    places = lay_out(herd.formation, len(men), herd.width)
    herd.extent = isqrt(max(map(squared, places))) * herd.half_spacing >> 8
    middle = mean([(forward * herd.half_spacing, left * herd.half_spacing) for forward, left in places])
    if order != "attack":
        journey = minus(to, centre if scattered else minus(centre, rotate(*middle, herd.heading)))
        distance = isqrt(squared(journey)) >> 8
        way = bearing(*journey) if distance > NARROW_METRE else herd.heading
        herd.facing = way if facing is None else facing
        wanted = facing_about(way, herd.facing) if is_far(herd, distance) else herd.facing
        if herd.stance == "retire":
            wanted = herd.facing = toward_foe(herd, centre, foes) if facing is None else facing
    herd.heading = wanted if scattered else facing_about(herd.heading, wanted)
    match_places(herd, men, places, centre)
    herd.anchor = minus(centre, rotate(*middle, herd.heading))


def toward_foe(herd, centre, foes):
    offsets = [minus(foe.centre, centre) for foe in foes]
    return bearing(*min(((x >> 8, y >> 8) for x, y in offsets), key=squared)) if offsets else herd.heading


def match_places(herd, men, places, centre):
    depth, breadth = (max(axis) - min(axis) for axis in zip(*places, strict=True))
    along, across = (1, 0) if breadth >= depth else (0, 1)
    offsets = {man: rotate(*minus(man.position, centre), -herd.heading) for man in men}
    queue = sorted(men, key=lambda man: offsets[man][along])
    holders = {}
    for level in sorted({place[along] for place in places}):
        row = sorted((place for place in places if place[along] == level), key=lambda place: place[across])
        takers, queue = queue[: len(row)], queue[len(row) :]
        holders.update(zip(row, sorted(takers, key=lambda man: offsets[man][across]), strict=True))
    for (forward, left), man in holders.items():
        leader = holders.get((forward + 2, left))
        man.place, man.leader = (forward, left), leader and leader.id


def place_about(man, anchor, heading):
    forward, left = (part * man.herd.half_spacing for part in man.place)
    return man.herd.on_field(plus(anchor, rotate(forward, left, heading)))


def place_now(man):
    return place_about(man, man.herd.anchor, man.herd.heading)


def close_up(battle, man):
    herd = man.herd
    if man.leader is None or not (herd.order in ("move", "withdraw") or (herd.order == "attack" and not herd.loose)):
        return
    leader = battle.seen[man.leader]
    if not leader.is_on_field:
        man.place, man.leader = leader.place, leader.leader
        battle.events["closing up"] += 1
    elif leader.place[0] - man.place[0] > 2:
        man.place = plus(man.place, (2, 0))
        battle.events["moving up"] += 1


def march(herd):
    herd.moved = False
    stride = hastened(herd.kind.step, herd.speed_factor) * herd.pace // 100 >> (herd.stance == "retire")
    if herd.order in ("hold", "advance") or herd.loose or herd.halted or not herd.living() or not stride:
        return
    if herd.order == "attack":
        way, remaining = herd.course, (2**22 - 1 if herd.gap is None else herd.gap) << 8
        wanted = way
    else:
        way, remaining = bearing(*minus(herd.goal, herd.anchor)), length(*minus(herd.goal, herd.anchor))
        wanted = facing_about(way, herd.facing)
    angle = turn(herd.heading, wanted)
    if herd.stance == "retire" or (herd.order != "attack" and not is_far(herd, remaining >> 8)):
        angle = turn(herd.heading, herd.facing)
    elif abs(angle) < 1024 or 2 * ((abs(angle) >> 6) * (herd.extent >> 2) // 41) > remaining >> 8:
        angle = 0
    angle = clamped(angle, max((stride >> 1 if remaining else stride) * 41 // max(herd.extent, 1), 1))
    stride -= min(abs(angle) * herd.extent // 41, stride >> 1)
    arrives = herd.order != "attack" and remaining <= stride
    anchor = herd.goal if arrives else herd.on_field(plus(herd.anchor, polar(stride, way)))
    herd.moved = angle != 0 or anchor != herd.anchor
    herd.anchor, herd.heading = anchor, (herd.heading + angle) % 65536
