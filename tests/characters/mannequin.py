"""A skinned man of boxes, 1.8 units tall, rigged and named as one tool or another would."""

import numpy as np
from characters.modelling import BOX_FACES, Gltf, about

from warherd._characters.transforms import affine, quaternion_from_rotation, rotation_from_quaternion

# Each joint's parent, its place in a T-pose that faces +z, and the far end of its box.
_TRUNK = {
    "Hips": (None, (0, 0.95, 0), (0, 1.1, 0)),
    "Spine": ("Hips", (0, 1.1, 0), (0, 1.3, 0)),
    "Spine1": ("Spine", (0, 1.3, 0), (0, 1.5, 0)),
    "Head": ("Spine1", (0, 1.55, 0), (0, 1.75, 0)),
}
_LIMBS = {
    "Arm": ("Spine1", (0.2, 1.45, 0), (0.5, 1.45, 0)),
    "ForeArm": ("Arm", (0.5, 1.45, 0), (0.75, 1.45, 0)),
    "Hand": ("ForeArm", (0.75, 1.45, 0), (0.85, 1.45, 0)),
    "UpLeg": ("Hips", (0.1, 0.9, 0), (0.1, 0.5, 0)),
    "Leg": ("UpLeg", (0.1, 0.5, 0), (0.1, 0.1, 0)),
    "Foot": ("Leg", (0.1, 0.05, 0), (0.1, 0.05, 0.1)),
    "ToeBase": ("Foot", (0.1, 0.05, 0.12), (0.1, 0.05, 0.18)),
}
BONES = _TRUNK | {
    side + name: (parent if parent in _TRUNK else side + parent, *np.multiply(ends, (sign, 1, 1)))
    for side, sign in (("Left", 1), ("Right", -1))
    for name, (parent, *ends) in _LIMBS.items()
}
_UNREAL = dict(
    zip(
        [*_TRUNK, *_LIMBS],
        ["pelvis", "spine_01", "spine_02", "head", "upperarm", "lowerarm", "hand", "thigh", "calf", "foot", "ball"],
        strict=True,
    )
)
_VRM = {
    "Arm": "UpperArm",
    "ForeArm": "LowerArm",
    "Hand": "Hand",
    "UpLeg": "UpperLeg",
    "Leg": "LowerLeg",
    "Foot": "Foot",
}


def mixamo(bone):
    return f"mixamorig:{bone}"


def unreal(bone):
    plain = bone.removeprefix("Left").removeprefix("Right")
    return _UNREAL[plain] + ("" if plain == bone else f"_{bone[0].lower()}")


def numbered(bone):
    return f"Bone.{list(BONES).index(bone):03}"


def _turn(axis, degrees):
    return rotation_from_quaternion(np.array(about(axis, degrees)))


class Mannequin(Gltf):
    """`along` gives each bone its own y axis, as Blender does, and `roll` turns it about that.

    `droop` lowers the arms from the T. `z_up` builds him on his back, under a root that stands him up.
    """

    def __init__(self, name=str, *, yaw=0, units=1, along=False, roll=0, droop=0, z_up=False, mesh=True):
        super().__init__()
        self.units, self.joints, self.frames, self.locals = units, {}, {}, {}
        stood = affine(_turn("x", 90 * z_up))
        for bone, (parent, start, end) in BONES.items():
            way = np.subtract(end, start) / np.linalg.norm(np.subtract(end, start))
            side = np.cross(way, (0, 0, 1) if abs(way[2]) < 0.5 else (0, 1, 0))
            axes = np.column_stack([side, way, np.cross(side, way)]) @ _turn("y", roll) if along else np.eye(3)
            self.frames[bone] = affine(axes, np.multiply(start, units))
            self.locals[bone] = local = np.linalg.inv(self.frames[parent] if parent else stood) @ self.frames[bone]
            lowered = {"LeftArm": -droop, "RightArm": droop}.get(bone, 0)
            self.joints[bone] = self.node(
                name=name(bone), translation=local[:3, 3].tolist(), rotation=self._turned(bone, "z", lowered)
            )
            if parent:
                self.tree["nodes"][self.joints[parent]].setdefault("children", []).append(self.joints[bone])
        rotation = quaternion_from_rotation(_turn("y", yaw) @ stood[:3, :3]).tolist()
        self.root = self.node(name="Armature", children=[self.joints["Hips"]], rotation=rotation)
        if mesh:
            self._flesh()

    def _turned(self, bone, axis, degrees):
        own = self.frames[bone][:3, :3]
        return quaternion_from_rotation(self.locals[bone][:3, :3] @ own.T @ _turn(axis, degrees) @ own).tolist()

    def _flesh(self):
        """Eight vertices for each bone, in the order of BONES."""
        corners = []
        for bone, (_, *ends) in BONES.items():
            girth = (0.12, 0.05, 0.08) if bone in _TRUNK else 0.05
            corners += [np.where(c, np.max(ends, 0) + girth, np.min(ends, 0) - girth) for c in np.ndindex(2, 2, 2)]
        box = [face[i] for face in BOX_FACES for i in (0, 1, 2, 0, 2, 3)]
        attributes = {
            "NORMAL": self.accessor([np.subtract(corner, 0.5) for corner in np.ndindex(2, 2, 2)] * len(BONES)),
            "JOINTS_0": self.accessor([(index // 8, 0, 0, 0) for index in range(len(corners))], "uint8"),
            "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * len(corners)),
        }
        indices = self.accessor(np.add.outer(8 * np.arange(len(BONES)), box).ravel(), "uint16")
        binds = self.accessor([np.linalg.inv(frame).T for frame in self.frames.values()])
        skin = self.add("skins", joints=list(self.joints.values()), inverseBindMatrices=binds)
        self.node(name="Body", mesh=self.mesh(np.multiply(corners, self.units), attributes, indices=indices), skin=skin)

    def swing(self, clip, bone, axis, *degrees):
        """Turns a bone from the T-pose, about an axis of that pose, through evenly spaced keys."""
        keys = [self._turned(bone, axis, each) for each in degrees]
        self.animate(clip, self.joints[bone], "rotation", np.linspace(0, 1, len(keys)), keys)
        return self

    def travel(self, clip, *shifts):
        local = self.locals["Hips"]
        keys = local[:3, 3] + self.units * np.array(shifts) @ self.frames["Hips"][:3, :3] @ local[:3, :3].T
        self.animate(clip, self.joints["Hips"], "translation", np.linspace(0, 1, len(keys)), keys)
        return self

    def walk(self, clip="Walk", way=1):
        """On the spot: a straight leg swings back, and comes forward bent."""
        for side, shift in (("Left", 0), ("Right", 2)):
            thigh, shin = (np.roll(keys, shift) for keys in ([-20, 0, 20, -25], [0, 0, 0, 80]))
            self.swing(clip, f"{side}UpLeg", "x", *[*thigh, thigh[0]][::way])
            self.swing(clip, f"{side}Leg", "x", *[*shin, shin[0]][::way])
        return self

    def punch(self, clip="mixamo.com"):
        """At 1 s he is 0.2 further on, with his right arm straight ahead and his left one down."""
        self.swing(clip, "RightArm", "y", 0, 90).swing(clip, "LeftArm", "z", 0, -90)
        return self.travel(clip, (0, 0, 0), (0, 0, 0.2))

    def declare_vrm(self, version):
        bones = {
            side.lower() + bone: self.joints[side + own] for side in ("Left", "Right") for own, bone in _VRM.items()
        }
        listed = [{"bone": bone, "node": node} for bone, node in bones.items()]
        humanoid = {"humanBones": {bone: {"node": node} for bone, node in bones.items()} if version else listed}
        self.tree["extensions"] = {"VRMC_vrm" if version else "VRM": {"humanoid": humanoid}}
        return self


def middles(points):
    """Of each bone's box, given all his vertices."""
    return dict(zip(BONES, points[: 8 * len(BONES)].reshape(-1, 8, 3).mean(1), strict=True))
