@group(0) @binding(5) var<storage, read> soldiers: array<FrameSoldier>;
@group(0) @binding(6) var<storage, read> more_soldiers: array<FrameSoldier>;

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

// What is left of his last step at this moment between ticks, in metres.
fn step_to_come(soldier: FrameSoldier) -> vec2f {
    let motion = bitcast<vec2i>(vec2u(soldier.motion << 16u, soldier.motion)) >> vec2u(16u);
    return vec2f(motion) * ((1.0 - view.fraction) / MOTION_METRE);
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
