// A frame has no memory but its dead. So mud lies where men have fallen, and the dust of a fight hangs where they fell
// lately.

@group(0) @binding(7) var<storage, read_write> mud_tiles: array<atomic<u32>>; // a draw, flags, and a list

const CHURNING = 12.0; // seconds, in which the ground round a body turns to mud
const MUD_OF_A_MAN = 9.0;
const DUST_OF_A_FALL = 2.6;
const HANGING = 16.0; // seconds, of that dust
const SETTLING = 3.0; // seconds, of the dust of one who has stopped

// They do not overlap, so the order of the list cannot show.
fn list_muddy_tiles(offset: vec2f) {
    let cell = floor(among_marks(offset));
    if any(cell < vec2f(1.0)) || any(cell > vec2f(MARKS_SIDE - 3.0)) {
        return;
    }
    for (var corner = 0u; corner < 4u; corner++) {
        let place = vec2u((cell - 1.0 + 2.0 * quad_corner(corner)) / MUD_TILE);
        let tile = place.y * MUD_TILES + place.x;
        if atomicExchange(&mud_tiles[4u + tile], 1u) == 0u {
            atomicStore(&mud_tiles[FIRST_MUDDY + atomicAdd(&mud_tiles[0], 6u) / 6u], tile);
            atomicStore(&mud_tiles[1], 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn tread(@builtin(global_invocation_id) global: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let run = invocation(global, groups);
    let id = run * settings.sampling + scramble(run) % settings.sampling;
    if id >= settings.soldiers {
        return;
    }
    let soldier = soldier_at(id);
    if look_presence(soldier.look) != ON_FIELD || (WORKS && lift_of(id) > 0.5) {
        return;
    }
    let own = dice(~id);
    let men = f32(settings.sampling);
    let seconds = seconds_in_state(soldier);
    var offset = place_of(soldier) - view.eye.xy;
    var dust = 0.0;
    if is_dead(soldier) {
        offset += (own.xy - 0.5) * 3.5;
        add_mark(offset, MUD, men * MUD_OF_A_MAN * saturate(seconds / CHURNING));
        list_muddy_tiles(offset);
        dust = DUST_OF_A_FALL * smoothstep(0.0, 1.5, seconds) * saturate(1.0 - seconds / HANGING);
        dust *= f32(!is_rising(soldier));
        offset += WIND * 0.4 * min(seconds, HANGING);
    } else {
        let kick = f32(temper_kick(herd_at(herd_of(soldier)).temper)) / 16.0;
        let has_moved = badge_age(soldier.badge) + 1 < i32(settings.tick);
        let settling = saturate(1.0 - seconds / SETTLING) * f32(has_moved);
        let stirring = select(settling, 1.0, look_state(soldier.look) == RUN);
        let heading = facing_of(soldier);
        offset -= vec2f(cos(heading), sin(heading)) * own.x * own.x * 5.0 * sqrt(kick) * stirring;
        dust = 0.3 * kick * stirring * saturate(view.seconds / 2.0);
    }
    add_mark(offset, DUST, men * dust * DUSTINESS);
}
