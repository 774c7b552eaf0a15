"""Every number that the kernels use. Both engines get them from here; docs/rules.md says what they do."""

from warherd._schema import angles, units
from warherd._schema.enums import Formation, Order, Presence, State
from warherd._schema.frame import FRAME_HERD

METRE, NEAR_METRE, TURN, UNIT = units.METRE, units.NEAR_METRE, units.TURN, units.UNIT
WHOLE, CERTAIN, TIMER_TICK, SECOND = units.WHOLE, units.CERTAIN, units.TIMER_TICK, units.TICKS_PER_SECOND
SINE_1, SINE_3, SINE_5 = angles.SINE_1, angles.SINE_3, angles.SINE_5
ARCTAN_1, ARCTAN_3, ARCTAN_5, ARCTAN_7 = angles.ARCTAN_1, angles.ARCTAN_3, angles.ARCTAN_5, angles.ARCTAN_7
IDLE, RUN, STRIKE, DEATH, PAIN = map(int, State)
WAITING, ON_FIELD, FLED = map(int, Presence)
HOLD, ADVANCE, ATTACK, MOVE, WITHDRAW = map(int, Order)
STAGGER = -1  # in place of an order, while he is pushed
ATTACK_ROUND = -2  # likewise, while he attacks by way of a waypoint
CIRCLE = int(Formation.CIRCLE)
UNDECIDED, ANNIHILATION, ROUT, STALEMATE, TIME_LIMIT = range(5)
NONE = -1
FAR = (1 << 30) - 1  # more than any distance
MAX_DAMAGE = (1 << 30) - 1  # more than any health

# A soldier's stages within a tick.
DONE, STAGE_ENGAGE, STAGE_STRIKE, STAGE_WALK = range(4)

# Shaders are compiled without the rules that no world uses: llvmpipe runs every branch, and a GPU gains registers.
USES_GROUND = USES_RELIEF = USES_RANGED = USES_CHARGES = USES_MORALE = USES_BULK = True

# Streams of random numbers. A number belongs to its rule for good.
STREAM_TIE, STREAM_BLOW, STREAM_KILLER, STREAM_VEER = 1, 2, 3, 5
STREAM_SHOT, STREAM_DART, STREAM_VICTIM, STREAM_COVER, STREAM_SQUARE = 6, 7, 8, 9, 10
STREAM_DETOUR, STREAM_SECOND_LOOK = 4, 11
STREAM_CLEAVE = 16  # and the six after it

# Time, in ticks.
MUSTER_TICKS = 10
PAIN_TICKS = 6
WAKE_TICKS = 8
STALL_TICKS = 3
STALEMATE_TICKS = 60 * SECOND
HISTORY_SAMPLES = 16

# Walking. Lengths are narrowed from here on, unless they are multiples of METRE.
SHORTEST_PROBE = 16
WAKING_PROBE = 40
SHORTEST_REACH = 28  # the shortest probe, and the margin between the smallest cores
CORE_MARGIN = 8  # covers the rounding of two positions and two steps
VEER = TURN // 12
VEER_COS_1, VEER_SIN_1, VEER_COS_2, VEER_SIN_2, VEER_COS_3, VEER_SIN_3 = 222, 128, 128, 222, 0, 256
FAVOURING_LEFT, FAVOURING_RIGHT = 0b0111111, 0b1011111  # the headings that he tries
SIDESTEPS = 0b1111110
BARRED_FIRMLY, BARRED_BY_ENEMY, BARRED_BY_TRAFFIC, PASS_ON_THE_RIGHT = 1 << 7, 1 << 8, 1 << 9, 1 << 10
TURN_RATE = TURN // 16
PUSH_STEP = METRE * 3 // SECOND

# Herds.
CONTACT = 12 * NEAR_METRE
ENVELOP = 64 * NEAR_METRE
STRAY = 10 * NEAR_METRE
PROGRESS = NEAR_METRE // 2
DETOURS = 24
SLOW_PACE = 80
WHEEL_SLACK = TURN // 64
TURNS_PER_RADIAN = 41  # heading steps for one fine step of arc at one narrowed step of radius

# Finding the enemy.
SQUARE_SHIFT = 11  # 8 m
SQUARE = 1 << SQUARE_SHIFT
SQUARE_DIAGONAL = 2897
WAY_UNIT = 128
CLOSE = 4 * NEAR_METRE
LOOKOUT_SQUARES = 10  # as far as anybody is wary, so that the sizes of other kinds do not matter
BULKY_BIT = 1 << 16
STAMP_SHIFT = 20
STAMPS = 2047
COUNT_GROUP = 32
SCOUT_GROUP = 8

# Melee and missiles.
FULL_MOMENTUM = 31
CHARGE_MOMENTUM = 16
WALLED_OFF = 8  # enemies behind walls that he passes over
DARTS = 12
WIDEST_SCATTER = 64 * NEAR_METRE
DART_WINDOW = 2 * NEAR_METRE
LAST_DART_WINDOW = 16 * NEAR_METRE
FRONT_ARC, FLANK_ARC = TURN // 6, TURN // 3
BLOW_PER_HEIGHT, SHOT_PER_HEIGHT = 16, 1  # in 1/WHOLE for each narrowed step
OVERKILL = 1 << 30

# Terrain.
PLOT_INDEX_MASK = (1 << 22) - 1
WIDEST_LANE = 24  # metres
WAYPOINT_REACHED = NEAR_METRE
FOREST_DRAG = 40
MAX_DRAG = 80
TRACE_STEPS = 1024

# Morale, in hundredths of a point.
BESET_DIVISOR = 4
PANIC_SHOCK = 50
PANIC_DISTANCE = 40 * NEAR_METRE
RALLY_DISTANCE = 30 * NEAR_METRE
CORNERED_TICKS = 5 * SECOND
RALLY_TICKS = 10 * SECOND

# The grid.
GOLDEN = 0x61C88647  # 2**32 over the golden ratio squared. Rounded to the table's size, rows would soon collide.
CHUNK_SHIFT = 6
CHUNK = 1 << CHUNK_SHIFT
# Above these bits, a cell's count and its start carry the same for odd-numbered sides alone.
COUNT_MASK, START_MASK = (1 << 20) - 1, (1 << 24) - 1

# Words of `tables`: its header; then, from their own offsets, a level of squares, the ground and the relief.
SOLDIER_COUNT, HERD_COUNT, WORLD_COUNT, CHUNK_COUNT, QUEUES, WORLD_HERDS = range(6)
LEVEL_FIRST, LEVEL_COLUMNS, LEVEL_ROWS, LEVEL_WORDS = range(4)
MAP_X, MAP_Y, MAP_SHIFT, MAP_COLUMNS, MAP_ROWS, MAP_WALLS, MAP_NODES, MAP_NODE_FIRST, MAP_WORDS = range(9)

# Words of `counters`: its header and the grid's counts; then, from their own offsets, each record below.
CURSOR = 0  # then the length of each stage's queue
CELL_COUNTS = 16
INBOX_DAMAGE, INBOX_KILLER, INBOX_PUSH, INBOX_WORDS = range(4)
# Those from TALLY_X to TALLY_HISTORY last for one muster. The box and the gap are maxima, to start from zero.
(
    TALLY_ALIVE,
    TALLY_DEAD,
    TALLY_FLED,
    TALLY_SHAKEN,
    TALLY_X,
    TALLY_Y,
    TALLY_WEST,
    TALLY_SOUTH,
    TALLY_EAST,
    TALLY_NORTH,
    TALLY_FIGHTING,
    TALLY_FRONT_X,
    TALLY_FRONT_Y,
    TALLY_OUTWARD,
    TALLY_RUNNING,
    TALLY_SETTLED,
    TALLY_LAGGING,
    TALLY_DRAG,
    TALLY_IN_RANGE,
    TALLY_NEARNESS,
    TALLY_WAY_X,
    TALLY_WAY_Y,
    TALLY_HISTORY,
) = range(23)
TALLY_WORDS = TALLY_HISTORY + HISTORY_SAMPLES
# WORLD_NOW is the tick being fought, or NONE while the world is halted on its result.
WORLD_NOW, WORLD_TICKS, WORLD_REASON, WORLD_WINNER, WORLD_BUSY, WORLD_CUT_SHORT, WORLD_STANDING = range(7)
WORLD_WORDS = WORLD_STANDING + 16

# A frame's herds are summed with atomics, so they are written as words.
FRAME_LOOK_MASK = (1 << 23) - 1
FRAME_HERD_WORDS = FRAME_HERD.words
_word = list(FRAME_HERD.fields).index
FRAME_HERD_X, FRAME_HERD_Y, FRAME_HERD_HEADING = map(_word, ("x", "y", "heading"))
FRAME_HERD_ALIVE, FRAME_HERD_FIGHTING, FRAME_HERD_ORDER = map(_word, ("alive", "fighting", "order"))
FRAME_HERD_GOAL_X, FRAME_HERD_GOAL_Y, FRAME_HERD_TARGET = map(_word, ("goal_x", "goal_y", "target"))
FRAME_HERD_MORALE, FRAME_HERD_ROUTING = map(_word, ("morale", "routing"))
