// The coarse map: a pyramid of 8 m squares, each with a bit for every side in it.
//
// A word carries the muster that wrote it, so the map is never cleared and costs nothing where nobody stands.

// A square, and its squared distance in squares: FAR if none was found.
struct Sighting {
    x: i32,
    y: i32,
    apart: i32,
}

fn stamp_of(tick: i32) -> i32 {
    let muster = tick / MUSTER_TICKS;
    return muster - muster / STAMPS * STAMPS + 1;
}

fn square_of(spot: vec2i) -> vec2i {
    return vec2i(spot.x >> SQUARE_SHIFT, spot.y >> SQUARE_SHIFT);
}

// The map's column and row of square 0, 0.
fn map_origin(h: i32) -> vec2i {
    let levels = herds[h].levels;
    return vec2i(tables[levels + LEVEL_COLUMNS] >> 1, tables[levels + LEVEL_ROWS] >> 1);
}

fn map_word(h: i32, level: i32, column: i32, row: i32) -> i32 {
    let entry = herds[h].levels + level * LEVEL_WORDS;
    let columns = tables[entry + LEVEL_COLUMNS];
    if column >= columns || row >= tables[entry + LEVEL_ROWS] {
        return NONE;
    }
    return tables[entry + LEVEL_FIRST] + row * columns + column;
}

fn is_marked(word: i32, stamp: i32, bits: i32) -> bool {
    return word != NONE && (atomicLoad(&counters[word]) >> STAMP_SHIFT) == stamp
        && (atomicLoad(&counters[word]) & bits) != 0;
}

fn mark_square(h: i32, square: vec2i, tick: i32) {
    let herd = &herds[h];
    let origin = map_origin(h);
    let stamp = stamp_of(tick);
    let bits = (1i << u32(herd.side)) | (herd.bulky * BULKY_BIT);
    for (var level = 0; level <= herd.top_level; level++) {
        let word = map_word(h, level, (square.x + origin.x) >> u32(level), (square.y + origin.y) >> u32(level));
        let seen = atomicLoad(&counters[word]);
        if (seen >> STAMP_SHIFT) == stamp && (seen & bits) == bits {
            break; // whoever set these bits is on his way up
        }
        atomicMax(&counters[word], stamp << STAMP_SHIFT);
        atomicOr(&counters[word], bits);
    }
}

// The nearest square that has any of the bits, at most `within` squares off, and in herd `quarry`'s box if any.
fn nearest_square(h: i32, home: vec2i, bits: i32, within: i32, quarry: i32, tick: i32) -> Sighting {
    let herd = &herds[h];
    let origin = map_origin(h);
    let here = vec2i(home.x + origin.x, home.y + origin.y);
    var low = vec2i(0, 0);
    var high = vec2i(FAR, FAR);
    if quarry != NONE {
        let hunted = &herds[quarry];
        low = vec2i((hunted.west >> SQUARE_SHIFT) + origin.x, (hunted.south >> SQUARE_SHIFT) + origin.y);
        high = vec2i((hunted.east >> SQUARE_SHIFT) + origin.x, (hunted.north >> SQUARE_SHIFT) + origin.y);
    }
    let stamp = stamp_of(tick);
    var best = Sighting(0, 0, FAR);
    var best_tie = 0;
    var bound = within * within;
    var level = herd.top_level;
    var column = 0;
    var row = 0;
    // Depth first and nearest child first. A node's coordinates say which child it is, so no stack is needed.
    loop {
        let west = max(column << u32(level), low.x);
        let east = min(((column + 1) << u32(level)) - 1, high.x);
        let south = max(row << u32(level), low.y);
        let north = min(((row + 1) << u32(level)) - 1, high.y);
        let dx = clamped(here.x, west, east) - here.x;
        let dy = clamped(here.y, south, north) - here.y;
        var holds = west <= east && south <= north && dx * dx + dy * dy <= bound;
        holds = holds && is_marked(map_word(h, level, column, row), stamp, bits);
        if holds && level > 0 {
            level -= 1;
            column = 2 * column + i32((here.x >> u32(level)) > 2 * column);
            row = 2 * row + i32((here.y >> u32(level)) > 2 * row);
            continue;
        }
        if holds {
            let tie = hash_of(herd.seed, tick >> 7, pair_of(home.x + dx, home.y + dy), STREAM_SQUARE);
            bound = dx * dx + dy * dy;
            if bound < best.apart || tie < best_tie {
                best = Sighting(home.x + dx, home.y + dy, bound);
                best_tie = tie;
            }
        }
        while level < herd.top_level {
            let was_far_column = (column & 1) != i32((here.x >> u32(level)) > (column & ~1));
            let was_far_row = (row & 1) != i32((here.y >> u32(level)) > (row & ~1));
            if !(was_far_column && was_far_row) {
                column ^= 1;
                row ^= i32(was_far_column);
                break;
            }
            level += 1;
            column >>= 1;
            row >>= 1;
        }
        if level == herd.top_level {
            break;
        }
    }
    return best;
}
