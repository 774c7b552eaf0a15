import json
from functools import partial

import pytest
from PIL import Image

from warherd._lab.validation import checks, scenarios, theory


def test_the_theory_gives_the_published_figures():
    assert [round(theory.duel_odds(*duel), 4) for duel in checks.DUELS] == [0.8333, 0.6970, 0.8007]
    assert theory.iwo_jima(6) == pytest.approx((66_453, 18_275), abs=2)
    assert theory.iwo_jima(20) == pytest.approx((56_062, 9_269), abs=2)
    assert (theory.square_law(1000, 600, 0), theory.linear_law(1000, 600, 200)) == (800, 600)


def test_validate_passes(cli, tmp_path, monkeypatch, sized):
    for name, seeds in sized({"square law": 15, "linear law": 6, "duels": 400, "mirror": 400}, {}).items():
        monkeypatch.setitem(checks.TRIALS, name, partial(checks.TRIALS[name], seeds=seeds))
    outcome = cli("validate", "--device", "cpu", "--plot", tmp_path / "v.png", "--json")
    found = json.loads(outcome.out)
    assert [check for check in found["checks"] if not check["passed"]] == []
    assert (outcome.status, found["passed"], len(found["checks"])) == (0, True, 13)
    assert "only device" not in found["checks"][-1]["name"]
    assert Image.open(tmp_path / "v.png").width > 1000


def test_a_battle_that_breaks_the_law_misses(cli, monkeypatch):
    fair = scenarios.firefight(checks.LARGER, checks.SMALLER)
    unfair = fair.with_values(
        {"kinds.ace": {"base": "marksman", "ranged": {"hit_chance": 0.006}}, "herds.2.kind": "ace"}
    )
    monkeypatch.setattr(scenarios, "firefight", lambda *_: unfair)
    monkeypatch.setattr(checks, "TRIALS", {"square law": partial(checks.square_law, seeds=5)})
    outcome = cli("validate")
    assert (outcome.status, "MISS" in outcome.out, "square law" in outcome.err) == (1, True, True)
