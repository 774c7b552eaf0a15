// The entry points: one for each pass of schedule.py.

struct Invocation {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

// Large dispatches have two dimensions.
fn index_of(invocation: Invocation) -> i32 {
    return i32(invocation.id.x + invocation.id.y * invocation.groups.x * WORKGROUP);
}

fn width_of(invocation: Invocation) -> i32 {
    return i32(invocation.groups.x * invocation.groups.y * WORKGROUP);
}

// NONE for the spare invocations at the end.
fn item_of(invocation: Invocation, count: i32, group: i32) -> i32 {
    let item = index_of(invocation);
    return select(NONE, item, item * group < tables[count]);
}

// Nobody both strikes and walks, so those two queues grow toward each other in one stretch.
fn queue_word(stage: i32, place: i32) -> i32 {
    let soldiers = tables[SOLDIER_COUNT];
    let shared_place = select(soldiers + place, 2 * soldiers - 1 - place, stage == STAGE_STRIKE);
    return tables[QUEUES] + select(shared_place, place, stage == STAGE_ENGAGE);
}

fn pass_on(i: i32, stage: i32) {
    if stage == DONE {
        finish(i);
    } else {
        atomicStore(&counters[queue_word(stage, atomicAdd(&counters[CURSOR + stage], 1))], i);
    }
}

// llvmpipe silently ends all loops once a shader run has gone round 65,535 times. Then this one is cut short too.
fn check_loops_ran() {
    let laps = min(tables[SOLDIER_COUNT], 1) + 2;
    var trail = 1;
    for (var lap = 0; lap < laps; lap++) {
        trail = trail * 3 + 1;
    }
    if trail != 40 {
        atomicStore(&counters[herds[0].world_tally + WORLD_CUT_SHORT], 1);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_update_morale(invocation: Invocation) {
    let item = item_of(invocation, HERD_COUNT, 1);
    if item != NONE {
        update_morale(item);
        check_loops_ran();
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_count_herds(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, COUNT_GROUP);
    if item != NONE {
        count_herds(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_sum_up(invocation: Invocation) {
    let item = item_of(invocation, HERD_COUNT, 1);
    if item != NONE {
        sum_up(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_scout(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, SCOUT_GROUP);
    if item != NONE {
        scout(item);
        check_loops_ran();
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_command(invocation: Invocation) {
    let item = item_of(invocation, HERD_COUNT, 1);
    if item != NONE {
        command(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_march(invocation: Invocation) {
    let item = item_of(invocation, HERD_COUNT, 1);
    if item != NONE {
        march(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_begin(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, 1);
    if item != NONE {
        pass_on(item, begin(item));
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_engage(invocation: Invocation) {
    let waiting = atomicLoad(&counters[CURSOR + STAGE_ENGAGE]);
    for (var place = index_of(invocation); place < waiting; place += width_of(invocation)) {
        let i = atomicLoad(&counters[queue_word(STAGE_ENGAGE, place)]);
        pass_on(i, engage(i));
    }
    check_loops_ran();
}

@compute @workgroup_size(WORKGROUP)
fn run_strike_or_go(invocation: Invocation) {
    let strikers = atomicLoad(&counters[CURSOR + STAGE_STRIKE]);
    for (var place = index_of(invocation); place < strikers; place += width_of(invocation)) {
        let i = atomicLoad(&counters[queue_word(STAGE_STRIKE, place)]);
        strike(i);
        finish(i);
    }
    let walkers = atomicLoad(&counters[CURSOR + STAGE_WALK]);
    for (var place = index_of(invocation); place < walkers; place += width_of(invocation)) {
        let i = atomicLoad(&counters[queue_word(STAGE_WALK, place)]);
        go(i);
        finish(i);
    }
    check_loops_ran();
}

@compute @workgroup_size(WORKGROUP)
fn run_scan(invocation: Invocation) {
    let item = item_of(invocation, CHUNK_COUNT, 1);
    if item != NONE {
        scan(item);
    }
    if item == 0 {
        for (var stage = STAGE_ENGAGE; stage <= STAGE_WALK; stage++) {
            atomicStore(&counters[CURSOR + stage], 0);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_settle(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, 1);
    if item != NONE {
        settle(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_judge(invocation: Invocation) {
    let item = item_of(invocation, WORLD_COUNT, 1);
    if item != NONE {
        judge(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_recount(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, 1);
    if item != NONE {
        recount(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_rewrite(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, 1);
    if item != NONE {
        rewrite(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_export_herd(invocation: Invocation) {
    let item = item_of(invocation, HERD_COUNT, 1);
    if item != NONE {
        export_herd(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_export_centres(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, COUNT_GROUP);
    if item != NONE {
        export_centres(item);
    }
}

@compute @workgroup_size(WORKGROUP)
fn run_export_soldier(invocation: Invocation) {
    let item = item_of(invocation, SOLDIER_COUNT, 1);
    if item != NONE {
        export_soldier(item);
    }
}
