// Posing and painting a figure. The shader that includes this declares:
//     var<storage, read> figure_joints: array<vec4f>;    Figure.joints
//     var<storage, read> figure_morphs: array<vec4f>;    Figure.morphs
//     var figure_texture: texture_2d<f32>;               Figure.texture, as rgba8unorm-srgb
//     var figure_sampler: sampler;                       linear

struct FigureVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) uv: vec2f,
    @location(4) marking: vec2f,
    @location(5) joints: vec4u,
    @location(6) weights: vec4f,
    @location(7) links: vec2i,
}

const FAINT_TINT = 0.16;

// In figure space.
struct Posed {
    position: vec3f,
    normal: vec3f,
}

// The albedo is color + side * the side's colour. Discard the fragment where `solid` is false.
struct Paint {
    color: vec3f,
    side: f32,
    solid: bool,
}

// `counts` holds the figure's numbers of joints and of morphed vertices.
fn pose_vertex(vertex: FigureVertex, pose: u32, counts: vec2u) -> Posed {
    var point = vertex.position;
    if vertex.links.y >= 0 {
        point += figure_morphs[pose * counts.y + u32(vertex.links.y)].xyz;
    }
    let rows = (pose * counts.x + vertex.joints) * 3u;
    var blend = joint_rows(rows.x) * vertex.weights.x;
    // Weights are sorted, and most vertices have one or two: on a software adapter each load counts.
    if vertex.weights.y > 0.0 {
        blend += joint_rows(rows.y) * vertex.weights.y;
        if vertex.weights.z > 0.0 {
            blend += joint_rows(rows.z) * vertex.weights.z + joint_rows(rows.w) * vertex.weights.w;
        }
    }
    // The cofactors keep a normal upright under uneven scale.
    let x = blend[0].xyz;
    let y = blend[1].xyz;
    let z = blend[2].xyz;
    let normal = vertex.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * sign(dot(x, cross(y, z)));
    return Posed(vec4f(point, 1.0) * blend, normal * inverseSqrt(max(dot(normal, normal), 1e-36)));
}

fn joint_rows(first: u32) -> mat3x4f {
    return mat3x4f(figure_joints[first], figure_joints[first + 1u], figure_joints[first + 2u]);
}

// Pass the vertex's color, uv and marking interpolated, and `links.x` flat. `faint` is the most tint for a strong colour.
fn paint_fragment(color: vec4f, uv: vec2f, marking: vec2f, tile: i32, faint: f32) -> Paint {
    var base = color;
    if tile >= 0 {
        let size = vec2f(textureDimensions(figure_texture));
        let within = vec2f(wrapped(uv.x, tile & 3), wrapped(uv.y, (tile >> 2u) & 3));
        let texel = clamp(within * size.x, vec2f(0.5), vec2f(size.x - 0.5)) + vec2f(0.0, f32(tile >> 4u) * size.x);
        base *= textureSampleLevel(figure_texture, figure_sampler, texel / size, 0.0);
    }
    // The side's colour takes on the light and dark of what it covers, so a texture shows through.
    let brightest = max(base.r, max(base.g, base.b));
    // A tint shows well on grey, and would only muddy a strong colour: there it stays faint.
    let greyness = (min(base.r, min(base.g, base.b)) + 1e-4) / (brightest + 1e-4);
    let tint = mix(min(marking.y, faint), marking.y, smoothstep(0.25, 0.75, greyness));
    let dyed = select(tint, 1.0, abs(marking.x) < 1.0);
    let shade = sqrt(brightest);
    return Paint(base.rgb * (1.0 - dyed), dyed * mix(0.25, 1.0, min(shade, 1.0)), base.a >= 0.5);
}

fn wrapped(coordinate: f32, mode: i32) -> f32 {
    let mirrored = 1.0 - abs(2.0 * fract(coordinate * 0.5) - 1.0);
    return select(select(fract(coordinate), coordinate, mode == 1), mirrored, mode == 2);
}
