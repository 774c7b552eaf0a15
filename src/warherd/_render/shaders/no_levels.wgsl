// In place of levels.wgsl, on a field with no works.

fn works_texel() -> f32 {
    return 1.0;
}

fn works_at(place: vec2f) -> f32 {
    return 0.0;
}
