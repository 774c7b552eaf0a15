"""The records of simulation state. Every field is an i32, and every default is zero."""

from warherd._schema.layout import Flags, Layout, Scalar


def _record(name: str, *fields: str) -> Layout:
    scalars: dict[str, Scalar] = dict.fromkeys(fields, "i32")
    return Layout(name, **scalars)


# The first five fields are a frame's. stall: ticks spent running on the spot. settled: he stands where he should.
# blocked: he waits for room. pain: ticks until he can flinch again.
LOOK = Flags("look", heading=16, state=3, presence=2, shooting=1, routing=1, stall=2, settled=1, blocked=1, pain=5)
# Notes that only save time, so are neither stored nor digested. seat: his number in his cell.
# calm: no enemy can come in reach before the next muster. plain: nor can a bulky soldier come near.
SCRATCH = Flags("scratch", seat=24, calm=1, plain=1, steps_up=1, moved=1, charging=1)
# waypoint: counted from 1. drag: percent of speed lost. loose: he has left the ranks. veers_left: his way round others.
ROUTE = Flags("route", waypoint=12, drag=7, in_range=1, loose=1, veers_left=1, momentum=5, push_ticks=4)
# ahead: the man before him in his file, as id + 1.
FILE = Flags("file", ahead=24, push_heading=8)
WEAR = Flags("wear", shots=16, odometer=16)

# A soldier is two records in two buffers, so that 4,000,000 fit a binding of 128 MiB. Most ticks need only the first.
BODY = _record("Body", "x", "y", "herd", "look", "health", "timer", "since", "scratch")
# aim: where he walks when loose. place (half spacings), mark (metres; where he shoots) and motion are pairs of i16.
MIND = _record("Mind", "aim_x", "aim_y", "place", "mark", "motion", "file", "route", "wear")

# A soldier as others saw him at the end of the last tick: narrowed position above 10 more bits, and his id.
NEIGHBOUR = _record("Neighbour", "x_radius", "y_manner", "identity")
MANNER = Flags("manner", side=4, running=1, settled=1)
IDENTITY = Flags("identity", id=24, heading=8)

# damage: 0 for a miss. A row whose `flight` is 0 is free.
ARROW = _record("Arrow", "x", "y", "victim", "damage", "timing")
TIMING = Flags("timing", flown=16, flight=16)

# A word of the ground's map. room and sky: plots to the nearest obstacle, and to the nearest wall or rock.
# waypoint: the nearest, counted from 1. In a solid plot the low 22 bits hold the index of the nearest open one.
PLOT = Flags("plot", room=8, waypoint=14, sky=8, forest=1, solid=1)

# A herd's row repeats its world's and its kind's constants: WebGPU allows only 8 buffers, and it saves two lookups.
WORLD_CONSTANTS = (
    *("world_first", "world_herd", "world_herds", "world_tally", "sides", "troops", "seed", "time_limit"),
    *("half_x", "half_y", "ground", "relief", "inbox", "kills"),
    *("cell_first", "cell_mask", "cell_shift", "cell_spread", "levels", "top_level"),
    *("plain_radius", "bulky_radius", "plain_step", "bulky_step", "pushable", "longest_range"),
)
KIND_CONSTANTS = (
    *("health", "step", "radius", "damage", "reach", "interval", "windup", "hit_chance", "unarmored", "morale"),
    *("mass", "impact", "brace", "flank", "rear", "shield", "cleave", "bonus", "bulky"),
    *("shot_range", "shot_damage", "shot_interval", "shot_chance", "ammo", "arrow_step", "arrow_slots"),
)
HERD_CONSTANTS = ("first", "count", "side", "kind", "troop", "tally", "arrow_first", "half_spacing")
HERD_STATE = (
    # Its order. quarry: the herd that it attacks, counted from 1.
    *("order", "quarry", "goal_x", "goal_y", "goal_heading", "formation", "width", "extent"),
    # The moving centre of its formation.
    *("anchor_x", "anchor_y", "heading", "course", "marching", "halted", "loose", "drag", "detours", "detouring"),
    # What the last muster found. The box and the gap to the enemy are narrowed.
    *(
        "centre_x",
        "centre_y",
        "west",
        "south",
        "east",
        "north",
        "gap",
        "fighting",
        "beset",
        "running",
        "wiped_out",
        "noted_x",
        "noted_y",
        "noted_span",
    ),
    *("routing", "was_routing", "routed_at", "at_bay", "shock", "losses"),
)
HERD = _record("Herd", *WORLD_CONSTANTS, *KIND_CONSTANTS, *HERD_CONSTANTS, *HERD_STATE)

LAYOUTS = (BODY, MIND, NEIGHBOUR, ARROW, HERD)
FLAGS = (LOOK, SCRATCH, ROUTE, FILE, WEAR, MANNER, IDENTITY, TIMING, PLOT)

# The buffers in binding order, with the layout of a row; None is a plain word. Only `counters` is atomic.
BUFFERS: dict[str, Layout | None] = {
    "bodies": BODY,
    "minds": MIND,
    "neighbours": NEIGHBOUR,
    "arrows": ARROW,
    "herds": HERD,
    "starts": None,
    "tables": None,
    "counters": None,
}
