// Averages an oversized band down to its pixels, weighting by coverage.

@group(0) @binding(0) var captured_color: texture_2d<f32>;
@group(0) @binding(1) var captured_surface: texture_2d<f32>;

struct Texel {
    @location(0) color: vec4f,
    @location(1) surface: vec4f,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn average(@builtin(position) pixel: vec4f) -> Texel {
    var color = vec4f(0.0);
    var surface = vec4f(0.0);
    for (var i = 0; i < OVERSIZE * OVERSIZE; i++) {
        let at = vec2i(pixel.xy) * OVERSIZE + vec2i(i % OVERSIZE, i / OVERSIZE);
        let root = textureLoad(captured_color, at, 0);
        if root.a > 0.0 {
            let packed = textureLoad(captured_surface, at, 0);
            color += root * root;
            surface += vec4f(packed.xyz * 2.0 - 1.0, packed.w);
        }
    }
    color /= f32(OVERSIZE * OVERSIZE);
    surface /= f32(OVERSIZE * OVERSIZE);
    // Encoded here, because backends disagree about writing to sRGB targets.
    let curve = 1.055 * pow(color.rgb, vec3f(1.0 / 2.4)) - 0.055;
    let encoded = select(curve, color.rgb * 12.92, color.rgb < vec3f(0.0031308));
    return Texel(vec4f(encoded, color.a), vec4f((surface.xyz * 127.0 + 128.0) / 255.0, surface.w));
}
