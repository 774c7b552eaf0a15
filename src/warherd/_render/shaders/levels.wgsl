// The map of works. Its rim is empty, and stands for all beyond it.

@group(0) @binding(17) var levels: texture_2d<u32>;

fn works_texel() -> f32 {
    return settings.levels_texel;
}

// The top of what stands at a place, above the ground.
fn works_at(place: vec2f) -> f32 {
    let texels = (place - vec2f(settings.levels_x, settings.levels_y)) / settings.levels_texel;
    let at = clamp(texels, vec2f(0.0), vec2f(textureDimensions(levels)) - 1.0);
    return f32(textureLoad(levels, vec2i(at), 0).x) / NEAR_METRE;
}
