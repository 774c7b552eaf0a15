"""Men who stand still and take it, and weapons that are used once, so that a test can do the sums by hand."""

from staging import herd, scenario

import warherd as wh

DUMMY = {"damage": 0, "health": 1000}
FIRST_HIT = 6  # ticks: a shot is loosed after the wind-up of 0.3 s


def gun(damage=10, **more):
    """One true shot, which hits at once."""
    return {"damage": 0, "ranged": {"damage": damage, "hit_chance": 1, "ammo": 1} | more}


def club(damage=10, **more):
    """One blow in an hour."""
    return {"damage": damage, "attack_interval": 3600, "speed": 0} | more


def holding(side, kind, at, count=1, **more):
    return herd(side, kind, count, at, order="hold", **more)


def duel(attacker, victim=None, apart=1.5, **more):
    """Soldier 0 is the attacker, and soldier 1 the dummy."""
    kinds = {"attacker": attacker, "dummy": DUMMY | (victim or {})} | more.pop("kinds", {})
    return scenario(holding("red", "attacker", (0, 0)), holding("blue", "dummy", (apart, 0)), kinds=kinds, **more)


def soldiers_after(staged, ticks, device="cpu"):
    with wh.Battle(staged, device=device) as battle:
        battle.step(ticks)
        return battle.soldiers()


def lost(staged, ticks=20, device="cpu"):
    """By each dummy: all but the first soldier."""
    return (DUMMY["health"] - soldiers_after(staged, ticks, device).health[1:]).tolist()


def is_accounted_for(result):
    counts = [*result.sides.values(), *result.herds.values()]
    is_whole = all(each["start"] == each["alive"] + each["dead"] + each["fled"] + each["waiting"] for each in counts)
    return is_whole and sum(row["count"] for row in result.kills) == sum(each["dead"] for each in result.sides.values())
