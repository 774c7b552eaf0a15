// Integer arithmetic that gives the same bits on every backend.
//
// Only what is not negative is divided or shifted for scale: backends differ on the rest, and it would favour a side.

// A one-to-one hash of 32 bits.
fn scramble(word: i32) -> i32 {
    var bits = bitcast<u32>(word);
    bits = (bits ^ (bits >> 16)) * 0x21F0AAADu;
    bits = (bits ^ (bits >> 15)) * 0x735A2D97u;
    return bitcast<i32>(bits ^ (bits >> 15));
}

// The square root, rounded down. A float's is only a first guess on a GPU.
fn root(square: i32) -> i32 {
    var guess = min(i32(sqrt(f32(square))) + 1, 46340);
    guess -= i32(guess * guess > square);
    guess -= i32(guess * guess > square);
    return guess;
}

// 32 random bits. Two numbers never get the same ones.
fn hash_of(seed: i32, tick: i32, number: i32, stream: i32) -> i32 {
    return scramble(scramble(scramble(seed ^ (stream << 24)) ^ tick) ^ number);
}

// A number below CERTAIN.
fn roll_of(seed: i32, tick: i32, number: i32, stream: i32) -> i32 {
    return hash_of(seed, tick, number, stream) & (CERTAIN - 1);
}

fn clamped(value: i32, lowest: i32, highest: i32) -> i32 {
    return min(max(value, lowest), highest);
}

fn signed_like(size: i32, model: i32) -> i32 {
    return select(size, -size, model < 0);
}

// Rounded to the nearest, with halves away from zero.
fn divided(value: i32, divisor: i32) -> i32 {
    return signed_like((abs(value) + (divisor >> 1)) / divisor, value);
}

// `amount * factor / WHOLE`, which stops at MAX_DAMAGE. The factor is at most 20 wholes.
fn scaled(amount: i32, factor: i32) -> i32 {
    if factor == WHOLE {
        return amount;
    }
    let wholes = amount / WHOLE;
    if wholes > MAX_DAMAGE / max(factor, 1) {
        return MAX_DAMAGE;
    }
    return min(wholes * factor + (amount - wholes * WHOLE) * factor / WHOLE, MAX_DAMAGE);
}

// `part / total` in 1/WHOLE, for a part that is no more than the total.
fn share_of(part: i32, total: i32) -> i32 {
    let shift = select(0, 6, total > 200000);
    return (part >> u32(shift)) * WHOLE / (total >> u32(shift));
}

fn narrowed(fine: i32) -> i32 {
    return (fine + 128) >> 8;
}

fn pair_of(low: i32, high: i32) -> i32 {
    return (low & 0xFFFF) | (high << 16);
}

fn unpaired(word: i32) -> vec2i {
    return vec2i(((word & 0xFFFF) ^ 0x8000) - 0x8000, word >> 16);
}

// `size * component / UNIT`, rounded toward zero.
fn times_unit(size: i32, component: i32) -> i32 {
    let magnitude = (abs(size) >> 14) * abs(component) + (((abs(size) & 0x3FFF) * abs(component)) >> 14);
    return signed_like(magnitude, size ^ component);
}

fn sine(heading: i32) -> i32 {
    let t = UNIT - abs((heading & 0x7FFF) - UNIT);
    let square = (t * t) >> 14;
    let inner = SINE_3 - ((SINE_5 * square) >> 14);
    let size = min(((SINE_1 - ((inner * square) >> 14)) * t) >> 14, UNIT);
    return select(-size, size, (heading & 0x8000) == 0);
}

fn direction_of(heading: i32) -> vec2i {
    return vec2i(sine(heading + TURN / 4), sine(heading));
}

fn polar(size: i32, heading: i32) -> vec2i {
    let way = direction_of(heading);
    return vec2i(times_unit(size, way.x), times_unit(size, way.y));
}

// `rise / span` in 1/UNIT, for 0 <= rise <= span.
fn slope_of(rise: i32, span: i32) -> i32 {
    let shift = select(select(0, 7, span >= (1 << 17)), 14, span >= (1 << 23));
    return ((rise >> u32(shift)) << 14) / max(span >> u32(shift), 1);
}

// The heading of a vector; 0 for none.
fn bearing(dx: i32, dy: i32) -> i32 {
    let t = slope_of(min(abs(dx), abs(dy)), max(abs(dx), abs(dy)));
    let square = (t * t) >> 14;
    let inner = ARCTAN_3 - (((ARCTAN_5 - ((ARCTAN_7 * square) >> 14)) * square) >> 14);
    var angle = ((ARCTAN_1 - ((inner * square) >> 14)) * t) >> 16;
    if abs(dy) > abs(dx) {
        angle = TURN / 4 - angle;
    }
    if dx < 0 {
        angle = TURN / 2 - angle;
    }
    return signed_like(angle, dy) & 0xFFFF;
}

// The shorter turn, positive to the left.
fn turn_between(start: i32, end: i32) -> i32 {
    return ((end - start + 0x8000) & 0xFFFF) - 0x8000;
}

// Rounded down, and exact while both parts are below 32,768.
fn length_of(dx: i32, dy: i32) -> i32 {
    let span = max(abs(dx), abs(dy));
    let shift = select(select(select(16, 10, span < (1 << 25)), 5, span < (1 << 20)), 0, span < (1 << 15));
    let x = abs(dx) >> u32(shift);
    let y = abs(dy) >> u32(shift);
    return root(x * x + y * y) << u32(shift);
}

// The squared length of a vector under 64 m. A longer one gives at least that of 64 m, and does not overflow.
fn square_of_short(dx: i32, dy: i32) -> i32 {
    let x = min(abs(dx), 1 << 14);
    let y = min(abs(dy), 1 << 14);
    return x * x + y * y;
}

// Never true of a vector longer than the limit, which is below 2**20.
fn is_within(dx: i32, dy: i32, limit: i32) -> bool {
    if max(abs(dx), abs(dy)) > limit {
        return false;
    }
    let shift = select(5, 0, limit < (1 << 15));
    let x = (abs(dx) + (1i << u32(shift)) - 1) >> u32(shift);
    let y = (abs(dy) + (1i << u32(shift)) - 1) >> u32(shift);
    return x * x + y * y <= (limit >> u32(shift)) * (limit >> u32(shift));
}
