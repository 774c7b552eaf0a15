@group(0) @binding(7) var<storage, read> sources: array<Source>;
@group(0) @binding(8) var<storage, read_write> flames: array<Flame>;

const TORCH_FLAME = 0.5;
const GUTTERING = 40.0; // seconds, for which a torch burns on the ground

fn borne_flame(source: Source) -> Flame {
    let soldier = soldier_at(min(source.id, settings.soldiers - 1u));
    let herd = herd_at(herd_of(soldier));
    let feet = feet_offset(source.id, soldier);
    let height = herd_height(herd_of(soldier));
    let dead_for = select(0.0, seconds_in_state(soldier), is_dead(soldier));
    let is_there = f32(source.id < settings.soldiers && look_presence(soldier.look) == ON_FIELD && !is_rising(soldier));
    if source.kind == WRECK {
        let caught = smoothstep(0.5, 4.0, dead_for) * is_there;
        return Flame(feet + vec3f(0.0, 0.0, 0.3), 0.75 * height * caught, vec3f(0.0), 1.0);
    }
    let heading = facing_of(soldier);
    let dropped = smoothstep(0.1, 0.8, dead_for);
    let bob = 0.05 * sin(f32(beat_odometer(soldier.beat)) / ODOMETER_METRE * TAU / 2.0);
    let held = vec3f(-0.1, 0.36, 1.04 * height + 0.45 + bob);
    let turn = vec2f(cos(heading), sin(heading));
    let left = 1.0 - smoothstep(0.6 * GUTTERING, GUTTERING, dead_for);
    let size = TORCH_FLAME * left * is_there * f32(!is_engine(herd));
    let stick = mix(vec3f(0.1, -0.08, -1.15), vec3f(-0.4, -1.0, 0.0), dropped);
    return Flame(feet + turned(mix(held, vec3f(0.5, 1.1, 0.08), dropped), turn), size, turned(stick, turn), 0.0);
}

// A brazier goes down with its wall, and the ruin burns.
fn standing_flame(source: Source) -> Flame {
    let place = vec2f(source.x, source.y);
    let ground = vec3f(place, field_height(place)) - view.eye;
    if source.since == 0.0 {
        let pole = vec3f(0.0, 0.0, 2.3);
        return Flame(ground + vec3f(0.0, 0.0, source.lift) + pole, 0.85 * f32(source.lift > 0.0), -pole, 0.0);
    }
    let size = 3.0 * smoothstep(1.0, 5.0, view.seconds - source.since / TICKS_PER_SECOND);
    return Flame(ground + vec3f(0.0, 0.0, 0.4), size, vec3f(0.0), 1.0);
}

@compute @workgroup_size(WORKGROUP)
fn kindle(@builtin(global_invocation_id) global: vec3u) {
    if global.x >= settings.flames {
        return;
    }
    let source = sources[global.x];
    var flame = borne_flame(source);
    if source.kind == BRAZIER {
        flame = standing_flame(source);
    }
    flames[global.x] = flame;
    add_light(flame.offset.xy, 4.2 + 5.5 * flame.size, 1.5 * sqrt(flame.size) * flicker_of(global.x));
}
