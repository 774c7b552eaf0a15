@group(0) @binding(5) var<storage, read> splats: array<vec2u>;
@group(0) @binding(6) var<storage, read> tiles: array<u32>;

// A splat's pixels take in ground that is a little nearer than he is.
const DEPTH_ALLOWANCE = 0.975;

// How the meadow looks in shade, on average.
const SHADOW = vec3f(0.46, 0.51, 0.27) * SHADE;

struct Splatted {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn splat_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return tile_corner(tiles[FIRST_LISTED + index / 6u], index);
}

@fragment
fn splat_fragment(@builtin(position) pixel: vec4f) -> Splatted {
    let words = splats[u32(pixel.y) * u32(view.size.x) + u32(pixel.x)];
    let depth = splat_depth(words.x);
    let across = (pixel.xy - view.size / 2.0) / view.focal;
    let ray = view.forward + view.right * across.x - view.up * across.y;
    // Soldiers hide one another, but in ranks less than they would at random.
    let coverage = f32(words.y) / COVERAGE_STEPS;
    let bodies = 1.0 - 1.0 / (1.0 + coverage * (1.0 + coverage * (1.0 + coverage)));
    // Their shadows lie under them, and show more from above.
    let shadowed = coverage * 9.0 * saturate(-ray.z);
    let shadows = (1.0 - bodies) * SHADOW_STRENGTH * shadowed / (1.0 + shadowed);
    let haze = haze_at(ray * depth);
    let color = vec4f(through(haze, splat_color(words.x)), 1.0) * bodies + vec4f(through(haze, SHADOW), 1.0) * shadows;
    return Splatted(color, min(view.near / (depth * DEPTH_ALLOWANCE), 1.0));
}
