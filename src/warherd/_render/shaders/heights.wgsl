// One level of the land. Soldiers stand on the innermost.

struct Level {
    half: f32,
    cells: f32,
    texel: f32, // of its map, in metres
    outer_texel: f32, // of the next level's
    field: vec2f,
}

@group(0) @binding(1) var<uniform> level: Level;
// The bits of floats: not every adapter can bind a float texture that is not filtered.
@group(0) @binding(2) var heights: texture_2d<u32>;

fn sample_height(at: vec2i) -> f32 {
    return bitcast<f32>(textureLoad(heights, at, 0).x);
}

fn map_place(place: vec2f) -> vec2f {
    return place * (0.5 / level.half) + 0.5;
}

fn ground_height(place: vec2f) -> f32 {
    let at = saturate(map_place(place)) * level.cells;
    let cell = min(floor(at), vec2f(level.cells - 1.0));
    let part = at - cell;
    let start = sample_height(vec2i(cell));
    let corner = sample_height(vec2i(cell) + select(vec2i(0, 1), vec2i(1, 0), part.x > part.y));
    let end = sample_height(vec2i(cell) + 1);
    return start + (corner - start) * max(part.x, part.y) + (end - corner) * min(part.x, part.y);
}
