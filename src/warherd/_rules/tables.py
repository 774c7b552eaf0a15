"""The tables that kernels read and write. Rules declare their columns, and `layouts` places those in buffers."""

from warherd._ground.plots import tables as tables
from warherd._kernel.language import Packed, Table, Words

soldiers = Table("soldier")  # by `i`, which counts through every world; an id counts within one
inboxes = Table("inbox")  # by `i`: what others did to him in this tick
herds = Table("herd")  # by `h`
arrows = Table("arrow")
neighbours = Table("neighbour")  # by `n`, sorted by cell: a soldier as he was at the end of the last tick
totals = Table("total")  # one row

# These go by the first word of a row, which a herd's column of the same name holds. All may be changed atomically.
worlds = Table("world")
tallies = Table("tally")
musters = Table("muster")  # what one muster adds up for a herd

counters = Words("counters")
grid_words = Words("grid_words")

look = Packed("soldier", "look")
scratch = Packed("soldier", "scratch")
route = Packed("soldier", "route")
wear = Packed("soldier", "wear")
manner = Packed("neighbour", "manner")
identity = Packed("neighbour", "identity")

frame_soldiers = Table("frame_soldier")
frame_arrows = Table("frame_arrow")
frame_herds = Table("frame_herd")
