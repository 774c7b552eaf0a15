// How a soldier looks from the camera: his sprite, his pose and his colours.

@group(0) @binding(13) var<storage, read> sorting: Sorted;
@group(0) @binding(14) var clips: texture_2d<u32>; // a table
@group(0) @binding(15) var ground_map: texture_2d<f32>;
@group(0) @binding(16) var clamping: sampler;

// Each man changes his sprite at his own angle, within so many radians, so no line shows across an army.
const DITHER = 0.16;
const FALLING = 0.2; // metres in a tick, which nobody does on stairs
const FLEEING_PACE = 1.3;
const TWO_RUNGS = 0.64; // metres
const WALKWAY = vec3f(0.62, 0.53, 0.43) * DIM; // as displayed; warmed, since SHADE is too blue for stone

fn phase_of(soldier: FrameSoldier, herd: Herd, action: i32, clip: Clip, timing: f32) -> f32 {
    switch action {
        case IDLE: {
            return fract(seconds_in_state(soldier) / clip.seconds * (0.9 + 0.2 * fract(timing * 17.0)) + timing);
        }
        case RUN: {
            let step = step_to_come(soldier);
            let heading = facing_of(soldier);
            // The odometer of a man who backs away runs down.
            let way = select(1.0, -1.0, dot(step, vec2f(cos(heading), sin(heading))) < 0.0);
            let walked = f32(beat_odometer(soldier.beat)) / ODOMETER_METRE - way * length(step);
            return fract(walked * select(1.0, FLEEING_PACE, look_routing(soldier.look) != 0) / clip.stride + timing);
        }
        case ATTACK, SHOOT: {
            let ticks = max(select(herd.attack_ticks, herd.shot_ticks, action == SHOOT), 1.0);
            return fract(f32(beat_swing(soldier.beat)) / 65536.0 - (1.0 - view.fraction) / ticks + clip.strike);
        }
        default: {
            let played = min(seconds_in_state(soldier) / clip.seconds, 1.0);
            return select(played, rise_to_come(soldier), is_rising(soldier));
        }
    }
}

// The index of the nearest baked elevation, and its angle.
fn nearest_elevation(angle: f32) -> vec2f {
    var angles = ELEVATION_ANGLES;
    var best = vec2f(0.0, angles[0]);
    for (var index = 1; index < ELEVATIONS; index++) {
        if abs(angles[index] - angle) < abs(best.y - angle) {
            best = vec2f(f32(index), angles[index]);
        }
    }
    return best;
}

fn sprite_seen(first: u32, elevation: f32, toward: vec2f, heading: f32) -> u32 {
    let direction = u32(fract((atan2(toward.y, toward.x) - heading) / TAU) * DIRECTIONS + 0.5) % DIRECTIONS;
    return first + u32(elevation) * DIRECTIONS + direction;
}

// How tall a figure looks from an elevation, in proportion.
fn seen_height(angle: f32, fallen: f32) -> f32 {
    return dot(vec2f(cos(angle), abs(sin(angle))), mix(vec2f(1.0, 0.38), vec2f(0.3, 1.0), fallen));
}

// Sixteen to each doubling of his size in the picture. The dead matter less.
fn size_class(offset: vec3f, extent: vec2f, fallen: f32) -> u32 {
    let pixels = extent.x * view.focal / length(offset) * (1.0 - 0.25 * fallen);
    let size = clamp(ceil(16.0 * log2(pixels / settings.mesh_pixels)), 0.0, f32(SIZE_CLASSES - 1u));
    return select(0u, u32(size), in_view(offset + vec3f(0.0, 0.0, 0.4 * extent.x), 0.7 * extent.y));
}

// The dead twist as they fall, and so do not lie in rows. By the edge of a wall they lie along it, and not through it.
fn twist_of(feet: vec3f, facing: f32, usual: f32) -> f32 {
    var outward = vec2f(0.0);
    if WORKS {
        let lift = lift_at(feet);
        var way = vec3f(1.6, 0.0, 0.0);
        for (var step = 0; step < 8; step++) {
            outward += way.xy * f32(!has_floor(feet.xy + way.xy, lift));
            way = turned(way, vec2f(0.7071068));
        }
    }
    let along = fract((atan2(outward.y, outward.x + 1e-6) - facing) / (0.5 * TAU)) - 0.5;
    return select(usual, along * 0.5 * TAU, dot(outward, outward) > 0.1);
}

// One who `is_tiny` goes without what could not be seen of him.
fn pick_of(id: u32, is_tiny: bool) -> Pick {
    let soldier = soldier_at(id);
    let herd = herd_at(herd_of(soldier));
    let height = unpack2x16float(herd.extent).x;
    let own = traits(id);
    var carriage = AT_EASE;
    if !is_tiny {
        carriage = carriage_of(id, soldier, herd, own);
    }
    let facing = facing_of(soldier);
    let offset = seen_offset(id, soldier, height) + turned(vec3f(carriage.shift, 0.0), vec2f(cos(facing), sin(facing)));

    let is_acting = carriage.action >= 0;
    let state = select(min(look_state(soldier.look), PAIN), carriage.action, is_acting);
    let action = select(state, SHOOT, state == ATTACK && look_shooting(soldier.look) != 0 && !is_acting);
    let variant = scramble(id * ACTIONS + u32(action)) % VARIANTS;
    let clip = clip_at((herd.kind * ACTIONS + u32(action)) * VARIANTS + variant);
    var phase = phase_of(soldier, herd, action, clip, own.z);
    phase = select(phase, carriage.phase * select(1.0, clip.strike, state == ATTACK), is_acting);
    let climbs = WORKS && rung_climbing(lift_row(id).rung) != 0;
    if climbs && action == RUN {
        phase = fract(lift_of(id) / TWO_RUNGS);
    }
    var frame = u32(phase * clip.frames + 0.5) % u32(clip.frames);
    if state == DEATH || state == PAIN {
        frame = u32(phase * (clip.frames - 1.0) + 0.5);
    }
    let first = clip.first_sprite + frame * ELEVATIONS * DIRECTIONS;
    let fallen = select(0.0, phase, state == DEATH);
    var twist = (own.w - 0.5) * 1.8;
    if !is_tiny {
        twist = twist_of(offset, facing, twist);
    }
    let heading = facing + carriage.turn + twist * fallen;

    let toward_eye = select(-offset.xy, -view.up.xy, all(abs(offset.xy) < vec2f(1e-4)));
    let angle = atan2(-offset.z - 0.5 * height * (1.0 - fallen), length(toward_eye));
    let elevation = nearest_elevation(angle + (own.x - 0.5) * DITHER);
    var ground = textureSampleLevel(ground_map, clamping, map_place(offset.xy + view.eye.xy), 0.0).rgb;
    var shadow = sprite_seen(first, nearest_elevation(SUN_ELEVATION).x, SUN.xy, heading);
    if WORKS && lift_of(id) > 0.3 {
        ground = WALKWAY;
        let is_falling = rise_of(id) < -FALLING;
        shadow = select(shadow, NO_SPRITE, climbs || is_falling);
    }
    var marked = vec4f(0.0);
    if !is_tiny {
        marked = marks_at(offset.xy);
    }
    let exposure = exposure_at(offset, own.x);
    if !WORKS || lift_of(id) <= 0.3 {
        ground = mix(ground, on_level_ground(SOIL_TRODDEN), saturate(2.0 * marked.r - 0.2));
    }
    // The ground's map has the shadow of a hill already, but not that of a wall.
    let shade = torchlit(ground * mix(SHADE, vec3f(0.8), 1.0 - hill_sunlit(offset)), 0.7 * exposure.y);
    var haze = haze_at(offset);
    let dust = 0.45 * max(marked.g - 0.4, 0.0) * saturate(length(offset) / 30.0 - 0.25) * (1.0 - haze.a);
    haze += vec4f(dust_color(exposure.y), 1.0) * dust;
    // The smaller men are, the less light and dark their sprites have, so the more they differ from one another.
    let contrast = 1.0 + 1.8 * saturate(1.3 - height * view.focal / (14.0 * length(offset)));
    let tone = (1.0 + (tone_of(own) - 1.0) * contrast) * mix(1.0, DEAD_TONE, fallen * f32(is_dead(soldier)));
    return Pick(
        offset,
        scale_of(own),
        sprite_seen(first, elevation.x, toward_eye, heading + (own.w - 0.5) * DITHER),
        shadow,
        size_class(offset, unpack2x16float(herd.extent), fallen) | tint_of(soldier),
        (1.0 - 0.7 * fallen) / (height * max(cos(angle), 0.5)),
        seen_height(angle, fallen) / seen_height(elevation.y, fallen),
        pack4x8unorm(vec4f(unpack4x8unorm(herd.color).rgb, tone / 2.0)),
        pack4x8unorm(vec4f(through(haze, shade), f32(color_alpha(herd.color) != 0 && !is_dead(soldier)))),
        clip.first_pose + phase * (clip.poses - 1.0) * 0.9999,
        herd_of(soldier),
        pack4x8unorm(haze),
        height,
        pack2x16snorm(vec2f(cos(heading), sin(heading))),
        id,
        pack2x16unorm(exposure),
        carriage.air,
        carriage.tilt,
    );
}
