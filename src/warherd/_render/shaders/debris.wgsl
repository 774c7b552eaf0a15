// A broken section's blocks, in the air and at rest, and its dust.

@group(0) @binding(5) var billow: texture_2d<f32>;
@group(0) @binding(6) var billow_sampler: sampler;

const GRAVITY = 11.0;
const BLOCK_STONE = vec3f(0.37, 0.335, 0.26);
const BLOCK_TIMBER = vec3f(0.23, 0.135, 0.062);
const MORTAR_DUST = vec3f(0.47, 0.41, 0.285);

struct Block {
    @location(0) home: vec4f, // and its section
    @location(1) rest: vec4f, // and its holder
    @location(2) half: vec4f, // and its yaw
    @location(3) look: vec4f, // its stuff and its seed
}

// Counter-clockwise, from -1 to 1.
fn round_a_quad(index: u32) -> vec2f {
    return vec2f((vec2u(index + 1u, index) / 2u) % 2u) * 2.0 - 1.0;
}

fn rolled(point: vec3f, axis: vec3f, angle: f32) -> vec3f {
    return mix(dot(axis, point) * axis, point, cos(angle)) + cross(axis, point) * sin(angle);
}

@vertex
fn block_vertex(@builtin(vertex_index) index: u32, block: Block) -> Face {
    // The corners of a cube, four to a face.
    let side = select(1.0, -1.0, index >= 12u);
    let on_face = round_a_quad(index);
    var corner = vec3f(on_face.x * side, on_face.y, side);
    var normal = vec3f(0.0, 0.0, side);
    for (var turns = index / 4u % 3u; turns > 0u; turns--) {
        corner = corner.zxy;
        normal = normal.zxy;
    }

    let seed = 16u * u32(block.look.y);
    let luck = dice(seed);
    let more = dice(seed + 1u);
    let stuff = block.look.x;
    let is_held = block.rest.w >= 0.0;
    var since = sections[u32(block.home.w)].since;
    if is_held {
        since = min(since, sections[u32(max(block.rest.w, 0.0))].since);
    }
    let chipped = dice(seed + 2u + u32(dot(corner + 1.0, vec3f(0.5, 1.0, 2.0)))).xyz;
    var local = corner * block.half.xyz * (1.0 - select(0.3, 0.14, is_held) * chipped);

    let drop = max(block.home.z - block.rest.z, 0.1);
    let flight = sqrt(2.0 * drop / GRAVITY) + 0.1;
    let time = max(since - 0.4 * luck.x, 0.0);
    let flown = min(time / flight, 1.0);
    let bounce = saturate((time - flight) / 0.4);
    let settled = 0.75 * flown + 0.25 * bounce * (2.0 - bounce);
    // At rest it is half buried, so that men wade through and not within.
    let lying = block.rest.z + min(block.half.z, 0.05 + 0.13 * more.z);
    let height = mix(block.home.z, lying, flown * flown) + min(0.3 * drop, 1.6) * more.w * bounce * (1.0 - bounce);
    var middle = vec3f(mix(block.home.xy, block.rest.xy, settled), height);
    var angle = settled * (TAU / 2.0 * floor(1.0 + 2.0 * luck.z) + (luck.w - 0.5) * 0.45 / (0.2 + block.half.x));
    if stuff == CORE {
        // A heap rises out of the ground.
        local = vec3f(local.xy * select(1.2, 0.55, corner.z > 0.0), local.z);
        normal = normalize(normal + vec3f(0.0, 0.0, 2.0 * f32(normal.z == 0.0)));
        middle = block.rest.xyz - vec3f(0.0, 0.0, 0.02 + 0.5 * (1.0 - smoothstep(0.2, FALL, since)));
        angle = 0.0;
    }
    let axis = vec3f(cos(TAU * luck.y), sin(TAU * luck.y), 0.0);
    let yaw = vec2f(cos(block.half.w), sin(block.half.w));
    let point = middle + rolled(turned(local, yaw), axis, angle);
    let grain = select(on_face * 0.3 + 90.0 * more.xy, point.xy, stuff == CORE);
    let color = select(BLOCK_STONE, BLOCK_TIMBER, stuff == PLANK) * select(0.7 + 0.42 * more.x, 0.74, stuff == CORE);
    let above = 1.1 + 2.0 * (point.z - block.rest.z);
    return face_at(point, above, rolled(turned(normal, yaw), axis, angle), grain, vec4f(color, stuff), 0.0);
}

@fragment
fn block_fragment(face: Face) -> @location(0) vec4f {
    return surface(face);
}

struct Dust {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec3f, // on the billow, from -1 to 1; and how clear of the ground it is
    @location(1) @interpolate(flat) sun: vec4f, // as the billow is turned; and the opacity
    @location(2) @interpolate(flat) haze: vec4f,
}

@vertex
fn dust_vertex(@builtin(vertex_index) index: u32) -> Dust {
    let section = sections[index / (4u * PUFFS)];
    let luck = dice(index / 4u);
    let more = dice(index / 4u + 7919u);
    let age = max(section.since - 0.15 - 0.75 * more.x, 0.0);
    let life = saturate(age / ((DUST_SECONDS - 1.0) * (0.55 + 0.45 * more.y)));
    let burst = 1.0 - exp(-1.6 * age);
    let tall = min(section.height, 14.0);
    let around = vec2f(cos(TAU * luck.x), sin(TAU * luck.x));
    let out = sqrt(luck.y) * section.reach * 0.8 + burst * (1.0 + 0.5 * tall) * (1.0 - luck.z);
    let size = (1.0 + 0.2 * tall + 0.12 * section.reach) * (0.45 + 0.75 * burst + 0.5 * life) * (0.75 + 0.5 * more.z);
    let rise = 0.3 * size + luck.z * luck.z * tall * (0.3 + 0.5 * burst) + 0.25 * age;
    let middle = section.heart + vec3f(around * out + vec2f(0.4, -0.3) * age, rise) - view.eye;
    // It thins as the camera enters it.
    let seen = saturate((dot(middle, view.forward) - view.near) / size - 0.7);
    let opacity = 0.8 * smoothstep(0.0, 0.2, age) * (1.0 - smoothstep(0.05, 1.0, life)) * (1.0 - 0.6 * life) * seen;
    let angle = TAU * luck.w + (more.w - 0.5) * 0.5 * age;
    let right = view.right * cos(angle) + view.up * sin(angle);
    let up = view.up * cos(angle) - view.right * sin(angle);
    let corner = round_a_quad(index);
    let offset = middle + (right * corner.x + up * corner.y) * size;
    let clearance = (offset.z + view.eye.z - section.heart.z) / size + 0.3;
    let sun = normalize(SUN + vec3f(0.0, 0.0, 0.5));
    let lighting = vec4f(dot(sun, right), dot(sun, up), -dot(sun, view.forward), opacity);
    let pixel = select(project_nearer(offset, 0.7 * size), NOWHERE, opacity < 0.004);
    return Dust(pixel, vec3f(corner, 2.0 * clearance), lighting, haze_at(middle));
}

@fragment
fn dust_fragment(dust: Dust) -> @location(0) vec4f {
    let texel = textureSample(billow, billow_sampler, 0.5 + 0.5 * dust.place.xy);
    let slope = 2.0 * texel.xy - 1.0;
    let sunlit = saturate(0.6 + 0.4 * dot(vec3f(slope, 1.0 - 0.6 * dot(slope, slope)), dust.sun.xyz));
    let color = through(dust.haze, displayed(MORTAR_DUST * (SKYLIGHT + SUNLIGHT * 0.7 * sunlit * sunlit)));
    return vec4f(color, 1.0) * smoothstep(0.0, 0.9, texel.z) * dust.sun.w * saturate(dust.place.z);
}
