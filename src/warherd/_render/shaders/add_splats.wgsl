@group(0) @binding(8) var<storage, read_write> tiles: array<atomic<u32>>;
@group(0) @binding(12) var<storage, read_write> splats: array<atomic<u32>>;

fn add_splat(pixel: vec2u, word: u32, coverage: f32) {
    let at = 2u * (pixel.y * u32(view.size.x) + pixel.x);
    atomicMax(&splats[at], word);
    atomicAdd(&splats[at + 1u], u32(coverage * COVERAGE_STEPS) + 1u);
}

// A box is its first column and row, then its last. One loop over it keeps more lanes busy than two would.
fn next_in(box: vec4u, at: vec2u) -> vec2u {
    return select(at + vec2u(1u, 0u), vec2u(box.x, at.y + 1u), at.x >= box.z);
}

fn flag_tiles(pixels: vec4u) {
    let box = pixels / TILE;
    for (var tile = box.xy; tile.y <= box.w; tile = next_in(box, tile)) {
        atomicStore(&tiles[flag_of(tile)], 1u);
    }
}
