"""Small whole numbers with names. Their values are stored in files: add, never renumber."""

from enum import IntEnum


class State(IntEnum):
    """What a soldier is seen doing."""

    IDLE = 0
    RUN = 1
    ATTACK = 2
    DEATH = 3
    PAIN = 4


class Presence(IntEnum):
    """Where a soldier is. The dead stay on the field."""

    WAITING = 0
    ON_FIELD = 1
    FLED = 2
    UNRAISED = 3  # a row kept for a soldier who may yet be raised from the dead


class Order(IntEnum):
    HOLD = 0
    ADVANCE = 1
    ATTACK = 2
    MOVE = 3
    WITHDRAW = 4
    SKIRMISH = 5
    RETIRE = 6


class Skill(IntEnum):
    """Of a side's general."""

    NOBODY = 0
    EASY = 1
    NORMAL = 2
    HARD = 3


class Formation(IntEnum):
    LINE = 0
    COLUMN = 1
    WEDGE = 2
    SQUARE = 3
    CIRCLE = 4
    MOB = 5


class Scheme(IntEnum):
    """How a general means to win."""

    NONE = 0
    STAND = 1
    HEIGHTS = 2
    GAP = 3
    ADVANCE = 4
    OBJECTIVE = 5
    ASSAULT = 6


class Task(IntEnum):
    """What a general has a herd do."""

    NONE = 0
    OBEY = 1
    WAIT = 2
    FORM_LINE = 3
    TAKE_HEIGHTS = 4
    HOLD_GAP = 5
    ADVANCE = 6
    TAKE_OBJECTIVE = 7
    BRACE = 8
    ATTACK = 9
    FIGHT = 10
    HELP = 11
    SCREEN = 12
    RESERVE = 13
    COMMIT = 14
    GIVE_GROUND = 15
    FOLLOW = 16
    SHOOT = 17
    SHELTER = 18
    SKIRMISH = 19
    HOLD_FIRE = 20
    GUARD_WING = 21
    OUTFLANK = 22
    RIDE_DOWN = 23
    CHARGE_FLANK = 24
    SHUN = 25
    BREAK_OFF = 26
    PURSUE = 27
    HUNT = 28
    KEEP_SAFE = 29
    HOLD_PRIZE = 30
    ESCORT = 31
    STRANDED = 32
    LEAVE = 33
    MAN_WALL = 34
    SHOOT_FROM_WALL = 35
    MEET_LADDERS = 36
    HOLD_WALL = 37
    GUARD_GATE = 38
    HOLD_BREACH = 39
    CLEAR_CASTLE = 40
    SALLY = 41
    RAID = 42
    AWAIT_STORM = 43
    RELIEVE = 44
    BOMBARD = 45
    BATTER = 46
    GUARD_ENGINES = 47
    AWAIT_BREACH = 48
    SWEEP_WALLS = 49
    ESCALADE = 50
    STORM = 51
    REPEL = 52
    BLOCKADE = 53
    COVER_RAM = 54
    SOFTEN = 55
    AWAIT_STORMING = 56
