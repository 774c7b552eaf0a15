"""What every two-legged figure does much alike: breathing, running, stepping into a blow, flinching and falling."""

from warherd._characters.character import Action
from warherd._characters.figures.acting import Act, Key, Pose, footfall, key, keyed, wave
from warherd._characters.figures.biped import GUARD
from warherd._characters.figures.sculpting import SIDES

# Square to the front, as a gait starts.
UPRIGHT_RUN: Pose = {"hips": (0.02, 0, 0.895), "pelvis": (0, 8, 0), "chest": (0, 15, 0), "head": (0, 2, 0)}

# The front foot steps in as the blow lands at phase 0.5, and the back heel turns out.
LUNGE: tuple[Key, ...] = (
    key(0.3, hips=(-0.06, -0.02, 0.875), left_toe=GUARD["left_toe"], right_foot=GUARD["right_foot"]),
    key(0.4, left_toe=(0.46, 0.17, 0.1)),
    key(0.5, hips=(0.17, 0.02, 0.81), left_toe=(0.6, 0.17, 0), right_foot=(-20, 32, 0)),
    key(0.6, hips=(0.2, 0.03, 0.78)),
    key(0.74, hips=(0.14, 0.01, 0.82), left_toe=(0.6, 0.17, 0), right_foot=(-24, 20, 0)),
    key(0.86, left_toe=(0.46, 0.17, 0.07)),
)


def breathe(stance: Pose, seconds: float = 3.2, sway: float = 1) -> Act:
    curves = keyed(stance)
    curves["hips"] += sway * (wave((0.006, 0.016, 0), 0.25) + wave((0, 0, 0.007), 0.1))
    curves["chest"] += sway * wave((1.5, 1.6, -1), 0.55)
    curves["head"] += sway * wave((9, 1.5, 0), 0.25)
    curves["right_aim"] += sway * wave((0, 1.5, 0), 0.4)
    curves["left_hand"] += sway * wave((0, 0, 0.012), 0.2)
    return Act(Action.IDLE, "idle", seconds, curves)


def stride_out(
    carriage: Pose,
    *,
    stride: float = 1.7,
    seconds: float = 0.77,
    duty: float = 0.36,
    lift: float = 0.21,
    track: float = 0.09,
    roll: float = 2,
    arm_swing: tuple[float, float] = (0.05, 0.13),
) -> Act:
    """The left foot lands at phase 0. A `duty` above a half is a walk, which is highest over a planted foot."""
    curves = keyed(carriage)
    for (side, sign), lands, swing in zip(SIDES, (0, 0.5), arm_swing, strict=True):
        toe, foot = footfall((0.12, sign * track, 0), lands, duty, stride, lift, 62 if duty < 0.5 else 42)
        curves[f"{side}_toe"], curves[f"{side}_foot"] = toe, foot
        curves[f"{side}_hand"] += wave((-swing, 0, -0.3 * swing), lands - 0.04)
    curves["hips"] += wave((0, 0, 0.028 if duty > 0.5 else -0.028), duty / 2, 2) + wave((0, 0.008 * roll, 0), duty / 2)
    curves["pelvis"] += wave((-9, 0, 0)) + wave((0, 0, roll), duty / 2)
    curves["chest"] += wave((10, 0, 0), -0.04) + wave((0, 2, 0), duty / 2 + 0.05, 2) + wave((0, 0, -roll), duty / 2)
    curves["right_aim"] += wave((0, 45 * arm_swing[1], 0), 0.55)
    return Act(Action.RUN, "run", seconds, curves, stride=stride)


def flinch(stance: Pose) -> Act:
    curves = keyed(stance)
    jolts: Pose = {
        "hips": (-0.07, 0, -0.035),
        "pelvis": (0, -6, 0),
        "chest": (-14, -19, 6),
        "head": (-18, -24, 8),
        "left_hand": (-0.03, 0.06, 0.14),
        "right_hand": (-0.05, -0.1, 0.08),
        "left_aim": (14, -12, 0),
        "right_aim": (-10, -10, 0),
    }
    for control, jolt in jolts.items():
        curves[control] += keyed({control: (0, 0, 0)}, (0.35, {control: jolt}))[control]
    return Act(Action.PAIN, "pain", 0.3, curves)


def deaths(stance: Pose, *, seconds: float = 1.2, girth: float = 0.15, ending: tuple[Key, ...] = ()) -> list[Act]:
    """`girth` is how high his spine lies off the ground. `ending` adds keys to both falls."""
    backward = keyed(stance, *_thrown_back(stance, girth), *ending, returns=False)
    forward = keyed(stance, *_sinking_forward(stance, girth), *ending, returns=False)
    return [
        Act(Action.DEATH, "death_back", seconds, backward),
        Act(Action.DEATH, "death_face", 1.35 * seconds, forward),
    ]


def _thrown_back(stance: Pose, girth: float) -> tuple[Key, ...]:
    held, dropped = (0, 0, 0), (0, 0, -0.25)
    return (
        key(0.16, hips=(-0.1, 0, 0.86), pelvis=(-14, -10, 0), chest=(-16, -26, 4), head=(-10, -38, 0)),
        key(0.16, left_hand=(0.3, 0.42, -0.05), right_hand=(0.16, -0.52, 0.02), left_toe=stance["left_toe"]),
        key(0.2, left_foot=stance["left_foot"], right_aim=(-30, -75, 0), left_aim=(35, -25, 0)),
        key(0.42, hips=(-0.3, 0, 0.56), pelvis=(-8, -36, 0), chest=(-6, -42, 0), head=(0, -28, 0)),
        key(0.42, left_hand=(0.3, 0.55, 0.15), right_hand=(0.25, -0.58, 0.25), left_slip=held, right_slip=held),
        key(0.42, right_toe=stance["right_toe"], right_foot=stance["right_foot"]),
        key(0.42, left_elbow=stance["left_elbow"], right_elbow=stance["right_elbow"]),
        key(0.6, hips=(-0.38, 0, girth + 0.05), pelvis=(0, -72, 0), chest=(0, -70, 0), head=(0, -52, 0)),
        key(0.6, left_hand=(0.05, 0.64, 0.2), right_hand=(-0.05, -0.62, 0.3), right_aim=(-70, -45, 40)),
        key(0.68, hips=(-0.39, 0, girth), pelvis=(0, -88, 0), chest=(0, -90, 0), head=(0, -88, 0)),
        key(0.68, left_toe=(0.46, 0.2, 0.44), left_foot=(10, -70, 0), right_toe=(0.26, -0.24, 0.16)),
        key(0.79, hips=(-0.4, 0, girth + 0.025), chest=(0, -84, 0), head=(0, -74, 0)),
        key(0.82, left_hand=(0.12, 0.68, -0.3), right_hand=(-0.26, -0.62, -0.3)),
        key(0.82, left_elbow=(0, 0.4, 1), right_elbow=(0, -0.7, -1)),
        key(0.84, left_aim=(20, -90, 0), right_aim=(-25, 0, 90), left_slip=dropped, right_slip=dropped),
        key(0.92, hips=(-0.4, 0, girth), chest=(0, -89, 0), head=(8, -90, 0)),
        key(0.92, left_toe=(0.53, 0.3, 0.21), left_foot=(40, -62, -25), right_toe=(0.4, -0.3, 0.1)),
        key(0.92, right_foot=(-28, -28, 0)),
    )


def _sinking_forward(stance: Pose, girth: float) -> tuple[Key, ...]:
    held, dropped = (0, 0, 0), (0, 0, -0.6)
    return (
        key(0.14, hips=(-0.14, 0, 0.84), pelvis=(-6, 10, 0), chest=(6, 32, 0), head=(0, 30, 0)),
        key(0.14, left_hand=(0.12, 0.34, -0.42), right_hand=(0.02, -0.26, -0.4), right_aim=(-14, -28, 0)),
        key(0.08, left_toe=stance["left_toe"], right_toe=stance["right_toe"]),
        key(0.16, right_toe=(-0.32, -0.2, 0.07), left_toe=(0.1, 0.16, 0.04)),
        key(0.26, right_toe=(-0.58, -0.16, 0), left_toe=(-0.3, 0.16, 0.07), left_slip=held, right_slip=held),
        key(0.38, hips=(-0.2, 0, 0.5), pelvis=(0, 2, 0), chest=(4, 14, 0), head=(0, 16, 0), left_toe=(-0.56, 0.16, 0)),
        key(0.38, left_foot=(0, 72, 0), right_foot=(0, 72, 0), right_aim=(-20, -6, 40), left_aim=(50, -38, 0)),
        key(0.38, left_hand=(0.08, 0.4, -0.5), right_hand=(0.08, -0.38, -0.52)),
        key(0.52, hips=(-0.17, 0, 0.5), pelvis=(0, 8, 0), chest=(0, 8, -5), head=(0, -14, -10)),
        key(0.52, right_aim=(-24, 0, 90), right_slip=(0.1, -0.1, -0.6)),
        key(0.56, left_foot=(0, 76, 0), right_foot=(0, 76, 0), left_toe=(-0.56, 0.16, 0), right_toe=(-0.58, -0.16, 0)),
        key(0.5, left_aim=(70, -90, 0)),
        key(0.62, left_slip=(0.05, 0.3, -0.6), left_elbow=stance["left_elbow"]),
        key(0.7, hips=(0.08, 0, 0.41), pelvis=(0, 44, 0), chest=(0, 50, 0), head=(0, 36, 0)),
        key(0.7, left_hand=(0.1, 0.42, -0.45), right_hand=(-0.05, -0.42, -0.45), right_elbow=stance["right_elbow"]),
        key(0.83, hips=(0.22, 0, girth + 0.02), pelvis=(0, 88, 0), chest=(0, 88, 0), head=(50, 34, 52)),
        key(0.85, left_hand=(0.26, 0.44, -0.3), right_hand=(-0.5, -0.44, -0.3)),
        key(0.85, left_elbow=(-0.2, 1, -0.6), right_elbow=(-0.3, -1, 0.2)),
        key(0.85, left_slip=(-0.5, 0.45, dropped[2]), right_slip=(0.1, -0.12, dropped[2])),
        key(
            0.9,
            hips=(0.23, 0, girth + 0.04),
            chest=(0, 84, 0),
            left_toe=(-0.76, 0.2, 0.18),
            right_toe=(-0.77, -0.2, 0.02),
            left_foot=(0, 140, 0),
        ),
        key(1, hips=(0.23, 0, girth + 0.01), chest=(0, 87, 0), head=(84, 14, 80), left_toe=(-0.78, 0.26, 0.02)),
        key(1, right_toe=(-0.78, -0.2, 0.02), right_foot=(0, 128, 0), left_foot=(0, 132, 0)),
    )
