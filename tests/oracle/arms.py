"""What Hypothesis may add to a skirmish: bows, charges, morale and the ground."""

from math import dist

from hypothesis import strategies as st
from oracle.plots import outline_of
from oracle.skirmishes import bounding_radius, decimals, mostly

factors = mostly((0.5, 3), (0, 20))


@st.composite
def bows(draw):
    bow = {
        "range": draw(mostly((6, 40), (0.01, 2000))),
        "damage": draw(mostly((5, 40), (0, 1_000_000))),
        "interval": draw(mostly((0.2, 1.3), (0.05, 3600))),
        "hit_chance": draw(mostly((0.4, 0.9), (0, 1))),
    }
    if draw(st.booleans()):
        # The longest range needs fast arrows, or too many would be in the air.
        bow["speed"] = max(draw(mostly((15, 80), (1, 5000))), bow["range"] / 10)
    return bow | draw(st.fixed_dictionaries({}, optional={"ammo": st.sampled_from([3, 1, 8, 0])}))


MISSILES = {"ranged": bows(), "shield": mostly((20, 70), (0, 100))}
CHARGES = {
    "charge": factors,
    "mass": mostly((0.5, 8), (0.1, 1000)),
    "brace": factors,
    "flank": factors,
    "rear": factors,
    "cleave": st.integers(2, 8),
}
REGENERATION = {"regeneration": mostly((0.3, 40), (0, 1_000_000))}
MORALE = {"morale": mostly((5, 50), (0.001, 1000))}


@st.composite
def armed(draw, skirmishes, traits):
    """The first herd's kind has all the traits, and the others most. A kind may have a bonus, or a base."""
    data = draw(skirmishes)
    names = list(data["kinds"])
    for name, kind in data["kinds"].items():
        is_first = name == data["herds"][0]["kind"]
        kind |= {key: draw(values) for key, values in traits.items() if is_first or draw(st.integers(0, 3)) < 3}
        if draw(st.booleans()):
            kind["bonus"] = draw(st.dictionaries(st.sampled_from(names), factors, min_size=1))
        elif name != names[0] and not {"ranged", "bonus"} & set(data["kinds"][names[0]]):
            kind["base"] = names[0]
    return data


@st.composite
def features(draw, centre):
    x, y = (part + draw(decimals(-6, 6)) for part in centre)
    kind = draw(st.sampled_from(["wall", "forest", "water", "rock"]))
    shape = draw(st.sampled_from(["rect", "circle", "polygon"]))
    size = 12 if kind == "forest" else 4
    if shape == "circle":
        return {"type": kind, "circle": [x, y, draw(decimals(0.1, size))]}
    if shape == "rect":
        width, depth = draw(st.permutations([draw(decimals(0.01, size)), -draw(decimals(size, 3 * size))]))
        return {"type": kind, "rect": [x, y, x + width, y + depth]}
    corners = ((1, 0.2), (0.1, 1), (-1, -0.1), (0.3, -1))[:: draw(st.sampled_from([1, -1]))]
    arms = [draw(decimals(0.2, 2 * size)) for _ in corners]
    return {
        "type": kind,
        "polygon": [[x + arm * dx, y + arm * dy] for arm, (dx, dy) in zip(arms, corners, strict=True)],
    }


def may_hold(feature, herd, radius):
    axes = zip(*outline_of(feature), strict=True)
    nearest = [min(max(at, min(axis) / 256), max(axis) / 256) for at, axis in zip(herd["at"], axes, strict=True)]
    return dist(nearest, herd["at"]) < bounding_radius(herd, radius) + 0.5


@st.composite
def on_ground(draw, skirmishes):
    """With hills, and features between the herds. Obstacles that a herd might start in become forest."""
    data = draw(skirmishes)
    centre = [sum(herd["at"][axis] for herd in data["herds"]) / len(data["herds"]) for axis in (0, 1)]
    data["field"]["features"] = draw(st.lists(features(centre), min_size=2, max_size=4))
    for feature in data["field"]["features"]:
        if any(may_hold(feature, herd, data["kinds"][herd["kind"]]["radius"]) for herd in data["herds"]):
            feature["type"] = "forest"
    data["field"]["height"] = draw(mostly((2, 20), (0, 2000)))
    dice = draw(st.randoms(use_true_random=True))
    columns, rows = draw(st.integers(2, 40)), draw(st.integers(2, 40))
    data["field"]["greys"] = [[dice.randrange(65536) for _ in range(columns)] for _ in range(rows)]
    return data
