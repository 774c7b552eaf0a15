"""Clips from other files, and those that a humanoid borrows."""

import json

import numpy as np
import pytest
from characters.mannequin import Mannequin, middles, mixamo, numbered, unreal
from characters.modelling import Gltf, about, dummy
from numpy.testing import assert_allclose

from warherd._characters.attaching import with_animations
from warherd._characters.character import Action
from warherd._characters.fitting import fit_figure
from warherd._characters.loading import Recipe, load_model
from warherd._characters.posing import posed_parts
from warherd._characters.preparing import prepare
from warherd._characters.skeleton import find_humanoid
from warherd._schema.errors import InputError
from warherd._schema.scenery import ModelSpec


@pytest.fixture
def spec(tmp_path):
    def save(model, files=(), name="hero", **options):
        paths = tuple(each.save(tmp_path / f"{stem}.glb") for stem, each in dict(files).items())
        return ModelSpec(model.save(tmp_path / f"{name}.glb"), animations=paths, **options)

    return save


def prepared(spec):
    return prepare(load_model(spec.source), spec)


def clips_alone(name=mixamo, **rig):
    return Mannequin(name, mesh=False, **rig)


def foreign(bone):
    return numbered(bone) + {"Left": ".L", "Righ": ".R"}.get(bone[:4], "")


def vertices(model, time):
    return np.concatenate(posed_parts(model, model.animations[-1], time))


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ({"name": mixamo}, {}),
        ({"along": True}, {"along": True, "units": 100, "z_up": True}),
        ({"along": True, "droop": 45}, {"along": True}),
        ({"along": True}, {"along": True, "droop": 85}),
        ({"name": lambda bone: f"Zombie:{bone}_0{len(bone)}"}, {"name": lambda bone: f"mixamorig7{bone}"}),
        ({"units": 100}, {"along": True, "name": lambda bone: f"mixamorig_{bone}"}),
        ({"along": True, "roll": 90}, {"along": True}),
        ({"yaw": 180}, {"along": True}),
        ({"name": foreign}, {}),
        ({"name": unreal, "yaw": 90, "droop": 45}, {"along": True, "units": 100}),
    ],
    ids=[
        "same",
        "centimetres",
        "a-pose",
        "posed-rest",
        "sketchfab",
        "other-axes",
        "rolled",
        "turned",
        "foreign",
        "other-names",
    ],
)
def test_an_attached_clip_plays_as_if_it_were_his_own(spec, own, other):
    asked = spec(Mannequin(**own), {"Punching": clips_alone(**other).punch()})
    attached = with_animations(load_model(asked.source), asked.animations)
    native = load_model(spec(Mannequin(**own).punch()).source)
    for time in (0.5, 1):
        assert_allclose(vertices(attached, time), vertices(native, time), atol=1e-4 * own.get("units", 1))


def test_a_mirrored_man_punches_ahead(spec):
    model = Mannequin(unreal)
    model.tree["nodes"][model.root]["scale"] = [-1, 1, 1]
    asked = spec(model, {"Punching": clips_alone().punch()})
    places = middles(vertices(with_animations(load_model(asked.source), asked.animations), 1))
    assert_allclose([places["LeftHand"], places["RightHand"]], [(-0.2, 1.45, 0.8), (0.2, 0.85, 0.2)], atol=1e-4)


def inserted(model, name, bone):
    """Hangs a bone from a new node, which takes its place and moves no flesh."""
    nodes, joint = model.tree["nodes"], model.joints[bone]
    siblings = next(node["children"] for node in nodes if joint in node.get("children", ()))
    siblings[siblings.index(joint)] = model.node(name=name, children=[joint])


def test_flesh_that_only_constraints_held_to_the_skeleton_follows_it(spec):
    """As Rigify's does: the limbs hang from controls, and the trunk's own joints from the root."""
    model = Mannequin(unreal)
    nodes, joints = model.tree["nodes"], model.joints
    limbs = [joints[side + limb] for limb in ("UpLeg", "Arm") for side in ("Left", "Right")]
    for node in nodes:
        node["children"] = [child for child in node.get("children", ()) if child not in limbs]
    chest = model.node(name="chest", translation=[0, 0.35, 0], children=limbs[2:])
    nodes[model.root]["children"] += [model.node(name="torso", translation=[0, 0.95, 0], children=[*limbs[:2], chest])]
    asked = spec(model, {"Fall": clips_alone().swing("Fall", "Hips", "x", 0, -90)})
    places = middles(vertices(with_animations(load_model(asked.source), asked.animations), 1))
    native = middles(vertices(load_model(spec(Mannequin().swing("Fall", "Hips", "x", 0, -90)).source), 1))
    assert_allclose([*places.values()], [*native.values()], atol=0.02)


def stretched(model, **factors):
    """Lengthens the bone that leads to each of these joints, on both sides."""
    for bone, factor in factors.items():
        for side in ("Left", "Right"):
            node = model.tree["nodes"][model.joints[side + bone]]
            node["translation"] = [factor * each for each in node["translation"]]
    return model


@pytest.mark.parametrize("name", [str, unreal])
def test_his_feet_stay_down_in_the_crouch_of_an_actor_with_other_legs(spec, name):
    """The actor's thigh is 0.1 long, so lifting it level lowers him by that. The mannequin's is 0.4."""
    actor = stretched(clips_alone(name), Leg=0.25).travel("Crouch", (0, 0, 0), (0, -0.1, 0))
    for side in ("Left", "Right"):
        actor.swing("Crouch", f"{side}UpLeg", "x", 0, -90).swing("Crouch", f"{side}Leg", "x", 0, 90)
    asked = spec(Mannequin(), {"Crouch": actor})
    crouched = vertices(with_animations(load_model(asked.source), asked.animations), 1)
    assert crouched[:, 1].min() == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(("legs", "flight"), [(1, 0.3), (0.4, 0.06 * 1.8)], ids=["his-own-build", "a-toy"])
def test_a_bounce_is_kept_on_the_same_build_and_is_no_leap_on_another(spec, legs, flight):
    actor = stretched(clips_alone(), Leg=legs, Foot=legs).travel("Run", (0, 0, 0), (0, 0.3, 0), (0, 0, 0))
    asked = spec(Mannequin().swing("Idle", "Head", "y", 0, 9), {"Run": actor}, forward="+z")
    figure = fit_figure(load_model(asked.source), asked)[0]
    run = figure.clips[Action.RUN]
    gaps = [figure.posed(run.first_pose + pose)[:, 2].min() for pose in range(run.poses)]
    assert_allclose([min(gaps), max(gaps)], [0, flight], atol=1e-3)


def test_a_vrm_takes_clips_by_the_bones_that_it_declares(spec):
    asked = spec(Mannequin(numbered, yaw=180).declare_vrm(0), {"Punching": clips_alone(units=100).punch()})
    places = middles(vertices(with_animations(load_model(asked.source), asked.animations), 1))
    assert_allclose([places["RightHand"], places["LeftHand"]], [(0.2, 1.45, -0.8), (-0.2, 0.85, -0.2)], atol=1e-4)


def test_a_beast_takes_clips_by_name(spec):
    clips = Gltf()
    clips.animate("Bite", clips.node(name="Root"), "rotation", [0, 1], [about("x", 0), about("x", 90)])
    asked = spec(dummy([]), {"more": clips})
    bitten = vertices(with_animations(load_model(asked.source), asked.animations), 1)
    assert_allclose([bitten.min(0), bitten.max(0)], [(29, 5, -20), (32, 8, -10)], atol=1e-4)


def test_nameless_clips_are_named_and_cast_by_their_files(spec):
    dying = clips_alone().swing("Take 001", "Hips", "x", 0, 0).swing("mixamo.com", "Hips", "x", 0, -90)
    files = {
        "Walking Backwards": clips_alone().walk("mixamo.com", -1),
        "Standing Melee Punch": clips_alone().punch("Armature|mixamo.com|Layer0"),
        "Zombie Dying": dying,
        "ouch": clips_alone().swing("Hit_A", "Spine", "x", 0, -20, 0),
        "idle": clips_alone().swing("M_001", "Head", "y", 0, 20, 0),
    }
    found = prepared(spec(Mannequin(mixamo).walk("mixamo.com"), files, name="Walking"))
    assert str(found).startswith(
        "idle = M_001; run = mixamo.com; attack = Standing Melee Punch; death = Zombie Dying; pain = Hit_A;"
    )
    assert len(found.model.animations) == 6
    assert found.warnings == ("plays 'Walking Backwards' of its `animations` in no state; `clips` can name one",)


def test_an_attached_clip_wins_a_tie_and_can_be_chosen_by_its_file(spec):
    files = {"a": clips_alone().walk("Walk"), "b": clips_alone().punch("Wave")}
    cast = prepared(spec(Mannequin().walk("Walk"), files, clips={"attack": ("B",)})).cast
    assert (cast[Action.RUN], cast[Action.ATTACK]) == ((1,), (2,))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (clips_alone(numbered).walk(), r"do not fit hero.glb: none of the 4 joints .* 'Bone.0.* the model has '"),
        (clips_alone(lambda bone: bone if bone == "Hips" else numbered(bone)).walk().punch(), "1 of the 7 joints"),
        (Mannequin(), "has no clip that moves a joint"),
    ],
)
def test_a_file_that_gives_nothing_is_named(spec, other, message):
    with pytest.raises(InputError, match=f"other.glb: .*{message}"):
        prepared(spec(Mannequin(), {"other": other}))


def test_clips_alone_are_no_model_and_a_built_in_figure_takes_none(cli, tmp_path):
    path = clips_alone().walk().save(tmp_path / "walk.glb")
    assert "goes in another model's `animations`" in cli("inspect", path).err
    assert "a built-in figure takes no `animations`" in cli("inspect", "zombie", "--animations", path).err


def test_inspect_lists_attached_clips(cli, spec):
    asked = spec(Mannequin(), {"Running": clips_alone().walk("mixamo.com")})
    found = json.loads(cli("inspect", asked.source, "--animations", *asked.animations, "--json").out)
    assert (found["clips"], found["guess"]["run"]) == ([{"index": 0, "name": "Running", "seconds": 1}], [0])


def test_the_cache_follows_the_files_of_clips_their_names_and_the_marking(spec):
    walk, punch = clips_alone().walk(), clips_alone().punch()
    options = [
        {},
        {"marking": "none"},
        {"forward": "+z"},
        *({"files": each} for each in ({"a": walk}, {"a": punch}, {"b": punch})),
    ]
    keys = [Recipe(spec(Mannequin(), **each), "low").key for each in (*options, options[-1])]
    assert (len(set(keys)), keys[-1]) == (len(options), keys[-2])


@pytest.mark.parametrize(
    "names",
    [
        "Bip01 {L} UpperArm|Bip01 {L} Forearm|Bip01 {L} Hand|Bip01 {L} Thigh|Bip01 {L} Calf|Bip01 {L} Foot",
        "DEF-upper_arm.{L}|DEF-forearm.{L}|DEF-hand.{L}|DEF-thigh.{L}|DEF-shin.{L}|DEF-foot.{L}",
        "{side}_shoulder|{side}_elbow|{side}_wrist|{side}_hip|{side}_knee|{side}_ankle",
        "arm_joint_{L}_1|arm_joint_{L}_2|arm_joint_{L}_3|leg_joint_{L}_1|leg_joint_{L}_2|leg_joint_{L}_3",
        "{side}arm|{side}forearm|{side}hand|{side}upleg|{side}leg|{side}foot",
        "|||||",
    ],
)
def test_limbs_are_found_under_any_names(spec, names):
    bones = ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
    called = {
        side + bone: name.format(L=side[0], side=side.lower())
        for side in ("Left", "Right")
        for bone, name in zip(bones, names.split("|"), strict=True)
    }
    body = find_humanoid(load_model(spec(Mannequin(lambda bone: called.get(bone, ""))).source))
    assert_allclose(np.abs(body.arms[0].bones), [(0.3, 0, 0), (0.25, 0, 0)], atol=1e-6)
    assert_allclose(body.legs[1].bones, [(0, -0.4, 0), (0, -0.45, 0)], atol=1e-6)


def test_a_collar_bone_is_no_arm_where_the_arm_is_called_the_shoulder(spec):
    model = Mannequin(lambda bone: bone.replace("ForeArm", "Elbow").replace("Arm", "Shoulder"))
    for side in ("Left", "Right"):
        inserted(model, f"{side}Clavicle", f"{side}Arm")
    assert_allclose(find_humanoid(load_model(spec(model).source)).arms[0].bones[0], (0.3, 0, 0), atol=1e-6)


@pytest.mark.parametrize("pitch", [-90, 90])
def test_a_man_exported_with_z_up_gets_a_warning(spec, pitch):
    model = Mannequin().walk()
    model.tree["nodes"][model.root]["rotation"] = about("x", pitch)
    assert "with +y up" in prepared(spec(model, forward="+z")).warnings[0]


def test_a_clip_that_is_the_run_for_want_of_any_other_gets_a_warning(spec):
    waving = Mannequin().swing("Wave", "LeftArm", "z", 0, 60, 0)
    assert "runs with 'Wave'" in prepared(spec(waving)).warnings[0]
    assert not prepared(spec(waving, clips={"run": ("Wave",)})).warnings
    assert not prepared(spec(Mannequin().walk("Take 001"))).warnings


@pytest.mark.parametrize(
    "model",
    [
        Mannequin(mixamo, along=True, units=100, z_up=True).swing("mixamo.com", "Hips", "y", 0, 0),
        Mannequin(numbered, yaw=180, droop=45).declare_vrm(0),
        Mannequin(numbered, yaw=90),
    ],
    ids=["t-pose-clip", "vrm", "nameless"],
)
def test_a_humanoid_with_no_clips_borrows_ours(spec, model):
    asked = spec(model)
    figure, notes = fit_figure(load_model(asked.source), asked)
    assert "borrows built-in ones" in notes.warnings[-1]

    def at(action, phase):
        clip = next(clip for clip in figure.clips if clip.action is action)
        return middles(figure.posed(clip.first_pose + round(phase * (clip.poses - 1))))

    guard, step, cut, dead = at(Action.IDLE, 0), at(Action.RUN, 0), at(Action.ATTACK, 0.5), at(Action.DEATH, 1)
    for hand, side in (("LeftHand", 1), ("RightHand", -1)):
        assert 0.1 < side * guard[hand][1] < 0.5 and guard[hand][0] > 0.15 and guard[hand][2] < 1.3
    assert step["LeftFoot"][0] > step["RightFoot"][0] + 0.5
    assert cut["RightHand"][0] > guard["RightHand"][0] + 0.4
    assert dead["Head"][2] < 0.3 and dead["Head"][0] < dead["Hips"][0] - 0.5


def test_he_borrows_only_what_would_leave_him_in_his_rest_pose(spec):
    assert "idle = none; run = Walk; attack = none" in str(prepared(spec(Mannequin().walk())))
    dressed = prepared(spec(Mannequin(), {"Punching": clips_alone().punch()}))
    assert "idle = swordsman|idle; run = swordsman|run; attack = Punching; death = swordsman|" in str(dressed)
    assert dressed.cast[Action.SHOOT] == ()


def test_a_vrm_that_gives_one_node_two_roles_borrows_nothing(spec):
    model = Mannequin().declare_vrm(1)
    model.tree["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["leftHand"]["node"] = model.joints["Hips"]
    assert not any(prepared(spec(model)).cast.values())


def test_what_goes_on_all_fours_borrows_nothing(spec):
    model = Mannequin()
    model.tree["nodes"][model.joints["Spine"]]["rotation"] = about("x", 90)
    assert not any(prepared(spec(model)).cast.values())
