// Lists what is in view. The shader defines `note_shot`, for a row that is neither a plain arrow nor a blast.

@group(0) @binding(6) var<storage, read_write> commands: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> flying: array<u32>;

const SHORTEST_ARROW = 0.5; // pixels

fn note_blast(index: u32, row: FrameArrow) {
    if blast_shows(row) {
        flying[settings.arrows - 1u - atomicAdd(&blasting.found, 1u)] = index;
        atomicAdd(&blasting.sizes[u32(round(blast_size(row)))], 1u);
    }
}

fn shaft_shows(offset: vec3f, long: f32) -> bool {
    return in_view(offset, long) && long * view.focal > SHORTEST_ARROW * length(offset);
}

// Whether it has a shaft or a streak to draw.
fn shows(index: u32) -> bool {
    if index >= settings.arrows {
        return false;
    }
    let arrow = arrows[index];
    if arrow.flight < 0 {
        note_blast(index, arrow);
    }
    if arrow.flight <= 0 || ticks_flown(arrow) >= flight_ticks(u32(arrow.flight)) {
        return false;
    }
    if style_of(arrow) != 0u {
        return note_shot(index, arrow);
    }
    let shot = shot_of(arrow);
    return shaft_shows(flight_at(shot, shot.ticks).offset, ARROW_LENGTH);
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
