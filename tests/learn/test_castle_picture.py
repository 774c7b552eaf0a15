import warherd as wh
from warherd._battle.checkpoint import opening_of
from warherd._learn.picture import Painter


def test_the_flat_picture_shows_a_gate_and_then_a_breach_in_one_section():
    features = [
        {"type": "gate", "side": "blue", "rect": [-2, 8, 2, 12]},
        {"type": "rampart", "rect": [-2, -16, 2, 16], "health": 50},
    ]
    herds = [{"side": side, "kind": "swordsman", "count": 1, "at": [x, 0]} for side, x in (("red", -9), ("blue", 9))]
    scenario = wh.Scenario.from_dict({"format": 2, "field": {"size": [40, 40], "features": features}, "herds": herds})
    state, painter = opening_of(scenario, 1).state, Painter()

    def colors():
        picture = painter.paint(scenario, state, None)
        return [tuple(picture[round(252 - y * 456 / 40), 320]) for y in (10, -4, -12)]

    gate, near, far = colors()
    state.sections["broken_at"][1] = 1
    assert gate != near == far and colors()[0] == gate and colors()[1:].count(far) == 1
