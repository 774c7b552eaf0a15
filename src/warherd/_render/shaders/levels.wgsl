// The map of works. Its rim is empty, and stands for all beyond it.

@group(0) @binding(17) var levels: texture_2d<u32>;
@group(0) @binding(18) var<uniform> levels_place: vec4f; // its corner, and its texels to a metre

// The top of what stands at a place, above the ground; and 1 if men can walk there.
fn works_at(place: vec2f) -> vec2f {
    let at = clamp((place - levels_place.xy) * levels_place.z, vec2f(0.0), vec2f(textureDimensions(levels)) - 1.0);
    let word = textureLoad(levels, vec2i(at), 0).x;
    return vec2f(f32(word & 0xffffu) / NEAR_METRE, f32(word >> 16u));
}
