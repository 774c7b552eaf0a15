// Damage: sent to the victim's inbox during a tick, and taken all together at its end.

// The tick being fought, or NONE while the herd's world is halted.
fn tick_of(h: i32) -> i32 {
    return atomicLoad(&counters[herds[h].world_tally + WORLD_NOW]);
}

// Store his look with a state. Pain shows over any state but death.
fn set_state(i: i32, word: i32, state: i32, tick: i32) {
    let shown = select(state, PAIN, look_pain(word) > SECOND - PAIN_TICKS && state != DEATH);
    if look_state(word) != shown {
        bodies[i].since = tick + 1;
    }
    bodies[i].look = look_with_state(word, shown);
}

fn inbox_of(h: i32, number: i32) -> i32 {
    return herds[h].inbox + number * INBOX_WORDS;
}

// The herd of another soldier of the same world. It never changes, so it is safe to read at any time.
fn herd_of(h: i32, number: i32) -> i32 {
    return bodies[herds[h].world_first + number].herd;
}

// Put off a stalemate.
fn note_action(h: i32, tick: i32) {
    let busy = herds[h].world_tally + WORLD_BUSY;
    if atomicLoad(&counters[busy]) <= tick {
        atomicMax(&counters[busy], tick + 1);
    }
}

// Damage after herd h's bonus against a herd's kind, and after that kind's armour.
fn against(h: i32, victims: i32, damage: i32) -> i32 {
    var dealt = damage;
    if herds[h].bonus != 0 {
        dealt = scaled(dealt, tables[herds[h].bonus + herds[victims].kind]);
    }
    return scaled(dealt, herds[victims].unarmored);
}

// Herd h's `striker` wounds a soldier. Both go by their ids in the world.
fn wound(h: i32, victim: i32, damage: i32, striker: i32, tick: i32) {
    if damage == 0 {
        return;
    }
    let inbox = inbox_of(h, victim);
    // A sum on its way to overflow passes MAX_DAMAGE first, in whatever order it is added.
    if (atomicAdd(&counters[inbox + INBOX_DAMAGE], damage) & MAX_DAMAGE) > MAX_DAMAGE - damage {
        atomicMax(&counters[inbox + INBOX_PUSH], OVERKILL);
    }
    let claim = roll_of(herds[h].seed, tick, striker, STREAM_KILLER) >> 4;
    atomicMax(&counters[inbox + INBOX_KILLER], ((claim + 1) << 10) | herds[h].troop);
}

fn leave_the_fight(h: i32, tally: i32) {
    let herd = &herds[h];
    atomicAdd(&counters[herd.tally + TALLY_ALIVE], -1);
    atomicAdd(&counters[herd.tally + tally], 1);
    if herd.routing == 0 {
        atomicAdd(&counters[herd.world_tally + WORLD_STANDING + herd.side], -1);
    }
}

fn take_wounds(i: i32, h: i32, tick: i32) {
    let me = &bodies[i];
    let herd = &herds[h];
    let inbox = inbox_of(h, i - herd.world_first);
    let killer = atomicLoad(&counters[inbox + INBOX_KILLER]);
    if killer == 0 {
        return;
    }
    let push = atomicLoad(&counters[inbox + INBOX_PUSH]);
    let health = select(max(0, me.health - atomicLoad(&counters[inbox + INBOX_DAMAGE])), 0, push == OVERKILL);
    me.health = health;
    atomicStore(&counters[inbox + INBOX_DAMAGE], 0);
    atomicStore(&counters[inbox + INBOX_KILLER], 0);
    atomicStore(&counters[inbox + INBOX_PUSH], 0);
    var word = me.look;
    if look_pain(word) == 0 {
        word = look_with_pain(word, SECOND);
    }
    set_state(i, word, select(look_state(word), DEATH, health == 0), tick);
    if health == 0 {
        leave_the_fight(h, TALLY_DEAD);
        atomicAdd(&counters[herd.kills + (killer & 1023) * herd.troops + herd.troop], 1);
    } else if USES_CHARGES && push != 0 {
        let mind = &minds[i];
        mind.route = route_with_push_ticks(mind.route, push >> 8);
        mind.file = file_with_push_heading(mind.file, push);
    }
}
