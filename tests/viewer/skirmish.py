LEFT_WING, RIGHT_WING, FOE = range(3)

SKIRMISH = {
    "name": "Skirmish",
    "field": {"size": [120, 100]},
    "herds": [
        {"name": "left", "side": "red", "kind": "swordsman", "count": 36, "at": [-16, 10], "order": "hold"},
        {"name": "right", "side": "red", "kind": "swordsman", "count": 36, "at": [-16, -10], "order": "hold"},
        {"name": "foe", "side": "blue", "kind": "swordsman", "count": 24, "at": [18, 0], "order": "hold"},
    ],
}

# With an order still to come there is no stalemate, however late a slow machine is in pausing.
STANDOFF = SKIRMISH | {"time_limit": 9000, "orders": [{"time": 8000, "herd": "foe", "order": "hold"}]}

ALLIANCE = STANDOFF | {
    "sides": {"ally": {"team": "red", "color": "#c0392b"}},
    "herds": [herd | {"side": "ally"} if herd["name"] == "right" else herd for herd in SKIRMISH["herds"]],
    "objectives": [{"side": "blue", "when": {"side": "blue", "inside": {"circle": [18, 0, 8]}, "seconds": 8500}}],
}
