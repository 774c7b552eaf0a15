// Ranks. A herd's anchor marches and wheels, and each soldier makes for his place about it.

fn on_field(h: i32, x: i32, y: i32) -> vec2i {
    let herd = &herds[h];
    return vec2i(clamped(x, -herd.half_x, herd.half_x), clamped(y, -herd.half_y, herd.half_y));
}

// His place in a formation with this centre, which faces along the unit vector `front`.
fn place_about(i: i32, h: i32, centre: vec2i, front: vec2i) -> vec2i {
    let place = unpaired(minds[i].place);
    let half_spacing = herds[h].half_spacing;
    let ahead = place.x * half_spacing;
    let aside = place.y * half_spacing;
    let x = centre.x + times_unit(ahead, front.x) - times_unit(aside, front.y);
    return on_field(h, x, centre.y + times_unit(ahead, front.y) + times_unit(aside, front.x));
}

fn place_now(i: i32, h: i32) -> vec2i {
    let herd = &herds[h];
    return place_about(i, h, vec2i(herd.anchor_x, herd.anchor_y), direction_of(herd.heading));
}

fn is_loose(i: i32, h: i32) -> bool {
    return herds[h].loose != 0 || route_loose(minds[i].route);
}

fn keeps_ranks(i: i32, h: i32) -> bool {
    return herds[h].order >= ATTACK && !is_loose(i, h);
}

// The half of closing up that reads the man ahead. He may write his own place only in a later pass.
fn notice_gap(i: i32, h: i32) {
    let ahead = file_ahead(minds[i].file);
    var steps_up = false;
    if ahead != 0 {
        let leader = herds[h].world_first + ahead - 1;
        let ranks_apart = unpaired(minds[leader].place).x - unpaired(minds[i].place).x;
        steps_up = ranks_apart > 2 || !is_standing(bodies[leader].look);
    }
    bodies[i].scratch = scratch_with_steps_up(bodies[i].scratch, steps_up);
}

fn close_gap(i: i32, h: i32) {
    let mind = &minds[i];
    let leader = herds[h].world_first + file_ahead(mind.file) - 1;
    if is_standing(bodies[leader].look) {
        mind.place = (mind.place & ~0xFFFF) | ((mind.place + 2) & 0xFFFF);
    } else {
        mind.place = minds[leader].place;
        mind.file = file_with_ahead(mind.file, file_ahead(minds[leader].file));
    }
}

// Front to the way while there is far to go, unless the wheel would take longer than it is worth.
fn heading_wanted(h: i32, way: i32, remaining: i32) -> i32 {
    let herd = &herds[h];
    var wanted = way;
    if herd.order != ATTACK {
        if remaining < 2 * herd.extent + 2 * CONTACT {
            return herd.goal_heading;
        }
        if abs(turn_between(way, herd.goal_heading)) > TURN / 4 + WHEEL_SLACK {
            wanted = way + TURN / 2;
        }
    }
    let turn = abs(turn_between(herd.heading, wanted));
    let arc = (turn >> 6) * (herd.extent >> 2) / TURNS_PER_RADIAN;
    return select(wanted, herd.heading, turn < WHEEL_SLACK || 2 * arc > remaining);
}

fn march(h: i32) {
    let herd = &herds[h];
    let tick = tick_of(h);
    if tick == NONE {
        return;
    }
    let alive = atomicLoad(&counters[herd.tally + TALLY_ALIVE]);
    let second = tick / SECOND;
    if second * SECOND == tick {
        atomicStore(&counters[herd.tally + TALLY_HISTORY + (second & (HISTORY_SAMPLES - 1))], alive);
    }
    herd.marching = 0;
    if herd.order < ATTACK || herd.loose != 0 || herd.halted != 0 || alive == 0 {
        return;
    }
    var way = herd.course;
    var remaining = min(herd.gap, FAR >> 8) << 8;
    if herd.order != ATTACK {
        way = bearing(herd.goal_x - herd.anchor_x, herd.goal_y - herd.anchor_y);
        remaining = length_of(herd.goal_x - herd.anchor_x, herd.goal_y - herd.anchor_y);
    }
    // The outermost man walks the wheel and the march together, and can go no faster than the rest.
    var stride = herd.step * (100 - herd.drag) / 100;
    if stride == 0 {
        return;
    }
    let extent = max(herd.extent, 1);
    let rate = max((stride >> u32(i32(remaining != 0))) * TURNS_PER_RADIAN / extent, 1);
    let turn = clamped(turn_between(herd.heading, heading_wanted(h, way, remaining >> 8)), -rate, rate);
    stride -= min(abs(turn) * herd.extent / TURNS_PER_RADIAN, stride >> 1);
    let shift = polar(stride, way);
    var anchor = on_field(h, herd.anchor_x + shift.x, herd.anchor_y + shift.y);
    if herd.order != ATTACK && remaining <= stride {
        anchor = vec2i(herd.goal_x, herd.goal_y);
    }
    herd.marching = i32(turn != 0 || anchor.x != herd.anchor_x || anchor.y != herd.anchor_y);
    herd.heading = (herd.heading + turn) & 0xFFFF;
    herd.anchor_x = anchor.x;
    herd.anchor_y = anchor.y;
}
