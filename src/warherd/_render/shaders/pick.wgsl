@group(0) @binding(10) var<storage, read_write> picks: array<Pick>;

// A fuller bin stays in the order it was dealt. It takes a pile of soldiers at one distance to fill it.
const FULLEST_SORTED_BIN = 4096u;

fn rank_of(slot: u32, candidate: Candidate) -> u32 {
    let bin = candidate.key >> KEY_SHIFT;
    let start = select(sorting.bins[max(bin, 1u) - 1u], 0u, bin == 0u);
    let end = sorting.bins[bin];
    if end - start > FULLEST_SORTED_BIN {
        return slot;
    }
    var rank = start;
    for (var at = start; at < end; at++) {
        let other = sorting.binned[at];
        rank += u32(other.key < candidate.key || (other.key == candidate.key && other.id < candidate.id));
    }
    return rank;
}

@compute @workgroup_size(WORKGROUP)
fn pick(@builtin(global_invocation_id) global: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let slot = invocation(global, groups);
    if slot < sorting.tally.picked {
        let candidate = sorting.binned[slot];
        picks[rank_of(slot, candidate)] = pick_of(candidate.id, false);
    }
}
