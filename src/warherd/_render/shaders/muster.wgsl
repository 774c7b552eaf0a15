// Makes meshes of the largest soldiers in the picture, while the triangles last. Giants and riders may be larger than
// nearer men, so the budget goes by size, and by nearness only within the last size that it reaches.
// Each thread has a run of the nearest soldiers, and holds a set of them as the bits of a word.

@group(0) @binding(5) var<storage, read> sorting: Sorted;
@group(0) @binding(6) var<storage, read_write> commands: array<u32>;
@group(0) @binding(7) var<storage, read_write> picks: array<Pick>;
@group(0) @binding(8) var<storage, read_write> meshed: array<u32>;

const MOST_CONTENDERS = 32u * TEAM;

var<workgroup> demand: array<atomic<u32>, SIZE_CLASSES>;

// Even the lightest figure costs enough that the budget cannot overfill `meshed`.
fn mesh_cost(rank: u32) -> u32 {
    return max(herd_at(picks[rank].herd).triangles, settings.mesh_triangles / MOST_MESHES + 1u);
}

fn contenders() -> u32 {
    return min(sorting.tally.large, MOST_CONTENDERS);
}

// Every loop over a run is this long in every thread: FXC refuses a barrier after one that is not.
fn run_length() -> u32 {
    return (contenders() + TEAM - 1u) / TEAM;
}

fn holds(members: u32, step: u32) -> bool {
    return ((members >> step) & 1u) != 0u;
}

// The size class at which the budget runs out, and what the larger ones leave of it.
fn margin() -> vec2u {
    var spare = settings.mesh_triangles;
    var size = SIZE_CLASSES - 1u;
    for (var step = 1u; step < SIZE_CLASSES; step++) {
        let wanted = atomicLoad(&demand[size]);
        if wanted <= spare {
            spare -= wanted;
            size--;
        }
    }
    return vec2u(size, spare);
}

// Those of `marginal` who fit in what is left, nearest first. A round admits men until one does not fit. That rules
// out his figure, so there are at most as many rounds as figures.
fn admit(thread: u32, marginal: u32, left: u32) -> u32 {
    let run = run_length();
    var spare = left;
    var admitted = 0u;
    for (var turn = 0u; turn < FIGURES; turn++) {
        var hopeful = 0u;
        var asked = 0u;
        for (var step = 0u; step < run; step++) {
            if holds(marginal & ~admitted, step) {
                let cost = mesh_cost(thread * run + step);
                if cost <= spare || spare == settings.mesh_triangles {
                    hopeful |= 1u << step;
                    asked += cost;
                }
            }
        }
        var ahead = prefix_sum(thread, asked).x;
        var spent = 0u;
        for (var step = 0u; step < run; step++) {
            if holds(hopeful, step) {
                let cost = mesh_cost(thread * run + step);
                // The largest is a mesh however heavy his model.
                if ahead + cost <= spare || ahead == 0u {
                    admitted |= 1u << step;
                    spent += cost;
                }
                ahead += cost;
            }
        }
        spare -= min(prefix_sum(thread, spent).y, spare);
    }
    return admitted;
}

// Lists them by figure, nearest first.
fn enlist(thread: u32, chosen: u32) {
    let run = run_length();
    for (var figure = 0u; figure < FIGURES; figure++) {
        var alike = 0u;
        for (var step = 0u; step < run; step++) {
            if holds(chosen, step) {
                alike |= u32(herd_at(picks[thread * run + step].herd).figure == figure) << step;
            }
        }
        let sums = prefix_sum(thread, countOneBits(alike));
        var place = figure * MOST_MESHES + sums.x;
        for (var step = 0u; step < run; step++) {
            if holds(alike, step) {
                meshed[place] = thread * run + step;
                picks[thread * run + step].sprite = NO_SPRITE;
                place++;
            }
        }
        if thread == 0u {
            commands[MESH_DRAWS + figure * DRAW_WORDS + 1u] = sums.y;
        }
    }
}

fn size_of(rank: u32) -> u32 {
    return select(0u, picks[min(rank, contenders() - 1u)].size_and_tint & ~TINT_BITS, rank < contenders());
}

@compute @workgroup_size(TEAM)
fn muster(@builtin(local_invocation_index) thread: u32) {
    if thread < SIZE_CLASSES {
        atomicStore(&demand[thread], 0u);
    }
    workgroupBarrier();
    let run = run_length();
    for (var step = 0u; step < run; step++) {
        let size = size_of(thread * run + step);
        if size != 0u {
            atomicAdd(&demand[size], mesh_cost(thread * run + step));
        }
    }
    workgroupBarrier();

    let last = margin();
    var larger = 0u;
    var marginal = 0u;
    for (var step = 0u; step < run; step++) {
        let size = size_of(thread * run + step);
        larger |= u32(size > last.x) << step;
        marginal |= u32(size == last.x && size != 0u) << step;
    }
    enlist(thread, larger | admit(thread, marginal, last.y));
}
