"""Which picture a soldier gets, and whether the levels of detail agree."""

import numpy as np
import pytest
from render.pixels import centroid, changed, hue_mask, overlap, silhouette
from render.signpost import FACES, MARKER, STRIDE, STRIKE, marker_place
from render.staging import block, frame, soldiers

import warherd as wh
from warherd._api.battle import fight_of
from warherd._characters.character import Action
from warherd._render import Camera
from warherd._scenario.scenario import compiled_of
from warherd._schema.enums import Presence, State


def seen_from(bearing, elevation=10, pixels=60, height=240):
    """From far off, so that perspective hardly tells a mesh from its sprite."""
    fov = np.degrees(2 * np.arctan(0.9 / 40 * height / pixels))
    return Camera.orbit((0, 0, 0.9), 40, facing=bearing + 180, pitch=elevation, fov=fov)


@pytest.mark.parametrize("tier", ["mesh", "billboard"])
@pytest.mark.parametrize("facing", [0, 130])
def test_each_side_of_a_figure_shows_from_that_side(meadow, draw_as, tier, facing):
    draw_as(meadow, tier, alone=True)
    for quarter, side in enumerate(FACES):
        picture = meadow.picture(frame(soldiers((0, 0), facing=facing)), seen_from(facing + 90 * quarter))
        assert max(FACES, key=lambda name: hue_mask(picture, FACES[name]).sum()) == side


def parts(picture):
    return np.array([hue_mask(picture, color) for color in (*FACES.values(), MARKER, (1, 0, 0))])


@pytest.mark.parametrize(("elevation", "baked"), [(4, 10), (40, 35), (72, 65)])
def test_the_sprite_is_the_nearest_baked_view_all_the_way_round(meadow, draw_as, elevation, baked):
    man = frame(soldiers((0, 0), facing=30, state=State.ATTACK))
    draw_as(meadow, "mesh", alone=True)
    views = [(45 * direction, height) for direction in range(8) for height in (10, 35, 65)]
    meshes = np.array([parts(meadow.picture(man, seen_from(30 + bearing, height))) for bearing, height in views])
    draw_as(meadow, "billboard")
    for bearing in range(0, 360, 15):
        sprite = parts(meadow.picture(man, seen_from(30 + bearing, elevation)))
        likest = (meshes ^ sprite).sum(axis=(1, 2, 3)).argmin()
        assert views[likest] == (round(bearing / 45) % 8 * 45, baked)


def test_angle_index_names_the_baked_view_that_is_drawn(gpu, with_signposts, draw_as):
    herds = [
        {"side": "red", "kind": "swordsman", "count": 1, "at": [0, 0], "facing": 130, "order": "hold"},
        {"side": "blue", "kind": "swordsman", "count": 1, "at": [55, 55], "order": "hold"},
    ]
    scenario = wh.Scenario.from_dict({"field": {"size": [120, 120]}, "herds": herds})
    with (
        wh.Battle(scenario, device="cpu") as battle,
        with_signposts(gpu, compiled_of(scenario).scenery, (320, 240)) as renderer,
    ):
        draw_as(renderer, "billboard", alone=True)
        for bearing in range(3, 360, 15):
            camera = seen_from(bearing)
            index = battle.soldiers().angle_index(camera.eye)[0]
            if abs((bearing - 130) % 45 - 22.5) < 5:
                continue  # each man changes his sprite at an angle of his own
            picture = renderer.picture(fight_of(battle).frame(), camera)
            *_, sprite = gpu.read(renderer._armies._resources["picks"], np.uint32, 5)
            assert sprite % 8 == index
            if index % 2 == 0:
                assert max(FACES, key=lambda name: hue_mask(picture, FACES[name]).sum()) == list(FACES)[index // 2]


def test_a_billboard_matches_the_mesh_in_the_same_pose(swordsmen, draw_as):
    # At phase 0 of a blow, and at the end of a clip that plays once, a sprite and a pose coincide.
    swing = -swordsmen._armies._cast.clips[0, Action.ATTACK]["strike"].mean() % 1
    poses = [soldiers((0, 0), state=State.ATTACK, swing=swing), soldiers((0, 0), state=State.PAIN, age=60)]
    for man in map(frame, poses):
        for bearing, elevation in [(0, 10), (90, 10), (225, 35), (315, 35), (135, 65)]:
            camera = seen_from(bearing, elevation, pixels=72)
            mesh = draw_as(swordsmen, "mesh", alone=True).picture(man, camera)
            sprite = draw_as(swordsmen, "billboard").picture(man, camera)
            assert overlap(silhouette(mesh), silhouette(sprite)) >= 0.85
            assert sprite.sum(axis=(0, 1))[:3] == pytest.approx(mesh.sum(axis=(0, 1))[:3], rel=0.1)


@pytest.mark.parametrize(
    ("pixels", "near", "far"),
    [(15, "billboard", "small"), (9, "small", "stamp"), (4.5, "stamp", "splat"), (4.5, "small", "splat")],
)
@pytest.mark.parametrize("facing", [50, 250])
def test_an_army_keeps_its_colour_and_size_from_one_level_to_the_next(swordsmen, draw_as, pixels, near, far, facing):
    turns = np.random.default_rng(2).uniform(0, 360, 400)
    army = frame(soldiers(block((0, 0), 20, 20, 1.3), facing=turns))
    camera = Camera.orbit((0, 0, 0), 1.8 * 330 / pixels, facing=facing, pitch=30)
    empty = swordsmen.picture(frame(), camera)
    one, other = (draw_as(swordsmen, tier).picture(army, camera) for tier in (near, far))
    assert overlap(changed(one, empty), changed(other, empty)) > 0.85
    both = changed(one, empty) & changed(other, empty)
    assert other[both].mean(axis=0) == pytest.approx(one[both].mean(axis=0), abs=12)


@pytest.fixture(params=["mesh", "billboard"])
def marker(request, meadow, draw_as):
    """Reads off a soldier's action and phase."""
    draw_as(meadow, request.param, alone=True)
    camera = seen_from(0, pixels=120)

    def read(fraction=1.0, id=0, **fields):
        rows = [soldiers(np.zeros((id, 2)), presence=Presence.WAITING), soldiers((0, 0), **fields)]
        picture = meadow.picture(frame(*rows), camera, fraction)
        top = centroid(hue_mask(picture, (1, 0, 0)))
        # Measured against his head, since soldiers differ a little in height.
        feet = camera.project((0, 0, 0), meadow.size)[:2]
        left, up = (centroid(hue_mask(picture, MARKER)) - feet) / (feet[1] - top[1]) * (1, -1) * 1.6
        start, end = marker_place(0, 0), marker_place(1, 1)
        action, phase = ((left, up) - start[1:]) / (end - start)[1:]
        return Action(round(action)), phase

    return read


def apart(one, other):
    return abs((one - other + 0.5) % 1 - 0.5)


def test_the_clip_follows_the_state(marker):
    for state in (State.IDLE, State.RUN, State.ATTACK, State.PAIN):
        assert marker(state=state)[0] == state
    assert marker(state=State.ATTACK, shooting=1)[0] == Action.SHOOT


def test_the_blow_lands_when_the_swing_ends(marker):
    assert apart(marker(state=State.ATTACK, swing=0)[1], STRIKE) < 0.07
    assert apart(marker(state=State.ATTACK, swing=0.25, age=999)[1], STRIKE + 0.25) < 0.07


def test_the_feet_follow_the_distance_walked_and_not_the_clock(marker):
    start = marker(state=State.RUN, walked=10)[1]
    assert marker(state=State.RUN, walked=10, age=8)[1] == start
    assert apart(marker(state=State.RUN, walked=10 + STRIDE / 4)[1], start + 0.25) < 0.03


def test_neighbours_are_out_of_step(marker):
    assert np.std([marker(id=id, state=State.RUN)[1] for id in range(10)]) > 0.15


def test_pain_starts_with_the_state(marker):
    assert marker(state=State.PAIN, age=0)[1] == pytest.approx(0, abs=0.07)
    assert marker(state=State.PAIN, age=10)[1] == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("tier", ["mesh", "billboard"])
def test_death_plays_once_and_holds(meadow, draw_as, tier):
    draw_as(meadow, tier, alone=True)
    ages = (0, 10, 20, 33, 65_535)
    pictures = [meadow.picture(frame(soldiers((0, 0), state=State.DEATH, age=age)), seen_from(0)) for age in ages]
    rows = [centroid(hue_mask(picture, MARKER))[1] for picture in pictures]
    assert rows[0] > rows[1] > rows[2]
    assert np.array_equal(pictures[2], pictures[3]) and np.array_equal(pictures[2], pictures[4])


@pytest.mark.parametrize("tier", ["mesh", "billboard", "small", "splat"])
def test_motion_is_interpolated_between_ticks(meadow, draw_as, tier):
    draw_as(meadow, tier, alone=True)
    camera = seen_from(0, pixels=8)
    man = frame(soldiers((0, 0), state=State.PAIN, age=99, step=(0, -3)))
    before, between, now = (centroid(silhouette(meadow.picture(man, camera, part)))[0] for part in (0, 0.5, 1))
    assert (before - now, between - now) == pytest.approx((3 * 8 / 1.8, 1.5 * 8 / 1.8), abs=0.8)


@pytest.mark.parametrize("presence", [Presence.WAITING, Presence.FLED])
def test_those_off_the_field_are_not_drawn(meadow, presence):
    camera = seen_from(0)
    absent = frame(soldiers(block((0, 0), 5, 5), presence=presence))
    assert np.array_equal(meadow.picture(absent, camera), meadow.picture(frame(), camera))


def test_the_sun_lights_the_same_side_whichever_way_he_faces(meadow, draw_as):
    draw_as(meadow, "billboard", alone=True)

    def head(facing, bearing):
        picture = meadow.picture(frame(soldiers((0, 0), facing=facing)), seen_from(bearing))
        return np.median(picture[hue_mask(picture, (1, 0, 0))][:, 0])

    sunny, shaded = ([head(facing, bearing) for facing in (0, 90, 180, 270)] for bearing in (180, 0))
    assert np.ptp(sunny) <= 4 and np.ptp(shaded) <= 4
    assert min(sunny) > max(shaded) + 25


def test_a_sprites_edge_is_smooth_and_has_no_halo(meadow, draw_as):
    picture = draw_as(meadow, "billboard", alone=True).picture(frame(soldiers((0, 0))), seen_from(180, pixels=50))
    red, green, blue = picture[..., :3].astype(int).transpose(2, 0, 1)
    head = slice(*np.flatnonzero(hue_mask(picture, (1, 0, 0)).any(axis=1))[[0, 8]] - [3, 0])
    middle = slice(148, 172)
    red, other = red[head, middle], np.maximum(green, blue)[head, middle]
    assert ((red > 0.15 * red.max()) & (red < 0.7 * red.max())).sum() >= 8
    assert (other <= 0.45 * red + 3).all()
