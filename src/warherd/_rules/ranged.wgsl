// Missiles. A shooter throws darts at the map round his mark until one finds a man, so a shot's cost is bounded.

fn has_ammo(i: i32, h: i32) -> bool {
    let herd = &herds[h];
    return herd.shot_range != 0 && (herd.ammo == NONE || wear_shots(minds[i].wear) < herd.ammo);
}

fn mark_of(i: i32) -> vec2i {
    let metres = unpaired(minds[i].mark);
    return vec2i(metres.x * NEAR_METRE, metres.y * NEAR_METRE);
}

// One of the enemies in range within a window round a dart, each as likely as the next.
fn enemy_by_lot(h: i32, spot: vec2i, dart: vec2i, window: i32, lot: i32) -> i32 {
    let herd = &herds[h];
    let grid = grid_of(h);
    let friends = friends_of(h);
    let side = herd.side;
    let limit = herd.shot_range;
    var best = NONE;
    var least = 0;
    let last_column = (dart.x + window) >> u32(grid.shift);
    for (var row = (dart.y - window) >> u32(grid.shift); row <= ((dart.y + window) >> u32(grid.shift)); row++) {
        var column = (dart.x - window) >> u32(grid.shift);
        while column <= last_column {
            let run = enemy_run_at(grid, column, last_column, row, friends);
            column += run.cells;
            for (var n = run.begin; n < run.end; n++) {
                let other = seen_from(n, dart);
                if max(abs(other.x), abs(other.y)) > window || manner_side(other.manner) == side || other.radius == 0 {
                    continue;
                }
                let draw = tie_of(lot, n);
                let in_range = is_within(other.x + dart.x - spot.x, other.y + dart.y - spot.y, limit);
                if in_range && (best == NONE || draw < least) {
                    best = n;
                    least = draw;
                }
            }
        }
    }
    return best;
}

fn choose_victim(i: i32, h: i32, tick: i32) -> i32 {
    let herd = &herds[h];
    let spot = spot_of(i);
    let mark = mark_of(i);
    let lot = hash_of(herd.seed, tick, i - herd.world_first, STREAM_VICTIM);
    var toss = hash_of(herd.seed, tick, i - herd.world_first, STREAM_DART);
    // A named target is not to be lost among its neighbours.
    let scatter = select(SQUARE, min(herd.shot_range >> 1, WIDEST_SCATTER), herd.quarry == 0);
    for (var darts = 0; darts <= DARTS; darts++) {
        toss = scramble(toss + darts);
        let spread = select(0, max(scatter >> u32(darts / 3), DART_WINDOW) >> 6, darts < DARTS);
        let dart = vec2i(mark.x + (2 * (toss & 63) - 63) * spread, mark.y + (2 * ((toss >> 8) & 63) - 63) * spread);
        let victim = enemy_by_lot(h, spot, dart, select(LAST_DART_WINDOW, DART_WINDOW, darts < DARTS), lot);
        if victim != NONE && is_clear(herd.ground, spot, offset_to(victim, vec2i(0, 0)), true) {
            return victim;
        }
    }
    return NONE;
}

// What a well-aimed shot does: nothing if a shield or a tree is in its way.
fn shot_damage(i: i32, h: i32, n: i32, tick: i32) -> i32 {
    let herd = &herds[h];
    let spot = spot_of(i);
    let offset = offset_to(n, spot);
    let victims = herd_of(h, identity_id(neighbours[n].identity));
    var exposed = select(CERTAIN, CERTAIN - herds[victims].shield, exposure_of(n, offset) <= FRONT_ARC);
    if in_forest(herd.ground, offset_to(n, vec2i(0, 0))) {
        exposed >>= 1;
    }
    if roll_of(herd.seed, tick, i - herd.world_first, STREAM_COVER) >= exposed {
        return 0;
    }
    let height = height_factor(herd.relief, spot, offset, SHOT_PER_HEIGHT, WHOLE / 2);
    return against(h, victims, scaled(herd.shot_damage, height));
}

fn arrows_of(i: i32, h: i32) -> i32 {
    return herds[h].arrow_first + (i - herds[h].first) * herds[h].arrow_slots;
}

// False if he finds nobody to shoot at.
fn release_shot(i: i32, h: i32, tick: i32) -> bool {
    let herd = &herds[h];
    let number = i - herd.world_first;
    let hits = roll_of(herd.seed, tick, number, STREAM_SHOT) < herd.shot_chance;
    if !hits && herd.arrow_step == 0 {
        return true; // a miss that nobody sees needs no victim
    }
    let n = choose_victim(i, h, tick);
    if n == NONE {
        return false;
    }
    let victim = identity_id(neighbours[n].identity);
    var damage = 0;
    if hits {
        damage = shot_damage(i, h, n, tick);
    }
    if herd.arrow_step == 0 {
        wound(h, victim, damage, number, tick);
        return true;
    }
    let offset = offset_to(n, spot_of(i));
    let arrow = &arrows[arrows_of(i, h) + (wear_shots(minds[i].wear) & (herd.arrow_slots - 1))];
    arrow.x = bodies[i].x;
    arrow.y = bodies[i].y;
    arrow.victim = victim;
    arrow.damage = damage;
    arrow.timing = timing_with_flight(0, max(1, (length_of(offset.x, offset.y) << 8) / herd.arrow_step));
    return true;
}

// Face the mark. True if a shot falls due.
fn draw_bow(i: i32) -> bool {
    let me = &bodies[i];
    let spot = spot_of(i);
    let mark = mark_of(i);
    me.look = look_with_heading(me.look, bearing(mark.x - spot.x, mark.y - spot.y));
    let timer = me.timer - TIMER_TICK;
    me.timer = timer;
    return timer <= 0;
}

fn shoot(i: i32, h: i32, tick: i32) {
    let me = &bodies[i];
    let mind = &minds[i];
    if release_shot(i, h, tick) {
        me.timer += herds[h].shot_interval;
        mind.wear = wear_with_shots(mind.wear, wear_shots(mind.wear) + 1);
        note_action(h, tick);
    } else {
        me.timer += TIMER_TICK;
        mind.route = route_with_in_range(mind.route, false);
    }
}

// His arrows fly on, whether or not he lives.
fn fly_arrows(i: i32, h: i32, tick: i32) {
    let first = arrows_of(i, h);
    for (var slot = 0; slot < herds[h].arrow_slots; slot++) {
        let arrow = &arrows[first + slot];
        if arrow.timing == 0 {
            continue;
        }
        arrow.timing = timing_with_flown(arrow.timing, timing_flown(arrow.timing) + 1);
        if timing_flown(arrow.timing) == timing_flight(arrow.timing) {
            wound(h, arrow.victim, arrow.damage, i - herds[h].world_first, tick);
            arrow.timing = 0;
        }
    }
}
