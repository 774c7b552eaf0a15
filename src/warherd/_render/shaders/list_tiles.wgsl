@group(0) @binding(8) var<storage, read_write> tiles: array<atomic<u32>>;

fn list_tile(at: vec2u) {
    atomicStore(&tiles[FIRST_LISTED + atomicAdd(&tiles[0], 6u) / 6u], at.y * tile_counts().x + at.x);
    atomicStore(&tiles[1], 1u);
}
