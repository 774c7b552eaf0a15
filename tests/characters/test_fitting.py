"""From a user's model to a figure: clips, size, ground, facing and hidden parts."""

from dataclasses import replace

import numpy as np
import pytest
from characters.modelling import Gltf, about, dummy
from numpy.testing import assert_allclose

from warherd._characters.casting import cast_clips, describe_cast
from warherd._characters.character import Action
from warherd._characters.loading import load_figure, load_model
from warherd._schema.errors import BattleWarning, InputError
from warherd._schema.scenery import ModelSpec


@pytest.fixture
def fit(tmp_path):
    return lambda model, **options: load_figure(ModelSpec(model.save(tmp_path / "model.glb"), **options))


def poses(figure, action):
    clip = next(clip for clip in figure.clips if clip.action is action)
    return clip, np.array([figure.posed(clip.first_pose + pose) for pose in range(clip.poses)])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "2H_Melee_Idle Block_Hit Death_A Death_A_Pose Death_B Hit_A Idle Jump_Idle Melee_Attack_Chop "
            "Running_Strafe_Left Running_A Walking_A",
            "idle = Idle; run = Running_A; attack = Melee_Attack_Chop; death = Death_A, Death_B; pain = Hit_A",
        ),
        (
            "Armature|Walk Armature|SwordSlash Armature|HitReact Armature|Stand",
            "idle = Armature|Stand; run = Armature|Walk; attack = Armature|SwordSlash; death = none; "
            "pain = Armature|HitReact",
        ),
        (
            "fight_idle_root.001 idle_root.001 run_root.001 fight_punch_root.001 idle_to_fight_root.001",
            "idle = idle_root.001; run = run_root.001; attack = fight_punch_root.001; death = none; pain = none",
        ),
        (
            "soldier_wave grunt white die walk sprint BowShoot",
            "idle = none; run = sprint; attack = none; death = die; pain = none; shoot = BowShoot",
        ),
        *(
            (names, f"idle = none; run = {run}; attack = none; death = none; pain = none")
            for names, run in (
                ("Rig|Tank_Backwards Rig|Tank_Forward Rig|Tank_TurningLeft", "Rig|Tank_Forward"),
                ("Run_Back RunBackwards runbackward Run_Reverse Walk", "Walk"),
                ("Run_Right Run_Left Run_Forward", "Run_Forward"),
                ("Dodge_Forward Jump_Forward forwards", "forwards"),
                ("Backwards TurnLeft Take001", "Take001"),
                ("Walk_Backwards", "none"),
                ("Run_B Run_F", "Run_F"),
                ("Run_B Run", "Run"),
                ("Run_BL RunBR Run_FL Run_FR Run_L Run_R Run_B Walk_F", "Walk_F"),
                ("Jog_S Jog_SW Jog_E Jog_NE Jog_N", "Jog_N"),
                ("Run_45 Run_L90 Run_180 Strafe_Run Run_Side Run_0", "Run_0"),
                ("Run_B Run_L", "Run_L"),
                ("Walking_A Running_B", "Running_B"),
                ("Running_B Running_A Running_L", "Running_B"),
                ("Walk R_Run", "R_Run"),
            )
        ),
        (
            "Death_Forward Standing_Melee_Punch Hit_Forward",
            "idle = none; run = none; attack = Standing_Melee_Punch; death = Death_Forward; pain = Hit_Forward",
        ),
        *(
            (
                " ".join(who + what for what in ("Idle", "Run", "Attack", "Die")),
                f"idle = {who}Idle; run = {who}Run; attack = {who}Attack; death = {who}Die; pain = none",
            )
            for who in ("Dead_Knight_", "FireDragon|", "Silver_Back_")
        ),
        (
            "Stand_Up Walk_Wounded Damage_Death Biting Runcycle",
            "idle = none; run = Runcycle; attack = Biting; death = Damage_Death; pain = none",
        ),
        ("Take001", "idle = none; run = Take001; attack = none; death = none; pain = none"),
    ],
)
def test_clips_are_guessed_from_their_names(names, expected):
    model = load_model("zombie")
    clips = tuple(replace(model.animations[0], name=name, action=None) for name in names.split())
    model = replace(model, animations=clips)
    assert describe_cast(model, cast_clips(model, {})) == expected


def test_clips_can_be_chosen_with_variants(fit):
    figure = fit(dummy(), clips={"attack": ("hit", 2), "shoot": ("Death",)})
    assert [clip.name for clip in figure.clips] == ["Idle", "Run", "Hit", "Attack", "Death", "Hit", "Death"]


@pytest.mark.parametrize(("forward", "nose"), [("+z", (1, 0)), ("-z", (-1, 0)), ("+x", (0, -1)), ("-x", (0, 1))])
def test_a_model_stands_on_the_origin_at_its_height_and_faces_as_told(fit, forward, nose):
    figure = fit(dummy(), height=2.5, forward=forward)
    points, red = figure.posed(0), figure.vertices["color"][:, 1] == 0
    assert_allclose([points[:, 2].min(), points[:, 2].max()], [0, 2.5], atol=1e-5)
    assert_allclose(points[red, :2].mean(0), np.multiply(nose, 1.5 / 4), atol=0.04)


def test_a_raised_weapon_does_not_count_toward_height(fit):
    model = dummy()
    model.tree["nodes"][3]["children"].append(model.box("Long_Spear", (2, 0, 0), (2.1, 20, 0.1)))
    assert fit(model).posed(0)[:, 2].max() == pytest.approx(3.6)


def test_an_invisible_collider_does_not_count_toward_height(fit):
    model = dummy()
    model.box("Capsule", (28, 0, -22), (32, 20, -18), (1, 1, 1, 0))
    model.tree["materials"][-1]["alphaMode"] = "BLEND"
    figure = fit(model)
    seen = figure.posed(0)[figure.vertices["color"][:, 3] >= 0.5, 2]
    assert_allclose([seen.min(), seen.max()], [0, 1.8], atol=1e-4)


def test_black_that_glows_has_the_colour_of_its_glow(fit):
    model = dummy()
    glow = {"index": model.texture([[(255, 128, 0)]])}
    model.tree["materials"][0] |= {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveTexture": glow}
    for material in model.tree["materials"]:
        material["emissiveFactor"] = [1, 0.5, 0.5]
    figure = fit(model)
    assert {*map(tuple, figure.vertices["color"][:, :3].tolist())} == {(1, 0.5, 0.5), (1, 0, 0), (0, 1, 0)}
    assert figure.texture.tolist() == [[[255, 128, 0, 255]]]


@pytest.mark.parametrize(
    ("image", "cause"), [({"uri": "lost.png"}, "lost.png"), ({"uri": "data:,KTX"}, "image 0"), (None, "out of range")]
)
def test_a_glow_that_cannot_be_read_leaves_black_and_a_warning(fit, image, cause):
    model = dummy()
    glow = {"index": model.add("textures", source=model.add("images", **image)) if image else 7}
    black = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}
    model.tree["materials"][0] |= black | {"emissiveFactor": [1, 1, 1], "emissiveTexture": glow}
    model.tree["materials"][1] |= {"emissiveFactor": None, "emissiveTexture": {"index": -1}}
    with pytest.warns(BattleWarning, match=f"glow that cannot be read.*{cause}"):
        figure = fit(model)
    assert {*map(tuple, figure.vertices["color"][:, :3].tolist())} == {(0, 0, 0), (1, 0, 0), (0, 1, 0)}


def test_root_motion_becomes_the_stride(fit):
    clip, track = poses(fit(dummy(), height=2), Action.RUN)
    assert clip.stride == pytest.approx(2, rel=0.01)
    assert np.abs(track.mean(1) - track[0].mean(0))[:, :2].max() < 0.2
    assert_allclose(track[0], track[-1], atol=1e-5)


def test_the_stride_of_a_run_on_the_spot_is_read_from_the_feet(fit):
    model = dummy(["Idle", "Attack", "Death", "Hit"])
    foot = model.box("Foot", (29, 6, -21), (31, 7, -19))
    model.animate("Run", foot, "translation", [0, 0.6, 0.8, 1], [(0, 0, 3.3), (0, 0, -3.3), (0, 0.9, 0), (0, 0, 3.3)])
    clip, _ = poses(fit(model, height=1.1), Action.RUN)
    assert clip.stride == pytest.approx(1.1, rel=0.01)
    assert clip.stride_at(1.5) == clip.stride
    assert clip.stride_at(0.11) == pytest.approx(0.2, rel=0.01)


def test_the_blow_lands_when_the_model_is_furthest_forward(fit):
    assert poses(fit(dummy()), Action.ATTACK)[0].strike == pytest.approx(0.25, abs=0.03)


def test_missing_clips_get_stand_ins_and_warnings(fit):
    with pytest.warns(BattleWarning) as heard:
        figure = fit(dummy([]))
    assert [str(each.message).split()[3] for each in heard] == ["idle", "run", "attack", "death", "pain"]
    assert [clip.action for clip in figure.clips] == list(Action)
    assert poses(figure, Action.DEATH)[1][-1, :, 2].max() < 0.6
    for action in (Action.RUN, Action.ATTACK, Action.PAIN):
        track = poses(figure, action)[1]
        assert np.ptp(track, axis=0).max() > 0.1
        assert_allclose(track[..., 2].min(1), 0, atol=1e-4)


@pytest.mark.filterwarnings("ignore:.*has no .* clip")
def test_a_lone_clip_that_holds_a_pose_is_the_stance(fit):
    model = dummy([])
    model.animate("Take 001", 3, "rotation", [0, 1], [about("x", 90)] * 2)
    assert np.ptp(fit(model, height=3, forward="+z").posed(0), axis=0) == pytest.approx([10, 3, 3], abs=1e-4)


def test_what_is_broad_and_low_overturns(fit):
    model = Gltf()
    model.box("Hull", (-2, 0, -3), (2, 1, 3))
    with pytest.warns(BattleWarning):
        track = poses(fit(model, height=1), Action.DEATH)[1]
    assert_allclose(track[-1, :, 2], 1 - track[0, :, 2], atol=1e-4)


def test_a_death_that_ends_in_the_air_is_brought_down(fit):
    model = dummy()
    model.animate("Death", 3, "translation", [0, 1], [(0, 0, 0), (0, 6, -40)])
    last = poses(fit(model), Action.DEATH)[1][-1]
    assert last[:, 2].min() == pytest.approx(0, abs=0.02)
    assert np.abs(last[:, 0].mean()) < 0.9


def test_animated_morphs_reach_the_figure(fit):
    model = dummy()
    model.tree["meshes"][1]["primitives"][0]["targets"] = [{"POSITION": model.accessor([(0, 0, 1)] * 8)}]
    model.animate("Idle", 1, "weights", [0, 0.5, 1], [0, 1, 0])
    figure = fit(model)
    growth = figure.posed(12)[:, 0] - figure.posed(0)[:, 0]
    assert_allclose(growth, 0.18 * (figure.vertices["color"][:, 1] == 0), atol=1e-5)


def test_hide_takes_names_patterns_and_parents(fit):
    model = dummy()
    model.node(name="Props", children=[model.box("Hat", (0, 0, 0), (1, 1, 1))], rotation=about("y", 9))
    assert len(fit(model, hide=("props",)).triangles) == 36
    assert len(fit(model, hide=("Hat", "[NE]*")).triangles) == 12
    assert len(load_figure(ModelSpec("swordsman", hide=("shield",))).triangles) < len(
        load_figure(ModelSpec("swordsman")).triangles
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hide": ("Noze",)}, "did you mean 'Nose'"),
        ({"hide": ("Root",)}, "no triangles to draw after `hide`"),
        ({"clips": {"run": ("Runn",)}}, "did you mean 'Run'"),
        ({"clips": {"runs": ("Run",)}}, "did you mean 'run'"),
        ({"clips": {"run": (5,)}}, "no clip 5"),
        ({"clips": {"run": ()}}, "from 1 to 8"),
        ({"forward": "y"}, "forward is 'y'"),
        ({"height": float("nan")}, "height is nan"),
        ({"height": 0}, "height is 0"),
    ],
)
def test_bad_options_are_named(fit, options, message):
    with pytest.raises(InputError, match=message):
        fit(dummy(), **options)


def test_a_flat_model_is_refused(fit):
    model = Gltf()
    model.node(mesh=model.mesh([(0, 0, 0), (1, 0, 0), (0, 0, 1)]))
    with pytest.raises(InputError, match="has no height"):
        fit(model)
