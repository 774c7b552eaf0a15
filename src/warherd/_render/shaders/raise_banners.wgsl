// A herd's banner goes with the mean of a fixed sample of its soldiers, so it moves as smoothly as they do.

// The offset of the pole's foot, and the banner's scale: 0 where there is none.
@group(0) @binding(7) var<storage, read_write> banners: array<vec4f>;

const SAMPLE = 64u;
const FEWEST = 6.0; // of the sample, below which the banner is lowered
const MOURNING_TICKS = 60.0; // a dead man's weight fades, or the banner would jump

@compute @workgroup_size(WORKGROUP)
fn raise_banners(@builtin(global_invocation_id) global: vec3u) {
    if global.x >= settings.herds {
        return;
    }
    let herd = herd_at(global.x);
    var sum = vec3f(0.0);
    var lifted = 0.0;
    var unraised = 0u;
    var any_stood = false;
    for (var index = 0u; index < min(SAMPLE, herd.count); index++) {
        let spread = min(u32(fract(f32(index) * 0.618034) * f32(herd.count)), herd.count - 1u);
        let id = herd.first + select(spread, index, herd.count <= SAMPLE);
        let soldier = soldier_at(id);
        if id < settings.soldiers && look_presence(soldier.look) == ON_FIELD {
            let ticks_dead = select(0.0, f32(badge_age(soldier.badge)) + view.fraction, is_dead(soldier));
            let weight = 1.0 - select(saturate(ticks_dead / MOURNING_TICKS), rise_to_come(soldier), is_rising(soldier));
            sum += vec3f(place_of(soldier), 1.0) * weight;
            lifted += lift_of(id) * weight;
            any_stood = any_stood || (weight > 0.0 && !is_rising(soldier));
        }
        unraised += u32(look_presence(soldier.look) == UNRAISED);
    }
    let place = sum.xy / max(sum.z, 1.0);
    let offset = vec3f(place, field_height(place) + lifted / max(sum.z, 1.0)) - view.eye;
    // From afar it grows, to stay a few pixels wide. Rows that are only kept for the raised add nothing to its size.
    let strength = f32(herd.count) * (1.0 - f32(unraised) / f32(clamp(herd.count, 1u, SAMPLE)));
    let grown = min(7.0 * length(offset) / view.focal, 0.2 * sqrt(max(strength, 0.0)));
    let raised = select(0.0, saturate(sum.z - FEWEST), any_stood);
    banners[global.x] = vec4f(offset, max(sqrt(herd_height(global.x) / 1.8), grown) * raised);
}
