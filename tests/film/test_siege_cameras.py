"""Where the cameras go in a siege, which is staged by hand. Nothing is fought or drawn."""

import dataclasses
from types import SimpleNamespace

import numpy as np
import pytest
from render.castles import FEATURES, castle, sections
from render.staging import block, frame, soldiers

from warherd._film import camera_path, lookahead
from warherd._film.cameras import choose_camera
from warherd._film.plan import Planner
from warherd._film.request import Output, Span
from warherd._film.shots import Shooting
from warherd._render import Ground
from warherd._schema.enums import State
from warherd._schema.frame import FRAME_HERD, FRAME_LIFT, LIFT, RUNG
from warherd._schema.units import METRE, NEAR_METRE

FPS, SIZE, SECONDS = 10, (1280, 720), 50
GARRISON, STORMERS = block((0, 14), 2, 8), block((-2.5, 14), 1, 5, 1.6)
FALLS_AT, BREACH = 32, (0, -12)


@pytest.fixture(scope="module")
def site():
    scenery = castle(FEATURES)
    return camera_path.Site(scenery, Ground(scenery), SIZE)


def staged(site, tick):
    """Blue stands on the wall. Red climbs to it for a while, and further south a section falls."""
    climbing = 5 * 20 < tick < 24 * 20
    rows = soldiers(STORMERS, state=State.RUN), soldiers(GARRISON, herd=1, facing=180)
    herds, lifts = FRAME_HERD.zeros(2), FRAME_LIFT.zeros(len(STORMERS) + len(GARRISON))
    herds["alive"], herds["x"], herds["y"] = [len(each) for each in rows], (-2.5 * METRE, 0), 14 * METRE
    lifts["lift"] = LIFT.pack(height=NEAR_METRE * np.repeat([3 * climbing, 6], herds["alive"]))
    lifts["rung"][: len(STORMERS)] = RUNG.pack(climbing=int(climbing))
    broken = sections(site.castle.works, (BREACH, {"broken_at": FALLS_AT * 20 * (tick >= FALLS_AT * 20)}))
    return dataclasses.replace(frame(*rows, tick=tick), herds=herds, lifts=lifts, sections=broken)


def filmed(site, camera):
    footage = SimpleNamespace(scenery=site.scenery, frame=lambda tick: staged(site, tick))
    seen = lookahead.lookahead_through(footage, 0, lambda: SECONDS * 20, 20, lambda tick: None)
    film = np.arange(SECONDS * camera_path.POSES_PER_SECOND + 1) / camera_path.POSES_PER_SECOND
    shooting = Shooting(site, seen, film, film)
    path = shooting.carried(choose_camera(camera, site.scenery)(shooting), FPS)
    return [path(index) for index in range(SECONDS * FPS)]


@pytest.fixture(scope="module")
def directed(site):
    return filmed(site, "auto")


def plainly_sees(site, camera, point):
    """Near the middle of the picture, from close by, with nothing between."""
    *pixel, depth = camera.project(point, SIZE)
    if not (np.abs(np.divide(pixel, SIZE) - 0.5) < 0.25).all() or depth > 40:
        return False
    hit = site.castle.works.pick(camera, pixel, SIZE)
    return hit is None or np.linalg.norm(np.subtract(hit[0], camera.eye)) > depth - 0.1


def test_the_director_is_before_a_wall_when_it_falls(site, directed):
    for camera in directed[(FALLS_AT - 1) * FPS : (FALLS_AT + 2) * FPS : 5]:
        assert plainly_sees(site, camera, (-2.1, -12, 3)) and camera.axes()[2][0] > 0.7


def test_the_director_watches_the_ladders_from_outside(site, directed):
    watching = [each for each in directed[6 * FPS : 24 * FPS : FPS] if plainly_sees(site, each, (-2.5, 14, 4))]
    assert sum(each.distance < 25 and each.eye[0] < -8 for each in watching) >= 4


def test_cinema_cuts_to_the_ladders_and_to_the_falling_wall_from_outside(site):
    footage = SimpleNamespace(scenery=site.scenery, frame=lambda tick: staged(site, tick), cue=lambda *_: None)
    output = Output.checked("a.mp4", SIZE, FPS, None)
    plan = Planner(footage, 0, None, output, Span(0, 40, 1), "cinema").plan(site.ground, lambda share: None)
    cameras = [plan.camera(frame) for frame in range(plan.frames)]
    for camera in cameras[(FALLS_AT - 1) * FPS : (FALLS_AT + 2) * FPS : 5]:
        assert plainly_sees(site, camera, (-2.1, -12, 3)) and camera.axes()[2][0] > 0.7
    watching = [each for each in cameras[6 * FPS : 24 * FPS : FPS] if plainly_sees(site, each, (-2.5, 14, 4))]
    assert sum(each.distance < 16 and each.eye[0] < -4 for each in watching) >= 4
    x, y, z = np.array([each.eye for each in cameras]).T
    assert (z > site.castle.works.top(x, y) + 0.4).all()


def test_follow_aims_at_men_on_a_wall(site):
    for camera in filmed(site, f"follow:{site.scenery.herds[1].name}")[::100]:
        assert camera.target[2] == pytest.approx(7.1) and plainly_sees(site, camera, (0, 14, 7))


def test_the_eye_is_never_in_or_just_over_masonry(site, directed):
    x, y, z = np.array([each.eye for each in directed[: FALLS_AT * FPS]]).T
    assert (z > site.castle.works.top(x, y) + 2).all()
    eyes, targets = np.array([[0.0, -12, 4]]), np.array([[15.0, -12, 1]])
    assert site.lift(eyes, targets)[0] > 4


def test_a_camera_rises_for_a_wall_and_not_for_a_breach(site):
    eyes, targets = np.array([[-12.0, -12, 4]]), np.array([[8.0, -12, 1.1]])
    fallen = staged(site, SECONDS * 20).sections["broken_at"] != 0
    assert site.lift(eyes, targets)[0] > 10 and site.lift(eyes, targets, fallen)[0] == 0
