"""What each herd sees, in its own frame. Positions are narrow, and features are in 1/ONE until they are written."""

from warherd._ground.plots import height_at, is_clear, open_spot, plot, plot_at, raster_of
from warherd._kernel.arithmetic import Vec, clamped, direction_of, narrowed
from warherd._kernel.language import kernel, root
from warherd._learn.acting import CARRY_ON, WAY_COUNT, WAYS, open_actions, stride_end
from warherd._learn.tables import (
    LOOKS,
    OF_KIND,
    ONE,
    agents,
    features,
    floats,
    marks,
    masks,
    seen,
    sites,
    traits,
    views,
    work,
)
from warherd._rules import constants as c
from warherd._schema.enums import Order

_POINTER = ("ahead", "left", "distance")
_OWN = (
    "present",
    "clock",
    *LOOKS,
    "ammo",
    *(f"order.{order.name.lower()}" for order in Order),
    *(f"{spot}.{part}" for spot in ("field", "friends", "enemies", "objective") for part in _POINTER),
    *(f"{what}.{way}" for what in ("obstacle", "rise") for way in WAYS),
)
_OTHER = ("present", *_POINTER, "faces_ahead", "faces_left", "target", *LOOKS)
_OWN_LOOKS, _AMMO, _ORDER, _FIELD, _FRIENDS, _ENEMIES, _OBJECTIVE, _OBSTACLE, _RISE = map(
    _OWN.index,
    (
        "men",
        "ammo",
        "order.hold",
        "field.ahead",
        "friends.ahead",
        "enemies.ahead",
        "objective.ahead",
        "obstacle.ahead",
        "rise.ahead",
    ),
)
_OWN_WORDS, _OTHER_WORDS, _LOOK_WORDS, _KIND_WORDS = map(len, (_OWN, _OTHER, LOOKS, OF_KIND))
_HALF_DISTANCE, _HALF_MEN = 30 * c.NEAR_METRE, 50  # each is seen as a half
_FOREST = 2 * ONE // 5
# A thread's stretch of `work` has columns as long as a world's herds: x, y and number for a list of enemies and one of
# friends; and then the candidates of a search, and the squared distances of the best and of all.
WORK_COLUMNS = 9


def feature_names(nearest: int) -> tuple[str, ...]:
    others = (f"{whom}_{n + 1}.{name}" for whom in ("enemy", "friend") for n in range(nearest) for name in _OTHER)
    return (*_OWN, *others)


@kernel
def _bits(feature: int) -> int:
    return floats[clamped(feature, -ONE, ONE) + ONE]


@kernel
def _share(part: int, whole: int) -> int:
    """Rounded up, so that a little is never nothing."""
    if part >= whole:
        return ONE
    shift = 10 if whole >= 1 << 20 else 0
    return -(-(max(part, 0) >> shift) * ONE // (whole >> shift))


@kernel
def mark_herds(first: int, end: int, herds: int) -> None:
    """Of these worlds."""
    for h in range(first * herds, end * herds):
        view = views[h]
        if view.alive == 0:
            continue
        mine = traits[h]
        mark = marks[h]
        ahead = direction_of(view.heading)
        mark.x = narrowed(view.x)
        mark.y = narrowed(view.y)
        mark.ahead_x = ahead.x
        mark.ahead_y = ahead.y
        mark.looks[0] = _bits(_share(view.alive, view.alive + _HALF_MEN))
        mark.looks[1] = _bits((_share(view.health, mine.health) * _share(view.alive, mine.count) + ONE - 1) // ONE)
        mark.looks[2] = _bits(_share(view.spirit, mine.spirit))
        mark.looks[3] = _bits(view.routing * ONE)
        mark.looks[4] = _bits(_share(view.fighting, view.alive))
        for n in range(_KIND_WORDS):
            mark.looks[_LOOK_WORDS - _KIND_WORDS + n] = mine.of_kind[n]


@kernel
def _point_at(at: int, h: int, spot: Vec) -> None:
    """The direction as a unit vector, and the distance."""
    me = marks[h]
    span = max(abs(spot.x - me.x), abs(spot.y - me.y))
    shift = 0 if span < 1 << 15 else 8
    dx = (spot.x - me.x) >> shift
    dy = (spot.y - me.y) >> shift
    length = root(dx * dx + dy * dy)
    divisor = max(length, 1) * (c.UNIT // ONE)
    features[at] = _bits((dx * me.ahead_x + dy * me.ahead_y + (divisor >> 1)) // divisor)
    features[at + 1] = _bits((dy * me.ahead_x - dx * me.ahead_y + (divisor >> 1)) // divisor)
    features[at + 2] = _bits(ONE - _HALF_DISTANCE * ONE // ((length << shift) + _HALF_DISTANCE))


@kernel
def _list_living(w: int, herds: int, team: int, friends: bool, at: int) -> int:
    count = 0
    for number in range(herds):
        h = w * herds + number
        if views[h].alive != 0 and (traits[h].team == team) == friends:
            work[at + count] = marks[h].x >> sites[w].shift
            work[at + herds + count] = marks[h].y >> sites[w].shift
            work[at + 2 * herds + count] = number
            count += 1
    return count


@kernel
def _middle_of(w: int, herds: int, at: int, count: int) -> Vec:
    """The mean of the listed herds' centres."""
    x = count >> 1
    y = count >> 1
    for n in range(count):
        x += work[at + n]
        y += work[at + herds + n]
    return Vec(x // max(count, 1) << sites[w].shift, y // max(count, 1) << sites[w].shift)


@kernel
def _furthest_seen(w: int, first: int, spot: Vec, sight: int, nearest: int) -> int:
    """Any so many living herds bound the search, and those of the last step bound it closely."""
    most = 0
    for n in range(nearest):
        other = seen[sight + n]
        if other == c.NONE or views[first + other].alive == 0:
            return 0x7FFFFFFF
        dx = (marks[first + other].x >> sites[w].shift) - spot.x
        dy = (marks[first + other].y >> sites[w].shift) - spot.y
        most = max(most, dx * dx + dy * dy)
    return most


@kernel
def _find_nearest(w: int, herds: int, me: int, listed: int, count: int, own: int, sight: int, nearest: int) -> None:
    """Nearest first; of equals, the first in the scenario."""
    first = w * herds
    spot = Vec(marks[first + me].x >> sites[w].shift, marks[first + me].y >> sites[w].shift)
    limit = _furthest_seen(w, first, spot, sight, nearest)
    candidates = own + 6 * herds
    best = candidates + herds
    squares = best + herds
    found = 0
    for n in range(count):  # apart, so that LLVM makes vectors of it
        dx = work[listed + n] - spot.x
        dy = work[listed + herds + n] - spot.y
        work[squares + n] = dx * dx + dy * dy
    for n in range(count):  # with no branch to mispredict
        work[candidates + found] = n
        found += int(work[squares + n] <= limit)
    kept = 0
    for candidate in range(found):
        n = work[candidates + candidate]
        other = work[listed + 2 * herds + n]
        square = work[squares + n]
        if other == me or (kept == nearest and square >= work[best + kept - 1]):
            continue
        place = min(kept, nearest - 1)
        kept = place + 1
        while place > 0 and work[best + place - 1] > square:
            work[best + place] = work[best + place - 1]
            seen[sight + place] = seen[sight + place - 1]
            place -= 1
        work[best + place] = square
        seen[sight + place] = other
    for n in range(kept, nearest):
        seen[sight + n] = c.NONE


@kernel
def _blank(at: int, words: int) -> None:
    for word in range(at, at + words):
        features[word] = 0


@kernel
def _describe_other(at: int, h: int, other: int) -> None:
    me = marks[h]
    him = marks[other]
    features[at] = _bits(ONE)
    _point_at(at + 1, h, Vec(him.x, him.y))
    features[at + 4] = _bits((him.ahead_x * me.ahead_x + him.ahead_y * me.ahead_y + (1 << 17)) >> 18)
    features[at + 5] = _bits((him.ahead_y * me.ahead_x - him.ahead_x * me.ahead_y + (1 << 17)) >> 18)
    features[at + 6] = _bits(int(views[h].target == traits[other].number) * ONE)
    for n in range(_LOOK_WORDS):
        features[at + _OTHER_WORDS - _LOOK_WORDS + n] = him.looks[n]


@kernel
def _feel_ground(at: int, w: int, h: int) -> None:
    site = sites[w]
    here = Vec(marks[h].x, marks[h].y)
    if site.atlas == 0 and min(site.half_x - abs(here.x), site.half_y - abs(here.y)) > traits[h].stride:
        return
    ground = site.atlas + traits[h].ground
    for way in range(WAY_COUNT):
        end = stride_end(h, way)
        obstacle = ONE if abs(end.x) > site.half_x or abs(end.y) > site.half_y else 0
        if site.atlas != 0 and obstacle == 0:
            obstacle = _FOREST if plot.forest(plot_at(ground, end)) else 0
            if not is_clear(ground, open_spot(ground, here), end, False):
                obstacle = ONE
        features[at + _OBSTACLE + way] = _bits(obstacle)
        if site.relief != 0:
            rise = height_at(raster_of(site.relief), end) - height_at(raster_of(site.relief), here)
            features[at + _RISE + way] = _bits(rise * ONE // traits[h].stride)


@kernel
def _describe_own(at: int, w: int, first: int, h: int) -> None:
    mine = traits[h]
    _blank(at, _OWN_WORDS)
    features[at] = _bits(ONE)
    features[at + 1] = _bits(sites[w].clock)
    for n in range(_LOOK_WORDS):
        features[at + _OWN_LOOKS + n] = marks[h].looks[n]
    ammo = views[h].ammo
    features[at + _AMMO] = _bits(ONE if ammo == c.NONE else _share(ammo, max(mine.ammo, 1)))
    features[at + _ORDER + views[h].order] = _bits(ONE)
    _point_at(at + _FIELD, h, Vec(0, 0))
    if mine.has_place != 0:
        _point_at(at + _OBJECTIVE, h, Vec(mine.place_x, mine.place_y))
    elif mine.prize != c.NONE and views[first + mine.prize].alive != 0:
        _point_at(at + _OBJECTIVE, h, Vec(marks[first + mine.prize].x, marks[first + mine.prize].y))
    _feel_ground(at, w, h)


@kernel
def _observe_world(w: int, herds: int, count: int, nearest: int, team: int, own: int) -> None:
    first = w * herds
    words = _OWN_WORDS + 2 * nearest * _OTHER_WORDS
    enemies = _list_living(w, herds, team, False, own)
    friends = _list_living(w, herds, team, True, own + 3 * herds)
    their_middle = _middle_of(w, herds, own, enemies)
    our_middle = _middle_of(w, herds, own + 3 * herds, friends)
    for number in range(count):
        agent = w * count + number
        h = first + agents[number]
        at = agent * words
        if views[h].alive == 0:
            _blank(at, words)
            features[at + 1] = _bits(sites[w].clock)
            masks[agent] = 1 << CARRY_ON
            continue
        sight = agent * 2 * nearest
        _find_nearest(w, herds, agents[number], own, enemies, own, sight, nearest)
        _find_nearest(w, herds, agents[number], own + 3 * herds, friends, own, sight + nearest, nearest)
        _describe_own(at, w, first, h)
        if friends > 1:
            _point_at(at + _FRIENDS, h, our_middle)
        if enemies != 0:
            _point_at(at + _ENEMIES, h, their_middle)
        for n in range(2 * nearest):
            if seen[sight + n] == c.NONE:
                _blank(at + _OWN_WORDS + n * _OTHER_WORDS, _OTHER_WORDS)
            else:
                _describe_other(at + _OWN_WORDS + n * _OTHER_WORDS, h, first + seen[sight + n])
        masks[agent] = open_actions(w, first, h, sight, nearest)


@kernel
def observe(first: int, end: int, herds: int, count: int, nearest: int, team: int, thread: int) -> None:
    """For a side's so many herds, in these worlds."""
    for w in range(first, end):
        _observe_world(w, herds, count, nearest, team, thread * WORK_COLUMNS * herds)
