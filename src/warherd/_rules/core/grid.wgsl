// The neighbour grid: a counting sort of soldiers into a table whose size follows their number, not the field's.
//
// A chunk of the table is a tile of 8 by 8 cells. Rows of tiles are laid along it at golden-ratio strides, so that a
// compact army hardly collides with itself. A cell may still hold far-off soldiers, and a search may meet one twice.

// A world's part of the table.
struct Grid {
    first: i32,
    mask: i32,
    spread: i32,
    shift: i32,
}

// The neighbours in some adjacent cells of a row.
struct Run {
    begin: i32,
    end: i32,
    cells: i32,
}

// A neighbour, from some spot. One who fell in the last tick has no radius.
struct Seen {
    x: i32,
    y: i32,
    radius: i32,
    manner: i32,
}

fn spot_of(i: i32) -> vec2i {
    return vec2i(narrowed(bodies[i].x), narrowed(bodies[i].y));
}

// Whether a `look` is that of a living soldier on the field.
fn is_standing(word: i32) -> bool {
    return look_presence(word) == ON_FIELD && look_state(word) != DEATH;
}

fn grid_of(h: i32) -> Grid {
    let herd = &herds[h];
    return Grid(herd.cell_first, herd.cell_mask, herd.cell_spread, herd.cell_shift);
}

fn cell_at(grid: Grid, column: i32, row: i32) -> i32 {
    let tile = (((row >> 3) * GOLDEN) >> u32(grid.spread)) + (column >> 3);
    return grid.first + (((tile << CHUNK_SHIFT) | ((row & 7) << 3) | (column & 7)) & grid.mask);
}

fn cell_of(h: i32, spot: vec2i) -> i32 {
    let grid = grid_of(h);
    return cell_at(grid, spot.x >> u32(grid.shift), spot.y >> u32(grid.shift));
}

fn run_at(grid: Grid, column: i32, last_column: i32, row: i32) -> Run {
    let cell = cell_at(grid, column, row);
    let cells = min(last_column - column + 1, 8 - (column & 7));
    let start = cell + (cell >> CHUNK_SHIFT);
    return Run(starts[start] & START_MASK, starts[start + cells] & START_MASK, cells);
}

// As `run_at`, but empty if the count of side 1 shows that all in it are friends. See `friends_of`.
fn enemy_run_at(grid: Grid, column: i32, last_column: i32, row: i32, friends: i32) -> Run {
    let cell = cell_at(grid, column, row);
    let cells = min(last_column - column + 1, 8 - (column & 7));
    let start = cell + (cell >> CHUNK_SHIFT);
    let before = starts[start];
    let after = starts[start + cells];
    let size = (after & START_MASK) - (before & START_MASK);
    let friendly = size < 256 && (((after >> 24) - (before >> 24)) & 255) == size * friends;
    return Run(before & START_MASK, select(after, before, friendly) & START_MASK, cells);
}

// His side, if there are only two. With more, one count cannot tell friend from foe.
fn friends_of(h: i32) -> i32 {
    return select(NONE, herds[h].side, herds[h].sides <= 2);
}

fn seen_from(n: i32, spot: vec2i) -> Seen {
    let x_radius = neighbours[n].x_radius;
    let y_manner = neighbours[n].y_manner;
    return Seen((x_radius >> 10) - spot.x, (y_manner >> 10) - spot.y, x_radius & 1023, y_manner & 1023);
}

fn offset_to(n: i32, spot: vec2i) -> vec2i {
    let other = seen_from(n, spot);
    return vec2i(other.x, other.y);
}

// What breaks ties between neighbours. It holds for 32 ticks, so that nobody's head swings to and fro.
fn ties_at(h: i32, tick: i32) -> i32 {
    return hash_of(herds[h].seed, tick >> 5, 0, STREAM_TIE);
}

fn tie_of(ties: i32, n: i32) -> i32 {
    return scramble(ties ^ identity_id(neighbours[n].identity));
}

fn count_in_cell(i: i32, h: i32) {
    let odd = herds[h].side & 1;
    let seat = atomicAdd(&counters[CELL_COUNTS + cell_of(h, spot_of(i))], 1 + (odd << 20));
    bodies[i].scratch = scratch_with_seat(bodies[i].scratch, seat & COUNT_MASK);
}

// Turn a chunk's counts into starts. Chunks claim room in any order, so one pass does it, with no barrier.
fn scan(chunk: i32) {
    let counts = CELL_COUNTS + chunk * CHUNK;
    let first = chunk * (CHUNK + 1);
    var total = 0;
    for (var cell = 0; cell < CHUNK; cell++) {
        total += atomicLoad(&counters[counts + cell]) & COUNT_MASK;
    }
    var start = 0;
    if total != 0 {
        start = atomicAdd(&counters[CURSOR], total);
    }
    var odd = 0;
    for (var cell = 0; cell < CHUNK; cell++) {
        starts[first + cell] = start | (odd << 24);
        let count = atomicLoad(&counters[counts + cell]);
        start += count & COUNT_MASK;
        odd = (odd + (count >> 20)) & 255;
        atomicStore(&counters[counts + cell], 0);
    }
    starts[first + CHUNK] = start | (odd << 24);
}

// Write the record by which others know him in the next tick.
fn write_neighbour(i: i32, h: i32) {
    let me = &bodies[i];
    let herd = &herds[h];
    let spot = spot_of(i);
    let word = me.look;
    let cell = cell_of(h, spot);
    let record = &neighbours[(starts[cell + (cell >> CHUNK_SHIFT)] & START_MASK) + scratch_seat(me.scratch)];
    let conduct = manner_with_settled(manner_with_running(herd.side, look_state(word) == RUN), look_settled(word));
    record.x_radius = (spot.x << 10) | select(0, herd.radius, is_standing(word));
    record.y_manner = (spot.y << 10) | conduct;
    record.identity = identity_with_heading(i - herd.world_first, (look_heading(word) + 128) >> 8);
}

// With `scan` and `rewrite`, rebuilds the grid outside a tick.
fn recount(i: i32) {
    if is_standing(bodies[i].look) {
        count_in_cell(i, bodies[i].herd);
    }
}

fn rewrite(i: i32) {
    if i == 0 {
        atomicStore(&counters[CURSOR], 0);
    }
    if is_standing(bodies[i].look) {
        write_neighbour(i, bodies[i].herd);
    }
}
