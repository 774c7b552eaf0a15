"""Snapshots: a battle at one tick, to go on from on any device and in any later version."""

import os
import warnings

from warherd._battle.checkpoint import Checkpoint
from warherd._battle.fight import Fight
from warherd._battle.outputs import check_outputs_of
from warherd._scenario.scenario import compiled_of
from warherd._schema.errors import BattleWarning
from warherd._storage.container import Reader, writing
from warherd._storage.manifest import SnapshotManifest, naming, parsed
from warherd._storage.migrations import SNAPSHOT
from warherd._storage.stored_scenario import restore_scenario, store_scenario
from warherd._storage.stored_state import restore_orders, restore_state, revised_since, store_inputs, store_state
from warherd._support.arguments import as_path


def write_snapshot(path: str | os.PathLike[str], battle: Fight) -> None:
    check_outputs_of(battle.scenario, [path])
    checkpoint = battle.checkpoint()
    with writing(path, SNAPSHOT) as archive:
        scenario, _ = store_scenario(archive, checkpoint.scenario)
        state = store_state(archive, checkpoint)
        archive.finish(store_inputs(checkpoint.world) | {"state": state, "scenario": scenario})


def read_snapshot(path: str | os.PathLike[str]) -> Checkpoint:
    file = as_path(path, "a snapshot")
    with Reader(file, SNAPSHOT) as archive, naming(file):
        manifest = parsed(SnapshotManifest, archive.manifest)
        scenario = restore_scenario(archive, manifest.scenario, str(path))
        orders = restore_orders(manifest.orders, compiled_of(scenario).plan, manifest.state.tick)
        checkpoint = restore_state(archive, manifest.state, scenario, manifest, orders, manifest.log_deaths)
    if revised := revised_since(manifest.rules):
        message = f"{file}: saved under other rules for {', '.join(revised)}; it goes on under today's"
        warnings.warn(message, BattleWarning, stacklevel=3)
    return checkpoint
