// The small things round each of the nearest soldiers. All follow from what he is doing, and for how long he has.

@group(0) @binding(7) var<storage, read> picks: array<Pick>;

const GRAVITY = 9.8;
const SPARK_SECONDS = 0.24;
const SPARK = vec3f(1.0, 0.82, 0.45);
const GORE = vec3f(0.12, 0.004, 0.004);
const SHAFT = vec3f(0.07, 0.042, 0.02);

// A short line from `tail` to `head`, which are offsets from his feet.
struct Fleck {
    tail: vec3f,
    head: vec3f,
    radius: f32,
    color: vec4f, // premultiplied, so with no alpha it glows
    feathered: f32,
}

fn lit_by(pick: Pick, albedo: vec3f) -> vec3f {
    let light = soldier_light(vec3f(0.0, 0.0, 0.7), unpack2x16unorm(pick.exposure));
    return through(unpack4x8unorm(pick.haze), displayed(albedo * light));
}

fn tossed(start: vec3f, velocity: vec3f, seconds: f32, blur: f32, radius: f32, color: vec4f) -> Fleck {
    let head = start + (velocity - vec3f(0.0, 0.0, 0.5 * GRAVITY * seconds)) * seconds;
    let tail = head - (velocity - vec3f(0.0, 0.0, GRAVITY * seconds)) * min(blur, seconds);
    return Fleck(tail, head, radius, color * f32(head.z > 0.0), 0.0);
}

// The rest of the volley comes down round him, in the seconds after the one that killed him.
fn stuck_arrow(pick: Pick, which: u32, seconds: f32, ahead: vec2f) -> Fleck {
    let own = dice(scramble(pick.id) + which);
    let since = seconds - select(0.25 * f32(which) + 1.5 * own.w, 0.9, which == 0u);
    let spread = select(1.4 + 0.8 * f32(which), 0.4, which == 0u);
    let root = vec3f((own.xy - 0.5) * spread - 0.7 * ahead, 0.0);
    let lean = normalize(vec3f(ahead * (0.3 + 0.5 * own.z) + (own.wx - 0.5) * 0.45, 1.0));
    let falling = lean * max(-since, 0.0) * 30.0;
    let is_there = since > -0.1 && has_floor(pick.offset.xy + root.xy, lift_at(pick.offset));
    let color = vec4f(lit_by(pick, SHAFT), 1.0) * f32(is_there);
    return Fleck(root + falling, root + falling + lean * 0.78, 0.011, color, 1.0);
}

fn fleck_of(pick: Pick, which: u32) -> Fleck {
    let soldier = soldier_at(pick.id);
    let herd = herd_at(pick.herd);
    let state = look_state(soldier.look);
    let seconds = seconds_in_state(soldier);
    let ahead = unpack2x16snorm(pick.turn);
    let size = pick.height / 1.8;
    let began = scramble(pick.id) + settings.tick - u32(badge_age(soldier.badge));
    let own = dice(began + 977u * which);
    let spray = vec3f(own.xy - 0.5, own.z);
    let chest = vec3f(ahead * 0.3, 1.25) * size + vec3f(0.0, 0.0, pick.air);
    let is_hurt = (state == PAIN || state == DEATH) && !is_rising(soldier) && !is_engine(herd);
    let is_shot = look_impact(soldier.look) == SHOT_DOWN;
    let landed = seconds_since_landing(soldier);

    if BLOOD && is_hurt && seconds < 0.55 && which % 2u == 1u {
        return tossed(chest, spray * vec3f(3.5, 3.5, 2.4), seconds, 0.05, 0.022, vec4f(lit_by(pick, GORE), 1.0));
    }
    if is_hurt && !is_shot && seconds < SPARK_SECONDS && dice(began).x < 0.7 {
        let left = 1.0 - seconds / SPARK_SECONDS;
        let glow = vec4f(mix(SPARK * SPARK, SPARK, left), 0.35) * sqrt(left) * (1.0 - unpack4x8unorm(pick.haze).a);
        return tossed(chest, spray * vec3f(7.0, 7.0, 3.5) + vec3f(ahead, 0.0), seconds, 0.035, 0.009, glow);
    }
    if is_shot {
        return stuck_arrow(pick, which, seconds, ahead);
    }
    let earth = vec4f(lit_by(pick, mix(SOIL_TRODDEN, SOIL_USUAL, own.w)), 1.0) * f32(lift_at(pick.offset) == 0.0);
    if landed > 0.0 {
        return tossed(vec3f(-0.5 * ahead, 0.02), spray * vec3f(6.0, 6.0, 2.5), landed, 0.01, 0.035, earth);
    }
    // Hooves throw up clods, which are left behind.
    let speed = length(velocity_of(soldier));
    let throws = view.seconds / 0.55 + f32(which) / FLECKS + traits(pick.id).z;
    let clod = dice(scramble(pick.id + u32(throws)) + which);
    let velocity = vec3f((clod.xy - 0.5) * 1.6 - ahead * speed * 0.8, 1.2 + 2.0 * clod.z);
    let hoof = vec3f(ahead * (clod.w - 0.8), 0.02);
    return tossed(hoof, velocity, fract(throws) * 0.55, 0.004, 0.02 + 0.03 * clod.w, earth * f32(speed > 4.5));
}

struct Line {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f, // pixels from its axis, and from its tail
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) shape: vec3f, // its radius and its length in pixels; whether it has feathers
}

@vertex
fn fleck_vertex(@builtin(vertex_index) index: u32) -> Line {
    let pick = picks[index / (4u * FLECKS)];
    let fleck = fleck_of(pick, index / 4u % FLECKS);
    let tail = pick.offset + fleck.tail;
    let depth = dot(tail, view.forward);
    if fleck.color.a == 0.0 || depth < 1.0 {
        return Line(NOWHERE, vec2f(0.0), vec4f(0.0), vec3f(0.0));
    }
    let pixel = depth / view.focal;
    let span = (fleck.head - fleck.tail) / pixel;
    let seen = vec2f(dot(span, view.right), dot(span, view.up)) + vec2f(0.0, 1e-4);
    let along = normalize(seen);
    let radius = fleck.radius / pixel;
    let margin = radius * (1.0 + 2.5 * fleck.feathered) + 1.0;
    let corner = quad_corner(index);
    let place = vec2f((2.0 * corner.x - 1.0) * margin, mix(-margin, length(seen) + margin, corner.y));
    let across = (vec2f(along.y, -along.x) * place.x + along * place.y) * pixel;
    let offset = tail + view.right * across.x + view.up * across.y;
    let color = fleck.color * saturate(0.45 + 2.0 * radius);
    return Line(project_nearer(offset, 0.7), place, color, vec3f(max(radius, 0.4), length(seen), fleck.feathered));
}

@fragment
fn fleck_fragment(line: Line) -> @location(0) vec4f {
    let apart = length(vec2f(line.place.x, line.place.y - clamp(line.place.y, 0.0, line.shape.y)));
    let feather = line.shape.z * saturate((line.place.y / line.shape.y - 0.76) * 12.0);
    let color = line.color * vec4f(1.0 + feather * vec3f(1.3, 1.8, 2.6), 1.0);
    return color * saturate(line.shape.x * (1.0 + 1.6 * feather) + 0.5 - apart);
}

struct Stain {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) own: vec4f,
    @location(3) floor: vec3f, // its offset over the ground, and its lift
}

@vertex
fn stain_vertex(@builtin(vertex_index) index: u32) -> Stain {
    let pick = picks[index / 4u];
    let soldier = soldier_at(pick.id);
    let own = dice(~pick.id);
    let spread = sqrt(saturate((seconds_in_state(soldier) - 1.2) / 7.0));
    if !is_dead(soldier) || is_rising(soldier) || is_engine(herd_at(pick.herd)) || spread == 0.0 {
        return Stain(NOWHERE, vec2f(0.0), vec4f(0.0), own, vec3f(0.0));
    }
    let place = quad_corner(index) * 2.0 - 1.0;
    let across = (place * spread * (0.4 + 0.25 * own.x) + (own.yz - 0.5) * 0.3) * pick.height;
    let floor = vec3f(pick.offset.xy + across, floor_beside(pick.offset, across));
    return Stain(on_ground(pick.offset, across, 0.1), place, vec4f(lit_by(pick, GORE), 1.0) * 0.85, own, floor);
}

@fragment
fn stain_fragment(stain: Stain) -> @location(0) vec4f {
    let lobes = sin(stain.place * 5.0 + TAU * stain.own.xy + 2.0 * stain.place.yx);
    let inside = saturate((0.72 + 0.12 * (lobes.x + lobes.y) - length(stain.place)) * 7.0);
    return stain.color * inside * f32(has_floor(stain.floor.xy, stain.floor.z));
}
