// The ground: what can be crossed and seen, the way round the rest, and heights. Positions here are narrowed.

// The word for a spot's plot. Outside the map, which ends a little past the features, it is the nearest one's.
fn plot_at(ground: i32, spot: vec2i) -> i32 {
    let shift = tables[ground + MAP_SHIFT];
    let columns = tables[ground + MAP_COLUMNS];
    let column = clamped((spot.x - tables[ground + MAP_X]) >> u32(shift), 0, columns - 1);
    let row = clamped((spot.y - tables[ground + MAP_Y]) >> u32(shift), 0, tables[ground + MAP_ROWS] - 1);
    return tables[ground + MAP_WORDS + row * columns + column];
}

// Plots to the nearest that stops feet or, in flight, the nearest wall or rock. Zero inside one.
fn room_at(ground: i32, spot: vec2i, in_flight: bool) -> i32 {
    let word = plot_at(ground, spot);
    if in_flight {
        return plot_sky(word);
    }
    return select(plot_room(word), 0, plot_solid(word));
}

fn is_near_obstacle(ground: i32, spot: vec2i) -> bool {
    return (room_at(ground, spot, false) << u32(tables[ground + MAP_SHIFT])) < SQUARE;
}

// Whether a straight line is open. It strides as far as the room allows, so it cannot jump a thin wall.
fn is_clear(ground: i32, start: vec2i, end: vec2i, in_flight: bool) -> bool {
    if !USES_GROUND || ground == 0 || (in_flight && tables[ground + MAP_WALLS] == 0) {
        return true;
    }
    let dx = end.x - start.x;
    let dy = end.y - start.y;
    let span = max(abs(dx), abs(dy));
    let shift = tables[ground + MAP_SHIFT];
    var room = room_at(ground, start, in_flight);
    if span < ((room - 1) << u32(shift)) {
        return true;
    }
    let slope = vec2i(signed_like(slope_of(abs(dx), span), dx), signed_like(slope_of(abs(dy), span), dy));
    var travelled = 0;
    for (var turn = 0; turn < TRACE_STEPS; turn++) {
        if room == 0 {
            return false;
        }
        travelled += (room << u32(shift)) - 2;
        if travelled >= span {
            return room_at(ground, end, in_flight) != 0;
        }
        let spot = vec2i(start.x + times_unit(travelled, slope.x), start.y + times_unit(travelled, slope.y));
        room = room_at(ground, spot, in_flight);
    }
    return false;
}

// The spot itself or, inside an obstacle, the nearest open one.
fn open_spot(ground: i32, spot: vec2i) -> vec2i {
    let word = plot_at(ground, spot);
    if !plot_solid(word) {
        return spot;
    }
    let nearest = word & PLOT_INDEX_MASK;
    let shift = tables[ground + MAP_SHIFT];
    let row = nearest / tables[ground + MAP_COLUMNS];
    let column = nearest - row * tables[ground + MAP_COLUMNS];
    let x = tables[ground + MAP_X] + ((2 * column + 1) << u32(shift - 1));
    return vec2i(x, tables[ground + MAP_Y] + ((2 * row + 1) << u32(shift - 1)));
}

fn waypoint_spot(ground: i32, waypoint: i32) -> vec2i {
    let word = ground + tables[ground + MAP_NODE_FIRST] + 3 * (waypoint - 1);
    return vec2i(tables[word], tables[word + 1]);
}

// The flow field toward `last`, read at `waypoint`. Zero where no way leads there.
fn next_waypoint(ground: i32, waypoint: i32, last: i32) -> i32 {
    if waypoint == 0 || last == 0 {
        return 0;
    }
    let nodes = tables[ground + MAP_NODES];
    return tables[ground + tables[ground + MAP_NODE_FIRST] + nodes * (last + 2) + waypoint - 1];
}

// The waypoint to walk to, or zero to walk straight. He keeps his `current` one, so he never turns back.
fn find_way(ground: i32, spot: vec2i, goal: vec2i, current: i32) -> i32 {
    if is_clear(ground, spot, goal, false) {
        return 0;
    }
    let last = plot_waypoint(plot_at(ground, goal));
    var waypoint = current;
    if waypoint == 0 || !is_clear(ground, spot, waypoint_spot(ground, waypoint), false) {
        waypoint = plot_waypoint(plot_at(ground, spot));
    }
    if next_waypoint(ground, waypoint, last) == 0 {
        return 0;
    }
    for (var turn = 0; turn < 3; turn++) {
        let here = waypoint_spot(ground, waypoint);
        let reached = is_within(here.x - spot.x, here.y - spot.y, WAYPOINT_REACHED);
        if waypoint == last {
            return select(waypoint, 0, reached);
        }
        let onward = next_waypoint(ground, waypoint, last);
        if !reached && !is_clear(ground, spot, waypoint_spot(ground, onward), false) {
            break;
        }
        waypoint = onward;
    }
    return waypoint;
}

// A spot some way further out than a waypoint, if that is as good a way; so a crowd rounds a corner abreast.
fn lane_spot(h: i32, spot: vec2i, goal: vec2i, waypoint: i32, lane: i32) -> vec2i {
    let ground = herds[h].ground;
    let inner = waypoint_spot(ground, waypoint);
    let shift = polar(lane, tables[ground + tables[ground + MAP_NODE_FIRST] + 3 * waypoint - 1]);
    let outer = vec2i(inner.x + shift.x, inner.y + shift.y);
    let last = plot_waypoint(plot_at(ground, goal));
    var onward = goal;
    if waypoint != last {
        onward = waypoint_spot(ground, next_waypoint(ground, waypoint, last));
    }
    let is_there = is_within(outer.x - spot.x, outer.y - spot.y, WAYPOINT_REACHED);
    if is_there || abs(outer.x) >= (herds[h].half_x >> 8) || abs(outer.y) >= (herds[h].half_y >> 8) {
        return inner;
    }
    return select(inner, outer, is_clear(ground, spot, outer, false) && is_clear(ground, outer, onward, false));
}

fn in_forest(ground: i32, spot: vec2i) -> bool {
    return USES_GROUND && ground != 0 && plot_forest(plot_at(ground, spot));
}

fn height_at(relief: i32, spot: vec2i) -> i32 {
    let shift = tables[relief + MAP_SHIFT];
    let columns = tables[relief + MAP_COLUMNS];
    let x = clamped(spot.x - tables[relief + MAP_X], 0, ((columns - 1) << u32(shift)) - 1);
    let y = clamped(spot.y - tables[relief + MAP_Y], 0, ((tables[relief + MAP_ROWS] - 1) << u32(shift)) - 1);
    let corner = relief + MAP_WORDS + (y >> u32(shift)) * columns + (x >> u32(shift));
    let east = (x >> u32(shift - 8)) & 255;
    let north = (y >> u32(shift - 8)) & 255;
    let lower = (tables[corner] * (256 - east) + tables[corner + 1] * east) >> 8;
    let upper = (tables[corner + columns] * (256 - east) + tables[corner + columns + 1] * east) >> 8;
    return (lower * (256 - north) + upper * north) >> 8;
}

// How much harder he hits for standing higher than his victim, in 1/WHOLE.
fn height_factor(relief: i32, spot: vec2i, offset: vec2i, per_step: i32, most: i32) -> i32 {
    if !USES_RELIEF || relief == 0 {
        return WHOLE;
    }
    let above = height_at(relief, spot) - height_at(relief, vec2i(spot.x + offset.x, spot.y + offset.y));
    return WHOLE + clamped(above * per_step, -most, most);
}

// The percent of speed that forest and slope take. Going down costs a quarter of going up.
fn drag_at(h: i32, spot: vec2i, heading: i32) -> i32 {
    let herd = &herds[h];
    var pace = select(100, 100 - FOREST_DRAG, in_forest(herd.ground, spot));
    if USES_RELIEF && herd.relief != 0 {
        let ahead = polar(NEAR_METRE, heading);
        var rise = height_at(herd.relief, vec2i(spot.x + ahead.x, spot.y + ahead.y));
        rise -= height_at(herd.relief, vec2i(spot.x - ahead.x, spot.y - ahead.y));
        pace = pace * NEAR_METRE / (NEAR_METRE + select(-rise >> 2, rise, rise > 0));
    }
    return min(100 - pace, MAX_DRAG);
}
