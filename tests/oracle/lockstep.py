"""Fight one scenario by the page and on the engines, and compare every soldier after every tick."""

from contextlib import ExitStack

import numpy as np
from oracle.all_pairs import AllPairs
from oracle.arithmetic import METRE

import warherd as wh

COLUMNS = ("x", "y", "heading", "state", "ticks in state", "health")


def engine_rows(battle):
    soldiers = battle.soldiers()
    x, y = soldiers.direction.T
    heading = np.rint(np.arctan2(y, x) / (2 * np.pi) * 65536) % 65536
    ticks = np.rint(soldiers.state_time * 20)
    return np.column_stack([soldiers.position * METRE, heading, soldiers.state, ticks, soldiers.health * 1024])


def page_rows(page):
    return np.array([(*man.position, man.heading, man.state, page.tick - man.since, man.health) for man in page.men])


def fight_in_lockstep(data, ticks, devices):
    """Returns how often each kind of event happened."""
    scenario = wh.Scenario.from_dict(data)
    with ExitStack() as stack:
        battles = [stack.enter_context(wh.Battle(scenario, device=device)) for device in devices]
        start = engine_rows(battles[0]).astype(int)
        page = AllPairs(data, start[:, :2].tolist(), start[:, 2].tolist())
        for tick in range(ticks):
            for battle in battles:
                battle.step(1)
            found = [engine_rows(battle) for battle in battles]
            page.step()
            page.give_orders(found[0][:, :2].astype(int).tolist())
            expected = page_rows(page)
            for device, rows in zip(devices, found, strict=True):
                differences = [
                    f"soldier {row}'s {COLUMNS[column]} is {rows[row, column]:.0f}, not {expected[row, column]}"
                    for row, column in np.argwhere(rows != expected)
                ]
                assert not differences, f"{device}, tick {tick}: " + "; ".join(differences[:6])
    return page.events
