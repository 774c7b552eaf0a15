"""What Hypothesis may add to a skirmish from users' own rules: protection, blasts, effects, raising and conditions."""

from hypothesis import strategies as st
from oracle.arms import bows, factors
from oracle.skirmishes import decimals, mostly, orders_for

TYPES = "melee", "missile", "fire"
TAGS = "living", "mounted", "elder"  # the last is also the name of a base
EFFECTS = "fire", "second", "third", "fourth"  # the first is also a type, for want of its own


def often(**values):
    """A table with about three in four of these keys."""
    kept = st.fixed_dictionaries({key: st.integers(0, 3) for key in values})
    return kept.flatmap(lambda odds: st.fixed_dictionaries({key: values[key] for key in values if odds[key] < 3}))


def table(required=None, **optional):
    return st.builds(dict.__or__, st.fixed_dictionaries(required or {}), often(**optional))


def bows_with(**values):
    return st.builds(dict.__or__, bows(), often(**values))


types, effect_names = st.sampled_from(TYPES), st.sampled_from(EFFECTS)
damages, seconds = mostly((5, 60), (0, 1_000_000)), mostly((0.05, 2), (0, 3000))
splashes = often(radius=mostly((1, 6), (0, 50)), friendly_fire=st.booleans(), knockback=mostly((0, 4), (0, 20)))
multipliers = mostly((0.3, 2.5), (0, 20))
effects = often(
    duration=seconds,
    damage=mostly((-25, 60), (-1_000_000, 1_000_000)),
    morale=mostly((-60, 40), (-1000, 1000)),
    multiply=often(
        speed=multipliers,
        damage=multipliers,
        attack_interval=mostly((0.3, 2.5), (0.05, 20)),
        hit_chance=multipliers,
        damage_taken=multipliers,
    ),
)

PROTECTION = {
    "damage_type": types,
    "block": st.dictionaries(types, mostly((1, 40), (0, 1_000_000)), min_size=1),
    "resist": st.dictionaries(types, mostly((-80, 80), (-1000, 100)), min_size=1),
    "lifesteal": mostly((0.1, 1), (0, 20)),
}
AIMING = {"damage_type": types, "min_range": mostly((2, 9), (0, 2000)), "focus": st.sampled_from([True, True, False])}
BLASTS = {"splash": splashes, "on_death": table({"damage": damages}, damage_type=types, splash=splashes)}
DOSING = {
    "inflicts": effect_names,
    "aura": table({"effect": effect_names}, radius=mostly((1, 10), (0, 50)), on=st.sampled_from(["enemies", "allies"])),
    "traits": st.lists(
        table({"effect": effect_names}, health_below=mostly((0.4, 1), (0, 1)), after_fighting=seconds), max_size=2
    ),
}
RAISING = {"raises": table({"delay": mostly((0, 1), (0, 3000))}, chance=mostly((0.6, 1), (0, 1)))}


@st.composite
def with_own_rules(draw, skirmishes):
    """Adds teams and tags, and whatever the kinds' keys need: effects to name, and kinds to raise."""
    data = draw(skirmishes)
    names = list(data["kinds"])
    for kind in data["kinds"].values():
        # Tables merge with those of a base, which the oracle does not state.
        kind.pop("base", None)
        kind |= draw(st.fixed_dictionaries({}, optional={"base": st.just("elder")}))
        kind["tags"] = draw(st.lists(st.sampled_from(TAGS), unique=True))
    tags = sorted({tag for kind in data["kinds"].values() for tag in kind["tags"]} | {"elder"})
    for kind in data["kinds"].values():
        kind["bonus"] = draw(st.dictionaries(st.sampled_from(tags + names), factors, max_size=3))
        if "raises" in kind:
            kind["raises"] |= draw(often(kind=st.sampled_from(names)))
        if bow := kind.get("ranged"):
            if bow.get("min_range", 0) >= bow["range"]:
                bow["min_range"] = bow["range"] * 0.9
            if "min_range" in bow and draw(st.booleans()):
                kind["damage"] = 0
        if "on_death" in kind and "inflicts" in kind:
            kind["on_death"]["inflicts"] = draw(effect_names)
    if any(DOSING.keys() & (kind.keys() | kind.get("ranged", {}).keys()) for kind in data["kinds"].values()):
        choosy = {"affects": st.lists(st.sampled_from(tags + names), min_size=1, max_size=2, unique=True)}
        choosy = st.fixed_dictionaries({}, optional=choosy | {"damage_type": types})
        data["effects"] = {name: draw(effects) | draw(choosy) for name in EFFECTS}
    data["kinds"]["elder"] = {key: data["kinds"][names[0]][key] for key in PLAIN}
    if any(herd["side"] == "side 2" for herd in data["herds"]) and draw(st.integers(0, 3)) < 3:
        ally(draw, data)
    return data


PLAIN = "health", "speed", "radius", "damage", "reach", "attack_interval", "hit_chance", "armor"


def ally(draw, data):
    friend = draw(st.sampled_from(["side 0", "side 1"]))
    is_named = draw(st.booleans())
    data["sides"] = (
        {"side 2": {"team": "league"}, friend: {"team": "league"}} if is_named else {"side 2": {"team": friend}}
    )
    sides = {herd["name"]: herd["side"] for herd in data["herds"]}
    for order in data["herds"] + data["orders"]:
        if {sides[order.get("herd", order.get("name"))], sides.get(order.get("target"))} == {"side 2", friend}:
            del order["target"]


@st.composite
def shapes(draw, herds):
    x, y = (part + draw(decimals(-2, 2)) for part in draw(st.sampled_from(herds))["at"])
    size = draw(mostly((1, 6), (0.01, 1000)))
    corners = [[x - size, y - size], [x + size, y - size / 2], [x, y], [x + size / 3, y + size], [x - size, y + size]]
    rect = [x - size, y + size / 2, x + size, y - size / 2]
    return draw(st.sampled_from([{"circle": [x, y, size]}, {"rect": rect}, {"polygon": corners}]))


@st.composite
def conditions(draw, herds, depth=0):
    keys = ["engaged", "alive_below", "inside", "dead", "routing", "after"] + ["all", "any"] * (depth < 2)
    key = draw(st.sampled_from(keys))
    if key in ("all", "any"):
        when = {key: draw(st.lists(conditions(herds, depth + 1), min_size=1, max_size=3))}
    elif key == "after":
        when = {key: draw(mostly((0, 4), (0, 1_000_000)))}
    else:
        values = {"alive_below": mostly((0.5, 1), (0.001, 1)), "inside": shapes(herds)}
        herd = draw(st.sampled_from(herds))
        when = draw(st.sampled_from([{"herd": herd["name"]}, {"side": herd["side"]}]))
        when = when | {key: draw(values.get(key, st.sampled_from([True, True, True, False])))}
    return when | draw(st.fixed_dictionaries({}, optional={"seconds": mostly((0, 1.5), (0, 1_000_000))}))


@st.composite
def with_conditions(draw, skirmishes):
    """The last herds may wait for a condition. Each herd has an order that does, and some sides an objective."""
    data = draw(skirmishes)
    herds = data["herds"]
    data["field"]["size"] = [min(side + 60, 16_000) for side in data["field"]["size"]]
    for number, herd in enumerate(herds):
        if number > 1 and draw(st.booleans()):
            herd["when"] = draw(conditions(herds[:number]))
        order = draw(orders_for(herd, herds, herds[0]["at"], ("attack", "move", "hold", "advance", "withdraw")))
        timing = {"time": draw(st.sampled_from([0, 0.15, 0.5])), "when": draw(conditions(herds))}
        data["orders"].append(order | timing | {"herd": herd["name"]})
    sides = draw(st.lists(st.sampled_from([herd["side"] for herd in herds]), max_size=2))
    data["objectives"] = [{"side": side, "when": draw(conditions(herds))} for side in sides]
    if data["seed"] % 3 == 0:
        # Few herds are wiped out in so short a battle, unless they are frail.
        data["kinds"][herds[0]["kind"]]["health"] = 1
        data["orders"].append(
            {"herd": herds[1]["name"], "order": "hold", "time": 0, "when": {"herd": herds[0]["name"], "dead": True}}
        )
    return data
