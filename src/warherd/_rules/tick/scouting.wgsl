// Twice a second each soldier looks about him: for the enemy, for a way there, and at the ground under his feet.

// Where the field ends, straight away from what routed the herd.
fn refuge_of(h: i32, spot: vec2i) -> vec2i {
    let herd = &herds[h];
    let way = direction_of(herd.course);
    let edge = vec2i(signed_like(herd.half_x >> 8, way.x), signed_like(herd.half_y >> 8, way.y));
    let to_side = (abs(edge.x - spot.x) << 7) / max(abs(way.x) >> 7, 1);
    let to_end = (abs(edge.y - spot.y) << 7) / max(abs(way.y) >> 7, 1);
    let flight = polar(min(to_side, to_end) + SQUARE, herd.course);
    let x = clamped(spot.x + flight.x, -abs(edge.x), abs(edge.x));
    return vec2i(x, clamped(spot.y + flight.y, -abs(edge.y), abs(edge.y)));
}

// Point him at a narrowed goal, or at the next waypoint on the way there.
fn take_aim(i: i32, h: i32, goal: vec2i) {
    let mind = &minds[i];
    let herd = &herds[h];
    let spot = spot_of(i);
    var aim = goal;
    var waypoint = 0;
    if USES_GROUND && herd.ground != 0 && herd.step != 0 {
        aim = open_spot(herd.ground, goal);
        waypoint = find_way(herd.ground, spot, aim, route_waypoint(mind.route));
    }
    if USES_GROUND && waypoint != 0 {
        let lane = (scramble(i - herd.first) & 255) * min(root(herd.count) >> 1, WIDEST_LANE);
        aim = lane_spot(h, spot, aim, waypoint, lane);
        // Far enough past it that he is still walking at the next muster.
        let beyond = polar((herd.step * MUSTER_TICKS) >> 8, bearing(aim.x - spot.x, aim.y - spot.y));
        aim = vec2i(aim.x + beyond.x, aim.y + beyond.y);
    }
    mind.route = route_with_waypoint(mind.route, waypoint);
    mind.aim_x = aim.x << 8;
    mind.aim_y = aim.y << 8;
}

fn must_break_ranks(i: i32, h: i32, goal: vec2i) -> bool {
    let herd = &herds[h];
    let spot = spot_of(i);
    let fine = place_now(i, h);
    let place = vec2i(narrowed(fine.x), narrowed(fine.y));
    var end = goal;
    if herd.order == ATTACK {
        if !is_within(place.x - spot.x, place.y - spot.y, STRAY) {
            return true;
        }
        if USES_RANGED && herd.shot_range != 0 && !has_ammo(i, h) {
            return true;
        }
        if USES_RANGED && herd.shot_range != 0 && herd.ground != 0 && is_clear(herd.ground, spot, goal, true) {
            // Water between them is no matter to an archer, if he can get in range on this bank.
            let walk = max(length_of(goal.x - spot.x, goal.y - spot.y) - 3 * herd.shot_range / 4, 0);
            let ahead = polar(walk, bearing(goal.x - spot.x, goal.y - spot.y));
            end = vec2i(spot.x + ahead.x, spot.y + ahead.y);
        }
    }
    return !(is_clear(herd.ground, spot, end, false) && is_clear(herd.ground, spot, place, false));
}

// Wings that overlap the enemy go on past his corner, rather than pile up on it.
fn envelop(i: i32, h: i32, enemy: vec2i) {
    let spot = spot_of(i);
    let distance = length_of(enemy.x - spot.x, enemy.y - spot.y);
    let way = bearing(enemy.x - spot.x, enemy.y - spot.y);
    let inward = turn_between(herds[h].course, way);
    let blocked = look_blocked(bodies[i].look);
    var outward = 0;
    if blocked && abs(inward) > VEER {
        outward = min(abs(inward), 2 * VEER);
    } else if distance > CLOSE && abs(inward) < TURN / 4 {
        outward = abs(inward);
    }
    if outward != 0 {
        let aim = polar(distance << 8, way - signed_like(outward, inward));
        minds[i].aim_x = bodies[i].x + aim.x;
        minds[i].aim_y = bodies[i].y + aim.y;
    }
}

// Walk any way at all until the next muster.
fn take_detour(i: i32, h: i32, tick: i32) {
    let me = &bodies[i];
    let mind = &minds[i];
    let way = polar(SQUARE << 8, hash_of(herds[h].seed, tick, i - herds[h].world_first, STREAM_DETOUR) & 0xFFFF);
    mind.aim_x = me.x + way.x;
    mind.aim_y = me.y + way.y;
    mind.route = route_with_loose(mind.route, true);
    me.look = look_with_blocked(me.look, false);
}

fn choose_goal(i: i32, h: i32, enemy: vec2i, tick: i32) {
    let herd = &herds[h];
    let mind = &minds[i];
    let spot = spot_of(i);
    var goal = enemy;
    if USES_MORALE && herd.routing != 0 {
        goal = refuge_of(h, spot);
    } else if herd.order < ATTACK {
        return;
    } else if herd.order != ATTACK {
        let place = place_about(i, h, vec2i(herd.goal_x, herd.goal_y), direction_of(herd.goal_heading));
        goal = vec2i(narrowed(place.x), narrowed(place.y));
    }
    if herd.detouring != 0 && look_blocked(bodies[i].look) {
        take_detour(i, h, tick);
        return;
    }
    if keeps_ranks(i, h) && must_break_ranks(i, h, goal) {
        mind.route = route_with_loose(mind.route, true);
    }
    if is_loose(i, h) {
        take_aim(i, h, goal);
        let engaged = herd.order == ATTACK && herd.routing == 0 && herd.gap <= CONTACT;
        if engaged && route_waypoint(mind.route) == 0 && is_within(goal.x - spot.x, goal.y - spot.y, ENVELOP) {
            envelop(i, h, goal);
        }
    } else {
        mind.aim_x = goal.x << 8;
        mind.aim_y = goal.y << 8;
    }
}

fn choose_mark(i: i32, h: i32, enemy: vec2i, sighting: Sighting, quarry: i32, tick: i32) {
    let herd = &herds[h];
    let mind = &minds[i];
    let spot = spot_of(i);
    var mark = enemy;
    let ready = sighting.apart != FAR && has_ammo(i, h);
    var in_range = ready && is_within(enemy.x - spot.x, enemy.y - spot.y, herd.shot_range);
    if ready && !in_range && quarry == NONE && least_distance(sighting) <= herd.shot_range {
        // The nearest square need not hold the nearest man. One more at each muster keeps the cost bounded.
        let lot = hash_of(herd.seed, tick, i - herd.world_first, STREAM_SECOND_LOOK);
        var about = mark_of(i);
        if !route_in_range(mind.route) {
            about = square_in_range(h, spot, lot, tick);
        }
        var other = NONE;
        if about.x != FAR {
            other = enemy_by_lot(h, spot, about, SQUARE >> 1, ties_at(h, tick));
        }
        in_range = other != NONE;
        if in_range {
            mark = offset_to(other, vec2i(0, 0));
        }
    }
    in_range = in_range && is_clear(herd.ground, spot, mark, true);
    mind.route = route_with_in_range(mind.route, in_range);
    mind.mark = select(0, pair_of(divided(mark.x, NEAR_METRE), divided(mark.y, NEAR_METRE)), in_range);
}

// Returns the offset to his enemy, or zero if he knows of none.
fn scout_soldier(i: i32, h: i32, nearest: Sighting, hunted: Sighting, plain: bool, tick: i32) -> vec2i {
    let me = &bodies[i];
    let mind = &minds[i];
    let herd = &herds[h];
    let spot = spot_of(i);
    let quarry = hunted_herd(h);
    let close = search_close(i, h, nearest, plain, tick);
    var enemy = spot;
    if close != NONE && quarry == NONE {
        enemy = offset_to(close, vec2i(0, 0));
    } else if hunted.apart != FAR && (herd.order == ATTACK || herd.shot_range != 0 || herd.morale != 0) {
        enemy = enemy_spot(i, h, hunted, quarry, tick);
    }
    let offset = vec2i(enemy.x - spot.x, enemy.y - spot.y);
    if USES_RANGED && herd.shot_range != 0 {
        choose_mark(i, h, enemy, hunted, quarry, tick);
    }
    if (USES_GROUND && herd.ground != 0) || (USES_RELIEF && herd.relief != 0) {
        mind.route = route_with_drag(mind.route, drag_at(h, spot, look_heading(me.look)));
    }
    if scratch_steps_up(me.scratch) {
        close_gap(i, h);
        me.scratch = scratch_with_steps_up(me.scratch, false);
    }
    choose_goal(i, h, enemy, tick);
    return offset;
}

fn report_sightings(h: i32, way: vec2i, gap: i32, in_range: i32) {
    let tally = herds[h].tally;
    if gap != FAR {
        atomicAdd(&counters[tally + TALLY_WAY_X], way.x);
        atomicAdd(&counters[tally + TALLY_WAY_Y], way.y);
        atomicMax(&counters[tally + TALLY_NEARNESS], FAR - gap);
    }
    if in_range != 0 {
        atomicAdd(&counters[tally + TALLY_IN_RANGE], in_range);
    }
}

// A few soldiers at a time: they mostly share a square, and so one search of the map.
fn scout(group: i32) {
    var h = NONE;
    var home = vec2i(FAR, FAR);
    var nearest = Sighting(0, 0, FAR);
    var hunted = nearest;
    var plain = false;
    var way = vec2i(0, 0);
    var gap = FAR;
    var in_range = 0;
    for (var i = group * SCOUT_GROUP; i < min((group + 1) * SCOUT_GROUP, tables[SOLDIER_COUNT]); i++) {
        let me = &bodies[i];
        let tick = tick_of(me.herd);
        if tick == NONE || !is_standing(me.look) {
            continue;
        }
        let square = square_of(spot_of(i));
        if me.herd != h && h != NONE {
            report_sightings(h, way, gap, in_range);
            way = vec2i(0, 0);
            gap = FAR;
            in_range = 0;
        }
        if me.herd != h || square.x != home.x || square.y != home.y {
            h = me.herd;
            home = square;
            plain = is_plain_about(h, home, tick);
            nearest = sight_enemy(h, home, tick);
            hunted = nearest;
            let quarry = hunted_herd(h);
            if quarry != NONE {
                hunted = nearest_square(h, home, 1i << u32(herds[quarry].side), 4096, quarry, tick);
            }
        }
        let offset = scout_soldier(i, h, nearest, hunted, plain, tick);
        let distance = length_of(offset.x, offset.y);
        if distance != 0 {
            gap = min(gap, distance);
            way = vec2i(way.x + divided(offset.x * WAY_UNIT, distance), way.y + divided(offset.y * WAY_UNIT, distance));
        }
        in_range += i32(route_in_range(minds[i].route));
    }
    if h != NONE {
        report_sightings(h, way, gap, in_range);
    }
}
