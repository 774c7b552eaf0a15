import json

import pytest
from engines import battles, golden
from staging import DEVICES, herd, scenario

import warherd as wh
from warherd._api.battle import fight_of
from warherd._engine import cpu
from warherd._kernel.native import KernelFaultError
from warherd._rules.catalogue import REVISIONS, revisions_in_use
from warherd._scenario.scenario import compiled_of

GOLDEN = json.loads(golden.FILE.read_text())


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    return golden.staged(tmp_path_factory.mktemp("ground"))


@pytest.mark.parametrize("name", GOLDEN)
@pytest.mark.parametrize("device", DEVICES)
def test_digest_is_the_golden_one(staged, name, device, sized):
    if sized(device == "gpu:opengl" and not name.startswith("melee"), False):
        pytest.skip("OpenGL takes minutes to compile every rule, so that waits for `make acceptance`")
    assert golden.entry(staged[name], device) == GOLDEN[name]


@pytest.mark.parametrize("name", REVISIONS)
def test_a_rule_gives_the_same_battle_when_compiled_alone(tmp_path, name, own_mix, hasty_build, sized):
    if name in sized(("aiming", "protection", "effects", "lifesteal", "conditions", "manoeuvres"), ()):
        pytest.skip("each mix of rules costs a compile, so these wait for `make acceptance`")
    assert golden.entry(battles.by_rule(tmp_path)[name], "cpu") == GOLDEN[name]


@pytest.mark.parametrize("size", golden.SIZES)
@pytest.mark.parametrize("device", DEVICES)
def test_single_steps_give_the_same_battle(staged, size, device):
    with wh.Battle(staged[f"melee {size}"], device=device) as battle:
        for _ in range(golden.TICKS):
            battle.step()
        assert battle.digest() == GOLDEN[f"melee {size}"]["digest"]
        assert (battle.soldiers().health < 400).sum() >= min(size, 30), "they should have fought"


@pytest.mark.parametrize("name", GOLDEN)
@pytest.mark.parametrize("threads", [1, 2, 8])
def test_cpu_threads_give_the_same_battle(staged, name, threads, monkeypatch):
    monkeypatch.setenv("WARHERD_THREADS", str(threads))
    monkeypatch.setattr(cpu, "_SOLDIERS_PER_THREAD", 1)
    monkeypatch.setattr(cpu, "_SOLDIERS_PER_CLAIM", (16, 16))
    with wh.Battle(staged[name], device="cpu") as battle:
        assert fight_of(battle).arena.engine.threads == min(threads, len(battle.soldiers()))
        battle.step(golden.TICKS)
        assert battle.digest() == GOLDEN[name]["digest"]


@pytest.mark.parametrize("name", GOLDEN)
def test_the_checked_build_finds_no_fault(staged, name, checked_build):
    with wh.Battle(staged[name], device="cpu") as battle:
        battle.step(golden.TICKS)
        fight_of(battle).frame()
        assert battle.digest() == GOLDEN[name]["digest"]


@pytest.mark.parametrize("name", [name for name in GOLDEN if not name.startswith("melee")])
def test_a_rules_stored_columns_are_all_its_state_and_keep_their_bounds(staged, name, tmp_path):
    battle = wh.Battle(staged[name], device="cpu")
    while battle.tick < golden.TICKS:
        with battle:
            battle.step(min(37, golden.TICKS - battle.tick))
            battle.save(tmp_path / "a")
        battle = wh.Battle.load(tmp_path / "a", device="cpu")
    with battle:
        assert battle.digest() == GOLDEN[name]["digest"]


def test_the_checked_build_names_a_rules_line(checked_build):
    with wh.Battle(battles.melee(65), device="cpu") as battle:
        engine = fight_of(battle).arena.engine
        bodies = engine.read("bodies", slice(0, 1))
        bodies["herd"] = 7
        engine.write("bodies", 0, bodies)
        with pytest.raises(KernelFaultError, match=r"grid\.py:\d+: index 7 is out of bounds of herd\n.*herds\[h\]"):
            battle.step()


@pytest.mark.parametrize(
    ("environment", "threads"),
    [
        ({"NUMBA_NUM_THREADS": "3"}, 3),
        ({"NUMBA_NUM_THREADS": "3", "WARHERD_THREADS": " 5"}, 5),
        ({"WARHERD_THREADS": "64"}, 6),
    ],
)
def test_the_environment_limits_the_threads(environment, threads, monkeypatch):
    monkeypatch.delenv("WARHERD_THREADS", raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with wh.Battle(battles.melee(13_000), device="cpu") as battle:
        assert fight_of(battle).arena.engine.threads == threads


def test_a_number_of_threads_that_is_none_is_named(cli, monkeypatch):
    for wrong in ("0", "-1", "two", "1.5"):
        monkeypatch.setenv("WARHERD_THREADS", wrong)
        outcome = cli("run", "bridge", "--ticks", 1, "--device", "cpu")
        assert outcome.status == 2 and f"WARHERD_THREADS must be a whole number from 1, not '{wrong}'" in outcome.err
    monkeypatch.setenv("WARHERD_THREADS", "")
    monkeypatch.setenv("NUMBA_NUM_THREADS", "two")
    with pytest.warns(wh.BattleWarning, match="NUMBA_NUM_THREADS is ignored"):
        wh.Battle(battles.melee(2), device="cpu").close()


def test_every_rule_has_a_golden_battle(staged):
    assert staged.keys() == GOLDEN.keys()
    for rule in REVISIONS:
        assert rule in GOLDEN[rule]["revisions"]
    assert GOLDEN["base"]["revisions"].keys() == {"base"}


def test_forming_up_on_the_spot_uses_the_rule_of_formations():
    for change, used in (({}, False), ({"formation": "square"}, True), ({"width": 2}, True)):
        orders = [{"herd": "red-1", "order": "hold"} | change]
        plan = compiled_of(scenario(herd("red", "man", 4, (0, 0), order="hold"), orders=orders)).plan
        assert ("formations" in revisions_in_use(plan, commanded=False)) == used
