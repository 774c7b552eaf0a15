// The base rule, in stages. Each returns the next, or DONE. The CPU runs them in a row; a GPU queues soldiers for each.
//
// Others are read only through the last tick's neighbour records, so a soldier may be written in place.

fn is_free_to_shoot(i: i32, h: i32) -> bool {
    let herd = &herds[h];
    if !USES_RANGED || herd.shot_range == 0 || !route_in_range(minds[i].route) {
        return false;
    }
    let order = herd.order;
    let standing = look_settled(bodies[i].look) && herd.marching == 0;
    let seeking = order == ATTACK && is_loose(i, h);
    let willing = herd.routing == 0 && order != WITHDRAW && (order < ATTACK || standing || seeking);
    return willing && has_ammo(i, h);
}

fn is_staggering(i: i32, h: i32) -> bool {
    return USES_CHARGES && herds[h].pushable != 0 && route_push_ticks(minds[i].route) != 0;
}

// The blocked try again now and then. They wake in eights, which is a software adapter's width.
fn is_asleep(i: i32, h: i32, tick: i32) -> bool {
    let phase = scramble(herds[h].seed ^ ((i - herds[h].world_first) >> 3));
    return ((tick + phase) & (WAKE_TICKS - 1)) != 0;
}

// With no enemy in reach: shoot, stand or walk. `word` is his look so far.
fn carry_on(i: i32, h: i32, word: i32, tick: i32) -> i32 {
    let me = &bodies[i];
    let herd = &herds[h];
    let staggering = is_staggering(i, h);
    if !staggering && is_free_to_shoot(i, h) {
        set_state(i, look_with_settled(look_with_shooting(word, true), true), STRIKE, tick);
        return select(DONE, STAGE_STRIKE, draw_bow(i));
    }
    me.timer = max(me.timer - TIMER_TICK, herd.windup);
    let holds = herd.step == 0 || (herd.order == HOLD && !look_routing(word));
    let rests = holds || look_pain(word) > SECOND - PAIN_TICKS || (look_blocked(word) && is_asleep(i, h, tick));
    if rests && !staggering {
        set_state(i, look_with_settled(word, holds || look_settled(word)), IDLE, tick);
        return DONE;
    }
    me.look = word;
    return STAGE_WALK;
}

fn begin(i: i32) -> i32 {
    let me = &bodies[i];
    let h = me.herd;
    let herd = &herds[h];
    let tick = tick_of(h);
    var word = me.look;
    if USES_RANGED && tick != NONE && herd.arrow_slots != 0 {
        fly_arrows(i, h, tick);
    }
    if tick == NONE || !is_standing(word) {
        return DONE;
    }
    let routing = USES_MORALE && herd.routing != 0;
    word = look_with_pain(word, max(look_pain(word) - 1, 0));
    word = look_with_shooting(look_with_routing(word, routing), false);
    let notes = scratch_with_moved(me.scratch, false);
    me.scratch = notes;
    if scratch_calm(notes) || routing || herd.damage == 0 || herd.order == WITHDRAW || is_staggering(i, h) {
        return carry_on(i, h, word, tick);
    }
    me.look = word;
    return STAGE_ENGAGE;
}

fn engage(i: i32) -> i32 {
    let h = bodies[i].herd;
    let tick = tick_of(h);
    let enemy = enemy_in_reach(i, h, tick, NONE);
    if enemy == NONE {
        return carry_on(i, h, bodies[i].look, tick);
    }
    return select(DONE, STAGE_STRIKE, face_enemy(i, h, enemy, tick));
}

fn strike(i: i32) {
    let h = bodies[i].herd;
    if USES_RANGED && look_shooting(bodies[i].look) {
        shoot(i, h, tick_of(h));
    } else {
        swing(i, h, tick_of(h));
    }
}

// Stay in his place, facing the herd's way or, in a circle, outward.
fn stand(i: i32, h: i32, tick: i32) {
    let herd = &herds[h];
    var heading = select(herd.goal_heading, herd.heading, herd.order == ATTACK);
    if herd.formation == CIRCLE {
        let place = unpaired(minds[i].place);
        heading += bearing(place.x, place.y);
    }
    let word = look_with_blocked(look_with_settled(turned(bodies[i].look, heading), true), false);
    set_state(i, word, IDLE, tick);
}

fn go(i: i32) {
    let me = &bodies[i];
    let mind = &minds[i];
    let h = me.herd;
    let herd = &herds[h];
    let tick = tick_of(h);
    let word = me.look;
    let staggering = is_staggering(i, h);
    var heading = herd.heading;
    var remaining = FAR;
    if staggering {
        heading = file_push_heading(mind.file) << 8;
        mind.route = route_with_push_ticks(mind.route, route_push_ticks(mind.route) - 1);
    } else if herd.order != ADVANCE || look_routing(word) {
        let loose = is_loose(i, h);
        var goal = vec2i(mind.aim_x, mind.aim_y);
        if !loose {
            goal = place_now(i, h);
        }
        let way = vec2i(goal.x - me.x, goal.y - me.y);
        remaining = length_of(way.x, way.y);
        if (loose || herd.marching == 0) && remaining < select(METRE / 32, METRE / 4, look_settled(word)) {
            stand(i, h, tick);
            return;
        }
        heading = select(look_heading(word), bearing(way.x, way.y), remaining != 0);
    }
    walk(i, h, heading, remaining, staggering, tick);
}

fn finish(i: i32) {
    let me = &bodies[i];
    let h = me.herd;
    let herd = &herds[h];
    let word = me.look;
    if !is_standing(word) || tick_of(h) == NONE {
        return;
    }
    if USES_CHARGES && herd.impact != 0 && !scratch_moved(me.scratch) {
        let mind = &minds[i];
        mind.route = route_with_momentum(mind.route, max(route_momentum(mind.route) - 2, 0));
    }
    let flees = USES_MORALE && look_routing(word);
    if flees && min(herd.half_x - abs(me.x), herd.half_y - abs(me.y)) < herd.step + METRE {
        me.look = look_with_presence(word, FLED);
        leave_the_fight(h, TALLY_FLED);
    } else {
        count_in_cell(i, h);
    }
}

fn settle(i: i32) {
    if i == 0 {
        atomicStore(&counters[CURSOR], 0);
    }
    let h = bodies[i].herd;
    let tick = tick_of(h);
    if tick != NONE && is_standing(bodies[i].look) {
        take_wounds(i, h, tick);
        write_neighbour(i, h);
    }
}
