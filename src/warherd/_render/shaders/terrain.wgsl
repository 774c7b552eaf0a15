// The baked map gives the land its colour and light, and a tile of grain keeps it sharp from close by.
// llvmpipe runs both sides of every `if`, so patches with water have a pipeline of their own.

@group(0) @binding(5) var ground_map: texture_2d<f32>;
@group(0) @binding(7) var clamping: sampler;

const GRAIN_TILE = 32.0;
const BROAD_TILES = 11.3;
const SHALLOWS = vec3f(0.30, 0.50, 0.46) * DIM;
const DEEPS = vec3f(0.13, 0.31, 0.37) * DIM;

struct Land {
    @builtin(position) pixel: vec4f,
    @location(0) places: vec4f, // on the map, and on the grain
    @location(1) haze: vec4f,
    @location(2) offset: vec3f,
}

fn land_vertex(index: u32, square: vec4f) -> Land {
    // The outermost ring of vertices is the skirt.
    let node = vec2f(f32(index % (PATCH_CELLS + 3u)), f32(index / (PATCH_CELLS + 3u))) - 1.0;
    let within = clamp(node, vec2f(0.0), vec2f(PATCH_CELLS));
    let at = square.xy + within * square.z;
    let height = sample_height(vec2i(at)) - select(0.0, square.w, any(node != within));
    let offset = vec3f((at / level.cells * 2.0 - 1.0) * level.half, height) - view.eye;
    let on_grain = offset.xy / GRAIN_TILE + fract(view.eye.xy / GRAIN_TILE);
    return Land(project(offset), vec4f(at / level.cells, on_grain), haze_at(offset), offset);
}

@vertex
fn dry_vertex(@builtin(vertex_index) index: u32, @location(0) square: vec4f) -> Land {
    return land_vertex(index, square);
}

@vertex
fn wet_vertex(@builtin(vertex_index) index: u32, @location(0) square: vec4f) -> Land {
    return land_vertex(index, square);
}

// The square of the longer step in a place from one pixel to the next.
fn spread_of(place: vec2f) -> f32 {
    return max(dot(dpdx(place), dpdx(place)), dot(dpdy(place), dpdy(place)));
}

fn squared(value: f32) -> f32 {
    return value * value;
}

// The colour of dry ground, and the map's alpha. `spread` is on the grain.
fn ground_at(places: vec4f, place: vec2f, spread: f32) -> vec4f {
    let baked = map_at(places.xy, spread * squared(0.5 * GRAIN_TILE / level.half));
    var speckle = sharp_grain_at(places.zw, spread) - 0.5;
    if BROAD_GRAIN {
        let broad = place * mat2x2f(0.8, 0.6, -0.6, 0.8) / (BROAD_TILES * GRAIN_TILE);
        speckle = 0.85 * speckle + 0.6 * (grain_at(broad, spread * squared(1.0 / BROAD_TILES)) - 0.5);
    }
    let grassy = saturate((baked.g / DIM.g - 0.92 * baked.r / DIM.r) * 14.0) * GRASSY;
    let grass = speckle.r * vec3f(0.38, 0.38, 0.33) + speckle.g * vec3f(0.2, 0.07, 0.07);
    let bare = vec3f(0.42 * (1.0 - 0.8 * FROST) * speckle.b);
    return vec4f(baked.rgb * (1.0 + mix(bare, grass, grassy)), baked.a + 0.05 * speckle.b);
}

fn finished(land: Land, color: vec3f) -> vec4f {
    return vec4f(through(haze_within(land.haze, land.offset), torchlit(color, torchlight_at(land.offset.xy))), 1.0);
}

fn water_color(depth: f32) -> vec3f {
    return mix(SHALLOWS, DEEPS, smoothstep(0.6, 1.0, depth));
}

@fragment
fn dry_fragment(land: Land) -> @location(0) vec4f {
    let ground = ground_at(land.places, land.offset.xy + view.eye.xy, spread_of(land.places.zw));
    return finished(land, ground.rgb);
}

@fragment
fn wet_fragment(land: Land) -> @location(0) vec4f {
    let place = land.offset.xy + view.eye.xy;
    let spread = spread_of(land.places.zw);
    let ground = ground_at(land.places, place, spread);
    let drift = view.seconds * vec2f(0.006, 0.004);
    let one = grain_at(place / 53.0 + drift, spread * squared(GRAIN_TILE / 53.0)).a - 0.5;
    let other = grain_at(place.yx / 89.0 - 0.6 * drift, spread * squared(GRAIN_TILE / 89.0)).a - 0.5;
    let mirrored = reflect(normalize(land.offset), normalize(vec3f(0.16 * one, 0.16 * other, 1.0)));
    let grazing = 1.0 - saturate(mirrored.z);
    var water = mix(ground.rgb * 0.9, water_color(ground.a), 0.4 + 0.6 * smoothstep(0.5, 0.8, ground.a));
    water = mix(water, clear_sky(mirrored), 0.1 + 0.66 * grazing * grazing * grazing) + 0.05 * (one + other) * DIM;
    water += vec3f(1.0, 0.93, 0.8) * DIM * (1.0 - CLOUD_COVER) * 0.002 / (1.003 - dot(mirrored, SUN));
    water += 0.16 * DIM * (1.0 - smoothstep(0.5, 0.6, ground.a + 0.15 * one));
    let wet = saturate((ground.a - 0.5) / (1.2 * fwidth(ground.a) + 0.008) + 0.5) * saturate(ground.a * 8.0 - 0.4);
    return finished(land, mix(ground.rgb, water, wet));
}

@vertex
fn map_vertex(@builtin(vertex_index) index: u32) -> Screen {
    return cover_screen(index);
}

@fragment
fn map_fragment(screen: Screen) -> @location(0) vec4f {
    let baked = textureSample(ground_map, clamping, map_place(screen.place * level.field / 2.0));
    return vec4f(mix(baked.rgb, water_color(baked.a) * 1.3, smoothstep(0.35, 0.6, baked.a)) / DIM, 1.0);
}
