@group(0) @binding(5) var<storage, read> soldiers: array<FrameSoldier>;
@group(0) @binding(6) var<storage, read> more_soldiers: array<FrameSoldier>;

const OLDEST = 65535;
const IN_THE_AIR = 0.7; // of a throw. In the rest, one who lives gets up
const RANKS_SHOW = 11.0; // pixels of a man's height, below which they begin to blur

fn soldier_at(id: u32) -> FrameSoldier {
    if TWO_BUFFERS {
        if id >= ROWS_PER_BUFFER {
            return more_soldiers[id - ROWS_PER_BUFFER];
        }
    }
    return soldiers[id];
}

fn herd_of(soldier: FrameSoldier) -> u32 {
    return min(u32(badge_herd(soldier.badge)), settings.herds - 1u);
}

fn velocity_of(soldier: FrameSoldier) -> vec2f {
    let motion = bitcast<vec2i>(vec2u(soldier.motion << 16u, soldier.motion)) >> vec2u(16u);
    return vec2f(motion) * (TICKS_PER_SECOND / MOTION_METRE);
}

// What is left of his last step at this moment between ticks, in metres.
fn step_to_come(soldier: FrameSoldier) -> vec2f {
    return velocity_of(soldier) * ((1.0 - view.fraction) / TICKS_PER_SECOND);
}

fn seconds_in_state(soldier: FrameSoldier) -> f32 {
    let age = badge_age(soldier.badge);
    return max(f32(age - 1) + view.fraction, 0.0) / TICKS_PER_SECOND + select(0.0, view.seconds, age == OLDEST);
}

fn throw_seconds(soldier: FrameSoldier) -> f32 {
    return f32(look_impact(soldier.look) + 1) * (TICKS_PER_FORCE / TICKS_PER_SECOND);
}

fn throw_progress(soldier: FrameSoldier) -> f32 {
    let to_come = (1.0 - view.fraction) / (TICKS_PER_SECOND * throw_seconds(soldier));
    return saturate(f32(beat_swing(soldier.beat)) / 65536.0 - to_come);
}

// It is 0 or less unless he was thrown, and is down.
fn seconds_since_landing(soldier: FrameSoldier) -> f32 {
    let is_thrown = look_impact(soldier.look) >= SOFTEST_THROW;
    return (throw_progress(soldier) - IN_THE_AIR) * throw_seconds(soldier) * f32(is_thrown);
}

fn place_of(soldier: FrameSoldier) -> vec2f {
    return vec2f(vec2i(soldier.x, soldier.y)) / METRE - step_to_come(soldier);
}

fn facing_of(soldier: FrameSoldier) -> f32 {
    return f32(look_heading(soldier.look)) / TURN * TAU;
}

fn rise_of(id: u32) -> f32 {
    return f32(bitcast<i32>(lift_row(id).lift) >> 16u) / NEAR_METRE;
}

fn lift_of(id: u32) -> f32 {
    return max(f32(lift_height(lift_row(id).lift)) / NEAR_METRE - (1.0 - view.fraction) * rise_of(id), 0.0);
}

// He climbs on the spot. In the picture he steps back as his ladder goes up, and then follows its slope.
fn feet_offset(id: u32, soldier: FrameSoldier) -> vec3f {
    var place = place_of(soldier);
    if !WORKS {
        return vec3f(place, field_height(place)) - view.eye;
    }
    let lift = lift_of(id);
    let rung = lift_row(id).rung;
    if rung_top(rung) != 0 {
        let heading = f32(rung_heading(rung)) / 256.0 * TAU;
        let slipped = saturate((f32(rung_slipped(rung) - 1) + view.fraction) / SLIPPING_TICKS);
        let held = smoothstep(0.0, 0.4, lift) * (1.0 - slipped);
        place -= vec2f(cos(heading), sin(heading)) * ladder_setback(f32(rung_top(rung)) / COARSE_METRE, lift) * held;
    }
    return vec3f(place, field_height(place) + lift) - view.eye;
}

fn zigzag(turns: vec4f) -> vec4f {
    return abs(4.0 * fract(turns) - 2.0) - 1.0;
}

// Two broad patterns over the field and two fine ones, each from -1 to 1. Noise would cost too much for a million.
fn swirls_at(place: vec2f) -> vec4f {
    let warp = zigzag(place.x * vec4f(0.0071, -0.0043, 0.023, 0.013) + place.y * vec4f(0.0037, 0.0083, -0.017, 0.029));
    let turns = place.x * vec4f(0.004, 0.0093, -0.031, 0.043) + place.y * vec4f(-0.011, 0.005, 0.037, 0.019);
    return zigzag(turns + 0.3 * warp + 0.17 * warp.zwxy);
}

// Where he is drawn. Ranks a few pixels apart would beat against the pixels, and a block would have a ruler's edges.
// So from afar each man strays a little, a few stray further, and the whole crowd bends.
fn seen_offset(id: u32, soldier: FrameSoldier, height: f32) -> vec3f {
    let feet = feet_offset(id, soldier);
    let pixel = max(dot(feet, view.forward), 0.0) / view.focal;
    let blur = saturate(2.0 * RANKS_SHOW * pixel / height - 2.0) * f32(lift_at(feet) == 0.0);
    let own = dice(~id);
    let far = clamp(12.0 * pixel - 1.6 * height, 0.0, settings.straying);
    let rarity = own.z * own.z;
    let swirls = swirls_at(feet.xy + view.eye.xy);
    let stray = (own.xy - 0.5) * (min(1.3, 2.0 * settings.straying) + 3.0 * far * rarity * rarity * rarity);
    return feet + vec3f((stray + (0.5 * swirls.xy + 0.2 * swirls.zw) * far) * blur, 0.0);
}

fn is_dead(soldier: FrameSoldier) -> bool {
    return look_state(soldier.look) == DEATH;
}

fn is_rising(soldier: FrameSoldier) -> bool {
    return look_rising(soldier.look) != 0 && is_dead(soldier);
}

// For one who is rising: from 1, as he lies, to 0 as he stands. His age counts down.
fn rise_to_come(soldier: FrameSoldier) -> f32 {
    return saturate((f32(badge_age(soldier.badge) + 1) - view.fraction) / RISING_TICKS);
}

fn is_lying(soldier: FrameSoldier) -> bool {
    return is_dead(soldier) && !(is_rising(soldier) && rise_to_come(soldier) < 0.4);
}

// What sets him apart for good: his build, his tone, his timing and his lean.
fn traits(id: u32) -> vec4f {
    return dice(id);
}

fn scale_of(own: vec4f) -> f32 {
    return 0.95 + 0.1 * own.x;
}

fn tone_of(own: vec4f) -> f32 {
    return 0.84 + 0.32 * own.y;
}
