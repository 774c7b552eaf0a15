// A herd's banner goes with the mean of a fixed sample of its soldiers, so it moves as smoothly as they do.
// A standard goes with its bearer, and falls with him.

@group(0) @binding(7) var<storage, read_write> banners: array<Banner>;
@group(0) @binding(8) var<storage, read> bearers: array<u32>;

const SAMPLE = 64u;
const LARGEST = 1.8;
const FEWEST = 6.0; // of the sample, below which the banner is lowered
const MOURNING_TICKS = 60.0; // a dead man's weight fades, or the banner would jump

// From afar it grows a little, to stay a few pixels wide, but never so much that it dwarfs its men.
fn scale_at(offset: vec3f, herd: u32) -> f32 {
    return sqrt(herd_height(herd) / 1.8) * clamp(5.0 * length(offset) / view.focal, 1.0, LARGEST);
}

fn standard_of(id: u32) -> Banner {
    let soldier = soldier_at(min(id, settings.soldiers - 1u));
    let offset = feet_offset(id, soldier);
    let is_there = id < settings.soldiers && look_presence(soldier.look) == ON_FIELD && !is_rising(soldier);
    let held = saturate(1.0 - select(0.0, 2.0 * seconds_in_state(soldier), is_dead(soldier))) * f32(is_there);
    return Banner(offset, 0.8 * scale_at(offset, herd_of(soldier)) * held, herd_of(soldier));
}

fn banner_of(number: u32) -> Banner {
    let herd = herd_at(number);
    var sum = vec3f(0.0);
    var lifted = 0.0;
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
    }
    let place = sum.xy / max(sum.z, 1.0);
    let offset = vec3f(place, field_height(place) + lifted / max(sum.z, 1.0)) - view.eye;
    return Banner(offset, scale_at(offset, number) * select(0.0, saturate(sum.z - FEWEST), any_stood), number);
}

@compute @workgroup_size(WORKGROUP)
fn raise_banners(@builtin(global_invocation_id) global: vec3u) {
    if global.x < settings.herds {
        banners[global.x] = banner_of(global.x);
    } else if global.x < settings.banners {
        banners[global.x] = standard_of(bearers[global.x - settings.herds]);
    }
}
