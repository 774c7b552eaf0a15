// Lists the tiles that are flagged.

@group(0) @binding(8) var<storage, read_write> tiles: array<atomic<u32>>;

fn lengthen_list(entries: u32) -> u32 {
    atomicStore(&tiles[1], 1u);
    return atomicAdd(&tiles[0], 6u * entries) / 6u;
}

@compute @workgroup_size(TILE_GROUP, TILE_GROUP)
fn list_tiles(@builtin(global_invocation_id) global: vec3u, @builtin(local_invocation_index) thread: u32) {
    let flagged = all(global.xy < tile_counts()) && atomicLoad(&tiles[flag_of(global.xy)]) != 0u;
    let place = append(thread, flagged);
    if flagged {
        atomicStore(&tiles[FIRST_LISTED + place], global.y * tile_counts().x + global.x);
    }
}
