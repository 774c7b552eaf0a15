"""The points of a study: one scenario each, checked before any is fought."""

import hashlib
import json
import math
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from warherd._lab.axes import is_number
from warherd._lab.notation import describe, key_text
from warherd._rules.catalogue import revisions_in_use
from warherd._scenario.checking import find_name, folded, plain_data
from warherd._scenario.compiled import Sources
from warherd._scenario.plan import Plan
from warherd._scenario.scenario import Scenario, as_scenario, compiled_of
from warherd._scenario.settings import key_path
from warherd._schema.errors import BattleWarning, InputError, shown
from warherd._schema.scenery import lead_side

if TYPE_CHECKING:
    from warherd._battle.commanders import Commander

_NO_BEARING = ("format", "name", "description", "seed", "sides", "kinds", "effects", "scene")
_NO_BEARING_ON_A_KIND = {"base", "cost", "model", "sounds"}


@dataclass(frozen=True)
class Point:
    """It keeps sources, not a scenario: thousands of those would each hold their own decoded heightmap."""

    values: dict[str, Any]
    sources: Sources
    colors: dict[str, str]  # by side
    teams: dict[str, tuple[str, ...]]  # the sides of each
    soldiers: int  # with the rows that are kept for the raised
    ground_bytes: int
    content: str  # a hash of all that bears on its battles, but for the seed and the rules
    revisions: dict[str, int]
    commanders: "dict[str, Commander]"  # by side, in the scenario's order

    @classmethod
    def of(
        cls, scenario: Scenario, values: Mapping[str, Any], commanders: "Mapping[str, Commander] | None" = None
    ) -> "Point":
        from warherd._battle.checkpoint import opening_of  # refusing a sweep should not wait for it

        compiled = compiled_of(scenario)
        plan = compiled.plan
        opening_of(scenario, plan.seed)  # some faults show only when the armies are drawn up
        led = _by_side(commanders or {}, plan)
        return cls(
            values=dict(values),
            sources=compiled.sources,
            colors=dict(zip(plan.sides, plan.colors, strict=True)),
            teams=teams_of(plan),
            soldiers=plan.soldiers,
            ground_bytes=0 if plan.ground.greys is None else plan.ground.greys.nbytes,
            content=fingerprint([_content_of(scenario), list(led)]) if led else _content_of(scenario),
            # So that a stored sweep, fought on other ground, takes no more rows.
            revisions=revisions_in_use(plan, commanded=bool(led))
            | ({"heightmap": 2} if compiled.has_new_ground() else {}),
            commanders=led,
        )

    @property
    def team_colors(self) -> dict[str, str]:
        return {team: self.colors[lead_side(team, sides)] for team, sides in self.teams.items()}


@dataclass(frozen=True)
class Subject:
    """The scenario under study, and how a command names it."""

    scenario: Scenario
    name: str | None  # a file or a built-in scenario; None for one made in Python
    settings: dict[str, Any] = field(default_factory=dict)  # made before any point's
    warned: set[str] = field(default_factory=set)
    commanders: "dict[str, Commander]" = field(default_factory=dict)

    @classmethod
    def of(cls, source: Scenario | str | os.PathLike[str], settings: Mapping[str, Any] | None = None) -> "Subject":
        if not isinstance(source, str | os.PathLike):
            scenario = as_scenario(source).with_values(settings) if settings else as_scenario(source)
            return cls(scenario, compiled_of(scenario).sources.label if _is_as_on_disk(scenario) else None)
        with _each_warning_once(warned := set[str]()):
            scenario = Scenario.load(source, values=settings)
        named = {key_text(key_path(key)): plain_data(value) for key, value in (settings or {}).items()}
        # No `--set` unsets a key, so no command can lead from the file to such a scenario.
        return cls(scenario, None) if None in named.values() else cls(scenario, os.fspath(source), named, warned)

    def led_by(self, commanders: object) -> "Subject":
        if commanders is None:
            return self
        if not isinstance(commanders, Mapping):
            raise InputError(f"commander must be a dict such as {{'red': function}}, not {shown(commanders)}")
        for side, function in commanders.items():
            if not isinstance(side, str):
                raise InputError(f"commander: its keys are the names of sides, not {shown(side)}")
            if not callable(function):
                hint = f"; for a general, set {key_text(['sides', side, 'general'])}" * isinstance(function, str)
                raise InputError(f"commander: {side!r} needs a function of the view, not {shown(function)}{hint}")
        return replace(self, commanders=dict(commanders))

    def settings_at(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Every `--set` that leads from the file to a point, in order."""
        return {key: value for key, value in self.settings.items() if key not in values} | dict(values)

    def point(self, values: Mapping[str, Any], budget: float | None) -> Point:
        try:
            scenario = self._changed(values)
            if budget is not None:
                values = {**values, **_counts_for(scenario, budget)}
                scenario = self._changed(values)
            return Point.of(scenario, values, self.commanders)
        except InputError as error:
            raise InputError(f"at {describe(values)}: {error}" if values else str(error)) from None

    def _changed(self, values: Mapping[str, Any]) -> Scenario:
        with _each_warning_once(self.warned):
            if "kinds_file" not in values:
                return self.scenario.with_values(values)
            # A loaded scenario can no longer tell its sheet's kinds from its own.
            if self.name is None:
                raise InputError("to vary kinds_file, give the scenario as a file")
            return Scenario.load(self.name, values=self.settings_at(values))


@contextmanager
def _each_warning_once(warned: set[str]) -> Iterator[None]:
    """Thousands of points may read the same doubtful file."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    for warning in caught:
        if str(warning.message) not in warned:
            warned.add(str(warning.message))
            warnings.warn(warning.message, stacklevel=1)


def _by_side(commanders: "Mapping[str, Commander]", plan: Plan) -> "dict[str, Commander]":
    named = {find_name(side, plan.sides, "side", "commander"): function for side, function in commanders.items()}
    if len(named) < len(commanders):
        raise InputError(f"commander: {', '.join(map(repr, commanders))} name one side twice")
    return {side: named[side] for side in plan.sides if side in named}


def teams_of(plan: Plan) -> dict[str, tuple[str, ...]]:
    members = list(zip(plan.sides, plan.team_of, strict=True))
    return {team: tuple(side for side, its in members if its == number) for number, team in enumerate(plan.teams)}


def check_budget(budget: object, keys: list[str]) -> None:
    paths = [list(map(folded, key_path(key))) for key in keys]
    if budget is None:
        if any(path[::2] == ["kinds", "cost"] for path in paths):
            raise InputError("a cost changes a battle only through what a side can buy; give --budget")
    elif not (isinstance(budget, int | float) and is_number(budget) and 0 < budget < 1e18):
        raise InputError(f"the budget must be a finite number above 0 and below 1e18, not {shown(budget)}")
    elif any(path[::2] == ["herds", "count"] for path in paths):
        raise InputError("--budget sets every herd's count, so a count cannot be varied as well")


def affordable(soldiers: float) -> int:
    """To the nearest soldier, since rounding down would cost a dear kind more than a cheap one."""
    return math.floor(min(soldiers, 1e15) + 0.5)


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(_whole_as_int(value), sort_keys=True).encode()).hexdigest()


def _counts_for(scenario: Scenario, budget: float) -> dict[str, int]:
    """Each side spends the budget, and its herds keep their proportions."""
    plan = compiled_of(scenario).plan
    prices = [0.0] * len(plan.sides)
    for herd in plan.listed_herds:
        prices[herd.side] += herd.count * plan.kinds[herd.kind].stats.cost
    counts = {}
    for herd in plan.listed_herds:
        if not (count := affordable(herd.count * budget / prices[herd.side])):
            raise InputError(f"a budget of {budget:g} buys no soldier for the herd {herd.name!r}")
        counts[key_text(["herds", herd.name, "count"])] = count
    return counts


def _content_of(scenario: Scenario) -> str:
    """Stored sweeps hold this, so it must not change. Defaults are left out, so that a new key does not change it."""
    sources, plan = compiled_of(scenario).sources, compiled_of(scenario).plan
    kinds = {
        kind.name: [kind.lineage, kind.stats.model_dump(exclude_defaults=True, exclude=_NO_BEARING_ON_A_KIND)]
        for kind in plan.kinds
    }
    tables = {key: value for key, value in sources.data.items() if key not in _NO_BEARING}
    if plan.teams != plan.sides:
        tables["teams"] = teams_of(plan)
    if any(plan.generals):
        tables["generals"] = dict(zip(plan.sides, map(int, plan.generals), strict=True))
    if plan.effects:
        tables["effects"] = [
            [each.name, each.spec.model_dump(exclude_defaults=True, exclude={"color"})] for each in plan.effects
        ]
    return fingerprint([tables, kinds, sources.heightmap and hashlib.sha256(sources.heightmap).hexdigest()])


def _whole_as_int(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole_as_int(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_whole_as_int(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else plain_data(value)


def _is_as_on_disk(scenario: Scenario) -> bool:
    sources = compiled_of(scenario).sources
    try:
        with warnings.catch_warnings(action="ignore", category=BattleWarning):  # given when it was first loaded
            return bool(sources.label) and compiled_of(Scenario.load(sources.label)).sources == sources
    except InputError:
        return False
