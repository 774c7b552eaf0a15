"""Where the cameras go. Nothing here is drawn."""

from contextlib import closing
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from archive.battles import herd

import warherd as wh
from warherd._battle.checkpoint import opening_of
from warherd._film import camera_path, lookahead
from warherd._film.cameras import choose_camera
from warherd._film.footage import LiveFootage
from warherd._film.shots import Shooting
from warherd._render import Ground
from warherd._scenario.scenario import compiled_of

FPS, SIZE = 30, (1280, 720)
ground_of = cache(lambda scenario: Ground(compiled_of(scenario).scenery))


@cache
def filmed(scenario, camera, seconds, size=SIZE, speed=1):
    """A camera for each frame."""
    with closing(LiveFootage(opening_of(scenario, scenario.seed), "cpu")) as footage:
        seen = lookahead.lookahead_through(footage, 0, lambda: seconds * speed * 20, 10 * speed, lambda tick: None)
    site = camera_path.Site(compiled_of(scenario).scenery, ground_of(scenario), size)
    film = np.arange(seconds * camera_path.POSES_PER_SECOND + 1) / camera_path.POSES_PER_SECOND
    path = camera_path.carry(site, choose_camera(camera, site.scenery)(Shooting(site, seen, film, film * speed)), FPS)
    return [path(frame) for frame in range(seconds * FPS + 1)]


def sightings(scenario, cameras, size=SIZE):
    """At each second: the soldiers, which are in the picture, and how many pixels tall each is."""
    with wh.Battle(scenario, device="cpu") as battle:
        for camera in cameras[::FPS]:
            soldiers = battle.soldiers()
            chests = np.column_stack([soldiers.position, ground_of(scenario).height(*soldiers.position.T) + 1])
            x, y, depth = camera.project(chests, size).T
            yield soldiers, (x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1]), 1.8 * camera.focal(size) / depth
            battle.step(20)


def living(soldiers):
    return (soldiers.presence == wh.Presence.ON_FIELD) & (soldiers.state != wh.State.DEATH)


def test_the_director_opens_wide_and_then_stays_on_the_fighting(gorge):
    seconds = list(sightings(gorge, filmed(gorge, "auto", 40)))
    _, seen, pixels = seconds[0]
    assert seen.mean() > 0.5 and np.median(pixels) < 20
    blows = [pixels[seen & (soldiers.state == wh.State.ATTACK)] for soldiers, seen, pixels in seconds[8:36]]
    assert np.mean([len(each) >= 5 for each in blows]) > 0.75
    assert np.mean([each.max(initial=0) > 60 for each in blows]) > 0.4


@pytest.mark.parametrize("charger", [0, 2])
def test_the_director_is_there_when_a_charge_lands(gorge, charger):
    for soldiers, seen, pixels in sightings(gorge, filmed(gorge, "auto", 40)):
        striking = (soldiers.herd == charger) & (soldiers.state == wh.State.ATTACK)
        if striking.any():
            assert seen[striking].mean() > 0.5 and np.median(pixels[striking]) > 40
            return
    pytest.fail("the charge never landed")


@pytest.mark.parametrize(("camera", "speed"), [("auto", 1), ("auto", 2), ("overview", 1), ("follow:Horse", 1)])
@pytest.mark.parametrize("name", ["gorge", "mixed"])
def test_cameras_move_smoothly_and_see_over_the_land(request, name, camera, speed):
    scenario = request.getfixturevalue(name)
    cameras = filmed(scenario, camera, 40 // speed, SIZE, speed)
    eyes, targets = (np.array([getattr(each, point) for each in cameras]) for point in ("eye", "target"))
    for share in (1, 0.75, 0.5):
        x, y, z = (targets + (eyes - targets) * share).T
        assert (z > ground_of(scenario).height(x, y) + 0.5).all()
    # What the viewer sees move: the point that was in the middle of the frame before, and how far the view turns.
    drift = np.array([now.project(last.target, SIZE)[:2] for last, now in pairwise(cameras)])
    drift -= np.divide(SIZE, 2)
    assert np.abs(drift).max() < 0.025 * SIZE[0] and np.abs(np.diff(drift, axis=0)).max() < 2
    forward = np.array([each.axes()[2] for each in cameras])
    assert np.degrees(np.linalg.norm(np.diff(forward, axis=0), axis=1)).max() * FPS < 70


@pytest.mark.parametrize("size", [SIZE, (540, 960)])
def test_the_overview_holds_everyone(mixed, size):
    for soldiers, seen, _ in sightings(mixed, filmed(mixed, "overview", 40, size), size):
        assert seen[living(soldiers)].all()


def test_follow_holds_its_herd(gorge):
    for soldiers, seen, pixels in sightings(gorge, filmed(gorge, "follow:Horse", 40, SIZE, 1)[: 24 * FPS]):
        riders = living(soldiers) & (soldiers.herd == 2)
        assert seen[riders].mean() > 0.9 and np.median(pixels[riders]) > 30


@pytest.mark.parametrize("camera", ["auto", "overview", "follow:a"])
@pytest.mark.parametrize("seconds", [0, 16])
@pytest.mark.parametrize("more", [{}, {"arrives": 5}, {"order": "hold"}])
def test_two_men_who_die_together_come_late_or_never_meet(camera, seconds, more):
    armies = [herd("a", "red", "man", 1, -3, 0, **more), herd("b", "blue", "man", 1, 3, 0, **more)]
    scenario = wh.Scenario.from_dict({"kinds": {"man": {"damage": 100}}, "herds": armies})
    assert all(each.distance < 60 and np.hypot(*each.target[:2]) < 6 for each in filmed(scenario, camera, seconds))


def test_a_long_lookahead_keeps_a_bounded_number_of_previews(mixed, monkeypatch):
    monkeypatch.setattr(lookahead, "_MOST_ROWS", 37 * 10)
    with closing(LiveFootage(opening_of(mixed, 1), "cpu")) as footage:
        seen = lookahead.lookahead_through(footage, 0, lambda: 600, 2, lambda tick: None)
    assert 5 <= len(seen.seconds) <= 10 and (seen.seconds[0], seen.seconds[-1]) == (0, 30)


@pytest.mark.parametrize("onlookers", [(60, 40), (-50, 60), (10, -70)])
def test_a_still_picture_has_the_fighting_well_inside_it(onlookers):
    herds = [
        herd("a", "red", "swordsman", 20, -1.6, 0, facing=0),
        herd("b", "blue", "swordsman", 20, 1.6, 0, facing=180),
        herd("c", "red", "swordsman", 60, *onlookers, order="hold"),
    ]
    scenario = wh.Scenario.from_dict({"herds": herds})
    with closing(LiveFootage(opening_of(scenario, 1), "cpu")) as footage:
        seen = lookahead.lookahead_through(footage, 60, lambda: 60, 10, lambda tick: None)
    site = camera_path.Site(compiled_of(scenario).scenery, ground_of(scenario), SIZE)
    poses = choose_camera("auto", site.scenery)(Shooting(site, seen, np.zeros(1), np.full(1, 3.0)))
    place = camera_path.carry(site, poses, FPS)(0).project((0, 0, 1), SIZE)[:2] / SIZE
    assert np.abs(place - 0.5).max() < 0.3
