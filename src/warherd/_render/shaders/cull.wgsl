struct Sorting {
    bins: array<atomic<u32>, BINS>,
    found: atomic<u32>,
    tally: Tally,
    binned: array<Candidate>,
}

const NO_KEY = 0xffffffffu;

@group(0) @binding(9) var<storage, read_write> sorting: Sorting;
@group(0) @binding(10) var<storage, read_write> candidates: array<Candidate>;

// His sort key; or NO_KEY if he is out of sight, or so small that he is splatted here.
fn sift(id: u32) -> u32 {
    if id >= settings.soldiers {
        return NO_KEY;
    }
    let soldier = soldier_at(id);
    let extent = unpack2x16float(herd_at(herd_of(soldier)).extent);
    let height = extent.x;
    let offset = seen_offset(id, soldier, height);
    // Wide enough for his weapon and his shadow.
    if look_presence(soldier.look) != ON_FIELD || !in_view(offset, 1.6 * extent.y) {
        return NO_KEY;
    }
    // Each man changes at his own distance, so no line shows across an army.
    if height * view.focal < settings.splat_pixels * dot(offset, view.forward) * (0.8 + 0.4 * traits(id).w) {
        splat(id, soldier, offset, height);
        return NO_KEY;
    }
    // Things that stand upright hide one another in the order of their distance over the ground.
    let distance = length(offset.xy) + select(0.0, height, is_lying(soldier));
    let bin = clamp((distance - settings.nearest) * settings.bins_per_metre, 0.0, BINS - 1.0);
    let key = u32(bin * f32(1u << KEY_SHIFT));
    atomicAdd(&sorting.bins[key >> KEY_SHIFT], 1u);
    return key;
}

fn lengthen_list(entries: u32) -> u32 {
    return atomicAdd(&sorting.found, entries);
}

@compute @workgroup_size(WORKGROUP)
fn cull(@builtin(global_invocation_id) global: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let id = invocation(global, groups);
    let key = sift(id);
    var place = 0u;
    if APPEND_TOGETHER {
        place = append(global.x % WORKGROUP, key != NO_KEY);
    } else if key != NO_KEY {
        place = lengthen_list(1u);
    }
    if key != NO_KEY {
        candidates[place] = Candidate(id, key);
    }
}

@compute @workgroup_size(WORKGROUP)
fn deal(@builtin(global_invocation_id) global: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = invocation(global, groups);
    if index >= sorting.tally.candidates {
        return;
    }
    let candidate = candidates[index];
    let bin = candidate.key >> KEY_SHIFT;
    if bin < sorting.tally.kept_bins {
        sorting.binned[atomicAdd(&sorting.bins[bin], 1u)] = candidate;
    } else {
        let soldier = soldier_at(candidate.id);
        let height = herd_height(herd_of(soldier));
        splat(candidate.id, soldier, seen_offset(candidate.id, soldier, height), height);
    }
}
