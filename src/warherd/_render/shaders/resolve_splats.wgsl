@group(0) @binding(5) var<storage, read> splats: array<vec2u>;
@group(0) @binding(6) var<storage, read> tiles: array<u32>;

// A splat's pixels take in ground that is a little nearer than he is.
const DEPTH_ALLOWANCE = 0.975;

struct Splatted {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// What hardly changes over a tile is worked out at its corners.
struct Tile {
    @builtin(position) pixel: vec4f,
    @location(0) haze: vec4f, // its colour, and its thickness for each metre of depth
    @location(1) descent: f32,
}

@vertex
fn splat_vertex(@builtin(vertex_index) index: u32) -> Tile {
    let corner = tile_corner(tiles[FIRST_LISTED + index / 6u], index);
    let across = corner.xy * view.size / (2.0 * view.focal);
    let ray = view.forward + view.right * across.x + view.up * across.y;
    return Tile(corner, vec4f(haze_color(normalize(ray)), length(ray) * view.haze), -ray.z);
}

@fragment
fn splat_fragment(tile: Tile) -> Splatted {
    let words = splats[u32(tile.pixel.y) * u32(view.size.x) + u32(tile.pixel.x)];
    let depth = splat_depth(words.x);
    // Soldiers hide one another, but in ranks less than they would at random.
    let coverage = f32(words.y) / COVERAGE_STEPS;
    let bodies = 1.0 - 1.0 / (1.0 + coverage * (1.0 + coverage * (1.0 + coverage)));
    // Their shadows lie under them, and show more from above.
    let shadowed = coverage * 9.0 * saturate(tile.descent);
    let shadows = (1.0 - bodies) * SHADOW_STRENGTH * shadowed / (1.0 + shadowed);
    let thickness = depth * tile.haze.a;
    let haze = haze_of(tile.haze.rgb, haze_share(thickness));
    let shadow = on_level_ground(SOIL_USUAL) * SHADE;
    let opacity = bodies + shadows;
    let color = (splat_color(words.x) * bodies + shadow * shadows) * (1.0 - haze.a) + haze.rgb * opacity;
    return Splatted(vec4f(color, opacity), min(view.near / (depth * DEPTH_ALLOWANCE), 1.0));
}
