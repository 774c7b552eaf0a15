"""The "Morale" of docs/rules.md."""

from oracle.arithmetic import METRE, NARROW_METRE, bearing, clamped, length, like, minus, plus, polar, turn


def waver(battle, herd):
    living, count, morale = len(herd.living()), len(herd.men), herd.kind.morale
    if not morale or not living:
        return

    def share(men):
        return men * 10000 // count

    losses = share(count - living)
    fresh = (losses - herd.losses >> 1) + (share(min(herd.shaken, count)) >> 1) + share(herd.beset) // 4
    herd.shock += fresh - (herd.shock + 31 >> 5)
    herd.losses, herd.shaken = losses, 0
    if not herd.routing and herd.box and any(sees_running(herd, other) for other in battle.herds):
        herd.shock += 50
        battle.events["panic"] += 1
    battle.events["beset"] += herd.beset > 0
    spirit, running_for = morale - losses - herd.shock + herd.cheer, battle.tick - herd.routed_at
    if not herd.routing:
        if spirit <= 0 and not herd.at_bay and living == count and not herd.hurt and herd.cheer >= 0:
            battle.events["unhurt and unbroken"] += 1
        elif spirit <= 0 and not herd.at_bay:
            herd.routing = herd.loose = True
            herd.routed_at = battle.tick
            battle.events["rout"] += 1
            battle.events["rout by fear"] += spirit - herd.cheer > 0
        else:
            battle.events["kept by cheer"] += not herd.at_bay and spirit - herd.cheer <= 0
    elif running_for >= 100 and 3 * herd.runners < living:
        herd.routing, herd.at_bay = False, True
        battle.events["at bay"] += 1
    elif running_for >= 200 and (herd.gap is None or herd.gap > 30 * NARROW_METRE) and 4 * spirit >= morale:
        herd.routing = False
        battle.events["rally"] += 1


def sees_running(herd, other):
    if other is herd or other.team != herd.team or not other.was_routing:
        return False
    axes = zip(herd.box, other.box, strict=True)
    return all(max(ours[0] - theirs[1], theirs[0] - ours[1]) <= 40 * NARROW_METRE for ours, theirs in axes)


def count_beset(herd, fighters):
    """Before the herd notes its new centre."""
    outward = sum(abs(turn(bearing(*minus(man.position, herd.centre)), man.heading)) < 16384 for man in fighters)
    if herd.formation == "circle" or 2 * outward <= len(fighters):
        return 0
    front = map(sum, zip(*(polar(128, man.heading) for man in fighters), strict=True))
    return max(3 * len(fighters) // 4 - length(*front) // 128, 0)


def refuge_of(battle, man, enemies):
    start, quirk = man.heading, man.quirks[2]
    if man.herd.routed_at == battle.tick or man.blocked:
        if man.foe is not None:
            start = bearing(*minus(man.spot, battle.seen[man.foe].spot))
        start += 32 * quirk
        battle.events["blocked in flight"] += man.herd.routed_at != battle.tick
    headings = [start + away * like(5461, quirk) for away in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6)]
    heading = max(headings, key=lambda heading: openness(battle, man, heading, enemies))
    battle.events["refuge ahead" if heading == start else "refuge to one side"] += 1
    return refuge_along(man, heading)


def refuge_along(man, heading):
    way = polar(16384, heading)
    edges = [like(half >> 8, part) for half, part in zip(man.herd.half_field, way, strict=True)]
    far = min(
        (abs(edge - here) << 7) // max(abs(part) >> 7, 1) for part, edge, here in zip(way, edges, man.spot, strict=True)
    )
    return tuple(map(clamped, plus(man.spot, polar(far, heading)), map(abs, edges)))


def openness(battle, man, heading, enemies):
    def ahead(metres):
        return plus(man.spot, polar(metres * NARROW_METRE, heading))

    if battle.ground.has_map and not man.herd.map.is_joined(man.spot, refuge_along(man, heading)):
        battle.events["refuge out of reach"] += 1
        return 0
    score = 1 + man.herd.map.is_clear(man.spot, ahead(12))
    for metres in (6, 12, 24, 48):
        there = ahead(metres)
        if any(length(*minus(enemy.spot, there)) <= metres * NARROW_METRE // 3 for enemy in enemies):
            break
        score += 2
    return score


def gets_away(man):
    herd = man.herd
    to_edge = min(half - abs(part) for half, part in zip(herd.half_field, man.position, strict=True))
    return herd.routing and to_edge < herd.kind.step + METRE
