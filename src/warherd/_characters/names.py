"""The words in the names of clips and joints, however their authors join and decorate them."""

import functools
import re

LEFT, RIGHT = 1, -1

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_RUN_TOGETHER = re.compile(r"^(left|right)|(forwards?|backwards?|cycle|loop|anim|animation)$")
_SIDES = {"left": LEFT, "l": LEFT, "lf": LEFT, "lft": LEFT, "right": RIGHT, "r": RIGHT, "rt": RIGHT, "rgt": RIGHT}
_NAMESPACE = re.compile(r"^(.*[:|]|mixamorig\d*)", re.I)


def words_of(name: str) -> list[str]:
    return [part for word in _WORD.findall(name[:200]) for part in _RUN_TOGETHER.split(word.lower()) if part]


def joint_words(name: str) -> list[str]:
    """Without the name of the rig, as in `mixamorig:Hips`."""
    return words_of(_NAMESPACE.sub("", name))


def plain_joint_name(name: str) -> str:
    return re.sub(r"[\W_]", "", _NAMESPACE.sub("", name)).casefold()


def side_of(name: str) -> int:
    """LEFT, RIGHT or 0."""
    return next((_SIDES[word] for word in joint_words(name) if word in _SIDES), 0)


@functools.lru_cache(maxsize=8192)
def without_side(name: str) -> tuple[str, ...]:
    """What a joint shares with its mirror image. Numbers are left out, since some exporters count all joints."""
    return tuple(word for word in joint_words(name) if word not in _SIDES and not word.isdigit())


def has_word(name: str, wanted: str) -> bool:
    """Whether a joint's name has one of these words, or two that make one, as `Upper_Arm` makes `upperarm`."""
    words = without_side(name)
    return not {*words, *map(str.__add__, words, words[1:])}.isdisjoint(wanted.split())
