"""The "Healing" of docs/rules.md."""


def heal(battle, man):
    kind = man.kind
    battle.events["life stolen"] += man.heal(battle.stolen[man.id]) > 0
    if kind.regeneration and man.health < kind.health:
        steps, man.mending = divmod(man.mending + kind.regeneration, 20)
        man.heal(steps)
        if man.health == kind.health:
            man.mending = 0
        battle.events["healed" if man.health == kind.health else "healing"] += 1
