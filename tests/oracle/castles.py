"""Small random sieges. The wall runs north and south before it is turned, and the besiegers come from the west."""

from oracle.staged import herd
from rules.watching import Stage

BOW = {"range": 16, "damage": 12, "interval": 0.6, "hit_chance": 0.7, "speed": 40}
STONE = {"range": 40, "min_range": 5, "damage": 30, "interval": 1.1, "hit_chance": 0.6, "speed": 35, "arc": True}
KINDS = {
    "guard": {"health": 150, "shield": 50, "damage": 15},
    "bow": {"ranged": BOW, "damage": 8},
    "coward": {"morale": 12, "climbs": 2.5, "speed": 4},
    "raider": {"climbs": 3, "shield": 50, "health": 120, "speed": 4, "siege": 0},
    "sapper": {"siege": 0.9, "speed": 4},
    "horse": {"radius": 0.7, "speed": 7, "mass": 6, "charge": 1, "health": 150},
    "ram": {"radius": 1.2, "mass": 20, "speed": 3.5, "health": 600, "siege": 3, "reach": 1},
    "ogre": {"radius": 0.7, "climbs": 2, "health": 400, "splash": {"radius": 2.5, "knockback": 3}, "siege": 0.5},
    "engine": {"radius": 1.2, "damage": 0, "siege": 4, "ranged": STONE | {"splash": {"radius": 3, "knockback": 3}}},
    "mortar": {"damage": 0, "ranged": STONE | {"splash": {"radius": 4, "knockback": 5, "friendly_fire": True}}},
    "cannon": {"damage": 0, "siege": 2, "ranged": BOW | {"damage": 30}},
    "gun": {"siege": 0.7, "ranged": {"range": 12, "damage": 30, "interval": 0.5, "hit_chance": 0.8, "ammo": 9}},
    "lobber": {"ranged": BOW | {"arc": True}},
}
BESIEGERS = "raider", "raider", "coward", "sapper", "bow", "gun", "lobber", "horse"
ENGINES = "ram", "engine", "mortar", "cannon", "ogre"


def castle(dice, stage):
    def health():
        return {"health": dice.choice([60, 250, 700])} if dice.random() < 0.7 else {}

    height, end = dice.choice([2, 3, 4.3, 6]), dice.choice([14, 30, 30])
    gate = {"name": "gate"} | dice.choice([{"side": "blue"}] * 3 + [{"side": "red"}, {}])
    features = [
        stage.block("rampart", -2, -14, 2, 12) | {"name": "curtain", "height": height} | health(),
        stage.block("gate", -2, -2.2, 2, 2.2) | gate | health(),
        {"type": "rampart", "circle": [*stage.point((0, 13.5)), 3], "height": height + dice.choice([1, 3])} | health(),
        stage.block("stairs", 2, -12, dice.uniform(5, 9), dice.uniform(-10.5, -9)),
        stage.block("wall", -0.3, -30, 0.3, -14) | health(),
    ]
    if end > 14:
        features.append(stage.block(dice.choice(["water", "rock", "wall"]), -1, 16, 1, end))
    if dice.random() < 0.6:
        features.append(stage.block("stairs", 1, 7, 7, 9.5))
    if height > 4:
        inner = stage.block("gate", height - 1.5, -2.2, height - 1, 2.2) | {"side": "blue", "health": 60}
        features += [inner, *(stage.block("wall", 1, y, height - 1, y + 0.6) for y in (-2.8, 2.2))]
    return features


def ground(dice, stage):
    found = {"features": castle(dice, stage)}
    if dice.random() < 0.4:
        found |= {"greys": [[dice.randrange(65536) for _ in range(4)] for _ in range(3)], "height": 3}
    return found


def siege(dice):
    """The arguments of `staged.fight`."""
    stage = Stage(dice.choice([0, 90, dice.uniform(0, 360), dice.uniform(0, 360)]), (dice.uniform(-1, 1), 0.3))

    herds, orders = [], []

    def enlist(side, kind, count, at, facing, words, goals=()):
        """One that is sent anywhere is told how to stand there, or its order might be fitted to a rampart."""
        word = dice.choice([each for each in words if each != "skirmish" or "ranged" in KINDS[kind]])
        shape = {"width": min(count, 3), "facing": (facing + stage.degrees) % 360}
        if word in ("move", "retire"):
            to = stage.point(dice.choice(goals))
            orders.append({"time": 0.05, "herd": f"herd {len(herds)}", "order": word, "to": to} | shape)
            word = "hold"
        spacing = max(2.1 * KINDS[kind].get("radius", 0), 1)
        herds.append(herd(side, count, stage.point(at), order=word, kind=kind, spacing=spacing, **shape))

    inside, aloft, outside = [(9, 0), (8, 13)], [(0, -7), (0, 6), (0, 13.5)], [(-9, 0), (-7, -12)]
    guarding, goals = ("hold", "hold", "attack", "move"), [*inside, *aloft, *outside, (0, 0)]
    enlist("blue", dice.choice(["guard", "guard", "coward"]), 3, (-0.9, -7), 180, guarding, goals)
    enlist("blue", dice.choice(["bow", "bow", "guard"]), 3, (-0.9, 6), 180, guarding, goals)
    enlist("blue", dice.choice(["guard", "coward", "bow", "horse"]), 4, (7, 0), 180, guarding, goals)
    storming = ("attack",) * 6 + ("move", "move", "skirmish", "advance", "retire")
    for y in (-7, 0.5, 7):
        kind = dice.choice(BESIEGERS)
        enlist("red", kind, 2 if kind == "horse" else 5, (-5.5, y), 0, storming, [*inside, *aloft])
    for y in (-4, 4):
        enlist("red", dice.choice(ENGINES), 1, (-11, y), 0, ("attack",))
    if herds[3]["order"] == "attack" and dice.random() < 0.3:
        herds[3]["target"] = "herd 2"
    when = {"broken": dice.choice(["gate", "curtain"])}
    orders += [
        {"time": 0, "herd": "herd 2", "order": "attack", "when": when},
        {"time": dice.uniform(2, 9) // 0.5 / 2, "herd": "herd 4", "order": dice.choice(["attack", "hold"])},
    ]
    return herds, {"size": (40, 40), "ground": ground(dice, stage), "orders": orders} | KINDS
