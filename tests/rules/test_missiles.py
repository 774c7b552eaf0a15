import numpy as np
import pytest
from staging import ENGINES, herd, scenario

import warherd as wh
from warherd._api.battle import fight_of

TARGET = {"health": 1e6, "damage": 0, "speed": 0}


def lost(distance, ranged=None, target=None, count=1, facing=180, ticks=400, **more):
    """The health that a target loses to one sure shot a tick."""
    weapon = {"damage": 1, "hit_chance": 1, "interval": 0.05} | (ranged or {})
    kinds = {"bow": {"ranged": weapon}, "target": TARGET | (target or {})}
    herds = herd("red", "bow", 1, (0, 0), order="hold"), herd("blue", "target", count, (distance, 0), facing=facing)
    with wh.Battle(scenario(*herds, kinds=kinds, **more)) as battle:
        battle.step(ticks)
        return 1e6 - battle.soldiers().health[1:]


@pytest.mark.parametrize("reach", [5, 60, 2000])
def test_range_is_a_hard_limit(reach):
    assert lost(reach - 0.2, {"range": reach}) == 400
    assert lost(reach + 0.02, {"range": reach}) == 0


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("reach", [12, 60, 1996])
def test_an_archer_shoots_the_one_enemy_in_range_though_a_nearer_square_holds_others(device, reach):
    kinds = {"bow": {"ranged": {"range": reach, "damage": 1, "hit_chance": 1, "interval": 0.05}}, "target": TARGET}
    beyond, within = herd("blue", "target", 1, (reach + 3, 4)), herd("blue", "target", 1, (1 - reach, 4))
    archer = herd("red", "bow", 1, (0.5, 4), order="hold")
    with wh.Battle(scenario(archer, beyond, within, kinds=kinds), device=device) as battle:
        battle.step(100)
        before = battle.soldiers().health
        battle.step(100)
        assert (before - battle.soldiers().health).tolist() == [0, 0, 100]


def test_a_long_dense_line_at_the_edge_of_the_longest_range_is_within_a_shaders_loops():
    kinds = {"bow": {"ranged": {"range": 2000}, "radius": 0.2}, "target": TARGET | {"radius": 0.2}}
    line = herd("blue", "target", 12_000, (1737, 1003), facing=210, width=1000)
    with wh.Battle(
        scenario(herd("red", "bow", 256, (0, 0), order="hold", width=16), line, kinds=kinds), device="gpu:vulkan"
    ) as battle:
        battle.step(11)
        assert 0 < (battle.soldiers().state[:256] == wh.State.ATTACK).sum() < 256


@pytest.mark.parametrize("device", ENGINES)
def test_every_arrow_is_loosed_in_range_and_costs_one_shot(device, sized):
    kinds = {"bow": {"ranged": {"range": 40, "interval": 0.7, "ammo": 9, "speed": 20}, "health": 300}}
    herds = herd("red", "bow", 60, (-22, 0)), herd("blue", "bow", 50, (24, 9), order="move", to=[30, 30])
    for seed in range(sized(1, 20)):
        with wh.Battle(scenario(*herds, kinds=kinds), seed=seed, device=device) as battle:
            loosed, before = 0, battle.soldiers()
            for _ in range(400):
                battle.step()
                arrows = fight_of(battle).arena.state(0).records["arrow"]
                new = arrows[(arrows["timing"] != 0) & (arrows["timing"] & 0xFFFF == 0)]
                offsets = before.position[new["victim"]] - np.stack([new["x"], new["y"]], axis=1) / 65_536
                assert (np.hypot(*offsets.T) <= 40.01).all()
                loosed, before = loosed + len(new), battle.soldiers()
        assert loosed == (9 - before.ammo).sum() > 400
        assert before.ammo.min() == 0


def test_arrows_take_time_and_land_after_the_archer_stops():
    weapon = {"speed": 10, "ammo": 3}
    assert [lost(30, weapon, ticks=ticks)[0] for ticks in (60, 61, 63, 200)] == [0, 1, 3, 3]


def test_walls_stop_arrows_and_water_does_not():
    def across(kind):
        return lost(30, features=[{"type": kind, "rect": [14, -20, 14.1, 20]}])

    assert (across("wall"), across("rock"), across("water")) == (0, 0, 400)


def test_shields_stop_what_comes_from_the_front_and_forest_covers():
    assert lost(30, target={"shield": 75}, ticks=4000) == pytest.approx(1000, rel=0.1)
    assert lost(30, target={"shield": 75}, facing=90) == 400
    assert lost(30, features=[{"type": "forest", "circle": [30, 0, 5]}], ticks=4000) == pytest.approx(2000, rel=0.06)


def test_fire_spreads_over_the_enemy():
    wounds = lost(40, count=400, ticks=4000)
    assert wounds.sum() == 4000
    assert (wounds > 0).mean() > 0.95
    assert wounds.max() < 5 * wounds.mean()


def test_archers_halt_in_range_then_draw_swords():
    kinds = {"bow": {"ranged": {"range": 50, "ammo": 4, "interval": 2, "damage": 1}}, "target": TARGET}
    with wh.Battle(
        scenario(herd("red", "bow", 40, (-80, 0)), herd("blue", "target", 40, (0, 0)), kinds=kinds)
    ) as battle:
        battle.step(22 * 20)
        shooting = battle.soldiers()
        assert -55 < shooting.position[:40, 0].mean() < -40
        assert (shooting.state[:40] == wh.State.ATTACK).mean() >= 0.9
        battle.step(50 * 20)
        assert (1e6 - battle.soldiers().health[40:]).sum() > 1000


def test_an_archer_with_an_enemy_in_reach_strikes_instead():
    assert lost(1.2, ticks=100) == 5 * 25
