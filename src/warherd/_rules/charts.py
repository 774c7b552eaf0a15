"""Ways through works. At each muster a herd charts the cost to its goal from every floor, as things then stand.

So a breach needs no new survey. A floor is two *nodes*: 2 * (floor - 1) on the ground, and the next on top.
"""

from warherd._ground.plots import NO_WAY, cost_between, floor_at, home_of, maps, open_spot
from warherd._ground.sites import (
    GATE,
    STAIRS,
    door_row,
    doors,
    floor_row,
    floors,
    link_row,
    links,
    walk_between,
)
from warherd._ground.survey import GIRTHS, floors_in
from warherd._kernel.arithmetic import Vec, clamped, narrowed
from warherd._kernel.language import atomic_add, atomic_max, kernel, root, seldom
from warherd._rules import constants as c
from warherd._rules import works
from warherd._rules.core.sighting import hunted_herd
from warherd._rules.core.wounds import tick_of
from warherd._rules.tables import counters, herds, sections, soldiers, tables, tallies
from warherd._rules.works import (
    HEALTH,
    has_works,
    is_broken,
    is_open_to,
    may_harm,
    own_map,
    section_row,
    section_state,
)
from warherd._scenario.plan import Plan

# A chart has a word of each of these for every node or, of the last, for every door.
WAY, NEXT, TOLL, FROM_DOOR, CHART_PARTS = range(5)
# What follows a node: nothing, one of its doors, or else the floor that is so many more than BY_LINK.
NOWHERE, HERE, BY_DOOR, BY_LINK = 0, 1, 2, 3
DONE = 1 << 16  # a bit of NEXT
# For each team and map: how near it is to each door, and how many of it make for each floor.
NEARNESS, QUEUE, NEWS_PARTS = 0, 2, 3
MAPS = len(GIRTHS)
AT_A_SECTION = 6  # men who can strike one at once
PATIENCE, MOST_SECONDS = 600, 6000  # to break a section
MASONRY = 3  # times over that blows against it count, so that a ram makes for the gate
# For each of the root of a queue. If it counted in full, crowds would swing from door to door and cross each other.
WAIT_BELOW, WAIT_ABOVE = 3 * c.NEAR_METRE, 4 * c.NEAR_METRE
MOST_TOLL = 1 << 24


def chart_words(plan: Plan) -> int:
    return floors_in(plan) * (len(plan.teams) * MAPS * NEWS_PARTS + len(plan.herds) * 2 * CHART_PARTS)


@kernel
def news_word(h: int, team: int, girth: int, part: int) -> int:
    return herds[h].charts + ((team * MAPS + girth) * NEWS_PARTS + part) * herds[h].floors


@kernel
def chart_word(h: int, part: int) -> int:
    herd = herds[h]
    return news_word(h, herd.teams, 0, 0) + ((h - herd.world_herd) * CHART_PARTS + part) * 2 * herd.floors


@kernel
def forget_news(h: int) -> None:
    """Each herd clears its share."""
    word = herds[h].charts + h - herds[h].world_herd
    while word < news_word(h, herds[h].teams, 0, 0):
        counters[word] = 0
        word += herds[h].world_herds


@seldom
def spread_news(h: int, girth: int, ground: int, home: int) -> None:
    """That some of his team have this home."""
    nearness = news_word(h, herds[h].team, girth, NEARNESS)
    for door in range(2 * maps[ground].floors):
        cost = cost_between(ground, doors[door_row(ground, door)].waypoint, home)
        if counters[nearness + door] < NO_WAY - cost:
            atomic_max(counters[nearness + door], NO_WAY - cost)


@kernel
def join_queue(i: int, h: int) -> None:
    if soldiers[i].passage != 0:
        atomic_add(counters[news_word(h, herds[h].team, herds[h].girth, QUEUE) + soldiers[i].passage - 1], 1)


@kernel
def queue_at(h: int, floor: int) -> int:
    """The root of how many of his team make for it. A heavy engine shoulders through them."""
    return (1 - herds[h].is_stolid) * root(counters[news_word(h, herds[h].team, herds[h].girth, QUEUE) + floor - 1])


@kernel
def sighting_word(h: int, ground: int, waypoint: int, team: int) -> int:
    return herds[h].sightings + (maps[ground].waypoints_before + waypoint - 1) * herds[h].teams + team


@kernel
def goal_of(h: int) -> Vec:
    """Of a herd that does not rout, or seek any enemy at all."""
    herd = herds[h]
    about = hunted_herd(h) if herd.order == c.ATTACK else h
    if herd.order > c.ATTACK or about == c.NONE:
        return Vec(narrowed(herd.goal_x), narrowed(herd.goal_y))
    return Vec(narrowed(herds[about].centre_x), narrowed(herds[about].centre_y))


@kernel
def _toll_of(h: int, seconds: int) -> int:
    """How far he could walk in the time."""
    pace = max(herds[h].step * c.SECOND >> 8, c.NEAR_METRE)
    return min(seconds * pace, MOST_TOLL)


@kernel
def _toll_below(h: int, row: int) -> int:
    herd = herds[h]
    section = floors[row].section
    if is_open_to(h, herd.team, section):
        return 0 if floors[row].has_passage != 0 else NO_WAY
    alive = tallies[h].alive
    each = max(
        min(herd.battering, c.FAR // AT_A_SECTION) * min(alive, AT_A_SECTION),
        min(herd.bombarding, c.FAR // alive) * alive,
    )
    if each == 0 or herd.routing != 0 or not may_harm(h, section):
        return NO_WAY
    health = tables[section_row(h, section) + HEALTH]
    seconds = (health - clamped(sections[section_state(h, section)].damage, 0, health)) // each + 1
    is_worth = herd.is_engine != 0 or (seconds <= PATIENCE and floors[row].has_passage != 0)
    is_shunned = floors[row].sort != GATE and herd.battering > herd.bombarding
    if not is_worth:
        return NO_WAY
    if is_shunned:
        return _toll_of(h, MASONRY * min(seconds, MOST_SECONDS))
    # An engine is there to break things, and does not leave off for a breach some way away.
    return _toll_of(h, min(seconds, MOST_SECONDS)) >> 2 * herd.is_engine


@kernel
def shuns_stairs(h: int) -> bool:
    """A ram that chased men up them would leave the gates to others."""
    return herds[h].is_stolid != 0 and herds[h].order == c.ATTACK


@kernel
def _toll_above(h: int, row: int) -> int:
    """A climb counts several times over, for its danger and for the wait at the foot."""
    climb = herds[h].climb
    if floors[row].sort == STAIRS:
        # Not no way, or a ram would not break in to a garrison that is all on the walls.
        return _toll_of(h, PATIENCE) if shuns_stairs(h) else 0
    times = min(2 + (tallies[h].alive >> 5), 6)
    return _toll_of(h, times * floors[row].high // (climb * c.SECOND) + 1) if climb != 0 else NO_WAY


@kernel
def _from_door(h: int, ground: int, door: int, last: int) -> int:
    """To the goal, over the ground alone. `last` is its home, or NONE for any enemy."""
    herd = herds[h]
    row = door_row(ground, door)
    if herd.routing != 0:
        return 0 if doors[row].is_outer != 0 else NO_WAY
    if last != c.NONE:
        return cost_between(ground, doors[row].waypoint, last)
    nearness = 0
    for team in range(herd.teams):
        if team != herd.team:
            nearness = max(nearness, counters[news_word(h, team, herd.girth, NEARNESS) + door])
    return NO_WAY - nearness


@kernel
def _is_goal(h: int, ground: int, floor: int, last: int) -> bool:
    heart = maps[ground].waypoints - maps[ground].floors + floor
    is_held = False
    for team in range(herds[h].teams if last == c.NONE else 0):
        is_held = is_held or (team != herds[h].team and counters[sighting_word(h, ground, heart, team)] != 0)
    return herds[h].routing == 0 and (is_held or heart == last)


@kernel
def _offer(h: int, node: int, cost: int, following: int) -> None:
    if cost < counters[chart_word(h, WAY) + node] and counters[chart_word(h, NEXT) + node] < DONE:
        counters[chart_word(h, WAY) + node] = cost
        counters[chart_word(h, NEXT) + node] = following


@kernel
def _start_chart(h: int, ground: int) -> None:
    """The tolls, and the ways that cross no other floor. A node that he cannot be on is done from the first."""
    herd = herds[h]
    last = c.NONE
    if herd.order != c.ATTACK or hunted_herd(h) != c.NONE:
        goal = goal_of(h)
        last = home_of(ground, goal if floor_at(ground, goal) != 0 else open_spot(ground, goal))
    for node in range(2 * maps[ground].floors):
        counters[chart_word(h, FROM_DOOR) + node] = _from_door(h, ground, node, last)
    for node in range(2 * maps[ground].floors):
        row = floor_row(ground, (node >> 1) + 1)
        is_top = node & 1 != 0
        toll = _toll_above(h, row) if is_top else _toll_below(h, row)
        exists = floors[row].has_top != 0 and not is_broken(h, floors[row].section) if is_top else toll != NO_WAY
        counters[chart_word(h, TOLL) + node] = toll
        counters[chart_word(h, WAY) + node] = NO_WAY
        counters[chart_word(h, NEXT) + node] = NOWHERE if exists else DONE
        # He may bring a rampart down under the enemy, but not under his own goal.
        if _is_goal(h, ground, (node >> 1) + 1, last) and (is_top or toll == 0 or herd.order == c.ATTACK):
            _offer(h, node, 0, HERE)
        for door in range(node & ~1, (node | 1) + 1):
            onward = doors[door_row(ground, door)].depth + counters[chart_word(h, FROM_DOOR) + door]
            _offer(h, node, onward + (toll if is_top else 0), BY_DOOR + (door & 1))


@kernel
def _improved(way: int, following: int, cost: int, walk: int) -> int:
    """Offer a walk to the node that has these words. Returns its way, or NO_WAY if it is done."""
    if counters[following] >= DONE:
        return NO_WAY
    known = counters[way]
    if cost < known:
        counters[way] = cost
        counters[following] = BY_DOOR + (walk & 1)
    return min(cost, known)


@kernel
def _spread_from(h: int, ground: int, node: int) -> int:
    """Offer the way by this node to all the others. Returns the cheapest that is not done, or NONE."""
    ways = chart_word(h, WAY)
    nexts = chart_word(h, NEXT)
    tolls = chart_word(h, TOLL)
    floor = (node >> 1) + 1
    entry = NO_WAY
    if node != c.NONE:
        counters[nexts + node] |= DONE
        entry = counters[ways + node] + counters[tolls + node]
        row = floor_row(ground, floor)
        for number in range(floors[row].first_link, floors[row].last_link):
            link = links[link_row(ground, number)]
            if link.on_top == node & 1:
                cost = (counters[ways + node] if link.on_top != 0 else entry) + link.length
                _offer(h, 2 * link.floor - 2 + link.on_top, cost, BY_LINK + floor)
        entry += queue_at(h, floor) * (WAIT_ABOVE if node & 1 != 0 else WAIT_BELOW)
    least = NO_WAY
    best = c.NONE
    for start in range(maps[ground].floors):
        walk = walk_between(ground, start + 1, floor) if entry < NO_WAY else NO_WAY
        cost = min(entry, NO_WAY) + (walk & ~1)
        # Both nodes in one turn, since a software adapter counts the turns.
        below = _improved(ways + 2 * start, nexts + 2 * start, cost, walk)
        above = _improved(ways + 2 * start + 1, nexts + 2 * start + 1, cost + counters[tolls + 2 * start + 1], walk)
        if min(below, above) < least:
            least = min(below, above)
            best = 2 * start + int(above < below)
    return best


@kernel
def chart(h: int) -> None:
    """By Dijkstra's method."""
    if works.rule and has_works(h) and tick_of(h) != c.NONE and tallies[h].alive != 0:
        ground = own_map(h)
        _start_chart(h, ground)
        node = c.NONE
        while True:
            node = _spread_from(h, ground, node)
            if node == c.NONE:
                break
