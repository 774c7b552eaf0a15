@group(0) @binding(0) var<storage, read_write> mark_sums: array<vec4u>;
@group(0) @binding(1) var marks: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(64)
fn settle(@builtin(global_invocation_id) global: vec3u) {
    let cell = global.y * MARKS_SIDE + global.x;
    let sums = vec3f(mark_sums[cell].xyz) / MARK_STEPS;
    if any(sums != vec3f(0.0)) {
        mark_sums[cell] = vec4u(0u);
    }
    let inward = min(vec2f(global.xy), MARKS_SIDE - 1.0 - vec2f(global.xy));
    let shares = sums / (sums + 1.0) * saturate(min(inward.x, inward.y) / MARKS_RIM);
    textureStore(marks, global.xy, vec4f(shares.xy, sqrt(shares.z), 0.0));
}
