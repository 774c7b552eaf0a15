"""A scenario in an archive, with its heightmap, models and sounds, so that it needs no other file."""

import functools
import hashlib
import math
import tempfile
import threading
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warherd._characters.limits import FILE_BYTES
from warherd._scenario.checking import dotted, folded, plain_data
from warherd._scenario.compiled import Sources, heightmap_name, relief_of, rename_kinds_files
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema import limits
from warherd._schema.errors import DiskError, InputError
from warherd._schema.scenery import (
    BUILT_IN_FIGURES,
    Feature,
    ModelSpec,
    Scene,
    Scenery,
    SceneryHerd,
    SceneryKind,
    SceneryObjective,
    SceneryPlace,
    SceneryRamp,
    ScenerySection,
    ScenerySide,
)
from warherd._schema.units import METRE
from warherd._sound.wav import read_sounds
from warherd._storage.container import Reader, Writer, safe_parts
from warherd._storage.manifest import StoredFeature, StoredKind, StoredModel, StoredScenario, StoredScenery, damage_in
from warherd._support.files import naming_in_disk_errors, read_input, scratch_folder

_unpacking = threading.Lock()


def check_models(scenario: Scenario) -> None:
    """A recording's models and sounds cannot be changed, so one that could not be used is refused before it is made."""
    compiled = compiled_of(scenario)
    with compiled.named_in_errors():
        read_sounds(compiled.scenery_kinds())
    for kind in compiled.scenery_kinds():
        if isinstance(kind.model.source, Path) or kind.model.clips or kind.model.hide or kind.model.animations:
            from warherd._characters.fitting import fit_figure
            from warherd._characters.loading import load_model

            with compiled.named_in_errors(dotted(["kinds", kind.name, "model"])):
                fit_figure(load_model(kind.model.source), kind.model)


def store_scenario(archive: Writer, scenario: Scenario) -> tuple[dict[str, Any], dict[Path, str]]:
    """Its part of the manifest, and the member that holds each model and sound."""
    sources, data = compiled_of(scenario).sources, scenario.to_dict()
    models: dict[Path, str] = {}
    files = []
    for number, model in enumerate(sorted(compiled_of(scenario).model_files())):
        from warherd._characters.gltf.container import referenced_files

        for name in dict.fromkeys([model.name, *referenced_files(model)]):
            # The model's own name is free to change, and a colon in it could not be unpacked everywhere.
            member = f"models/{number}/{name.replace(':', '_') if name == model.name else name}"
            safe_parts(member)
            files.append(archive.add_file(member, model.parent / name))
            models.setdefault(model, member)
    for number, sound in enumerate(sorted(compiled_of(scenario).sound_files())):
        models[sound] = f"sounds/{number}.wav"
        files.append(archive.add(models[sound], read_input(sound, "WAV file", limits.MAX_SOUND_BYTES)))
    rename_kinds_files(data, sources.folder, lambda path: models.get(path, f"unused/{path.name}"))
    stored = {"data": data, "built_in_kinds": sources.built_in_kinds, "default_name": sources.default_name}
    if sources.heightmap is not None:
        if (relief := compiled_of(scenario).relief) and compiled_of(scenario).has_new_ground():
            data["field"]["heightmap_unit"] = relief.unit
        data["field"]["heightmap"] = PurePosixPath(data["field"]["heightmap"].replace("\\", "/")).name
        stored["heightmap"] = archive.add("heightmap", sources.heightmap)
    return stored | {"files": files}, models


def restore_scenario(archive: Reader, stored: StoredScenario, label: str) -> Scenario:
    folder, heightmap = _unpacked(archive, stored.files), _heightmap(archive, stored)
    with damage_in("its scenario"):
        data, kinds = plain_data(stored.data), plain_data(stored.built_in_kinds)
        if "kinds_file" in data:
            raise InputError("kinds_file: it may name no other file")
        if any(folded(name) != name for name in kinds):
            raise InputError("built_in_kinds: their names must be in lower case")
        scenario = Scenario(Sources(data, kinds, heightmap, folder, "", stored.default_name))
        if not compiled_of(scenario).model_files() <= {folder / name for name in stored.files}:
            raise InputError("a kind's model is not one of the files that it holds")
        if not compiled_of(scenario).sound_files() <= {folder / name for name in stored.files}:
            raise InputError("a kind's sounds are not among the files that it holds")
    compiled_of(scenario).relabel(label)
    return scenario


def store_scenery(scenario: Scenario, models: Mapping[Path, str]) -> dict[str, Any]:
    """Kept apart from the scenario, so that watching does not depend on how a later version compiles that."""
    scenery = compiled_of(scenario).scenery
    kinds = [_less_defaults(kind, "projectile", "arc") for kind in scenery.kinds]
    features = [_less_defaults(each, "height", "side", "ramp") for each in scenery.features]
    for model in (kind["model"] for kind in kinds):
        model["source"] = models.get(model["source"], model["source"])
        model["animations"] = [models[file] for file in model["animations"]]
        if model["forward"] is None:
            del model["forward"]  # the first release takes a null for damage
    for kind in kinds:
        if sounds := kind.pop("sounds"):
            kind["sounds"] = {event: [models[file] for file in files] for event, files in sounds.items()}
    sections = {"sections": [asdict(section) for section in scenery.sections]} if scenery.sections else {}
    return {
        "name": scenery.name,
        "size": scenery.size,
        "height": compiled_of(scenario).plan.ground.height / METRE,
        "features": [feature | {"outline": feature["outline"].tolist()} for feature in features],
        "sides": [asdict(side) for side in scenery.sides],
        "kinds": kinds,
        "herds": [asdict(herd) for herd in scenery.herds],
        "blasts": scenery.blasts,
        "tints": scenery.tints,
        "tint_names": scenery.tint_names,
        "places": [{"label": place.label, "outline": place.outline.tolist()} for place in scenery.places],
        "objectives": [asdict(objective) for objective in scenery.objectives],
        **sections,
        **({} if scenery.scene == Scene() else {"scene": asdict(scenery.scene)}),
    }


def _less_defaults(part: Feature | SceneryKind, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in asdict(part).items() if key not in keys or value != getattr(type(part), key)}


def check_scenery(scenery: StoredScenery, scenario: StoredScenario) -> None:
    with damage_in("its scenery"):
        if min(scenery.size) < 0.5:
            raise InputError("the field has no area")
        if any(herd.side >= len(scenery.sides) or herd.kind >= len(scenery.kinds) for herd in scenery.herds):
            raise InputError("a herd's side or kind is not listed")
        if any(
            each.side >= len(scenery.sides) or any(place >= len(scenery.places) for place in each.places)
            for each in scenery.objectives
        ):
            raise InputError("an objective's side or place is not listed")
        _check_works(scenery)
        if sum(herd.count for herd in scenery.herds) > limits.MAX_SOLDIERS:
            raise InputError(f"there are more than {limits.MAX_SOLDIERS:,} soldiers")
        if not {kind.model.source for kind in scenery.kinds} <= {*BUILT_IN_FIGURES, *scenario.files}:
            raise InputError("a kind's model is neither built in nor one of the files that it holds")
        if not {name for kind in scenery.kinds for name in kind.model.animations} <= set(scenario.files):
            raise InputError("a kind's animations are not among the files that it holds")
        if not {name for kind in scenery.kinds for names in kind.sounds.values() for name in names} <= {
            *scenario.files
        }:
            raise InputError("a kind's sounds are not among the files that it holds")


def _check_works(scenery: StoredScenery) -> None:
    cut = {section.feature for section in scenery.sections}
    if not cut <= set(range(len(scenery.features))):
        raise InputError("a section's feature is not listed")
    for number, feature in enumerate(scenery.features):
        named = f"feature {number + 1}, of type {feature.type},"
        if feature.side is not None and feature.side >= len(scenery.sides):
            raise InputError(f"{named} has a side that is not listed")
        if feature.type != "wall" and (number in cut) != (feature.type in ("rampart", "stairs", "gate")):
            raise InputError(f"{named} {'cannot have' if number in cut else 'has no'} sections")
        if (feature.type == "stairs") != (feature.ramp is not None):
            raise InputError(f"{named} {'cannot have a' if feature.ramp else 'has no'} ramp")
        if feature.ramp and math.dist(feature.ramp.foot, feature.ramp.head) < 0.01:
            raise InputError(f"{named} has a ramp of no length")


def restore_heights(archive: Reader, scenery: StoredScenery, scenario: StoredScenario) -> NDArray[np.float32] | None:
    if (heightmap := _heightmap(archive, scenario)) is None:
        return None
    with damage_in("its heightmap"):
        return relief_of(scenario.data, heightmap).greys * np.float32(scenery.height / 65_535)


def _feature_of(stored: StoredFeature) -> Feature:
    ramp = stored.ramp
    slope = SceneryRamp(_pair(ramp.foot), _pair(ramp.head), ramp.low) if ramp else None
    return Feature(stored.type, np.array(stored.outline), stored.height, stored.side, slope)


def _pair(point: list[float]) -> tuple[float, float]:
    return point[0], point[1]


def restore_scenery(
    archive: Reader, scenery: StoredScenery, scenario: StoredScenario, heights: NDArray[np.float32] | None
) -> Scenery:
    folder = _unpacked(archive, scenario.files)

    def model_of(model: StoredModel) -> ModelSpec:
        source = model.source if model.source in BUILT_IN_FIGURES else folder / model.source
        clips = {state: tuple(variants) for state, variants in model.clips.items()}
        animations = tuple(folder / name for name in model.animations)
        return ModelSpec(source, model.height, model.forward, tuple(model.hide), clips, animations, model.marking)

    def kind_of(kind: StoredKind) -> SceneryKind:
        sounds = {str(event): tuple(folder / name for name in names) for event, names in kind.sounds.items()}
        return SceneryKind(model=model_of(kind.model), sounds=sounds, **kind.model_dump(exclude={"model", "sounds"}))

    return Scenery(
        name=scenery.name,
        size=_pair(scenery.size),
        heights=heights,
        features=tuple(map(_feature_of, scenery.features)),
        sides=tuple(
            ScenerySide(side.name, (side.color[0], side.color[1], side.color[2]), side.team) for side in scenery.sides
        ),
        kinds=tuple(map(kind_of, scenery.kinds)),
        herds=tuple(SceneryHerd(**dict(herd)) for herd in scenery.herds),
        tints=tuple((red, green, blue) for red, green, blue in scenery.tints),
        tint_names=tuple(scenery.tint_names),
        blasts=scenery.blasts,
        places=tuple(SceneryPlace(place.label, np.array(place.outline)) for place in scenery.places),
        objectives=tuple(
            SceneryObjective(each.side, each.text, tuple(each.places), tuple(each.timers))
            for each in scenery.objectives
        ),
        sections=tuple(ScenerySection(each.feature, _pair(each.heart), each.breaks) for each in scenery.sections),
        scene=Scene(**dict(scenery.scene or {})),
    )


def _heightmap(archive: Reader, stored: StoredScenario) -> bytes | None:
    """One stored with no unit has the ground that the first release gave it."""
    if stored.heightmap is None:
        return None
    from warherd._scenario.pixels import as_first_released

    content = archive.read(stored.heightmap, limits.MAX_IMAGE_BYTES)
    if heightmap_name(stored.data) and "heightmap_unit" in stored.data["field"]:
        return content
    with damage_in("its heightmap"):
        return as_first_released(content)


@functools.cache
def _shelf() -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as the process, since any copy of a scenario may come to need its models."""
    return scratch_folder("the models in a recording or a snapshot")


def has_unpacked_models(scenario: Scenario) -> bool:
    """Whether its models or sounds came out of an archive, and so go when the process ends."""
    compiled = compiled_of(scenario)
    return bool(compiled.model_files() | compiled.sound_files()) and compiled.sources.folder.parent == Path(
        _shelf().name
    )


def _unpacked(archive: Reader, files: Iterable[str]) -> Path:
    """A folder that holds the files. It is named by their content, so that opening a file again adds nothing."""
    names = sorted(set(files))
    if not names:
        return Path.cwd()
    digest = hashlib.sha256()
    for name in names:
        if safe_parts(name)[0] not in ("models", "sounds") or name.endswith(".i32"):
            raise InputError(f"is damaged: {name[:200]} is not one of its models' files")
        digest.update(ascii(name).encode() + hashlib.sha256(archive.read(name, FILE_BYTES)).digest())
    with _unpacking:
        folder = Path(_shelf().name, digest.hexdigest()[:24])
        for name in names:
            path = folder.joinpath(*safe_parts(name))
            try:
                if not path.is_file() or path.stat().st_size != archive.require(name):
                    with naming_in_disk_errors(path):
                        path.parent.mkdir(parents=True, exist_ok=True)
                        path.write_bytes(archive.read(name, FILE_BYTES))
            except DiskError:
                raise
            except (OSError, ValueError) as error:
                raise InputError(f"{name[:200]} cannot be unpacked: {getattr(error, 'strerror', error)}") from None
    return folder
