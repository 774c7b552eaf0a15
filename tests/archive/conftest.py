import pytest
from archive.battles import command, skirmish

import warherd as wh


@pytest.fixture(scope="package")
def scenario(tmp_path_factory):
    return skirmish(tmp_path_factory.mktemp("skirmish"))


@pytest.fixture(scope="package")
def snapshot(scenario, tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "skirmish.snapshot"
    with wh.Battle(scenario, device="cpu") as battle:
        command(battle)
        battle.save(path)
    return path


@pytest.fixture(scope="package")
def recording(scenario, tmp_path_factory):
    """Ticks 0 to 215, commanded by hand."""
    path = tmp_path_factory.mktemp("stored") / "skirmish.recording"
    with wh.Battle(scenario, device="cpu") as battle:
        command(battle)
        battle.run(ticks=120, record=path)
    return path
