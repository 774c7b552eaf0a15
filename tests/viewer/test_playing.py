"""Against the general in the real window."""

import json

import tomli_w
from viewer.desktop import RIGHT
from viewer.skirmish import FOE, LEFT_WING, RIGHT_WING, SKIRMISH
from viewer.test_window import FASTEST, save

import warherd as wh
from warherd._schema.enums import Order

BOWS = {"kind": "archer", "count": 20, "order": "advance"}
DUEL = SKIRMISH | {
    "herds": [SKIRMISH["herds"][0], SKIRMISH["herds"][1] | BOWS, SKIRMISH["herds"][2]],
    "orders": [{"time": 1, "herd": herd, "order": "withdraw", "to": [50, 40]} for herd in ("left", "foe")],
}


def notice(user):
    """The last. All are cleared, since the window draws for as long as one shows."""
    return user.ask("[session.notices[-1].text, session.notices.clear()]")[0]


def test_a_side_is_played_against_the_general_and_verified(open_window, cli, tmp_path):
    (tmp_path / "duel.toml").write_text(tomli_w.dumps(DUEL))
    with open_window("duel.toml", "--play", "RED", "--device", "cpu") as user:
        orders = "moment.frame.herds['order'][:2]"
        assert user.ask(f"[transport.playing, moment.tick, {orders}]") == [False, 0, [Order.HOLD] * 2]
        user.click(user.herd(FOE))
        user.press("c")
        assert "you command red" in notice(user)
        assert user.ask("[len(moment.orders), 'hold' in widgets]") == [0, False]

        user.press("Escape", "ctrl+a", "b", "n")
        assert user.ask(orders) == [Order.RETIRE, Order.SKIRMISH]
        user.push("easy")
        assert user.ask(f"[session.timeline.battle.world.plan.generals, {orders}]") == [
            [0, 1],
            [Order.RETIRE, Order.SKIRMISH],
        ]
        user.press("shift+period", "shift+period", "g")
        user.click(user.herd(FOE))
        reasons = user.ask("session.shows_reasons and moment.reasons")
        assert [bool(reason) for _, reason in reasons] == [False, False, True]
        assert user.ask(f"moment.frame.herds['order'][{FOE}]") != Order.WITHDRAW

        user.click(user.herd(RIGHT_WING))
        with user.holding("ctrl"):
            user.click(user.herd(FOE), RIGHT)
        user.click(user.herd(LEFT_WING))
        user.click(user.herd(FOE), RIGHT)
        assert user.ask("moment.frame.herds[['order', 'target']][:2]") == [[Order.ATTACK, FOE], [Order.SKIRMISH, FOE]]
        user.press(*FASTEST, "space")
        user.until("moment.is_end")
        assert user.ask("moment.tick > moment.result.ticks")
        assert user.widget("keep", 1)[0] < 640 / 3, "the result stands at the side"
        save(user, "Recording", "played")
        assert "Saved" in notice(user)
        digest = user.ask("moment.result.digest")
        user.push("try again")
        assert user.ask("[moment.tick, len(moment.orders), 'begin' in widgets]") == [0, 0, True]
        user.quit()

    with wh.Recording.load(tmp_path / "played.recording") as recording:
        assert (recording.result.winner, recording.result.digest) == ("red", digest)
    assert cli("verify", tmp_path / "played.recording", "--device", "gpu").status == 0


def test_an_army_is_bought_on_a_blank_field_and_met(open_window, cli, tmp_path):
    with open_window("--general", "easy", "--device", "cpu") as user:
        user.ask("session.notices.clear()")
        user.press("Return")
        assert "no army yet" in notice(user)
        user.click(user.widget("no match", -1.5, 1.9))  # the budget, under it
        user.type("250")
        user.press("Return")
        assert user.ask("[session.draft.budget, session.is_setting_up]") == [250, True]
        user.click(user.pixel_of(0, -70))
        assert "Over budget" in notice(user)
        user.push("afford")
        user.click(user.pixel_of(0, -70))
        assert user.ask("session.counts") == [25]

        user.push("raise enemy")
        armies = "session.draft.scenario.to_dict()['herds']"
        first = user.ask(armies)
        assert 225 < user.ask("session.draft.worth('blue')") <= 250
        user.push("raise enemy")
        assert user.ask(armies) != first
        user.press("ctrl+z")
        assert user.ask(armies) == first
        save(user, "Scenario", "bought")
        assert "Saved" in notice(user)

        user.push("fight")
        user.press("ctrl+a", "c", *FASTEST)
        user.push("begin")
        user.until("any(reason for _, reason in moment.reasons) and moment.alive.sum() < session.counts.sum()")
        user.quit()

    saved = wh.Scenario.load(tmp_path / "bought.toml").to_dict()
    assert (saved["herds"], saved["sides"]["blue"]["general"]) == (first, "easy")
    outcome = json.loads(cli("run", tmp_path / "bought.toml", "--json", "--device", "cpu").out)
    assert outcome["sides"]["red"]["start"] == 25 and outcome["kills"]
