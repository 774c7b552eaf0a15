"""Playing one side against generals: what that makes of a scenario."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from warherd._scenario.checking import find_name, folded
from warherd._scenario.plan import Plan
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._scenario.spec import FORMAT
from warherd._schema.enums import Skill
from warherd._schema.errors import InputError

SKILLS = {skill.name.lower(): skill for skill in Skill if skill}
_BLANK_SIDES = ("red", "blue")
_BLANK_SIZE = (600, 500)


@dataclass(frozen=True)
class Match:
    side: str  # the player's
    skill: Skill | None = None  # of all the generals. None: each as the file says, or else normal

    def is_own(self, side: str) -> bool:
        return folded(side) == folded(self.side)

    def staged(self, scenario: Scenario) -> Scenario:
        """As it is played. The player's herds hold, and only a side that the file gives a general keeps its script."""
        compiled, data = compiled_of(scenario), scenario.to_dict()
        plan, skills = compiled.plan, self._skills(scenario)
        # The default size makes room for the orders that are about to go.
        data.setdefault("field", {}).setdefault("size", list(compiled.scenery.size))
        for table in data["herds"]:
            if self.is_own(table["side"]):
                table.pop("to", None)
                table.pop("target", None)
                table["order"] = "hold"
        is_scripted = [
            not self.is_own(side) and (bool(written) or not skills[side])
            for side, written in zip(plan.sides, plan.generals, strict=True)
        ]
        scripted = {folded(herd.name) for herd in plan.herds if is_scripted[herd.side]}
        data["orders"] = [order for order in data.get("orders", ()) if folded(order["herd"]) in scripted]
        return _under_generals(scenario, data, skills)

    def written(self, scenario: Scenario) -> Scenario:
        """As it is saved. No order is lost, so a side with a script gains no general."""
        plan = compiled_of(scenario).plan
        scripted = {plan.herds[order.herd].side for order in plan.orders}
        skills = {
            side: skill
            for number, (side, skill) in enumerate(self._skills(scenario).items())
            if skill and (plan.generals[number] or number not in scripted)
        }
        return _under_generals(scenario, scenario.to_dict(), skills)

    def _skills(self, scenario: Scenario) -> dict[str, Skill]:
        plan, tables = compiled_of(scenario).plan, compiled_of(scenario).sources.data.get("sides", {})
        refused = {folded(name) for name, table in tables.items() if table.get("general") is False}
        skills = {}
        for side, written in zip(plan.sides, plan.generals, strict=True):
            usual = Skill.NOBODY if folded(side) in refused else Skill.NORMAL
            skills[side] = Skill.NOBODY if self.is_own(side) else self.skill or written or usual
        return skills


def match_for(plan: Plan, play: object, general: object) -> Match:
    """From the options `play` and `general`."""
    side = find_name(_text("play", play), plan.sides, "side", "play")
    return Match(
        side, None if general is None else SKILLS[find_name(_text("general", general), SKILLS, "skill", "general")]
    )


def check_goes_on(match: Match, plan: Plan) -> None:
    """A battle that has begun can be played on only if it was a match already."""
    if match.skill or plan.generals[plan.sides.index(match.side)] or not any(plan.generals):
        led = ", ".join(side for side, skill in zip(plan.sides, plan.generals, strict=True) if skill) or "no side"
        raise InputError(
            f"{'general' if match.skill else 'play'}: a battle that has begun keeps its generals, and here they lead "
            f"{led}; play its scenario, or open it without this option"
        )


def blank_field(values: Mapping[str, Any] | None) -> Scenario:
    """Its herds are there only because a scenario needs some. They have not arrived, so any ground will do."""
    herds = [{"side": side, "kind": "swordsman", "count": 1, "at": [0, 0], "arrives": 1} for side in _BLANK_SIDES]
    scenario = Scenario.from_dict(
        {"format": FORMAT, "name": "New battle", "field": {"size": list(_BLANK_SIZE)}, "herds": herds}
    )
    if not values:
        return scenario
    for key in values if isinstance(values, Mapping) else ():
        if str(key).partition(".")[0] in ("herds", "orders"):
            raise InputError(f"{key}: a blank field has no herds yet; name a scenario")
    return scenario.with_values(values)


def _text(option: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{option}: must be a name, not {type(value).__name__}")
    return value


def _under_generals(scenario: Scenario, data: dict[str, Any], skills: Mapping[str, Skill]) -> Scenario:
    tables = data.setdefault("sides", {})
    spelling = {folded(name): name for name in tables}
    for side, skill in skills.items():
        table = tables.setdefault(spelling.get(folded(side), side), {})
        if skill:
            table["general"] = skill.name.lower()
        elif table.get("general"):
            del table["general"]
    return Scenario(replace(compiled_of(scenario).sources, data=data))
