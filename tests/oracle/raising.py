"""The "The raised" of docs/rules.md."""

from oracle.armies import IDLE


def herds_to_raise(entries, kinds):
    """For each side and kind that can be raised, in order, the first of the file's herds that leads to it."""
    found = {}
    for entry in entries:
        kind = kinds[entry["kind"]]
        while kind.raises and (entry["side"], kind.raises.kind) not in found:
            found[entry["side"], kind.raises.kind] = entry
            kind = kinds[kind.raises.kind]
    return found


def name_of_raised(side, kind):
    return f"{side} raised {kind}"


def claim_body(battle, body, killer):
    """`killer` is a herd of the troop that gets the kill."""
    raises = killer.kind.raises
    if not raises or killer.team == body.herd.team:
        return
    if body.herd.is_of_the_raised:
        battle.events["no second rising"] += 1
    elif battle.dice.roll(battle.tick, body.id, 11) >= raises.chance:
        battle.events["left lying"] += 1
    else:
        herd = battle.named[name_of_raised(killer.side, raises.kind)]
        man = herd.men[herd.bodies.index(body)]
        man.rises_at = -(-(battle.tick + 1 + raises.delay) // 10) * 10 - 1
        battle.events["raised by the raised"] += killer.is_of_the_raised


def raise_the_dead(battle):
    """Returns those who rise in this tick."""
    risen = [man for man in battle.men if man.rises_at == battle.tick]
    for man in risen:
        body = man.herd.bodies[man.id - man.herd.men[0].id]
        man.position, man.aim, man.heading = body.position, body.position, body.heading
        man.health, man.state, man.since = man.kind.health, IDLE, battle.tick
        man.loose = man.jostled = True
        man.unraised, man.rises_at = False, None
        battle.events["risen"] += 1
    return risen
