// Turns the bins' counts into starts, and writes the indirect commands.

struct Counted {
    bins: array<vec4u, BINS / 4>,
    found: u32,
    tally: Tally,
}

@group(0) @binding(5) var<storage, read_write> sorting: Counted;
@group(0) @binding(6) var<storage, read_write> commands: array<u32>;

const CHUNK = BINS / 4u / TEAM;

// The soldiers before the first bin that is not large, not drawn, and not kept; and the last of those bins.
var<workgroup> before_small: u32;
var<workgroup> before_stamped: u32;
var<workgroup> cut: vec2u;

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

fn plan(candidates: u32) {
    let kept = select(cut, vec2u(candidates, BINS), candidates <= settings.billboards);
    let large = select(before_small, kept.x, settings.large_bins >= kept.y);
    let drawn = select(before_stamped, kept.x, settings.drawn_bins >= kept.y);
    let picked = select(drawn, kept.x, settings.selected != 0u);
    sorting.tally = Tally(candidates, kept.x, kept.y, large, drawn, picked);
    plan_dispatch(DEAL_GROUPS, candidates);
    plan_dispatch(PICK_GROUPS, picked);
    plan_dispatch(STAMP_GROUPS, kept.x - drawn);
    plan_draw(LARGE_DRAW, large);
    plan_draw(SMALL_DRAW, drawn - large);
    plan_draw(FLECK_DRAW, FLECKS * min(large, MOST_FLECKED));
    plan_draw(STAIN_DRAW, min(large, FLECKS * MOST_FLECKED));
    plan_draw(RING_DRAW, picked);
    plan_draw(ARROW_DRAW, 0u);
    plan_draw(STONE_DRAW, 0u);
    plan_draw(LADDER_DRAW, 0u);
    plan_draw(CLOUD_DRAW, 0u);
    commands[CLOUD_DRAW + 1u] = 2u;
}

fn sum_of(four: vec4u) -> u32 {
    return four.x + four.y + four.z + four.w;
}

fn element(four: vec4u, index: u32) -> u32 {
    return sum_of(select(vec4u(0u), four, vec4u(index) == vec4u(0u, 1u, 2u, 3u)));
}

@compute @workgroup_size(TEAM)
fn scan(@builtin(local_invocation_index) thread: u32) {
    var own = 0u;
    for (var step = 0u; step < CHUNK; step++) {
        own += sum_of(sorting.bins[thread * CHUNK + step]);
    }
    let sums = prefix_sum(thread, own);

    var start = sums.x;
    for (var step = 0u; step < CHUNK; step++) {
        let at = thread * CHUNK + step;
        let counts = sorting.bins[at];
        let starts = start + vec4u(0u, counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
        let end = starts.w + counts.w;
        sorting.bins[at] = starts;
        if at == settings.large_bins / 4u {
            before_small = element(starts, settings.large_bins % 4u);
        }
        if at == settings.drawn_bins / 4u {
            before_stamped = element(starts, settings.drawn_bins % 4u);
        }
        // Whole bins are kept or not, so who is past the budget never depends on the order of atomics.
        if start <= settings.billboards && end > settings.billboards {
            let fitting = sum_of(vec4u(starts + counts <= vec4u(settings.billboards)));
            cut = vec2u(element(starts, fitting), 4u * at + fitting);
        }
        start = end;
    }
    workgroupBarrier();
    if thread == 0u {
        plan(sums.y);
    }
}
