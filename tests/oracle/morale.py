"""The "Morale" of docs/rules.md."""

from oracle.arithmetic import METRE, NARROW_METRE, bearing, clamped, length, minus, plus, polar, turn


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
    spirit, running_for = morale - losses - herd.shock, battle.tick - herd.routed_at
    if not herd.routing:
        if spirit <= 0 and not herd.at_bay:
            herd.routing = herd.loose = True
            herd.course, herd.routed_at = (herd.course + 32768) % 65536, battle.tick
            battle.events["rout"] += 1
    elif running_for >= 100 and 3 * herd.runners < living:
        herd.routing, herd.at_bay = False, True
        battle.events["at bay"] += 1
    elif running_for >= 200 and (herd.gap is None or herd.gap > 30 * NARROW_METRE) and 4 * spirit >= morale:
        herd.routing = False
        battle.events["rally"] += 1


def sees_running(herd, other):
    if other is herd or other.side != herd.side or not other.was_routing:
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


def refuge_of(man):
    herd = man.herd
    way, halves = polar(16384, herd.course), [half >> 8 for half in herd.half_field]
    far = min(
        (abs((-half if part < 0 else half) - here) << 7) // max(abs(part) >> 7, 1)
        for part, half, here in zip(way, halves, man.spot, strict=True)
    )
    return tuple(map(clamped, plus(man.spot, polar(far + 2048, herd.course)), halves))


def gets_away(man):
    herd = man.herd
    to_edge = min(half - abs(part) for half, part in zip(herd.half_field, man.position, strict=True))
    return herd.routing and to_edge < herd.kind.step + METRE
