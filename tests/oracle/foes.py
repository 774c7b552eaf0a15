"""The "Foes" of docs/rules.md. Every man weighs every enemy."""

from oracle.arithmetic import NARROW_METRE, length, minus, mix, within
from oracle.armies import CLOSE
from oracle.wayfinding import choose_by_the_way, is_his_turn


def is_lookout(man):
    herd = man.herd
    one_in = min(1 + (len(herd.living()) >> 6), 16)
    return herd.order == "attack" and (mix(man.id - herd.men[0].id) & 2**31 - 1) % one_in == 0


def nearest_of(battle, man, others):
    def remoteness(other):
        return length(*minus(other.spot, man.spot)), battle.dice.tie(battle.tick, other.id)

    return min(others, key=remoteness, default=None)


def choose_foe(battle, man, enemies):
    herd = man.herd
    if not (herd.routing or (herd.order == "attack" and man.is_loose) or is_lookout(man)):
        man.foe = None
        return
    hunted = [battle.seen[other.id] for other in herd.hunted()]
    nearest = nearest_of(battle, man, hunted or enemies)
    if nearest and not hunted and is_at_hand(man, nearest):
        man.foe = nearest.id
    elif looks(battle, man):
        man.foe = nearest and choose_by_the_way(battle, man, nearest, hunted, enemies).id
        battle.events["hunt" if hunted else "look"] += 1
    else:
        battle.events["foe kept" if battle.seen[man.foe].is_on_field else "fallen foe kept"] += 1


def is_at_hand(man, enemy):
    return length(*minus(enemy.spot, man.spot)) <= 4 * NARROW_METRE and man.herd.can_walk(man.spot, enemy.spot)


def looks(battle, man):
    if man.foe is None or (man.diverted and not man.passage):
        return True
    foe = battle.seen[man.foe]
    is_keen = not man.blocked and within(minus(foe.spot, man.spot), CLOSE)
    return (is_keen and not foe.is_on_field) or is_his_turn(battle, man, 2 if is_keen else 8)
