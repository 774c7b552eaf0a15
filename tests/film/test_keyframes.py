import numpy as np
import pytest

import warherd as wh
from warherd._film.clock import Clock, tick_showing
from warherd._film.keyframes import Curve, Keyframe, read_keyframes, write_keyframes
from warherd._render import Camera

KEYS = [
    Keyframe(1, Camera((0, -30, 20), (0, 0, 0))),
    Keyframe(3, Camera((10, -20, 2), (5, 0, 1), 30), speed=0.25),
    Keyframe(3.5, Camera((30, -20, 2), (5, 0, 1), 30)),
    Keyframe(6, Camera((-50, 0, 9), (0, 0, 1)), cut=True),
]
ONE = "[[keyframes]]\ntime = 1\neye = [0, -9, 3]\ntarget = [0, 0, 1]\n"


def test_what_is_written_is_read_back_in_order(tmp_path):
    write_keyframes(tmp_path / "a.toml", [Keyframe(3, KEYS[0].camera), *reversed(KEYS)])
    assert read_keyframes(tmp_path / "a.toml") == KEYS


def test_the_curve_meets_each_keyframe_smoothly_and_never_overshoots():
    curve = Curve(KEYS)
    for key in KEYS:
        assert np.allclose(np.hstack(curve.at(key.time)), [*key.camera.eye, *key.camera.target, key.camera.fov])
    eyes = np.array([curve.at(time)[0] for time in np.arange(0, 5.99, 0.002)])
    assert np.abs(np.diff(eyes, 2, axis=0)).max() < 0.002
    assert eyes[:, 2].min() == 2 and (np.diff(eyes[:, 0]) >= 0).all()
    assert (tuple(eyes[0]), tuple(eyes[-1]), tuple(curve.at(99)[0])) == tuple(KEYS[n].camera.eye for n in (0, 2, 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "keyframes: is required"),
        ("format = 7\n" + ONE, "newer format 7"),
        (ONE + "fvo = 3", "keyframes.1.fvo.*did you mean 'fov'"),
        (ONE + "speed = 0", "keyframes.1.speed"),
        (ONE + ONE, "keyframes.2.time"),
        (ONE.replace("-9, 3", "0, 1"), "must differ"),
        (ONE.replace("-9", "nan"), "keyframes.1.eye.2"),
        ("[[keyframes", "not valid TOML"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(wh.InputError, match=f"a.toml: .*{message}"):
        read_keyframes(tmp_path / "a.toml")


def test_time_runs_at_the_speed_and_ramps_between_keyframes():
    assert np.allclose(Clock(10, 0.25).battle_seconds([0, 2, 8]), [10, 10.5, 12])
    assert Clock(0, 8).film_seconds(600) == pytest.approx(75)
    ramped = Clock(0, 2, [(1, 1, False), (3, 0.25, False), (4, 1, True)])
    rates = [0.01 / (ramped.film_seconds(time + 0.01) - ramped.film_seconds(time)) for time in (0.5, 2, 3.5, 5)]
    assert rates == pytest.approx([2, 1, 0.5, 2], rel=0.06)


def test_a_moment_is_shown_by_the_tick_after_it():
    assert [tick_showing(time) for time in (0, 0.15, 0.1 + 0.2, 0.1625)] == [(0, 1), (3, 1), (6, 1), (4, 0.25)]
