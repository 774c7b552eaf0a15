"""The "Holding" of docs/rules.md."""

from oracle.arithmetic import NARROW_METRE, clamped, minus, narrowed, plus, squared, widened, within
from oracle.ranks import place_now
from oracle.wayfinding import find_way


def aim_from_post(battle, man, enemies):
    post = man.spot if man.is_at_post else narrowed(man.post)
    intruder = intruder_near(battle, man, post, enemies)
    if man.is_at_post:
        if not intruder:
            return
        man.leave_post()
    goal = intruder.spot if intruder else post
    aim = find_way(battle, man, goal)
    offset = minus(goal if man.waypoint is None else aim, post)
    man.aim = plus(man.post, widened([clamped(part, 32767) for part in offset]))
    battle.events["roused" if man.is_roused else "making for his post"] += 1


def intruder_near(battle, man, post, enemies):
    def remoteness(other):
        return squared(minus(other.spot, man.spot)), battle.dice.tie(battle.tick, other.id)

    near = [other for other in enemies if other.engaged and within(minus(other.spot, man.spot), 6 * NARROW_METRE)]
    if not near or not man.kind.damage:
        return None
    nearest = min(near, key=remoteness)
    if not within(minus(nearest.spot, post), 8 * NARROW_METRE):
        battle.events["too far from his post"] += 1
        return None
    return nearest if man.herd.map.is_clear(man.spot, nearest.spot) else None


def mind_place(battle, man):
    if minds_place(man) and is_place_taken(battle, man):
        man.settled = man.blocked = True
        battle.events["giving up"] += 1
    elif man.blocked:
        man.settled = False


def minds_place(man):
    if man.order in (None, "advance") or man.engaged or man.swings or man.waypoint is not None:
        return False
    return man.loose if man.order == "hold" else man.is_loose or not man.herd.moved


def is_place_taken(battle, man):
    place = narrowed(man.aim if man.is_loose else place_now(man))
    offset = minus(place, man.spot)
    if within(offset, NARROW_METRE // 4) or not within(offset, 2 * NARROW_METRE + 4 * man.kind.radius):
        return False
    return any(
        squared(minus(other.spot, place)) < min(squared(offset), (man.kind.radius + other.kind.radius) ** 2)
        for other in battle.standing
        if not other.has_given_up
    )
