"""The survey and both engines against docs/works.md."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from oracle import castles
from oracle.arithmetic import METRE
from oracle.floors import BARE, BUILT, HARD
from oracle.lockstep import scenario_of
from oracle.staged import fight
from oracle.terrain import Ground
from oracle.test_ground import assert_same_plots, assert_same_ways
from rules.watching import Stage
from staging import ENGINES

from warherd._ground import plots, sites
from warherd._ground.survey import girth_of, survey_of
from warherd._scenario.scenario import compiled_of

pytestmark = pytest.mark.filterwarnings("ignore::warherd.BattleWarning")


def assert_same_sites(land, words):
    own = {name: np.ravel(layer) for name, layer in vars(land.sites).items() if name not in ("land", "floors")}
    found = {name: plots.SITE.read(words, name) for name in ("floor", "beside", "also", "kind", "clearance")}
    kinds = {BARE: plots.BARE, BUILT: plots.BUILT, HARD: plots.HARD}
    np.testing.assert_array_equal(found["kind"], [kinds[kind] for kind in own["kind"]])
    is_open, is_hard = ~own["obstacles"], own["kind"] == HARD
    np.testing.assert_array_equal(found["floor"][~is_hard], own["nearest_floor"][~is_hard])
    np.testing.assert_array_equal(
        found["beside"], np.select([is_open, is_hard], [own["gap"], own["hard_top"]], own["beside"])
    )
    np.testing.assert_array_equal(found["also"][~is_hard], own["also"][~is_hard])
    np.testing.assert_array_equal(plots.SITE.read(words, "is_sheer"), own["sheer"])
    np.testing.assert_array_equal(plots.SITE.read(words, "is_hemmed"), own["hemmed"])
    np.testing.assert_array_equal(found["clearance"][~is_open], own["clearance"][~is_open])


def assert_same_floors(land, words):
    def rows(start, names, count):
        return [
            dict(zip(names, row, strict=True)) for row in start[: count * len(names)].reshape(-1, len(names)).tolist()
        ]

    count = len(land.floors)
    floors = rows(words, sites.FLOOR_ROW, count)
    doors = rows(words[count * sites.FLOOR_WORDS :], sites.DOOR_ROW, 2 * count)
    links = words[count * (sites.FLOOR_WORDS + 2 * sites.DOOR_WORDS + count) :]
    links = rows(links, sites.LINK_ROW, floors[-1]["last_link"])
    for number, (floor, row) in enumerate(zip(land.floors, floors, strict=True)):
        found = (row["heart_x"], row["heart_y"]), row["has_top"], row["has_passage"]
        assert found == (floor.heart, floor.has_top, floor.has_passage), floor.number
        assert [tuple(door.values()) for door in doors[2 * number : 2 * number + 2] if door["waypoint"]] == [
            (door.waypoint + 1, *door.inner, door.heading, door.half_width, door.depth, door.is_outer)
            for door in floor.doors
        ], floor.number
        assert sorted(tuple(link.values()) for link in links[row["first_link"] : row["last_link"]]) == sorted(
            (other.number, on_top, *spot, length) for (other, on_top), (spot, length) in floor.links.items()
        ), floor.number


@pytest.mark.parametrize("radius", [0.3, 0.7, 1.2, 2.4])
def test_random_castles_are_mapped_as_the_page_says(radius, sized):
    for seed in range(sized(1, 25)):
        dice = Random(f"{radius} {seed}")
        stage = Stage(dice.choice([0, dice.uniform(0, 360)]))
        field = {"size": [40, 40]} | castles.ground(dice, stage)
        field["features"] = [{key: each[key] for key in each if key != "side"} for each in field["features"]]
        herd = {"side": "red", "kind": "swordsman", "count": 1, "at": stage.point((-9, 0))}
        plan = compiled_of(scenario_of({"field": field, "herds": [herd]})).plan
        ground = Ground(field, [20 * METRE >> 8] * 2)
        assert [each.heart for each in plan.ground.sections] == [each.heart for each in ground.sections]
        land, words = (
            ground.map_for(round(radius * METRE)),
            survey_of(plan.ground).map(girth_of(round(radius * METRE))).words,
        )
        header = dict(zip(plots.MAP_HEADER, words.tolist(), strict=False))
        size, count = header["columns"] * header["rows"], header["waypoints"]
        assert_same_sites(land, words[header["first_site"] :][:size])
        assert len(land.waypoints) == count
        assert_same_floors(land, words[header["first_floor"] :])
        assert_same_plots(land, header, words[plots.MAP_WORDS :][:size])
        assert_same_ways(land, count, words[header["first_waypoint"] :][: count * (3 + count)])


USUAL = {"ladder up", "no room for a ladder", "over the battlements", "toppled", "meeting a climber", "ladder down"}
USUAL |= {"over the edge", "hurt by a fall", "dropped alive", "battlements", "shot at a climber", "arc over a wall"}
USUAL |= {"blow on a gate", "blast on a rampart", "bombarding", "broken gate", "broken rampart", "when broken"}
USUAL |= {"through a gate", "through a rampart", "up a stairs", "along the top", "engine through a crowd", "drag"}
RARE = {"killed by a fall", "dropped dead", "climbed down", "ladder lost", "rout on a ladder", "range from a height"}
RARE |= {"blow on a rampart", "shot on a gate", "blast on a gate", "to break a wall", "on from floor to floor"}
RARE |= {"lining the edge", "stuck on a floor", "keeping to the rampart", "no flinching", "place in a gate"}
RARE |= {"ladder askew to its door"}


def test_one_who_lands_clear_of_a_wall_does_not_feel_himself():
    herds, more = castles.siege(Random(27))
    assert fight(*herds, ticks=115, devices=("cpu",), **more)["clearing the wall"]


def test_the_engines_follow_the_page_in_random_sieges(sized):
    """The reduced run ends once all that is usual has happened. The shaders join in for its first siege."""
    events = Counter()
    for seed in range(sized(12, 150)):
        herds, more = castles.siege(Random(seed))
        events += fight(
            *herds, ticks=sized(200, 300), devices=ENGINES if seed % sized(12, 3) == 0 else ("cpu",), **more
        )
        if sized(set(events) >= USUAL, False):
            break
    assert sized(USUAL, USUAL | RARE) <= set(events)
