// One soldier a draw.

struct Soldier {
    feet: vec3f,
    heading: f32,
    dye: vec4f,
    sprite: u32,
    cell: vec4f, // left, top, right and bottom, in metres
}

@group(0) @binding(1) var<storage, read> sprites: array<Sprite>;
@group(0) @binding(2) var sprite_color: texture_2d_array<f32>;
@group(0) @binding(3) var sprite_surface: texture_2d_array<f32>;
@group(0) @binding(4) var sprite_sampler: sampler;
@group(1) @binding(0) var<uniform> soldier: Soldier;

struct Quad {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) within: vec2f, // from 0 to 1 over the part of the cell that the packed atlas holds
    @location(2) @interpolate(flat) page: u32,
}

@vertex
fn soldier_vertex(@builtin(vertex_index) index: u32) -> Quad {
    let sprite = sprites[soldier.sprite];
    let metres = mix(soldier.cell.xy, soldier.cell.zw, quad_corner(index % 3u + index / 3u));
    let start = vec2f(sprite.left, sprite.top);
    let within = (metres - start) / (vec2f(sprite.right, sprite.bottom) - start);
    let texel = vec2f(vec2u(sprite.x, sprite.y)) + within * vec2f(vec2u(sprite.width, sprite.height));
    let pixel = project_nearer(soldier.feet - view.eye + view.right * metres.x + view.up * metres.y, 1.0);
    return Quad(pixel, texel / vec2f(textureDimensions(sprite_color)), within, sprite.page);
}

@fragment
fn soldier_fragment(quad: Quad) -> @location(0) vec4f {
    let color = textureSample(sprite_color, sprite_sampler, quad.uv, quad.page);
    let surface = textureSample(sprite_surface, sprite_sampler, quad.uv, quad.page);
    let coverage = max(color.a, 0.004);
    let normal = turned((surface.xyz * 2.0 - 1.0) / coverage, vec2f(cos(soldier.heading), sin(soldier.heading)));
    let albedo = (color.rgb * color.rgb / coverage + surface.a * soldier.dye.rgb) / coverage;
    let opacity = color.a * f32(all(quad.within == saturate(quad.within)));
    return vec4f(displayed(0.75 * albedo * soldier_light(normal, vec2f(1.0, 0.0))), 1.0) * opacity;
}
