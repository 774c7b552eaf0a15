"""How each golden battle must stand after so many ticks. `make golden` writes the file."""

import json
from pathlib import Path
from typing import Any

from warherd._battle.fight import Fight
from warherd._lab.golden import battles, own_rules
from warherd._rules.catalogue import revisions_in_use
from warherd._scenario.scenario import Scenario, compiled_of

FILE = Path(__file__).with_name("digests.json")
SIZES = (2, 63, 65, 1001, 8191)
TICKS = 500


def staged(folder: Path) -> dict[str, Scenario]:
    """`folder` takes their heightmaps."""
    everything = {"every rule": battles.mirrored_with_every_rule(folder), "own rules": own_rules.all_together()}
    return {f"melee {size}": battles.melee(size) for size in SIZES} | battles.by_rule(folder) | everything


def entry(scenario: Scenario, device: str) -> dict[str, Any]:
    with Fight.begin(scenario, device=device) as battle:
        battle.step(TICKS)
        return {"digest": battle.digest(), "revisions": revisions_in_use(compiled_of(scenario).plan, commanded=False)}


def expected() -> dict[str, dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = json.loads(FILE.read_text(encoding="utf-8"))
    return entries
