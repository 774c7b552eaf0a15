// Arrows are all one colour, so the order in which they were found changes a pixel by no more than rounding.

@group(0) @binding(6) var<storage, read> flying: array<u32>;

const ARROW_COLOR = vec3f(0.22, 0.16, 0.10);

struct Shaft {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec4f, // pixels from its axis; from tail 0 to head 1; its half width in pixels; opacity
}

@vertex
fn arrow_vertex(@builtin(vertex_index) index: u32) -> Shaft {
    let flight = flight_of(arrows[flying[index / 6u]]);
    let corner = quad_corner(index % 6u % 3u + index % 6u / 3u);
    let pixel = length(flight.offset) / view.focal;
    let half_width = 0.008 / pixel;
    let across = (corner.y * 2.0 - 1.0) * (3.5 * half_width + 1.0);
    let side = normalize(cross(flight.direction, flight.offset) + 1e-6);
    let long = max(ARROW_LENGTH, 3.0 * pixel);
    let offset = flight.offset + flight.direction * (corner.x - 1.0) * long + side * across * pixel;
    let opacity = ARROW_LENGTH / long * min(0.45 + 3.0 * half_width, 0.95);
    return Shaft(project(offset), vec4f(across, corner.x, half_width, opacity));
}

@fragment
fn arrow_fragment(shaft: Shaft) -> @location(0) vec4f {
    let along = shaft.place.y;
    let fletching = select(0.0, 3.5 - 12.0 * along, along < 0.2);
    let profile = select(max(1.0, fletching), 30.0 * (1.0 - along), along > 0.9);
    // Never thinner than most of a pixel, or a volley would not show from afar.
    let coverage = saturate(max(shaft.place.z * profile, 0.3) + 0.5 - abs(shaft.place.x));
    return vec4f(ARROW_COLOR, 1.0) * (coverage * shaft.place.w);
}
