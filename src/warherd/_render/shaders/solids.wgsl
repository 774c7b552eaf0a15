// Stones, cannonballs and ladders: each is a few flat faces, made from its vertices' numbers.

@group(0) @binding(10) var<storage, read> solids: array<u32>;

const BOULDER = vec3f(0.2, 0.19, 0.175);
const CAST_IRON = vec3f(0.035, 0.035, 0.04);
const TIMBER = vec3f(0.17, 0.09, 0.035);
const SMALLEST_BOULDER = 2.2; // pixels of radius
const RUNG_SPACING = 0.32;
const LADDER_WIDTH = 0.62;
const ABOVE_WALKWAY = 1.25; // so that it shows between the battlements
const TOPPLING_TICKS = LADDER_TICKS - TOPPLES_AT - 4.0; // it then sinks out of sight

struct Solid {
    @builtin(position) pixel: vec4f,
    @location(0) offset: vec3f,
    @location(1) @interpolate(flat) albedo: vec3f,
    @location(2) @interpolate(flat) haze: vec4f,
}

fn solid_at(offset: vec3f, albedo: vec3f) -> Solid {
    return Solid(project(offset), offset, albedo, haze_at(offset));
}

fn lit(solid: Solid) -> vec4f {
    let facet = normalize(cross(dpdx(solid.offset), dpdy(solid.offset)) + 1e-12);
    let torchlight = 0.6 * TORCHLIGHT * torchlight_at(solid.offset.xy);
    let light = daylight(facet * -sign(dot(facet, solid.offset)), 1.0) + 0.1 * GLOOM + torchlight;
    return vec4f(through(solid.haze, displayed(solid.albedo * light)), 1.0);
}

fn corner_of(index: u32) -> vec2f {
    return quad_corner(index % 6u % 3u + index % 6u / 3u);
}

// A point of a cube from -1 to 1, each of whose faces is four quads.
fn on_cube(vertex: u32) -> vec3f {
    let face = vertex / 24u;
    let point = vec3f(quad_corner(vertex / 6u) + corner_of(vertex) - 1.0, f32(face & 1u) * 2.0 - 1.0);
    return select(select(point, point.yzx, face >= 2u), point.zxy, face >= 4u);
}

@vertex
fn stone_vertex(@builtin(vertex_index) index: u32) -> Solid {
    let row = solids[index / STONE_VERTICES];
    let shot = shot_at(row);
    let flight = flight_at(shot, shot.ticks);
    let is_rock = shot.projectile == STONE;
    let seed = scramble(row ^ scramble(settings.tick - u32(ticks_flown(arrows[row]))));
    let corner = on_cube(index % STONE_VERTICES);
    let lump = dice(seed + u32(dot(corner + 1.0, vec3f(1.0, 3.0, 9.0))));
    var point = select(normalize(corner), normalize(corner + 0.45 * (lump.xyz - 0.5)) * (0.8 + 0.35 * lump.w), is_rock);
    // It tumbles forward, and a little to one side.
    let angle = shot.ticks / TICKS_PER_SECOND * (4.0 + 3.0 * dice(seed).x);
    point = turned(point, vec2f(cos(0.4 * angle), sin(0.4 * angle))).zxy;
    point = turned(point, vec2f(cos(angle), sin(angle))).yzx;
    point = turned(point, normalize(shot.end.xy - shot.start.xy + 1e-4));
    let radius = select(0.07, select(0.16, 0.45, is_rock), shot.is_heavy);
    let least = select(0.7, SMALLEST_BOULDER, shot.is_heavy) * length(flight.offset) / view.focal;
    // From afar it is dark, to stand out against sky and land alike.
    let albedo = select(CAST_IRON, BOULDER * mix(0.35, 1.0, saturate(radius / least - 0.5)), is_rock);
    return solid_at(flight.offset + point * max(radius, least), albedo);
}

@fragment
fn stone_fragment(solid: Solid) -> @location(0) vec4f {
    return lit(solid);
}

// A point on the three-sided section of a beam, and which end it is at.
fn on_beam(vertex: u32) -> vec3f {
    let corner = corner_of(vertex);
    let angle = (f32(vertex / 6u) + corner.x) * TAU / 3.0;
    return vec3f(sin(angle), cos(angle), corner.y);
}

// It swings up about its foot, stands while he climbs and a little longer, and then topples sideways and is gone.
@vertex
fn ladder_vertex(@builtin(vertex_index) index: u32) -> Solid {
    let listed = solids[settings.arrows - 1u - index / LADDER_VERTICES];
    let row = arrows[listed];
    let spot = from_of(row);
    let top = max(f32(flown_to_lift(bitcast<u32>(row.flown))) / COARSE_METRE, 1.0);
    let ahead = normalize(vec2f(vec2i(row.to_x - row.from_x, row.to_y - row.from_y)) + vec2f(1e-3, 0.0));
    let setback = ladder_setback(top, 0.0);
    let long = length(vec2f(setback, top)) * (1.0 + ABOVE_WALKWAY / top);
    let pixel = length(spot) / view.focal;

    let beam = index % LADDER_VERTICES / BEAM_VERTICES;
    let on = on_beam(index % BEAM_VERTICES);
    // Across it, out from it, and up it.
    var point: vec3f;
    if beam < 2u {
        point = vec3f(on.xy * max(0.055, 0.55 * pixel), mix(-0.3, long, on.z));
        point.x += (f32(beam) - 0.5) * LADDER_WIDTH;
    } else {
        let spacing = max(RUNG_SPACING, long / (RUNGS + 0.5));
        let height = f32(beam - 1u) * spacing;
        if height > long - 0.1 || pixel > spacing {
            return Solid(NOWHERE, vec3f(0.0), vec3f(0.0), vec4f(0.0));
        }
        let section = on.xy * max(0.035, min(0.4 * pixel, 0.2 * spacing));
        point = vec3f((on.z - 0.5) * LADDER_WIDTH, section.y, height + section.x);
    }

    let ticks = f32(ticks_flown(row)) + view.fraction;
    let raised = smoothstep(0.0, RAISING_TICKS, ticks);
    let toppled = max(ticks - TOPPLES_AT, 0.0) / TOPPLING_TICKS;
    let own = dice(listed);
    let pitch = mix(-0.7, atan2(setback, top), raised);
    let roll = min(toppled * toppled, 1.0) * select(-1.55, 1.55, own.x < 0.5);
    point.z = select(point.z, point.z * mix(0.35, 1.0, raised), point.z > 0.0);
    point = turned(point.zxy, vec2f(cos(roll), sin(roll))).yzx;
    point = turned(point.zyx, vec2f(cos(pitch), sin(pitch))).zyx;
    point += vec3f(0.0, LADDER_REACH - setback, -2.0 * max(toppled - 1.0, 0.0));
    return solid_at(spot + turned(point, vec2f(ahead.y, -ahead.x)), TIMBER * (0.8 + 0.4 * own.y));
}

@fragment
fn ladder_fragment(solid: Solid) -> @location(0) vec4f {
    return lit(solid);
}
