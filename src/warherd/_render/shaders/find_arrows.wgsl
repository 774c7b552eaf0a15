@group(0) @binding(6) var<storage, read_write> commands: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> flying: array<u32>;

const SHORTEST_ARROW = 0.5; // pixels

@compute @workgroup_size(WORKGROUP)
fn find_arrows(@builtin(global_invocation_id) global: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = invocation(global, groups);
    if index >= settings.arrows {
        return;
    }
    let arrow = arrows[index];
    if arrow.flown < 0 || arrow.flown >= arrow.flight {
        return;
    }
    let offset = flight_of(arrow).offset;
    if in_view(offset, ARROW_LENGTH) && ARROW_LENGTH * view.focal > SHORTEST_ARROW * length(offset) {
        flying[atomicAdd(&commands[ARROW_DRAW], 6u) / 6u] = index;
    }
}
