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
    return max(herds[picks[rank].herd].triangles, settings.mesh_triangles / MOST_MESHES + 1u);
}

fn lowest(members: u32) -> u32 {
    return members & (0u - members);
}

// The size class at which the budget runs out, and what the larger ones leave of it.
fn margin() -> vec2u {
    var spare = settings.mesh_triangles;
    var size = SIZE_CLASSES - 1u;
    for (; size > 0u; size--) {
        let wanted = atomicLoad(&demand[size]);
        if wanted > spare {
            break;
        }
        spare -= wanted;
    }
    return vec2u(size, spare);
}

// Those of `marginal` who fit in what is left, nearest first. A round admits men until one does not fit. That rules
// out his figure, so there are at most as many rounds as figures.
fn admit(thread: u32, first: u32, marginal: u32, left: u32) -> u32 {
    var spare = left;
    var admitted = 0u;
    for (var turn = 0u; turn < FIGURES; turn++) {
        let untouched = spare == settings.mesh_triangles;
        var hopeful = 0u;
        var asked = 0u;
        for (var rest = marginal & ~admitted; rest != 0u; rest -= lowest(rest)) {
            let cost = mesh_cost(first + firstTrailingBit(rest));
            if cost <= spare || untouched {
                hopeful |= lowest(rest);
                asked += cost;
            }
        }
        var ahead = prefix_sum(thread, asked).x;
        var spent = 0u;
        for (var rest = hopeful; rest != 0u; rest -= lowest(rest)) {
            let cost = mesh_cost(first + firstTrailingBit(rest));
            // The largest is a mesh however heavy his model.
            if ahead + cost <= spare || ahead == 0u {
                admitted |= lowest(rest);
                spent += cost;
            }
            ahead += cost;
        }
        spare -= min(prefix_sum(thread, spent).y, spare);
    }
    return admitted;
}

// Lists them by figure, nearest first.
fn enlist(thread: u32, first: u32, chosen: u32) {
    for (var figure = 0u; figure < FIGURES; figure++) {
        var alike = 0u;
        for (var rest = chosen; rest != 0u; rest -= lowest(rest)) {
            if herds[picks[first + firstTrailingBit(rest)].herd].figure == figure {
                alike |= lowest(rest);
            }
        }
        let sums = prefix_sum(thread, countOneBits(alike));
        var place = figure * MOST_MESHES + sums.x;
        for (var rest = alike; rest != 0u; rest -= lowest(rest)) {
            let rank = first + firstTrailingBit(rest);
            meshed[place] = rank;
            picks[rank].sprite = NO_SPRITE;
            place++;
        }
        if thread == 0u {
            commands[MESH_DRAWS + figure * DRAW_WORDS + 1u] = sums.y;
        }
    }
}

@compute @workgroup_size(TEAM)
fn muster(@builtin(local_invocation_index) thread: u32) {
    if thread < SIZE_CLASSES {
        atomicStore(&demand[thread], 0u);
    }
    workgroupBarrier();
    let contenders = min(sorting.tally.large, MOST_CONTENDERS);
    let run = (contenders + TEAM - 1u) / TEAM;
    let first = thread * run;
    let end = min(first + run, contenders);
    for (var rank = first; rank < end; rank++) {
        let size = picks[rank].size_class;
        if size != 0u {
            atomicAdd(&demand[size], mesh_cost(rank));
        }
    }
    workgroupBarrier();

    let last = margin();
    var larger = 0u;
    var marginal = 0u;
    for (var rank = first; rank < end; rank++) {
        let size = picks[rank].size_class;
        larger |= u32(size > last.x) << (rank - first);
        marginal |= u32(size == last.x && size != 0u) << (rank - first);
    }
    enlist(thread, first, larger | admit(thread, first, marginal, last.y));
}
