"""Snapshots: a battle at one tick, to go on from on any device and in any later version."""

import os
from pathlib import Path

from warherd._archive.container import Reader, writing
from warherd._archive.migrations import SNAPSHOT
from warherd._battle.battle import Checkpoint
from warherd._battle.manifest import SnapshotManifest, naming, parsed
from warherd._battle.stored_scenario import restore_scenario, store_scenario
from warherd._battle.stored_state import restore_orders, restore_state, store_inputs, store_state


def write_snapshot(path: str | os.PathLike[str], checkpoint: Checkpoint) -> None:
    with writing(path, SNAPSHOT) as archive:
        scenario, _ = store_scenario(archive, checkpoint.scenario)
        state = store_state(archive, checkpoint)
        archive.finish(store_inputs(checkpoint.world) | {"state": state, "scenario": scenario})


def read_snapshot(path: str | os.PathLike[str]) -> Checkpoint:
    with Reader(Path(path), SNAPSHOT) as archive, naming(Path(path)):
        manifest = parsed(SnapshotManifest, archive.manifest)
        scenario = restore_scenario(archive, manifest.scenario, str(path))
        orders = restore_orders(manifest.orders, scenario._plan, manifest.state.tick)
        return restore_state(archive, manifest.state, scenario, manifest.seed, orders)
