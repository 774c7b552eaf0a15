// A billboard of a few pixels, at a third of the cost: one look-up, one light for the whole man, and a blot of shadow
// in the same quad. Whatever can be is worked out at the vertices.

struct Small {
    @builtin(position) pixel: vec4f,
    @location(0) texel_and_blot: vec4f,
    @location(1) @interpolate(flat) cell: vec4f,
    // The square of his displayed colour is base + gain times the sprite's.
    @location(2) base_and_page: vec4f,
    @location(3) gain_and_mip: vec4f,
    @location(4) @interpolate(flat) shade: vec4f,
    @location(5) @interpolate(flat) sash: vec2u,
}

@vertex
fn small_vertex(@builtin(vertex_index) index: u32) -> Small {
    let rank = sorting.tally.drawn - 1u - index / 4u;
    let which = picks[rank].sprite;
    let feet = picks[rank].offset;
    let height = picks[rank].height;
    let distance = length(feet);
    let toward_eye = -feet / distance;
    let corner = sprite_corner(which, index, distance / view.focal, 0.0);
    let stretch = vec2f(1.0, picks[rank].stretch) * picks[rank].scale;

    let blot = blot_under(height, toward_eye, distance);
    let metres = reaching(corner, index, blot.xy / stretch, 0.85 * blot.zw / stretch) * stretch;

    let dye = unpack4x8unorm(picks[rank].dye);
    let haze = unpack4x8unorm(picks[rank].haze);
    let exposure = unpack2x16unorm(picks[rank].exposure);
    let light = mean_soldier_light(toward_eye, exposure) * openness_at(metres.y * picks[rank].rise);
    let pixels = height * view.focal / distance;
    let tint = tint_in(picks[rank].size_and_tint);
    let emphasis = select(emphasis_at(picks[rank].herd, pixels), 0.0, is_tinted(tint));
    let apart = kept_apart(picks[rank].herd) || is_tinted(tint);
    let black = dyed(vec3f(0.0), select(sprite_at(which).side, 0.0, apart), dye);
    let base = through(haze, soldier_color(black, dye, light, emphasis));
    let grey = through(haze, soldier_color(black + 0.25, dye, light, emphasis));
    // The blots of the farthest would fall on the splats among them, and those on a rampart would spill over its edge.
    let shaded = SHADOW_STRENGTH * saturate(0.35 + 0.07 * pixels) * f32(lift_at(feet) == 0.0);
    return Small(
        facing_eye(feet, metres + vec2f(0.0, picks[rank].air)),
        vec4f(texel_at(corner, metres / stretch).xy, (metres - blot.xy) / blot.zw),
        corner.cell,
        vec4f(base * base, corner.texel.z),
        vec4f((grey * grey - base * base) / 0.25, corner.texel.w),
        vec4f(unpack4x8unorm(picks[rank].shade).rgb, 1.0) * shaded,
        sash_of(picks[rank].dye, apart, tint, sprite_at(which).side),
    );
}

@fragment
fn small_fragment(small: Small) -> @location(0) vec4f {
    let mip = round(small.gain_and_mip.w);
    let place = within_cell(vec4f(small.texel_and_blot.xy, 0.0, mip), small.cell);
    let texel = small_texel(place.xy, i32(small.base_and_page.w + 0.5), mip, small.sash);
    let color = sqrt(small.base_and_page.rgb + small.gain_and_mip.rgb * texel.rgb);
    let blot = saturate(1.3 - 1.5 * dot(small.texel_and_blot.zw, small.texel_and_blot.zw));
    return mix(small.shade * blot, vec4f(color, 1.0), texel.a * place.z);
}
