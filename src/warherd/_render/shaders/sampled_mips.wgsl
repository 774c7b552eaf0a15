// The land's look-ups, with mips chosen by the sampler. packed_mips.wgsl has the same functions.

@group(0) @binding(6) var grain: texture_2d<f32>;

fn map_at(place: vec2f, spread: f32) -> vec4f {
    return textureSampleBias(ground_map, clamping, place, SHARPENING);
}

fn grain_at(place: vec2f, spread: f32) -> vec4f {
    return textureSample(grain, repeating, place);
}

fn sharp_grain_at(place: vec2f, spread: f32) -> vec4f {
    return textureSampleBias(grain, repeating, place, SHARPENING);
}
