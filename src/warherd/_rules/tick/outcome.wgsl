// The end of a tick, and of the battle.

// A rout if any of the beaten got away with their lives.
fn manner_of_defeat(first: i32, winner: i32) -> i32 {
    for (var h = first; h < first + herds[first].world_herds; h++) {
        let herd = &herds[h];
        if herd.side != winner && atomicLoad(&counters[herd.tally + TALLY_DEAD]) < herd.count {
            return ROUT;
        }
    }
    return ANNIHILATION;
}

// Count the tick. On the deciding one, halt the world, so that the host finds it there however far it ran on.
fn judge(world: i32) {
    let first = tables[WORLD_HERDS + world];
    let herd = &herds[first];
    let tally = herd.world_tally;
    if atomicLoad(&counters[tally + WORLD_NOW]) == NONE {
        return;
    }
    let ticks = atomicLoad(&counters[tally + WORLD_NOW]) + 1;
    atomicStore(&counters[tally + WORLD_NOW], ticks);
    atomicStore(&counters[tally + WORLD_TICKS], ticks);
    if atomicLoad(&counters[tally + WORLD_REASON]) != UNDECIDED {
        return;
    }
    var standing = 0;
    var winner = NONE;
    for (var side = 0; side < herd.sides; side++) {
        if atomicLoad(&counters[tally + WORLD_STANDING + side]) != 0 {
            standing += 1;
            winner = side;
        }
    }
    var reason = UNDECIDED;
    if standing < min(herd.sides, 2) {
        reason = manner_of_defeat(first, winner);
        atomicStore(&counters[tally + WORLD_WINNER], winner + 1);
    } else if ticks - atomicLoad(&counters[tally + WORLD_BUSY]) >= STALEMATE_TICKS {
        reason = STALEMATE;
    } else if ticks >= herd.time_limit {
        reason = TIME_LIMIT;
    }
    if reason != UNDECIDED {
        atomicStore(&counters[tally + WORLD_REASON], reason);
        atomicStore(&counters[tally + WORLD_NOW], NONE);
    }
}
