// A list of square tiles of the picture, for a pass that is dear and is needed only here and there.
// Its words are an indirect draw, then the tiles listed, then a flag for each tile.

const FIRST_LISTED = 4u;

fn tile_counts() -> vec2u {
    return (vec2u(view.size) + TILE - 1u) / TILE;
}

fn flag_of(tile: vec2u) -> u32 {
    return FIRST_LISTED + (tile_counts().y + tile.y) * tile_counts().x + tile.x;
}

// One of the six vertices of a tile.
fn tile_corner(tile: u32, index: u32) -> vec4f {
    let corner = quad_corner(index % 6u % 3u + index % 6u / 3u);
    let pixel = (vec2f(vec2u(tile % tile_counts().x, tile / tile_counts().x)) + corner) * TILE;
    return vec4f((pixel / view.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0);
}
