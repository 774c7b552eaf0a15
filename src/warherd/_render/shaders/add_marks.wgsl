// Sums of whole numbers, so the order in which they are added cannot show.

@group(0) @binding(22) var<storage, read_write> mark_sums: array<atomic<u32>>;

const MUD = 0u;
const DUST = 1u;
const TORCHLIGHT_SUM = 2u;

fn marks_cell() -> f32 {
    return 1.0 / (view.marks.z * MARKS_SIDE);
}

// In cells, from the middle of the first.
fn among_marks(offset: vec2f) -> vec2f {
    return (offset - view.marks.xy) * (view.marks.z * MARKS_SIDE) - 0.5;
}

fn add_to_cell(cell: vec2u, channel: u32, amount: f32) {
    atomicAdd(&mark_sums[3u * (cell.y * MARKS_SIDE + cell.x) + channel], u32(min(amount, 16.0) * MARK_STEPS));
}

// `amount` is shared among the four nearest cells, by their area.
fn add_mark(offset: vec2f, channel: u32, amount: f32) {
    let at = among_marks(offset);
    if amount > 0.0 && all(at >= vec2f(0.0)) && all(at < vec2f(MARKS_SIDE - 1.0)) {
        let part = fract(at);
        let density = amount / (marks_cell() * marks_cell());
        for (var corner = 0u; corner < 4u; corner++) {
            let shares = mix(1.0 - part, part, quad_corner(corner));
            add_to_cell(vec2u(at) + vec2u(corner & 1u, corner >> 1u), channel, density * shares.x * shares.y);
        }
    }
}

// A pool of light, of at most 12 cells across.
fn add_light(offset: vec2f, metres: f32, strength: f32) {
    let at = among_marks(offset);
    let radius = clamp(metres / marks_cell(), 1.4, 6.0);
    let peak = strength * min(metres / (radius * marks_cell()), 1.0);
    if !TORCHES || strength <= 0.0 || any(at < vec2f(radius)) || any(at >= vec2f(MARKS_SIDE - 1.0 - radius)) {
        return;
    }
    let box = vec4u(vec4f(ceil(at - radius), at + radius));
    var cell = box.xy;
    while cell.y <= box.w {
        let apart = (vec2f(cell) - at) / radius;
        let near = saturate(1.0 - dot(apart, apart));
        add_to_cell(cell, TORCHLIGHT_SUM, peak * near * near / (1.0 + 7.0 * dot(apart, apart)));
        cell = select(cell + vec2u(1u, 0u), vec2u(box.x, cell.y + 1u), cell.x >= box.z);
    }
}
