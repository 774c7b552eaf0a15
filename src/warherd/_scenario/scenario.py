"""The public Scenario: loading, changing and saving."""

import logging
import os
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from warherd._scenario.catalogue import built_in_scenarios
from warherd._scenario.checking import blaming, dotted, folded, plain_data
from warherd._scenario.compiled import Compiled, Sources, heightmap_name, resolve_path
from warherd._scenario.doubts import doubts_of
from warherd._scenario.kinds import kinds_for, merged
from warherd._scenario.plan import Plan
from warherd._scenario.settings import key_path, set_value, set_values
from warherd._scenario.text import decode_text, parse_toml
from warherd._schema import limits
from warherd._schema.errors import BattleWarning, InputError, did_you_mean
from warherd._schema.invisible import invisible_in
from warherd._schema.scenery import BUILT_IN_FIGURES
from warherd._support.arguments import as_path
from warherd._support.files import read_input

# Added from above, by those who know more of a battle. Commands need none, since they go on to fight it.
FURTHER_CHECKS: list[Callable[[Plan], None]] = []


class Scenario:
    """The armies, the ground and the timed orders of a battle. It is checked when made, and never changes."""

    def __init__(self, sources: Sources) -> None:
        """Use `Scenario.load` or `Scenario.from_dict`."""
        if not isinstance(sources, Sources):
            raise InputError("make a scenario with Scenario.load(file or name) or Scenario.from_dict(data)")
        self._compiled = Compiled(sources)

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
        with blaming(label):
            data = parse_toml(decode_text(content))
            if not data:
                raise InputError("is empty; `warherd new clash` writes a scenario to start from")
        file, name = path.absolute(), path.stem.encode(errors="replace").decode()
        return cls._gather(Sources(data, {}, None, file.parent, label, name, file), values)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], *, folder: str | os.PathLike[str] = ".") -> "Scenario":
        """Make one from the TOML's shape. Paths in it are relative to `folder`."""
        if not isinstance(data, Mapping):
            raise InputError(f"a scenario is a dict in the TOML's shape, not {type(data).__name__}")
        home = as_path(folder, "a folder").absolute()
        return cls._gather(Sources(dict(data), {}, None, home, "", "battle"), None)

    def with_values(self, values: Mapping[str, Any]) -> "Scenario":
        """A copy with dotted keys changed, as in `{"herds.left.count": 900}`. None unsets a key."""
        return self._gather(self._compiled.sources, values, self._compiled)

    def to_dict(self) -> dict[str, Any]:
        """The TOML's shape, with the stat sheet merged into `kinds`."""
        data: dict[str, Any] = plain_data(self._compiled.sources.data)
        return data

    @property
    def name(self) -> str:
        return self._compiled.plan.name

    @property
    def seed(self) -> int:
        return self._compiled.plan.seed

    @property
    def sides(self) -> tuple[str, ...]:
        """Names, in the order of `Soldiers.side`."""
        return self._compiled.plan.sides

    @property
    def herds(self) -> tuple[str, ...]:
        """Names, in the order of `Soldiers.herd`: the file's, and then any that the raised will join."""
        return tuple(herd.name for herd in self._compiled.plan.herds)

    def __repr__(self) -> str:
        plan = self._compiled.plan
        return f"<Scenario {self.name!r}: {plan.listed_soldiers:,} soldiers in {len(plan.listed_herds)} herds>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self._compiled.sources,)

    @classmethod
    def _gather(cls, old: Sources, values: Mapping[str, Any] | None, parent: Compiled | None = None) -> "Scenario":
        """Apply the values, then read whichever files are newly named. `parent` is what `old` compiled to."""
        with blaming(old.label):
            data = plain_data(old.data)
            values = {} if values is None else values
            if not isinstance(values, Mapping):
                raise InputError(f"values are a dict of dotted keys, not {type(values).__name__}")
            if "kinds_file" in values:
                if old.sheet:
                    raise InputError("kinds_file: a sheet is already merged in; give this value to Scenario.load")
                set_value(data, "kinds_file", plain_data(values["kinds_file"]))
            built_in = _built_in_kinds(data, values, old.built_in_kinds if parent else None)
            sheet = _merge_stat_sheet(data, old.folder, built_in) or old.sheet
            before = heightmap_name(data)
            set_values(data, {key: value for key, value in values.items() if key != "kinds_file"}, built_in)
            heightmap, name = old.heightmap, heightmap_name(data)
            if name is None:
                heightmap = None
            elif heightmap is None or name != before:
                with blaming("field.heightmap"):
                    heightmap = read_input(resolve_path(old.folder, name), "heightmap", limits.MAX_IMAGE_BYTES)
        scenario = cls(replace(old, data=data, built_in_kinds=built_in, heightmap=heightmap, sheet=sheet))
        compiled = compiled_of(scenario)
        with blaming(old.label):
            _require_files(compiled, parent.model_files() | parent.sound_files() if parent else frozenset())
            for check in FURTHER_CHECKS:
                check(compiled.plan)
        _warn_of_hidden_characters(compiled, parent)
        # Not of a copy with other values: a sweep may well take a number to where it does nothing.
        for doubt in doubts_of(compiled.plan, data) if parent is None else ():
            warnings.warn(doubt, BattleWarning, stacklevel=3)
        if parent is None or _heightmap_keys(parent) != _heightmap_keys(compiled):
            _tell_of_heightmap(compiled)
        if parent is not None:
            _warn_of_idle_height(parent, compiled)
        return scenario


def compiled_of(scenario: Scenario) -> Compiled:
    return scenario._compiled  # noqa: SLF001 - the one way behind this face


def as_scenario(source: "Scenario | str | os.PathLike[str]") -> Scenario:
    if isinstance(source, Scenario):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a Scenario, a file or a built-in name, not {type(source).__name__}")
    return Scenario.load(source)


def _sides_and_kinds(compiled: Compiled) -> dict[str, None]:
    data = compiled.sources.data
    return dict.fromkeys([*compiled.plan.sides, *data.get("sides", ()), *data.get("kinds", ())])


def _warn_of_hidden_characters(compiled: Compiled, parent: Compiled | None) -> None:
    """A side or a kind is made by naming it, so no error would show that "red" is there twice."""
    known = _sides_and_kinds(parent) if parent else {}
    for name in (name for name in _sides_and_kinds(compiled) if name not in known):
        # Other scripts, and emoji, need joiners and marks.
        is_plain = all(letter.isascii() or invisible_in(letter) for letter in name)
        if is_plain and (invisible := invisible_in(name.strip())):
            warnings.warn(f"the name {name!r} holds {invisible}", BattleWarning, stacklevel=4)


def _heightmap_keys(compiled: Compiled) -> list[object]:
    return [compiled.sources.data.get("field", {}).get(key) for key in ("heightmap", "heightmap_unit")]


def _tell_of_heightmap(compiled: Compiled) -> None:
    relief, sources, log = compiled.relief, compiled.sources, logging.getLogger("warherd")
    if relief is None:
        return
    name = heightmap_name(sources.data)
    if relief.doubt:
        warnings.warn(f"the heightmap {name}: {relief.doubt}", BattleWarning, stacklevel=4)
    if relief.holes:
        log.info(f"{name} has no data at {relief.holes:,} of its pixels, which are filled in from those round them")
    if relief.metres is not None and "height" in sources.data["field"]:
        log.info(_height_is_idle(name, relief.metres))


def _warn_of_idle_height(parent: Compiled, compiled: Compiled) -> None:
    old, new = (each.sources.data.get("field", {}).get("height") for each in (parent, compiled))
    if new not in (old, None) and compiled.relief and compiled.relief.metres is not None:
        cause = _height_is_idle(heightmap_name(compiled.sources.data), compiled.relief.metres)
        warnings.warn(f'{cause}; set field.heightmap_unit = "grey" to scale them by it', BattleWarning, stacklevel=4)


def _height_is_idle(name: str | None, span: float) -> str:
    return f"field.height is not used: {name} gives its own heights, which span {span:,.5g} m"


def _require_files(compiled: Compiled, known: frozenset[Path]) -> None:
    named = compiled.model_files() | compiled.sound_files()
    missing = {file for file in named - known if not os.path.isfile(file)}  # noqa: PTH113
    for kind in compiled.scenery_kinds():
        key, source = dotted(["kinds", kind.name, "model"]), kind.model.source
        if isinstance(source, Path) and source in missing:
            hint = "" if source.suffix else f"; {did_you_mean(source.name, BUILT_IN_FIGURES)}"
            raise InputError(f"{key}: there is no file {source}{hint}")
        for file in kind.model.animations:
            if file in missing:
                raise InputError(f"{key}.animations: there is no file {file}")
        for event, files in kind.sounds.items():
            for file in filter(missing.__contains__, files):
                raise InputError(f"{dotted(['kinds', kind.name, 'sounds', event])}: there is no file {file}")


def _built_in_kinds(data: dict[str, Any], values: Mapping[str, Any], old: dict[str, Any] | None) -> dict[str, Any]:
    """A scenario keeps those that it was made with, unless its format is set."""
    formats = [value for key, value in values.items() if list(map(folded, key_path(str(key)))) == ["format"]]
    if formats:
        return kinds_for({"format": formats[-1]}, old)
    return kinds_for(data) if old is None else old


def _merge_stat_sheet(data: dict[str, Any], folder: Path, built_in: Collection[str]) -> Path | None:
    if not isinstance(data.get("kinds_file"), str) or not isinstance(data.get("kinds", {}), dict):
        return None
    from warherd._scenario.stat_sheet import read_stat_sheet

    sheet = resolve_path(folder, data.pop("kinds_file"))
    with blaming("kinds_file"):
        kinds = read_stat_sheet(sheet, built_in)
    spelling = {folded(name): name for name in kinds}
    for name, table in data.get("kinds", {}).items():
        name = spelling.get(folded(str(name)), name)
        kinds[name] = merged(kinds.get(name, {}), table) if isinstance(table, dict) else table
    data["kinds"] = kinds
    return sheet
