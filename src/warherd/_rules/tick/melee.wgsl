// Blows: who is in reach, and what facing, height and a charge make of them.

// The largest radius that he can meet, so that one giant does not widen everybody's search.
fn widest_near(i: i32, h: i32) -> i32 {
    if USES_BULK && !scratch_plain(bodies[i].scratch) {
        return herds[h].bulky_radius;
    }
    return herds[h].plain_radius;
}

// The nearest enemy in reach, or the next nearest `after` a neighbour.
fn next_in_reach(i: i32, h: i32, tick: i32, after: i32) -> i32 {
    let herd = &herds[h];
    let spot = spot_of(i);
    let side = herd.side;
    let arm = herd.radius + herd.reach;
    let window = arm + widest_near(i, h);
    let grid = grid_of(h);
    let friends = friends_of(h);
    let ties = ties_at(h, tick);
    var passed = -1;
    var passed_tie = 0;
    if after != NONE {
        let last = offset_to(after, spot);
        passed = last.x * last.x + last.y * last.y;
        passed_tie = tie_of(ties, after);
    }
    var best = NONE;
    var best_tie = 0;
    var least = FAR;
    let last_column = (spot.x + window) >> u32(grid.shift);
    for (var row = (spot.y - window) >> u32(grid.shift); row <= ((spot.y + window) >> u32(grid.shift)); row++) {
        var column = (spot.x - window) >> u32(grid.shift);
        while column <= last_column {
            let run = enemy_run_at(grid, column, last_column, row, friends);
            column += run.cells;
            for (var n = run.begin; n < run.end; n++) {
                let other = seen_from(n, spot);
                if manner_side(other.manner) == side {
                    continue;
                }
                let square = square_of_short(other.x, other.y);
                let limit = arm + other.radius;
                if square > min(least, limit * limit) || square < passed || other.radius == 0 {
                    continue;
                }
                let tie = tie_of(ties, n);
                if (square > passed || tie > passed_tie) && (square < least || tie < best_tie) {
                    best = n;
                    best_tie = tie;
                    least = square;
                }
            }
        }
    }
    return best;
}

// As `next_in_reach`, passing over those behind a wall.
fn enemy_in_reach(i: i32, h: i32, tick: i32, after: i32) -> i32 {
    var enemy = after;
    for (var turn = 0; turn <= WALLED_OFF; turn++) {
        enemy = next_in_reach(i, h, tick, enemy);
        if enemy == NONE || is_clear(herds[h].ground, spot_of(i), offset_to(enemy, vec2i(0, 0)), true) {
            return enemy;
        }
    }
    return NONE;
}

// How far from a neighbour's front an attack comes, given the offset to him.
fn exposure_of(n: i32, offset: vec2i) -> i32 {
    return abs(turn_between(identity_heading(neighbours[n].identity) << 8, bearing(-offset.x, -offset.y)));
}

fn land_blow(i: i32, h: i32, n: i32, damage: i32, tick: i32) {
    let herd = &herds[h];
    let spot = spot_of(i);
    let offset = offset_to(n, spot);
    let victim = identity_id(neighbours[n].identity);
    let victims = herd_of(h, victim);
    let exposure = exposure_of(n, offset);
    var dealt = damage;
    if exposure > FRONT_ARC {
        dealt = scaled(dealt, select(herds[victims].flank, herds[victims].rear, exposure > FLANK_ARC));
        if USES_MORALE && herds[victims].morale != 0 {
            atomicAdd(&counters[herds[victims].tally + TALLY_SHAKEN], 1);
        }
    }
    dealt = scaled(dealt, height_factor(herd.relief, spot, offset, BLOW_PER_HEIGHT, WHOLE / 4));
    wound(h, victim, against(h, victims, dealt), i - herd.world_first, tick);
}

// Push a neighbour back and return the impact on him. If he is braced, it falls on the charger instead.
fn charge_home(i: i32, h: i32, n: i32, tick: i32) -> i32 {
    let herd = &herds[h];
    let mind = &minds[i];
    let offset = offset_to(n, spot_of(i));
    let victim = identity_id(neighbours[n].identity);
    let victims = herd_of(h, victim);
    let vigour = route_momentum(mind.route) * (100 - route_drag(mind.route)) * 100 / FULL_MOMENTUM;
    let impact = scaled(herd.impact, vigour);
    mind.route = route_with_momentum(mind.route, route_momentum(mind.route) >> 1);
    let stands_firm = !manner_running(neighbours[n].y_manner) && exposure_of(n, offset) <= FRONT_ARC;
    if stands_firm && herds[victims].brace != 0 {
        let returned = against(victims, h, scaled(impact, herds[victims].brace));
        wound(victims, i - herd.world_first, returned, victim, tick);
        mind.route = route_with_momentum(mind.route, 0);
        return 0;
    }
    if herds[victims].morale != 0 {
        atomicAdd(&counters[herds[victims].tally + TALLY_SHAKEN], 1);
    }
    let speed = (scaled(herd.step, vigour) * SECOND) >> 8;
    let push_ticks = min((speed * herd.mass / (herd.mass + herds[victims].mass)) >> 7, 15);
    // A push is read with the wound that it comes with, so there must be one.
    if push_ticks != 0 && herds[victims].step != 0 {
        let push = (push_ticks << 8) | (((bearing(offset.x, offset.y) + 128) >> 8) & 255);
        atomicMax(&counters[inbox_of(h, victim) + INBOX_PUSH], push);
        wound(h, victim, 1, i - herd.world_first, tick);
    }
    return impact;
}

// Turn to an enemy in reach. True if a blow falls due, as it does at once for a charge.
fn face_enemy(i: i32, h: i32, enemy: i32, tick: i32) -> bool {
    let me = &bodies[i];
    let herd = &herds[h];
    var word = me.look;
    let offset = offset_to(enemy, spot_of(i));
    var timer = min(me.timer, herd.interval) - TIMER_TICK;
    if USES_CHARGES && herd.impact != 0 {
        let charging = look_state(word) == RUN && route_momentum(minds[i].route) >= CHARGE_MOMENTUM;
        me.scratch = scratch_with_charging(me.scratch, charging);
        timer = select(timer, 0, charging);
    }
    me.timer = timer;
    word = look_with_blocked(look_with_settled(word, false), false);
    set_state(i, look_with_heading(word, bearing(offset.x, offset.y)), STRIKE, tick);
    return timer <= 0;
}

fn swing(i: i32, h: i32, tick: i32) {
    let me = &bodies[i];
    let herd = &herds[h];
    me.timer += herd.interval;
    note_action(h, tick);
    var victim = NONE;
    for (var hit = 0; hit < herd.cleave; hit++) {
        victim = enemy_in_reach(i, h, tick, victim);
        if victim == NONE {
            break;
        }
        let stream = select(STREAM_CLEAVE + hit - 1, STREAM_BLOW, hit == 0);
        var damage = select(0, herd.damage, roll_of(herd.seed, tick, i - herd.world_first, stream) < herd.hit_chance);
        if USES_MORALE && herd.at_bay != 0 {
            damage >>= 1;
        }
        if USES_CHARGES && hit == 0 && scratch_charging(me.scratch) {
            damage = min(damage + charge_home(i, h, victim, tick), MAX_DAMAGE);
        }
        if damage != 0 {
            land_blow(i, h, victim, damage, tick);
        }
    }
}
