"""The public Scenario: loading, changing and saving."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.checking import dotted, folded, plain_data
from warherd._scenario.compiler import compile_scenario
from warherd._scenario.ground import read_heightmap
from warherd._scenario.kinds import Kind, built_in_kinds, merged
from warherd._scenario.settings import set_value, set_values
from warherd._scenario.text import decode_text, parse_toml
from warherd._schema import limits
from warherd._schema.errors import InputError, did_you_mean
from warherd._schema.scenery import BUILT_IN_FIGURES, Feature, HerdLook, KindLook, ModelSpec, Scenery, SideLook
from warherd._schema.units import METRE
from warherd._support.arguments import as_path
from warherd._support.files import read_input


@dataclass(frozen=True)
class Sources:
    """All that a scenario is made from. It can be simulated from this alone, on a machine without its files."""

    data: dict[str, Any]  # the TOML's shape, with the stat sheet merged in
    built_in_kinds: dict[str, Any]  # as they were when it was loaded
    heightmap: bytes | None
    folder: Path  # where its models are
    label: str  # names it in errors
    default_name: str
    file: Path | None = None
    sheet: Path | None = None


class Scenario:
    """The armies, the ground and the timed orders of a battle. It is checked when made, and never changes."""

    def __init__(self, sources: Sources) -> None:
        """Use `Scenario.load` or `Scenario.from_dict`."""
        if not isinstance(sources, Sources):
            raise InputError("make a scenario with Scenario.load(file or name) or Scenario.from_dict(data)")
        self._sources = sources
        with _blaming(sources.label):
            with _blaming("field.heightmap"):
                greys = None if sources.heightmap is None else read_heightmap(sources.heightmap)
            self._plan = compile_scenario(sources.data, sources.built_in_kinds, greys, sources.default_name)

    @classmethod
    def load(cls, source: str | os.PathLike[str], *, values: Mapping[str, Any] | None = None) -> "Scenario":
        """Read a TOML file or a built-in scenario. `values` changes keys first, as `with_values` does."""
        path = as_path(source, "a scenario")
        label = str(path)
        if not os.path.isfile(path) and folded(label) in built_in_scenarios():  # noqa: PTH113 - it never raises
            path = built_in_scenarios()[folded(label)]
        elif not os.path.exists(path) and label == path.stem:  # noqa: PTH110
            raise InputError(f"{label}: no such file or built-in scenario; {did_you_mean(label, built_in_scenarios())}")
        content = read_input(path, "scenario file", limits.MAX_SCENARIO_BYTES)
        with _blaming(label):
            data = parse_toml(decode_text(content))
            if not data:
                raise InputError("is empty; `warherd new clash` writes a scenario to start from")
        file, name = path.absolute(), path.stem.encode(errors="replace").decode()
        return cls._gather(Sources(data, built_in_kinds(), None, file.parent, label, name, file), values)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, folder: str | os.PathLike[str] = ".") -> "Scenario":
        """Make one from the TOML's shape. Paths in it are relative to `folder`."""
        if not isinstance(data, Mapping):
            raise InputError(f"a scenario is a dict in the TOML's shape, not {type(data).__name__}")
        home = as_path(folder, "a folder").absolute()
        return cls._gather(Sources(dict(data), built_in_kinds(), None, home, "", "battle"), None)

    def with_values(self, values: Mapping[str, Any]) -> "Scenario":
        """A copy with dotted keys changed, as in `{"herds.left.count": 900}`. None unsets a key."""
        return self._gather(self._sources, values, known_models=self._model_files())

    def to_dict(self) -> dict[str, Any]:
        """The TOML's shape, with the stat sheet merged into `kinds`."""
        data: dict[str, Any] = plain_data(self._sources.data)
        return data

    @property
    def name(self) -> str:
        return self._plan.name

    @property
    def seed(self) -> int:
        return self._plan.seed

    @property
    def sides(self) -> tuple[str, ...]:
        """Names, in the order of `Soldiers.side`."""
        return self._plan.sides

    @property
    def herds(self) -> tuple[str, ...]:
        """Names, in the order of `Soldiers.herd`."""
        return tuple(herd.name for herd in self._plan.herds)

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}: {self._plan.soldiers:,} soldiers in {len(self.herds)} herds>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self._sources,)

    @classmethod
    def _gather(
        cls, old: Sources, values: Mapping[str, Any] | None, known_models: frozenset[Path] = frozenset()
    ) -> "Scenario":
        """Apply the values, then read whichever files are newly named."""
        with _blaming(old.label):
            data = plain_data(old.data)
            values = {} if values is None else values
            if not isinstance(values, Mapping):
                raise InputError(f"values are a dict of dotted keys, not {type(values).__name__}")
            if "kinds_file" in values:
                if old.sheet:
                    raise InputError("kinds_file: a sheet is already merged in; give this value to Scenario.load")
                set_value(data, "kinds_file", plain_data(values["kinds_file"]))
            sheet = _merge_stat_sheet(data, old.folder) or old.sheet
            before = _heightmap_name(data)
            set_values(data, {key: value for key, value in values.items() if key != "kinds_file"}, old.built_in_kinds)
            heightmap, name = old.heightmap, _heightmap_name(data)
            if name is None:
                heightmap = None
            elif heightmap is None or name != before:
                with _blaming("field.heightmap"):
                    heightmap = read_input(resolve_path(old.folder, name), "heightmap", limits.MAX_IMAGE_BYTES)
        scenario = cls(replace(old, data=data, heightmap=heightmap, sheet=sheet))
        for kind, look in zip(scenario._plan.kinds, scenario._kind_looks(), strict=True):
            file = look.model.source
            if isinstance(file, Path) and file not in known_models and not os.path.isfile(file):  # noqa: PTH113
                with _blaming(old.label):
                    hint = "" if file.suffix else f"; {did_you_mean(file.name, BUILT_IN_FIGURES)}"
                    raise InputError(f"{dotted(['kinds', kind.name, 'model'])}: there is no file {file}{hint}")
        return scenario

    def _named_in_errors(self, key: str = "") -> AbstractContextManager[None]:
        return _blaming(": ".join(filter(None, (self._sources.label, key))))

    def _files(self) -> list[Path]:
        """Those that it names, and its own."""
        sources, image = self._sources, _heightmap_name(self._sources.data)
        files = sources.file, sources.sheet, resolve_path(sources.folder, image) if image else None
        return [*filter(None, files), *self._model_files()]

    def _model_files(self) -> frozenset[Path]:
        return frozenset(look.model.source for look in self._kind_looks() if isinstance(look.model.source, Path))

    def _kind_looks(self) -> tuple[KindLook, ...]:
        return tuple(_look_of(kind, self._sources.folder) for kind in self._plan.kinds)

    @cached_property
    def _scenery(self) -> Scenery:
        plan, ground = self._plan, self._plan.ground
        metres_per_grey = np.float32(ground.height / METRE / 65_535)
        features: list[Any] = [(feature.type, np.array(feature.outline) / METRE) for feature in ground.features]
        colors = [bytes.fromhex(color[1:]) for color in plan.colors]
        return Scenery(
            name=plan.name,
            size=(2 * ground.half_size[0] / METRE, 2 * ground.half_size[1] / METRE),
            heights=None if ground.greys is None else ground.greys * metres_per_grey,
            features=tuple(Feature(*feature) for feature in features),
            sides=tuple(SideLook(name, (c[0], c[1], c[2])) for name, c in zip(plan.sides, colors, strict=True)),
            kinds=self._kind_looks(),
            herds=tuple(HerdLook(herd.name, herd.side, herd.kind, herd.count) for herd in plan.herds),
        )


def as_scenario(source: "Scenario | str | os.PathLike[str]") -> Scenario:
    if isinstance(source, Scenario):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a Scenario, a file or a built-in name, not {type(source).__name__}")
    return Scenario.load(source)


@contextmanager
def _blaming(label: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{label}: {error}" if label else str(error)) from None


def resolve_path(folder: Path, name: str) -> Path:
    """Backslashes part folders everywhere, so that a scenario written on Windows travels."""
    return folder / name.replace("\\", "/")


def _heightmap_name(data: dict[str, Any]) -> str | None:
    name = data["field"].get("heightmap") if isinstance(data.get("field"), dict) else None
    return name if isinstance(name, str) else None


def _merge_stat_sheet(data: dict[str, Any], folder: Path) -> Path | None:
    if not isinstance(data.get("kinds_file"), str) or not isinstance(data.get("kinds", {}), dict):
        return None
    from warherd._scenario.stat_sheet import read_stat_sheet

    sheet = resolve_path(folder, data.pop("kinds_file"))
    with _blaming("kinds_file"):
        kinds = read_stat_sheet(sheet)
    spelling = {folded(name): name for name in kinds}
    for name, table in data.get("kinds", {}).items():
        name = spelling.get(folded(str(name)), name)
        kinds[name] = merged(kinds.get(name, {}), table) if isinstance(table, dict) else table
    data["kinds"] = kinds
    return sheet


def _look_of(kind: Kind, folder: Path) -> KindLook:
    stats, model = kind.stats, ModelSpec("swordsman")
    if stats.model:
        file = stats.model.file
        clips = stats.model.clips.model_dump(exclude_none=True) if stats.model.clips else {}
        model = ModelSpec(
            source=folded(file) if folded(file) in BUILT_IN_FIGURES else resolve_path(folder, file),
            height=stats.model.height,
            forward=stats.model.forward,
            hide=tuple(stats.model.hide),
            clips={state: tuple(variants) for state, variants in clips.items()},
        )
    elif stats.ranged:
        model = ModelSpec("archer")
    shot_interval = stats.ranged.interval if stats.ranged else None
    return KindLook(kind.name, model, stats.radius, stats.speed, stats.attack_interval, shot_interval)
