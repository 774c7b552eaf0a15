// An `offset` is a point less the eye: it keeps its precision on the largest field.

@group(0) @binding(0) var<uniform> view: View;

const TAU = 6.2831853;
// Every vertex of a triangle that is not to be drawn.
const NOWHERE = vec4f(0.0, 0.0, 0.5, 1.0);

// Depth is reversed, and has no far plane.
fn project(offset: vec3f) -> vec4f {
    let across = vec2f(dot(offset, view.right), dot(offset, view.up));
    return vec4f(across * 2.0 * view.focal / view.size, view.near, dot(offset, view.forward));
}

// The same pixel, with the depth of a point so many metres nearer.
fn project_nearer(offset: vec3f, metres: f32) -> vec4f {
    var clip = project(offset);
    clip.z *= max(1.0, min(clip.w / max(clip.w - metres, 0.5 * abs(clip.w) + 1e-6), 0.99 * clip.w / view.near));
    return clip;
}

fn pixel_of(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
}

fn turned(point: vec3f, turn: vec2f) -> vec3f {
    return vec3f(point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x, point.z);
}

fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32((index >> 1u) & 1u));
}

fn scramble(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * 0x7feb352du + 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

// Four numbers from 0 to 1.
fn dice(seed: u32) -> vec4f {
    return unpack4x8unorm(scramble(seed));
}
