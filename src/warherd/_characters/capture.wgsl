// Draws a figure once for each cell of a band, oversized. Follows figure.wgsl.

@group(0) @binding(0) var<storage, read> figure_joints: array<vec4f>;
@group(0) @binding(1) var<storage, read> figure_morphs: array<vec4f>;
@group(0) @binding(2) var figure_texture: texture_2d<f32>;
@group(0) @binding(3) var figure_sampler: sampler;
@group(0) @binding(4) var<storage, read> shots: array<Shot>;

struct Fragment {
    @builtin(position) clip: vec4f,
    // Packed, because a software adapter sets up each of these for each triangle.
    @location(0) normal_facing: vec4f,
    @location(1) color: vec4f,
    @location(2) uv_marking: vec4f,
    @location(3) @interpolate(flat) tile: i32,
}

struct Capture {
    @location(0) color: vec4f,
    @location(1) surface: vec4f,
}

@vertex
fn place(vertex: FigureVertex, @builtin(instance_index) index: u32) -> Fragment {
    let shot = shots[index];
    let posed = pose_vertex(vertex, shot.pose, vec2u(shot.joints, shot.morphed));
    let right = vec3f(shot.right_x, shot.right_y, 0.0);
    let toward = vec3f(shot.toward_x, shot.toward_y, shot.toward_z);
    let seen = vec2f(dot(posed.position, right), -dot(posed.position, cross(toward, right)));
    let pixel = vec2f(shot.x, shot.y) + seen * shot.scale;
    let across = pixel / vec2f(PAGE_WIDTH, BAND_HEIGHT) * 2.0 - 1.0;
    let clip = vec4f(across.x, -across.y, 0.5 - dot(posed.position, toward) * shot.depth_scale, 1.0);
    let normal = posed.normal + 1e-4 * toward;
    let uv_marking = vec4f(vertex.uv, vertex.marking);
    return Fragment(clip, vec4f(normal, dot(normal, toward)), vertex.color, uv_marking, vertex.links.x);
}

@fragment
fn paint(fragment: Fragment) -> Capture {
    let uv_marking = fragment.uv_marking;
    let painted = paint_fragment(fragment.color, uv_marking.xy, uv_marking.zw, fragment.tile, FAINT_TINT);
    if !painted.solid {
        discard;
    }
    // Winding is no guide to the visible side: exporters mirror parts. A smooth normal may lean a little away.
    let normal = normalize(fragment.normal_facing.xyz) * select(1.0, -1.0, fragment.normal_facing.w < -0.3);
    // The root keeps dark colours apart in eight bits.
    return Capture(vec4f(sqrt(painted.color), 1.0), vec4f(normal * 0.5 + 0.5, painted.side));
}
