import numpy as np
import pytest
from staging import ENGINES, herd, inside, least_separation, plain_counts, scenario, standing

import warherd as wh

RIVER = [{"type": "water", "rect": [-5, -150, 5, -3]}, {"type": "water", "rect": [-5, 3, 5, 150]}]


def wall(*rect):
    return {"type": "wall", "rect": list(rect)}


def going(count, start, goal, kind="man", **more):
    way = np.degrees(np.arctan2(goal[1] - start[1], goal[0] - start[0]))
    return herd("red", kind, count, start, **{"order": "move", "to": list(goal), "facing": float(way)} | more)


def at_rest(staged, seed=1):
    """The soldiers once nothing has moved for a minute."""
    with wh.Battle(staged.with_values({"time_limit": 1500}), seed=seed) as battle:
        assert battle.run().reason == "stalemate"
        return battle.soldiers()


def places(count, at, facing, **more):
    with wh.Battle(scenario(herd("red", "man", count, at, facing=facing, **more))) as battle:
        return battle.soldiers().position


def share_in_place(position, wanted, within=1.05):
    """The share of places that have a man within one spacing, or of men who have a place: whichever is less."""
    near = np.linalg.norm(position[:, None] - wanted[None], axis=2) <= within
    return min(near.any(axis=0).mean(), near.any(axis=1).mean())


def test_two_thousand_queue_for_a_bridge_and_cross(sized):
    staged = scenario(going(2000, (-25, 0), (40, 0)), size=[300, 300], features=RIVER)
    for seed in range(sized(1, 20)):
        with wh.Battle(staged, seed=seed) as battle:
            battle.step(60 * 20)
            queue = battle.soldiers()
            assert ((queue.position[:, 0] < -5) & (queue.state == wh.State.IDLE)).sum() > 1000
            assert not any(inside(queue.position, feature["rect"]).any() for feature in RIVER)
            battle.step(400 * 20)
            position = battle.soldiers().position
        assert (position[:, 0] > 5).mean() >= 0.99
        assert share_in_place(position, places(2000, (40, 0), 0)) >= 0.95


def test_a_herd_gets_out_of_a_u_and_past_a_rock(sized):
    features = [wall(20, -25, 21, 25), wall(-15, 24, 21, 25), wall(-15, -25, 21, -24)]
    features += [{"type": "rock", "circle": [50, 0, 14]}]
    staged = scenario(going(300, (5, 0), (85, 0)), size=[300, 200], features=features)
    for seed in range(sized(1, 20)):
        assert share_in_place(at_rest(staged, seed).position, places(300, (85, 0), 0)) >= 0.99


def test_a_herd_gets_past_a_rock_dead_ahead():
    staged = scenario(going(101, (-30, 0), (30, 0)), features=[{"type": "rock", "circle": [0, 0, 6]}])
    assert share_in_place(at_rest(staged).position, places(101, (30, 0), 0)) == 1


def test_men_find_a_narrow_door_and_thread_a_maze():
    features = [wall(0, -40, 0.2, 20), wall(0, 22, 0.2, 40), wall(12, -25, 12.2, 40), wall(24, -40, 24.2, 25)]
    staged = scenario(going(30, (-20, -20), (40, -20)), size=[120, 80], features=features)
    assert share_in_place(at_rest(staged).position, places(30, (40, -20), 0)) == 1


@pytest.mark.parametrize("other", [((25, 0), (-35, 0), 180), ((0, -30), (0, 35), 90), ((22, -22), (-28, 28), 135)])
@pytest.mark.parametrize("count", [1, 300])
def test_friends_whose_paths_meet_both_arrive(other, count, sized):
    start, goal, facing = other
    staged = scenario(going(count, (-30, 0), (35, 0)), going(count, start, goal))
    for seed in range(sized(1, 20)):
        position = at_rest(staged, seed).position
        assert share_in_place(position[:count], places(count, (35, 0), 0)) >= 0.99
        assert share_in_place(position[count:], places(count, goal, facing)) >= 0.99


@pytest.mark.parametrize(("formation", "count", "start"), [("square", 300, 30), ("line", 1000, 50)])
def test_friends_who_cross_at_right_angles_lose_little_time(formation, count, start, sized):
    eastward = going(count, (-start, 0), (start, 0), formation=formation)
    staged = scenario(eastward, going(count, (0, -start), (0, start), formation=formation))
    unhindered = 2 * start / 1.5
    for seed in range(sized(1, 20)):
        with wh.Battle(staged, seed=seed) as battle:
            battle.step(round((unhindered + 25) * 20))
            position = battle.soldiers().position
        assert share_in_place(position[:count], places(count, (start, 0), 0, formation=formation)) >= 0.95
        assert share_in_place(position[count:], places(count, (0, start), 90, formation=formation)) >= 0.95


def test_an_unreachable_goal_warns_and_the_herd_goes_near():
    moat = [{"type": "water", "rect": [0, -60, 10, 60]}]
    with pytest.warns(wh.BattleWarning, match=r"'red-1' cannot reach 40\.0, 20\.0"):
        position = at_rest(scenario(going(20, (-40, -20), (40, 20)), size=[120, 120], features=moat)).position
    assert (position[:, 0] < 0).all()
    assert np.hypot(*(position.mean(axis=0) - (0, 20))) < 3


def test_attackers_follow_a_moving_enemy_through_a_gate():
    herds = herd("red", "quick", 30, (-30, 30)), herd("blue", "man", 5, (20, 40), order="withdraw", to=[50, -40])
    features = [wall(-1, -60, 1, -3), wall(-1, 3, 1, 60)]
    with wh.Battle(scenario(*herds, kinds={"quick": {"speed": 3}}, size=[140, 120], features=features)) as battle:
        assert battle.run().winner == "red"


def test_a_crush_at_a_gate_keeps_everyone_apart_and_out_of_the_walls(sized):
    walls = [wall(0, -200, 0.3, -2), wall(0, 2, 0.3, 200)]
    herds = going(19_800, (-42, 0), (90, 0)), going(200, (-100, 0), (30, 0), kind="horse")
    staged = scenario(*herds, kinds={"horse": {"speed": 12, "radius": 0.7}}, size=[400, 400], features=walls)
    for seed in range(sized(1, 20)):
        with wh.Battle(staged, seed=seed) as battle:
            for _ in range(sized(10, 20)):
                battle.step(97)
                soldiers = battle.soldiers()
                assert not any(inside(soldiers.position, each["rect"]).any() for each in walls)
                assert least_separation(soldiers, [0.35, 0.7]) >= 0.5
        assert 100 < (soldiers.position[:, 0] > 1).sum() < 5000


@pytest.mark.parametrize("device", ENGINES)
@pytest.mark.parametrize("facing", [0, 17, 45, -71])
@pytest.mark.filterwarnings("ignore:.*has no way to the enemy")
def test_the_fastest_never_pass_through_a_thin_wall(device, facing):
    thin = {"type": "wall", "polygon": [[-20, -200], [-19.99, -200], [20.01, 200], [20, 200]]}
    herds = [herd("red", "bolt", 20, (-40, y), order=o, facing=facing) for y, o in ((30, "advance"), (-30, "attack"))]
    herds += [herd("blue", "man", 1, (3, 0), order="hold")]
    staged = scenario(*herds, kinds={"bolt": {"speed": 40, "reach": 5}}, size=[200, 400], features=[thin])
    with wh.Battle(staged, device=device) as battle:
        battle.step(150)
        soldiers = battle.soldiers()
    beyond = soldiers.position[:40, 0] - soldiers.position[:40, 1] / 10
    assert -1.5 < beyond.max() < 0
    assert soldiers.health[40] == 100, "walls stop blows"


def test_arrived_and_waiting_soldiers_stand_still():
    plug = herd("red", "statue", 8, (0, 0), order="hold", facing=0, width=8, spacing=0.7)
    herds = going(400, (-25, 0), (40, 0)), going(100, (40, 60), (60, 80)), plug
    staged = scenario(*herds, kinds={"statue": {"speed": 0}}, size=[300, 300], features=RIVER)
    with wh.Battle(staged) as battle:
        battle.step(150 * 20)
        before = battle.soldiers()
        battle.step(200)
        after = battle.soldiers()
    assert (before.position[:400, 0] < 0).sum() > 350, "the queue should be waiting"
    np.testing.assert_array_equal(after.position, before.position)
    np.testing.assert_array_equal(after.direction, before.direction)
    assert (after.state == wh.State.IDLE).all()
    assert after.state_time.min() >= 10


@pytest.mark.parametrize("other", [going(200, (0, -30), (0, 0)), herd("red", "man", 200, (0, 0), order="hold")])
def test_men_whose_places_are_taken_come_to_rest_beside_them(other, sized):
    for seed in range(sized(1, 20)):
        with wh.Battle(scenario(going(200, (-30, 0), (0, 0)), other), seed=seed) as battle:
            battle.step(150 * 20)
            soldiers = battle.soldiers()
        # Now and then one paces in a pocket of the crowd.
        assert ((soldiers.state != wh.State.IDLE) | (soldiers.state_time < 10)).sum() <= 2
        assert share_in_place(soldiers.position[:200], places(200, (0, 0), 0), within=3) == 1


def test_a_moving_queue_does_not_flicker():
    with wh.Battle(scenario(going(1000, (-18, 0), (40, 0)), size=[300, 300], features=RIVER)) as battle:
        battle.step(40 * 20)
        states = np.array([battle.step() or battle.soldiers().state for _ in range(200)])
    changes_a_second = (states[1:] != states[:-1]).sum(axis=0) / 10
    assert changes_a_second.mean() < 1


@pytest.mark.parametrize("formation", ["line", "column", "wedge", "square", "circle"])
def test_a_herd_keeps_its_ranks_round_a_corner(formation):
    march = going(400, (-50, -50), (50, -50), formation=formation)
    with wh.Battle(scenario(march, size=[300, 300])) as battle:
        start = battle.soldiers().position
        battle.step(40 * 20)
        np.testing.assert_allclose(battle.soldiers().position, start + np.array([60, 0]), atol=0.1)
        battle.step(30 * 20)
        battle.order("red-1", "move", to=(50, 50))
        battle.step(100 * 20)
        soldiers = battle.soldiers()
    assert share_in_place(soldiers.position, places(400, (50, 50), 90, formation=formation), within=0.1) >= 0.95
    if formation != "circle":
        assert (soldiers.direction[:, 1] > 0.999).all()


@pytest.mark.parametrize("formation", ["column", "wedge", "square", "circle"])
def test_a_herd_changes_formation(formation):
    orders = [{"time": 1, "herd": "red-1", "order": "move", "to": [20, 0], "formation": formation}]
    position = at_rest(scenario(herd("red", "man", 300, (0, 0), order="hold", facing=0), orders=orders)).position
    assert share_in_place(position, places(300, (20, 0), 0, formation=formation), within=0.3) >= 0.95


def test_files_close_up_over_the_fallen():
    kinds = {"sniper": {"ranged": {"range": 100, "damage": 100, "hit_chance": 1, "ammo": 40, "interval": 0.5}}}
    block = herd("red", "man", 200, (0, 0), order="move", to=[0, 0], facing=0, width=20)
    with wh.Battle(scenario(block, herd("blue", "sniper", 1, (60, 0), order="hold"), kinds=kinds)) as battle:
        front = battle.soldiers().position[0, 0]
        battle.step(50 * 20)
        soldiers = battle.soldiers()
    living = soldiers.position[:200][standing(soldiers)[:200]]
    assert len(living) == 160
    rank, file = np.round((front - living[:, 0]) / 1.05), np.floor(living[:, 1] / 1.05)
    for number in set(file):
        assert sorted(rank[file == number]) == list(range((file == number).sum()))


def test_withdraw_breaks_off_where_move_fights_on():
    def after(order):
        herds = herd("red", "tough", 1, (0, 0)), herd("blue", "tough", 1, (1.2, 0), order="hold")
        with wh.Battle(scenario(*herds, kinds={"tough": {"health": 1e4}})) as battle:
            battle.step(40)
            battle.order("red-1", order, to=(-10, 0))
            battle.step(200)
            return battle.soldiers().position[0, 0]

    assert after("withdraw") == pytest.approx(-10, abs=0.1)
    assert after("move") == 0


def test_attack_goes_for_the_named_herd():
    near, far = (
        herd("blue", "man", 4, at, order="hold", name=name) for name, at in (("near", (0, 25)), ("far", (60, 0)))
    )
    with wh.Battle(scenario(herd("red", "man", 40, (0, 0), target="far"), near, far)) as battle:
        herds = battle.run(ticks=55 * 20).herds
        assert (herds["near"]["alive"], herds["far"]["alive"]) == (4, 0)
        assert battle.run().winner == "red"


def test_a_larger_army_flows_round_a_smaller():
    herds = herd("red", "tough", 600, (-20, 0)), herd("blue", "tough", 49, (0, 0), order="hold", formation="square")
    with wh.Battle(scenario(*herds, kinds={"tough": {"health": 1e5}})) as battle:
        battle.step(90 * 20)
        soldiers = battle.soldiers()
    assert ((soldiers.position[:600, 0] > 3.5) & (soldiers.state[:600] != wh.State.IDLE)).sum() >= 4


@pytest.mark.parametrize("device", ENGINES)
def test_a_live_order_is_a_timed_one(device):
    herds = (
        herd("red", "man", 30, (-20, 0)),
        herd("blue", "man", 30, (20, 0)),
        herd("blue", "man", 5, (0, 30), arrives=4),
    )
    given = [{"herd": "red-1", "order": "move", "to": [0, 20], "facing": 45}, {"herd": "blue-2", "order": "hold"}]
    with wh.Battle(scenario(*herds, orders=[order | {"time": 1.85} for order in given]), device=device) as timed:
        timed.step(200)
        with wh.Battle(scenario(*herds), device=device) as live:
            live.step(37)
            for order in given:
                live.order(**order)
            live.step(163)
            assert live.digest() == timed.digest()


@pytest.mark.parametrize("device", ENGINES)
def test_reinforcements_arrive_on_time_beside_whoever_is_there(device):
    herds = [herd("red", "giant", 9, (0, 0), order="hold"), herd("red", "man", 200, (0, 0), order="hold", arrives=2.35)]
    with wh.Battle(scenario(*herds, features=[wall(5, -30, 6, 5)]), device=device) as battle:
        battle.step(46)
        assert (battle.soldiers().presence[9:] == wh.Presence.WAITING).all()
        assert battle.run(ticks=0).sides["red"] == plain_counts(start=209, alive=9, dead=0, fled=0, waiting=200)
        battle.step()
        soldiers = battle.soldiers()
    assert (soldiers.presence == wh.Presence.ON_FIELD).all()
    assert least_separation(soldiers, [1.2, 0.35]) >= 0.99
    assert np.hypot(*soldiers.position.T).max() < 17


def test_a_side_with_men_still_to_come_is_not_beaten():
    herds = herd("red", "man", 5, (0, 0)), herd("blue", "man", 1, (4, 0)), herd("blue", "man", 30, (30, 0), arrives=100)
    with wh.Battle(scenario(*herds)) as battle:
        assert battle.run().winner == "blue"


def test_forest_and_slopes_slow(tmp_path):
    from PIL import Image

    Image.fromarray(np.array([[0, 255]], np.uint8)).save(tmp_path / "ramp.png")
    ramp = {"field": {"heightmap": "ramp.png", "height": 25}, "folder": tmp_path}

    def speed(facing, **ground):
        staged = scenario(herd("red", "man", 1, (0, 0), order="advance", facing=facing), size=[100, 100], **ground)
        with wh.Battle(staged) as battle:
            battle.step(200)
            return np.hypot(*battle.soldiers().position[0]) / 15

    assert speed(0, features=[{"type": "forest", "circle": [0, 0, 40]}]) == pytest.approx(0.6, abs=0.01)
    assert [speed(facing, **ramp) for facing in (0, 90, 180)] == pytest.approx([1 / 1.5, 1, 1 / 1.125], abs=0.015)
