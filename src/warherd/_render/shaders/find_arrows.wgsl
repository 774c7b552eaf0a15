@group(0) @binding(6) var<storage, read_write> commands: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> flying: array<u32>;

const SHORTEST_ARROW = 0.5; // pixels

fn note_blast(index: u32, row: FrameArrow) {
    if blast_shows(row) {
        flying[settings.arrows - 1u - atomicAdd(&blasting.found, 1u)] = index;
        atomicAdd(&blasting.sizes[u32(round(blast_size(row)))], 1u);
    }
}

fn shows(index: u32) -> bool {
    if index >= settings.arrows {
        return false;
    }
    let arrow = arrows[index];
    if arrow.flight < 0 {
        note_blast(index, arrow);
    }
    if arrow.flown < 0 || arrow.flown >= arrow.flight {
        return false;
    }
    let offset = flight_of(arrow).offset;
    return in_view(offset, ARROW_LENGTH) && ARROW_LENGTH * view.focal > SHORTEST_ARROW * length(offset);
}

fn lengthen_list(entries: u32) -> u32 {
    return atomicAdd(&commands[ARROW_DRAW], 6u * entries) / 6u;
}

@compute @workgroup_size(WORKGROUP)
fn find_arrows(@builtin(global_invocation_id) global: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = invocation(global, groups);
    let shown = shows(index);
    let place = append(global.x % WORKGROUP, shown);
    if shown {
        flying[place] = index;
    }
}
