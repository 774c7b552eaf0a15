// Copies a few chosen rows out of a frame, so that the host need not read them all.

@group(0) @binding(0) var<storage, read> rows: array<Row>;
@group(0) @binding(1) var<storage, read> ids: array<u32>;
@group(0) @binding(2) var<storage, read_write> gathered: array<Row>;

@compute @workgroup_size(WORKGROUP)
fn gather(@builtin(global_invocation_id) id: vec3u) {
    if id.x < min(arrayLength(&ids), arrayLength(&gathered)) {
        gathered[id.x] = rows[min(ids[id.x], arrayLength(&rows) - 1u)];
    }
}
