"""A model as a kind asks for it: parts hidden, clips gathered and cast, and the way that it faces settled."""

import fnmatch
from dataclasses import dataclass, replace
from pathlib import Path

from warherd._characters.attaching import with_animations
from warherd._characters.borrowing import with_borrowed
from warherd._characters.casting import Cast, cast_clips, clip_name, describe_cast
from warherd._characters.doubts import doubts_of
from warherd._characters.facing import Facing, guess_facing
from warherd._characters.model import Model
from warherd._schema.errors import InputError, did_you_mean
from warherd._schema.limits import SHORTEST_MODEL, TALLEST_MODEL
from warherd._schema.scenery import FORWARD_AXES, MARKINGS, ModelSpec


@dataclass(frozen=True)
class Prepared:
    model: Model
    cast: Cast
    facing: Facing
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        return f"{describe_cast(self.model, self.cast)}; forward = {self.facing}"


def prepare(model: Model, spec: ModelSpec) -> Prepared:
    _check(model.name, spec)
    model = with_animations(_without_hidden(model, spec.hide), spec.animations)
    cast = cast_clips(model, spec.clips)
    facing = Facing(spec.forward, (), (), sure=True) if spec.forward else guess_facing(model, cast)
    warnings = [*model.warnings, *facing.warnings(), *_unused(model, cast, spec.animations)]
    warnings += doubts_of(model, cast, spec.clips)
    own = len(model.animations)
    model, cast = with_borrowed(model, cast, facing.forward, spec.clips)
    if lent := [action.name.lower() for action, indices in cast.items() if max(indices, default=-1) >= own]:
        warnings.append(
            f"has no clips for {', '.join(lent)}, so it borrows built-in ones; `animations` can add its own"
        )
    return Prepared(model, cast, facing, tuple(warnings))


def _check(name: str, spec: ModelSpec) -> None:
    if spec.forward is not None and spec.forward not in FORWARD_AXES:
        raise InputError(f"{name}: forward is {spec.forward!r}; choose from {', '.join(FORWARD_AXES)}")
    if spec.marking not in MARKINGS:
        raise InputError(f"{name}: marking is {spec.marking!r}; choose from {', '.join(MARKINGS)}")
    lowest, highest = SHORTEST_MODEL, TALLEST_MODEL
    if spec.height is not None and not lowest <= spec.height <= highest:
        raise InputError(f"{name}: height is {spec.height}, and must be from {lowest} to {highest:g} metres")


def _unused(model: Model, cast: Cast, files: tuple[Path, ...]) -> list[str]:
    """A file that brought one clip was meant to be played. A library of them is there to be picked from."""
    played, stems = {index for indices in cast.values() for index in indices}, {file.stem for file in files}
    names = [
        clip_name(model, index)
        for index, clip in enumerate(model.animations)
        if clip.attached and index not in played and stems & {clip.name, clip.alias}
    ]
    return [f"plays {', '.join(map(repr, names))} of its `animations` in no state; `clips` can name one"] * bool(names)


def _without_hidden(model: Model, patterns: tuple[str, ...]) -> Model:
    lineages = [model.lineage(part) for part in model.parts]
    names = list(dict.fromkeys(name for lineage in lineages for name in lineage))
    hidden: set[str] = set()
    for pattern in patterns:
        folded = pattern.casefold()
        found = [name for name in names if name == pattern or fnmatch.fnmatchcase(name.casefold(), folded)]
        if not found:
            raise InputError(f"{model.name}: hide: has no part {pattern!r}; {did_you_mean(pattern, names)}")
        hidden.update(found)
    shown = [
        part
        for part, lineage in zip(model.parts, lineages, strict=True)
        if hidden.isdisjoint(lineage) and len(part.triangles)
    ]
    if not shown:
        raise InputError(f"{model.name}: has no triangles to draw" + (" after `hide`" if patterns else ""))
    return replace(model, parts=tuple(shown))
