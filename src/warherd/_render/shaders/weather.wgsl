// Drops and flakes are fixed in the air, and repeat in boxes of three sizes. The camera sees one copy of each.

const FALL_SPEED = select(8.5, 1.1, SNOWING);
const SHUTTER = select(0.045, 0.012, SNOWING); // seconds

struct Drop {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f, // from -1 to 1
    @location(1) @interpolate(flat) color: vec4f,
}

@vertex
fn fall_vertex(@builtin(vertex_index) index: u32) -> Drop {
    let drop = index / 4u;
    let start = vec3f(unpack2x16unorm(scramble(drop)), unpack2x16unorm(scramble(~drop)).x);
    let own = dice(drop + 0x40000000u);
    let box = select(select(9.0, 22.0, drop % 4u != 0u), 55.0, drop % 4u > 1u);
    let velocity = vec3f(WIND * (0.8 + 0.8 * own.x), -FALL_SPEED * (0.8 + 0.4 * own.y));
    let middle = view.forward * 0.5;
    let within = fract(start + fract(velocity / box * view.seconds) - fract(view.eye / box) - middle + 0.5) - 0.5;
    var centre = (middle + within) * box;
    if SNOWING {
        let swing = view.seconds * (0.9 + own.z) + TAU * own.w;
        centre += vec3f(sin(swing), cos(1.3 * swing), 0.0) * 0.22;
    }
    let depth = dot(centre, view.forward);
    let edge = abs(within);
    let seen = saturate(depth - 0.8) * saturate(5.0 - 10.0 * max(edge.x, max(edge.y, edge.z)));
    if seen == 0.0 {
        return Drop(NOWHERE, vec2f(0.0), vec4f(0.0));
    }
    let pixel = depth / view.focal;
    let radius = select(0.0035, 0.016, SNOWING) * (0.7 + 0.6 * own.z) * sqrt(box / 9.0);
    let width = max(radius, pixel);
    let streak = vec2f(dot(velocity, view.right), dot(velocity, view.up)) * SHUTTER * sqrt(box / 9.0) * 0.5;
    let along = normalize(streak + 1e-6);
    let corner = quad_corner(index) * 2.0 - 1.0;
    let across = along * corner.y * (length(streak) + width) + vec2f(along.y, -along.x) * corner.x * width;
    let offset = centre + view.right * across.x + view.up * across.y;
    let color = torchlit(max(DIM, vec3f(0.45, 0.5, 0.6)) * select(0.95, 1.12, SNOWING), 0.1 * torchlight_at(centre.xy));
    let opacity = select(0.42, 0.95, SNOWING) * seen * sqrt(radius / width);
    return Drop(project_nearer(offset, 0.5 * depth), corner, vec4f(min(color, vec3f(1.0)), 1.0) * opacity);
}

@fragment
fn fall_fragment(drop: Drop) -> @location(0) vec4f {
    return drop.color * saturate(1.25 - 1.25 * dot(drop.place, drop.place));
}
