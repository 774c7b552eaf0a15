import json
from functools import partial

import numpy as np
import pytest
from PIL import Image

from warherd._gpu.adapters import adapter_for_drawing
from warherd._lab.validation import checks, scenarios, theory


def test_the_theory_gives_the_published_figures():
    assert [round(theory.duel_odds(*duel), 4) for duel in checks.DUELS] == [0.8333, 0.6970, 0.8007]
    assert theory.iwo_jima(6) == pytest.approx((66_453, 18_275), abs=2)
    assert theory.iwo_jima(20) == pytest.approx((56_062, 9_269), abs=2)
    assert (theory.square_law(1000, 600, 0), theory.linear_law(1000, 600, 200)) == (800, 600)


def test_validate_passes(cli, tmp_path, monkeypatch, sized):
    fewer = {"square law": 15, "linear law": 6, "duels": 400, "mirror": 400}
    fewer |= {"slanted mirror": 60, "turns and shifts": 40, "two-way flow": 1}
    for name, seeds in sized(fewer, {}).items():
        monkeypatch.setitem(checks.TRIALS, name, partial(checks.TRIALS[name], seeds=seeds))
    if sized(True, False):  # OpenGL would take minutes to compile
        monkeypatch.setattr(checks, "list_adapters", lambda: [adapter_for_drawing("gpu:vulkan")])
    outcome = cli("validate", "--device", "cpu", "--plot", tmp_path / "v.png", "--json")
    found = json.loads(outcome.out)
    assert [check for check in found["checks"] if not check["passed"]] == []
    assert (outcome.status, found["passed"], len(found["checks"])) == (0, True, 21)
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


def test_flow_is_measured_between_the_first_fifth_and_the_last():
    slow_at_both_ends = np.interp(np.arange(101), [0, 40, 60, 100], [0, 0.2, 0.8, 1])
    assert checks.steady_flow(slow_at_both_ends) == pytest.approx(0.03)
    jammed_at_half = np.minimum(np.arange(103) / 10, 0.5)
    assert checks.steady_flow(jammed_at_half) == pytest.approx(0.003)
    assert checks.steady_flow(np.zeros(50)) == 0


def test_a_fight_whose_odds_turn_with_it_misses(monkeypatch):
    fair = scenarios.meeting

    def unfair(red, blue, placement):
        return fair((red[0], red[1] + 4 * (placement[0] > 130)), blue, placement)

    monkeypatch.setattr(scenarios, "meeting", unfair)
    found = checks.slanted_mirror("cpu", seeds=25).checks + checks.turns_and_shifts("cpu", seeds=25).checks
    assert [check.id for check in found if not check.passed] == ["mirror_slanted", "odds_placed"]


def test_crowds_that_dawdle_miss(monkeypatch):
    monkeypatch.setitem(scenarios._WALKER, "speed", 0.05)
    monkeypatch.setattr(checks, "GAPS", (2,))
    found = checks.gap_flow("cpu").checks + checks.two_way_flow("cpu", seeds=1).checks
    assert [check.id for check in found if not check.passed] == ["flow_2", "flow_two_way"]
