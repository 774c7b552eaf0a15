// In place of levels.wgsl, on a field with no works.

fn works_at(place: vec2f) -> vec2f {
    return vec2f(0.0);
}
