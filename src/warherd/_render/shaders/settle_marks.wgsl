@group(0) @binding(0) var<storage, read> mark_sums: array<u32>;
@group(0) @binding(1) var marks: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(64)
fn settle(@builtin(global_invocation_id) global: vec3u) {
    let at = 3u * (global.y * MARKS_SIDE + global.x);
    let sums = vec3f(vec3u(mark_sums[at], mark_sums[at + 1u], select(0u, mark_sums[at + 2u], TORCHES))) / MARK_STEPS;
    let inward = min(vec2f(global.xy), MARKS_SIDE - 1.0 - vec2f(global.xy));
    let shares = sums / (sums + 1.0) * saturate(min(inward.x, inward.y) / MARKS_RIM);
    textureStore(marks, global.xy, vec4f(shares.xy, sqrt(shares.z), 0.0));
}
