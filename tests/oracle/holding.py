"""The "Holding" of docs/rules.md."""

from oracle.arithmetic import NARROW_METRE, clamped, minus, narrowed, plus, squared, widened, within
from oracle.passages import out_of_the_gate
from oracle.ranks import place_now
from oracle.wayfinding import find_way


def aim_from_post(battle, man, enemies):
    post = man.spot if man.is_at_post else narrowed(man.post)
    goal = rouse(battle, man, out_of_the_gate(battle, man, post), enemies)
    if man.is_at_post:
        return
    aim = find_way(battle, man, goal)
    offset = minus(goal if man.waypoint is None and not man.diverted else aim, post)
    man.aim = plus(man.post, widened([clamped(part, 32767) for part in offset]))
    battle.events["making for his post"] += man.foe is None


def alarm_of(battle, herd):
    threats = [other.kind for other in battle.herds if other.team != herd.team and other.kind.damage]
    longest = max((kind.radius + kind.reach for kind in threats), default=0)
    return max(6 * NARROW_METRE, herd.kind.radius + 3 * NARROW_METRE + longest)


def rouse(battle, man, goal, enemies):
    """Returns his goal, which stays `goal` unless he is roused."""

    def remoteness(other):
        return squared(minus(other.spot, man.spot)), battle.dice.tie(battle.tick, other.id)

    def is_alarming(other):
        is_near_the_top = man.storey > 1 and man.storey - other.storey <= 3 and within(minus(other.spot, man.spot), 640)
        return other.engaged or (other.climbing and is_near_the_top)

    alarm = alarm_of(battle, man.herd)
    near = [other for other in enemies if is_alarming(other) and within(minus(other.spot, man.spot), alarm)]
    if not (near and man.kind.damage and man.kind.step):
        return goal
    nearest = min(near, key=remoteness)
    if not within(minus(nearest.spot, goal), alarm + 2 * NARROW_METRE):
        battle.events["too far from his post"] += 1
        return goal
    if not ((nearest.climbing and man.storey > 1) or man.herd.can_walk(man.spot, nearest.spot)):
        return goal
    if nearest.climbing:
        man.mark = None
        battle.events["meeting a climber"] += 1
    if man.is_at_post:
        man.leave_post()
    man.loose, man.foe = True, nearest.id
    battle.events["roused" if man.order == "hold" else "roused under move"] += 1
    battle.events["long alarm"] += not within(minus(nearest.spot, man.spot), 6 * NARROW_METRE)
    return nearest.spot


def mind_place(battle, man):
    if minds_place(man) and not man.diverted and is_place_taken(battle, man):
        man.settled = man.blocked = True
        battle.events["giving up"] += 1
    elif man.blocked:
        man.settled = False


def minds_place(man):
    if man.order in (None, "advance") or man.engaged or man.swings or man.evades or man.waypoint is not None:
        return False
    return man.loose if man.order == "hold" else man.is_loose or not man.herd.moved


def is_place_taken(battle, man):
    place = narrowed(man.aim if man.is_loose else place_now(man))
    offset = minus(place, man.spot)
    if not within(offset, 2 * NARROW_METRE + 4 * man.kind.radius):
        return False
    if man.settled and within(offset, NARROW_METRE // 4):
        return False
    claims = {claim_of(other, man, place) for other in battle.standing if other.id != man.id} - {None}
    battle.events.update(claims)
    return bool(claims)


def claim_of(other, man, place):
    """Why the other keeps the man from his place, or None."""
    offset, contact = minus(other.spot, place), man.kind.radius + other.kind.radius
    if not within(offset, max(contact - NARROW_METRE // 4, contact >> 1)):
        return None
    if other.settled and not other.blocked:
        return "giving up to the settled"
    if not other.settled and squared(offset) < squared(minus(man.spot, place)):
        return "giving up to the nearer"
    return "giving up by weight" if (other.weight, -other.id) > (man.weight, -man.id) else None
