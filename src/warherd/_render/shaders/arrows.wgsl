// Shafts and streaks. Those of a kind are one colour, so the order in which they were found hardly changes a pixel.

@group(0) @binding(6) var<storage, read> flying: array<u32>;

const ARROW_COLOR = vec3f(0.22, 0.16, 0.10) + vec3f(0.14, 0.24, 0.4) * NIGHT; // pale against a dark sky
const BOLT_COLOR = vec3f(0.30, 0.20, 0.11);
const IRON = vec3f(0.62, 0.65, 0.69) * DIM;
const STREAK_COLOR = vec3f(1.0, 0.93, 0.72);
const STREAK_LENGTH = 5.0;

struct Shaft {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec4f, // pixels from its axis; from tail 0 to head 1; its half width in pixels; opacity
    @location(1) @interpolate(flat) projectile: i32,
}

// Its length and its half width.
fn build_of(shot: Shot) -> vec2f {
    if shot.projectile == BULLET {
        return vec2f(clamp(length(shot.end - shot.start) * shot.ticks / shot.flight - 1.2, 0.01, STREAK_LENGTH), 0.012);
    }
    if shot.projectile == BOLT {
        return select(vec2f(0.75, 0.02), vec2f(2.2, 0.045), shot.is_heavy);
    }
    return vec2f(ARROW_LENGTH, 0.008);
}

@vertex
fn arrow_vertex(@builtin(vertex_index) index: u32) -> Shaft {
    let shot = shot_at(flying[index / 6u]);
    let flight = flight_at(shot, shot.ticks);
    let build = build_of(shot);
    let corner = quad_corner(index % 6u % 3u + index % 6u / 3u);
    let pixel = length(flight.offset) / view.focal;
    let half_width = build.y / pixel;
    let across = (corner.y * 2.0 - 1.0) * (3.5 * half_width + 1.0);
    let side = normalize(cross(flight.direction, flight.offset) + 1e-6);
    let long = max(build.x, 3.0 * pixel);
    let offset = flight.offset + flight.direction * (corner.x - 1.0) * long + side * across * pixel;
    let opacity = build.x / long * min(0.45 + 3.0 * half_width, 0.95) * (1.0 - f32(THICK_AIR) * haze_at(offset).a);
    return Shaft(project(offset), vec4f(across, corner.x, half_width, opacity), shot.projectile);
}

@fragment
fn arrow_fragment(shaft: Shaft) -> @location(0) vec4f {
    let along = shaft.place.y;
    let fletching = select(0.0, 3.5 - 12.0 * along, along < 0.2);
    var profile = select(max(1.0, fletching), 30.0 * (1.0 - along), along > 0.9);
    var color = vec4f(ARROW_COLOR, 1.0);
    if SHOTS && shaft.projectile == BOLT {
        profile = select(max(1.0, 0.8 * fletching), 14.0 * (1.0 - along), along > 0.82);
        color = vec4f(select(BOLT_COLOR, IRON, along > 0.82), 1.0);
    } else if SHOTS && shaft.projectile == BULLET {
        profile = along;
        color = vec4f(STREAK_COLOR, 1.0) * along;
    }
    // Never thinner than most of a pixel, or a volley would not show from afar.
    let coverage = saturate(max(shaft.place.z * profile, 0.3) + 0.5 - abs(shaft.place.x));
    return color * (coverage * shaft.place.w);
}
