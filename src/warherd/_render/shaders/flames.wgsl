// The great fires come first, with quads for their smoke. Every flame ends with a stick, a halo and a tongue.

@group(0) @binding(5) var<storage, read> flames: array<Flame>;
@group(0) @binding(6) var billow: texture_2d<f32>;
@group(0) @binding(7) var billow_sampler: sampler;

const TONGUE = 0u;
const HALO = 1u;
const STICK = 2u;
const FURTHER_TONGUES = 3u;
const SMOKE_PUFFS = FIRE_QUADS - TORCH_QUADS - FURTHER_TONGUES;

struct Fire {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f, // from -1 to 1
    @location(1) @interpolate(flat) color: vec4f, // premultiplied
    @location(2) @interpolate(flat) look: vec3f, // how much it is a tongue, and smoke; and its own time
}

@vertex
fn flame_vertex(@builtin(vertex_index) index: u32) -> Fire {
    let quad = index / 6u;
    let is_great = quad < settings.fires * FIRE_QUADS;
    let further = quad - settings.fires * FIRE_QUADS;
    let which = select(settings.fires + further / TORCH_QUADS, quad / FIRE_QUADS, is_great);
    let part = select(TORCH_QUADS - 1u - further % TORCH_QUADS, FIRE_QUADS - 1u - quad % FIRE_QUADS, is_great);
    let flame = flames[which];
    let depth = dot(flame.offset, view.forward);
    if flame.size == 0.0 || depth < 1.0 + flame.size || (part >= TORCH_QUADS && flame.smoke == 0.0) {
        return Fire(NOWHERE, vec2f(0.0), vec4f(0.0), vec3f(0.0));
    }
    let own = dice(which * FIRE_QUADS + part);
    let corner = quad_corner(index % 6u % 3u + index % 6u / 3u) * 2.0 - 1.0;
    let pixel = depth / view.focal;
    let haze = haze_at(flame.offset);
    let size = flame.size * flicker_of(which + part);

    var middle = flame.offset;
    var right = view.right;
    var up = view.up;
    var color = vec4f(0.0);
    var look = vec3f(0.0, 0.0, view.seconds * 1.6 * inverseSqrt(flame.size) + 7.0 * own.x);
    if part == STICK {
        middle += 0.5 * flame.stick;
        up = 0.56 * flame.stick;
        right = normalize(cross(flame.stick, flame.offset) + 1e-6) * max(0.05 * flame.size + 0.01, pixel);
        color = vec4f(through(haze, vec3f(0.2, 0.12, 0.06)), 1.0) * 3.0 * min(0.03 / pixel, 1.0);
    } else if part == HALO {
        // From afar it is all that shows, so it keeps a few pixels.
        let radius = max(1.5 * size, 2.2 * pixel);
        let far = saturate(pixel / size * 3.0);
        middle.z += 0.3 * size;
        right *= radius;
        up *= radius;
        color = vec4f(1.0, 0.42 + 0.2 * far, 0.1 + 0.1 * far, 0.3 * far);
        color *= mix(0.08 + 0.3 * NIGHT, 1.0, far * f32(TORCHES));
        color *= sqrt(1.0 - haze.a) * saturate(1.6 * size / pixel + 0.35);
    } else if part < TORCH_QUADS + FURTHER_TONGUES {
        let tall = size * select(0.45 + 0.3 * own.w, 0.7, part == TONGUE);
        up = normalize(view.up + vec3f(0.2 * WIND, 1.0)) * tall;
        right *= 0.55 * tall;
        middle += 0.75 * up + vec3f((own.yz - 0.5) * flame.size * f32(part != TONGUE), 0.0);
        color = vec4f(sqrt(1.0 - haze.a) * saturate(tall / pixel));
        look.x = 1.0;
    } else {
        let life = fract(view.seconds / 5.0 + f32(part) / f32(SMOKE_PUFFS) + dice(which).x);
        let radius = flame.size * (0.3 + 0.85 * life);
        let turn = vec2f(cos(TAU * own.y + life), sin(TAU * own.y + life)) * radius;
        middle += vec3f(WIND * life * life * 1.3 + (own.zw - 0.5) * 0.5 * life, 0.7 + 3.2 * life) * flame.size;
        right = view.right * turn.x + view.up * turn.y;
        up = view.up * turn.x - view.right * turn.y;
        let soot = vec3f(0.24, 0.23, 0.22) * DIM + vec3f(0.42, 0.17, 0.04) * pow(1.0 - life, 3.0);
        color = vec4f(through(haze, soot), 1.0) * 0.8 * saturate(6.0 * life) * (1.0 - life);
        look.y = 1.0;
    }
    return Fire(project_nearer(middle + right * corner.x + up * corner.y, 0.6 * flame.size), corner, color, look);
}

@fragment
fn flame_fragment(fire: Fire) -> @location(0) vec4f {
    // A tongue's grain rises. It goes to and fro, since the billow does not repeat.
    let climbed = fract(0.11 * fire.place.y - 0.35 * fire.look.z);
    let rising = vec2f(0.5 + 0.2 * fire.place.x, abs(1.6 * climbed - 0.8) + 0.1);
    let texel = textureSampleLevel(billow, billow_sampler, mix(0.5 + 0.5 * fire.place, rising, fire.look.x), 1.0);
    let rise = 0.5 + 0.5 * fire.place.y;
    let aside = fire.place.x + (texel.x - 0.5) * 1.1 * rise;
    let body = 2.5 * sqrt(saturate(rise)) * (1.0 - rise);
    let inside = saturate(5.0 - 5.0 * abs(fire.place.x));
    let heat = saturate((body - abs(aside)) * 1.15 - (1.0 - texel.a) * 0.9 * rise) * inside;
    let tongue = vec4f(1.0, 0.25 + 0.8 * heat, 0.03 + 0.7 * heat * heat * heat, 0.75) * saturate(4.0 * heat);
    let near = saturate(1.0 - dot(fire.place, fire.place));
    let cover = mix(near * near * near, smoothstep(0.0, 0.9, texel.z), fire.look.y);
    return fire.color * mix(vec4f(min(cover, 1.0 / max(fire.color.a, 1.0))), tongue, fire.look.x);
}
