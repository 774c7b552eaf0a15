// Thins out the blasts where there are too many of one size, and sorts the rest from far to near. Neither depends on
// the order in which they were found.

@group(0) @binding(6) var<storage, read_write> commands: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read> flying: array<u32>;
@group(0) @binding(9) var<storage, read> sorting: Sorted;
@group(0) @binding(10) var<storage, read_write> blasts: array<Blast>;

// From its row and the tick at which it went off. A recording would round its centre.
fn seed_of(index: u32) -> u32 {
    return scramble(index ^ scramble(settings.tick - u32(ticks_flown(arrows[index]))));
}

// The share of a size that fits. Large ones are held to so many layers over the picture, which they would hide anyway.
fn share_kept(size: u32) -> f32 {
    let pixels = SMALLEST_BLAST * exp2(f32(size));
    let room = clamp(BLAST_LAYERS * view.size.x * view.size.y / (4.0 * pixels * pixels), 6.0, BLASTS_OF_A_SIZE);
    return room / max(f32(atomicLoad(&blasting.sizes[size])), 1.0);
}

// Each has a lot of its own, and fades as the share falls to that, so that none blinks out.
fn strength_of(index: u32) -> f32 {
    let size = blast_size(arrows[index]);
    let lot = f32(seed_of(index) >> 8u) / 16777216.0;
    return saturate(4.0 - 3.2 * lot / share_kept(u32(round(size)))) * saturate(2.0 * size);
}

@compute @workgroup_size(WORKGROUP)
fn choose_blasts(@builtin(global_invocation_id) global: vec3u) {
    if global.x == 0u {
        atomicStore(&commands[WAVE_DRAW + 1u], 0u);
        atomicStore(&commands[PUFF_DRAW + 1u], 0u);
        atomicStore(&commands[MASK_DRAW], 0u);
    }
    let found = atomicLoad(&blasting.found);
    for (var at = global.x; at < found; at += CHOOSERS) {
        let index = flying[settings.arrows - 1u - at];
        if strength_of(index) > 0.0 {
            let slot = atomicAdd(&blasting.kept, 1u);
            if slot < MOST_BLASTS {
                blasting.chosen[slot] = vec2u(index, bitcast<u32>(length(blast_offset(arrows[index]))));
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn sort_blasts(@builtin(global_invocation_id) global: vec3u) {
    let kept = min(atomicLoad(&blasting.kept), MOST_BLASTS);
    if global.x >= kept {
        return;
    }
    let own = blasting.chosen[global.x];
    var rank = 0u;
    for (var at = 0u; at < kept; at++) {
        let other = blasting.chosen[at];
        rank += u32(other.y > own.y || (other.y == own.y && other.x < own.x));
    }
    let row = arrows[own.x];
    let offset = blast_offset(row);
    let radius = blast_radius(row);
    let seconds = (f32(ticks_flown(row)) + view.fraction) / TICKS_PER_SECOND;
    let haze = pack4x8unorm(haze_at(offset));
    let cause = select(flight_projectile(style_of(row)), BLOW, flight_blow(u32(-row.flight)) != 0);
    blasts[rank] = Blast(offset, radius, seconds, strength_of(own.x), seed_of(own.x), haze, cause);

    // Only the billboards that may stand before some of its smoke need mask it.
    let farthest = length(offset.xy) + 1.5 * radius + 3.0;
    let bin = clamp((farthest - settings.nearest) * settings.bins_per_metre, 0.0, BINS - 1.0);
    atomicMax(&commands[MASK_DRAW], 6u * min(sorting.bins[u32(bin)], sorting.tally.large));
    if rank == 0u {
        atomicStore(&commands[WAVE_DRAW + 1u], kept);
        atomicStore(&commands[PUFF_DRAW + 1u], kept);
    }
}
