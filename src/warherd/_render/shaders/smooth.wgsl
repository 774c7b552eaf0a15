// Smooths the hard edges of meshes and land, where there is no multisampling. Sprites come later, and stay crisp.

@group(0) @binding(1) var rough: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> tiles: array<u32>;

const LEAST_CONTRAST = 0.05;

fn at(pixel: vec2i) -> vec3f {
    return textureLoad(rough, clamp(pixel, vec2i(0), vec2i(textureDimensions(rough)) - 1), 0).rgb;
}

@vertex
fn smooth_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return tile_corner(tiles[FIRST_LISTED + index / 6u], index);
}

@fragment
fn smooth_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    let here = at(pixel);
    let west = at(pixel - vec2i(1, 0));
    let east = at(pixel + vec2i(1, 0));
    let north = at(pixel - vec2i(0, 1));
    let south = at(pixel + vec2i(0, 1));
    // Blur along an edge, which evens out its steps, and far less across it.
    let across = vec2f(dot(abs(east - west), vec3f(0.33)), dot(abs(south - north), vec3f(0.33)));
    let contrast = across.x + across.y + 1e-6;
    let along = mix(west + east, north + south, 0.2 + 0.6 * across.x / contrast) / 2.0;
    return vec4f(mix(here, along, 0.62 * smoothstep(LEAST_CONTRAST, 3.0 * LEAST_CONTRAST, contrast)), 1.0);
}
