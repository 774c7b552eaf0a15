"""The largest model that is read. docs/models.md states these."""

from warherd._schema.errors import InputError

FILE_BYTES = 256 << 20  # a model with all its files
JSON_VALUES = 3_000_000
NUMBERS = 64_000_000  # read from accessors, counted again at each use
MAGNITUDE = 1e12  # of any of them
VERTICES = 500_000
TRIANGLES = 1_000_000
PARTS = 2048
MORPHS = 512  # of one mesh
NODES = 4096
JOINTS = 4096
ANIMATIONS = 1024
TEXTURES = 64
TEXTURE_SIDE = 8192
POSE_BYTES = 120 << 20  # of joint matrices, and again of morphs: each must fit one binding on any adapter
DRACO_SECONDS = 20


def exceeded(name: str, what: str, count: int, limit: int) -> InputError:
    return InputError(f"{name}: has {count:,} {what}, and the limit is {limit:,}")
