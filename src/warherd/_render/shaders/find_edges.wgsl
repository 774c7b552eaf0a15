// Flags the tiles that may hold a hard edge: those whose depths do not lie in one plane.

alias Depths = texture_2d<f32>;

@group(0) @binding(1) var depths: Depths;
@group(0) @binding(8) var<storage, read_write> tiles: array<atomic<u32>>;

const LEAST_STEP = 0.003; // as a share of the distance

fn depth_at(x: i32, y: i32) -> f32 {
    return textureLoad(depths, vec2i(x, y), 0).x;
}

// A thread for each row that is looked at in each tile.
@compute @workgroup_size(TILE_GROUP, TILE_GROUP)
fn find_edges(@builtin(global_invocation_id) global: vec3u) {
    if any(global.xy >= tile_counts()) {
        return;
    }
    // One pixel more all round, for an edge that runs between two tiles.
    let low = max(vec2i(global.xy * TILE) - 1, vec2i(0));
    let high = min(vec2i(global.xy * TILE + TILE), vec2i(view.size) - 1);
    let first = depth_at(low.x, low.y);
    let slope = (vec2f(depth_at(high.x, low.y), depth_at(low.x, high.y)) - first) / vec2f(max(high - low, vec2i(1)));
    let y = low.y + i32(global.z) * ROW_STEP;
    if y > high.y {
        return;
    }
    var worst = 0.0;
    // Rows take the odd and the even columns by turns, so that a pole one pixel wide is still found.
    for (var x = low.x + i32(global.z % 2u); x <= high.x; x += 2) {
        worst = max(worst, abs(depth_at(x, y) - first - dot(slope, vec2f(vec2i(x, y) - low))));
    }
    if worst > LEAST_STEP * first {
        atomicStore(&tiles[flag_of(global.xy)], 1u);
    }
}
