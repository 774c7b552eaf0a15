"""The units of simulation state."""

TICKS_PER_SECOND = 20
METRE = 65_536  # position steps
TURN = 65_536  # heading steps: 0 is east, a quarter is north
CERTAIN = 1 << 24  # a probability of one
NEAR_METRE = 256  # steps of the narrowed positions that neighbour tests use
UNIT = 1 << 14  # the length of a direction vector
HEALTH_POINT = 1024
MAX_DAMAGE = (1 << 30) - 1  # more than any health
WHOLE = 10_000  # a factor of one
TIMER_TICK = 4096  # timer steps, so that an interval need not be whole ticks
