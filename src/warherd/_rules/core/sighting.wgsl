// Finding the enemy: the nearest square of the coarse map, then the nearest man in it.

// The nearest enemy in a box given by its south-west corner. Those of herd `quarry`, if any, come first.
fn nearest_enemy(h: i32, spot: vec2i, corner: vec2i, span: i32, quarry: i32, tick: i32) -> i32 {
    let herd = &herds[h];
    let side = herd.side;
    let grid = grid_of(h);
    let friends = friends_of(h);
    let ties = ties_at(h, tick);
    let coarse = select(6, 0, max(abs(corner.x - spot.x), abs(corner.y - spot.y)) < 8192);
    var first_hunted = 0;
    var hunted = FAR;
    if quarry != NONE {
        first_hunted = herds[quarry].first - herd.world_first;
        hunted = herds[quarry].count;
    }
    var best = NONE;
    var best_tie = 0;
    var least = 2 * FAR;
    let south = corner.y >> u32(grid.shift);
    let north = (corner.y + span) >> u32(grid.shift);
    let middle = clamped(spot.y >> u32(grid.shift), south, north);
    // From his own row northward and then southward, so that the nearest so far narrows what is left to search.
    for (var turn = 0; turn <= north - south; turn++) {
        let row = select(north - turn, middle + turn, middle + turn <= north);
        let aside = max(max((row << u32(grid.shift)) - spot.y, spot.y - ((row + 1) << u32(grid.shift))),
            0) >> u32(coarse);
        if aside * aside > least {
            continue;
        }
        let leeway = select(FAR, (root(least - aside * aside) + 1) << u32(coarse), least < FAR);
        var column = max(corner.x, spot.x - leeway) >> u32(grid.shift);
        let last_column = min(corner.x + span, spot.x + leeway) >> u32(grid.shift);
        while column <= last_column {
            let run = enemy_run_at(grid, column, last_column, row, friends);
            column += run.cells;
            for (var n = run.begin; n < run.end; n++) {
                let other = seen_from(n, corner);
                if manner_side(other.manner) == side {
                    continue;
                }
                if min(other.x, other.y) < 0 || max(other.x, other.y) > span || other.radius == 0 {
                    continue;
                }
                let dx = abs(other.x + corner.x - spot.x) >> u32(coarse);
                let dy = abs(other.y + corner.y - spot.y) >> u32(coarse);
                let number = identity_id(neighbours[n].identity);
                let square = dx * dx + dy * dy + select(FAR, 0, number >= first_hunted
                    && number - first_hunted < hunted);
                if square > least {
                    continue;
                }
                let tie = scramble(ties ^ number);
                if square < least || tie < best_tie {
                    best = n;
                    best_tie = tie;
                    least = square;
                }
            }
        }
    }
    return best;
}

// The herd that its order names, while any of that herd is on the field.
fn hunted_herd(h: i32) -> i32 {
    let herd = &herds[h];
    let quarry = herd.world_herd + herd.quarry - 1;
    if herd.quarry == 0 || herd.routing != 0 || atomicLoad(&counters[herds[quarry].tally + TALLY_ALIVE]) == 0 {
        return NONE;
    }
    return quarry;
}

// From how far another can come into his reach, or his way, before the next muster.
fn wary_distance(h: i32, plain: bool) -> i32 {
    let herd = &herds[h];
    let other = select(herd.bulky_radius, herd.plain_radius, plain);
    let closing = max(herd.step, herd.pushable * PUSH_STEP) + select(herd.bulky_step, herd.plain_step, plain);
    return herd.radius + herd.reach + other + (((MUSTER_TICKS - 1) * closing) >> 8) + CORE_MARGIN;
}

// The most squares, centre to centre, between two soldiers this far apart.
fn squares_in(distance: i32) -> i32 {
    return (distance + SQUARE_DIAGONAL + SQUARE - 1) >> SQUARE_SHIFT;
}

// No soldier of the sighted kind is nearer than this.
fn least_distance(sighting: Sighting) -> i32 {
    return (root(min(sighting.apart, 1 << 16) << 12) << u32(SQUARE_SHIFT - 6)) - SQUARE_DIAGONAL;
}

fn sight_enemy(h: i32, home: vec2i, tick: i32) -> Sighting {
    let herd = &herds[h];
    var within = squares_in(max(wary_distance(h, false), herd.shot_range));
    if herd.order == ATTACK {
        within = 4096;
    } else if herd.morale != 0 {
        within = max(max(within, LOOKOUT_SQUARES), select(0, squares_in(herd.longest_range), herd.shock != 0));
    }
    return nearest_square(h, home, 0xFFFF ^ (1i << u32(herd.side)), within, NONE, tick);
}

fn is_plain_about(h: i32, home: vec2i, tick: i32) -> bool {
    let herd = &herds[h];
    if !USES_BULK || (herd.bulky_radius == herd.plain_radius && herd.bulky_step == herd.plain_step) {
        return true;
    }
    let distance = wary_distance(h, false) + (herd.step >> 7) + 2 * WAKING_PROBE;
    return least_distance(nearest_square(h, home, BULKY_BIT, squares_in(distance), NONE, tick)) > distance;
}

// The nearest enemy within CLOSE, if any. Also notes whether he can skip looking for one until the next muster.
fn search_close(i: i32, h: i32, sighting: Sighting, plain: bool, tick: i32) -> i32 {
    let me = &bodies[i];
    let spot = spot_of(i);
    let wary = wary_distance(h, plain);
    let nearest = least_distance(sighting);
    var calm = nearest > wary;
    var enemy = NONE;
    if nearest <= max(wary, CLOSE) {
        let window = clamped(wary, CLOSE, 2 * CLOSE);
        calm = wary <= window;
        // Whoever is fighting has an enemy much nearer, as a rule, and a small search finds the same man.
        var span = select(window, CLOSE >> 1, look_state(me.look) == STRIKE && !look_shooting(me.look));
        loop {
            let found = nearest_enemy(h, spot, vec2i(spot.x - span, spot.y - span), 2 * span, NONE, tick);
            var square = FAR;
            if found != NONE {
                let offset = offset_to(found, spot);
                square = square_of_short(offset.x, offset.y);
            }
            if square <= span * span {
                calm = square > wary * wary;
                enemy = select(NONE, found, square <= CLOSE * CLOSE);
            }
            if square <= span * span || span == window {
                break;
            }
            span = window;
        }
    }
    me.scratch = scratch_with_plain(scratch_with_calm(me.scratch, calm), plain);
    return enemy;
}

// The nearest man in a sighted square where it matters which, and otherwise the square's nearest point.
fn enemy_spot(i: i32, h: i32, sighting: Sighting, quarry: i32, tick: i32) -> vec2i {
    let spot = spot_of(i);
    let corner = vec2i(sighting.x << SQUARE_SHIFT, sighting.y << SQUARE_SHIFT);
    let edge = vec2i(clamped(spot.x, corner.x, corner.x + SQUARE - 1),
        clamped(spot.y, corner.y, corner.y + SQUARE - 1));
    let slack = herds[h].shot_range - length_of(edge.x - spot.x, edge.y - spot.y);
    // The edge of a square may lie across a wall from the men in it.
    let walled = USES_GROUND && herds[h].ground != 0 && is_near_obstacle(herds[h].ground, edge)
        && sighting.apart < (1 << 14);
    if sighting.apart <= 2 || walled || (slack >= 0 && slack < SQUARE_DIAGONAL) {
        let enemy = nearest_enemy(h, spot, corner, SQUARE - 1, quarry, tick);
        if enemy != NONE {
            return offset_to(enemy, vec2i(0, 0));
        }
    }
    return edge;
}

// The centre of an enemy's square that is partly in range, by lot; or FAR. It is for when there are few.
fn square_in_range(h: i32, spot: vec2i, lot: i32, tick: i32) -> vec2i {
    let herd = &herds[h];
    let origin = map_origin(h);
    var best = vec2i(FAR, FAR);
    var least = 0;
    var level = herd.top_level;
    var column = 0;
    var row = 0;
    loop {
        let corner = vec2i(((column << u32(level)) - origin.x) << SQUARE_SHIFT,
            ((row << u32(level)) - origin.y) << SQUARE_SHIFT);
        let span = (SQUARE << u32(level)) - 1;
        let dx = clamped(spot.x, corner.x, corner.x + span) - spot.x;
        var holds = is_within(dx, clamped(spot.y, corner.y, corner.y + span) - spot.y, herd.shot_range);
        holds = holds && is_marked(map_word(h, level, column, row), stamp_of(tick), 0xFFFF ^ (1i << u32(herd.side)));
        if holds && level > 0 {
            level -= 1;
            column *= 2;
            row *= 2;
            continue;
        }
        let draw = scramble(lot ^ pair_of(column - origin.x, row - origin.y));
        if holds && (best.x == FAR || draw < least) {
            best = vec2i(corner.x + (SQUARE >> 1), corner.y + (SQUARE >> 1));
            least = draw;
        }
        while (column & row & 1) != 0 {
            level += 1;
            column >>= 1;
            row >>= 1;
        }
        if level == herd.top_level {
            break;
        }
        row ^= column & 1;
        column ^= 1;
    }
    return best;
}
