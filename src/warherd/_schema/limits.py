"""The most that a scenario may ask for. Each bound keeps the integer arithmetic, or the memory, in range."""

MAX_SOLDIERS = 10_000_000
MAX_LOGGED_SOLDIERS = 4_000_000  # in a battle with a log of deaths, whose places have 22 bits
MAX_HERDS = 4096
MAX_LED_HERDS = 512  # by one general, who weighs each against every other
MAX_SIDES = 16
MAX_TROOPS = 1024  # pairs of side and kind in use
MAX_ORDERS = 100_000
MAX_FIELD = 16_000  # metres a side
MAX_SECONDS = 1_000_000
MAX_SEED = 2**32 - 1
MAX_RANKS = 32_000  # and files

MAX_FEATURES = 2048
MAX_POLYGON_POINTS = 1024
MAX_WAYPOINTS = 2048
MAX_SECTIONS = 128  # of ramparts, stairs, gates and walls with health
LOWEST_WORK, HIGHEST_WORK = 2, 30  # metres
WALL_HEIGHT, RAMPART_HEIGHT = 3.2, 6  # unless they are given
MAX_CLIMB = 10  # metres a second
MAX_HEIGHT = 2000  # metres
MAX_IMAGE_SIDE = 8192

MAX_HEALTH = 1_000_000
MIN_RADIUS = 0.1
MAX_RADIUS = 4
SHORTEST_MODEL, TALLEST_MODEL = 0.1, 50
MAX_ANIMATION_FILES = 64  # of one model
MAX_SOUND_VARIANTS = 8  # of one of a kind's sounds
MAX_SOUND_SECONDS, MAX_SOUNDS_SECONDS = 10, 600  # of one file, and of all
MAX_SOUND_BYTES = 32 << 20
MAX_SPEED = 40
MAX_REACH = 20
MAX_RANGE = 2000
MAX_INTERVAL = 3600
MAX_AMMO = 65_535
MAX_ARROWS_EACH = 256  # in the air at once, from one soldier
MAX_ARROWS = 40_000_000

MAX_EFFECTS = 16  # that the kinds in use can give
MAX_DURATION = 3000  # seconds, whose ticks fit 16 bits
MAX_TRAITS = 8  # of one kind
MAX_TAGS = 32  # of one kind
MAX_DAMAGE_TYPES = 64
MAX_AREA_RADIUS = 50  # of a splash or an aura
MAX_KNOCKBACK = 20
MAX_CONDITIONS = 1024  # with those inside `all` and `any`
MAX_PLACES = 64  # conditions with `inside`
MAX_CONDITION_DEPTH = 4  # of `all` and `any`
MAX_OBJECTIVES = 64

MAX_SCENARIO_BYTES = 4 << 20
MAX_IMAGE_BYTES = 128 << 20
MAX_NESTING = 16
MAX_NAME_LENGTH = 200
