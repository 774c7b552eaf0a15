// A blast is a wave on the ground, and puffs in the air. All of it follows from its age and its seed.

@group(0) @binding(5) var<storage, read> blasts: array<Blast>;
@group(0) @binding(6) var billow: texture_2d<f32>; // its slopes, its thickness and its grain
@group(0) @binding(7) var billow_sampler: sampler;

const DUST = 0.93 * SOIL_DUST;
const STONE_DUST = vec3f(0.5, 0.45, 0.37);
const SOOT = vec3f(0.07, 0.066, 0.064);
const FLASH = vec3f(1.0, 0.66, 0.3);
const WHITE_HOT = vec3f(1.0, 0.94, 0.78);
const WAVE_MARGIN = 1.08;

struct Wave {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f, // in radii
    @location(1) @interpolate(flat) look: vec4f, // where the ring is; the opacities of ring, flash and scorch
    @location(2) @interpolate(flat) dust: vec4f, // and the mip
    @location(3) floor: vec3f, // its offset over the ground, and its lift
}

@vertex
fn wave_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Wave {
    let blast = blasts[instance];
    // A small one needs fewer cells to follow the ground. The rest shrink to nothing.
    let cells = clamp(ceil(blast.radius / 1.5), 1.0, WAVE_CELLS);
    let corner = min(vec2f(vec2u(index % (WAVE_CELLS + 1u), index / (WAVE_CELLS + 1u))) / cells, vec2f(1.0));
    let place = (2.0 * corner - 1.0) * WAVE_MARGIN;
    let progress = progress_of(blast);
    let ring = smoothstep(0.0, 0.04, progress) * (1.0 - smoothstep(0.2, 0.8, progress));
    let scorch = smoothstep(0.0, 0.15, progress) * (1.0 - smoothstep(0.45, 1.0, progress)) * violence_of(blast);
    let haze = unpack4x8unorm(blast.haze);
    let opacities = vec3f(ring * mix(0.35, 0.8, violence_of(blast)), flash_of(blast), 0.7 * scorch);
    let pixels = blast.radius * view.focal / length(blast.offset);
    return Wave(
        on_ground(blast.offset, place * blast.radius, 0.1 + 0.04 * blast.radius),
        turned(vec3f(place, 0.0), turn_of(dice(blast.seed).x)).xy,
        vec4f(front_of(progress), opacities * blast.strength * (1.0 - haze.a)),
        vec4f(displayed(1.8 * DUST * GLOOM), max(log2(BILLOW_TEXELS * 0.3 / pixels), 0.0)),
        vec3f(blast.offset.xy + place * blast.radius, floor_beside(blast.offset, place * blast.radius)),
    );
}

@fragment
fn wave_fragment(wave: Wave) -> @location(0) vec4f {
    let radius = length(wave.place);
    let pixel = fwidth(radius);
    let grain = textureSampleLevel(billow, billow_sampler, 0.5 + 0.45 * wave.place, wave.dust.w).a;
    let behind = wave.look.x - radius + 0.07 * (grain - 0.5);
    let wake = saturate(1.0 - behind / (0.08 + 0.3 * grain + pixel));
    let ring = saturate(behind / (0.025 + pixel) + 0.5) * wake * wake * wave.look.y;
    let near = saturate(1.0 - radius);
    let scorch = saturate(2.2 * grain + 0.9 - 3.6 * radius / (wave.look.x + 0.01)) * wave.look.w;
    let under = mix(vec4f(0.13, 0.11, 0.09, 1.0) * scorch, vec4f(wave.dust.rgb, 1.0), ring);
    // Light that added up would white out a field of them.
    let glow = near * sqrt(near) * wave.look.z;
    return mix(under, vec4f(FLASH, 1.0), 0.7 * glow) * f32(has_floor(wave.floor.xy, wave.floor.z));
}

// In radii from the blast's centre.
struct Puff {
    middle: vec3f,
    size: f32,
    albedo: vec3f,
    opacity: f32,
    heat: f32,
    worn: f32, // how much of its thickness is gone
}

fn turn_of(share: f32) -> vec2f {
    return vec2f(cos(share * TAU), sin(share * TAU));
}

fn dust_of(blast: Blast) -> vec3f {
    return mix(DUST, STONE_DUST, rubble_of(blast));
}

// Dust that the ring throws up.
fn skirt_puff(blast: Blast, which: u32, own: vec4f) -> Puff {
    let progress = progress_of(blast);
    let front = front_of(progress * (0.6 + 0.4 * own.y));
    let size = (0.1 + 0.17 * front + 0.1 * progress) * (0.8 + 0.5 * own.z);
    let reach = front * (0.66 + 0.14 * own.y) * mix(0.75, 1.0, violence_of(blast));
    let middle = vec3f(turn_of((f32(which) + own.x - 0.5) / SKIRT_PUFFS) * reach, 0.45 * size + 0.08 * progress);
    let fading = smoothstep(0.25, 1.0, progress);
    let thickness = mix(0.32, 0.58, violence_of(blast) + rubble_of(blast));
    let opacity = thickness * smoothstep(0.0, 0.2, progress) * (1.0 - fading);
    return Puff(middle, size, dust_of(blast) * (0.85 + 0.3 * own.w), opacity, 0.0, 0.5 * progress);
}

// Fire that cools to smoke as it rises; or only dust. The lowest come first.
fn cloud_puff(blast: Blast, which: u32, own: vec4f) -> Puff {
    let progress = progress_of(blast);
    let violence = violence_of(blast);
    let level = (f32(which) + 0.5) / CLOUD_PUFFS;
    let swell = 0.8 * burst(progress, 9.0) + 0.3 * progress;
    let size = (0.06 + 0.27 * swell) * (0.8 + 0.45 * own.z);
    let whole = dice(~blast.seed);
    let around = turn_of(f32(which) * 0.382 + whole.y + 0.1 * own.x);
    let reach = swell * (0.14 + 0.26 * own.y) * sqrt(1.15 - level * level);
    var height = swell * (0.14 + 0.42 * level) + progress * (0.1 + (0.2 + 0.45 * whole.z) * level);
    height *= 1.0 - 0.35 * rubble_of(blast);
    let drift = vec2f(0.1, 0.05) * progress * height;
    // A blow lands at the height of a man's chest, where the crowd does not hide it all.
    let middle = vec3f(around * reach + drift, height + 0.55 * (1.0 - violence) / max(blast.radius, 1.0));
    let sooty = violence * (0.7 + 0.3 * level) * (1.0 - (0.1 + 0.4 * whole.w) * progress);
    let albedo = mix(dust_of(blast), SOOT, sooty) * (0.75 + 0.5 * own.w);
    let fading = smoothstep(mix(0.1, 0.5, violence + 0.5 * rubble_of(blast)), 1.0, progress);
    // A blow must not hide him who struck it.
    let thickness = mix(0.38, 1.0, violence + 0.5 * rubble_of(blast)) * select(1.0, 0.3, blast.projectile == BLOW);
    let opacity = thickness * smoothstep(0.0, 0.03, progress) * (1.0 - fading);
    let burning = saturate(1.0 - progress / (0.42 + 0.24 * own.x));
    let heat = violence * (0.95 + 0.3 * own.z) * burning + 0.4 * flash_of(blast);
    return Puff(middle, size, albedo, opacity, heat, 0.55 * progress * progress);
}

// Earth and embers, thrown clear.
fn clod_puff(blast: Blast, which: u32, own: vec4f) -> Puff {
    let progress = progress_of(blast);
    let flown = burst(progress, 2.0);
    let around = turn_of((f32(which) + own.x) / CLOD_PUFFS);
    let height = (0.9 + 1.3 * own.z) * flown - (0.5 + 1.1 * own.z) * progress * (0.4 + 0.9 * progress);
    let rubble = rubble_of(blast);
    let middle = vec3f(around * flown * (0.4 + 0.7 * own.y), 0.05 + 0.8 * height) * (1.0 + 0.5 * rubble);
    let size = (0.016 + 0.022 * own.w) * inverseSqrt(max(blast.radius / 2.0, 1.0)) * (1.0 + 1.6 * rubble);
    let opacity = smoothstep(0.0, 0.05, progress) * (1.0 - smoothstep(0.6, 1.0, progress));
    let heat = f32(which % 2u) * violence_of(blast) * (1.5 - 0.7 * progress);
    return Puff(middle, size, mix(vec3f(0.09, 0.065, 0.04), vec3f(0.13, 0.125, 0.115), rubble), opacity, heat, 0.35);
}

struct Smoke {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec3f, // on the billow, from -1 to 1; and how clear of the ground it is
    @location(1) @interpolate(flat) albedo: vec4f, // and its opacity
    @location(2) @interpolate(flat) sun: vec4f, // as the billow is turned; and the mip
    @location(3) @interpolate(flat) state: vec3f, // heat, wear, and whether it is the flash
    @location(4) @interpolate(flat) haze: vec4f,
}

// The order is the same from every side, so nothing jumps as the camera turns: flash, skirt, clods, cloud.
@vertex
fn puff_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Smoke {
    let blast = blasts[instance];
    let slot = index / 4u;
    let is_flash = slot == 0u;
    let clods = 1u + SKIRT_PUFFS;
    let cloud = clods + CLOD_PUFFS;
    let own = dice(blast.seed + slot);
    var puff = Puff(vec3f(0.0, 0.0, 0.2), 1.0, FLASH, flash_of(blast), 0.0, 0.0);
    if slot >= cloud {
        puff = cloud_puff(blast, slot - cloud, own);
    } else if slot >= clods {
        puff = clod_puff(blast, slot - clods, own);
    } else if !is_flash {
        puff = skirt_puff(blast, slot - 1u, own);
    }

    let size = puff.size * blast.radius;
    var middle = blast.offset + puff.middle * blast.radius;
    middle.z += field_height(middle.xy + view.eye.xy) + lift_at(blast.offset) - view.eye.z - blast.offset.z;
    let depth = dot(middle, view.forward);
    let pixels = size * view.focal / max(depth, view.near);
    // It thins as the camera enters it, and as it gets too small to see.
    let seen = saturate((depth - view.near) / size - 0.5) * saturate(4.0 * pixels - 1.0);
    let opacity = puff.opacity * blast.strength * seen;
    if opacity < 0.004 {
        return Smoke(NOWHERE, vec3f(0.0), vec4f(0.0), vec4f(0.0), vec3f(0.0), vec4f(0.0));
    }
    let turn = turn_of(own.w * 7.0 + (own.x - 0.5) * 0.25 * blast.seconds);
    let right = view.right * turn.x + view.up * turn.y;
    let up = view.up * turn.x - view.right * turn.y;
    let corner = quad_corner(index) * 2.0 - 1.0;
    let offset = middle + (right * corner.x + up * corner.y) * size;
    let height = (offset.z + view.eye.z - field_height(offset.xy + view.eye.xy)) / size;
    let clearance = height + select(0.25 * abs(view.forward.z), 0.3, is_flash);
    // Higher than the sun, as the sky lights it too.
    let sun = normalize(SUN + vec3f(0.0, 0.0, 0.5));
    return Smoke(
        project_nearer(offset, select(0.3, 0.6, is_flash) * size),
        vec3f(corner, 2.5 * clearance),
        vec4f(puff.albedo, opacity),
        vec4f(dot(sun, right), dot(sun, up), -dot(sun, view.forward), max(log2(BILLOW_TEXELS * 0.5 / pixels), 0.0)),
        vec3f(puff.heat, puff.worn, f32(is_flash)),
        unpack4x8unorm(blast.haze),
    );
}

// From dull red, through orange and yellow, to nearly white.
fn fire_light(heat: f32) -> vec3f {
    let square = heat * heat;
    return vec3f(3.2 * square, 1.35 * square * heat, 0.5 * square * square * heat);
}

@fragment
fn puff_fragment(smoke: Smoke) -> @location(0) vec4f {
    let texel = textureSampleLevel(billow, billow_sampler, 0.5 + 0.5 * smoke.place.xy, smoke.sun.w);
    let opacity = smoke.albedo.a * saturate(smoke.place.z);
    let near = saturate(1.0 - dot(smoke.place.xy, smoke.place.xy));
    let core = pow(near + 1e-6, 8.0);
    let glow = saturate((0.8 * near * near * near + 0.7 * core) * opacity) * (1.0 - smoke.haze.a);
    let flash = vec4f(mix(FLASH, WHITE_HOT, core), 0.85) * glow;

    let slope = 2.0 * texel.xy - 1.0;
    let sunlit = saturate(0.5 + 0.55 * dot(vec3f(slope, 1.0 - 0.6 * dot(slope, slope)), smoke.sun.xyz));
    let lit = smoke.albedo.rgb * (SKYLIGHT * 0.9 + SUNLIGHT * 0.85 * sunlit * sunlit);
    // Its edge and its creases cool first.
    let cooled = 0.7 * (1.0 - texel.a) * max(1.25 - smoke.state.x, 0.0);
    let heat = max(smoke.state.x * (0.35 + 0.75 * texel.z + 0.3 * texel.a) - cooled, 0.0);
    let color = through(smoke.haze, min(displayed(lit + fire_light(heat)), WHITE_HOT));
    let cover = smoothstep(0.0, 0.55, texel.z - smoke.state.y * (1.3 - texel.a)) * opacity;
    return select(vec4f(color, 1.0) * cover, flash, smoke.state.z != 0.0);
}
