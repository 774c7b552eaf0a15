"""The examples in docs/models.md."""

import re
from pathlib import Path

import pytest
from characters.modelling import dummy

import warherd as wh
from warherd._characters.loading import load_figure
from warherd._scenario.scenario import compiled_of

MANUAL = Path(__file__).parents[2] / "docs" / "models.md"
EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
ARMIES = """
[[herds]]
side = "red"
kind = "knight"
count = 4
at = [-10, 0]

[[herds]]
side = "blue"
kind = "zombie"
count = 4
at = [10, 0]
"""


def test_the_manual_has_examples():
    assert len(EXAMPLES) >= 2


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.splitlines()[0])
def test_an_example_makes_a_kind_with_its_model(example, tmp_path):
    model = dummy()
    for name in ("Walking_A", "1H_Melee_Attack_Chop", "1H_Melee_Attack_Stab"):
        model.animate(name, 0, "translation", [0, 1], [(0, 0, 0), (0, 0, 1)])
    for name in ("2H_Sword", "Axe_Offhand"):
        model.box(name, (1, 4, 0), (2, 5, 3))
    file = model.save(tmp_path / "Knight.glb")
    (tmp_path / "battle.toml").write_text(example + ARMIES, encoding="utf-8")
    knight = next(
        kind for kind in compiled_of(wh.Scenario.load(tmp_path / "battle.toml")).scenery.kinds if kind.name == "knight"
    )
    assert Path(knight.model.source) == Path(file).resolve()
    assert load_figure(knight.model).height == pytest.approx(1.9 if "height" in example else 1.8, rel=0.01)
