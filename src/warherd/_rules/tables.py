"""The tables that kernels read and write. Rules declare their columns, and `layouts` places those in buffers."""

from warherd._ground.plots import tables as tables
from warherd._kernel.language import Packed, Switch, Table, Words

soldiers = Table("soldier")  # by `i`, which counts through every world; an id counts within one
inboxes = Table("inbox")  # by `i`: what others did to him in this tick
herds = Table("herd")  # by `h`
arrows = Table("arrow")
neighbours = Table("neighbour")  # by `n`, sorted by cell: a soldier as he was at the end of the last tick
totals = Table("total")  # one row
clauses = Table("clause")  # the parts of conditions, by a row's first word of `counters`
sections = Table("section")  # of the works, likewise

# These go by `h` too. They and the inboxes are the tables that can be changed atomically.
worlds = Table("world", through=herds)
tallies = Table("tally", through=herds)
musters = Table("muster", through=herds)  # what one muster adds up for a herd

MAIL_WITHOUT_WOUNDS = Switch()  # some rule in use writes to the inboxes of men whom it does not wound
MEN_MAY_REST = Switch()  # every rule in use allows it

counters = Words("counters")
grid_words = Words("grid_words")

look = Packed("soldier", "look")
scratch = Packed("soldier", "scratch")
route = Packed("soldier", "route")
wear = Packed("soldier", "wear")
grip = Packed("soldier", "grip")
manner = Packed("neighbour", "manner")
identity = Packed("neighbour", "identity")
build = Packed("neighbour", "build")

frame_soldiers = Table("frame_soldier")
frame_arrows = Table("frame_arrow")
frame_herds = Table("frame_herd")
frame_lifts = Table("frame_lift")
