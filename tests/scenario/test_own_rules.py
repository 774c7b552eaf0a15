"""What is wrong with a user's own rules is refused, with its key and the nearest spelling."""

import itertools
import re

import pytest

import warherd as wh
from warherd._scenario.scenario import compiled_of
from warherd._schema import limits
from warherd._schema.errors import shortlisting, slip_for

BATTLE = """
format = 2
effects.poisoned = { duration = 6, damage = 4, affects = ["living"] }
kinds.knight = { tags = ["living"], damage_type = "slash", inflicts = "poisoned", traits = [{ effect = "poisoned" }] }
field.features = [{ type = "wall", name = "main gate", rect = [0, 20, 1, 30] }]
herds = [
  { name = "centre", side = "red", kind = "knight", count = 2, at = [-9, 0] },
  { side = "blue", kind = "knight", count = 2, at = [9, 0] },
  { side = "green", kind = "knight", count = 2, at = [0, -9] },
]
orders = [{ herd = "centre", order = "hold" }]
objectives = [{ side = "red", when = { after = 9 } }]
"""


def nested(depth):
    return "{ all = [" * depth + "{ after = 1 }" + "] }" * depth


REFUSED = {
    'kinds.knight.inflicts="poisond"': "kinds.knight.inflicts: there is no effect 'poisond'; did you mean 'poisoned'?",
    'kinds.knight.ranged.inflicts="poisond"': "kinds.knight.ranged.inflicts: .*did you mean 'poisoned'",
    'kinds.knight.on_death.inflicts="poisond"': "kinds.knight.on_death.inflicts: .*did you mean 'poisoned'",
    'kinds.knight.aura.effect="poisond"': "kinds.knight.aura.effect: .*did you mean 'poisoned'",
    'kinds.knight.traits.1.effect="poisond"': "kinds.knight.traits.1.effect: .*did you mean 'poisoned'",
    "effects.poisond.damage=1": "effects.poisond.damage: there is no effect 'poisond'; did you mean 'poisoned'",
    'effects.poisoned.affects=["livng"]': "effects.poisoned.affects: .*did you mean 'living'",
    "effects.poisoned.multiply.sped=1": "effects.poisoned.multiply.sped: unknown key; did you mean 'speed'",
    "kinds.knight.bonus.livng=2": "kinds.knight.bonus: there is no kind or tag 'livng'; did you mean 'living'",
    "kinds.knight.resist.slsah=2": "kinds.knight.resist.slsah: .*did you mean 'slash'",
    "kinds.knight.block.slsah=2": "did you mean 'slash', or is that misspelt in kinds.knight",
    'kinds.knight.raises.kind="zombi"': "kinds.knight.raises.kind: .*did you mean 'zombie'",
    'sides.green.team="rde"': "sides.green.team: .*did you mean 'red'",
    'sides={ gren = { team = "red" } }': "sides.gren: there is no side 'gren'; did you mean 'green'",
    'objectives.1.side="rad"': "objectives.1.side: .*did you mean 'red'",
    'orders.1.when={ herd = "center", dead = true }': "orders.1.when.herd: .*did you mean 'centre'",
    'orders.1.when={ any = [{ side = "bleu", dead = true }] }': "orders.1.when.any.1.side: .*did you mean 'blue'",
    'herds.centre.when={ broken = "main gat" }': "herds.centre.when.broken: .*did you mean 'main gate'",
    'orders.1.when={ herd = "centre", alive_bellow = 1 }': "orders.1.when.alive_bellow: .*did you mean 'alive_below'",
    "orders.1.when={}": "orders.1.when: is empty; give one of alive_below",
    "objectives.1.when={ seconds = 5 }": "objectives.1.when: is empty",
    "herds.centre.when={ all = [] }": "herds.centre.when.all: needs at least 1",
    'orders.1.when={ herd = "centre" }': "orders.1.when: says too little",
    "orders.1.when={ dead = true }": "orders.1.when: dead needs a `herd` or a `side`",
    'orders.1.when={ herd = "centre", dead = true, after = 1 }': "orders.1.when: has dead and after",
    'orders.1.when={ herd = "centre", inside = {} }': "orders.1.when.inside: give exactly one of",
    f"orders.1.when={nested(5)}": r"orders.1.when(.all.1){4}: `all` and `any` may be nested at most 4 deep",
    f"orders.1.when={nested(40)}": "orders.1.when: `all` and `any` may be nested at most 4 deep",
    "kinds.knight.splash.radius=51": "kinds.knight.splash.radius: must be at most 50, not 51",
    "kinds.knight.ranged.splash.radius=51": "kinds.knight.ranged.splash.radius: must be at most 50",
    "kinds.knight.on_death.splash.radius=51": "kinds.knight.on_death.splash.radius: must be at most 50",
    'kinds.knight.aura={ effect = "poisoned", radius = 51 }': "kinds.knight.aura.radius: must be at most 50",
    "kinds.knight.ranged.min_range=60": "kinds.knight.ranged.min_range: must be less than the range of 60",
    "kinds.knight.focus=true": "kinds.knight.focus: unknown key; did you mean 'ranged.focus'",
    "effects.poisoned.speed=0.5": "effects.poisoned.speed: unknown key; did you mean 'multiply.speed'",
    'orders.1.when={ herd = "red", dead = true }': "orders.1.when.herd: 'red' is a side",
    "kinds.knight.splash=3": "kinds.knight.splash: must be a table",
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "battle.toml").write_text(BATTLE)
    return tmp_path / "battle.toml"


@pytest.mark.parametrize("setting", REFUSED, ids=lambda setting: setting[:60])
def test_it_is_refused_with_its_key(setting, file, cli):
    outcome = cli("run", file, "--set", setting)
    assert outcome.status == 2 and re.search(REFUSED[setting], outcome.err), outcome.err


@pytest.mark.parametrize(
    "teams", [("team 1", "team 2", "team 1"), ("east", "west", "east"), ("A", "B", "A"), ("reds", "blues", "red")]
)
def test_teams_may_have_any_names(teams, file):
    values = {f"sides.{side}.team": team for side, team in zip(("red", "blue", "green"), teams, strict=True)}
    with pytest.raises(wh.InputError, match="'green-1' is on the same team as 'centre'"):
        wh.Scenario.load(file, values=values | {"herds.centre.target": "green-1"})


def test_the_deepest_condition_that_is_allowed_can_hold_a_polygon(file):
    when = {"side": "red", "inside": {"polygon": [[0, 0], [1, 0], [0, 1]]}}
    for _ in range(limits.MAX_CONDITION_DEPTH):
        when = {"any": [when]}
    assert wh.Scenario.load(file, values={"orders.1.when": when}).to_dict()["orders"][0]["when"] == when


def test_too_many_of_anything_are_refused(file):
    names = [f"e{number}" for number in range(limits.MAX_EFFECTS)]
    traits = [[{"effect": name} for name in names[half::2]] for half in (0, 1)]
    values = {f"effects.{name}": {} for name in names} | {"herds.centre.kind": "zombie"}
    with pytest.raises(wh.InputError, match="the kinds in use give 17, and the limit is 16"):
        wh.Scenario.load(file, values=values | {"kinds.knight.traits": traits[0], "kinds.zombie.traits": traits[1]})
    orders = [{"herd": "centre", "order": "hold", "when": {"after": second}} for second in range(1025)]
    with pytest.raises(wh.InputError, match=r"orders\.1025\.when: .* at most 1,024"):
        wh.Scenario.load(file, values={"orders": orders})
    with pytest.raises(wh.InputError, match=r"kinds\.knight\.raises: .* limit of 10,000,000 soldiers"):
        wh.Scenario.load(file, values={"kinds.knight.raises": {}, "herds.centre.count": 4_000_000})


def test_a_team_is_not_taken_for_a_side(file):
    with pytest.raises(wh.InputError, match="'west' is a team; name one of its sides: red, green"):
        wh.Scenario.load(
            file, values={"sides.red.team": "west", "sides.green.team": "west", "objectives.1.side": "west"}
        )


DOUBTED = {
    "nothing can break 'main gate'": {"orders.1.when": {"broken": "Main Gate"}},
    "needs 700 s, and the time_limit is 600": {"objectives.1.when.after": 700},
    "`inside` lies off the field": {"orders.1.when": {"side": "red", "inside": {"circle": [900, 0, 3]}}},
    "centre.when: it waits for itself": {"herds.centre.when": {"herd": "centre", "dead": True}},
    "resist.poison: .* did you mean 'poisoned'": {"kinds.knight.resist.poison": 50},
    "block.poisoned: only effects deal": {"kinds.knight.block.poisoned": 2},
    "knight.inflicts: .* never strikes": {"kinds.knight.damage": 0},
    "ranged.damage_type: this alone": {"kinds.knight.ranged.damage_type": "pierce"},
    "raises.delay: this alone": {"kinds.knight.raises.delay": 0},
    "on_death: it has no damage": {"kinds.knight.on_death": {}},
    "effects.rage: no kind gives it": {"effects.rage": {}},
    "traits.1.health_below: .* never holds": {"kinds.knight.traits.1.health_below": 0},
    "after_fighting: .* never fights": {
        "kinds.knight.traits.1.after_fighting": 1,
        "kinds.knight.damage": 0,
        "kinds.knight.inflicts": False,
    },
    "splash.knockback: .* throws nobody": {"kinds.knight.splash": {"radius": 0, "knockback": 4}},
    "zombie.tags: .* names 'livnig'; did you mean 'living'": {
        "kinds.zombie.tags": "livnig",
        "herds.centre.kind": "zombie",
    },
    "'centre' has no `morale`": {"orders.1.when": {"herd": "centre", "routing": True}},
    "'blue' has no `morale`": {"orders.1.when": {"side": "blue", "routing": True}, "herds.centre.kind": "swordsman"},
    "affects nobody": {"effects.poisoned.affects": []},
    "nobody has an enemy": {"sides.blue.team": "red", "sides.green.team": "red"},
}


@pytest.mark.parametrize("doubt", DOUBTED)
def test_what_can_never_do_anything_is_warned_of(doubt, file):
    with pytest.warns(wh.BattleWarning, match=doubt) as caught:
        wh.Scenario.load(file, values=DOUBTED[doubt])
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
def test_a_guard_against_what_is_not_in_this_battle_is_no_cause_for_doubt(file):
    assert wh.Scenario.load(file, values={"kinds.knight.resist.fire": 50}).with_values({"kinds.knight.damage": 0})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tags", ["living, heavy foot", "living; heavy foot;", ["living,heavy foot"]])
def test_tags_are_parted_as_in_a_stat_sheet(tags, file):
    (knight,) = compiled_of(wh.Scenario.load(file, values={"kinds.knight.tags": tags})).plan.kinds
    assert knight.stats.tags == ["living", "heavy foot"]


def test_a_shortlist_holds_every_slip_and_leaves_out_the_unlike():
    words = ["".join(letters) for length in range(1, 5) for letters in itertools.product("abc", repeat=length)]
    like = shortlisting(words)
    for word in words:
        slips = [other for other in words if slip_for(word, [other])]
        assert [other for other in like(word) if other in slips] == slips
    assert "abca" in like("acba") and "cccc" not in like("aaaa")
