"""Many battles at once, on the world axis."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from warherd._battle.arena import Arena
from warherd._battle.commanders import Staff
from warherd._battle.result import Result
from warherd._battle.world import World
from warherd._engine.pace import Pace
from warherd._gpu.adapters import Adapter, adapter_for_simulation
from warherd._gpu.device import open_gpu
from warherd._rules.layouts import EVERY_RULE
from warherd._scenario.plan import NEVER
from warherd._scenario.scenario import Scenario, compiled_of
from warherd._schema.units import TICKS_PER_SECOND
from warherd._state.arrangement import world_bytes
from warherd._state.quantise import lookups_of

_BUFFER_BYTES = 64 << 20  # in the largest buffer: within every adapter's limit
# A leg is the ticks that a GPU is given for one wait. Ctrl-C and the progress bar may have to wait for its end.
_LEG_SECONDS = 1.0
_SMALL_ARENA = 50_000  # soldiers. Their legs do not go by the clock, so a slow device waits no more often
_EARLY_LEG = 15 * TICKS_PER_SECOND

Staffing = Callable[[int, World], Staff]


def fight_many(
    battles: Sequence[tuple[Scenario, int]], *, device: str = "auto", staffing: Staffing | None = None
) -> Iterator[tuple[int, Result]]:
    """Fight each scenario and seed to its end. Yields its index and its result, as each is decided.

    `staffing` gives a battle its commanders, from its index and its world.
    """
    adapter = adapter_for_simulation(device, sum(compiled_of(scenario).plan.soldiers for scenario, _ in battles))
    hardware = adapter is not None and not adapter.software
    # A CPU is fastest while a batch fits its cache; a GPU needs a large one to keep busy.
    most_soldiers = 2_000_000 if hardware else 100_000
    most_bytes = min(_BUFFER_BYTES, open_gpu(adapter).max_binding) if adapter else _BUFFER_BYTES
    batch: list[int] = []
    used: Counter[str] = Counter()
    placed: dict[int, object] = {}  # the lookups that the batch has already, by id
    for index, (scenario, _) in enumerate(battles):
        with compiled_of(scenario).named_in_errors():
            plan = compiled_of(scenario).plan
            lookups = {id(words): words for words in lookups_of(plan).values()}
        # Any other world of the batch may bring in a rule, and with it columns for all.
        needs = Counter(world_bytes(plan, EVERY_RULE) | {"soldiers": plan.soldiers})
        grown = used + needs + Counter(tables=sum(lookups[key].nbytes for key in lookups.keys() - placed.keys()))
        if batch and (grown["soldiers"] > most_soldiers or max(grown.values()) > most_bytes):
            yield from _fight_batch(battles, batch, adapter, staffing)
            batch, placed, grown = [], {}, needs + Counter(tables=sum(words.nbytes for words in lookups.values()))
        batch.append(index)
        placed.update(lookups)
        used = grown
    if batch:
        yield from _fight_batch(battles, batch, adapter, staffing)


def _fight_batch(
    battles: Sequence[tuple[Scenario, int]], indices: list[int], adapter: Adapter | None, staffing: Staffing | None
) -> Iterator[tuple[int, Result]]:
    worlds = [World.opening(compiled_of(battles[index][0]).plan, battles[index][1]) for index in indices]
    staffs = [staffing(index, world) for index, (world, _) in zip(indices, worlds, strict=True)] if staffing else []
    decided: list[tuple[int, int, Result]] = []  # a heap, by ticks and then by index
    while worlds:
        arena, legs = Arena(adapter, worlds), Pace(_LEG_SECONDS)
        try:
            # Decided worlds cost little, but not nothing: once they are half, the rest move to a smaller arena.
            while 2 * len(arena.running) > len(worlds):
                before = list(arena.running)
                most = _take_turns(arena, staffs) if staffs else NEVER
                if adapter:
                    _run_leg(arena, legs, most)
                else:
                    arena.advance(min(most, arena.worlds[before[0]].plan.time_limit))
                for w in before:
                    if result := arena.worlds[w].result:
                        heapq.heappush(decided, (result.ticks, indices[w], result))
                # Where a batch ends goes by the clock, and the order of a sweep's rows must not.
                hindmost = min((arena.ticks[w] for w in arena.running), default=NEVER)
                while decided and decided[0][0] <= hindmost:
                    yield heapq.heappop(decided)[1:]
            worlds = arena.undecided()
            indices = [indices[w] for w in arena.running]
            staffs = staffs and [staffs[w] for w in arena.running]
        finally:
            arena.engine.close()


def _take_turns(arena: Arena, staffs: Sequence[Staff]) -> int:
    """Ask those whose turn it is. Returns the ticks until the next: worlds that have halted are behind the rest."""
    if due := [w for w in arena.running if staffs[w].next_turn == arena.ticks[w]]:
        view = arena.view(due)
        for w in due:
            if orders := staffs[w].orders(view[arena.slots[w].herds], arena.ticks[w]):
                arena.order_many(w, orders)
    return min(staffs[w].next_turn - arena.ticks[w] for w in arena.running)


def _run_leg(arena: Arena, legs: Pace, most: int) -> None:
    """Ticks after the last world has halted are wasted, so a leg is at most half of what has gone before."""
    ticks = min(
        most,
        max(_EARLY_LEG, arena.tick // 2),
        max(arena.worlds[w].plan.time_limit - arena.ticks[w] for w in arena.running),
        arena.ticks_to_next_order(),
    )
    if arena.soldiers > _SMALL_ARENA:
        ticks = min(ticks, legs.ticks)
    with legs.timing(ticks):
        arena.advance_far(ticks)
