struct Invocation {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

// Large dispatches have two dimensions.
fn invocation_index(invocation: Invocation) -> i32 {
    return i32(invocation.id.x + invocation.id.y * invocation.groups.x * WORKGROUP);
}

fn invocation_count(invocation: Invocation) -> i32 {
    return i32(invocation.groups.x * invocation.groups.y * WORKGROUP);
}
