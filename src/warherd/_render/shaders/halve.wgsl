// The steps of making mips.

@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn halve_vertex(@builtin(vertex_index) index: u32) -> Screen {
    return cover_screen(index);
}

@fragment
fn halve_fragment(screen: Screen) -> @location(0) vec4f {
    let at = vec2i(screen.pixel.xy) * 2;
    let upper = textureLoad(source, at, 0) + textureLoad(source, at + vec2i(1, 0), 0);
    return (upper + textureLoad(source, at + vec2i(0, 1), 0) + textureLoad(source, at + 1, 0)) / 4.0;
}

@vertex
fn root_vertex(@builtin(vertex_index) index: u32) -> Screen {
    return cover_screen(index);
}

// From colour times coverage to the colour's square root times coverage.
@fragment
fn root_fragment(screen: Screen) -> @location(0) vec4f {
    let texel = textureLoad(source, vec2i(screen.pixel.xy), 0);
    return vec4f(sqrt(texel.rgb * texel.a), texel.a);
}
