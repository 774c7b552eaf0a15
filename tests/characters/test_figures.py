"""What must hold of the built-in figures, however they are redrawn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from warherd._characters.character import Action
from warherd._characters.loading import load_figure
from warherd._schema.scenery import BUILT_IN_FIGURES, ModelSpec


class Performer:
    def __init__(self, name):
        self.name, self.figure = name, load_figure(ModelSpec(name))
        self.points = np.array([self.figure.posed(pose) for pose in range(len(self.figure.joints))])

    def tracks(self, *actions):
        clips = [clip for clip in self.figure.clips if clip.action in actions]
        return [(clip, self.points[clip.first_pose : clip.first_pose + clip.poses]) for clip in clips]


@pytest.fixture(scope="module", params=BUILT_IN_FIGURES)
def performer(request):
    return Performer(request.param)


def test_every_action_is_there_with_two_attacks_and_two_deaths(performer):
    assert [len(performer.tracks(action)) for action in Action] == [1, 1, 2, 2, 1, 1]
    for action in (Action.ATTACK, Action.DEATH):
        (_, first), (_, second) = performer.tracks(action)
        assert np.abs(first - second).max() > 0.3
    assert (performer.figure.clips[-1].name == "shoot") == (performer.name == "archer")


def test_loops_close_and_stay_on_the_ground(performer):
    for clip, track in performer.tracks(Action.IDLE, Action.RUN, Action.ATTACK, Action.SHOOT, Action.PAIN):
        assert_allclose(track[0], track[-1], atol=1e-4, err_msg=clip.name)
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


def test_height_scales_the_stride_too():
    usual, doubled = (load_figure(ModelSpec("zombie", height=height)) for height in (None, 3.5))
    assert_allclose(doubled.posed(30), 2 * usual.posed(30), atol=1e-5)
    assert doubled.clips[1].stride == pytest.approx(2 * usual.clips[1].stride, rel=0.01)
