@group(0) @binding(5) var<storage, read> arrows: array<FrameArrow>;

const ARROW_LENGTH = 1.1;

struct Flight {
    offset: vec3f,
    direction: vec3f,
    progress: f32,
}

// The arc is drawing's own: the longer the shot, the higher it goes.
fn flight_of(arrow: FrameArrow) -> Flight {
    let start = vec2f(vec2i(arrow.from_x, arrow.from_y)) / METRE;
    let end = vec2f(vec2i(arrow.to_x, arrow.to_y)) / METRE;
    let loosed = vec3f(start, field_height(start) + 1.5);
    let path = vec3f(end, field_height(end) + 0.9) - loosed;
    let range = length(path.xy);
    let rise = 4.0 * range * min(0.04 + 0.0022 * range, 0.25);
    let progress = (f32(arrow.flown) + view.fraction) / f32(max(arrow.flight, 1));
    let offset = loosed - view.eye + path * progress + vec3f(0.0, 0.0, rise * progress * (1.0 - progress));
    return Flight(offset, normalize(path + vec3f(1e-4, 0.0, rise * (1.0 - 2.0 * progress))), progress);
}
