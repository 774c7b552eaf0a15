// From simulation state to a Frame. It writes nothing that the rules read.

// All but the centre, which `export_centres` adds up afterwards.
fn export_herd(h: i32) {
    let herd = &herds[h];
    let row = h * FRAME_HERD_WORDS;
    let spirit = max(herd.morale - herd.losses - herd.shock, 0);
    let alive = atomicLoad(&counters[herd.tally + TALLY_ALIVE]);
    atomicStore(&frame_herds[row + FRAME_HERD_X], select(0, herd.centre_x, alive == 0));
    atomicStore(&frame_herds[row + FRAME_HERD_Y], select(0, herd.centre_y, alive == 0));
    atomicStore(&frame_herds[row + FRAME_HERD_HEADING], herd.heading);
    atomicStore(&frame_herds[row + FRAME_HERD_ALIVE], alive);
    atomicStore(&frame_herds[row + FRAME_HERD_FIGHTING], herd.fighting);
    atomicStore(&frame_herds[row + FRAME_HERD_ORDER], herd.order);
    atomicStore(&frame_herds[row + FRAME_HERD_GOAL_X], herd.goal_x);
    atomicStore(&frame_herds[row + FRAME_HERD_GOAL_Y], herd.goal_y);
    atomicStore(&frame_herds[row + FRAME_HERD_TARGET], herd.quarry - 1);
    atomicStore(&frame_herds[row + FRAME_HERD_MORALE], select(spirit * 100 / herd.morale, NONE, herd.morale == 0));
    atomicStore(&frame_herds[row + FRAME_HERD_ROUTING], herd.routing);
}

fn export_centres(group: i32) {
    var first = group * COUNT_GROUP;
    let end = min(first + COUNT_GROUP, tables[SOLDIER_COUNT]);
    while first < end {
        let h = bodies[first].herd;
        let herd_end = min(end, herds[h].first + herds[h].count);
        let alive = atomicLoad(&counters[herds[h].tally + TALLY_ALIVE]);
        var x = 0;
        var y = 0;
        for (var i = first; i < herd_end; i++) {
            if is_standing(bodies[i].look) {
                x += divided(bodies[i].x, alive);
                y += divided(bodies[i].y, alive);
            }
        }
        atomicAdd(&frame_herds[h * FRAME_HERD_WORDS + FRAME_HERD_X], x);
        atomicAdd(&frame_herds[h * FRAME_HERD_WORDS + FRAME_HERD_Y], y);
        first = herd_end;
    }
}

fn export_soldier(i: i32) {
    let me = &bodies[i];
    let herd = &herds[me.herd];
    let age = min(atomicLoad(&counters[herd.world_tally + WORLD_TICKS]) - me.since, 0xFFFF);
    let interval = select(herd.interval, herd.shot_interval, look_shooting(me.look));
    let swing = min(slope_of(interval - min(me.timer, interval), interval) << 2, 0xFFFF);
    let moved = scratch_moved(me.scratch) && is_standing(me.look);
    let row = &frame_soldiers[i];
    row.x = me.x;
    row.y = me.y;
    row.motion = bitcast<u32>(select(0, minds[i].motion, moved));
    row.look = bitcast<u32>(me.look & FRAME_LOOK_MASK);
    row.badge = bitcast<u32>(me.herd | (age << 16));
    row.beat = bitcast<u32>(wear_odometer(minds[i].wear) | (swing << 16));
    let first = arrows_of(i, me.herd);
    for (var slot = first; slot < first + herd.arrow_slots; slot++) {
        let arrow = &arrows[slot];
        // A miss comes down up to 2 m from its man.
        let stray = select(0x8080, scramble(arrow.x ^ arrow.victim ^ slot), arrow.damage == 0);
        let shown = &frame_arrows[slot];
        shown.from_x = select(arrow.x, 0, arrow.timing == 0);
        shown.from_y = select(arrow.y, 0, arrow.timing == 0);
        shown.to_x = select(bodies[arrow.victim].x + (((stray & 255) - 128) << 10), 0, arrow.timing == 0);
        shown.to_y = select(bodies[arrow.victim].y + ((((stray >> 8) & 255) - 128) << 10), 0, arrow.timing == 0);
        shown.flown = timing_flown(arrow.timing);
        shown.flight = timing_flight(arrow.timing);
    }
}
