// The lit colour of one level of the land. Alpha is above one half on water, and rises with its depth.

@group(0) @binding(3) var wetness: texture_2d<f32>;
@group(0) @binding(4) var cover: texture_2d<f32>;
@group(0) @binding(5) var hill_shade: texture_2d<f32>;
@group(0) @binding(6) var clamping: sampler;

const SAND = vec3f(0.37, 0.31, 0.19);
const STONE = vec3f(0.235, 0.21, 0.16);
const SNOW = vec3f(0.95, 0.97, 1.0);
const CANOPY = vec3f(0.040, 0.085, 0.030);

// An octave fades out where a texel is too coarse for it.
fn octave(place: vec2f, wavelength: f32, texel: f32) -> vec2f {
    let turn = vec2f(cos(wavelength), sin(wavelength));
    return noise(turned(vec3f(place / wavelength, 0.0), turn).xy) * saturate(wavelength / texel - 1.2);
}

fn slope_at(place: vec2f) -> vec2f {
    let step = vec2f(2.0 * level.half / level.cells, 0.0);
    let high = min(place + step.x, vec2f(level.half));
    let low = max(place - step.x, vec2f(-level.half));
    let east = ground_height(vec2f(high.x, place.y)) - ground_height(vec2f(low.x, place.y));
    let north = ground_height(vec2f(place.x, high.y)) - ground_height(vec2f(place.x, low.y));
    return vec2f(east, north) / (high - low);
}

@vertex
fn bake_vertex(@builtin(vertex_index) index: u32) -> Screen {
    return cover_screen(index);
}

@fragment
fn bake_fragment(screen: Screen) -> @location(0) vec4f {
    let place = screen.pixel.xy * level.texel - level.half;
    let wet = textureLoad(wetness, vec2i(screen.pixel.xy), 0);
    let covered = textureLoad(cover, vec2i(screen.pixel.xy), 0);
    // Toward the rim, detail falls to that of the next level, so no seam shows.
    let texel = mix(level.texel, level.outer_texel, smoothstep(0.8, 1.0, max(abs(place.x), abs(place.y)) / level.half));
    let away = length(max(abs(place) - level.field / 2.0, vec2f(0.0)));

    let vast = octave(place, 1700.0, texel);
    let broad = octave(place, 310.0, texel) + 0.5 * vast;
    let wide = octave(place + 30.0 * broad, 83.0, texel);
    let middling = octave(place + 6.0 * wide, 23.0, texel);
    let small = octave(place, 6.7, texel);
    let fine = octave(place, 2.1, texel);
    let mottle = 0.7 * broad + 0.75 * wide + 0.5 * middling + 0.3 * small + 0.16 * fine;
    let ragged = 0.4 * middling.y + 0.5 * small.x + 0.4 * fine.y;

    let slope = slope_at(place);
    let steep = length(slope);
    let dryness = mottle.x * 0.8 + 0.12 + 0.9 * steep - 1.6 * wet.b;
    var albedo = mix(mix(SOIL_USUAL, SOIL_LUSH, saturate(-dryness)), SOIL_DRY, saturate(dryness));
    albedo = mix(albedo, SOIL_EARTH, 0.7 * smoothstep(0.45, 0.85, 0.55 * wide.y + 0.25 * dryness + 0.75 * ragged));
    let clover = smoothstep(0.25, 0.55, 0.6 * middling.x + 0.6 * small.y + 0.4 * fine.x - 0.2 * dryness);
    albedo *= 1.0 - mix(vec3f(0.07), vec3f(0.3, 0.2, 0.12), GRASSY) * clover;
    let littered = smoothstep(0.1, 0.9, covered.r + 0.3 * ragged * min(covered.r * 8.0, 1.0));
    albedo = mix(albedo, SOIL_LITTER, littered * 0.75);
    let woods = smoothstep(0.15, 0.85, covered.a * (0.9 + 0.6 * wide.y + 0.9 * middling.x));
    let wooded = mix(SOIL_LITTER, CANOPY, smoothstep(200.0, 900.0, away)) * (1.0 + 0.9 * middling.y);
    albedo = mix(albedo, wooded, woods * mix(0.4, 0.8, GRASSY));
    let rocky = smoothstep(0.58, 0.7, steep * (1.0 + 0.45 * ragged + 0.2 * wide.x));
    albedo = mix(albedo, STONE * (1.0 + 0.3 * small.y + 0.25 * fine.x + 0.2 * middling.x), rocky);
    let altitude = ground_height(place) * (1.0 + 0.12 * broad.x) * smoothstep(2000.0, 5000.0, away);
    albedo = mix(albedo, 0.5 * STONE, 0.8 * smoothstep(250.0, 600.0, altitude));
    albedo = mix(albedo, SNOW, smoothstep(760.0, 860.0, altitude));
    let worn = smoothstep(0.1, 0.75, max(wet.a, 1.3 * covered.g) * (1.0 + 0.7 * ragged));
    albedo = mix(albedo, SOIL_EARTH * (1.2 + 0.2 * fine.x), worn * 0.9);
    albedo = mix(albedo, SAND, smoothstep(0.12, 0.42, wet.g * (1.0 + 0.7 * ragged)) * 0.85);
    albedo = mix(albedo, STONE, smoothstep(0.8, 1.0, covered.g));
    albedo *= 1.0 - 0.45 * smoothstep(0.1, 0.5, wet.r);

    // The eye sees little green by moonlight.
    albedo = mix(albedo, vec3f(dot(albedo, vec3f(0.3, 0.6, 0.1))), 0.45 * GRASSY * NIGHT);

    // Swells too low to walk on, which give level ground a shape in the light.
    let crags = rocky * (0.25 * middling.yx + 0.4 * small + 0.35 * fine);
    let swell = 0.09 * broad + 0.13 * wide.yx + 0.07 * middling.yx + 0.03 * small + crags;
    let cloud = smoothstep(0.15, 0.7, vast.y + 0.5 * broad.y) * smoothstep(60.0, 500.0, away);
    let hidden = textureSampleLevel(hill_shade, clamping, map_place(place), 0.0).r;
    let sunlit = (1.0 - max(0.88 * covered.b, 0.95 * hidden)) * (1.0 - 0.55 * cloud);
    let openness = 1.0 - 0.5 * smoothstep(0.1, 1.0, covered.g);
    let light = daylight(normalize(vec3f(swell - 1.25 * slope, 1.0)), sunlit) * openness;
    let water = 0.6 * wet.r + 0.4 * wet.g;
    let bank = 0.9 * (1.0 - water) * saturate(0.3 + ragged) * (1.0 - wet.a);
    return vec4f(displayed(albedo * light), water * (1.0 - bank));
}
