// Steps. Six headings are tried at once against every body near by, so the order of neighbours cannot matter.

// What decides how near he may go to others. `first` and `members` are his herd's ids.
//
// `remaining` is the narrowed distance to his final place, or FAR if he has none.
struct Walker {
    order: i32,
    side: i32,
    first: i32,
    members: i32,
    heading: i32,
    radius: i32,
    remaining: i32,
}

// A bit for each heading whose step closes on a body by more than the allowance: straight, then left and right.
fn ways_barred(offset: vec2i, probe: vec2i, allowance: i32) -> i32 {
    let along = offset.x * probe.x + offset.y * probe.y;
    let across = offset.y * probe.x - offset.x * probe.y;
    let limit = allowance * 128;
    var barred = i32(along * 256 > limit);
    barred |= i32(along * VEER_COS_1 + across * VEER_SIN_1 > limit) << 1;
    barred |= i32(along * VEER_COS_1 - across * VEER_SIN_1 > limit) << 2;
    barred |= i32(along * VEER_COS_2 + across * VEER_SIN_2 > limit) << 3;
    barred |= i32(along * VEER_COS_2 - across * VEER_SIN_2 > limit) << 4;
    barred |= i32(along * VEER_COS_3 + across * VEER_SIN_3 > limit) << 5;
    return barred | (i32(along * VEER_COS_3 - across * VEER_SIN_3 > limit) << 6);
}

fn is_stranger(who: i32, walker: Walker) -> bool {
    let member = identity_id(who) - walker.first;
    return member < 0 || member >= walker.members;
}

// Whether he may pass a neighbour closer than their bodies allow, rather than queue behind him.
fn may_brush_past(who: i32, conduct: i32, walker: Walker, is_ahead: bool) -> bool {
    if walker.order == STAGGER {
        return true;
    }
    if manner_side(conduct) != walker.side || walker.order == ADVANCE {
        return false;
    }
    let crossing = abs(turn_between(walker.heading, identity_heading(who) << 8)) > FRONT_ARC;
    if walker.order == ATTACK {
        return manner_settled(conduct) || (crossing && manner_running(conduct));
    }
    let stranger = walker.order != ATTACK_ROUND && is_stranger(who, walker);
    return manner_settled(conduct) || crossing || stranger || !is_ahead;
}

fn barred_by(n: i32, other: Seen, walker: Walker, probe: vec2i, size: i32) -> i32 {
    let square = other.x * other.x + other.y * other.y;
    let contact = walker.radius + other.radius;
    let core = (contact >> 1) + CORE_MARGIN;
    let notice = max(contact + size, core + 2 * size);
    if square >= notice * notice {
        return 0;
    }
    let apart = root(square);
    let who = neighbours[n].identity;
    let brushes = may_brush_past(who, other.manner, walker,
        2 * (other.x * probe.x + other.y * probe.y) >= apart * size);
    let space = select(contact, core + CORE_MARGIN, brushes);
    // Each may take only half the gap between their cores, since the other steps too.
    let allowance = min(size * size + max(0, square - space * space), apart * (apart - core));
    var ways = ways_barred(vec2i(other.x, other.y), probe, allowance);
    if (ways & 1) != 0 && !manner_running(other.manner) {
        ways |= BARRED_FIRMLY;
    }
    if (ways & 1) != 0 && manner_side(other.manner) != walker.side {
        ways |= BARRED_BY_ENEMY;
    }
    if (ways & 1) != 0 && walker.remaining <= apart {
        ways |= SIDESTEPS; // his place is taken, and he would circle it for ever
    }
    if (ways & 1) != 0 && brushes && !manner_settled(other.manner) {
        let turn = turn_between(walker.heading, identity_heading(who) << 8);
        let traffic = walker.order > ATTACK && abs(turn) > FRONT_ARC && is_stranger(who, walker);
        ways |= select(0, BARRED_BY_TRAFFIC, traffic);
        ways |= select(0, PASS_ON_THE_RIGHT, abs(turn) > FLANK_ARC || (traffic && turn > 0));
    }
    return ways;
}

// The headings barred to a step of a narrowed size, with flags for who bars the first.
//
// It stops early once all the bits of `enough` are set.
fn obstacles(i: i32, h: i32, walker: Walker, size: i32, enough: i32) -> i32 {
    let spot = spot_of(i);
    let probe = polar(size, walker.heading);
    let widest = walker.radius + widest_near(i, h);
    let window = max(widest + size, (widest >> 1) + CORE_MARGIN + 2 * size);
    let grid = grid_of(h);
    var barred = 0;
    let last_column = (spot.x + window) >> u32(grid.shift);
    for (var row = (spot.y - window) >> u32(grid.shift); row <= ((spot.y + window) >> u32(grid.shift)); row++) {
        var column = (spot.x - window) >> u32(grid.shift);
        while column <= last_column {
            let run = run_at(grid, column, last_column, row);
            column += run.cells;
            for (var n = run.begin; n < run.end; n++) {
                let other = seen_from(n, spot);
                let square = square_of_short(other.x, other.y);
                // He is the one at no distance. One comparison for both is one branch fewer to guess.
                if ((square - 1) & FAR) < window * window && other.radius != 0 {
                    barred |= barred_by(n, other, walker, probe, size);
                    if (barred & enough) == enough {
                        return barred;
                    }
                }
            }
        }
    }
    return barred;
}

// The headings in the order tried, in veers to the left: 0, 1 and -1, 2 and -2, and 3 on his favoured side.
fn veers_of(attempt: i32, favours_left: bool) -> i32 {
    return select(-((attempt + 1) >> 1), (attempt + 1) >> 1, ((attempt & 1) != 0) == favours_left);
}

// The first attempt that neither a body, the ground nor the field's edge forbids; or NONE.
fn open_heading(i: i32, h: i32, heading: i32, stride: i32, barred: i32, favours_left: bool) -> i32 {
    let herd = &herds[h];
    let start = vec2i(bodies[i].x, bodies[i].y);
    let half = vec2i(herd.half_x, herd.half_y);
    for (var attempt = 0; attempt < 6; attempt++) {
        let veers = veers_of(attempt, favours_left);
        if ((barred >> u32(2 * abs(veers) - i32(veers > 0))) & 1) != 0 {
            continue;
        }
        let shift = polar(stride, heading + veers * VEER);
        let end = vec2i(start.x + shift.x, start.y + shift.y);
        let spot = vec2i(narrowed(start.x), narrowed(start.y));
        let on_field = abs(end.x) <= half.x && abs(end.y) <= half.y;
        if on_field && is_clear(herd.ground, spot, vec2i(narrowed(end.x), narrowed(end.y)), false) {
            return attempt;
        }
    }
    return NONE;
}

// A look, turned part of the way to a heading.
fn turned(word: i32, heading: i32) -> i32 {
    let current = look_heading(word);
    return look_with_heading(word, current + clamped(turn_between(current, heading), -TURN_RATE, TURN_RATE));
}

// Step along a heading, or the nearest open one, or else wait. A staggering man cannot sidestep.
fn walk(i: i32, h: i32, heading: i32, remaining: i32, staggering: bool, tick: i32) {
    let me = &bodies[i];
    let mind = &minds[i];
    let herd = &herds[h];
    var word = me.look;
    var plan = mind.route;
    var order = select(select(herd.order, WITHDRAW, look_routing(word)), STAGGER, staggering);
    let steers = order != ADVANCE && !staggering;
    var stride = select(min(remaining, herd.step * (100 - route_drag(plan)) / 100), PUSH_STEP, staggering);
    var size = max((stride + 255) >> 8, SHORTEST_PROBE);
    if steers && look_state(word) != RUN {
        plan = route_with_veers_left(plan, hash_of(herd.seed, tick, i - herd.world_first, STREAM_VEER) < 0);
    }
    if steers && look_blocked(word) {
        // He waits until there is room for several steps, so that a queue does not flicker.
        size = max(size, min(WAKING_PROBE, remaining >> 8));
    }
    if order == ATTACK && route_waypoint(plan) != 0 {
        order = ATTACK_ROUND;
    }
    let first = herd.first - herd.world_first;
    let arriving = order > ATTACK && herd.marching == 0 && !look_routing(word) && route_waypoint(plan) == 0;
    let left = select(FAR, remaining >> 8, arriving);
    let walker = Walker(order, herd.side, first, herd.count, heading, herd.radius, left);
    let closes = herd.damage != 0 && order != WITHDRAW && !staggering;
    // For one who is blocked already and far from the enemy, nothing matters but whether any heading is open.
    var enough = -1;
    if look_blocked(word) && look_state(word) != RUN && scratch_calm(me.scratch) && herd.reach >= 2 * size {
        enough = select(FAVOURING_RIGHT, FAVOURING_LEFT, route_veers_left(plan));
    }
    var barred = 0;
    loop {
        barred = obstacles(i, h, walker, size, enough) | select(SIDESTEPS, 0, steers);
        if !closes || (barred & BARRED_BY_ENEMY) == 0 || size == SHORTEST_PROBE {
            break;
        }
        // A stride longer than his reach would never bring him to blows.
        size = max(size >> 1, SHORTEST_PROBE);
        stride = min(stride, size << 8);
    }
    if (barred & (BARRED_BY_TRAFFIC | PASS_ON_THE_RIGHT)) != 0 && look_state(word) == RUN {
        // Head on, both keep right. Across, each goes behind the other, or they would carry each other off.
        plan = route_with_veers_left(plan, (barred & PASS_ON_THE_RIGHT) == 0);
    }
    let attempt = open_heading(i, h, heading, stride, barred, route_veers_left(plan));
    let veers = veers_of(max(attempt, 0), route_veers_left(plan));
    if attempt != NONE {
        let shift = polar(stride, heading + veers * VEER);
        me.x += shift.x;
        me.y += shift.y;
        me.scratch = scratch_with_moved(me.scratch, true);
        mind.motion = pair_of(shift.x >> 3, shift.y >> 3);
    }
    var state = IDLE;
    if !staggering {
        word = turned(word, heading + signed_like((abs(veers) * VEER) >> 2, veers));
        let stall = look_stall(word);
        let waits = (barred & (BARRED_FIRMLY | 1)) == 1 && stall < STALL_TICKS && !look_blocked(word);
        state = select(IDLE, RUN, attempt != NONE || waits);
        word = look_with_stall(word, select(select(STALL_TICKS, stall + 1, waits), 0, attempt != NONE));
        // Gaps in another herd's traffic are brief, and men who slept through them would pile up.
        let blocked = steers && state == IDLE && (look_blocked(word) || (barred & BARRED_BY_TRAFFIC) == 0);
        word = look_with_settled(look_with_blocked(word, blocked), blocked && remaining < 2 * herd.half_spacing);
    }
    if attempt != NONE && !staggering {
        plan = route_with_veers_left(plan, veers > 0 || (veers == 0 && route_veers_left(plan)));
        if USES_CHARGES && herd.impact != 0 {
            plan = route_with_momentum(plan, clamped(route_momentum(plan) + 1 - abs(veers), 0, FULL_MOMENTUM));
        }
        let worn = mind.wear;
        mind.wear = wear_with_odometer(worn, wear_odometer(worn) + narrowed(stride));
    }
    mind.route = plan;
    set_state(i, word, state, tick);
}
