// The land's look-ups, in textures that packed_mips.py has laid out. Each takes the mip that a sampler would.
// `spread` is the square of the step in `place` from one pixel to the next.

@group(0) @binding(6) var grain: texture_2d<f32>;
@group(0) @binding(8) var packed_map: texture_2d<f32>;
@group(0) @binding(9) var repeating_down: sampler;

fn in_packed(place: vec2f, spread: f32, side: f32, bias: f32) -> vec2f {
    // A float's exponent is its logarithm, at far less cost than log2. Its upper seven bits are half of that.
    let halved = (bitcast<i32>(spread * (side * side * exp2(2.0 * bias + 2.0))) >> 24u) - 64;
    let mip = clamp(halved, 0, (bitcast<i32>(side) >> 23u) - 127);
    let scale = bitcast<f32>((127 - mip) << 23u);
    let column = 1.0 / (2.0 * side + SPARE_COLUMNS);
    let left = f32(mip) * (2.0 * column) + (2.0 * side + 1.0) * column;
    return vec2f((place.x - 2.0) * (side * column) * scale + left, place.y * scale);
}

fn map_at(place: vec2f, spread: f32) -> vec4f {
    let side = f32(textureDimensions(packed_map).y);
    return textureSampleLevel(packed_map, clamping, in_packed(place, spread, side, SHARPENING), 0.0);
}

fn grain_at(place: vec2f, spread: f32) -> vec4f {
    return textureSampleLevel(grain, repeating_down, in_packed(place - floor(place), spread, GRAIN_SIDE, 0.0), 0.0);
}

fn sharp_grain_at(place: vec2f, spread: f32) -> vec4f {
    return grain_at(place, spread * exp2(2.0 * SHARPENING));
}
