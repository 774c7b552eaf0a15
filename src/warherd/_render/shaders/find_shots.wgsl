// Lists stones, ladders, smoke and fire, and finds how high each shot must go.

@group(0) @binding(9) var<storage, read_write> rises: array<f32>;
@group(0) @binding(10) var<storage, read_write> solids: array<u32>; // stones from its start, and ladders from its end
@group(0) @binding(11) var<storage, read_write> clouds: array<u32>;

const NEAR_SOUNDINGS = 24u; // from each end, where an arc is low
const SOUNDING_STEP = 0.75; // metres
const FAR_SOUNDINGS = 12u;
const CLEARANCE = 1.6; // over a wall, with its battlements

// The rise that takes it over what stands so far along its way.
fn rise_over(shot: Shot, share: f32) -> f32 {
    let point = mix(shot.start, shot.end, share) + view.eye;
    let top = works_at(point.xy) * f32(shot.drag != 0.0);
    let above = field_height(point.xy) + select(0.2, top + CLEARANCE, top != 0.0) - point.z;
    var progress = share;
    if shot.drag != 0.0 {
        let start = 1.0 + shot.drag;
        progress = (start - sqrt(start * start - 4.0 * shot.drag * share)) / (2.0 * shot.drag);
    }
    return above / (progress * (1.0 - progress));
}

// One that arcs clears walls and hills, and any other but a bullet clears hills.
fn rise_of(shot: Shot) -> f32 {
    let range = length(shot.end.xy - shot.start.xy);
    var rise = shot.rise;
    if (shot.projectile == BULLET && shot.drag == 0.0) || range < 4.0 {
        return rise;
    }
    for (var step = 0u; step < select(0u, NEAR_SOUNDINGS, WALLS && shot.drag != 0.0); step++) {
        let share = min((1.5 + f32(step) * SOUNDING_STEP) / range, 0.5);
        rise = max(rise, max(rise_over(shot, share), rise_over(shot, 1.0 - share)));
    }
    for (var step = 1u; step < select(FAR_SOUNDINGS, 0u, FLAT_FIELD && !WALLS); step++) {
        rise = max(rise, rise_over(shot, f32(step) / f32(FAR_SOUNDINGS)));
    }
    return min(rise, 4.0 * max(0.8 * range, 40.0));
}

fn listed(draw: u32, vertices: u32) -> u32 {
    return atomicAdd(&commands[draw], vertices) / vertices;
}

fn note_shot(index: u32, row: FrameArrow) -> bool {
    var shot = shot_of(row);
    let trace = flight_trace(style_of(row));
    if trace == LADDER {
        if in_view(shot.start, 2.0 + abs(shot.end.z - shot.start.z)) {
            solids[settings.arrows - 1u - listed(LADDER_DRAW, LADDER_VERTICES)] = index;
        }
        return false;
    }
    if trace == SMOKE {
        if shaft_shows(shot.start, 6.0) {
            clouds[listed(CLOUD_DRAW, CLOUD_VERTICES)] = index;
        }
        return false;
    }
    shot.rise = rise_of(shot);
    rises[index] = shot.rise;
    let offset = flight_at(shot, shot.ticks).offset;
    let is_ball = shot.projectile == STONE || (shot.is_heavy && shot.projectile == BULLET);
    if is_ball && in_view(offset, 1.0) && (shot.is_heavy || shaft_shows(offset, 0.5)) {
        solids[listed(STONE_DRAW, STONE_VERTICES)] = index;
    }
    if (shot.projectile == FIRE || (is_ball && shot.is_heavy)) && in_view(offset, 20.0) {
        clouds[listed(CLOUD_DRAW, CLOUD_VERTICES)] = index;
    }
    let has_shaft = !is_ball && !(shot.is_heavy && shot.projectile == FIRE);
    return has_shaft && shaft_shows(offset, select(ARROW_LENGTH, 5.0, shot.projectile == BULLET || shot.is_heavy));
}
