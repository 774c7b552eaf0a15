"""The numbers that several rules use. docs/rules.md says what they do."""

from warherd._schema import limits, units
from warherd._schema.enums import Formation, Order, Presence, State

METRE, NEAR_METRE, TURN, UNIT = units.METRE, units.NEAR_METRE, units.TURN, units.UNIT
WHOLE, CERTAIN, TIMER_TICK, SECOND = units.WHOLE, units.CERTAIN, units.TIMER_TICK, units.TICKS_PER_SECOND
MAX_DAMAGE, HEALTH_POINT = units.MAX_DAMAGE, units.HEALTH_POINT
MOST_FACTOR, LEAST_INTERVAL_FACTOR = 20 * WHOLE, WHOLE // 20
IDLE, RUN, STRIKE, DEATH, PAIN = map(int, State)
WAITING, ON_FIELD, FLED, UNRAISED = map(int, Presence)
HOLD, ADVANCE, ATTACK, MOVE, WITHDRAW, SKIRMISH, RETIRE = map(int, Order)
CIRCLE = int(Formation.CIRCLE)
UNDECIDED, ANNIHILATION, ROUT, STALEMATE, TIME_LIMIT, OBJECTIVE = range(6)
BLOW, SHOT, LAST_BLAST = WEAPONS = range(3)  # what a hit comes from
NONE = -1
FAR = (1 << 30) - 1  # more than any distance
FINE_LIMIT, NARROW_LIMIT = limits.MAX_FIELD * METRE, limits.MAX_FIELD * NEAR_METRE  # twice as far as any field reaches

# Time, in ticks.
MUSTER_TICKS = 10
PAIN_TICKS = 6
HISTORY_SAMPLES = 16

# Lengths are narrowed from here on, unless they are multiples of METRE.
CORE_MARGIN = 8  # covers the rounding of two positions and two steps
ARRIVED, NEAR_ENOUGH = METRE // 32, METRE // 4  # to stop at a place, and to stay stopped
MOST_STEP = limits.MAX_SPEED * METRE // SECOND
SHOVE_STEP = METRE * 3 // SECOND  # the fastest that a slow man is pushed
CONTACT = 12 * NEAR_METRE
CLOSE = 4 * NEAR_METRE
STIRRING_REACH = 16 * NEAR_METRE  # nobody rests within this of one who stirs, on either axis
IMMOVABLE = (1 << 17) - 1  # a weight
WAY_UNIT = 128  # the length of a direction that is added to a herd's

VEER = TURN // 12
WHEEL_SLACK = TURN // 64
FRONT_ARC, FLANK_ARC = TURN // 6, TURN // 3

# The coarse map.
SQUARE_SHIFT = 11  # 8 m
SQUARE = 1 << SQUARE_SHIFT
STAMPS = 2047

# The grid.
CHUNK_SHIFT = 6
CHUNK = 1 << CHUNK_SHIFT

# Soldiers to an invocation.
COUNT_GROUP = 32
SCOUT_GROUP = 8

# The first words of `counters`: the grid's cursor, and then some that an engine may use.
CURSOR, CURSOR_WORDS = 0, 16
