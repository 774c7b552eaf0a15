// The roll call before scouting, and what each herd makes of it after.

fn is_lagging(i: i32, h: i32) -> bool {
    let place = place_now(i, h);
    let me = &bodies[i];
    return !is_within(narrowed(place.x - me.x), narrowed(place.y - me.y), herds[h].half_spacing >> 7);
}

// Add some soldiers of one herd to its tallies, and mark their squares.
fn count_some(h: i32, first: i32, end: i32, tick: i32) {
    let herd = &herds[h];
    let alive = atomicLoad(&counters[herd.tally + TALLY_ALIVE]);
    var centre = vec2i(0, 0);
    var low = vec2i(FAR, FAR);
    var high = vec2i(-FAR, -FAR);
    var marked = low;
    var fighting = 0;
    var front = vec2i(0, 0);
    var outward = 0;
    var running = 0;
    var settled = 0;
    var lagging = 0;
    var drag = 0;
    for (var i = first; i < end; i++) {
        let me = &bodies[i];
        if !is_standing(me.look) {
            continue;
        }
        let spot = spot_of(i);
        let square = square_of(spot);
        if square.x != marked.x || square.y != marked.y {
            mark_square(h, square, tick);
            marked = square;
        }
        // Each adds his share of the mean, since the sum would not fit.
        centre = vec2i(centre.x + divided(me.x, alive), centre.y + divided(me.y, alive));
        low = vec2i(min(low.x, spot.x), min(low.y, spot.y));
        high = vec2i(max(high.x, spot.x), max(high.y, spot.y));
        let fights = look_state(me.look) == STRIKE && !look_shooting(me.look);
        if fights {
            fighting += 1;
        }
        if USES_MORALE && fights && herd.morale != 0 {
            let heading = look_heading(me.look);
            let facing = polar(WAY_UNIT, heading);
            front = vec2i(front.x + facing.x, front.y + facing.y);
            let from_centre = bearing(me.x - herd.centre_x, me.y - herd.centre_y);
            outward += select(-1, 1, abs(turn_between(from_centre, heading)) < TURN / 4);
        }
        running += i32(look_state(me.look) == RUN);
        settled += i32(look_settled(me.look) && !look_blocked(me.look));
        if herd.order > ATTACK || (herd.order == ATTACK && herd.loose == 0) {
            notice_gap(i, h);
            if keeps_ranks(i, h) {
                lagging += i32(is_lagging(i, h));
                drag += route_drag(minds[i].route);
            }
        }
    }
    if low.x == FAR {
        return;
    }
    atomicAdd(&counters[herd.tally + TALLY_X], centre.x);
    atomicAdd(&counters[herd.tally + TALLY_Y], centre.y);
    atomicMax(&counters[herd.tally + TALLY_WEST], FAR - low.x);
    atomicMax(&counters[herd.tally + TALLY_SOUTH], FAR - low.y);
    atomicMax(&counters[herd.tally + TALLY_EAST], FAR + high.x);
    atomicMax(&counters[herd.tally + TALLY_NORTH], FAR + high.y);
    atomicAdd(&counters[herd.tally + TALLY_FIGHTING], fighting);
    atomicAdd(&counters[herd.tally + TALLY_FRONT_X], front.x);
    atomicAdd(&counters[herd.tally + TALLY_FRONT_Y], front.y);
    atomicAdd(&counters[herd.tally + TALLY_OUTWARD], outward);
    atomicAdd(&counters[herd.tally + TALLY_RUNNING], running);
    atomicAdd(&counters[herd.tally + TALLY_SETTLED], settled);
    atomicAdd(&counters[herd.tally + TALLY_LAGGING], lagging);
    atomicAdd(&counters[herd.tally + TALLY_DRAG], drag);
}

// A group of soldiers at a time, so that a herd's tallies are not fought over.
fn count_herds(group: i32) {
    var first = group * COUNT_GROUP;
    let end = min(first + COUNT_GROUP, tables[SOLDIER_COUNT]);
    while first < end {
        let h = bodies[first].herd;
        let herd_end = min(end, herds[h].first + herds[h].count);
        let tick = tick_of(h);
        if tick != NONE {
            count_some(h, first, herd_end, tick);
        }
        first = herd_end;
    }
}

// How many fight with their backs to each other: facing outward, in ways that cancel. A circle is made for it.
fn beset_in(h: i32) -> i32 {
    let herd = &herds[h];
    if herd.formation == CIRCLE || atomicLoad(&counters[herd.tally + TALLY_OUTWARD]) <= 0 {
        return 0;
    }
    let front = length_of(atomicLoad(&counters[herd.tally + TALLY_FRONT_X]),
        atomicLoad(&counters[herd.tally + TALLY_FRONT_Y]));
    return max(3 * herd.fighting / 4 - front / WAY_UNIT, 0);
}

fn sum_up(h: i32) {
    let herd = &herds[h];
    let tick = tick_of(h);
    if tick == NONE {
        return;
    }
    herd.fighting = atomicLoad(&counters[herd.tally + TALLY_FIGHTING]);
    herd.beset = beset_in(h);
    herd.running = atomicLoad(&counters[herd.tally + TALLY_RUNNING]);
    herd.was_routing = i32(herd.routing != 0 && atomicLoad(&counters[herd.tally + TALLY_ALIVE]) != 0);
    herd.wiped_out = i32(atomicLoad(&counters[herd.tally + TALLY_DEAD])
        + atomicLoad(&counters[herd.tally + TALLY_FLED]) == herd.count);
    if atomicLoad(&counters[herd.tally + TALLY_ALIVE]) == 0 {
        return;
    }
    herd.centre_x = atomicLoad(&counters[herd.tally + TALLY_X]);
    herd.centre_y = atomicLoad(&counters[herd.tally + TALLY_Y]);
    herd.west = FAR - atomicLoad(&counters[herd.tally + TALLY_WEST]);
    herd.south = FAR - atomicLoad(&counters[herd.tally + TALLY_SOUTH]);
    herd.east = atomicLoad(&counters[herd.tally + TALLY_EAST]) - FAR;
    herd.north = atomicLoad(&counters[herd.tally + TALLY_NORTH]) - FAR;
    // When nearly all have arrived and nobody moves, the rest are stuck among the ranks.
    let alive = atomicLoad(&counters[herd.tally + TALLY_ALIVE]);
    let astray = alive - atomicLoad(&counters[herd.tally + TALLY_SETTLED]);
    let quiet = herd.running == 0 && herd.fighting == 0 && herd.routing == 0;
    herd.detouring = i32(herd.order > ATTACK && quiet && astray != 0 && 2 * astray < alive && herd.detours < DETOURS);
    herd.detours += herd.detouring;
    let span = herd.east - herd.west + herd.north - herd.south;
    let moved = length_of(herd.centre_x - herd.noted_x, herd.centre_y - herd.noted_y) >> 8;
    if max(moved, abs(span - herd.noted_span) >> 1) > PROGRESS {
        herd.noted_x = herd.centre_x;
        herd.noted_y = herd.centre_y;
        herd.noted_span = span;
        note_action(h, tick - 1);
    }
}

// March in ranks until contact, or until the men disagree on where the enemy is. Archers halt in range.
fn lead_attack(h: i32, alive: i32, agreement: i32) {
    let herd = &herds[h];
    let in_range = atomicLoad(&counters[herd.tally + TALLY_IN_RANGE]);
    let enough = select(10 * in_range >= 9 * alive, 2 * in_range >= alive, herd.halted != 0);
    herd.halted = i32(herd.gap == FAR || enough || (in_range != 0 && 2 * herd.gap <= herd.shot_range));
    let astray = agreement < alive * (WAY_UNIT >> 1) || abs(turn_between(herd.heading, herd.course)) > FLANK_ARC;
    if herd.gap != FAR && (herd.gap <= CONTACT || herd.fighting != 0 || (astray && herd.halted == 0)) {
        herd.loose = 1;
    }
}

fn command(h: i32) {
    let herd = &herds[h];
    let alive = atomicLoad(&counters[herd.tally + TALLY_ALIVE]);
    if tick_of(h) == NONE || alive == 0 {
        return;
    }
    let way = vec2i(atomicLoad(&counters[herd.tally + TALLY_WAY_X]), atomicLoad(&counters[herd.tally + TALLY_WAY_Y]));
    if herd.order == ATTACK || herd.morale != 0 {
        herd.gap = FAR - atomicLoad(&counters[herd.tally + TALLY_NEARNESS]);
        if herd.routing == 0 {
            herd.course = select(bearing(way.x, way.y), herd.heading, herd.gap == FAR);
        }
    }
    if herd.order == ATTACK && herd.loose == 0 {
        lead_attack(h, alive, length_of(way.x, way.y));
    }
    var pace = 100 - atomicLoad(&counters[herd.tally + TALLY_DRAG]) / alive;
    if 8 * atomicLoad(&counters[herd.tally + TALLY_LAGGING]) > alive {
        pace = pace * SLOW_PACE / 100;
    }
    herd.drag = 100 - pace;
    for (var word = TALLY_X; word < TALLY_HISTORY; word++) {
        atomicStore(&counters[herd.tally + word], 0);
    }
}
