"""The five rules in "A tick" of docs/rules.md. `others` pairs each soldier, as seen, with the narrow offset to him."""

from oracle.advancing import advance
from oracle.arithmetic import mix
from oracle.armies import ATTACK, IDLE, RUN
from oracle.blows import attack, stride_in_a_fight, victims_of
from oracle.manoeuvres import step_back_in_a_fight
from oracle.missiles import is_free_to_shoot, shoot
from oracle.moving import shuffle, stagger
from oracle.walking import walk


def act(battle, man, others):
    """Returns his state, which pain may hide."""
    man.pain = max(man.pain - 1, 0)
    man.shooting, man.routing = False, man.herd.routing
    start = man.position
    level = [(other, offset) for other, offset in others if man.is_level_with(other)]
    state = decide(battle, man, level)
    man.fought += man.engaged or man.shooting
    if man.position == start:
        man.momentum = max(man.momentum - 2, 0)
    elif man.engaged or state != RUN or man.pain > 14:
        man.momentum = max(man.momentum - (battle.tick & 1), 0)
    return state


def decide(battle, man, others):
    if victims := victims_of(battle, man, others):
        fell_due = attack(battle, man, victims)
        man.engaged = True
        if not fell_due and man.gives_ground:
            shuffle(battle, man, others, *step_back_in_a_fight(battle, man))
        elif not fell_due:
            shuffle(battle, man, others, stride_in_a_fight(battle, man, victims[0]))
        return ATTACK
    man.engaged = False
    if man.climbing or man.id in battle.storming:
        shuffle(battle, man, others, battle.storming.get(man.id, 0))
        return man.state
    if not man.is_falling and is_free_to_shoot(man):
        battle.events["halting to shoot"] += man.evades
        battle.events["shooting in retreat"] += man.herd.is_falling_back
        if not shoot(battle, man):
            shuffle(battle, man, others)
        return ATTACK
    wind_up = man.kind.wind_up
    man.timer = max(man.timer - man.beat, wind_up if man.state == IDLE else min(man.timer, wind_up))
    battle.events["blow kept"] += man.timer < wind_up
    if not stands_idle(battle, man):
        return (advance if man.order == "advance" else walk)(battle, man, others)
    (stagger if man.stagger else shuffle)(battle, man, others)
    return IDLE


def stands_idle(battle, man):
    if man.kind.step == 0 or man.is_at_post:
        man.settled = True
        return True
    if man.stagger or man.is_falling or man.pain > 14:
        return True
    asleep = (battle.tick + mix(battle.dice.key ^ man.id >> 3)) & 15 != 0
    battle.events["idle after giving up"] += man.has_given_up and not (man.is_running or man.jostled or asleep)
    return not man.is_running and ((man.settled and man.jostled) or (man.blocked and (man.settled or asleep)))
