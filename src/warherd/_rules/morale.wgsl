// Morale belongs to the herd: losses wear it down for good, and shock for a while.

fn sees_friends_run(h: i32) -> bool {
    let herd = &herds[h];
    for (var other = herd.world_herd; other < herd.world_herd + herd.world_herds; other++) {
        let friends = &herds[other];
        if friends.was_routing == 0 || friends.side != herd.side || other == h {
            continue;
        }
        let across = max(friends.west - herd.east, herd.west - friends.east);
        if max(across, max(friends.south - herd.north, herd.south - friends.north)) <= PANIC_DISTANCE {
            return true;
        }
    }
    return false;
}

fn update_morale(h: i32) {
    let herd = &herds[h];
    let tick = tick_of(h);
    let alive = atomicLoad(&counters[herd.tally + TALLY_ALIVE]);
    if herd.morale == 0 || tick == NONE || alive == 0 {
        return;
    }
    let losses = share_of(herd.count - alive, herd.count);
    let shaken = share_of(min(atomicLoad(&counters[herd.tally + TALLY_SHAKEN]), herd.count), herd.count);
    atomicStore(&counters[herd.tally + TALLY_SHAKEN], 0);
    herd.shock += ((losses - herd.losses) >> 1) + (shaken >> 1) - ((herd.shock + 31) >> 5);
    herd.shock += share_of(herd.beset, herd.count) / BESET_DIVISOR;
    herd.losses = losses;
    // A herd has neither a gap nor a box before its first muster.
    if herd.routing == 0 && herd.gap != 0 && sees_friends_run(h) {
        herd.shock += PANIC_SHOCK;
    }
    let spirit = herd.morale - losses - herd.shock;
    let is_safe = herd.gap > RALLY_DISTANCE && tick - herd.routed_at >= RALLY_TICKS;
    let standing = herd.world_tally + WORLD_STANDING + herd.side;
    // Men who cannot get away would otherwise stand for ever, and plug the gap that they fill.
    let is_cornered = 3 * herd.running < alive && tick - herd.routed_at >= CORNERED_TICKS;
    if herd.routing == 0 && spirit <= 0 && herd.at_bay == 0 {
        herd.routing = 1;
        herd.routed_at = tick;
        herd.loose = 1;
        herd.course = (herd.course + TURN / 2) & 0xFFFF;
        atomicAdd(&counters[standing], -alive);
    } else if herd.routing != 0 && (is_cornered || (is_safe && 4 * spirit >= herd.morale)) {
        herd.at_bay = i32(is_cornered);
        herd.routing = 0;
        atomicAdd(&counters[standing], alive);
    }
}
