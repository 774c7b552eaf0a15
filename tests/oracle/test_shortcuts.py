"""Battles staged against the engines' shortcuts."""

from oracle.staged import fight, herd


def duels(west, east, order, apart):
    """Ten pairs, from the edge of a square, spaced so that they meet on every tick between two musters."""
    for lane in range(10):
        y = 40 * lane - 180
        yield herd("red", 1, [7.9, y], 0, order, kind=west, spacing=8)
        yield herd("blue", 1, [7.9 + apart(lane), y + 0.1], 180, "advance", kind=east, spacing=8)


def test_equals_strike_on_the_tick_that_they_come_in_reach():
    events = fight(*duels("man", "man", "advance", lambda lane: 6 + 0.3 * lane), ticks=40)
    assert events["hit"] >= 20


def test_a_few_fast_riders_are_met_in_time():
    riders = duels("man", "rider", "hold", lambda lane: 31 + 2 * lane)
    events = fight(*riders, herd("red", 3, [-100, 0], 0, "hold"), ticks=30, man={"reach": 3}, rider={"speed": 40})
    assert events["hit"] >= 10 and events["closing in"]


def test_a_few_giants_are_struck_and_walked_round():
    hulk = {"radius": 4, "speed": 5, "health": 400, "damage": 0}
    friend = herd("red", 1, [8, -1], 0, "hold", kind="hulk", spacing=8)
    giants = herd("blue", 2, [33, 0], 180, kind="hulk", spacing=9)
    events = fight(herd("red", 18, [0, 0], 0, formation="square"), friend, giants, ticks=150, hulk=hulk)
    assert events["death"] and events["step aside"]


def test_the_longest_reach_crosses_squares():
    pikes = {"reach": 20, "speed": 9}
    events = fight(*duels("pike", "pike", "advance", lambda lane: 30 + 0.9 * lane), ticks=30, pike=pikes)
    assert events["hit"] >= 20


def test_newcomers_are_noticed_between_musters():
    newcomers = herd("blue", 4, [1.2, 0], 180, width=4, arrives=0.15)
    sentry = herd("red", 1, [0, 50], 0, "hold")
    giant = herd("blue", 1, [2.8, 50], 180, "hold", kind="hulk", spacing=4, arrives=0.65)
    events = fight(herd("red", 4, [0, 0], 0, width=4), newcomers, sentry, giant, ticks=30, hulk={"radius": 2})
    assert events["late order"] == 2 and events["hit"]


def test_far_apart_fights_that_share_cells_of_the_grid_do_not_mix():
    corners = [(x, y) for x in (-7990, 7990) for y in (-7990, 7990)]
    reds = [herd("red", 6, [x - 2, y], 0) for x, y in corners]
    blues = [herd("blue", 6, [x + 2, y], 180) for x, y in corners[:3]]
    events = fight(*reds, *blues, ticks=70, size=(16_000, 16_000))
    assert events["death"] and events["marching"]


def test_a_crowd_larger_than_a_workgroup():
    events = fight(herd("red", 70, [-4, 0], 0, width=8), herd("blue", 67, [7, 1], 180, formation="mob"), ticks=60)
    assert events["death"] and events["blocked"] and events["wing"] and events["following the lookouts"]
