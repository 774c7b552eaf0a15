"""Small scenarios for Hypothesis: herds set round a centre, near enough to meet within a few seconds."""

from math import ceil, cos, dist, hypot, radians, sin, sqrt

from hypothesis import strategies as st
from oracle.ranks import lay_out

BLOCKS = ("line", "column", "square", "wedge")
MOST_FIELD = 16_000


def decimals(least, most):
    return st.integers(round(least * 1000), round(most * 1000)).map(lambda thousandths: thousandths / 1000)


def mostly(usual, whole):
    """Between the `usual` bounds, or now and then anywhere within the `whole`, or at one of its ends."""
    choices = [decimals(*usual)] * 6 + [decimals(*whole), st.sampled_from(whole)]
    return st.sampled_from(choices).flatmap(lambda choice: choice)


kinds = st.fixed_dictionaries(
    {
        "health": mostly((20, 120), (0.001, 1_000_000)),
        "speed": mostly((2, 7), (0, 40)),
        "radius": mostly((0.25, 0.7), (0.1, 4)),
        "damage": mostly((10, 60), (0, 1_000_000)),
        "reach": mostly((0.05, 1.5), (0, 20)),
        "attack_interval": mostly((0.11, 1.3), (0.05, 3600)),
        "hit_chance": mostly((0.4, 0.9), (0, 1)),
        "armor": mostly((0, 60), (0, 100)),
    }
)


def bounding_radius(herd, radius):
    if herd["formation"] in BLOCKS:
        places = lay_out(herd["formation"], herd["count"], herd.get("width"))
        return max(hypot(*place) for place in places) * herd["spacing"] / 2 + radius
    return (sqrt(herd["count"]) + 0.5) * herd["spacing"] + radius


@st.composite
def orders_for(draw, herd, herds, centre, words):
    allowed = {"circle": ("hold", "advance"), "mob": ("hold", "advance", "attack", "skirmish")}.get(
        herd["formation"], words
    )
    order = {"order": draw(st.sampled_from([word for word in words if word in allowed] or allowed))}
    if order["order"] in ("move", "withdraw", "retire"):
        start, share = draw(st.sampled_from(herds))["at"], draw(decimals(0, 1))
        order["to"] = [round(near + (far - near) * share, 3) for near, far in zip(start, centre, strict=True)]
    foes = [other["name"] for other in herds if other["side"] != herd["side"]]
    if order["order"] in ("attack", "skirmish") and draw(st.integers(0, 3)) == 3:
        order["target"] = draw(st.sampled_from(foes))
    return order


@st.composite
def skirmishes(draw, *, words, formations, apart=(0, 5), eventful=False, most=14, fars=(0, 30, 7000), margins=None):
    """Herds of up to `most` men, under the orders in `words`. An `eventful` one has reinforcements and later orders."""
    stats = {f"kind {number}": draw(kinds) for number in range(draw(st.integers(1, 3)))}
    sides = draw(st.integers(2, 4))
    far = draw(st.sampled_from(fars))
    centre = draw(decimals(-far, far)), draw(decimals(-far, far))
    herds, circles = [], []
    for number in range(draw(st.integers(max(sides, 3), 5))):
        kind = draw(st.sampled_from(list(stats)))
        radius = stats[kind]["radius"]
        herd = {
            "name": f"herd {number}",
            "side": f"side {number % sides}",
            "kind": kind,
            "count": most - draw(st.integers(0, most - 1)),
            "formation": draw(st.sampled_from(formations)),
            "spacing": radius * draw(mostly((2, 3.2), (2, 8))),
            "arrives": draw(st.sampled_from([0, 0, 0, 0.35, 2.15])) if eventful else 0,
        }
        if herd["formation"] in BLOCKS and draw(st.booleans()):
            herd["width"] = draw(st.integers(1, 6))
        # Round angles make ties between neighbours.
        angle = 150 * number + draw(st.sampled_from([0, 30, 120]) | decimals(0, 360))
        herd["facing"] = angle + 180 + draw(st.just(0) | mostly((-20, 20), (-180, 180)))
        size, distance = bounding_radius(herd, radius), draw(decimals(*apart))
        while True:
            herd["at"] = [centre[0] + distance * cos(radians(angle)), centre[1] + distance * sin(radians(angle))]
            herd["at"] = [round(part, 3) for part in herd["at"]]
            if all(dist(herd["at"], at) > size + other for at, other in circles):
                break
            distance += 0.5
        herds.append(herd)
        circles.append((herd["at"], size))
    margin = draw(st.sampled_from(margins or [0, 0, 40, MOST_FIELD]))
    half = [max(abs(centre[axis]), *(abs(at[axis]) + size for at, size in circles)) + margin for axis in (0, 1)]
    orders = []
    for herd in herds:
        herd |= draw(orders_for(herd, herds, centre, words))
        for tick in sorted(draw(st.sets(st.integers(1, 80), max_size=2))) if eventful else ():
            order = {"time": herd["arrives"] + tick / 20, "herd": herd["name"]}
            order |= draw(orders_for(herd, herds, centre, words))
            orders.append(order | draw(st.fixed_dictionaries({}, optional={"facing": decimals(0, 360)})))
    field = {"size": [min(ceil(2 * part), MOST_FIELD) for part in half]}
    if not any(herd["arrives"] == 0 for herd in herds):
        herds[0]["arrives"] = 0
    if any(herd["arrives"] for herd in herds):
        field["size"] = [min(side + 60, MOST_FIELD) for side in field["size"]]
    return {"seed": draw(st.integers(0, 2**32 - 1)), "field": field, "kinds": stats, "herds": herds, "orders": orders}
