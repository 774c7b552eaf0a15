import numpy as np
import pytest
from archive.battles import herd, skirmish
from PIL import Image

import warherd as wh


@pytest.fixture(scope="package")
def duel():
    """Quick to draw: one figure, on flat ground. They meet within 2 s."""
    armies = [herd("left", "red", "swordsman", 12, -4, 0), herd("right", "blue", "swordsman", 6, 4, 0)]
    return wh.Scenario.from_dict({"name": "Duel", "kinds": {"swordsman": {"damage": 150}}, "herds": armies})


@pytest.fixture(scope="package")
def mixed(tmp_path_factory):
    return skirmish(tmp_path_factory.mktemp("skirmish"))


@pytest.fixture(scope="package")
def gorge(tmp_path_factory):
    """Foot meet on a valley's floor at about 6 s. Far to the east, horse strike a third herd at about 20 s."""
    folder = tmp_path_factory.mktemp("gorge")
    walls = (np.abs(np.linspace(-1, 1, 64)) - 0.15).clip(0, 0.3) / 0.3
    Image.fromarray(np.tile(255 * walls[:, None], 8).astype(np.uint8)).save(folder / "gorge.png")
    armies = [
        herd("west", "red", "swordsman", 200, -116, 0, width=16),
        herd("east", "blue", "swordsman", 200, -78, 0, width=16),
        herd("horse", "red", "cavalry", 30, -20, 0, width=6, target="guard"),
        herd("guard", "blue", "swordsman", 120, 130, 0, width=12, order="hold"),
    ]
    field = {"size": [320, 160], "heightmap": "gorge.png", "height": 40}
    return wh.Scenario.from_dict({"field": field, "herds": armies, "time_limit": 37}, folder=folder)
