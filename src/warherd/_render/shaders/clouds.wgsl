// A gun's flash and smoke, a flame with its trail, and the dust behind a boulder. Each is a few soft discs.
// The first instance has all the smoke and the second all the flames, so the order of the list hardly shows.

@group(0) @binding(11) var<storage, read> clouds: array<u32>;
@group(0) @binding(12) var billow: texture_2d<f32>;
@group(0) @binding(13) var billow_sampler: sampler;

const SMOKY_DISCS = CLOUD_VERTICES / 6u;
const DISCS = 2u * SMOKY_DISCS;
const GUN_PUFFS = 4u;
const FLASH_TICKS = 2.2;
const POWDER_SMOKE = vec3f(0.9, 0.9, 0.88) * DIM;
const SOOTY = vec3f(0.2, 0.19, 0.18) * DIM;
const EMBER = vec3f(0.9, 0.25, 0.04);
const FLAME = vec3f(1.0, 0.62, 0.12);
const WHITE_HOT = vec3f(1.0, 0.95, 0.7);

struct Disc {
    middle: vec3f,
    radius: f32,
    color: vec3f, // as displayed
    opacity: f32,
    glow: f32, // 1 for a flame, which is smooth and never too small to see; 0 for smoke, which is lumpy
}

// The first few are smoke, and the rest a tongue of flame.
fn gun_disc(shot: Shot, which: u32, own: vec4f) -> Disc {
    let ahead = normalize(shot.end - shot.start + 1e-4);
    let scale = select(1.0, 2.4, shot.is_heavy);
    let muzzle = shot.start + ahead * 1.35;
    if which >= SMOKY_DISCS {
        let left = saturate(1.0 - shot.ticks / FLASH_TICKS);
        let outer = f32(DISCS - 1u - which) / f32(SMOKY_DISCS - 1u);
        let middle = muzzle + (ahead * (0.08 + 0.75 * outer) + (own.xyz - 0.5) * 0.12 * outer) * scale;
        let width = 0.1 + 0.45 * outer * (1.0 - outer);
        return Disc(middle, width * scale, mix(WHITE_HOT, FLAME, outer), saturate(1.5 * left), 1.0);
    }
    let age = shot.ticks / shot.flight;
    let swell = 1.0 - pow(max(1.0 - age, 1e-6), 12.0);
    let out = (f32(which) + own.x) / f32(GUN_PUFFS);
    let drift = vec3f(0.9, 0.45, 0.5 + 0.6 * own.y) * age + (own.yzw - 0.5) * 0.3 * swell;
    let radius = 0.1 + swell * (0.18 + 0.3 * out) + 0.55 * age;
    let opacity = 0.8 * saturate(shot.ticks / 1.5) * (1.0 - age) * (1.0 - age) * f32(which < GUN_PUFFS);
    let blown = ahead * swell * (0.2 + 1.9 * out) + drift;
    return Disc(muzzle + blown * scale, radius * scale, POWDER_SMOKE, opacity, 0.0);
}

// The oldest comes first, and the last is at the shot itself.
fn trail_disc(shot: Shot, which: u32, own: vec4f) -> Disc {
    let age = f32(DISCS - 1u - which) / f32(DISCS - 1u);
    let size = select(0.17, 0.62, shot.is_heavy);
    let metres_a_tick = (length(shot.end - shot.start) + 0.25 * shot.rise) / shot.flight;
    let pixel = length(flight_at(shot, shot.ticks).offset) / view.focal;
    let ticks = shot.ticks - age * (0.45 + 0.55 * age) * max(13.0 * size, 22.0 * pixel) / max(metres_a_tick, 0.05);
    let middle = flight_at(shot, max(ticks, 0.0)).offset + (own.xyz - 0.5) * size * age;
    let born = saturate(ticks + 1.0);
    if shot.projectile != FIRE {
        let opacity = 0.3 * (1.05 - age) * born * f32(age > 0.0);
        return Disc(middle, max(size * (0.7 + 0.8 * age), 2.0 * pixel), POWDER_SMOKE * 0.9, opacity, 0.0);
    }
    let flicker = 0.85 + 0.3 * fract(own.w + 0.37 * floor(shot.ticks));
    if which < SMOKY_DISCS {
        return Disc(middle, max(size * (0.5 + 1.3 * age), 1.5 * pixel), SOOTY, 0.9 * (1.1 - age) * born, 0.0);
    }
    let color = mix(mix(WHITE_HOT, FLAME, saturate(0.45 + 4.0 * age)), EMBER, saturate(2.6 * age - 0.3));
    return Disc(middle, size * (1.5 - age) * flicker, color, (1.0 - 0.6 * age) * born, 1.0);
}

struct Cloud {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f, // from -1 to 1
    @location(1) @interpolate(flat) color: vec4f, // and its opacity
    @location(2) @interpolate(flat) look: vec2f, // its glow, and the mip
}

@vertex
fn cloud_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Cloud {
    let row = clouds[index / CLOUD_VERTICES];
    let which = instance * SMOKY_DISCS + index % CLOUD_VERTICES / 6u;
    let own = dice(scramble(row ^ scramble(settings.tick - u32(ticks_flown(arrows[row])))) + which);
    var disc: Disc;
    if flight_trace(style_of(arrows[row])) == SMOKE {
        disc = gun_disc(shot_of(arrows[row]), which, own);
    } else {
        disc = trail_disc(shot_at(row), which, own);
    }
    let depth = dot(disc.middle, view.forward);
    let pixel = max(depth, view.near) / view.focal;
    let radius = max(disc.radius, (1.0 + 0.8 * disc.glow) * pixel);
    // It thins as the camera enters it, and as it is enlarged to be seen.
    let seen = saturate((depth - view.near) / radius - 1.0) * mix(disc.radius / radius, 1.0, 0.6 * disc.glow);
    if disc.opacity * seen < 0.01 {
        return Cloud(NOWHERE, vec2f(0.0), vec4f(0.0), vec2f(0.0));
    }
    let corner = quad_corner(index % 6u % 3u + index % 6u / 3u) * 2.0 - 1.0;
    let across = turned(vec3f(corner, 0.0), vec2f(cos(own.w * TAU), sin(own.w * TAU))).xy * radius;
    return Cloud(
        project_nearer(disc.middle + view.right * across.x + view.up * across.y, 0.5 * radius),
        corner,
        vec4f(through(haze_at(disc.middle) * (1.0 - disc.glow), disc.color), disc.opacity * seen),
        vec2f(disc.glow, max(log2(BILLOW_TEXELS * 0.5 * pixel / radius), 0.0)),
    );
}

@fragment
fn cloud_fragment(cloud: Cloud) -> @location(0) vec4f {
    let texel = textureSampleLevel(billow, billow_sampler, 0.5 + 0.5 * cloud.place, cloud.look.y);
    let near = saturate(1.0 - dot(cloud.place, cloud.place));
    let cover = mix(smoothstep(0.0, 0.8, texel.z), saturate(near * near * (1.2 + 0.8 * texel.a)), cloud.look.x);
    let core = mix(cloud.color.rgb, WHITE_HOT, 0.6 * pow(near + 1e-6, 6.0) * cloud.color.g);
    let color = mix(cloud.color.rgb * (0.88 + 0.14 * texel.a), core, cloud.look.x);
    return vec4f(color, 1.0) * cover * cloud.color.a;
}
