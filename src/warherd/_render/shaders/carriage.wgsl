// How a soldier carries himself, beyond what the rules say: thrown, jostling, shouting, cheering or fleeing.

struct Carriage {
    shift: vec2f, // metres forward and to his left
    turn: f32,
    air: f32, // between his feet and the ground
    tilt: f32, // radians forward
    action: i32, // that he shows in place of his own; or -1
    phase: f32, // of that. For ATTACK, 1 is where the blow would land
}

const AT_EASE = Carriage(vec2f(0.0), 0.0, 0.0, 0.0, -1, 0.0);

// From -1 to 1 and back, once in each unit. It costs a software adapter far less than a sine.
fn wave(turns: vec4f) -> vec4f {
    let sharp = zigzag(turns);
    return sharp * (1.5 - 0.5 * sharp * sharp);
}

fn thrown_carriage(soldier: FrameSoldier, height: f32, own: vec4f) -> Carriage {
    let force = f32(look_impact(soldier.look));
    let progress = throw_progress(soldier);
    let flown = saturate(progress / IN_THE_AIR);
    let arc = 4.0 * flown * (1.0 - flown);
    let seconds = IN_THE_AIR * throw_seconds(soldier);
    // He goes higher than gravity would let him, to be seen above the crowd.
    let air = arc * (0.45 + 3.4 * seconds * seconds) * min(1.8 / height, 1.0) * (0.4 + own.z * own.z);
    let floored = min(0.25 * force - 0.1, 0.95) * min(flown, saturate((1.0 - progress) / (1.0 - IN_THE_AIR)));
    let tumble = vec2f(2.4 * (own.y - 0.5), -0.3 * own.x * force) * arc;
    return Carriage(vec2f(0.0), tumble.x, air, tumble.y, select(DEATH, -1, is_dead(soldier)), floored);
}

fn carriage_of(id: u32, soldier: FrameSoldier, herd: Herd, own: vec4f) -> Carriage {
    let height = unpack2x16float(herd.extent).x;
    var carriage = AT_EASE;
    if look_impact(soldier.look) >= SOFTEST_THROW {
        return thrown_carriage(soldier, height, own);
    }
    if is_engine(herd) || is_dead(soldier) || (WORKS && rung_top(lift_row(id).rung) != 0) {
        return carriage;
    }
    let is_idle = look_state(soldier.look) == IDLE;
    let waited = saturate(2.0 * seconds_in_state(soldier)) * f32(is_idle);
    let unrest = f32(temper_unrest(herd.temper)) / 255.0;
    // A surge runs through his neighbours too. The rest is his own.
    let surge = dot(place_of(soldier), vec2f(0.045, 0.03));
    let rates = vec4f(0.33, 0.4 + 0.3 * own.x, 0.17 + 0.1 * own.y, 1.5 + 0.7 * own.x);
    let waves = wave(view.seconds * rates + vec4f(surge, own.zwz));
    carriage.shift = vec2f(0.11 * waves.x + 0.04 * waves.y, 0.07 * waves.z) * unrest;
    carriage.turn = (0.3 * waves.z + 0.25 * (own.y - 0.5)) * unrest * waited;
    carriage.tilt = (0.07 + 0.06 * waves.x) * unrest * waited;

    let turns = view.seconds / (1.6 + own.w) + 9.0 * own.z;
    let whim = dice(scramble(id) + u32(turns)).x;
    let swell = saturate(5.0 * fract(turns) * (1.0 - fract(turns))) * waited;
    let has_won = temper_cheering(herd.temper) != 0 && look_presence(soldier_at(settings.loser).look) != WAITING;
    if has_won && is_idle {
        carriage.action = ATTACK;
        carriage.phase = (0.5 + 0.14 * waves.w) * waited;
        carriage.air = max(waves.w, 0.0) * 0.26 * swell * f32(whim < 0.55 && height < 2.1);
        carriage.turn += 1.2 * (own.y - 0.5) * waited;
        carriage.tilt = -0.08 * waited;
    } else if is_idle && whim < 0.45 * unrest {
        // He shakes his weapon, or ducks behind his shield.
        let shouts = whim < 0.3 * unrest;
        carriage.action = select(PAIN, ATTACK, shouts);
        carriage.phase = swell * select(0.22, 0.5 + 0.1 * waves.w, shouts);
    } else if look_routing(soldier.look) != 0 && look_state(soldier.look) == RUN {
        let stumble = swell_of_stumble(turns) * f32(whim < 0.12);
        carriage.shift.y = 0.2 * waves.y;
        carriage.turn = 0.4 * wave(vec4f(view.seconds * (0.4 + 0.3 * own.x) + own.z + 0.25)).x;
        carriage.tilt = (0.2 + 0.55 * stumble) * f32(height < 2.1);
    }
    return carriage;
}

fn swell_of_stumble(turns: f32) -> f32 {
    let part = saturate(3.0 * fract(turns));
    return 4.0 * part * (1.0 - part);
}
