"""Under a crush at a gate or a breach, nobody is inside a wall, stays in the air, or is stuck for good."""

import numpy as np
import pytest
from rules.watching import ENDLESS, Stage, scenario

import warherd as wh
from warherd._api.battle import fight_of

HEIGHT, HALF_THICK, HALF_GAP = 4, 2, 3.5
SHELL = {"range": 300, "damage": 0.001, "interval": 1, "ammo": 40, "arc": True, "splash": {"radius": 4, "knockback": 4}}
KINDS = {
    "man": {"health": ENDLESS, "siege": 1},
    "child": {"health": ENDLESS, "radius": 0.2, "mass": 0.5, "speed": 3, "siege": 1},
    "horse": {"health": ENDLESS, "radius": 0.7, "speed": 7, "mass": 6},
    "ogre": {"health": ENDLESS, "radius": 1.2, "speed": 2.4, "mass": 30, "reach": 2},
    "sentry": {"health": ENDLESS, "damage": 0},
    "mortar": {"health": ENDLESS, "damage": 0, "speed": 0, "siege": 0, "ranged": SHELL},
}
# Each herd's share of the crowd, and where it starts in units of the crowd's size. It goes to the spot opposite.
CROWD = (("man", 0.45, (-1, 0)), ("child", 0.15, (-1, 1)), ("horse", 0.03, (-1, -1)), ("ogre", 0.01, (-1.8, 0)))
CROWD += (("man", 0.3, (1, 0.5)), ("horse", 0.06, (1, -0.6)))


def crush(stage, way, count):
    """Red crowds go both ways through one gap, while blue shells knock them about, and the sentries above them."""
    far = 12 + np.sqrt(count)
    reach = 6 * far
    features = [
        stage.block("rampart", -HALF_THICK, y0, HALF_THICK, y1) | {"height": HEIGHT}
        for y0, y1 in ((-reach, -HALF_GAP), (HALF_GAP, reach))
    ]
    gap = {"type": "gate", "side": "red"} if way == "gate" else {"health": 600, "height": HEIGHT}
    features.append(stage.block("rampart", -HALF_THICK, -HALF_GAP, HALF_THICK, HALF_GAP) | gap | {"name": "gap"})
    herds = []
    for kind, share, (x, y) in CROWD:
        start, goal = (x * far, y * far), (-np.sign(x) * 2.6 * far, y * far + (kind == "ogre") * 1.8 * far)
        herds.append(stage.going(kind, round(share * count), start, goal, formation="square"))
    posts = (-7, 7) if way == "gate" else (-7, 0, 7)
    herds += [stage.herd("red", "sentry", 8, (0, y), order="hold", facing=0, width=4) for y in posts]
    herds.append(stage.herd("blue", "mortar", 2 + count // 100, (-far, -3 * far), order="hold"))
    return scenario(*herds, kinds=KINDS, size=(8 * far, 8 * far), features=features)


@pytest.mark.parametrize(("way", "degrees"), [("gate", 0), ("gate", 117), ("breach", 90), ("breach", 38)])
def test_a_crush_leaves_nobody_in_a_wall_in_the_air_or_stuck(way, degrees, sized):
    stage, count = Stage(degrees, (0.37, -0.21)), sized(200, 3000)
    with wh.Battle(crush(stage, way, count), device="cpu") as battle:
        first = battle.soldiers()
        is_walker = first.herd < len(CROWD)
        start = stage.follow(battle, 0).x[0]
        lift, airborne, knocked_off = first.elevation, np.zeros(len(first)), 0
        for _ in range(sized(240, 2400) * 4):
            battle.step(5)
            soldiers = battle.soldiers()
            x, y = ((soldiers.position - stage.origin) @ stage.axes.T).T
            is_open = way == "gate" or fight_of(battle).arena.sections(0)["broken_at"].any()
            in_wall = is_walker & (np.abs(x) < HALF_THICK) & ((np.abs(y) > HALF_GAP) | (not is_open))
            assert not in_wall.any(), f"at {battle.seconds} s, {np.flatnonzero(in_wall)} are in the wall"
            assert (soldiers.elevation <= lift).all(), f"at {battle.seconds} s somebody rose, with no stairs"
            lift = soldiers.elevation
            on_top = (lift == HEIGHT) & (np.abs(x) < HALF_THICK + 0.25)
            airborne = np.where((lift > 0) & ~on_top, airborne + 0.25, 0)
            assert airborne.max() <= 1.5, f"at {battle.seconds} s, {airborne.argmax()} hangs in the air"
            knocked_off = (~is_walker & (first.elevation > lift)).sum()
            is_short = is_walker & (x * np.sign(start) > -8)
            if not is_short.any():
                break
        assert not is_short.any(), f"{is_short.sum()} are stuck, at {np.c_[x, y][is_short][:5].round(1).tolist()}"
        assert knocked_off >= (8 if way == "breach" else 1)
