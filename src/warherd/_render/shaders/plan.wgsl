// The two small passes that write the indirect commands.

@group(0) @binding(5) var<storage, read_write> sorting: Sorted;
@group(0) @binding(6) var<storage, read_write> commands: array<u32>;
@group(0) @binding(7) var<storage, read_write> picks: array<Pick>;
@group(0) @binding(8) var<storage, read_write> meshed: array<u32>;

const MOST_CONTENDERS = 8192u;
const CHUNK = BINS / WORKGROUP;

var<workgroup> chunk_totals: array<u32, WORKGROUP>;

fn plan_dispatch(at: u32, invocations: u32) {
    let groups = max((invocations + WORKGROUP - 1u) / WORKGROUP, 1u);
    let rows = (groups + MAX_GROUPS - 1u) / MAX_GROUPS;
    commands[at] = (groups + rows - 1u) / rows;
    commands[at + 1u] = rows;
    commands[at + 2u] = 1u;
}

fn plan_draw(at: u32, quads: u32) {
    commands[at] = 6u * quads;
    commands[at + 1u] = 1u;
}

fn keep(soldiers: u32, bins: u32) {
    sorting.kept = soldiers;
    sorting.kept_bins = bins;
    plan_dispatch(DEAL_GROUPS, sorting.candidates);
    plan_dispatch(PICK_GROUPS, soldiers);
    plan_draw(RING_DRAW, soldiers);
    plan_draw(ARROW_DRAW, 0u);
}

@compute @workgroup_size(WORKGROUP)
fn scan(@builtin(local_invocation_index) chunk: u32) {
    var total = 0u;
    for (var bin = chunk * CHUNK; bin < (chunk + 1u) * CHUNK; bin++) {
        total += sorting.bins[bin];
    }
    chunk_totals[chunk] = total;
    workgroupBarrier();

    var start = 0u;
    for (var earlier = 0u; earlier < chunk; earlier++) {
        start += chunk_totals[earlier];
    }
    // Whole bins are kept or not, so who is past the budget never depends on the order of atomics.
    let all_fit = chunk == 0u && sorting.candidates <= settings.billboards;
    // The soldiers kept, and one more than the bins kept; 0 where another chunk decides.
    var cut = vec2u(sorting.candidates, select(0u, BINS + 1u, all_fit));
    for (var bin = chunk * CHUNK; bin < (chunk + 1u) * CHUNK; bin++) {
        let end = start + sorting.bins[bin];
        sorting.bins[bin] = start;
        if start <= settings.billboards && end > settings.billboards {
            cut = vec2u(start, bin + 1u);
        }
        start = end;
    }
    if cut.y != 0u {
        keep(cut.x, cut.y - 1u);
    }
}

// Even the lightest figure costs enough that the budget cannot overfill `meshed`.
fn mesh_cost(herd: u32) -> u32 {
    return max(herds[herd].triangles, settings.mesh_triangles / MOST_MESHES + 1u);
}

fn kept_within(bins: u32) -> u32 {
    if bins >= sorting.kept_bins {
        return sorting.kept;
    }
    return select(sorting.bins[max(bins, 1u) - 1u], 0u, bins == 0u);
}

@compute @workgroup_size(1)
fn muster() {
    sorting.large = kept_within(settings.large_bins);
    sorting.drawn = kept_within(settings.drawn_bins);
    plan_draw(LARGE_DRAW, sorting.large);
    plan_draw(SMALL_DRAW, sorting.drawn - sorting.large);
    plan_dispatch(STAMP_GROUPS, sorting.kept - sorting.drawn);

    for (var figure = 0u; figure < FIGURES; figure++) {
        commands[MESH_DRAWS + figure * DRAW_WORDS + 1u] = 0u;
    }
    // Giants and riders may be larger in the picture than nearer men, so the budget goes by size.
    let contenders = min(sorting.large, MOST_CONTENDERS);
    var demand: array<u32, SIZE_CLASSES>;
    for (var rank = 0u; rank < contenders; rank++) {
        demand[picks[rank].size_class] += mesh_cost(picks[rank].herd);
    }
    var spare = settings.mesh_triangles;
    var marginal = SIZE_CLASSES - 1u;
    while marginal > 0u && demand[marginal] <= spare {
        spare -= demand[marginal];
        marginal--;
    }
    for (var rank = 0u; rank < contenders; rank++) {
        let size = picks[rank].size_class;
        if size == 0u || size < marginal {
            continue;
        }
        let herd = picks[rank].herd;
        let cost = mesh_cost(herd);
        if size == marginal {
            // The largest is a mesh however heavy his model.
            if cost > spare && spare < settings.mesh_triangles {
                continue;
            }
            spare -= min(cost, spare);
        }
        let instances = MESH_DRAWS + herds[herd].figure * DRAW_WORDS + 1u;
        meshed[herds[herd].figure * MOST_MESHES + commands[instances]] = rank;
        commands[instances] += 1u;
        picks[rank].sprite = NO_SPRITE;
    }
}
