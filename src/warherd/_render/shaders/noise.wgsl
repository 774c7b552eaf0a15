fn cell_dice(cell: vec2i) -> vec4f {
    return dice(u32(cell.x) * 0x1f123bb5u + u32(cell.y) * 0x2545f491u);
}

// Two independent gradient noises, each from about -1 to 1.
fn noise(place: vec2f) -> vec2f {
    let cell = vec2i(floor(place));
    let part = fract(place);
    let ease = part * part * (3.0 - 2.0 * part);
    let south = mix(corner_slope(cell, part, vec2i(0, 0)), corner_slope(cell, part, vec2i(1, 0)), ease.x);
    let north = mix(corner_slope(cell, part, vec2i(0, 1)), corner_slope(cell, part, vec2i(1, 1)), ease.x);
    return mix(south, north, ease.y) * 4.0;
}

fn corner_slope(cell: vec2i, part: vec2f, corner: vec2i) -> vec2f {
    let slopes = cell_dice(cell + corner) - 0.5;
    return vec2f(dot(slopes.xy, part - vec2f(corner)), dot(slopes.zw, part - vec2f(corner)));
}
