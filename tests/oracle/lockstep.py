"""Fight one scenario by the page and on the engines, and compare every soldier after every tick."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from oracle.all_pairs import AllPairs
from oracle.arithmetic import METRE
from oracle.armies import fine
from PIL import Image

import warherd as wh
from warherd._api.battle import fight_of

MOST_HEALED = 2_000_000 * 1024
COLUMNS = ("x", "y", "heading", "state", "ticks in state", "health", "ammo", "routing", "fled", "unraised")


def engine_rows(battle, effects=()):
    soldiers = battle.soldiers()
    x, y = soldiers.direction.T
    heading = np.rint(np.arctan2(y, x) / (2 * np.pi) * 65536) % 65536
    ticks, fled = np.rint(soldiers.state_time * 20), soldiers.presence == wh.Presence.FLED
    columns = heading, soldiers.state, ticks, soldiers.health * 1024, soldiers.ammo, soldiers.routing, fled
    unraised = soldiers.presence == wh.Presence.UNRAISED
    had = [soldiers.effects.get(name, np.zeros(len(soldiers))) for name in effects]
    return np.column_stack([soldiers.position * METRE, *columns, unraised, *had])


def page_rows(page):
    def row(man):
        ammo = man.herd.kind.bow.ammo - man.shots if man.herd.kind.bow else 0
        shown = man.heading, man.state, page.tick - man.since, man.health, ammo, man.routing, man.fled, man.unraised
        return *man.position, *shown, *(effect in man.effects for effect in page.effects.values())

    return np.array([row(man) for man in page.men])


def compare_works(page, battle, where):
    """None of this shows in the soldiers at once."""
    state = fight_of(battle).arena.state(0)
    living = [man.id for man in page.men if man.is_on_field]
    for name, rows, expected in (
        ("soldier.aloft", ..., [man.aloft for man in page.men]),
        ("soldier.climbing", ..., [man.climbing for man in page.men]),
        ("soldier.passage", living, [man.passage.number if man.passage else 0 for man in page.men]),
        ("soldier.diverted", living, [man.diverted for man in page.men]),
        ("section.damage", ..., [section.damage for section in page.ground.sections]),
    ):
        found, expected = state.column(name), np.array(expected, int)
        wrong = np.arange(len(found))[rows][(found != expected)[rows]]
        assert not len(wrong), f"{where}: {name} of {wrong} is {found[wrong]}, not {expected[wrong]}"


def scenario_of(data):
    """The field may hold its heightmap's `greys` in place of a file."""
    field = dict(data["field"])
    with TemporaryDirectory() as folder:
        if "greys" in field:
            field["heightmap"] = "hills.png"
            Image.fromarray(np.array(field.pop("greys"), np.uint16)).save(Path(folder, "hills.png"))
        return wh.Scenario.from_dict(data | {"field": field}, folder=folder)


def misplace(page, battles, points):
    """Put men where no battle would, as a snapshot that was made under other rules can."""
    for number, point in points.items():
        page.men[number].position = fine(point)
    for fight in map(fight_of, battles):
        checkpoint = fight.checkpoint()
        for number, point in points.items():
            checkpoint.state.bodies["x"][number], checkpoint.state.bodies["y"][number] = fine(point)
        fight.go_to(checkpoint)


def compare_results(page, result, device):
    found, expected = (result.winner, result.reason, result.ticks), (*(page.outcome or (None, None)), page.tick)
    assert found == expected, f"{device}: the end is {found}, not {expected}"
    page.events[result.reason] += 1
    kills = {(row["side"], row["kind"], row["victim_side"], row["victim_kind"]): row["count"] for row in result.kills}
    assert kills == page.kills, f"{device}: the kills are {kills}, not {dict(page.kills)}"
    for name, herd in page.named.items():
        found = [result.herds[name][key] for key in ("friendly_fire", "healed")]
        expected = [page.friendly_fire[herd], round(sum(min(man.healed, MOST_HEALED) for man in herd.men) / 1024)]
        assert found == expected, f"{device}: {name}'s friendly fire and healing are {found}, not {expected}"


def fight_in_lockstep(data, ticks, devices, misplaced=None):
    """Returns how often each kind of event happened. `misplaced` gives some men, by id, another point to start at."""
    scenario = scenario_of(data)
    with ExitStack() as stack:
        battles = [stack.enter_context(wh.Battle(scenario, device=device)) for device in devices]
        start = engine_rows(battles[0])[:, :3].astype(int)
        page = AllPairs(data, start[:, :2].tolist(), start[:, 2].tolist())
        if misplaced:
            misplace(page, battles, misplaced)
        columns, was_decided = (*COLUMNS, *page.effects), False
        for tick in range(ticks):
            for battle in battles:
                battle.step(1)
                # A battle halts on the tick that decides it, before the orders that are then due.
                fight_of(battle).arena.resume()
            found = [engine_rows(battle, page.effects) for battle in battles]
            page.step()
            page.give_orders(found[0][:, :2].astype(int).tolist())
            expected = page_rows(page)
            for device, battle, rows in zip(devices, battles, found, strict=True):
                if page.ground.has_works:
                    compare_works(page, battle, f"{device}, tick {tick}")
                differences = [
                    f"soldier {row}'s {columns[column]} is {rows[row, column]:.0f}, not {expected[row, column]}"
                    for row, column in np.argwhere(rows != expected)
                ]
                assert not differences, f"{device}, tick {tick}: " + "; ".join(differences[:6])
            # Shock shows in the soldiers only if it tips a herd over.
            for device, battle in zip(devices, battles, strict=True) if tick % 10 == 0 else ():
                shocks = fight_of(battle).arena.state(0).herds["shock"].tolist()
                assert shocks == [herd.shock for herd in page.herds], f"{device}, tick {tick}: shock is {shocks}"
            # A result is latched, so it is compared when the page has one, or else at the last.
            if not was_decided and (page.outcome or tick == ticks - 1):
                was_decided = True
                for device, battle in zip(devices, battles, strict=True):
                    compare_results(page, battle.run(ticks=0), device)
    return page.events
