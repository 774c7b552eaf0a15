"""A castle is drawn in the real window."""

import json

from viewer.desktop import LEFT, RIGHT
from viewer.test_window import FASTEST, save

import warherd as wh
from warherd._schema.enums import Order


def test_a_castle_is_drawn_manned_saved_and_run(open_window, cli, tmp_path):
    options = "--setup", "--set", "time_limit=30", "--device", "cpu"
    with open_window("skirmish.toml", "--no-sound", *options) as user:
        user.push("clear")
        for widget in ("side 1", "field", "box"):
            user.push(widget)
        user.drag(user.pixel_of(0, -12), user.pixel_of(22, 12))
        user.push("gate")
        user.click(user.pixel_of(11, -14, 3))
        user.push("stairs")
        user.click(user.pixel_of(5, 5))
        user.push("raise")
        user.click(user.pixel_of(-15, 10))

        for widget in ("armies", "kind 0"):
            user.push(widget)
        user.xdotool("mousemove", *map(round, user.widget("fewer")), "click", "--repeat", 3, "--delay", 1, LEFT)
        user.click(user.pixel_of(0, 0, 6))
        for widget in ("side 0", "with ladders"):
            user.push(widget)
        user.click(user.pixel_of(-15, 0))
        assert user.ask("[session.counts, list(session.notices)]") == [[20, 20], []]
        assert user.ask("moment.crowd.lift") == [6] * 20 + [0] * 20

        # The battle is not begun afresh for this, so both the file and the fight must catch up with it.
        for widget in ("field", "select"):
            user.push(widget)
        user.click(user.pixel_of(11, -14, 3))
        user.push("name")
        user.type("door")
        user.push("tower")
        user.click(user.pixel_of(22, -12, 6))
        user.press("ctrl+z", "ctrl+y")
        save(user, "Scenario", "castle")
        user.ask("session.notices.clear()")
        user.press("Return", *FASTEST)
        digest = user.until("moment.is_end and not transport.playing and moment.result.digest")

        user.press("r")
        user.click(user.pixel_of(*user.ask("moment.centres[0]"), 7))
        user.click(user.pixel_of(11, 12, 6), RIGHT)
        order, x, y = user.ask("moment.frame.herds[['order', 'goal_x', 'goal_y']][0]")
        assert order == Order.MOVE and user.ask(f"session.lens.lift([{x / 65_536}, {y / 65_536}])") == [6]
        user.quit()

    saved = wh.Scenario.load(tmp_path / "castle.toml").to_dict()
    features = saved["field"]["features"]
    assert [table["type"] for table in features] == [*["rampart"] * 4, "gate", "stairs", "rampart"]
    assert (features[4]["side"], features[4]["name"]) == ("blue", "door")
    assert saved["field"]["heightmap"] == "castle-heights.png"
    assert saved["kinds"][saved["herds"][1]["kind"]] == {"base": "swordsman", "climbs": 0.5}
    outcome = json.loads(cli("run", tmp_path / "castle.toml", "--json", "--device", "cpu").out)
    assert outcome["digest"] == digest and outcome["kills"]
