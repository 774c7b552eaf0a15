"""Why a herd has its order, in a few words."""

from warherd._schema.enums import Task

REASONS = {Task.NONE: "", Task.OBEY: "obeys another's order", Task.ATTACK: "attacks"}
