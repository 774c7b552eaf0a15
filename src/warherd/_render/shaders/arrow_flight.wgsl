@group(0) @binding(5) var<storage, read> arrows: array<FrameArrow>;

const ARROW_LENGTH = 1.1;

// A row of the arrows, unpacked. Its ends are offsets.
struct Shot {
    start: vec3f,
    end: vec3f,
    rise: f32, // four times the height of its arc. That is drawing's own
    drag: f32, // the share by which it starts faster than its mean, and ends slower
    ticks: f32, // since it was loosed
    flight: f32,
    projectile: i32,
    is_heavy: bool,
}

struct Flight {
    offset: vec3f,
    direction: vec3f,
}

fn ticks_flown(row: FrameArrow) -> i32 {
    return flown_ticks(bitcast<u32>(row.flown));
}

// What sets it apart from a plain arrow, as a `flight` of no ticks.
fn style_of(row: FrameArrow) -> u32 {
    return select(0u, u32(abs(row.flight)) & 0xffff0000u, SHOTS);
}

// An end of it, on the ground or on what stands there.
fn end_of(place: vec2i, lift: i32) -> vec3f {
    let metres = vec2f(place) / METRE;
    return vec3f(metres, field_height(metres) + f32(lift) / COARSE_METRE) - view.eye;
}

fn from_of(row: FrameArrow) -> vec3f {
    return end_of(vec2i(row.from_x, row.from_y), flown_from_lift(bitcast<u32>(row.flown)));
}

fn shot_of(row: FrameArrow) -> Shot {
    let style = style_of(row);
    let projectile = flight_projectile(style);
    let is_heavy = flight_heavy(style) != 0;
    let arcs = flight_arc(style) != 0;
    let loosed = select(1.5, select(1.3, 2.6, arcs), is_heavy);
    let start = from_of(row) + vec3f(0.0, 0.0, loosed);
    let landed = select(0.9, 0.4, is_heavy && arcs);
    let end = end_of(vec2i(row.to_x, row.to_y), flown_to_lift(bitcast<u32>(row.flown))) + vec3f(0.0, 0.0, landed);
    let range = length(end.xy - start.xy);
    var steepness = min(0.04 + 0.0022 * range, 0.25);
    if arcs {
        steepness = 0.3;
    } else if projectile == BOLT {
        steepness *= 0.12;
    } else if projectile == BULLET {
        steepness = 0.0;
    }
    let ticks = f32(ticks_flown(row)) + view.fraction;
    let flight = f32(max(flight_ticks(u32(row.flight)), 1));
    return Shot(start, end, 4.0 * range * steepness, 0.3 * f32(arcs), ticks, flight, projectile, is_heavy);
}

// Where it is, so many ticks after it was loosed.
fn flight_at(shot: Shot, ticks: f32) -> Flight {
    let path = shot.end - shot.start;
    let progress = ticks / shot.flight;
    let swell = progress * (1.0 - progress);
    let curve = path * shot.drag + vec3f(0.0, 0.0, shot.rise);
    let direction = normalize(path + vec3f(1e-4, 0.0, 0.0) + curve * (1.0 - 2.0 * progress));
    return Flight(shot.start + path * progress + curve * swell, direction);
}
