// Lists the tiles that may hold a hard edge: those whose depths do not lie in one plane.

alias Depths = texture_2d<f32>;

@group(0) @binding(1) var depths: Depths;

const ROW_STEP = 3;
const LEAST_STEP = 0.003; // as a share of the distance

fn depth_at(x: i32, y: i32) -> f32 {
    return textureLoad(depths, vec2i(x, y), 0).x;
}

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
    var worst = 0.0;
    for (var y = low.y; y <= high.y && worst <= LEAST_STEP * first; y += ROW_STEP) {
        for (var x = low.x; x <= high.x; x++) {
            worst = max(worst, abs(depth_at(x, y) - first - dot(slope, vec2f(vec2i(x, y) - low))));
        }
    }
    if worst > LEAST_STEP * first {
        list_tile(global.xy);
    }
}
