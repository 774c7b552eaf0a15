"""What must hold of the built-in figures, however they are redrawn."""

import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose

from warherd._characters.character import Action
from warherd._characters.loading import load_figure, load_model
from warherd._characters.quality import QUALITIES
from warherd._scenario.kinds import built_in_kinds
from warherd._schema.scenery import BUILT_IN_FIGURES, ModelSpec


class Performer:
    def __init__(self, name):
        self.name, self.figure = name, load_figure(ModelSpec(name))
        self.points = np.array([self.figure.posed(pose) for pose in range(len(self.figure.joints))])
        self.model = load_model(name)

    def in_part(self, name):
        return np.concatenate([np.full(len(part.positions), part.name == name) for part in self.model.parts])

    def on_bone(self, name):
        joint = [self.model.nodes[node].name for node in self.model.joint_nodes].index(name)
        return self.figure.vertices["joints"][:, 0] == joint

    def tracks(self, *actions):
        clips = [clip for clip in self.figure.clips if clip.action in actions]
        return [(clip, self.points[clip.first_pose : clip.first_pose + clip.poses]) for clip in clips]


@pytest.fixture(scope="module")
def performers():
    return functools.cache(Performer)


@pytest.fixture(params=BUILT_IN_FIGURES)
def performer(request, performers):
    return performers(request.param)


def test_every_action_is_there_with_two_attacks_and_two_deaths(performer):
    assert [len(performer.tracks(action)) for action in Action] == [1, 1, 2, 2, 1, 1]
    for action in (Action.ATTACK, Action.DEATH):
        (_, first), (_, second) = performer.tracks(action)
        assert np.abs(first - second).max() > 0.3
    assert (performer.figure.clips[-1].name == "shoot") == (performer.name in ("archer", "catapult", "musketeer"))


def test_loops_close_and_stay_on_the_ground(performer):
    for clip, track in performer.tracks(Action.IDLE, Action.RUN, Action.ATTACK, Action.SHOOT, Action.PAIN):
        # A wheel ends with its spokes in each other's places.
        turned = performer.in_part("wheels") & (clip.action is Action.RUN)
        assert_allclose(track[0, ~turned], track[-1, ~turned], atol=1e-4, err_msg=clip.name)
        first, last = (np.unique(track[end, turned].round(5), axis=0) for end in (0, -1))
        assert (np.linalg.norm(first[:, None] - last, axis=-1).min(1, initial=1) < 1e-4).all()
        lowest = track[..., 2].min(1) / performer.figure.height
        assert lowest.min() > -0.005, clip.name
        assert np.quantile(lowest, 0.6 if clip.action is Action.RUN else 1) < 0.002, clip.name


def test_planted_feet_keep_pace_with_the_ground(performer):
    [(clip, track)] = performer.tracks(Action.RUN)
    planted = np.maximum(track[1:, :, 2], track[:-1, :, 2]) < 5e-4 * performer.figure.height
    pace = -np.diff(track[..., 0], axis=0)[planted] * (clip.poses - 1) / clip.stride
    assert planted.any(1).mean() > 0.6
    assert_allclose(np.quantile(pace, (0.05, 0.95)), 1, atol=0.02)


def test_attacks_wind_up_and_are_fastest_just_before_the_blow(performer):
    for clip, track in performer.tracks(Action.ATTACK):
        blow = round(clip.strike * (clip.poses - 1))
        travel = track[blow, :, 0] - track[:blow, :, 0].min(0)
        tip = track[:, np.where(travel > 0.7 * travel.max(), track[blow, :, 0], -np.inf).argmax()]
        assert tip[:blow, 0].min() < tip[0, 0] - 0.2, clip.name
        assert tip[blow, 0] > 0.8, clip.name
        assert 0 < blow - np.linalg.norm(np.diff(tip, axis=0), axis=1).argmax() <= 6, clip.name


def test_the_dead_lie_on_the_ground(performer):
    for clip, track in performer.tracks(Action.DEATH):
        heights = track[-1, :, 2] / performer.figure.height
        assert heights.max() < 0.32, clip.name
        assert -0.01 < np.quantile(heights, 0.05) < 0.03, clip.name


def test_the_sides_colour_is_on_part_of_him(performer):
    figure = performer.figure
    a, b, c = performer.points[0][figure.triangles.T]
    dyed = figure.vertices["marking"][figure.triangles[:, 0], 0] == 0
    assert 0.15 < np.average(dyed, weights=np.linalg.norm(np.cross(b - a, c - a), axis=1)) < 0.55


def test_the_bound_holds_every_pose(performer):
    furthest = np.linalg.norm(performer.points, axis=-1).max()
    assert furthest <= performer.figure.bound < 1.2 * furthest


@pytest.mark.parametrize("name", ["catapult", "ram"])
def test_wheels_roll_without_slipping(name, performers):
    engine = performers(name)
    [(clip, track)] = engine.tracks(Action.RUN)
    wheel = track[:, engine.on_bone("left_front_wheel")]
    hub = (wheel[0].min(0) + wheel[0].max(0)) / 2
    spoke = wheel[:, wheel[0, :, 2].argmax()] - hub
    turned = np.unwrap(np.arctan2(spoke[:, 0], spoke[:, 2]))
    assert (turned[-1] - turned[0]) * hub[2] == pytest.approx(clip.stride, rel=0.02)


def sprite_at(performer, clip, phase, quality):
    """As the shaders choose it."""
    frames = QUALITIES[quality].frames[clip.action]
    return performer.points[clip.first_pose + int(phase * frames + 0.5) % frames * (clip.poses - 1) // frames]


@pytest.mark.parametrize("quality", QUALITIES)
def test_the_catapults_stone_leaves_with_the_shot(quality, performers):
    catapult = performers("catapult")
    [(clip, _)] = catapult.tracks(Action.SHOOT)
    stone, moment = catapult.on_bone("stone"), 0.1 / clip.seconds
    before, after = (sprite_at(catapult, clip, clip.strike + way * moment, quality)[stone] for way in (-1, 1))
    assert np.ptp(before[:, 2]) > 0.3 and before[:, 2].mean() < 1.6
    assert np.ptp(after[:, 2]) < 0.01 and after[:, 2].mean() > 2.4


def test_the_musket_is_level_and_flashes_only_at_the_shot(performers):
    musketeer = performers("musketeer")
    [(clip, track)] = musketeer.tracks(Action.SHOOT)
    shot = round(clip.strike * (clip.poses - 1))
    flash, rod = (np.ptp(track[:, musketeer.on_bone(bone)], axis=1) for bone in ("flash", "ramrod"))
    assert np.flatnonzero(flash.max(1) > 0.01).tolist() == [shot]
    assert rod[shot, 0] > 20 * rod[shot, 2]


def test_the_rams_head_lands_on_what_it_batters(performers):
    stats = built_in_kinds(2)["ram"]
    for clip, track in performers("ram").tracks(Action.ATTACK):
        ahead = track[..., 0].max(1)
        assert ahead.argmax() == round(clip.strike * (clip.poses - 1))
        # It batters from half its reach, and the head sinks in a little.
        assert 0 < ahead.max() - stats["radius"] - stats["reach"] / 2 < 0.3


@pytest.mark.parametrize("name", built_in_kinds(2))
def test_each_built_in_kind_has_room_for_its_own_figure(name, performers):
    stats = built_in_kinds(2)[name]
    assert stats["model"] == name
    assert (np.divide(performers(name).figure.footprint, (4, 2)) <= stats.get("radius", 0.35)).all()


def test_height_scales_the_stride_too():
    usual, doubled = (load_figure(ModelSpec("zombie", height=height)) for height in (None, 3.5))
    assert_allclose(doubled.posed(30), 2 * usual.posed(30), atol=1e-5)
    assert doubled.clips[1].stride == pytest.approx(2 * usual.clips[1].stride, rel=0.01)
