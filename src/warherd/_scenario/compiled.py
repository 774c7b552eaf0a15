"""A scenario as the rest of warherd uses it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from warherd._scenario.aims import shown_objectives, shown_places, timed_clauses
from warherd._scenario.checking import blaming, checked, folded
from warherd._scenario.compiler import compile_scenario
from warherd._scenario.kinds import Kind
from warherd._scenario.plan import FeaturePlan, Relief
from warherd._scenario.scenes import changed_scene
from warherd._scenario.spec import FieldSpec, KindSpec
from warherd._scenario.values import as_list
from warherd._schema.errors import InputError
from warherd._schema.limits import WALL_HEIGHT
from warherd._schema.scenery import (
    BUILT_IN_FIGURES,
    Feature,
    ModelSpec,
    Scene,
    Scenery,
    SceneryHerd,
    SceneryKind,
    SceneryRamp,
    ScenerySection,
    ScenerySide,
)
from warherd._schema.units import METRE


@dataclass(frozen=True)
class Sources:
    """All that a scenario is made from. It can be simulated from this alone, on a machine without its files."""

    data: dict[str, Any]  # the TOML's shape, with the stat sheet merged in
    built_in_kinds: dict[str, Any]  # as they were when it was loaded
    heightmap: bytes | None
    folder: Path  # where its models and sounds are
    label: str  # names it in errors
    default_name: str
    file: Path | None = None
    sheet: Path | None = None


class Compiled:
    """What lies behind a `Scenario`: its sources, its plan for the rules, and its scenery for drawing."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        with blaming(sources.label):
            self.relief = None if sources.heightmap is None else relief_of(sources.data, sources.heightmap)
            self.plan = compile_scenario(sources.data, sources.built_in_kinds, self.relief, sources.default_name)

    def relabel(self, label: str) -> None:
        """Name it otherwise in the errors to come."""
        self.sources = replace(self.sources, label=label)

    def named_in_errors(self, key: str = "") -> AbstractContextManager[None]:
        return blaming(": ".join(filter(None, (self.sources.label, key))))

    def has_new_ground(self) -> bool:
        """Whether the first release would take these same sources for other ground."""
        data, content = self.sources.data, self.sources.heightmap
        if content is None or "heightmap_unit" in data["field"]:
            return False
        from warherd._scenario.heightmap import is_read_anew

        return is_read_anew(content, data["field"]["heightmap"])

    def files(self) -> list[Path]:
        """Those that it names, and its own."""
        sources, image = self.sources, heightmap_name(self.sources.data)
        files = sources.file, sources.sheet, resolve_path(sources.folder, image) if image else None
        return [*filter(None, files), *self.model_files(), *self.sound_files()]

    def model_files(self) -> frozenset[Path]:
        """With those that hold their further clips."""
        named = (file for kind in self.scenery_kinds() for file in (kind.model.source, *kind.model.animations))
        return frozenset(file for file in named if isinstance(file, Path))

    def sound_files(self) -> frozenset[Path]:
        return frozenset(file for kind in self.scenery_kinds() for files in kind.sounds.values() for file in files)

    def scenery_kinds(self) -> tuple[SceneryKind, ...]:
        return tuple(_scenery_kind(kind, self.sources.folder) for kind in self.plan.kinds)

    @cached_property
    def scenery(self) -> Scenery:
        plan, ground = self.plan, self.plan.ground
        metres_per_grey = np.float32(ground.height / METRE / 65_535)
        sides = zip(plan.sides, plan.colors, (plan.teams[team] for team in plan.team_of), strict=True)
        return Scenery(
            name=plan.name,
            size=(2 * ground.half_size[0] / METRE, 2 * ground.half_size[1] / METRE),
            heights=None if ground.greys is None else ground.greys * metres_per_grey,
            features=tuple(map(shown_feature, ground.features)),
            sides=tuple(ScenerySide(name, _rgb(color), None if team == name else team) for name, color, team in sides),
            kinds=self.scenery_kinds(),
            herds=tuple(SceneryHerd(herd.name, herd.side, herd.kind, herd.count, herd.risen) for herd in plan.herds),
            tints=tuple(_rgb(effect.spec.color) for effect in plan.effects if effect.spec.color),
            tint_names=tuple(effect.name for effect in plan.effects if effect.spec.color),
            places=shown_places(plan),
            objectives=shown_objectives(plan),
            blasts=any(_may_blast(kind.stats) for kind in plan.kinds),
            sections=tuple(
                ScenerySection(each.feature, _metres(each.heart), bool(ground.features[each.feature].health))
                for each in ground.sections
            ),
            scene=changed_scene(Scene(), self.sources.data.get("scene") or {}),
        )

    @cached_property
    def timed_clauses(self) -> list[int]:
        return timed_clauses(self.plan)


def shown_feature(feature: FeaturePlan) -> Feature:
    ramp = feature.ramp
    height = round(feature.height / METRE, 3) or WALL_HEIGHT
    slope = SceneryRamp(_metres(ramp.foot), _metres(ramp.head), ramp.low / METRE) if ramp else None
    return Feature(feature.type, np.array(feature.outline) / METRE, height, feature.side, slope)


def _metres(point: tuple[int, int]) -> tuple[float, float]:
    return point[0] / METRE, point[1] / METRE


def _may_blast(stats: KindSpec) -> bool:
    return bool(stats.splash or stats.on_death or (stats.ranged and stats.ranged.splash))


def _rgb(color: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(color[1:])
    return red, green, blue


def resolve_path(folder: Path, name: str) -> Path:
    """Backslashes part folders everywhere, so that a scenario written on Windows travels."""
    return folder / name.replace("\\", "/")


def heightmap_name(data: dict[str, Any]) -> str | None:
    name = data["field"].get("heightmap") if isinstance(data.get("field"), dict) else None
    return name if isinstance(name, str) else None


def relief_of(data: dict[str, Any], heightmap: bytes) -> Relief:
    """The tables need not have been checked."""
    from warherd._scenario.heightmap import read_heightmap  # most scenarios need not wait for Pillow

    if (name := heightmap_name(data)) is None:
        raise InputError("field.heightmap: is required, since there is a heightmap")
    unit = checked(FieldSpec, {"heightmap_unit": data["field"].get("heightmap_unit")}, ["field"]).heightmap_unit
    with blaming("field.heightmap"):
        return read_heightmap(heightmap, name, unit)


def rename_kinds_files(data: dict[str, Any], folder: Path, new_name: Callable[[Path], str]) -> None:
    """In a checked scenario's tables, in place. The names that are there lead from `folder`."""
    for kind in data.get("kinds", {}).values():
        table, key = (kind["model"], "file") if isinstance(kind.get("model"), dict) else (kind, "model")
        if key in table and folded(table[key]) not in BUILT_IN_FIGURES:
            table[key] = new_name(resolve_path(folder, table[key]))
        sounds = kind.get("sounds") or {}
        for inner, key in ((table, "animations"), *((sounds, event) for event in sounds)):
            if names := inner.get(key):
                inner[key] = [new_name(resolve_path(folder, name)) for name in as_list(names)]


def _scenery_kind(kind: Kind, folder: Path) -> SceneryKind:
    stats, model = kind.stats, ModelSpec("swordsman")
    if stats.model:
        file = stats.model.file
        clips = stats.model.clips.model_dump(exclude_none=True) if stats.model.clips else {}
        model = ModelSpec(
            source=folded(file) if folded(file) in BUILT_IN_FIGURES else resolve_path(folder, file),
            height=stats.model.height,
            forward=stats.model.forward if "forward" in stats.model.model_fields_set else None,
            hide=tuple(stats.model.hide),
            clips={state: tuple(variants) for state, variants in clips.items()},
            animations=tuple(resolve_path(folder, name) for name in stats.model.animations),
            marking=stats.model.marking,
        )
    elif stats.ranged:
        model = ModelSpec("archer")
    sounds = {
        event: tuple(resolve_path(folder, name) for name in names) for event, names in stats.sounds or () if names
    }
    shown = SceneryKind(kind.name, model, stats.radius, stats.speed, stats.attack_interval, None, sounds=sounds)
    bow = stats.ranged
    return replace(shown, shot_interval=bow.interval, projectile=bow.projectile, arc=bow.arc) if bow else shown
